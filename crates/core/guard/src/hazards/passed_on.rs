//! Commands that are handed to another program to run, here or on another machine.

use tenter_bash::{Arguments, Word};
use tenter_text::{listed, quote};

use crate::rules::Invocation;

/// Where a command that is passed on runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Place {
    Here,
    /// Another machine, or a container that holds data.
    Elsewhere,
    /// A new container with nothing mounted, whose files are nobody's.
    EmptyContainer,
}

pub(super) struct PassedOn {
    pub place: Place,
    pub line: String,
}

/// How the command is found among the arguments that follow the subcommands.
#[derive(Clone, Copy)]
enum Form {
    /// After the flags and this many operands.
    Words(usize),
    /// After `--`, or else as [`Form::Words`]. A single word is a shell line.
    AfterSeparator(usize),
    /// After this many operands, joined with blanks for a shell. Without any, one reads the input.
    Joined(usize),
    /// A shell line that is the value of one of these flags.
    Value(&'static str),
}

struct Carrier {
    programs: &'static str,
    /// Each is one of its blank-separated words.
    subcommands: &'static [&'static str],
    /// Flags that take a value.
    valued: &'static str,
    form: Form,
    place: Place,
}

const LOCAL: Carrier = Carrier {
    programs: "",
    subcommands: &[],
    valued: "",
    form: Form::AfterSeparator(0),
    place: Place::Here,
};
const REMOTE: Carrier = Carrier { form: Form::AfterSeparator(1), place: Place::Elsewhere, ..LOCAL };
const DOCKER: Carrier = Carrier {
    programs: "docker podman nerdctl finch",
    valued: "-c -e -f -h -H -l -m -p -u -v -w --add-host --cap-add --cap-drop --config --context \
        --cpus --detach-keys --device --dns --entrypoint --env --env-file --file --gpus --host \
        --hostname --index --label --link --log-level --memory --mount --name --net --network \
        --platform --profile --project-directory --project-name --publish --pull --restart \
        --security-opt --shm-size --tmpfs --ulimit --user --volume --volumes-from --workdir",
    form: Form::Words(1),
    ..REMOTE
};
const MOUNTS: &str = "-v --volume --mount --volumes-from --device --privileged";

const CARRIERS: &[Carrier] = &[
    Carrier {
        programs: "ssh autossh mosh",
        valued: "-b -B -c -D -e -E -F -i -I -J -l -L -m -o -O -p -Q -R -S -w -W",
        form: Form::Joined(1),
        ..REMOTE
    },
    Carrier { subcommands: &["exec"], ..DOCKER },
    Carrier { subcommands: &["container compose", "exec run"], ..DOCKER },
    Carrier { programs: "podman-compose", subcommands: &["exec run"], ..DOCKER },
    Carrier { subcommands: &["run"], place: Place::EmptyContainer, ..DOCKER },
    Carrier {
        programs: "kubectl k oc",
        subcommands: &["exec run debug rsh"],
        valued: "-c -n --container --context --kubeconfig --namespace",
        ..REMOTE
    },
    Carrier { programs: "lxc incus multipass", subcommands: &["exec"], ..REMOTE },
    Carrier {
        programs: "heroku",
        subcommands: &["run run:detached"],
        valued: "-a -e -r -s --app --env --remote --size",
        form: Form::Joined(0),
        ..REMOTE
    },
    Carrier { programs: "gcloud aws fly flyctl az", form: Form::Value("--command -C"), ..REMOTE },
    Carrier {
        programs: "vagrant",
        subcommands: &["ssh"],
        form: Form::Value("-c --command"),
        ..REMOTE
    },
    Carrier { programs: "ansible", form: Form::Value("-a --args"), ..REMOTE },
    Carrier { programs: "tenter", subcommands: &["check"], ..LOCAL },
    Carrier { programs: "run", subcommands: &["tenter", "check"], ..LOCAL },
    Carrier { programs: "sshpass", valued: "-d -f -p -P", form: Form::Words(0), ..LOCAL },
    Carrier {
        programs: "dotenv dotenvx doppler op infisical railway foreman devbox",
        subcommands: &["run"],
        valued: "-c -e -f -p -s --environment --service",
        ..LOCAL
    },
    Carrier { programs: "dotenv dotenv-cli env-cmd cross-env", valued: "-e -f -v", ..LOCAL },
    Carrier {
        programs: "aws-vault chamber mise",
        subcommands: &["exec x"],
        form: Form::AfterSeparator(1),
        ..LOCAL
    },
    Carrier { programs: "nix-shell", form: Form::Value("--run --command"), ..LOCAL },
];

/// The command that `invocation` passes on, if it does.
pub(super) fn of(invocation: &Invocation) -> Option<PassedOn> {
    let mut carriers = CARRIERS.iter().filter(|it| listed(it.programs, &invocation.program));
    carriers.find_map(|carrier| carrier.passed_on(invocation))
}

impl Carrier {
    fn passed_on(&self, invocation: &Invocation) -> Option<PassedOn> {
        let mut rest = invocation.words;
        let mut subcommands = self.subcommands.iter();
        if let Some(implied) = invocation.implied_subcommand {
            subcommands.next().filter(|names| listed(names, implied))?;
        }
        for names in subcommands {
            rest = Arguments::parse_leading(rest, self.valued).1;
            rest.split_off_first().filter(|word| listed(names, &word.text))?;
        }
        let (flags, operands) = Arguments::parse_leading(rest, self.valued);
        let after = |count: usize| operands.get(count..).unwrap_or_default();
        let line = match self.form {
            Form::Value(names) => Arguments::parse(rest, names).values(names).last()?.text.clone(),
            Form::Joined(count) => match Arguments::parse_leading(after(count), self.valued).1 {
                [] => "sh".to_owned(),
                words => words.iter().map(|it| it.text.as_str()).collect::<Vec<_>>().join(" "),
            },
            Form::Words(count) => spelled_all(flags.values("--entrypoint").chain(after(count))),
            Form::AfterSeparator(count) => {
                let separator = rest.iter().position(|word| word.text == "--");
                match separator.map_or(after(count), |position| &rest[position + 1..]) {
                    [line] => line.text.clone(),
                    words => spelled_all(words),
                }
            }
        };
        let mounts_data = flags.flag_names().any(|it| listed(MOUNTS, it));
        let place = match self.place {
            Place::EmptyContainer if mounts_data => Place::Elsewhere,
            place => place,
        };
        Some(PassedOn { place, line })
    }
}

fn spelled_all<'a>(words: impl IntoIterator<Item = &'a Word>) -> String {
    words.into_iter().map(spelled).collect::<Vec<_>>().join(" ")
}

/// Shell text that gives `word` again.
fn spelled(word: &Word) -> String {
    if !word.is_pattern {
        return tenter_text::quote_argument(&word.text);
    }
    let parts =
        word.text.split('*').map(|it| if it.is_empty() { String::new() } else { quote(it) });
    parts.collect::<Vec<_>>().join("*")
}
