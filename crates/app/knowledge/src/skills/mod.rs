//! Markdown skills: finding them, matching them to a prompt, and fitting them into a budget.

mod front_matter;
mod index;
mod matching;

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use tenter_config::Workspace;
use tenter_store::{Folder, Record};
use tenter_text::{clip, one_line, printable};

pub use index::Index;

/// The client cuts longer context.
const MAX_BUDGET: usize = 9000;
/// Less of a skill than this is of no use.
const MIN_SHARE: usize = 300;

/// What is known of a skill without its text.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Skill {
    /// Its name, by default the stem of its file.
    pub name: String,
    file: PathBuf,
    /// In lower case, with single spaces.
    triggers: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    paths: Vec<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    always: bool,
}

/// The files of the skills that Claude has in its context.
#[derive(Default, Serialize, Deserialize)]
pub struct Injected(BTreeSet<String>);

impl Record for Injected {
    const NAME: &'static str = "injected";
}

/// Skills that are given to Claude together.
pub struct Injection {
    /// What Claude reads.
    pub text: String,
    /// Their names.
    pub names: Vec<String>,
}

/// The text of those of `skills` that this session has not had, best first, within the budget.
/// One that finds no room stays due.
pub fn inject(
    workspace: &Workspace,
    session: Option<&Folder>,
    skills: &[&Skill],
) -> Result<Option<Injection>> {
    if skills.is_empty() {
        return Ok(None);
    }
    let budget = usize::try_from(workspace.config.settings.skill_budget)
        .map_or(MAX_BUDGET, |set| set.min(MAX_BUDGET));
    let compose = |Injected(injected): &mut Injected| {
        let mut text = String::new();
        let mut names = Vec::new();
        let place = |skill: &Skill| workspace.project.relative(&skill.file);
        for skill in skills {
            if injected.contains(&place(skill)) {
                continue;
            }
            let room = budget.saturating_sub(text.len());
            if room < MIN_SHARE.min(budget) {
                break;
            }
            let Some(whole) = workspace.store.attempt(skill.text(workspace)) else { continue };
            if whole.len() <= room {
                text += &whole;
            } else if text.is_empty() || whole.len() > budget {
                let pointer = format!("\n(The rest is in {}.)\n\n", skill.file.display());
                text += &clip(
                    &(clip(&whole, room.saturating_sub(pointer.len())).into_owned() + &pointer),
                    room,
                );
            } else {
                continue;
            }
            names.push(skill.name.clone());
            injected.insert(place(skill));
        }
        (!text.is_empty()).then(|| Injection { text: text.trim_end().into(), names })
    };
    match session {
        Some(session) => session.update(compose),
        None => Ok(compose(&mut Injected::default())),
    }
}

impl Skill {
    fn text(&self, workspace: &Workspace) -> Result<String> {
        let source = tenter_worktree::read_text(&self.file)?.unwrap_or_default();
        let body = printable(front_matter::split(&source).map_or(&source, |(_, body)| body));
        let kind = if self.always { "Rule" } else { "Skill" };
        let place = one_line(&workspace.project.relative(&self.file), 200);
        Ok(format!("{kind} \"{}\" ({place}):\n{}\n\n", one_line(&self.name, 80), body.trim()))
    }
}
