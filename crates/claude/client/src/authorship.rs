//! Only the user gives orders, but a prompt that Claude schedules comes back looking typed.

use std::collections::BTreeSet;

use anyhow::Result;
use hook_contract::events::PromptSource;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tenter_store::{Folder, Record};

use tenter_config::Workspace;

use crate::{Conversation, is_relayed};

/// The client cuts the prompts that it lists, so a prompt is known by this many of its characters.
const TELLING_CHARACTERS: usize = 200;

/// Digests of the prompts that Claude has scheduled. None is ever dropped: it may still fire.
#[derive(Default, Serialize, Deserialize)]
struct Scheduled(BTreeSet<String>);

impl Record for Scheduled {
    const NAME: &'static str = "scheduled";
}

fn key(prompt: &str) -> String {
    let visible = prompt.chars().filter(|character| !character.is_whitespace());
    tenter_text::digest(visible.take(TELLING_CHARACTERS).collect::<String>())
}

impl Conversation {
    /// Remembers prompts that Claude has scheduled. A durable one may fire in any later session.
    pub fn record_scheduled<'a>(
        &self,
        workspace: &Workspace,
        prompts: impl IntoIterator<Item = &'a str>,
        is_durable: bool,
    ) -> Result<()> {
        let keys: BTreeSet<String> = prompts.into_iter().map(key).collect();
        if keys.is_empty() {
            return Ok(());
        }
        let Some(session) = self.folder(workspace)? else { return Ok(()) };
        let folder = if is_durable { workspace.project_state()? } else { session };
        folder.update(|scheduled: &mut Scheduled| scheduled.0.extend(keys))
    }

    /// Whether `prompt` is the user's own words, and not a schedule's, a notification's or another
    /// agent's.
    pub fn is_users(
        &self,
        workspace: &Workspace,
        prompt: &str,
        source: PromptSource,
    ) -> Result<bool> {
        Ok(match source {
            _ if self.agent_id.is_some() || is_relayed(prompt) => false,
            PromptSource::User => true,
            PromptSource::Sdk | PromptSource::Unknown => !self.was_scheduled(workspace, prompt)?,
            _ => false,
        })
    }

    /// Whether `prompt` is word for word one that Claude has scheduled.
    pub fn was_scheduled(&self, workspace: &Workspace, prompt: &str) -> Result<bool> {
        let Some(session) = self.folder(workspace)? else { return Ok(false) };
        let wanted = key(prompt);
        let holds = |folder: Folder| {
            folder.read::<Scheduled>().map(|scheduled| scheduled.0.contains(&wanted))
        };
        // Claude can write the client's file of durable prompts without calling a scheduling tool.
        let file = tenter_worktree::read_text(
            &workspace.starting_folder.join(".claude/scheduled_tasks.json"),
        );
        let listed: Value = file
            .ok()
            .flatten()
            .and_then(|text| serde_json::from_str(&text).ok())
            .unwrap_or_default();
        let mut prompts = listed["tasks"]
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(|task| task["prompt"].as_str());
        Ok(prompts.any(|prompt| key(prompt) == wanted)
            || holds(session)?
            || holds(workspace.project_state()?)?)
    }
}
