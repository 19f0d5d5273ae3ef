//! The guard's verdict on a shell command or a `Write`.

use std::path::PathBuf;

use serde::Deserialize;
use tenter_guard::{Line, Objection, Severity, Shell};
use tenter_runtime::events::PreToolUse;
use tenter_runtime::{Context, Reply, Result, tools};
use tenter_session::commands::{
    JudgedCall, object_in, object_to_writing, with_rules_for_wrapped_checks,
};
use tenter_text::Redacted;

use crate::unattended::denial_in_loop;

#[derive(Deserialize)]
struct Write {
    file_path: PathBuf,
    content: String,
}

pub fn command(context: &Context, event: &PreToolUse, shell: Shell) -> Result<Reply<PreToolUse>> {
    let text = &event.tool_input.parse::<tools::Bash>()?.command;
    let objection = object_in(context, call(context, event), Line { text, shell });
    let objection = with_rules_for_wrapped_checks(context, text, objection);
    Ok(objection.map_or_else(Reply::silent, |it| reply(context, &it, text)))
}

pub fn write(context: &Context, event: &PreToolUse) -> Result<Reply<PreToolUse>> {
    let Write { file_path, content } = event.tool_input.parse()?;
    let objection = object_to_writing(context, call(context, event), &file_path, &content);
    let subject = || format!("writing {}", file_path.display());
    Ok(objection.map_or_else(Reply::silent, |it| reply(context, &it, &subject())))
}

fn call<'a>(context: &'a Context, event: &'a PreToolUse) -> JudgedCall<'a> {
    JudgedCall {
        transcript: context.conversation.transcript_path.as_deref(),
        session: context.conversation.id.as_deref(),
        id: &event.tool_use_id,
    }
}

fn reply(context: &Context, objection: &Objection, subject: &str) -> Reply<PreToolUse> {
    let text = objection.to_string();
    let (verb, reply) = match objection.severity {
        Severity::Ask => match denial_in_loop(context, &text) {
            Some(denial) => ("in a loop, denied", Reply::deny(format!("Tenter: {denial}"))),
            None => ("asked about", Reply::ask(format!("Tenter: {text}"))),
        },
        Severity::Deny => ("denied", Reply::deny(format!("Tenter: {text}"))),
    };
    let why = tenter_text::unless_secret(&text, subject);
    context.log(&format!("{verb} {}. {why}", Redacted::new(subject, 200)));
    reply
}
