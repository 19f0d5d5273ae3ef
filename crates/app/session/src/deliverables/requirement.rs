//! One set of files, and what each must hold.

use std::path::{Component, Path};

use anyhow::Context as _;
use regex::{Regex, RegexBuilder};
use serde::de::Error;
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use tenter_config::Workspace;
use tenter_text::one_line;
use tenter_worktree::MAX_FILE;

/// These do their job by existing, so they may be empty.
const MARKER_FILES: [&str; 3] = ["__init__.py", ".gitkeep", "py.typed"];

/// Named as in oh-my-claudecode's file. Size, sections and patterns apply to every file.
#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Requirement {
    pub files: Vec<String>,
    #[serde(deserialize_with = "size")]
    pub min_size: u64,
    pub required_sections: Vec<String>,
    pub required_patterns: Vec<String>,
}

/// JavaScript, which wrote and read these files, makes no difference between 200, 200.0 and "200".
fn size<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u64, D::Error> {
    let value = Option::<Value>::deserialize(deserializer)?.unwrap_or(0.into()).to_string();
    let digits = value.trim_matches(['"', ' ']).trim_end_matches(".0");
    digits.parse().map_err(|_| {
        D::Error::custom(format!(
            "`minSize` must be a number of bytes, not {}",
            one_line(&value, 40)
        ))
    })
}

pub(crate) fn compile(pattern: &str) -> Result<Regex, regex::Error> {
    RegexBuilder::new(pattern).multi_line(true).build()
}

impl Requirement {
    /// What is missing. What nobody could supply or Tenter cannot judge is a warning instead.
    pub fn gaps(&self, workspace: &Workspace) -> Vec<String> {
        let files = self
            .files
            .iter()
            .map(|file| file.trim().replace('\\', "/"))
            .filter(|file| !file.is_empty());
        let gaps = files.flat_map(|file| {
            let name = one_line(&file, 200);
            self.gaps_in(&file, workspace).into_iter().map(move |gap| format!("{name} {gap}"))
        });
        gaps.collect()
    }

    fn gaps_in(&self, file: &str, workspace: &Workspace) -> Vec<String> {
        let project = &workspace.project;
        let relative = project.relative(Path::new(file));
        if !Path::new(&relative)
            .components()
            .all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
        {
            workspace.store.notify(format!(
                "the deliverable {file} is outside the project, so it is not checked"
            ));
            return Vec::new();
        }
        let metadata = match project.locate(&relative).map(|found| found?.metadata().ok()) {
            Ok(Some(metadata)) => metadata,
            Ok(None) => return vec!["does not exist".into()],
            Err(_) => return vec!["is a link out of the project".into()],
        };
        if metadata.is_dir() {
            return Vec::new();
        }
        let size = metadata.len();
        if size == 0 && !MARKER_FILES.iter().any(|marker| file.ends_with(marker)) {
            return vec!["is empty".into()];
        }
        let mut gaps = Vec::new();
        if size < self.min_size {
            gaps.push(format!("has {size} bytes of the {} required", self.min_size));
        }
        if self.required_sections.is_empty() && self.required_patterns.is_empty() {
            return gaps;
        }
        let Ok(Some(text)) =
            project.read(&relative).map(|text| text.map(|text| text.replace("\r\n", "\n")))
        else {
            gaps.push(format!("is not UTF-8 text of at most {} MiB", MAX_FILE >> 20));
            return gaps;
        };
        let absent =
            self.required_sections.iter().filter(|section| !text.contains(section.as_str()));
        gaps.extend(
            absent.map(|section| format!("lacks the section \"{}\"", one_line(section, 100))),
        );
        for pattern in &self.required_patterns {
            let regex = compile(pattern);
            let regex = workspace
                .store
                .attempt(regex.with_context(|| format!("a pattern for {file} is not checked")));
            if regex.is_some_and(|regex| !regex.is_match(&text)) {
                gaps.push(format!("has no match for /{}/", one_line(pattern, 100)));
            }
        }
        gaps
    }
}
