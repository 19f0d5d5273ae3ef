//! Gives Claude the skills that a prompt or its working folder calls for.

use std::process::ExitCode;

use tenter_knowledge::skills::{Index, Injected, Skill, inject};
use tenter_orders::Order;
use tenter_runtime::events::{SessionStart, StartSource, UserPromptSubmit};
use tenter_runtime::{Context, Reply, Result, can, hook};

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
        || is_answered_by_tenter(context, &event.prompt)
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

/// Such a prompt never reaches Claude, and neither would a skill that came with it.
fn is_answered_by_tenter(context: &Context, prompt: &str) -> bool {
    match tenter_orders::read(prompt, &context.config.triggers()).order {
        Some(Order::Start { mode, request }) => {
            context.config.mode(mode).zip(request.ok()).is_none_or(|(mode, request)| {
                tenter_session::loops::terms(context, mode, &request).is_err()
            })
        }
        Some(_) => prompt.trim_start().starts_with('/'),
        None => false,
    }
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
