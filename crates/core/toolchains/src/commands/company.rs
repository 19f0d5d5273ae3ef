//! What the other commands of a line do to the proof that one of them gives.

use tenter_bash::{Arguments, Code, Command, Kind, Status};
use tenter_text::listed;

use crate::{is_harmless_variable, is_transparent_wrapper};

/// Builtins that can change what a later name runs or what the shell reports.
const REDEFINERS: &str = "alias hash enable shopt trap source . declare typeset";
/// Ends of the paths of scripts that only put the project's or the user's tools on `PATH`.
const ACTIVATION_SCRIPTS: [&str; 3] = ["/bin/activate", "/.cargo/env", "/nvm.sh"];

/// Whether `earlier`, which `next` follows, spoils the proof given by every later command.
pub(crate) fn spoils_later(earlier: &Command, next: &Command) -> bool {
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
    let may_shadow = (listed(REDEFINERS, program) && !is_activation)
        || !earlier.name.is_known()
        || (program == "printf" && first == "-v")
        || (earlier.kind == Kind::Wrapper && !is_honest(earlier, next));
    let may_skip_the_rest = (listed("exit return logout", program)
        && first.parse::<u8>().unwrap_or(0) == 0)
        || (program == "exec" && earlier.kind == Kind::Wrapper)
        || (program == "set" && Arguments::parse(&earlier.arguments, "-o").has("-n -t"))
        || (program == "set" && earlier.words().any(|word| listed("noexec onecmd", word)));
    let may_move = listed("cd pushd popd", program) && !earlier.is_certain();
    sets_variable || may_shadow || may_skip_the_rest || may_move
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
