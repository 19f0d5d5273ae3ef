//! What the task's own words ask of the verdict.

use std::collections::BTreeMap;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use tenter_text::{holds_word, listed, without_bom};

use crate::{Case, Concern, ConcernKind, Outputs};

const TEST_WORDS: &str =
    "test tests specs suite check ci failing green pass passes 테스트 テスト 测试 測試";
const FAULT_WORDS: &str = "fix repair mend broken 고쳐 고치 수정 修正 直し 直す 修复 修好";
/// Their boxes are a roadmap or a form, not the task.
const NOT_PLANS: &str = "readme changelog contributing pull_request_template claude agents";

fn holds_any(task: &str, words: &str) -> bool {
    let task = tenter_text::clip_middle(task, 4000).to_lowercase();
    words.split(' ').any(|word| holds_word(&task, word))
}

/// Whether the task is to get the tests to pass.
pub(crate) fn is_about_tests(task: &str) -> bool {
    task.trim().is_empty() || holds_any(task, TEST_WORDS)
}

/// Whether the user says that something is broken. Then no run is spent to find that out.
pub(crate) fn is_about_a_fault(task: &str) -> bool {
    is_about_tests(task) || holds_any(task, FAULT_WORDS)
}

/// Whether something was done, and all of it.
pub(crate) fn concerns(case: &Case, outputs: &Outputs) -> Vec<Concern> {
    let mut concerns = open_boxes(case);
    let checklists = checklists(case);
    let has_work = outputs.work(case.now).iter().any(|path| {
        checklists.iter().all(|checklist| checklist != path)
            || boxes(case.versions.starting(path)).is_empty()
    });
    let has_failed = case.attempts.iter().any(|attempt| {
        !attempt.run.is_pass()
            && case.parts.iter().any(|part| attempt.is_exactly(part))
            && attempt.run.has_answered()
            && outputs.are_same(&attempt.before, case.now)
    });
    if case.needs_change && !has_work && !has_failed {
        concerns.push(Concern::new(ConcernKind::NothingDone));
    }
    concerns
}

/// The boxes of the task's checklists that are open, or were and have been deleted.
pub(crate) fn open_boxes(case: &Case) -> Vec<Concern> {
    let mut concerns = Vec::new();
    for path in checklists(case) {
        let at_start = boxes(case.versions.starting(&path));
        let now = boxes(case.versions.current(&path));
        let mut open: Vec<_> = now.iter().filter(|(_, is_ticked)| !is_ticked).collect();
        if now.len() < at_start.len() {
            let remaining: BTreeMap<_, _> = now.iter().cloned().collect();
            open.extend(
                at_start
                    .iter()
                    .filter(|(text, is_ticked)| !is_ticked && !remaining.contains_key(text)),
            );
        }
        concerns.extend(
            open.iter().map(|(text, _)| Concern::new(ConcernKind::OpenBox).at(&path).because(text)),
        );
    }
    concerns
}

/// The Markdown files that the task names, from the root.
fn checklists(case: &Case) -> Vec<String> {
    let is_path = |c: char| c.is_ascii_alphanumeric() || "._-/".contains(c);
    let names = case
        .task
        .split(|c| !is_path(c))
        .map(|word| word.trim_end_matches('.').trim_start_matches("./"));
    let mut paths = Vec::new();
    for name in names {
        let lower_case = name.to_lowercase();
        let Some(stem) = lower_case.strip_suffix(".md") else { continue };
        if listed(NOT_PLANS, stem.rsplit('/').next().unwrap_or(stem)) {
            continue;
        }
        let in_folders = case.parts.iter().filter(|part| !part.folder.is_empty());
        let in_folders = in_folders.map(|part| format!("{}/{name}", part.folder));
        let exists = |path: &String| case.versions.existed(path) || case.now.0.contains_key(path);
        let found = in_folders.chain([name.into()]).find(exists).or_else(|| {
            // The task may give only the file's name, its absolute path, or another letter case.
            let ends_with = |long: &str, short: &str| {
                long.strip_suffix(short).is_some_and(|rest| rest.is_empty() || rest.ends_with('/'))
            };
            let mut all = case.versions.starting_paths().into_iter();
            all.find(|path| ends_with(&path.to_lowercase(), &lower_case) || ends_with(name, path))
        });
        paths.extend(found);
    }
    paths.sort();
    paths.dedup();
    paths
}

/// The text of each box, and whether it is ticked.
fn boxes(content: anyhow::Result<Option<Vec<u8>>>) -> Vec<(String, bool)> {
    let content = content.ok().flatten().unwrap_or_default();
    let markdown = String::from_utf8_lossy(&content);
    let mut boxes: Vec<(String, bool)> = Vec::new();
    let mut is_in_box = false;
    for event in Parser::new_ext(without_bom(&markdown), Options::ENABLE_TASKLISTS) {
        match (event, boxes.last_mut()) {
            (Event::TaskListMarker(is_ticked), _) => {
                boxes.push((String::new(), is_ticked));
                is_in_box = true;
            }
            (Event::Text(text) | Event::Code(text), Some((label, _))) if is_in_box => {
                label.push_str(&text);
            }
            (Event::End(TagEnd::Item) | Event::Start(Tag::List(_)) | Event::SoftBreak, _) => {
                is_in_box = false;
            }
            _ => {}
        }
    }
    boxes
}
