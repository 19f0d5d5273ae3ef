//! The runners and their flags, in the notation of [`tenter_bash::recognise`].
//!
//! A flag is listed only if it cannot rewrite sources, write to a path of the caller's choice,
//! install, publish, or name a program or configuration to run.

use crate::Purpose::{self, Build, Lint, Test};

pub(crate) struct Runner {
    /// Programs that are all the same runner.
    pub programs: &'static str,
    /// Each way to write the operands that select it.
    pub subcommands: &'static [&'static str],
    pub purpose: Purpose,
    pub flags: Flags,
    /// The flags after `--`.
    pub forwarded: Flags,
    /// Flags without one of which it rewrites files or never ends.
    pub required: &'static str,
    pub operands: Operands,
}

#[derive(Clone, Copy)]
pub(crate) struct Flags {
    /// Flags with which it still does all its work and still fails if that does.
    pub whole: &'static [&'static str],
    /// Flags with which it may do less.
    pub partial: &'static str,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Operands {
    None,
    /// Names or paths that select a part of the project, unless they are one of these.
    Filters(&'static str),
    /// Names of tasks, which decide the purpose.
    Tasks,
    /// The name of a script, which decides the purpose, and then filters.
    Script,
}

const NO_FLAGS: Flags = Flags { whole: &[], partial: "" };

const PLAIN: Runner = Runner {
    programs: "",
    subcommands: &[""],
    purpose: Lint,
    flags: NO_FLAGS,
    forwarded: NO_FLAGS,
    required: "",
    operands: Operands::Filters(". ./"),
};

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
const SCRIPT_TESTER: Runner = Runner { purpose: Test, flags: SCRIPT_TEST_FLAGS, ..PLAIN };

const GO_FLAGS: &str = "-v -race -trimpath -json -mod=readonly -mod=vendor -p=";
const GO: Runner = Runner {
    programs: "go",
    flags: Flags { whole: &[GO_FLAGS], partial: "-tags=" },
    operands: Operands::Filters("./..."),
    ..PLAIN
};

pub(crate) const RUNNERS: &[Runner] = &[
    Runner {
        subcommands: &["test", "t"],
        purpose: Test,
        forwarded: RUST_TEST_FLAGS,
        operands: Operands::Filters(""),
        ..CARGO
    },
    Runner {
        subcommands: &["nextest run", "nextest r"],
        purpose: Test,
        flags: Flags {
            whole: &[CARGO_FLAGS, "--nocapture --no-capture --fail-fast --test-threads="],
            partial: CARGO_SELECTIONS,
        },
        forwarded: RUST_TEST_FLAGS,
        operands: Operands::Filters(""),
        ..CARGO
    },
    Runner { subcommands: &["build", "b"], purpose: Build, ..CARGO },
    Runner { subcommands: &["bench"], purpose: Build, required: "--no-run", ..CARGO },
    Runner { subcommands: &["doc"], purpose: Build, ..CARGO },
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
        flags: Flags { whole: &["--quiet --max-warnings= --ext= --cache --no-color"], partial: "" },
        ..PLAIN
    },
    Runner {
        programs: "prettier",
        flags: Flags { whole: &["--check -c --list-different -l --ignore-unknown"], partial: "" },
        required: "--check -c --list-different -l",
        ..PLAIN
    },
    Runner { programs: "biome", subcommands: &["check", "lint", "ci"], ..PLAIN },
    Runner {
        programs: "pytest py.test",
        purpose: Test,
        flags: Flags {
            whole: &["-q --quiet -v --verbose -x --exitfirst -s -l --showlocals -r= -n= --tb= \
                --maxfail= --color= --capture= --durations= --no-header --disable-warnings \
                --strict-markers --ff --failed-first --cov --cov= --cov-report=term \
                --cov-report=term-missing --timeout= -W=error -p=no:cacheprovider"],
            partial: "-k= -m= --co --collect-only --lf --last-failed --sw --deselect= --ignore=",
        },
        ..PLAIN
    },
    Runner {
        programs: "unittest",
        subcommands: &["discover", ""],
        purpose: Test,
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
    Runner { programs: "shellcheck", ..PLAIN },
    Runner {
        subcommands: &["test"],
        purpose: Test,
        flags: Flags {
            whole: &[GO_FLAGS, "-count=1 -cover -failfast -timeout= -parallel= -shuffle="],
            partial: "-run= -skip= -short -list= -count= -tags= -bench= -benchmem",
        },
        ..GO
    },
    Runner { subcommands: &["build"], purpose: Build, ..GO },
    Runner { subcommands: &["vet"], ..GO },
    Runner { programs: "golangci-lint", subcommands: &["run"], flags: NO_FLAGS, ..GO },
    Runner {
        programs: "mvn ./mvnw",
        flags: Flags {
            whole: &["-q --quiet -B --batch-mode -o --offline -e -ntp --no-transfer-progress -T= \
                -fae --fail-at-end"],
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
    Runner {
        programs: "make gmake",
        flags: Flags {
            whole: &["-j=# --jobs=# -s --silent -k --keep-going -B --no-print-directory"],
            partial: "-n --dry-run -i --ignore-errors",
        },
        operands: Operands::Tasks,
        ..PLAIN
    },
    Runner { programs: "just", operands: Operands::Tasks, ..PLAIN },
];

/// A program that finds a runner in the project's environment and starts it.
pub(crate) struct Launcher {
    pub words: &'static str,
    /// Whether it downloads a runner that the project lacks.
    pub downloads: bool,
}

pub(crate) const LAUNCHERS: &[Launcher] = &[
    Launcher { words: "uv run --frozen", downloads: false },
    Launcher { words: "uv run --locked", downloads: false },
    Launcher { words: "uv run --no-sync", downloads: false },
    Launcher { words: "uv run", downloads: false },
    Launcher { words: "poetry run", downloads: false },
    Launcher { words: "python -m", downloads: false },
    Launcher { words: "python3 -m", downloads: false },
    Launcher { words: "pnpm exec", downloads: false },
    Launcher { words: "pnpm", downloads: false },
    Launcher { words: "yarn", downloads: false },
    Launcher { words: "npx --no-install", downloads: false },
    Launcher { words: "npx", downloads: true },
    Launcher { words: "bunx", downloads: true },
];

/// Where a project keeps its own copies of runners.
pub(crate) const LOCAL_FOLDERS: &str = "node_modules/.bin .venv/bin venv/bin";
