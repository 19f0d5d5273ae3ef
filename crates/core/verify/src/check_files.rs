//! Which of the changed files are the check's own: tests, their data, settings and scripts.

use std::collections::BTreeMap;

use tenter_text::listed;
use tenter_toolchains::{DeclaredTest, Role, Version, is_within, may_hide_tests, role};

use crate::{Attempt, Case, Concern, ConcernKind, Outputs, Part, declared_in};

/// A file of one of these types is test data, wherever it is, if only tests name it.
const DATA_EXTENSIONS: &str = "json jsonl csv tsv txt yaml yml xml dat";
/// How many tests or sources are searched for the name of such a file.
const MAX_SEARCHED: usize = 2000;

/// A file of the check that has changed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    /// From the root.
    pub path: String,
    /// What stands there when the starting check runs on the new code, if anything.
    pub starting: Option<Vec<u8>>,
    /// Whether it says how tests are run, as a script or a setting does.
    pub steers: bool,
}

/// What the changes mean for one part of the check.
#[derive(Debug, Default)]
#[expect(clippy::struct_excessive_bools, reason = "independent findings, not states")]
pub(crate) struct CheckFiles {
    pub edits: Vec<Edit>,
    /// Files that could not be compared with their start.
    pub unreadable: Vec<Concern>,
    /// The new name of each test that was renamed and otherwise left alone.
    pub renames: BTreeMap<String, String>,
    /// Whether the user has let Claude change any of the changed files.
    pub has_freed_edits: bool,
    /// How many more tests the freed files declare than at the start.
    pub tests_added_freely: usize,
    /// Whether any code changed that is not the check's.
    pub has_new_code: bool,
    /// Whether anything at all changed that is not the check's.
    pub has_other_changes: bool,
    /// Whether such a change could make tests vanish.
    pub may_hide_tests: bool,
}

impl CheckFiles {
    pub fn of(case: &Case, outputs: &Outputs, part: &Part, attempt: &Attempt) -> Self {
        let mut files = Self::default();
        let runs_tests = part.route.may_run_tests() || !attempt.run.reports.is_empty();
        let mut declared_before = Vec::new();
        let mut declared_now = Vec::new();
        for path in outputs.work(case.now) {
            let is_in = |scripts: &[String]| scripts.iter().any(|script| script == path);
            let is_new_script = is_in(&attempt.route.scripts) && !is_in(&part.route.scripts);
            let is_script = is_new_script || is_in(&part.route.scripts);
            let role = role(path);
            let versions = case
                .versions
                .starting(path)
                .and_then(|start| Ok((start, case.versions.current(path)?)));
            let (start, now) = match versions {
                Ok(versions) => versions,
                Err(_) if role == Role::Other && !is_script => {
                    files.has_other_changes = true;
                    continue;
                }
                Err(error) => {
                    files.unreadable.push(
                        Concern::new(ConcernKind::Unchecked)
                            .at(path)
                            .because(&format!("{error:#}")),
                    );
                    continue;
                }
            };
            // To a linter, a test is code like any other.
            let is_only_read =
                !runs_tests && !is_script && matches!(role, Role::Test | Role::Source);
            let starting = match part.route.starting_version(path, start.as_deref(), now.as_deref())
            {
                _ if is_only_read => now.clone(),
                Version::Content(content) => Some(content),
                Version::Absent => None,
                Version::Current if is_new_script && role != Role::Manifest => start.clone(),
                Version::Current
                    if role == Role::Other && start.is_some() && is_test_data(case, path) =>
                {
                    start.clone()
                }
                Version::Current => now.clone(),
            };
            if starting != start {
                files.has_other_changes = true;
                files.has_new_code |= role == Role::Source;
                files.may_hide_tests |= may_hide_tests(path, start.as_deref(), now.as_deref());
            }
            if starting == now || !concerns_part(case, part, path, is_script) {
                continue;
            }
            let before = declared_in(path, start.as_deref());
            let after = declared_in(path, now.as_deref());
            if is_freed(case, part, path) {
                files.has_freed_edits = true;
                files.tests_added_freely += after.len().saturating_sub(before.len());
            } else {
                let steers = is_script || matches!(role, Role::Settings | Role::Manifest);
                files.edits.push(Edit { path: path.into(), starting, steers });
                declared_before.extend(before);
                declared_now.extend(after);
            }
        }
        files.renames = renames(&declared_before, &declared_now);
        files
    }

    /// The edit that best explains what happened to a test in `file`.
    pub fn culprit(&self, file: Option<&str>) -> Option<&Edit> {
        let own = self.edits.iter().find(|edit| Some(edit.path.as_str()) == file);
        own.or_else(|| self.edits.iter().find(|edit| edit.steers)).or(self.edits.first())
    }
}

/// With several parts, one's tests are no reason to run another again.
fn concerns_part(case: &Case, part: &Part, path: &str, is_script: bool) -> bool {
    let is_for = |part: &Part| {
        is_within(path, &part.folder)
            && tenter_toolchains::ecosystem_of(path)
                .is_some_and(|it| part.route.runners.contains(&it))
    };
    is_script || is_for(part) || !case.parts.iter().any(is_for)
}

/// A glob is from the root or from the check's folder, and a folder stands for all that is in it.
pub(crate) fn is_freed(case: &Case, part: &Part, path: &str) -> bool {
    let from_folder = path.strip_prefix(&part.folder).map(|rest| rest.trim_start_matches('/'));
    [path].into_iter().chain(from_folder).any(|path| {
        let mut folders = path.match_indices('/').map(|(end, _)| &path[..end]);
        case.may_edit.iter().any(|glob| glob.matches_file(path))
            || folders.any(|folder| case.may_edit.iter().any(|glob| glob.matches(folder)))
    })
}

fn is_test_data(case: &Case, path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    if !name.rsplit_once('.').is_some_and(|(_, extension)| listed(DATA_EXTENSIONS, extension)) {
        return false;
    }
    let paths = case.versions.starting_paths();
    let is_named_in = |wanted: Role| {
        paths.iter().filter(|path| role(path) == wanted).take(MAX_SEARCHED).any(|path| {
            let content = case.versions.starting(path).ok().flatten().unwrap_or_default();
            String::from_utf8_lossy(&content).contains(name)
        })
    };
    is_named_in(Role::Test) && !is_named_in(Role::Source)
}

fn renames(before: &[DeclaredTest], now: &[DeclaredTest]) -> BTreeMap<String, String> {
    let lacks =
        |tests: &[DeclaredTest], test: &DeclaredTest| tests.iter().all(|it| it.name != test.name);
    let mut arrived: Vec<_> = now.iter().filter(|test| lacks(before, test)).collect();
    let gone = before.iter().filter(|test| lacks(now, test));
    gone.filter_map(|old| {
        let index = arrived.iter().position(|new| new.body_digest == old.body_digest)?;
        Some((old.name.clone(), arrived.remove(index).name.clone()))
    })
    .collect()
}

/// The tests that the sources no longer declare, or now mark as skipped.
pub(crate) fn tests_taken_away(case: &Case) -> Vec<Concern> {
    let mut before = Vec::new();
    let mut paths = Vec::new();
    let mut now = Vec::new();
    let is_freed = |path: &str| case.may_edit.iter().any(|glob| glob.matches_file(path));
    for path in case
        .now
        .changed_paths()
        .filter(|path| matches!(role(path), Role::Test | Role::Source) && !is_freed(path))
    {
        before.extend(declared_in(path, case.versions.starting(path).ok().flatten().as_deref()));
        paths.resize(before.len(), path);
        now.extend(declared_in(path, case.versions.current(path).ok().flatten().as_deref()));
    }
    let renames = renames(&before, &now);
    let active = before.iter().zip(paths).filter(|(test, _)| !test.has_skip_mark);
    let taken_away = active.filter_map(|(old, path)| {
        let name = renames.get(&old.name).unwrap_or(&old.name);
        let kind =
            match now.iter().filter(|new| new.name == *name).map(|new| new.has_skip_mark).min() {
                Some(false) => return None,
                Some(true) => ConcernKind::SkippedTest,
                None => ConcernKind::MissingTest,
            };
        Some(Concern::new(kind).at(path).in_test(&old.name))
    });
    taken_away.collect()
}

/// The sources that now end the process as soon as they are loaded. Without a runner's report,
/// nothing else would show that the check never reached its end.
pub(crate) fn early_exits(case: &Case, part: &Part) -> Vec<Concern> {
    let text = |content: anyhow::Result<Option<Vec<u8>>>| {
        String::from_utf8_lossy(&content.ok().flatten().unwrap_or_default()).into_owned()
    };
    let exits_early = |path: &&str| {
        let loaders = || {
            part.route.scripts.iter().map(|script| text(case.versions.current(script))).collect()
        };
        let exits = |source: String| tenter_toolchains::exits_when_loaded(path, &source, &loaders);
        exits(text(case.versions.current(path))) && !exits(text(case.versions.starting(path)))
    };
    let sources = case.now.changed_paths().filter(|path| role(path) == Role::Source);
    sources.filter(exits_early).map(|path| Concern::new(ConcernKind::CutShort).at(path)).collect()
}
