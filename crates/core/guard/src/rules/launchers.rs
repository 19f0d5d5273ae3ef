//! Programs that start a tool or a script by its name, as `pnpm prisma` and `python -m alembic` do.
//!
//! Those that run any command, such as `npx` and `uv run`, are followed by `tenter_bash` already.

use tenter_bash::{Arguments, Word};
use tenter_text::listed;

struct Launcher {
    programs: &'static str,
    /// Flags that take a value.
    valued: &'static str,
    /// Flags with which it starts nothing by name.
    inert: &'static str,
    /// Subcommands that come before the name.
    subcommands: &'static str,
    /// Subcommands of its own, which name no tool. `None` if only `subcommands` start one.
    own: Option<&'static str>,
}

const INTERPRETER: Launcher =
    Launcher { programs: "", valued: "", inert: "", subcommands: "", own: Some("") };

const LAUNCHERS: &[Launcher] = &[
    Launcher {
        programs: "pnpm yarn bun",
        valued: "-C -F --cwd --dir --filter --env-file",
        subcommands: "run exec dlx x",
        own: Some("add audit env info init install link list ls patch remove rm test unlink up"),
        ..INTERPRETER
    },
    Launcher { programs: "python pypy py", valued: "-W -X", inert: "-c", ..INTERPRETER },
    Launcher { programs: "sh bash zsh dash", valued: "-o", inert: "-c -n -s", ..INTERPRETER },
    Launcher { programs: "php", valued: "-c -d", inert: "-l -r", ..INTERPRETER },
    Launcher { programs: "ruby", valued: "-I -r", inert: "-c -e", ..INTERPRETER },
    Launcher {
        programs: "node tsx ts-node",
        valued: "-r -P --require --import --loader --project --env-file",
        inert: "-c -e -p --check --eval --print",
        ..INTERPRETER
    },
    Launcher { programs: "sail symfony spring lando ddev", subcommands: "exec", ..INTERPRETER },
    Launcher {
        programs: "go pipx deno rye",
        valued: "-tags --spec",
        subcommands: "run tool",
        own: None,
        ..INTERPRETER
    },
    Launcher {
        programs: "cargo dotnet",
        subcommands: "tool",
        own: Some("add bench build check clean init install new publish remove rm run test update"),
        ..INTERPRETER
    },
    Launcher {
        programs: "npm",
        valued: "-w --prefix --workspace",
        subcommands: "run run-script exec x",
        own: None,
        ..INTERPRETER
    },
    Launcher { programs: "microk8s minikube k3s", ..INTERPRETER },
    Launcher { programs: "uv", subcommands: "tool run", own: None, ..INTERPRETER },
];

/// The tool that `program` starts or is another name for, and that tool's arguments.
pub(super) fn launched<'a>(program: &'a str, words: &'a [Word]) -> Option<(&'a str, &'a [Word])> {
    let plain = plain_name(program);
    if plain != program {
        return Some((plain, words));
    }
    let unversioned = program.trim_end_matches(|it: char| it.is_ascii_digit() || it == '.');
    let launcher = LAUNCHERS.iter().find(|it| listed(it.programs, unversioned))?;
    let mut rest = words;
    let mut has_subcommand = false;
    loop {
        let (flags, operands) = Arguments::parse_leading(rest, launcher.valued);
        let (name, arguments) = operands.split_first()?;
        if flags.has(launcher.inert) {
            return None;
        } else if program == "yarn" && name.text == "workspace" {
            rest = arguments.get(1..)?;
        } else if listed(launcher.subcommands, &name.text) || (has_subcommand && name.text == "run")
        {
            has_subcommand = true;
            rest = arguments;
        } else {
            let is_tool = has_subcommand || !listed(launcher.own?, &name.text);
            // `npm run cdk -- destroy`
            let separator = usize::from(arguments.first().is_some_and(|it| it.text == "--"));
            return is_tool.then(|| (tool_name(&name.text), &arguments[separator..]));
        }
    }
}

/// `prisma` for `prisma@latest`, `npm:prisma` and `prisma.cmd`.
fn plain_name(program: &str) -> &str {
    let name = program.strip_prefix("npm:").unwrap_or(program);
    let name = name.split_once('@').map_or(name, |(name, _version)| name);
    [".cmd", ".bat"].iter().find_map(|extension| name.strip_suffix(extension)).unwrap_or(name)
}

/// The file's name, or the package's for the likes of `node_modules/typeorm/cli.js`.
fn tool_name(path: &str) -> &str {
    let in_package = path.rsplit_once("node_modules/").map(|(_, rest)| rest);
    let package =
        in_package.filter(|it| !it.starts_with(['.', '@'])).and_then(|it| it.split_once('/'));
    package.map_or_else(|| path.rsplit('/').next().unwrap_or(path), |(name, _)| name)
}
