//! Git commands that rewrite or delete shared history, or the means to recover it.

use tenter_bash::Word;

use super::git::Call;
use super::work::Work;
use crate::Objection;

const FORCE: &str = "-f --force --force-with-lease";

pub(super) fn object(call: &Call, work: &mut Work) -> Option<Objection> {
    let (arguments, folder) = (&call.arguments, call.folder.as_deref());
    let names_default_branch = |work: &mut Work| {
        let mut known = arguments.operands.iter().filter(|branch| branch.is_known());
        known.any(|branch| work.is_default_branch(folder, &branch.text))
    };
    let deletes_unmerged =
        arguments.has("-D") || (arguments.has("-d --delete") && arguments.has(FORCE));
    Some(match (call.subcommand, arguments.operand(0)) {
        ("push", _) if !arguments.has("-n --dry-run") && overwrites_default_branch(call, work) => {
            Objection::ask(
                "git.overwrite-default-branch",
                "This can overwrite or delete the default branch on the remote, with other \
                 people's commits.",
                "Push to a new branch, or undo commits with `git revert`.",
            )
        }
        ("branch", _) if deletes_unmerged && names_default_branch(work) => deleted_default_branch(),
        ("update-ref", _) if arguments.has("-d") && names_default_branch(work) => {
            deleted_default_branch()
        }
        ("branch", _)
            if deletes_unmerged
                && !arguments.has("-r --remotes")
                && loses_commits("refs/heads", &arguments.operands, call, work) =>
        {
            deleted_branch()
        }
        ("push", _) if deletes_only_copy_on_remote(call, work) => deleted_branch(),
        ("branch" | "checkout" | "switch", _) if moves_default_branch(call, work) => {
            Objection::ask(
                "git.move-default-branch",
                "This moves the default branch away from any unpushed commits.",
                "Keep them on another branch first.",
            )
        }
        ("update-ref", "refs/stash") | ("reflog", "delete" | "drop") if names_stash(call) => {
            dropped_stash()
        }
        ("stash", "drop" | "clear") if work.may_have_stashes(folder) => dropped_stash(),
        ("filter-branch" | "filter-repo", _) if !arguments.has("--analyze --dry-run") => {
            Objection::ask(
                "git.rewrite-history",
                "This rewrites the repository's whole history.",
                "Try it in a fresh clone.",
            )
        }
        ("reflog", "expire") if arguments.has("--expire --expire-unreachable") => Objection::ask(
            "git.expire-reflog",
            "This deletes the record from which lost commits and stashes are recovered.",
            "Let it expire by itself.",
        ),
        _ => return None,
    })
}

fn deleted_default_branch() -> Objection {
    Objection::ask(
        "git.delete-default-branch",
        "This deletes the default branch with any unpushed commits.",
        "Rename it with `git branch -m`.",
    )
}

fn deleted_branch() -> Objection {
    Objection::ask(
        "git.delete-unmerged-branch",
        "This deletes a branch with commits that no other branch, tag or remote has.",
        "Push or tag it first, or use `git branch -d`, which deletes only merged ones.",
    )
}

/// Whether deleting `branches`, whose full names start with `prefix`, loses the user's commits.
fn loses_commits(prefix: &str, branches: &[&Word], call: &Call, work: &mut Work) -> bool {
    let folder = call.folder.as_deref();
    if branches.iter().any(|branch| !branch.is_known()) {
        return work.may_lose_commits(folder, &[]);
    }
    let unsaved = branches.iter().filter(|branch| !work.saved_branches.contains(&branch.text));
    let references: Vec<_> = unsaved.map(|branch| format!("{prefix}/{}", branch.text)).collect();
    !references.is_empty() && work.may_lose_commits(folder, &references)
}

fn deletes_only_copy_on_remote(call: &Call, work: &mut Work) -> bool {
    let Some((remote, branches)) = call.arguments.operands.split_first() else { return false };
    call.arguments.has("-d --delete")
        && !call.arguments.has("-n --dry-run")
        && branches.iter().all(|branch| branch.is_known())
        && loses_commits(&format!("refs/remotes/{}", remote.text), branches, call, work)
}

fn dropped_stash() -> Objection {
    Objection::ask(
        "git.drop-stash",
        "This deletes stashed work for good.",
        "`git stash branch NAME` keeps it.",
    )
}

fn names_stash(call: &Call) -> bool {
    call.arguments
        .operands
        .iter()
        .any(|it| it.text.trim_start_matches("refs/").starts_with("stash"))
}

fn moves_default_branch(call: &Call, work: &mut Work) -> bool {
    let arguments = &call.arguments;
    let moved = if call.subcommand == "branch" {
        let resets = arguments.has("-f --force") && !arguments.has("-m -M --move -c -C --copy");
        arguments.operands.first().copied().filter(|_| resets)
    } else {
        arguments.values("-B -C --force-create").next().filter(|_| !arguments.operands.is_empty())
    };
    moved
        .is_some_and(|it| it.is_known() && work.is_default_branch(call.folder.as_deref(), &it.text))
}

fn overwrites_default_branch(call: &Call, work: &mut Work) -> bool {
    let (arguments, folder) = (&call.arguments, call.folder.as_deref());
    let is_forced = arguments.has(FORCE);
    let refspecs = arguments.operands.get(1..).unwrap_or_default();
    if arguments.has("--mirror") || (is_forced && arguments.has("--all --branches")) {
        return true;
    }
    if refspecs.is_empty() {
        return is_forced && !arguments.has("--tags") && work.is_default_branch(folder, "HEAD");
    }
    let is_deletion = arguments.has("-d --delete");
    refspecs.iter().any(|refspec| {
        let text = refspec.text.as_str();
        let deletes = is_deletion || text.starts_with(':');
        let destination = text.rsplit([':', '+']).next().unwrap_or(text);
        // Nobody deletes the branch they are on, so an unknown name is not taken for it.
        (if deletes { refspec.is_known() } else { is_forced || text.starts_with('+') })
            && work.is_default_branch(folder, destination)
    })
}
