//! The commands that may be approved.

use crate::commands::table::{Commands, Flags, NO_COMMANDS, Operands, PLAIN, Runner};

pub(crate) const COMMANDS: Commands = Commands {
    runners: &[
        Runner {
            programs: "mvn ./mvnw",
            flags: Flags {
                whole: &[
                    "-q --quiet -B --batch-mode -o --offline -e -ntp --no-transfer-progress -T= \
                -fae --fail-at-end",
                ],
                partial: "-pl= --projects= -am -Dtest= -DskipTests -DskipTests=true -fn --fail-never",
            },
            operands: Operands::Tasks,
            ..PLAIN
        },
        Runner {
            programs: "gradle ./gradlew",
            flags: Flags {
                whole: &["-q --quiet -i --info -s --stacktrace --no-daemon --offline --console= \
                --continue --parallel --rerun-tasks --build-cache --warning-mode="],
                partial: "--tests= -x= --exclude-task= -m --dry-run",
            },
            operands: Operands::Tasks,
            ..PLAIN
        },
    ],
    wrappers: "./mvnw ./gradlew",
    ..NO_COMMANDS
};
