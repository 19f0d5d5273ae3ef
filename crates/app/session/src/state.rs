//! One session's state, and the values that go with it while the session is open.

use std::ops::Deref;
use std::time::Duration;

use anyhow::Result;
use tenter_client::Conversation;
use tenter_config::Workspace;
use tenter_store::{Folder, Tick};

use crate::agents::Roster;

/// What is stored for one session. A hook's own records go through its [`Folder`].
#[derive(Clone, Debug)]
pub struct SessionState<'a> {
    folder: Folder<'a>,
    workspace: &'a Workspace,
}

impl<'a> SessionState<'a> {
    /// The state of the session called `id`.
    pub fn named(workspace: &'a Workspace, id: &str) -> Result<Self> {
        Ok(Self { folder: workspace.store.session(id)?, workspace })
    }

    /// The state of every session, in no order.
    pub fn all(workspace: &'a Workspace) -> Result<Vec<Self>> {
        let folders = workspace.store.sessions()?.into_iter();
        Ok(folders.map(|folder| Self { folder, workspace }).collect())
    }

    /// The same state, giving up on a held lock after `timeout`.
    pub fn with_lock_timeout(self, timeout: Duration) -> Self {
        Self { folder: self.folder.with_lock_timeout(timeout), ..self }
    }

    /// The session id.
    pub fn id(&self) -> String {
        self.folder.name()
    }

    /// The steady clock's reading.
    pub fn now(&self) -> Tick {
        self.workspace.clock.now()
    }

    /// Where the process that has opened this state works, which need not be where the session does.
    pub(crate) fn workspace(&self) -> &'a Workspace {
        self.workspace
    }

    /// The session's subagents.
    pub fn roster(&self) -> Result<Roster> {
        self.folder.read()
    }

    /// Applies `change` to the session's subagents.
    pub fn update_roster<T>(&self, change: impl FnOnce(&mut Roster) -> T) -> Result<T> {
        self.folder.update(change)
    }
}

impl<'a> Deref for SessionState<'a> {
    type Target = Folder<'a>;

    fn deref(&self) -> &Folder<'a> {
        &self.folder
    }
}

/// A session that the client has open: its state, where it works, and its conversation.
#[derive(Clone, Debug)]
pub struct OpenSession<'a> {
    /// What is stored for it.
    pub state: SessionState<'a>,
    /// Where it works.
    pub workspace: &'a Workspace,
    /// What the client says of it.
    pub conversation: &'a Conversation,
}

impl<'a> OpenSession<'a> {
    /// The session of `conversation`, if that has an id.
    pub fn new(workspace: &'a Workspace, conversation: &'a Conversation) -> Result<Option<Self>> {
        let Some(id) = &conversation.id else { return Ok(None) };
        Ok(Some(Self { state: SessionState::named(workspace, id)?, workspace, conversation }))
    }
}
