//! Programs that run the command in their arguments.

use crate::{Arguments, Command, Status, UNKNOWN, Word, listed};

const MOST_ITEMS: usize = 10_000;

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

impl Command {
    /// The commands that it runs, if it is a wrapper. Their status is relative to its own.
    pub(crate) fn wrapped(&self, input: &Word) -> Option<Vec<Command>> {
        if self.program() == "find" {
            return Some(self.run_by_find()).filter(|commands| !commands.is_empty());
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
        if self.program() != "xargs" {
            inner.set_words(words);
            return Some(vec![inner]);
        }
        let default_marker = flags.has("-i --replace").then_some("{}");
        let items: Vec<_> = fields(input).take(MOST_ITEMS).collect();
        let marker = flags.values("-I").last().map(|marker| marker.text.as_str());
        if let Some(marker) = marker.or(default_marker) {
            return Some(inner.for_each(&words, marker, &items));
        }
        inner.set_words(words.into_iter().chain(items));
        Some(vec![inner])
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

    /// A copy that runs `template` for each of `items`, with the item in place of `marker`.
    pub(crate) fn for_each(&self, template: &[Word], marker: &str, items: &[Word]) -> Vec<Command> {
        let size = template.iter().map(|word| word.text.len() + 1).sum::<usize>();
        let item_sizes = items.iter().map(|item| item.text.len()).sum::<usize>();
        let unknown = [Word::unknown()];
        let is_affordable =
            size.saturating_mul(item_sizes) < 1 << 18 && self.assignments.len() < 16;
        let items = if is_affordable && !items.is_empty() { items } else { &unknown };
        let fill = |word: &Word, item: &Word| {
            if marker.is_empty() || !word.text.contains(marker) {
                return word.clone();
            }
            item.with_text(word.text.replace(marker, &item.text))
        };
        let copies = items.iter().map(|item| {
            let mut command = self.clone();
            command.set_words(template.iter().map(|word| fill(word, item)));
            command
        });
        copies.collect()
    }
}

fn fields(text: &Word) -> impl Iterator<Item = Word> {
    text.text.split_whitespace().map(|field| Word {
        is_computed: text.is_computed || field.contains(UNKNOWN),
        ..text.with_text(field)
    })
}
