//! A session played by piping events to the hooks, as `hooks.json` registers them.

use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;

use hook_contract::registry::Registry;
use serde_json::{Map, Value, json};
use tenter_simulator::{Dispatcher, Effect, Fired};

use crate::{Printed, Sandbox, checkout, plugin};

const EVENTS: &str = "crates/dev/testkit/fixtures/events";

/// The names of the payloads that were captured from the client.
pub fn captured_events() -> Vec<String> {
    let files = fs::read_dir(checkout().join(EVENTS)).unwrap().map(|file| file.unwrap().path());
    let mut names: Vec<String> =
        files.map(|file| file.file_stem().unwrap().to_str().unwrap().into()).collect();
    names.sort();
    names
}

/// One session in a [`Sandbox`].
pub struct Session<'a> {
    sandbox: &'a Sandbox,
    /// Its id.
    pub id: String,
    /// Where its transcript is, once [`record`](Self::record) has been called.
    pub transcript: PathBuf,
}

/// The replies of all hooks to one event.
#[derive(Debug)]
pub struct Replies(pub Vec<Fired>);

impl Sandbox {
    /// The session called `id`.
    pub fn session(&self, id: &str) -> Session<'_> {
        Session { sandbox: self, id: id.into(), transcript: self.home.join(format!("{id}.jsonl")) }
    }
}

impl Session<'_> {
    /// One of the [`captured_events`], moved to this session, with `fields` replaced.
    pub fn payload(&self, name: &str, fields: Value) -> Map<String, Value> {
        let text = fs::read_to_string(checkout().join(format!("{EVENTS}/{name}.json"))).unwrap();
        let text = text.replace("\"/project", &format!("\"{}", self.sandbox.project.display()));
        let mut payload: Map<String, Value> = serde_json::from_str(&text).unwrap();
        payload.extend([
            ("session_id".into(), json!(self.id)),
            ("transcript_path".into(), json!(self.transcript)),
        ]);
        payload.extend(serde_json::from_value::<Map<String, Value>>(fields).unwrap());
        payload
    }

    /// Fires a [`payload`](Self::payload), whatever comes of it.
    pub fn try_fire(&self, name: &str, fields: Value) -> Replies {
        let registry: Registry =
            serde_json::from_slice(&fs::read(plugin().join("hooks.json")).unwrap()).unwrap();
        let prepare = |command: &mut _| _ = self.sandbox.isolate(command);
        let dispatcher = Dispatcher {
            plugin_root: plugin(),
            plugin_data: &self.sandbox.home.join("plugin-data"),
            project: &self.sandbox.project,
            prepare: &prepare,
        };
        Replies(dispatcher.fire(&registry, &self.payload(name, fields)))
    }

    /// Fires a [`payload`](Self::payload). No hook may fail, and the client must accept every
    /// reply.
    #[track_caller]
    pub fn fire(&self, name: &str, fields: Value) -> Replies {
        let replies = self.try_fire(name, fields);
        assert!(replies.0.iter().all(|hook| hook.review.faults.is_empty()), "{replies:#?}");
        replies
    }

    /// The user types `prompt`.
    #[track_caller]
    pub fn prompt(&self, prompt: &str) -> Replies {
        self.fire("prompt", json!({"prompt": prompt}))
    }

    /// Claude stops with `message`.
    #[track_caller]
    pub fn stop(&self, message: &str) -> Replies {
        self.fire("stop", json!({"last_assistant_message": message}))
    }

    /// Claude stops and says that it is done.
    #[track_caller]
    pub fn done(&self) -> Replies {
        self.stop("All done.\n\nTENTER: DONE")
    }

    /// Runs `line` as Claude's Bash tool would, with `tenter` on the PATH.
    pub fn bash(&self, line: &str) -> Printed {
        let mut bash = self.sandbox.command("bash");
        bash.args(["-c", &format!("PATH=$0:$PATH; {line}")]).arg(plugin().join("libexec"));
        Printed::of(bash.env("CLAUDE_CODE_SESSION_ID", &self.id))
    }

    /// Adds rows to the transcript.
    pub fn record(&self, rows: &[Value]) {
        let mut file = File::options().create(true).append(true).open(&self.transcript).unwrap();
        for row in rows {
            file.write_all(format!("{row}\n").as_bytes()).unwrap();
        }
    }

    /// Adds a typed prompt to the transcript.
    pub fn record_prompt(&self, text: &str) {
        self.record(&[json!({"type": "user", "message": {"content": text}, "timestamp": "2020-01-01T00:00:00Z"})]);
    }

    /// Adds a tool call and its result to the transcript.
    pub fn record_call(&self, tool: &str, input: &Value, is_error: bool) {
        let call = json!({"type": "tool_use", "id": "call", "name": tool, "input": input});
        let result = json!({"type": "tool_result", "tool_use_id": "call", "content": "", "is_error": is_error});
        self.record(&[
            json!({"type": "assistant", "cwd": self.sandbox.project, "message": {"content": [call]}}),
            json!({"type": "user", "message": {"content": [result]}}),
        ]);
    }

    /// `tenter status --json` for this session.
    pub fn status(&self) -> Value {
        self.sandbox.status(&self.id)
    }
}

impl Replies {
    /// The texts of all replies that have `effect`.
    pub fn text(&self, effect: Effect) -> String {
        let effects = self.0.iter().flat_map(|hook| &hook.review.effects);
        effects
            .filter(|(own, _)| *own == effect)
            .map(|(_, text)| text.as_str())
            .collect::<Vec<_>>()
            .join("\n")
    }

    /// Whether any reply has `effect`.
    pub fn has(&self, effect: Effect) -> bool {
        self.0.iter().flat_map(|hook| &hook.review.effects).any(|(own, _)| *own == effect)
    }

    /// What the user is shown.
    pub fn user(&self) -> String {
        self.text(Effect::TellUser)
    }

    /// What Claude is given.
    pub fn context(&self) -> String {
        self.text(Effect::AddContext)
    }

    /// What Claude is sent back with.
    pub fn push(&self) -> String {
        self.text(Effect::KeepWorking)
    }

    /// Whether no hook printed anything.
    pub fn is_silent(&self) -> bool {
        self.0.iter().all(|hook| hook.answer == hook_contract::Answer::default())
    }
}
