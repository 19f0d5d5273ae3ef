//! The commands that may be approved.

use crate::Purpose;
use crate::commands::table::{Commands, Flags, NO_COMMANDS, NO_FLAGS, Operands, PLAIN, Runner};

const GO_FLAGS: &str = "-v -race -trimpath -json -mod=readonly -mod=vendor -p=";
const GO: Runner = Runner {
    programs: "go",
    flags: Flags { whole: &[GO_FLAGS], partial: "-tags=" },
    operands: Operands::Filters("./..."),
    ..PLAIN
};

pub(crate) const COMMANDS: Commands = Commands {
    runners: &[
        Runner {
            subcommands: &["test"],
            purpose: Purpose::Test,
            flags: Flags {
                whole: &[GO_FLAGS, "-count=1 -cover -failfast -timeout= -parallel= -shuffle="],
                partial: "-run= -skip= -short -list= -count= -tags= -bench= -benchmem",
            },
            ..GO
        },
        Runner { subcommands: &["build"], purpose: Purpose::Build, ..GO },
        Runner { subcommands: &["vet"], ..GO },
        Runner { programs: "golangci-lint", subcommands: &["run"], flags: NO_FLAGS, ..GO },
    ],
    ..NO_COMMANDS
};
