//! One running client: what it is doing, and where it has sent its conversation.

use std::fs;
use std::path::Path;

use serde::Deserialize;
use serde_json::Value;
use tenter_process::ProcessIdentity;

use crate::transcript::Transcript;
use crate::{Conversation, variables};

/// The row that names the new session is among a transcript's last.
const TAIL_BYTES: u64 = 64 << 10;

/// What a client is doing. No event tells when a dialog is answered, but this does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ClientActivity {
    /// No turn is under way.
    Idle,
    /// A dialog is open.
    Waiting,
    /// Anything else.
    #[serde(other)]
    Busy,
}

/// The client that has started this hook.
pub fn client_process() -> Option<ProcessIdentity> {
    Some(ProcessIdentity::of(variables::client_process_id()?.parse().ok()?))
}

impl ClientActivity {
    /// What the client that has started this hook is doing, if it says.
    pub fn read(client_folder: &Path) -> Option<Self> {
        #[derive(Deserialize)]
        struct Listing {
            status: ClientActivity,
        }

        let file = client_folder.join(format!("sessions/{}.json", variables::client_process_id()?));
        Some(serde_json::from_slice::<Listing>(&fs::read(file).ok()?).ok()?.status)
    }
}

impl Conversation {
    /// Whether the left arrow or `/bg` has sent this conversation on under another id.
    pub fn has_moved(&self) -> bool {
        self.transcript_path.as_deref().and_then(continued_in).is_some()
    }

    /// The session `id`, if this conversation is where it has moved to. A copy that the user makes
    /// with `--fork-session` starts in the same way, but the original does not name it.
    pub fn moved_from(&self, id: &str) -> Option<Self> {
        let own_folder = self.transcript_path.as_deref()?.parent()?;
        // A session that has entered a worktree keeps its transcript under that folder's name.
        let other_folders = own_folder.parent().and_then(|all| all.read_dir().ok());
        let other_folders = other_folders.into_iter().flatten().flatten().map(|entry| entry.path());
        let transcript = std::iter::once(own_folder.to_owned())
            .chain(other_folders)
            .map(|folder| folder.join(format!("{id}.jsonl")))
            .find(|transcript| transcript.is_file())?;
        (continued_in(&transcript)? == *self.id.as_ref()?).then(|| Self {
            id: Some(id.into()),
            transcript_path: Some(transcript),
            ..self.clone()
        })
    }
}

/// The session named at the end of `transcript`, unless the conversation went on here after all.
fn continued_in(transcript: &Path) -> Option<String> {
    let tail = Transcript::open(transcript)?.last_bytes(TAIL_BYTES).ok()?;
    let rows = tail.rsplit(|&byte| byte == b'\n');
    let mut rows = rows.filter_map(|row| serde_json::from_slice::<Value>(row).ok());
    let last = rows.find(|row| row["type"] == "continued-in" || row["type"] == "assistant")?;
    last["continuedInSessionId"].as_str().map(String::from)
}
