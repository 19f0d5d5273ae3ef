//! The run's branch: its name, and what its commits say has landed.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use tenter_config::Workspace;
use tenter_plan::{Plan, Task};
use tenter_text::{code_span, digest, one_line, redact};
use tenter_verify::{Concern, summary};
use tenter_worktree::Repository;

use crate::StoredRun;

const TASK_TRAILER: &str = "Tenter-Task";
const REVIEW_TRAILER: &str = "Tenter-Review";
const MAX_SLUG: usize = 48;

/// The branch as a run finds it.
pub(crate) struct Branch {
    pub name: String,
    /// Its commit, if it exists.
    pub tip: Option<String>,
    /// The commit that the first tasks start from. It is the user's own once that holds the tip.
    pub start: String,
    /// The commit on which the plan's first task landed, or will.
    pub base: String,
    /// Whether the records of an earlier run are about this branch.
    pub goes_on: bool,
    /// By task: what its commit says.
    pub landed: BTreeMap<usize, Landed>,
}

#[derive(Clone)]
pub(crate) struct Landed {
    pub commit: String,
    pub key: String,
    pub needs_review: bool,
}

impl Branch {
    /// Looks at the branch, and marks in `plan` what has landed there. A plan that `keeps_no_ticks`
    /// is a file that the branch does not hold.
    pub fn survey(
        workspace: &Workspace,
        repository: &Repository,
        name: String,
        keeps_no_ticks: bool,
        plan: &mut Plan,
    ) -> Result<Self> {
        ensure!(
            repository.is_branch_name(&name),
            "{} cannot name a branch",
            code_span(&one_line(&name, 100))
        );
        let head =
            repository.find("HEAD").context("the repository has no commit yet; make one first")?;
        let fresh = Self {
            tip: repository.tip(&name),
            name,
            start: head.clone(),
            base: head.clone(),
            goes_on: false,
            landed: BTreeMap::new(),
        };
        let Some(tip) = fresh.tip.clone() else { return Ok(fresh) };
        repository.ensure_free(&fresh.name).context(
            "Tenter never changes a checkout; leave that branch, or name another with --branch",
        )?;

        let fork = repository.common_ancestor(&head, &tip);
        let is_merged = fork.as_ref() == Some(&tip);
        let recorded = StoredRun::of_branch(workspace, &fresh.name)?.record()?.base;
        let recorded =
            repository.common_ancestor(&recorded, &tip).filter(|ancestor| *ancestor == recorded);
        // Once the user has merged the branch, the ticks in their own plan say what is done.
        if is_merged && !keeps_no_ticks && recorded.as_ref() != Some(&tip) {
            return Ok(fresh);
        }
        let goes_on = recorded.is_some();
        let base = recorded.or(fork).unwrap_or_else(|| head.clone());
        let commits = repository.trailers(&base, &tip, [TASK_TRAILER, REVIEW_TRAILER])?;
        let by_key = commits.into_iter().map(|(commit, [key, review])| {
            (key.clone(), Landed { commit, key, needs_review: !review.is_empty() })
        });
        let by_key: BTreeMap<String, Landed> = by_key.collect();
        let landed = plan.mark_landed(&by_key.keys().cloned().collect());
        let landed = landed.into_iter().map(|(task, key)| (task, by_key[&key].clone())).collect();
        let base = if by_key.is_empty() && is_merged { head.clone() } else { base };
        Ok(Self { start: if is_merged { head } else { tip }, base, goes_on, landed, ..fresh })
    }
}

/// `tenter/plan` for `PLAN.md`. Where the words alone could be another plan's, a digest follows.
pub(crate) fn default_name(plan: &str, is_file: bool) -> String {
    let path = Path::new(plan);
    let words = match is_file {
        true if path.is_absolute() => path.file_stem().unwrap_or_default().to_string_lossy().into(),
        true => path.with_extension("").to_string_lossy().into(),
        false => plan.to_owned(),
    };
    let words = words.to_lowercase();
    let plain: Vec<&str> =
        words.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let slug = plain.join("-");
    let loses_nothing = words.chars().all(|c| c.is_ascii_alphanumeric() || " /-_.".contains(c));
    if loses_nothing && (1..=MAX_SLUG).contains(&slug.len()) && !(is_file && path.is_absolute()) {
        return format!("tenter/{slug}");
    }
    let start = slug[..slug.len().min(MAX_SLUG)].trim_end_matches('-');
    format!("tenter/{}", format!("{start}-{}", &digest(plan)[..6]).trim_start_matches('-'))
}

/// The message of the commit that lands `task`. No line of it begins with the task's own words but
/// the first, so they cannot pass for a trailer.
pub(crate) fn landing_message(task: &Task, evidence: &str, review: &[Concern]) -> String {
    let review = (!review.is_empty())
        .then(|| format!("{REVIEW_TRAILER}: {}\n", one_line(&summary(review), 600)));
    let subject = one_line(&redact(&task.headline(400)), 100);
    let evidence = one_line(evidence, 600);
    format!(
        "{subject}\n\nChecked by Tenter: {evidence}.\n\n{TASK_TRAILER}: {}\n{}",
        task.key,
        review.unwrap_or_default()
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn different_plans_get_different_plain_names() {
        assert_eq!(default_name("PLAN.md", true), "tenter/plan");
        assert_eq!(default_name("specs/001-login/tasks.md", true), "tenter/specs-001-login-tasks");
        assert_eq!(default_name("Fix the failing tests", false), "tenter/fix-the-failing-tests");
        assert_ne!(default_name("테스트 고쳐", false), default_name("빌드 고쳐", false));
        assert!(default_name("--x $(rm) ..@{", false).starts_with("tenter/x-rm-"));
    }
}
