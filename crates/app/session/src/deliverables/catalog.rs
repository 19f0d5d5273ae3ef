//! What each agent type or stage owes, from Tenter's settings and oh-my-claudecode's file.

use std::collections::BTreeMap;

use anyhow::{Context as _, Result, bail};
use serde::Deserialize;
use serde_json::Value;
use tenter_config::Workspace;

use crate::deliverables::requirement::{Requirement, compile};

const OMC_FILE: &str = ".omc/deliverables.json";
const OMC_KEYS: [&str; 4] = ["files", "minSize", "requiredSections", "requiredPatterns"];

/// The requirements, by lower-case name.
#[derive(Default)]
pub struct Catalog {
    requirements: Vec<(String, Requirement)>,
    /// What could not be understood, and so binds nobody.
    pub mistakes: Vec<String>,
}

impl Catalog {
    /// Requirements of the same name add up, so no project can take one of the user's away.
    pub fn load(workspace: &Workspace) -> Self {
        let mut catalog = Self::default();
        if let Err(error) = catalog.read_omc(workspace) {
            catalog.mistakes.push(format!("{error:#}"));
        }
        let settings = &workspace.config.settings;
        for (name, files) in &settings.deliverable_files {
            let requirement = Requirement {
                files: files.clone(),
                min_size: settings.deliverable_sizes.get(name).copied().unwrap_or_default(),
                required_sections: settings
                    .deliverable_sections
                    .get(name)
                    .cloned()
                    .unwrap_or_default(),
                required_patterns: settings
                    .deliverable_patterns
                    .get(name)
                    .cloned()
                    .unwrap_or_default(),
            };
            catalog.add(name, Ok(requirement), "deliverables");
        }
        catalog
    }

    /// Whether nobody owes anything by configuration.
    pub fn is_empty(&self) -> bool {
        self.requirements.is_empty()
    }

    /// The patterns that are no regular expressions. Finding out is too slow for every load.
    pub fn bad_patterns(&self) -> impl Iterator<Item = String> {
        self.requirements.iter().flat_map(|(name, owed)| {
            let errors = owed.required_patterns.iter().filter_map(|pattern| compile(pattern).err());
            errors.map(move |error| format!("a pattern of the deliverables of `{name}`: {error}"))
        })
    }

    /// Each stage with its files, for a team's lead.
    pub fn outline(&self) -> Vec<String> {
        let owing = self.requirements.iter().filter(|(_, owed)| !owed.files.is_empty());
        owing.map(|(name, owed)| format!("{name} ({})", owed.files.join(" "))).collect()
    }

    pub(crate) fn matching(&self, names: &[&str]) -> impl Iterator<Item = &Requirement> {
        self.requirements
            .iter()
            .filter(|(name, _)| names.contains(&name.as_str()))
            .map(|(_, owed)| owed)
    }

    fn read_omc(&mut self, workspace: &Workspace) -> Result<()> {
        // OMC's folder is usually ignored by git, so a worktree does not have it.
        let main = tenter_worktree::Project::discover(&workspace.project.repository);
        let Some(text) = workspace
            .project
            .read(OMC_FILE)
            .transpose()
            .or_else(|| main.read(OMC_FILE).transpose())
        else {
            return Ok(());
        };
        let stages: BTreeMap<String, Value> = serde_json::from_str(&text?).context(OMC_FILE)?;
        for (name, stage) in
            stages.iter().filter(|(name, _)| !["$schema", "note"].contains(&name.as_str()))
        {
            self.add(name, omc_stage(stage), OMC_FILE);
        }
        Ok(())
    }

    fn add(&mut self, name: &str, requirement: Result<Requirement>, source: &str) {
        match requirement {
            Ok(requirement) => {
                self.requirements.push((name.trim().to_lowercase(), requirement));
            }
            Err(error) => self.mistakes.push(format!("{source}, `{name}`: {error:#}")),
        }
    }
}

fn omc_stage(stage: &Value) -> Result<Requirement> {
    let keys = stage.as_object().context("expected an object with `files`")?.keys();
    for key in keys.filter(|key| !OMC_KEYS.contains(&key.as_str())) {
        let bare = key.trim().replace(['_', '-'], "");
        if let Some(meant) = OMC_KEYS.iter().find(|known| known.eq_ignore_ascii_case(&bare)) {
            bail!("unknown key `{key}`; did you mean `{meant}`?");
        }
    }
    Ok(Requirement::deserialize(stage)?)
}
