//! The documents in which Claude has planned its work. They are written first, so a list of the
//! latest files would lose them first.

use std::path::Path;

use serde::{Deserialize, Serialize};
use tenter_text::{Redacted, listed};

const MAX_PLANS: usize = 8;
/// This many documents after each prompt are kept whatever their names.
const FIRST_DOCUMENTS: usize = 2;
/// The most that are kept after one prompt, so that a folder of specs displaces no plan.
const MAX_PER_PROMPT: usize = 5;

const DOCUMENT_EXTENSIONS: &str = "md markdown mdx txt rst adoc org";
const DATA_EXTENSIONS: &str = "json yaml yml toml";
const PLAN_WORDS: &str = "plan plans planning spec specs design todo tasks prd roadmap checklist";

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Plans {
    /// From the root, oldest first.
    pub paths: Vec<Redacted>,
    since_prompt: usize,
}

impl Plans {
    /// The user has asked for something, which may get a plan of its own.
    pub fn note_prompt(&mut self) {
        self.since_prompt = 0;
    }

    /// Keeps `path` if it may be a plan.
    pub fn note_file(&mut self, path: &str) {
        let may_be_plan = (self.since_prompt < FIRST_DOCUMENTS && is_document(path))
            || (self.since_prompt < MAX_PER_PROMPT && is_named_as_plan(path));
        if !may_be_plan || self.paths.iter().any(|known| **known == *path) {
            return;
        }
        if self.paths.len() == MAX_PLANS {
            let least_likely = self.paths.iter().position(|known| !is_named_as_plan(known));
            self.paths.remove(least_likely.unwrap_or(0));
        }
        self.paths.push(Redacted::lightly(path, super::MAX_PATH_BYTES));
        self.since_prompt += 1;
    }

    /// Keeps `path` if its name says that it is a plan. When it was written is unknown.
    pub fn note_file_in_no_order(&mut self, path: &str) {
        if is_named_as_plan(path) {
            self.note_file(path);
        }
    }
}

fn extension(path: &str) -> Option<String> {
    Some(Path::new(path).extension()?.to_string_lossy().to_lowercase())
}

fn is_document(path: &str) -> bool {
    extension(path).is_some_and(|extension| listed(DOCUMENT_EXTENSIONS, &extension))
}

fn is_named_as_plan(path: &str) -> bool {
    let is_data = extension(path).is_none_or(|extension| listed(DATA_EXTENSIONS, &extension));
    let name = match path.rsplit_once('/') {
        _ if is_document(path) => path,
        _ if !is_data => return false,
        Some((_, file_name)) => file_name,
        None => path,
    };
    name.to_lowercase().split(|c: char| !c.is_alphabetic()).any(|word| listed(PLAN_WORDS, word))
}
