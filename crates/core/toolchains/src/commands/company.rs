//! What the other commands of a line do to the proof that one of them gives.

use std::path::Path;

use tenter_bash::{Arguments, Code, Command, Kind, Status, Word};
use tenter_text::listed;

use crate::{Shortfall, is_harmless_variable, is_transparent_wrapper};

/// Builtins that can change what a later name runs or what the shell reports.
const REDEFINERS: &str = "alias hash enable shopt trap source . declare typeset";
/// Ends of the paths of scripts that only put the project's or the user's tools on `PATH`.
const ACTIVATION_SCRIPTS: [&str; 3] = ["/bin/activate", "/.cargo/env", "/nvm.sh"];

const READERS: &str = "echo printf true : test [ [[ exit cd popd pwd date sleep ls cat head tail \
    grep egrep rg wc cut tr column nl jq";
const GIT_READERS: &str = "status diff log show rev-parse";

/// Why `earlier`, which `next` follows, spoils the proof given by every later command.
pub(crate) fn spoils_later(earlier: &Command, next: &Command) -> Option<Shortfall> {
    let program = earlier.program();
    let first = earlier.arguments.first().map_or("", |word| &word.text);
    let is_activation = ACTIVATION_SCRIPTS.iter().any(|end| first.ends_with(end));
    let keeps_variables = listed("export readonly unset read mapfile", program);
    let sets_variable = earlier.assignments.iter().any(|(name, value)| {
        let is_shell_local = program.is_empty() && !name.contains(char::is_uppercase);
        (keeps_variables || program.is_empty())
            && !is_shell_local
            && !is_harmless_variable(name, value)
    });
    if sets_variable {
        Some(Shortfall::Environment)
    } else if (listed(REDEFINERS, program) && !is_activation)
        || !earlier.name.is_known()
        || (program == "printf" && first == "-v")
        || (earlier.kind == Kind::Wrapper && !is_honest(earlier, next))
    {
        Some(Shortfall::Shadowed)
    } else if (listed("exit return logout", program) && first.parse::<u8>().unwrap_or(0) == 0)
        || (program == "exec" && earlier.kind == Kind::Wrapper)
        || (program == "set" && Arguments::parse(&earlier.arguments, "-o").has("-n -t"))
        || (program == "set" && earlier.words().any(|word| listed("noexec onecmd", word)))
    {
        Some(Shortfall::Masked)
    } else if listed("cd pushd popd", program) && !earlier.is_certain() {
        Some(Shortfall::Elsewhere)
    } else {
        None
    }
}

/// Whether `wrapper` cannot pass off a runner as having succeeded: it is transparent, or what it
/// runs proves nothing anyway.
fn is_honest(wrapper: &Command, inner: &Command) -> bool {
    let is_plain_shell = wrapper.is_installed_program()
        && wrapper.assignments.iter().all(|(name, value)| is_harmless_variable(name, value))
        && matches!(wrapper.code(), Some(Code::Text(code)) if code.is_literal());
    is_plain_shell
        || is_transparent_wrapper(wrapper, inner)
        || inner.status != Status::Succeeded
        || (listed("sudo nohup", wrapper.program()) && crate::Invocation::of(inner).is_none())
        || wrapper.program() == "exec"
}

/// Whether `command` surely leaves the files under `root` as they are.
pub(crate) fn only_reads(command: &Command, root: &Path) -> bool {
    let is_scratch = |file: &Word| {
        file.is_literal() && command.path(file).is_some_and(|path| !path.starts_with(root))
    };
    let arguments = Arguments::parse(&command.arguments, "");
    let program_reads = match command.program() {
        "" => true,
        "git" => listed(GIT_READERS, arguments.operand(0)) && !arguments.has("--output"),
        "sort" => !arguments.has("-o --output"),
        "uniq" => arguments.operands.is_empty(),
        "tee" => arguments.operands.iter().all(|file| is_scratch(file)),
        program => listed(READERS, program),
    };
    program_reads
        && command.is_installed_program()
        && command.redirects.iter().filter_map(|redirect| redirect.written()).all(is_scratch)
}
