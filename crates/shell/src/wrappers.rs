//! Programs that run the command in their arguments.

use crate::{Arguments, Command, Status, UNKNOWN, Word, listed};

const MOST_FIELDS: usize = 500_000;

struct Wrapper {
    names: &'static str,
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
    valued: "",
    inert: "",
    folder: "",
    operands: 0,
    status: Status::Succeeded,
};

const WRAPPERS: &[Wrapper] = &[
    Wrapper { names: "nohup builtin busybox unbuffer chronic caffeinate", ..PLAIN },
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
];

/// What a wrapper runs: each template, once for each item, with the item in place of the marker.
pub(crate) struct Wrapped {
    /// What all those commands share. Its status is relative to the wrapper's.
    pub blank: Command,
    pub templates: Vec<Vec<Word>>,
    pub items: Vec<Word>,
    pub marker: Option<String>,
}

impl Wrapped {
    pub fn markers_in(&self, word: &Word) -> usize {
        self.marker.as_ref().map_or(0, |marker| word.text.matches(marker).count())
    }

    pub fn filled(&self, word: &Word, item: &Word) -> Word {
        let marker = self.marker.as_ref().filter(|marker| word.text.contains(*marker));
        marker.map_or_else(|| word.clone(), |it| item.with_text(word.text.replace(it, &item.text)))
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
        let (flags, rest) = Arguments::parse_leading(&self.arguments, wrapper.valued);
        if flags.has(wrapper.inert) {
            return None;
        }
        let mut inner = self.child(wrapper.status);
        if let Some(folder) = flags.values(wrapper.folder).last() {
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
        let (mut items, mut marker) = (vec![Word::unknown()], None);
        if self.program() == "xargs" {
            let named = flags.values("-I").last().map(|marker| marker.text.clone());
            marker = named.or_else(|| flags.has("-i --replace").then(|| "{}".to_owned()));
            if marker.is_some() {
                items = fields(input).collect();
            } else {
                words.extend(fields(input));
            }
        }
        Some(Wrapped { blank: inner, templates: vec![words], items, marker })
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

/// The blank-separated parts of `text`. If there are absurdly many, the last is all the rest.
fn fields(text: &Word) -> impl Iterator<Item = Word> {
    let parts = text.text.splitn(MOST_FIELDS, char::is_whitespace);
    parts.filter(|part| !part.is_empty()).map(|part| text.with_text(part))
}
