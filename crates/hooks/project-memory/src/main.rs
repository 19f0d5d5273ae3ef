//! Learns which commands work here, keeps the user's notes, and tells Claude both.

use std::process::ExitCode;

use tenter_knowledge::memory::{Memory, follow_rename};
use tenter_runtime::events::{
    Event, PreCompact, SessionEnd, SessionStart, StartSource, Stop, UserPromptSubmit,
};
use tenter_runtime::{Context, Reply, Result, hook};

fn main() -> ExitCode {
    // Stop is answered but not registered: the next prompt and the exit see the same transcript,
    // and a fifth process there would cost every stop a quarter more.
    hook!()
        .on(remember)
        .on(brief)
        .on(learn::<PreCompact>)
        .on(learn::<SessionEnd>)
        .on(learn::<Stop>)
        .run()
}

fn remember(context: &Context, event: &UserPromptSubmit) -> Result<Reply<UserPromptSubmit>> {
    context.attempt(tenter_knowledge::memory::learn(context, &context.conversation));
    let Some(text) = tenter_orders::note(tenter_client::typed_text(&event.prompt)) else {
        return Ok(Reply::silent());
    };
    if !context.conversation.is_users(context, &event.prompt, event.source)? {
        context.log("ignored a note that the user did not type");
        return Ok(Reply::silent());
    }
    let added = match context.session.id {
        Some(_) => Memory::update(context, |memory| memory.add(text))?,
        None => Memory::default().add(text),
    };
    Ok(match added {
        Ok(note) => {
            context.log(&format!("kept note {}", note.id));
            let masked =
                if note.text.contains(tenter_text::MASK) { ", with its secret masked" } else { "" };
            Reply::context("Tenter has saved this note and will give it to you in later sessions.")
                .tell_user(format!(
                    "Tenter: kept as note {} for this project{masked}. See `tenter memory`.",
                    note.id
                ))
        }
        Err(refusal) => {
            Reply::silent().tell_user(format!("Tenter: the note was not kept: {refusal}."))
        }
    })
}

fn brief(context: &Context, event: &SessionStart) -> Result<Reply<SessionStart>> {
    // Without a session id, nothing may be stored.
    let (news, memory) = match context.session.id {
        Some(_) => (context.attempt(follow_rename(context)).flatten(), Memory::of(context)?),
        None => (None, context.project_state()?.read()?),
    };
    let reply = memory.briefing().map_or_else(Reply::silent, |text| {
        let when = if event.source == StartSource::Compact {
            "after a compaction"
        } else {
            "at the start"
        };
        context.log(&format!("gave Claude {} bytes {when}", text.len()));
        Reply::context(text)
    });
    Ok(match news {
        Some(news) => {
            context.log(&news);
            reply.tell_user(format!("Tenter: {news}"))
        }
        None => reply,
    })
}

fn learn<E: Event>(context: &Context, _: &E) -> Result<Reply<E>> {
    tenter_knowledge::memory::learn(context, &context.conversation)?;
    Ok(Reply::silent())
}
