//! Turns a process's environment and an event's common fields into the values that libraries take.

use std::env;
use std::ops::Deref;
use std::path::PathBuf;

use anyhow::Result;
use hook_contract::Session;
use tenter_client::{Conversation, variables};
use tenter_config::{MACHINE_POLICY, UserFolders, Workspace};
use tenter_session::{OpenSession, SessionState};
use tenter_store::Clock;

/// What a handler gets beside its event. The fields of its [`Workspace`] read as its own:
/// `context.project`, `context.config`, `context.store`.
pub struct Context {
    /// The fields that all events share.
    pub session: Session,
    /// The same, in Tenter's terms.
    pub conversation: Conversation,
    /// Where the event happened, and what applies there.
    pub workspace: Workspace,
    hook: &'static str,
}

/// The folders of the user who runs this process.
pub fn user_folders() -> UserFolders {
    let home = dirs::home_dir();
    let chosen_state = env::var_os("TENTER_HOME").filter(|path| !path.is_empty());
    let extra_policy = env::var_os("TENTER_EXTRA_POLICY").filter(|path| !path.is_empty());
    UserFolders {
        policies: [MACHINE_POLICY.into()]
            .into_iter()
            .chain(extra_policy.map(PathBuf::from))
            .collect(),
        settings: dirs::config_dir().map(|folder| folder.join("tenter")),
        state: chosen_state
            .map(PathBuf::from)
            .or_else(|| Some(dirs::data_local_dir()?.join("tenter"))),
        client: variables::client_folder(home.as_deref()),
        programs: env::current_exe().ok().and_then(|program| Some(program.parent()?.into())),
        home,
    }
}

impl Context {
    /// The context in which the hook called `hook` sees an event of `session`.
    pub fn new(hook: &'static str, mut session: Session) -> Self {
        let cwd = session.cwd.clone().or_else(|| env::current_dir().ok()).unwrap_or_default();
        let starting_folder = variables::starting_folder().unwrap_or_else(|| cwd.clone());
        let workspace = Workspace::open(&starting_folder, &cwd, user_folders(), Clock::System);
        // An event that Claude pipes in by hand is an experiment, whatever session it names.
        let is_claudes = variables::session_of_bash_tool().is_some_and(|id| {
            workspace.store.session(&id).is_ok_and(|state| state.path().exists())
        });
        if is_claudes {
            session.id = None;
        }
        Self { conversation: Conversation::from(&session), session, workspace, hook }
    }

    /// The session's state. Without a session id there is none, and nothing may be stored.
    pub fn state(&self) -> Result<Option<SessionState<'_>>> {
        Ok(self.open_session()?.map(|session| session.state))
    }

    /// The session's state together with its workspace and its conversation.
    pub fn open_session(&self) -> Result<Option<OpenSession<'_>>> {
        OpenSession::new(&self.workspace, &self.conversation)
    }

    /// Like [`open_session`](Self::open_session), but none inside a subagent, whose stops and
    /// compactions are its own.
    pub fn lead_session(&self) -> Result<Option<OpenSession<'_>>> {
        if self.conversation.agent_id.is_some() { Ok(None) } else { self.open_session() }
    }

    /// Records a decision and its reason for `tenter log`.
    pub fn log(&self, message: &str) {
        crate::log(&self.store, self.hook, Some(&self.session), false, message);
    }

    /// The value of a step that the reply can do without. Its failure is shown and logged.
    pub fn attempt<T>(&self, result: Result<T>) -> Option<T> {
        self.store.attempt(result)
    }

    pub(crate) fn take_warnings(&self) -> Vec<String> {
        let mut warnings = self.store.take_notices();
        warnings.dedup();
        for warning in &mut warnings {
            crate::log(&self.store, self.hook, Some(&self.session), true, warning);
            *warning =
                format!("Tenter: {}", tenter_text::one_line(&tenter_text::redact(warning), 500));
        }
        warnings
    }
}

impl Deref for Context {
    type Target = Workspace;

    fn deref(&self) -> &Workspace {
        &self.workspace
    }
}
