//! The rules for an `Agent` call.

use serde_json::{Map, Value};
use tenter_runtime::events::PreToolUse;
use tenter_runtime::{Context, Reply, Result, tools};
use tenter_session::ContextUse;
use tenter_session::agents::{Brief, Launch};
use tenter_text::Redacted;

/// From here on, a subagent's report may not fit before the next compaction.
const NEARLY_FULL: u64 = 85;

pub fn launch(context: &Context, event: &PreToolUse) -> Result<Reply<PreToolUse>> {
    let Some(state) = context.state()? else { return Ok(Reply::silent()) };
    let (call, settings) = (event.tool_input.parse::<tools::Agent>()?, &context.config.settings);
    let (kind, brief) =
        (call.subagent_type.as_deref().unwrap_or("general-purpose"), Brief::read(&call.prompt));
    let model = brief.names.iter().map(AsRef::as_ref).chain([kind]).find_map(|role: &str| {
        settings
            .models
            .iter()
            .find(|(name, _)| name.eq_ignore_ascii_case(role))
            .map(|(_, model)| &model.0)
    });

    // Only the tracker can free a place again.
    if settings.hooks.is_on("subagent-tracker") {
        let (limit, description) =
            (settings.max_parallel.get() as usize, Redacted::new(&call.description, 160));
        let (tool_use_id, kind) =
            (Redacted::identifier(&event.tool_use_id), Redacted::identifier(kind));
        let name = call.name.as_deref().map(Redacted::identifier);
        let launch =
            Launch { tool_use_id, kind, name, description, brief, at: context.clock.now() };
        if !state.update_roster(|roster| roster.admit(launch, limit))? {
            let reason = format!(
                "the limit of {} at once is reached",
                tenter_text::count(limit, "subagent")
            );
            context.log(&format!("denied a subagent: {reason}"));
            return Ok(Reply::deny(format!(
                "Tenter: {reason}. Launch this one when another has finished, or do it yourself."
            )));
        }
    }

    let mut reply = Reply::silent();
    if let Some(model) = model.filter(|model| call.model.as_ref() != Some(model))
        && state.live_loop()?.is_some_and(|stored| stored.run.terms.team)
    {
        let mut input: Map<String, Value> = event.tool_input.parse()?;
        input.insert("model".into(), model.as_str().into());
        context.log(&format!("gave a subagent its role's model, {model}"));
        reply = Reply::rewrite(input);
    }
    // Inside a subagent, the transcript and the window are not of the same conversation.
    if let Some(session) = context.lead_session()?
        && let Some(used) = session.context_use()?.map(ContextUse::percent)
        && used >= NEARLY_FULL
    {
        context.log(&format!("warned that the context is {used}% full"));
        let advice = "Have subagents write details to files and report in a few lines.";
        reply = reply.and_context(format!("Your context is {used}% full. {advice}"));
    }
    Ok(reply)
}
