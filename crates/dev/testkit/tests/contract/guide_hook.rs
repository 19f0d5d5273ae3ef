use tenter_runtime::events::PreToolUse;
use tenter_runtime::{Context, Reply, Result, hook, tools::Bash};

fn main() -> std::process::ExitCode {
    hook!().on(answer).run()
}

fn answer(context: &Context, event: &PreToolUse) -> Result<Reply<PreToolUse>> {
    if !event.tool_input.parse::<Bash>()?.command.contains("deploy") {
        return Ok(Reply::silent());
    }
    context.log("asked about a deploy");
    Ok(Reply::ask("Deploy now?"))
}
