//! Which check a loop gets, where it runs, and who may run it.

use std::env::consts::EXE_SUFFIX;
use std::path::Path;

use tenter_client::Conversation;
use tenter_client::permissions::Permissions;
use tenter_client::shell::ShellEnvironment;
use tenter_config::{Trust, Workspace};
use tenter_engine::Check;
use tenter_text::{code_span, has_certain_secret, one_line, quote};
use tenter_toolchains::{Disk, detect, route};
use tenter_verify::Part;
use tenter_worktree::{Project, resolve};

use crate::commands::{JudgedCall, object_in};

const MAX_CHECK_BYTES: usize = 8000;

/// The parts of the check, or why there can be none. `typed` is the command given with `--check`.
pub fn choose_check(
    workspace: &Workspace,
    project: &Project,
    typed: Option<&str>,
    environment: &ShellEnvironment,
) -> Result<Vec<Part>, String> {
    let start = starting_folder(workspace, project);
    let (command, folder) = match (typed, &workspace.config.settings.check) {
        (Some(command), _) => (command, start),
        (None, Some(command)) => (command.as_str(), String::new()),
        (None, None) => {
            let detected =
                detect(&Disk(&project.root), &start, &|program| environment.finds(program));
            let parts = detected.into_iter().map(|found| {
                let mut part = part(&project.root, &found.command, found.folder, false);
                if part.route.runners.is_empty()
                    && found.ecosystem != Some(tenter_toolchains::Ecosystem::Node)
                {
                    part.route.runners.extend(found.ecosystem);
                }
                part
            });
            return Ok(parts.collect());
        }
    };
    if command.len() > MAX_CHECK_BYTES || command.contains('\0') {
        return Err(format!(
            "a check is text of at most {MAX_CHECK_BYTES} bytes; put it in a script"
        ));
    }
    if has_certain_secret(command) {
        return Err(
            "the check seems to hold a secret, and Tenter would store it. Put the secret in an \
                    environment variable, and use $NAME in the check"
                .into(),
        );
    }
    let part = part(&project.root, command, folder, true);
    match part.route.programs.iter().find(|program| !environment.finds(program)) {
        Some(program) => Err(format!(
            "the check cannot run, because {} is not on the PATH",
            code_span(&one_line(program, 80))
        )),
        None => Ok(vec![part]),
    }
}

pub(super) fn part(root: &Path, command: &str, folder: String, is_given: bool) -> Part {
    Part { route: route(command, &folder, &Disk(root)), command: command.into(), folder, is_given }
}

/// Where the session started, from the root of whichever work tree that was.
fn starting_folder(workspace: &Workspace, project: &Project) -> String {
    let start = resolve(&workspace.starting_folder);
    let first_tree = project.clone().following(&start);
    if start.starts_with(&first_tree.root) { first_tree.relative(&start) } else { String::new() }
}

/// `parts` as one check, for showing.
pub(super) fn as_check(workspace: &Workspace, parts: &[Part]) -> Check {
    match parts {
        [] => Check::None,
        [Part { command, folder, is_given: true, .. }] => Check::Given {
            command: command.clone(),
            limit: workspace.config.settings.check_limit(),
            folder: folder.into(),
        },
        [Part { command, folder, .. }] => {
            Check::Detected { command: command.clone(), folder: folder.into() }
        }
        [first, ..] => {
            let holds_all =
                |top: &&Path| parts.iter().all(|part| Path::new(&part.folder).starts_with(top));
            let top = Path::new(&first.folder).ancestors().find(holds_all).unwrap_or(Path::new(""));
            let commands =
                parts.iter().map(|part| match Path::new(&part.folder).strip_prefix(top) {
                    Ok(folder) if folder != Path::new("") => {
                        format!("(cd {} && {})", quote(&folder.to_string_lossy()), part.command)
                    }
                    _ => part.command.clone(),
                });
            Check::Detected {
                command: commands.collect::<Vec<_>>().join(" && "),
                folder: top.into(),
            }
        }
    }
}

/// Says who may run each part of a check in one session.
pub(super) struct Authority<'a> {
    workspace: &'a Workspace,
    conversation: &'a Conversation,
    root: &'a Path,
    permissions: std::cell::OnceCell<Permissions>,
}

impl<'a> Authority<'a> {
    pub fn new(workspace: &'a Workspace, conversation: &'a Conversation, root: &'a Path) -> Self {
        Self { workspace, conversation, root, permissions: std::cell::OnceCell::new() }
    }

    /// Tenter runs a command itself only where that lets nothing run that Claude could not.
    pub fn lets_tenter_run(&self, part: &Part) -> bool {
        part.is_given
            || (self.lets_claude_run(part)
                && (self.is_trusted() || !self.permissions().is_sandboxed(&part.command)))
    }

    /// Whether Claude can run it without a dialog.
    pub fn lets_claude_run(&self, part: &Part) -> bool {
        let (permissions, folder) = (self.permissions(), self.root.join(&part.folder));
        let is_allowed = self.is_trusted()
            || permissions.allows(&part.command, &folder, self.conversation.permission_mode);
        is_allowed
            && !permissions.objects_to(&part.command, &folder)
            && object_in(self.workspace, JudgedCall::default(), part.command.as_str().into())
                .is_none()
    }

    fn is_trusted(&self) -> bool {
        self.workspace.config.trust == Trust::Granted
    }

    fn permissions(&self) -> &Permissions {
        let Workspace { starting_folder, folders, .. } = self.workspace;
        self.permissions
            .get_or_init(|| Permissions::load(starting_folder, folders.client.as_deref()))
    }
}

/// The line with which Claude, from its working folder, runs `parts` so that they count.
pub(super) fn check_line<'a>(
    workspace: &Workspace,
    environment: &ShellEnvironment,
    root: &Path,
    parts: impl IntoIterator<Item = &'a Part>,
) -> String {
    let program = match &workspace.folders.programs {
        Some(folder) if !environment.has_tenter() => {
            quote(&folder.join(format!("tenter{EXE_SUFFIX}")).to_string_lossy())
        }
        _ => "tenter".into(),
    };
    let mut cwd = resolve(&workspace.cwd);
    let mut steps = Vec::new();
    for part in parts {
        let folder = resolve(&root.join(&part.folder));
        if folder != cwd {
            steps.push(format!("cd {}", quote(&folder.to_string_lossy())));
            cwd = folder;
        }
        let is_plain = part.command.split(' ').all(|word| quote(word) == word);
        let command = if is_plain { part.command.clone() } else { quote(&part.command) };
        steps.push(format!("{program} check -- {command}"));
    }
    steps.join(" && ")
}

/// Puts `tenter`, and none of the hooks beside it, on the PATH of Claude's Bash tool.
pub fn offer_tenter(workspace: &Workspace) -> anyhow::Result<()> {
    let Some(programs) = &workspace.folders.programs else { return Ok(()) };
    if tenter_client::variables::environment_file().is_none() {
        return Ok(());
    }
    let folder = workspace
        .store
        .shared()?
        .child("bin")
        .child(&tenter_text::digest(programs.as_os_str().as_encoded_bytes()));
    folder.link("tenter", &programs.join("tenter"))?;
    tenter_client::shell::put_on_path(folder.path())
}
