//! Where an event happened, and what Tenter knows there.

use std::cell::RefCell;
use std::env;
use std::path::{Path, PathBuf};

use anyhow::Result;
use hook_contract::Session;
use tenter_client::transcript::{AgentFiles, Transcript};
use tenter_config::Config;
use tenter_store::{Folder, Store};
use tenter_worktree::Project;

/// What a handler gets beside its event.
pub struct Context {
    /// The fields that all events share.
    pub session: Session,
    /// Claude's working folder.
    pub cwd: PathBuf,
    /// The work tree that Claude is in, among those of the repository where the session began.
    pub project: Project,
    /// The configuration in effect there.
    pub config: Config,
    /// Tenter's state folder.
    pub store: Store,
    hook: &'static str,
    warnings: RefCell<Vec<String>>,
}

/// The project of a session that is now in `cwd`. A `cd` out of the repository does not change it.
pub fn project_of(cwd: &Path) -> Project {
    Project::discover(&starting_folder(cwd)).following(cwd)
}

fn starting_folder(cwd: &Path) -> PathBuf {
    env::var_os("CLAUDE_PROJECT_DIR")
        .filter(|path| !path.is_empty())
        .map_or_else(|| cwd.into(), PathBuf::from)
}

impl Context {
    /// The context in which the hook called `hook` sees an event of `session`.
    pub fn new(hook: &'static str, session: Session) -> Self {
        let cwd = session.cwd.clone().or_else(|| env::current_dir().ok()).unwrap_or_default();
        let (project, store) = (project_of(&cwd), Store::locate());
        let config = Config::load(&project, &store);
        Self { session, cwd, project, config, store, hook, warnings: RefCell::default() }
    }

    /// The folder in which the client was started.
    pub fn starting_folder(&self) -> PathBuf {
        starting_folder(&self.cwd)
    }

    /// The session's state. Without a session id there is none, and nothing may be stored.
    pub fn state(&self) -> Result<Option<Folder<'_>>> {
        self.session.id.as_deref().map(|id| self.store.session(id)).transpose()
    }

    /// The repository's state.
    pub fn project_state(&self) -> Result<Folder<'_>> {
        self.store.project(&self.project.repository)
    }

    /// The session's transcript, if it has one.
    pub fn transcript(&self) -> Option<Transcript> {
        Transcript::open(self.session.transcript_path.as_deref()?)
    }

    /// The id and type of the subagent that the event is about, unless it is one of the client's
    /// own.
    pub fn subagent(&self) -> Option<(&str, &str)> {
        let named = self.session.agent_id.as_deref().zip(self.session.agent_type.as_deref());
        named.filter(|(id, kind)| !id.is_empty() && !kind.is_empty())
    }

    /// The files of the subagent `id`: at `transcript` where the event says so, else in their usual
    /// place.
    pub fn agent_files(&self, id: &str, transcript: Option<&Path>) -> Option<AgentFiles> {
        let usual = || Some(AgentFiles::beside(self.session.transcript_path.as_deref()?, id));
        transcript.map(|path| AgentFiles { transcript: path.into() }).or_else(usual)
    }

    /// The size of the model's context window, in tokens.
    fn window(&self) -> Option<u64> {
        self.session
            .context_window
            .map(|window| window.context_window_size)
            .filter(|&size| size > 0)
    }

    /// How full Claude's context was at its last reply, in percent.
    pub fn context_use(&self) -> Result<Option<u64>> {
        let Some((window, transcript)) = self.window().zip(self.transcript()) else {
            return Ok(None);
        };
        Ok(transcript.context_tokens()?.map(|tokens| tokens.saturating_mul(100) / window))
    }

    /// Records a decision and its reason for `tenter log`.
    pub fn log(&self, message: &str) {
        crate::log(&self.store, self.hook, Some(&self.session), false, message);
    }

    /// The value of a step that the reply can do without. Its failure is shown and logged.
    pub fn attempt<T>(&self, result: Result<T>) -> Option<T> {
        result.inspect_err(|error| self.warnings.borrow_mut().push(format!("{error:#}"))).ok()
    }

    pub(crate) fn take_warnings(&self) -> Vec<String> {
        let mut warnings = [self.store.take_notices(), self.warnings.take()].concat();
        warnings.dedup();
        for warning in &mut warnings {
            crate::log(&self.store, self.hook, Some(&self.session), true, warning);
            *warning =
                format!("Tenter: {}", tenter_text::one_line(&tenter_text::redact(warning), 500));
        }
        warnings
    }
}
