//! What Claude has run and edited in a session, and when, for the guard to tell whose a file is.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use chrono::{DateTime, Utc};
use memchr::memmem;
use serde::Deserialize;
use serde_json::Value;
use tenter_guard::{Activity, FileEdit, Fingerprint, ShellCall, StartingStatus};
use tenter_worktree::{Project, resolve};

use super::{AgentFiles, lines};

/// Beyond this many bytes of transcripts, nothing is known.
const MOST_BYTES: u64 = 256 << 20;
/// The client writes its rows in batches, a tenth of a second apart.
const WRITING_DELAY: Duration = Duration::from_millis(250);
/// A row's time is cut off at whole milliseconds.
const TIME_PRECISION: Duration = Duration::from_millis(1);

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Row {
    timestamp: Option<DateTime<Utc>>,
    cwd: PathBuf,
    message: Message,
    tool_use_result: Value,
    attachment: Value,
    /// Set in the row that says that a call has passed its permission dialog.
    tool_use_id: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Message {
    content: Vec<Block>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Block {
    id: Option<String>,
    name: String,
    input: Value,
    tool_use_id: Option<String>,
}

#[derive(Default)]
struct Reader {
    commands: Vec<ShellCall>,
    edits: Vec<(SystemTime, FileEdit)>,
    statuses: Vec<Option<StartingStatus>>,
    /// The shell commands without a result, by the id of their call.
    running: BTreeMap<String, ShellCall>,
    starts: BTreeMap<String, SystemTime>,
    has_reached_call: bool,
}

/// What the session with this `transcript` and its subagents have done before the call `call_id`.
pub fn activity_before(transcript: &Path, call_id: &str) -> Activity {
    let mut reader = Reader::read(transcript, call_id);
    if !reader.has_reached_call || reader.running.keys().any(|id| id != call_id) {
        std::thread::sleep(WRITING_DELAY);
        reader = Reader::read(transcript, call_id);
    }
    reader.finish()
}

impl Reader {
    fn read(transcript: &Path, call_id: &str) -> Self {
        let subagents =
            fs::read_dir(AgentFiles::folder_beside(transcript)).into_iter().flatten().flatten();
        let paths =
            subagents.map(|it| it.path()).filter(|it| it.extension() == Some("jsonl".as_ref()));
        let files = std::iter::once(transcript.to_owned()).chain(paths);
        let files: Vec<_> = files
            .filter_map(|path| {
                let size = fs::metadata(&path).ok().filter(fs::Metadata::is_file)?.len();
                Some((path, size))
            })
            .collect();
        let mut reader = Self::default();
        if files.iter().map(|(_, size)| size).sum::<u64>() > MOST_BYTES {
            return Self { has_reached_call: true, ..reader };
        }
        let marks = ["\"tool_use", "\"toolUseId\"", "\"gitStatus\""].map(memmem::Finder::new);
        for (path, size) in files {
            let statuses_so_far = reader.statuses.len();
            let visit = |_, line: &mut [u8]| {
                if marks.iter().any(|mark| mark.find(line).is_some())
                    && let Ok(row) = serde_json::from_slice(line)
                {
                    reader.add(row, call_id);
                }
            };
            // What cannot be read is not known to be Claude's.
            let _ = File::open(&path).and_then(|file| lines::each(&file, 0..size, visit));
            // The status that a subagent is shown has the lead's changes in it.
            if path != transcript {
                reader.statuses.truncate(statuses_so_far);
            }
        }
        reader
    }

    fn add(&mut self, row: Row, call_id: &str) {
        if let Some(text) = row.attachment["context"]["gitStatus"].as_str() {
            self.statuses.push(starting_status(text, &resolve(&row.cwd)));
        }
        let time = row.timestamp.map_or(SystemTime::UNIX_EPOCH, SystemTime::from);
        self.starts.extend(row.tool_use_id.map(|id| (id, time)));
        self.edits.extend(file_edit(&row.tool_use_result).map(|edit| (time, edit)));
        for block in row.message.content {
            self.has_reached_call |= block.id.as_deref() == Some(call_id);
            if let (Some(id), "Bash" | "PowerShell", Some(line)) =
                (block.id, block.name.as_str(), block.input["command"].as_str())
            {
                let call = ShellCall {
                    line: line.to_owned(),
                    folder: resolve(&row.cwd),
                    time: time..=time,
                };
                self.running.insert(id, call);
            } else if let Some((id, call)) =
                block.tool_use_id.and_then(|id| self.running.remove_entry(&id))
            {
                let start = self.starts.remove(&id).unwrap_or(*call.time.start());
                self.commands.push(ShellCall { time: start..=time + TIME_PRECISION, ..call });
            }
        }
    }

    fn finish(mut self) -> Activity {
        self.commands.sort_by_key(|call| *call.time.start());
        self.edits.sort_by_key(|(time, _)| *time);
        // A resumed session has several, and what any of them lists may be the user's.
        let statuses: Option<Vec<_>> = self.statuses.into_iter().collect();
        let starting_status = statuses.into_iter().flatten().reduce(|mut all, later| {
            all.uncommitted.extend(later.uncommitted);
            all
        });
        let edits = self.edits.into_iter().map(|(_, edit)| edit).collect();
        Activity { starting_status, commands: self.commands, edits }
    }
}

/// What the `result` of a `Write` or an `Edit` says.
fn file_edit(result: &Value) -> Option<FileEdit> {
    let text = |key: &str| result[key].as_str();
    let path = resolve(Path::new(text("filePath")?));
    let is_new = text("type") == Some("create");
    let before = if is_new { None } else { Some(text("originalFile")?) };
    let after = if let Some(content) = text("content") {
        Fingerprint::of(content)
    } else {
        let times = if result["replaceAll"] == true { usize::MAX } else { 1 };
        Fingerprint::of(&before?.replacen(text("oldString")?, text("newString")?, times))
    };
    Some(FileEdit { path, before: before.map(Fingerprint::of), after })
}

/// Reads the `git status --short` that the client shows to Claude, unless it is cut short.
fn starting_status(text: &str, folder: &Path) -> Option<StartingStatus> {
    let (_, rest) = text.split_once("\nStatus:\n")?;
    let rows = rest.lines().take_while(|row| !row.is_empty()).filter(|row| *row != "(clean)");
    let mut uncommitted = Vec::new();
    for row in rows {
        let (code, paths) = row.trim_start().split_once(' ')?;
        if !code.chars().all(|it| "MTADRCU?".contains(it)) || paths.contains('\\') {
            return None;
        }
        let paths = paths.split(" -> ").map(|path| folder.join(path.trim().trim_matches('"')));
        uncommitted.extend(paths.map(|path| tenter_bash::normalise(&path)));
    }
    Some(StartingStatus { work_tree: Project::discover(folder).root, uncommitted })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_status_counts_only_if_it_is_whole() {
        let uncommitted = |rows: &str| {
            let text = format!("Current branch: main\n\nStatus:\n{rows}\n\nRecent commits:\n1 a");
            starting_status(&text, Path::new("/a/b")).map(|status| status.uncommitted)
        };
        assert_eq!(uncommitted("(clean)"), Some(Vec::new()));
        let paths = ["/a/b/c", "/a/d e", "/a/b/f", "/a/b/g"].map(PathBuf::from);
        assert_eq!(uncommitted("M c\n?? \"../d e/\"\nR  f -> g").unwrap(), paths);
        assert_eq!(uncommitted(" M c\n... (truncated because it exceeds 2k characters)"), None);
    }

    #[test]
    fn a_subagents_edits_count_and_its_status_does_not() {
        let folder = tempfile::tempdir().unwrap();
        let transcript = folder.path().join("session.jsonl");
        let subagent = AgentFiles::beside(&transcript, "a").transcript;
        let status =
            |rows| json!({"attachment": {"context": {"gitStatus": format!("\nStatus:\n{rows}")}}});
        let write = json!({
            "message": {"content": [{"tool_use_id": "1"}, {"id": "judged"}]},
            "toolUseResult": {"type": "create", "filePath": "/new", "content": ""},
        });
        fs::create_dir_all(subagent.parent().unwrap()).unwrap();
        fs::write(&transcript, status("(clean)").to_string()).unwrap();
        fs::write(subagent, format!("{}\n{write}\n", status("M a"))).unwrap();
        let activity = activity_before(&transcript, "judged");
        assert_eq!(activity.starting_status.unwrap().uncommitted, [] as [PathBuf; 0]);
        assert_eq!(activity.edits[0].path, Path::new("/new"));
    }
}
