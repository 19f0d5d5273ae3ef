//! Shell scripts, and the programs that belong to no ecosystem.

use tenter_bash::{Code, Command, Kind, Status, Word};
use tenter_text::{listed, quote};

use crate::commands::table::{Commands, NO_COMMANDS, PLAIN, Runner};
use crate::files::FilePath;
use crate::report::{Format, tap::Tap};
use crate::route::{Call, Manner, Walk};
use crate::toolchain::{BLANK, Toolchain};
use crate::{Invocation, Purpose, Role, is_dependency_folder, role};

pub(crate) const TOOLCHAIN: Toolchain = Toolchain {
    extensions: &["sh", "bash", "zsh", "bats"],
    variables: "BASH_ENV LD_PRELOAD",
    follow,
    role: |file| (file.extension == "bats").then_some(Role::Test),
    formats: &[Format::new(TAP, || Box::<Tap>::default())],
    ..BLANK
};

pub(crate) const COMMANDS: Commands =
    Commands { runners: &[Runner { programs: "shellcheck", ..PLAIN }], ..NO_COMMANDS };

/// The name of any runner that prints TAP.
pub(crate) const TAP: &str = "tap";

const SHELLS: &str = "sh bash zsh dash ksh source .";
const BUILTINS: &str = ". : [ [[ alias bg break builtin cd command continue declare echo eval exec \
    exit export false getopts hash kill let local mapfile popd printf pushd pwd read readonly \
    return set shift shopt source test time trap true type typeset ulimit umask unset wait";
/// Programs that start no test runner.
const TOOLS: &str = "awk basename cat cc c++ chmod clang cmp cp cut date diff dirname egrep g++ \
    gcc git grep head jq ln ls mkdir mktemp mv readlink realpath rg rm sed seq sleep sort stat \
    tail tee touch tr uname uniq wc which";
/// Programs whose operands are often files that the work is to make.
const INSPECTORS: &str = "test [ [[ cat cmp diff egrep grep head jq ls rg stat tail wc";
/// Words in the name of a script that is a part of a check.
const CHECKING_WORDS: &str = "test tests runtest runtests check checks verify validate assert \
    asserts assertions spec specs smoke e2e ci lint harness helper helpers grade eval";
const TOOLING_FOLDERS: &[&str] = &["scripts", "script", "tools", "ci", ".ci", "hack", ".github"];
/// The usual names of a project's own program.
const PROGRAM_NAMES: &str = "main __main__ app cli index server";

/// The programs that `commands` need on the `PATH`, up to the first that may put others there.
pub(crate) fn needed_programs(commands: &[Command]) -> Vec<String> {
    let mut programs = Vec::new();
    for command in commands {
        if command.assignments.iter().any(|(name, _)| name == "PATH") {
            break;
        }
        let name = &command.name.text;
        if matches!(command.kind, Kind::Program | Kind::Wrapper)
            && matches!(command.status, Status::Succeeded | Status::Piped)
            && command.name.is_literal()
            && !(name.is_empty() || name.contains('/') || listed(BUILTINS, name))
            && !programs.contains(name)
        {
            programs.push(name.clone());
        }
        if listed("source . eval alias", name) || command.words().any(|word| word == "install") {
            break;
        }
    }
    programs
}

fn follow(call: &Call, walk: &mut Walk) -> bool {
    if call.command.name.text.contains('/') && walk.file(call, &call.command.name).is_some() {
        follow_file(call, &call.command.name, walk);
    } else if let Some(Code::File(file)) = call.command.code() {
        follow_file(call, &file, walk);
    } else if call.is("bats prove") {
        walk.runner(call, None, TAP);
    } else if call.is("shellcheck") {
        walk.settings(call, ".shellcheckrc");
    } else if call.is(INSPECTORS) {
        follow_inspection(call, walk);
    } else {
        let is_no_test =
            Invocation::of(&call.command).is_some_and(|it| it.purpose != Purpose::Test);
        return call.program().is_empty() || call.is(BUILTINS) || call.is(TOOLS) || is_no_test;
    }
    true
}

fn follow_inspection(call: &Call, walk: &mut Walk) {
    let operands = call.arguments("-e -n -c").operands;
    let has_pattern = call.is("grep egrep rg jq") && !call.has_flag("-e");
    let is_file_test = |pair: &&[Word]| listed("-e -f -s -d -x -r", &pair[0].text);
    let files: Vec<_> = if call.is("test [ [[") {
        call.words().windows(2).filter(is_file_test).map(|pair| &pair[1]).collect()
    } else {
        operands.into_iter().skip(usize::from(has_pattern)).filter(|it| it.text != "-").collect()
    };
    let paths = files.into_iter().filter(|it| !it.is_pattern).filter_map(|it| Walk::path(call, it));
    let (outputs, inputs): (Vec<_>, Vec<_>) = paths.partition(|path| walk.is_written(path));
    // The one file that an output is compared with holds what is expected.
    if let [expected] = &inputs[..]
        && call.is("diff cmp")
        && walk.file(call, &Word::literal(Walk::absolute(expected))).is_some()
    {
        walk.script(expected.clone());
    }
    for path in inputs.into_iter().chain(outputs).filter(|path| !path.is_empty()) {
        walk.name_file(path);
    }
}

/// The path and text of the project's own script that `word` names.
pub(crate) fn own_script(call: &Call, word: &Word, walk: &Walk) -> Option<(String, String)> {
    let path = walk.file(call, word)?;
    let is_installed = FilePath::new(&path).folders().any(is_dependency_folder)
        || call.folder.read_from_root(&format!("{path}/../../pyvenv.cfg")).is_some();
    let text =
        call.folder.read_from_root(&path).filter(|it| !is_installed && !it.contains('\0'))?;
    Some((path, text))
}

/// Follows a call that runs the file that `word` names.
fn follow_file(call: &Call, word: &Word, walk: &mut Walk) {
    let Some((path, text)) = own_script(call, word, walk) else {
        if !call.is("source .") {
            walk.lose_track(call.manner);
        }
        return;
    };
    let position = call.words().iter().position(|it| it == word);
    let arguments = &call.words()[position.map_or(0, |position| position + 1)..];
    let is_shell_script = match text.strip_prefix("#!").and_then(|rest| rest.lines().next()) {
        _ if position.is_some() => call.is(SHELLS),
        Some(interpreter) => interpreter.split(['/', ' ']).any(|word| listed(SHELLS, word)),
        None => true,
    };
    let runners_before = walk.runner_count();
    if is_shell_script {
        let is_within_test = call.manner.is_within_test || role(&path) == Role::Test;
        let manner = Manner { is_within_test, ..call.manner };
        walk.line(&as_line(&path, &text, arguments), &call.folder.path, manner);
    } else {
        walk.lose_track(call.manner);
    }
    walk.name_files(call, arguments);
    if walk.runner_count() > runners_before || is_check(call, &FilePath::new(&path)) {
        walk.script(path);
    } else {
        walk.name_file(path);
    }
}

/// A line that runs `text` as the script at `path` would run with `arguments`.
fn as_line(path: &str, text: &str, arguments: &[Word]) -> String {
    let absolute = Walk::absolute(path);
    let own_names = ["${BASH_SOURCE[0]}", "${BASH_SOURCE}", "$BASH_SOURCE", "${0}", "$0"];
    let text = text.replace("${0%/*}", crate::files::parent(&absolute));
    let text = own_names.iter().fold(text, |text, name| text.replace(name, &absolute));
    format!("sh -c {} script {}", quote(&format!("{text}\n")), quoted(arguments))
}

/// `words` as a part of a line.
pub(crate) fn quoted<'a>(words: impl IntoIterator<Item = &'a Word>) -> String {
    words.into_iter().map(|word| quote(&word.text)).collect::<Vec<_>>().join(" ")
}

/// Whether a script that starts no runner is a part of the check, and not the code under test.
fn is_check(call: &Call, file: &FilePath) -> bool {
    let is_named_for_checking =
        file.stem.split(['_', '-', '.']).any(|it| listed(CHECKING_WORDS, it));
    if is_named_for_checking || role(file.path) == Role::Test {
        return true;
    }
    // What a check runs in order to look at its output is under test.
    let is_observed = call.command.status == Status::Piped
        || call.command.redirects.iter().any(|redirect| redirect.written().is_some());
    if is_observed || call.manner.is_within_test {
        return false;
    }
    let is_program = listed(PROGRAM_NAMES, file.stem) || file.is_under(&["src", "lib"]);
    let decides_the_line = call.manner.depth == 0 && call.command.status == Status::Succeeded;
    file.is_under(TOOLING_FOLDERS) || (decides_the_line && !is_program)
}
