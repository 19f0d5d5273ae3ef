//! The commands that may be approved.

use crate::Purpose;
use crate::commands::table::{Commands, Flags, Launcher, NO_COMMANDS, Operands, PLAIN, Runner};

const SCRIPT_TEST_FLAGS: Flags = Flags {
    whole: &["--run --ci --coverage --verbose --silent --runInBand --bail --bail=# --no-color \
        --no-cache --maxWorkers=# --watch=false --watchAll=false --reporter=dot --reporter=verbose \
        --reporter=json --detectOpenHandles --forceExit --quiet --max-warnings=0 --noEmit"],
    partial: "-t= --testNamePattern= --testPathPattern= --test-name-pattern= --grep= \
        --passWithNoTests --onlyChanged --changed --shard=",
};
const PACKAGE_MANAGER: Runner = Runner {
    subcommands: &["run", "run-script", ""],
    flags: Flags { whole: &["-s --silent", SCRIPT_TEST_FLAGS.whole[0]], partial: "--if-present" },
    forwarded: SCRIPT_TEST_FLAGS,
    operands: Operands::Script,
    ..PLAIN
};
const SCRIPT_TESTER: Runner = Runner { purpose: Purpose::Test, flags: SCRIPT_TEST_FLAGS, ..PLAIN };

pub(crate) const COMMANDS: Commands = Commands {
    runners: &[
        Runner { programs: "bun", subcommands: &["test"], ..SCRIPT_TESTER },
        Runner { programs: "bun", subcommands: &["run"], ..PACKAGE_MANAGER },
        Runner { programs: "npm", ..PACKAGE_MANAGER },
        Runner { programs: "pnpm", ..PACKAGE_MANAGER },
        Runner { programs: "yarn", ..PACKAGE_MANAGER },
        Runner { programs: "jest", ..SCRIPT_TESTER },
        Runner { programs: "vitest", subcommands: &["run"], ..SCRIPT_TESTER },
        Runner {
            programs: "tsc",
            flags: Flags {
                whole: &["--noEmit --pretty --strict --skipLibCheck -b --build"],
                partial: "-p= --project=",
            },
            operands: Operands::None,
            ..PLAIN
        },
        Runner {
            programs: "eslint",
            flags: Flags {
                whole: &["--quiet --max-warnings= --ext= --cache --no-color"],
                partial: "",
            },
            ..PLAIN
        },
        Runner {
            programs: "prettier",
            flags: Flags {
                whole: &["--check -c --list-different -l --ignore-unknown"],
                partial: "",
            },
            required: "--check -c --list-different -l",
            ..PLAIN
        },
        Runner { programs: "biome", subcommands: &["check", "lint", "ci"], ..PLAIN },
    ],
    launchers: &[
        Launcher { words: "pnpm exec", downloads: false },
        Launcher { words: "pnpm", downloads: false },
        Launcher { words: "yarn", downloads: false },
        Launcher { words: "npx --no-install", downloads: false },
        Launcher { words: "npx", downloads: true },
        Launcher { words: "bunx", downloads: true },
    ],
    local_folders: "node_modules/.bin",
    ..NO_COMMANDS
};
