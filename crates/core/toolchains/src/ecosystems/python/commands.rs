//! The commands that may be approved.

use crate::Purpose;
use crate::commands::table::{Commands, Flags, Launcher, NO_COMMANDS, Operands, PLAIN, Runner};

pub(crate) const COMMANDS: Commands = Commands {
    runners: &[
        Runner {
            programs: "pytest py.test",
            purpose: Purpose::Test,
            flags: Flags {
                whole: &[
                    "-q --quiet -v --verbose -x --exitfirst -s -l --showlocals -r= -n= --tb= \
                --maxfail= --color= --capture= --durations= --no-header --disable-warnings \
                --strict-markers --ff --failed-first --cov --cov= --cov-report=term \
                --cov-report=term-missing --timeout= -W=error -p=no:cacheprovider",
                ],
                partial: "-k= -m= --co --collect-only --lf --last-failed --sw --deselect= --ignore=",
            },
            ..PLAIN
        },
        Runner {
            programs: "unittest",
            subcommands: &["discover", ""],
            purpose: Purpose::Test,
            flags: Flags { whole: &["-v -q -f -b"], partial: "-k= -s=" },
            operands: Operands::None,
            ..PLAIN
        },
        Runner {
            programs: "ruff",
            subcommands: &["check"],
            flags: Flags {
                whole: &["-q --quiet --no-fix --no-cache --statistics --output-format="],
                partial: "--select= --ignore= --diff",
            },
            ..PLAIN
        },
        Runner {
            programs: "ruff",
            subcommands: &["format"],
            flags: Flags { whole: &["--check --diff -q --quiet"], partial: "" },
            required: "--check --diff",
            ..PLAIN
        },
        Runner {
            programs: "black",
            flags: Flags { whole: &["--check -q --quiet"], partial: "--diff" },
            required: "--check --diff",
            ..PLAIN
        },
        Runner {
            programs: "mypy",
            flags: Flags {
                whole: &["--strict --pretty --show-error-codes --ignore-missing-imports"],
                partial: "-p= -m=",
            },
            ..PLAIN
        },
        Runner { programs: "pyright", ..PLAIN },
        Runner { programs: "flake8", ..PLAIN },
        Runner { programs: "pylint", ..PLAIN },
    ],
    launchers: &[
        Launcher { words: "uv run --frozen", downloads: false },
        Launcher { words: "uv run --locked", downloads: false },
        Launcher { words: "uv run --no-sync", downloads: false },
        Launcher { words: "uv run", downloads: false },
        Launcher { words: "poetry run", downloads: false },
        Launcher { words: "python -m", downloads: false },
        Launcher { words: "python3 -m", downloads: false },
    ],
    local_folders: ".venv/bin venv/bin",
    ..NO_COMMANDS
};
