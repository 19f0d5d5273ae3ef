//! Follows Python's runners, task runners and linters.

use tenter_bash::{Arguments, Word};
use tenter_text::listed;

use super::{PYTEST, UNITTEST};
use crate::Ecosystem;
use crate::ecosystems::shell::quoted;
use crate::files::FilePath;
use crate::manifest::{ini_sections, toml_value};
use crate::route::{Call, Manner, Walk};

const PYTHON: Option<Ecosystem> = Some(Ecosystem::Python);
/// Flags of pytest that leave no test out, but may not be approved.
const WHOLE_PYTEST_FLAGS: &str = "--junitxml= --junit-xml= --cov-report= --cov-fail-under= \
    --cov-branch --basetemp= --strict-config --doctest-modules --dist= -W= --no-cov --no-summary";
/// Each linter, its own settings files, and its sections of shared ones.
const LINTERS: [(&str, &str, &str); 6] = [
    ("ruff", "ruff.toml .ruff.toml", "tool.ruff"),
    ("mypy", "mypy.ini .mypy.ini", "tool.mypy mypy*"),
    ("pyright", "pyrightconfig.json", "tool.pyright"),
    ("flake8", ".flake8", "flake8"),
    ("pylint", ".pylintrc pylintrc", "tool.pylint"),
    ("black", "", "tool.black"),
];

pub(super) fn follow(call: &Call, walk: &mut Walk) -> bool {
    match call.program().trim_end_matches(|it: char| it.is_ascii_digit() || it == '.' || it == '-')
    {
        "python" | "pypy" | "py" => return follow_interpreter(call, call.words(), walk),
        "coverage" if call.words().first().is_some_and(|it| it.text == "run") => {
            return follow_interpreter(call, &call.words()[1..], walk);
        }
        "coverage" | "pip" => {}
        "pytest" | "py.test" => follow_pytest(&call.of(PYTEST, call.words()), walk),
        "unittest" => {
            walk.runner(call, PYTHON, UNITTEST);
            walk.narrow_if(call, !call.has_only("discover -v --verbose -q -f -b -t="));
        }
        "manage.py" | "django-admin" | "django" if call.arguments("").operand(0) == "test" => {
            walk.runner(call, PYTHON, UNITTEST);
            let whole =
                "test -v= --verbosity= --noinput --no-input --keepdb --parallel --failfast -b";
            walk.narrow_if(call, !call.has_only(whole));
            walk.alter_build_if(call, call.has_flag("--settings --testrunner"));
        }
        "tox" => follow_tox(call, walk),
        program => return follow_linter(call, program, walk) || follow_script(call, walk),
    }
    true
}

fn follow_interpreter(call: &Call, words: &[Word], walk: &mut Walk) -> bool {
    let module = words.iter().position(|word| word.text == "-m");
    let (flags, operands) = Arguments::parse_leading(
        &words[..module.unwrap_or(words.len())],
        "-W -X -c --source --rcfile",
    );
    walk.alter_build_if(call, flags.has("-O"));
    match (operands, module.map(|position| &words[position + 1..])) {
        ([], Some([module, rest @ ..])) => walk.launched(call, &module.text, rest),
        ([script, ..], _) if FilePath::new(&script.text).name == "manage.py" => {
            let mut inner = call.of("manage.py", &operands[1..]);
            inner.folder = call.folder.child(FilePath::new(&script.text).folder);
            walk.script(inner.folder.path_of("manage.py"));
            walk.call(&inner);
        }
        _ => return false,
    }
    true
}

fn follow_pytest(call: &Call, walk: &mut Walk) {
    if !call.has_flag("--co --collect-only --version --help -h") {
        walk.runner(call, PYTHON, PYTEST);
    }
    walk.narrow_if(call, !call.is_whole(WHOLE_PYTEST_FLAGS));
    walk.named_settings(call, "-c --config-file");
    let has_plugin = call.arguments("-p").values("-p").any(|it| it.text != "no:cacheprovider");
    let altering =
        "-o --override-ini --noconftest --confcutdir --assert --runxfail --snapshot-update";
    walk.alter_build_if(call, has_plugin || call.has_flag(altering));
}

fn follow_tox(call: &Call, walk: &mut Walk) {
    let text = call.folder.read("tox.ini").unwrap_or_default();
    let sections = ini_sections(&text);
    let arguments = call.arguments("-e -c");
    let chosen = arguments.values("-e").flat_map(|it| it.text.split(','));
    let mut names: Vec<_> = chosen.map(|name| format!("testenv:{name}")).collect();
    if names.is_empty() {
        names.push(String::new());
    }
    walk.narrow_if(call, arguments.separator.is_some());
    let commands_of = |wanted: &str| {
        let (_, range) = sections.iter().find(|(name, _)| *name == wanted)?;
        let mut lines = text[range.clone()].lines();
        let first =
            lines.find_map(|it| it.strip_prefix("commands")?.trim_start().strip_prefix('='))?;
        let more = lines.take_while(|line| line.is_empty() || line.starts_with([' ', '\t']));
        Some([first].into_iter().chain(more).collect::<Vec<_>>().join("\n"))
    };
    let manner = Manner { is_usual: true, repeats: true, ..call.manner };
    for name in names {
        match commands_of(&name).or_else(|| commands_of("testenv")) {
            Some(commands) => {
                walk.script(call.folder.path_of("tox.ini"));
                walk.line(&commands.replace("{envpython}", "python"), &call.folder.path, manner);
            }
            None => walk.lose_track(manner),
        }
    }
}

fn follow_linter(call: &Call, program: &str, walk: &mut Walk) -> bool {
    let Some((_, files, sections)) =
        LINTERS.iter().find(|(name, ..)| *name == program || *name == call.program())
    else {
        return false;
    };
    walk.settings(call, files);
    for manifest in ["pyproject.toml", "setup.cfg", "tox.ini"] {
        if call.folder.holds(manifest) {
            walk.part(&call.folder.path_of(manifest), sections);
        }
    }
    true
}

/// Follows a script of PDM, which is named as a program is: `pdm run test`.
fn follow_script(call: &Call, walk: &mut Walk) -> bool {
    let (name, arguments) = match call.words() {
        [name, rest @ ..] if call.is("pdm poe") => (name.text.as_str(), rest),
        words
            if call.command.status == tenter_bash::Status::Ignored
                && listed("test tests", call.program())
                && words.is_empty() =>
        {
            (call.program(), words)
        }
        _ => return false,
    };
    let manifest =
        call.folder.read("pyproject.toml").and_then(|it| it.parse().ok()).unwrap_or_default();
    let tables = ["tool.pdm.scripts", "tool.poe.tasks", "tool.hatch.envs.default.scripts"];
    let script = tables.into_iter().find_map(|table| toml_value(&manifest, table)?.get(name));
    let line = script.and_then(|it| it.get("cmd").or(it.get("shell")).unwrap_or(it).as_str());
    let Some(line) = line else { return false };
    walk.script(call.folder.path_of("pyproject.toml"));
    walk.narrow_if(call, !arguments.is_empty());
    let manner = Manner { is_usual: true, ..call.manner };
    walk.line(&format!("{line} {}", quoted(arguments)), &call.folder.path, manner);
    true
}
