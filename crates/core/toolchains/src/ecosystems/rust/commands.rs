//! The commands that may be approved.

use crate::Purpose;
use crate::commands::table::{Commands, Flags, NO_COMMANDS, Operands, PLAIN, Runner};

const CARGO_FLAGS: &str = "-q --quiet -v --verbose --color= --message-format= -j= --jobs= -r \
    --release --profile= --locked --frozen --offline --workspace --all --all-targets --timings \
    --all-features -F= --features= --no-fail-fast --keep-going --no-deps --document-private-items";
const CARGO_SELECTIONS: &str = "-p= --package= --exclude= --lib --bins --bin= --tests --test= \
    --examples --example= --benches --bench= --doc --no-run --no-default-features --target= \
    --manifest-path=";
const CARGO: Runner = Runner {
    programs: "cargo",
    flags: Flags { whole: &[CARGO_FLAGS], partial: CARGO_SELECTIONS },
    operands: Operands::None,
    ..PLAIN
};
const RUST_TEST_FLAGS: Flags = Flags {
    whole: &[
        "--nocapture --no-capture --show-output --test-threads= -q --quiet --color= --format= \
        --include-ignored",
    ],
    partial: "--skip= --exact --ignored --list",
};

pub(crate) const COMMANDS: Commands = Commands {
    runners: &[
        Runner {
            subcommands: &["test", "t"],
            purpose: Purpose::Test,
            forwarded: RUST_TEST_FLAGS,
            operands: Operands::Filters(""),
            ..CARGO
        },
        Runner {
            subcommands: &["nextest run", "nextest r"],
            purpose: Purpose::Test,
            flags: Flags {
                whole: &[CARGO_FLAGS, "--nocapture --no-capture --fail-fast --test-threads="],
                partial: CARGO_SELECTIONS,
            },
            forwarded: RUST_TEST_FLAGS,
            operands: Operands::Filters(""),
            ..CARGO
        },
        Runner { subcommands: &["build", "b"], purpose: Purpose::Build, ..CARGO },
        Runner { subcommands: &["bench"], purpose: Purpose::Build, required: "--no-run", ..CARGO },
        Runner { subcommands: &["doc"], purpose: Purpose::Build, ..CARGO },
        Runner { subcommands: &["check", "c"], ..CARGO },
        Runner {
            subcommands: &["clippy"],
            forwarded: Flags {
                whole: &["-D= -W= -F= --deny= --warn= --forbid= --no-deps"],
                partial: "-A= --allow=",
            },
            ..CARGO
        },
        Runner {
            subcommands: &["fmt"],
            flags: Flags {
                whole: &["--check --all -q --quiet -v --verbose"],
                partial: "-p= --package=",
            },
            forwarded: Flags { whole: &["--check --color="], partial: "" },
            required: "--check",
            ..CARGO
        },
    ],
    ..NO_COMMANDS
};
