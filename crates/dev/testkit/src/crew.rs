//! A scripted model for `tenter work`, which answers many clients at once and may take its time.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;
use std::sync::{Arc, Mutex};
use std::thread;

use serde_json::{Value, json};
use tiny_http::{Header, Response, Server};

use crate::{Request, Sandbox, Turn, client_program, program, say};

/// One request of one task's session.
pub struct Call {
    /// The task's position in the plan, from 1; 0 for a client that Tenter did not start.
    pub task: usize,
    /// Which of the task's sessions asks, from 1.
    pub session: usize,
    /// Which reply of the session is asked for, from 1.
    pub reply: usize,
    /// What the client sent.
    pub request: Request,
}

/// What the API does with a request.
pub enum Answer {
    /// It replies.
    Turn(Turn),
    /// It fails with this status, message and headers.
    Error(u16, &'static str, Vec<(&'static str, String)>),
}

impl From<Turn> for Answer {
    fn from(turn: Turn) -> Self {
        Self::Turn(turn)
    }
}

/// The pinned client on a sandbox's PATH, and the model behind it.
pub struct Crew<'a> {
    sandbox: &'a Sandbox,
    server: Arc<Server>,
    log: Arc<Mutex<Log>>,
}

#[derive(Default)]
struct Log {
    /// By task: the ids of its sessions.
    sessions: BTreeMap<usize, Vec<String>>,
    requests: Vec<(usize, Request)>,
}

impl Sandbox {
    /// Puts the pinned client first on the PATH, with `script` for its model. Each request has a
    /// thread of its own, so the script may sleep.
    pub fn crew(&self, script: impl Fn(&Call) -> Answer + Send + Sync + 'static) -> Crew<'_> {
        let crew = Crew {
            sandbox: self,
            server: Arc::new(Server::http("127.0.0.1:0").unwrap()),
            log: Arc::default(),
        };
        let url =
            format!("http://{}/task/${{TENTER_TASK:-0}}/process/$$", crew.server.server_addr());
        self.mock(
            "claude",
            &format!("ANTHROPIC_BASE_URL={url} exec '{}' \"$@\"", client_program().display()),
        );
        let server = crew.server.clone();
        let log = crew.log.clone();
        let script = Arc::new(script);
        thread::spawn(move || {
            for http in server.incoming_requests() {
                let log = log.clone();
                let script = script.clone();
                thread::spawn(move || answer(http, &log, &*script));
            }
        });
        crew
    }
}

impl Crew<'_> {
    /// `program` in the sandbox, with a dummy key.
    pub fn command(&self, program: &Path) -> Command {
        let mut command = self.sandbox.command(program);
        command.env("ANTHROPIC_API_KEY", "dummy").env("IS_SANDBOX", "1");
        command
            .env("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1")
            .env("DISABLE_AUTOUPDATER", "1");
        command
    }

    /// `tenter work` with `arguments`.
    pub fn work(&self, arguments: &[&str]) -> Command {
        let mut command = self.command(&program("tenter"));
        command.arg("work").args(arguments);
        command
    }

    /// What the model has been sent for `task`, over all its sessions.
    pub fn requests(&self, task: usize) -> Vec<Request> {
        let log = self.log.lock().unwrap();
        log.requests
            .iter()
            .filter(|(asker, _)| *asker == task)
            .map(|(_, request)| request.clone())
            .collect()
    }

    /// The process ids of the clients that have asked for `task`.
    pub fn clients(&self, task: usize) -> Vec<String> {
        self.log.lock().unwrap().sessions.get(&task).cloned().unwrap_or_default()
    }
}

impl Drop for Crew<'_> {
    fn drop(&mut self) {
        self.server.unblock();
    }
}

fn answer(mut http: tiny_http::Request, log: &Mutex<Log>, script: &dyn Fn(&Call) -> Answer) {
    let request =
        Request(serde_json::from_reader::<_, Value>(http.as_reader()).unwrap_or_default());
    let model = request.0["model"].clone();
    let path: Vec<&str> = http.url().split('/').collect();
    let answer = match path[..] {
        [_, "task", task, "process", client, _, last]
            if last.starts_with("messages") && request.has_tools() =>
        {
            let task = task.parse().unwrap();
            let session = log.lock().unwrap().note(task, client, &request);
            script(&Call { task, session, reply: request.replies() + 1, request })
        }
        _ => say("ok").into(),
    };
    let (status, kind, body, headers) = match answer {
        Answer::Turn(turn) => (200, "text/event-stream", turn.events(&model), Vec::new()),
        Answer::Error(status, message, headers) => {
            let error =
                json!({"type": "error", "error": {"type": "api_error", "message": message}});
            (status, "application/json", error.to_string(), headers)
        }
    };

    let mut response = Response::from_string(body).with_status_code(status);
    for (name, value) in
        headers.into_iter().chain([("content-type", kind.into()), ("connection", "close".into())])
    {
        response.add_header(Header::from_bytes(name, value).unwrap());
    }
    let _ = http.respond(response);
}

impl Log {
    /// Gives which of the task's sessions `client` is.
    fn note(&mut self, task: usize, client: &str, request: &Request) -> usize {
        self.requests.push((task, request.clone()));
        let sessions = self.sessions.entry(task).or_default();
        sessions.iter().position(|known| known == client).map_or_else(
            || {
                sessions.push(client.into());
                sessions.len()
            },
            |index| index + 1,
        )
    }
}
