//! Gives Claude the skills that a prompt or its working folder calls for.

use std::process::ExitCode;

use tenter_knowledge::skills::{Index, Injected, Skill, inject};
use tenter_runtime::events::{SessionStart, StartSource, UserPromptSubmit};
use tenter_runtime::{Context, Reply, Result, can, hook};
use tenter_session::prompts::{decide, live_loop};

fn main() -> ExitCode {
    hook!().on(prompt).on(start).run()
}

fn prompt(context: &Context, event: &UserPromptSubmit) -> Result<Reply<UserPromptSubmit>> {
    let index = Index::load(context, context.conversation.id.is_some());
    let mut skills = index.matching(&event.prompt, &context.project.relative(&context.cwd));
    // A rule that found no room at the start is still due.
    skills.extend(
        index
            .rules()
            .into_iter()
            .filter(|rule| !skills.contains(rule) && context.session.id.is_some())
            .collect::<Vec<_>>(),
    );
    if skills.is_empty()
        || !reaches_claude(context, &event.prompt)
        || !context.conversation.is_users(context, &event.prompt, event.source)?
    {
        return Ok(Reply::silent());
    }
    give(context, &skills)
}

fn give<E: can::AddContext>(context: &Context, skills: &[&Skill]) -> Result<Reply<E>> {
    let Some(injection) = inject(context, context.state()?.as_deref(), skills)? else {
        return Ok(Reply::silent());
    };
    context.log(&format!("injected {}", tenter_text::list(&injection.names, 400)));
    Ok(Reply::context(injection.text))
}

/// A skill must not be spent on a prompt that Tenter answers or hands back.
fn reaches_claude(context: &Context, prompt: &str) -> bool {
    let live = context.attempt(live_loop(context, &context.conversation)).flatten();
    decide(context, prompt, live.as_ref()).reaches_claude
}

fn start(context: &Context, event: &SessionStart) -> Result<Reply<SessionStart>> {
    let is_compaction = event.source == StartSource::Compact;
    if let Some(session) = context.state()?.filter(|_| is_compaction) {
        session.remove::<Injected>()?;
    }
    let index = Index::load(context, context.conversation.id.is_some());
    let reply = give(context, &index.rules())?;
    Ok(match index.mistakes.first().filter(|_| !is_compaction) {
        Some(mistake) => reply.warn(format!(
            "Tenter: a skill cannot be used: {}",
            tenter_text::one_line(mistake, 400)
        )),
        None => reply,
    })
}
