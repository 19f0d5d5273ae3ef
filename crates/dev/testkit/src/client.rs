//! The real Claude Code: pinned, started by its own path, in a sandbox, with a dummy key.

use std::ffi::OsString;
use std::io::{BufRead, BufReader, Lines, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::OnceLock;

use serde_json::{Value, json};

use crate::{Model, Printed, Request, Sandbox, Terminal, plugin, script};

const STREAM: [&str; 5] =
    ["-p", "--output-format", "stream-json", "--verbose", "--include-hook-events"];

/// The pinned client, installed on first use.
pub fn client_program() -> &'static Path {
    static PATH: OnceLock<String> = OnceLock::new();
    Path::new(PATH.get_or_init(|| script("client")))
}

/// The client with a scripted model.
pub struct Client<'a> {
    sandbox: &'a Sandbox,
    /// The model.
    pub model: Model,
    /// The arguments of every run.
    pub arguments: Vec<OsString>,
    /// More variables for every run.
    pub environment: &'a [(&'a str, &'a str)],
}

/// One or more turns that have ended.
#[derive(Debug)]
pub struct Run {
    /// The session id.
    pub session: String,
    /// What the client printed.
    pub messages: Vec<Value>,
    /// What the model got for the lead.
    pub requests: Vec<Request>,
    /// What it got for subagents.
    pub subagent_requests: Vec<Request>,
}

impl Sandbox {
    /// The client with Tenter loaded, and permission to use the ordinary tools.
    pub fn client(&self) -> Client<'_> {
        self.cautious_client().with(["--allowedTools", "Bash,Write,Edit,Read"])
    }

    /// The client with Tenter loaded, and no permissions.
    pub fn cautious_client(&self) -> Client<'_> {
        self.bare_client().with([Path::new("--plugin-dir"), plugin()])
    }

    /// The client with only what is installed in the sandbox's home.
    pub fn bare_client(&self) -> Client<'_> {
        Client { sandbox: self, model: Model::start(), arguments: Vec::new(), environment: &[] }
    }
}

impl Client<'_> {
    /// Adds arguments to every run.
    pub fn with<T: Into<OsString>>(mut self, arguments: impl IntoIterator<Item = T>) -> Self {
        self.arguments.extend(arguments.into_iter().map(Into::into));
        self
    }

    /// The client's command, without arguments. A hang ends as a failure.
    pub fn command(&self) -> Command {
        self.command_for("3m")
    }

    fn command_for(&self, time: &str) -> Command {
        let mut command = self.sandbox.command("timeout");
        self.connect(command.arg(time).arg(client_program()));
        command
    }

    /// The interactive client, at its prompt. It needs tmux.
    pub fn terminal(&self) -> Terminal<'_> {
        Terminal::open(self.sandbox, self)
    }

    /// Points the clients that `command` starts at the scripted model.
    pub(crate) fn connect<'c>(&self, command: &'c mut Command) -> &'c mut Command {
        command.env("ANTHROPIC_BASE_URL", self.model.url()).env("ANTHROPIC_API_KEY", "dummy");
        command
            .env("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1")
            .env("DISABLE_AUTOUPDATER", "1");
        // Root may use bypass mode only in a sandbox.
        command.env("CLAUDE_CODE_MAX_RETRIES", "0").env("IS_SANDBOX", "1");
        command.envs(self.environment.iter().copied())
    }

    /// One headless run in a new session. No hook may fail, and no reply may be rejected.
    #[track_caller]
    pub fn run(&self, prompt: &str) -> Run {
        self.run_with(prompt, &[])
    }

    /// One headless run that resumes `earlier`.
    #[track_caller]
    pub fn resume(&self, earlier: &Run, prompt: &str) -> Run {
        self.run_with(prompt, &["--resume", &earlier.session])
    }

    /// One headless run with more arguments.
    #[track_caller]
    pub fn run_with(&self, prompt: &str, more: &[&str]) -> Run {
        let printed =
            Printed::of(self.command().arg(prompt).args(STREAM).args(more).args(&self.arguments));
        let messages: Vec<Value> =
            printed.stdout.lines().filter_map(|line| serde_json::from_str(line).ok()).collect();
        assert!(!messages.is_empty(), "the client printed nothing: {printed:?}");
        self.finish(messages)
    }

    /// A client that stays open between prompts, long enough to outlast a build from nothing.
    pub fn open(&self) -> Conversation<'_> {
        let mut command = self.command_for("20m");
        command.args(STREAM).args(["--input-format", "stream-json"]).args(&self.arguments);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines();
        Conversation { client: self, child, lines }
    }

    #[track_caller]
    fn finish(&self, messages: Vec<Value>) -> Run {
        let session =
            messages.iter().find_map(|message| message["session_id"].as_str()).unwrap().into();
        let (subagent_requests, requests) =
            self.model.take_requests().into_iter().partition(|request| request.subtask().is_some());
        let run = Run { session, messages, requests, subagent_requests };
        let failed = run.hooks().find(|hook| hook["outcome"] == "error" && hook["exit_code"] != 2);
        assert!(failed.is_none(), "a hook failed or was rejected: {failed:#?}");
        run
    }
}

/// An open client.
pub struct Conversation<'a> {
    client: &'a Client<'a>,
    child: Child,
    lines: Lines<BufReader<ChildStdout>>,
}

impl Conversation<'_> {
    /// Sends `prompt`, also during a turn.
    pub fn send(&mut self, prompt: &str) {
        let message = json!({"type": "user", "message": {"role": "user", "content": prompt}});
        writeln!(self.child.stdin.as_mut().unwrap(), "{message}").unwrap();
    }

    /// Waits for the next turn to end.
    #[track_caller]
    pub fn wait(&mut self) -> Run {
        let mut messages: Vec<Value> = Vec::new();
        while messages.last().is_none_or(|message| message["type"] != "result") {
            messages.extend(serde_json::from_str::<Value>(
                &self.lines.next().expect("the client has exited").unwrap(),
            ));
        }
        self.client.finish(messages)
    }

    /// Sends `prompt` and waits for its turn to end.
    #[track_caller]
    pub fn ask(&mut self, prompt: &str) -> Run {
        self.send(prompt);
        self.wait()
    }
}

impl Drop for Conversation<'_> {
    fn drop(&mut self) {
        drop(self.child.stdin.take());
        self.lines.by_ref().for_each(drop);
        let _ = self.child.wait();
    }
}

impl Run {
    /// Every message that a hook had for the user.
    pub fn told_user(&self) -> String {
        let replies = self
            .hooks()
            .filter_map(|hook| serde_json::from_str::<Value>(hook["stdout"].as_str()?).ok());
        replies
            .filter_map(|reply| Some(format!("{}\n", reply["systemMessage"].as_str()?)))
            .collect()
    }

    /// All that the lead was told in this run.
    pub fn told_claude(&self) -> String {
        self.requests.iter().map(Request::news).collect()
    }

    /// The text with which the client ended.
    pub fn result(&self) -> &str {
        self.messages
            .iter()
            .rev()
            .find_map(|message| message["result"].as_str())
            .unwrap_or_default()
    }

    fn hooks(&self) -> impl Iterator<Item = &Value> {
        self.messages.iter().filter(|message| message["subtype"] == "hook_response")
    }
}
