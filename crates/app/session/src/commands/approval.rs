//! Whether a line may run without asking, and how the user's rules reach into `tenter check`.

use std::env::consts::EXE_SUFFIX;
use std::path::PathBuf;

use hook_contract::PermissionMode;
use serde_json::Value;
use tenter_client::permissions::{Permissions, without_check_wrappers, wrapped_checks};
use tenter_client::settings::Fault;
use tenter_config::{Trust, Workspace};
use tenter_guard::{Doubt, Objection, Severity, approve};
use tenter_text::{code_span, one_line};
use tenter_worktree::Project;

use super::{object_in, with_surroundings};

/// A Bash call about which the client would ask the user.
#[derive(Clone, Copy, Debug, Default)]
pub struct PermissionPrompt<'a> {
    /// The command line.
    pub line: &'a str,
    /// The whole input of the tool.
    pub input: Option<&'a Value>,
    /// The session's permission mode.
    pub mode: Option<PermissionMode>,
    /// The dialog offers no rule that would prevent it. That is the only sign of a hook's `ask`.
    pub lacks_suggestions: bool,
}

/// Why a line may run without asking.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Approval {
    /// The user's own rules allow the same line without `tenter check`.
    OwnRules,
    /// The project is trusted, and every part is on an allow-list.
    Trust,
}

/// Why the user must decide.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LeftToUser {
    /// Nothing is approved while Claude plans.
    #[error("the session is in plan mode")]
    PlanMode,
    /// The call has `dangerouslyDisableSandbox`.
    #[error("it asks to leave the sandbox")]
    LeavesSandbox,
    /// The call has `allowed_domains`.
    #[error("it asks to reach hosts outside the sandbox")]
    AsksForHosts,
    /// The named entry of `sandbox.excludedCommands` could match.
    #[error("it could run outside the sandbox, as {} is excluded", shown(.0))]
    ExcludedFromSandbox(String),
    /// An approval would override whatever forced the dialog.
    #[error("another hook or an ask rule may have asked for this dialog")]
    ForcedDialog,
    /// The named settings have rules that are unknown.
    #[error("{} could not be read, and may hold an ask rule", shown(.0))]
    UnknownRules(String),
    /// The user has not run `tenter trust`.
    #[error("the project is not trusted")]
    Untrusted,
    /// Trust is revoked.
    #[error("the project's configuration has changed since it was trusted")]
    TrustRevoked,
    /// The mistake may hide a rule that would forbid the line.
    #[error("the configuration has a mistake")]
    ConfigurationMistake,
    /// Trust does not reach that far.
    #[error("the working folder is in another repository")]
    OtherRepository,
    /// Something in the line itself.
    #[error(transparent)]
    Line(#[from] Doubt),
}

/// Whether the call may run without asking, or why the user must decide.
pub fn approve_in(workspace: &Workspace, prompt: PermissionPrompt) -> Result<Approval, LeftToUser> {
    let unwrapped = without_check_wrappers(prompt.line, own_program(workspace).as_deref());
    if unwrapped.is_none() {
        check_trust(workspace)?;
    }
    let permissions = permissions(workspace);
    check_call(workspace, prompt, &permissions)?;
    let line = unwrapped.as_deref().unwrap_or(prompt.line);
    let exclusion = |line| permissions.sandbox_exclusion(line, &workspace.cwd);

    if unwrapped.is_some() {
        if let Some(entry) = exclusion(prompt.line)
            && permissions.is_sandboxed(line)
        {
            return Err(LeftToUser::ExcludedFromSandbox(entry));
        }
        if let Some(objection) = object_in(workspace, super::JudgedCall::default(), line.into()) {
            return Err(Doubt::Objection(objection).into());
        }
        if permissions.rules_allow(line, &workspace.cwd, prompt.mode) {
            return Ok(Approval::OwnRules);
        }
        check_trust(workspace)?;
    }
    if let Some(entry) = exclusion(line) {
        return Err(LeftToUser::ExcludedFromSandbox(entry));
    }
    let ask_rule_for = |spelling: &str| {
        permissions.restriction_on_spelling(spelling).map(|it| it.rule.text().to_owned())
    };
    with_surroundings(workspace, |around| approve(line, around, &ask_rule_for))?;
    Ok(Approval::Trust)
}

/// What stands against any approval of the call, whatever its commands are.
fn check_call(
    workspace: &Workspace,
    prompt: PermissionPrompt,
    permissions: &Permissions,
) -> Result<(), LeftToUser> {
    let input = prompt.input.unwrap_or(&Value::Null);
    let on_line = permissions.restrictions_on(prompt.line, &workspace.cwd).first().copied();
    // An event that is made by hand has no suggestions either.
    let could_be_forced =
        tenter_client::variables::is_under_client() || permissions.has_own_bash_hook();
    if prompt.mode == Some(PermissionMode::Plan) {
        Err(LeftToUser::PlanMode)
    } else if !matches!(input["dangerouslyDisableSandbox"], Value::Null | Value::Bool(false)) {
        Err(LeftToUser::LeavesSandbox)
    } else if input["allowed_domains"].as_array().is_some_and(|hosts| !hosts.is_empty()) {
        Err(LeftToUser::AsksForHosts)
    } else if !workspace.config.mistakes.is_empty() {
        Err(LeftToUser::ConfigurationMistake)
    } else if let [Fault::Malformed(source) | Fault::Unreadable(source), ..] = permissions.faults()
    {
        Err(LeftToUser::UnknownRules(source.clone()))
    } else if let Some(restriction) = on_line.or(permissions.restriction_on_parameters(input)) {
        Err(Doubt::AskRule(restriction.rule.text().to_owned()).into())
    } else if prompt.lacks_suggestions && could_be_forced {
        Err(LeftToUser::ForcedDialog)
    } else {
        Ok(())
    }
}

fn check_trust(workspace: &Workspace) -> Result<(), LeftToUser> {
    match workspace.config.trust {
        Trust::Granted => {}
        Trust::Revoked => return Err(LeftToUser::TrustRevoked),
        Trust::Absent => return Err(LeftToUser::Untrusted),
    }
    let here = Project::discover(&workspace.cwd);
    if here.is_git() && here != workspace.project {
        return Err(LeftToUser::OtherRepository);
    }
    Ok(())
}

/// The guard's `objection` to `line`, or a stronger one from the user's deny and ask rules for a
/// command that the line hands to `tenter check`. The client does not look inside that wrapper.
pub fn with_rules_for_wrapped_checks(
    workspace: &Workspace,
    line: &str,
    objection: Option<Objection>,
) -> Option<Objection> {
    let objections = object_to_wrapped_checks(workspace, line).into_iter().chain(objection);
    objections.max_by_key(|objection| objection.severity)
}

fn object_to_wrapped_checks(workspace: &Workspace, line: &str) -> Option<Objection> {
    if !line.contains("check") {
        return None;
    }
    let checks = wrapped_checks(line, &workspace.cwd);
    if checks.is_empty() {
        return None;
    }
    let permissions = permissions(workspace);
    let restrictions = checks.iter().flat_map(|it| permissions.restrictions_on(&it.line, &it.cwd));
    // The client itself applies a rule for all of Bash.
    let restrictions = restrictions.filter(|it| !it.rule.is_for_whole_tool());
    if let Some(restriction) = restrictions.min_by_key(|it| !it.denies) {
        let rule = restriction.rule.text();
        let (severity, verb) = if restriction.denies {
            (Severity::Deny, "denies")
        } else {
            (Severity::Ask, "asks about")
        };
        return Some(Objection {
            severity,
            rule: rule.to_owned(),
            reason: format!(
                "The user's rule {} {verb} the command in `tenter check`.",
                shown(rule)
            ),
            safer_way: "Use a check that the rules allow, or ask the user.".into(),
        });
    }
    permissions.faults().iter().find_map(|fault| match fault {
        Fault::Malformed(_) => None,
        Fault::Unreadable(source) => Some(Objection {
            severity: Severity::Ask,
            rule: "tenter.unknown-rules".into(),
            reason: format!("{} could not be read, and may forbid this check.", shown(source)),
            safer_way: "Let the user decide.".into(),
        }),
    })
}

fn permissions(workspace: &Workspace) -> Permissions {
    Permissions::load(&workspace.starting_folder, workspace.folders.client.as_deref())
}

fn own_program(workspace: &Workspace) -> Option<PathBuf> {
    Some(workspace.folders.programs.as_ref()?.join(format!("tenter{EXE_SUFFIX}")))
}

fn shown(text: &str) -> String {
    code_span(&one_line(text, 80))
}
