//! Programs that run the command in their arguments.

use tenter_text::listed;

use crate::walk::MOST_WORDS;
use crate::{Arguments, Command, Status, UNKNOWN, Word};

struct Wrapper {
    names: &'static str,
    /// The subcommands with which it is a wrapper, if it has others.
    subcommands: &'static str,
    /// Flags that take a value.
    valued: &'static str,
    /// Flags with which it runs nothing.
    inert: &'static str,
    /// Flags that name the folder to run in.
    folder: &'static str,
    /// How many operands come before the command.
    operands: usize,
    /// What its success says about the command.
    status: Status,
}

const PLAIN: Wrapper = Wrapper {
    names: "",
    subcommands: "",
    valued: "",
    inert: "",
    folder: "",
    operands: 0,
    status: Status::Succeeded,
};

/// Finds the command in a project's environment, or downloads it, so its success shows nothing
/// about the installed program of that name.
const LAUNCHER: Wrapper = Wrapper { status: Status::Ignored, ..PLAIN };

const WRAPPERS: &[Wrapper] = &[
    Wrapper { names: "nohup builtin busybox unbuffer chronic caffeinate", ..PLAIN },
    Wrapper { names: "noglob nocorrect", ..PLAIN },
    Wrapper { names: "repeat", operands: 1, status: Status::Ignored, ..PLAIN },
    Wrapper { names: "command", inert: "-v -V", ..PLAIN },
    Wrapper { names: "exec", valued: "-a", ..PLAIN },
    Wrapper { names: "time", valued: "-f -o --format --output", ..PLAIN },
    Wrapper { names: "nice ionice", valued: "-n -c --adjustment --class", ..PLAIN },
    Wrapper { names: "stdbuf", valued: "-i -o -e", ..PLAIN },
    Wrapper { names: "setsid coproc", status: Status::Background, ..PLAIN },
    Wrapper { names: "strace ltrace", valued: "-e -o -p -s", ..PLAIN },
    Wrapper { names: "taskset chrt flock", valued: "-w --timeout", operands: 1, ..PLAIN },
    Wrapper {
        names: "timeout gtimeout",
        valued: "-k -s --kill-after --signal",
        operands: 1,
        ..PLAIN
    },
    Wrapper { names: "env", valued: "-u -C -S --unset --chdir", folder: "-C --chdir", ..PLAIN },
    Wrapper {
        names: "sudo doas pkexec",
        valued: "-u -g -h -p -C -D -R -T -U --user --group --host --prompt --chdir",
        inert: "-l -e",
        folder: "-D --chdir",
        ..PLAIN
    },
    Wrapper {
        names: "xargs",
        valued: "-a -d -E -I -L -n -P -s --arg-file --delimiter --max-args --max-procs",
        status: Status::Ignored,
        ..PLAIN
    },
    Wrapper {
        names: "parallel",
        valued: "-a -d -I -j -L -n -N -P --jobs --colsep --delimiter --halt --joblog --timeout",
        inert: "--dry-run -S --sshlogin",
        status: Status::Ignored,
        ..PLAIN
    },
    Wrapper { names: "runuser", valued: "-u -g --user --group", ..PLAIN },
    Wrapper { names: "npx bunx pnpx uvx", valued: "-p --package --from --with", ..LAUNCHER },
    Wrapper {
        names: "npm pnpm yarn bun bundle",
        subcommands: "exec x dlx",
        valued: "-C -p --dir --filter --package --workspace",
        folder: "-C --dir",
        ..LAUNCHER
    },
    Wrapper {
        names: "uv poetry pipenv pdm hatch pixi conda mamba micromamba",
        subcommands: "run",
        valued: "-e -n -p --directory --env-file --extra --group --name --package --project \
            --python --with",
        folder: "--directory",
        ..LAUNCHER
    },
    Wrapper { names: "wsl", valued: "-d -u --cd --distribution --user", ..LAUNCHER },
    Wrapper { names: "rustup direnv", subcommands: "run exec", operands: 1, ..LAUNCHER },
];

/// What a wrapper runs: each template, once for each item, with the item in place of the marker.
pub(crate) struct Wrapped {
    /// What all those commands share. Its status is relative to the wrapper's.
    pub shared: Command,
    pub templates: Vec<Vec<Word>>,
    pub items: Vec<Word>,
    pub marker: Option<String>,
}

impl Wrapped {
    fn once(shared: Command, words: Vec<Word>) -> Self {
        Self { shared, templates: vec![words], items: vec![Word::unknown()], marker: None }
    }

    fn for_each(shared: Command, template: Vec<Word>, marker: &str, items: Vec<Word>) -> Self {
        Self { shared, templates: vec![template], items, marker: Some(marker.to_owned()) }
    }

    /// `words` are a command, a quoted script or nothing, then perhaps `:::` and the items.
    fn by_parallel(shared: Command, words: &[Word], marker: &str, input: &Word) -> Self {
        let mut parts = words.split(|word| word.text == ":::");
        let mut template = parts.next().unwrap_or_default().to_vec();
        let mut items: Vec<_> = parts.flatten().cloned().collect();
        if items.is_empty() {
            items.extend(fields(input));
        }
        let is_script = template.first().is_none_or(|name| name.text.contains(' '));
        if !template.iter().any(|word| word.text.contains(marker) || word.text.contains('{')) {
            template.push(Word::literal(marker));
        }
        if is_script {
            template = vec![Word::literal("sh"), Word::literal("-c"), Word::join(&template)];
        }
        Self::for_each(shared, template, marker, items)
    }

    pub fn markers_in(&self, word: &Word) -> usize {
        self.marker.as_ref().map_or(0, |marker| word.text.matches(marker).count())
    }

    pub fn filled(&self, word: &Word, item: &Word) -> Word {
        match &self.marker {
            Some(marker) if word.text.contains(marker) => {
                item.with_text(word.text.replace(marker, &item.text))
            }
            _ => word.clone(),
        }
    }
}

impl Command {
    /// What it runs, if it is a wrapper.
    pub(crate) fn wrapped(&self, input: &Word) -> Option<Wrapped> {
        if self.program() == "find" {
            return self.run_by_find();
        }
        // In `$SUDO make`, the variable is most likely empty or a wrapper.
        let is_optional = self.name.starts_unset && self.name.text.chars().eq([UNKNOWN]);
        let known = WRAPPERS.iter().find(|wrapper| listed(wrapper.names, self.program()));
        let wrapper = known.or(is_optional.then_some(&PLAIN))?;
        let (flags, mut rest) = Arguments::parse_leading(&self.arguments, wrapper.valued);
        let mut later_flags = Arguments::default();
        if !wrapper.subcommands.is_empty() {
            rest.split_off_first().filter(|it| listed(wrapper.subcommands, &it.text))?;
            (later_flags, rest) = Arguments::parse_leading(rest, wrapper.valued);
        }
        if flags.has(wrapper.inert) {
            return None;
        }
        let mut inner = self.child(wrapper.status);
        if let Some(folder) =
            flags.values(wrapper.folder).chain(later_flags.values(wrapper.folder)).last()
        {
            inner.folder = self.path(folder);
        }
        let split = flags.values("-S").flat_map(fields);
        let mut words = split.chain(rest.iter().skip(wrapper.operands).cloned()).peekable();
        if listed("env sudo", self.program()) {
            words.next_if(|word| word.text == "-");
            while let Some((name, value)) = words.peek().and_then(Word::as_assignment) {
                inner.assignments.push((name.to_owned(), value));
                words.next();
            }
        }
        let mut words: Vec<_> = words.collect();
        if words.first()?.text == "-c" {
            words.insert(0, Word::literal("sh"));
        }
        let marker = flags.values("-I").last().map(|marker| marker.text.as_str());
        Some(match self.program() {
            "parallel" => Wrapped::by_parallel(inner, &words, marker.unwrap_or("{}"), input),
            "xargs" if marker.is_some() || flags.has("-i --replace") => {
                Wrapped::for_each(inner, words, marker.unwrap_or("{}"), fields(input).collect())
            }
            "xargs" => Wrapped::once(inner, words.into_iter().chain(fields(input)).collect()),
            _ => Wrapped::once(inner, words),
        })
    }

    /// A command yet without words that this one starts.
    pub(crate) fn child(&self, status: Status) -> Command {
        Command {
            assignments: self.assignments.clone(),
            folder: self.folder.clone(),
            is_conditional: self.is_conditional,
            status,
            ..Command::default()
        }
    }
}

/// The blank-separated parts of `text`.
fn fields(text: &Word) -> impl Iterator<Item = Word> {
    text.text.split_whitespace().take(MOST_WORDS).map(|part| text.with_text(part))
}
