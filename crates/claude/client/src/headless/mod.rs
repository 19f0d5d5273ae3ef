//! Runs `claude -p` once, and follows it as it works.
//!
//! The exit code says little: a run that was denied everything exits with 0, and an API error has
//! the subtype `success`. So all that is known of a run comes from its stream.

mod arguments;
mod stream;

use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use serde_json::{Value, json};
use tenter_process::{Output, ProcessGroup};

pub use arguments::{Grant, check_arguments, new_session_id};
pub use stream::{ApiError, End, News};

use self::stream::Stream;

/// The client's name on the PATH.
pub const PROGRAM: &str = "claude";

const POLL: Duration = Duration::from_millis(25);
/// A reply's cost is booked when its last word has come, which the stream does not show.
const COST_INTERVAL: Duration = Duration::from_secs(2);
/// How long the client may take to exit once its input is closed.
const EXIT_TIME: Duration = Duration::from_secs(5);

/// One run of the client, in a new session.
pub struct Headless<'a> {
    /// The session's id.
    pub session: &'a str,
    /// Where it starts.
    pub folder: &'a Path,
    /// The plugin to load.
    pub plugin: &'a Path,
    /// It reaches Claude as written: no `@path` is expanded, and no slash command run.
    pub prompt: &'a str,
    /// More environment variables.
    pub variables: &'a [(String, String)],
    /// What it may do beyond the user's own rules.
    pub grant: &'a Grant,
    /// The dollars after which the client stops by itself.
    pub budget: Option<f64>,
    /// The user's own arguments.
    pub arguments: &'a [String],
}

/// Whoever follows a run.
pub trait Watcher {
    /// Something has happened.
    fn see(&mut self, news: News);

    /// Asked many times a second whether to end the client.
    fn wants_to_stop(&mut self) -> bool;

    /// Asked after a turn has ended whether something will wake Claude for another.
    fn expects_another_turn(&mut self) -> bool;
}

impl Headless<'_> {
    /// Runs the client to its end, then kills whatever it started.
    pub fn run(&self, watcher: &mut dyn Watcher) -> Result<End> {
        let mut group = ProcessGroup::new()?;
        let mut client = group.spawn(self.command()).context("cannot run `claude`")?;
        let input = write_lines(client.stdin.take().context("the client has no input")?);
        let lines = read_lines(client.stdout.take().context("the client has no output")?);
        let complaints = read_lines(client.stderr.take().context("the client has no output")?);

        let message = json!({"role": "user", "content": self.prompt});
        let _ = input.send(json!({"type": "user", "message": message, "client_composed": true}));
        let end = follow(&lines, input, watcher);
        drop(group);
        let status = client.wait()?;
        Ok(end.unwrap_or_else(|stream| {
            let complaints: Vec<String> =
                std::iter::from_fn(|| complaints.recv_timeout(POLL * 8).ok()).collect();
            let cause =
                format!("{} ({status})", Output::from(complaints.join("\n").as_str()).gist(300));
            if stream.has_begun { End::Crashed(cause) } else { End::NeverBegan(cause) }
        }))
    }

    fn command(&self) -> Command {
        let mut command = ProcessGroup::command(PROGRAM);
        command.args([
            "-p",
            "--verbose",
            "--input-format",
            "stream-json",
            "--output-format",
            "stream-json",
        ]);
        command.args(self.grant.arguments());
        command.args(["--session-id", self.session, "--plugin-dir"]).arg(self.plugin);
        command.args(
            self.budget.iter().flat_map(|dollars| ["--max-budget-usd".into(), dollars.to_string()]),
        );
        command.args(self.arguments).current_dir(self.folder).envs(self.variables.iter().cloned());
        // With this the client waits out a usage limit or an outage, and keeps its context.
        if std::env::var_os("CLAUDE_CODE_RETRY_WATCHDOG").is_none() {
            command.env("CLAUDE_CODE_RETRY_WATCHDOG", "1");
        }
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }
}

/// How the run ended; or the stream so far, if that stopped without saying.
fn follow(
    lines: &Receiver<String>,
    input: Sender<Value>,
    watcher: &mut dyn Watcher,
) -> Result<End, Stream> {
    let mut stream = Stream::default();
    let mut asked_for_cost = Instant::now();
    loop {
        let mut may_cost_more = asked_for_cost.elapsed() > COST_INTERVAL;
        match lines.recv_timeout(POLL) {
            Ok(line) => may_cost_more |= stream.read(&line, &mut |news| watcher.see(news)),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return Err(stream),
        }
        match stream.end.take() {
            Some(End::Finished(_)) if watcher.expects_another_turn() => {}
            Some(end @ End::Finished(_)) => {
                drop(input);
                let closed = Instant::now();
                while closed.elapsed() < EXIT_TIME
                    && lines.recv_timeout(POLL) != Err(RecvTimeoutError::Disconnected)
                {
                }
                return Ok(end);
            }
            Some(end) => return Ok(end),
            None if watcher.wants_to_stop() => return Ok(End::Stopped),
            None if may_cost_more => {
                asked_for_cost = Instant::now();
                let request = json!({"subtype": "get_session_cost"});
                let _ = input.send(
                    json!({"type": "control_request", "request_id": "cost", "request": request}),
                );
            }
            None => {}
        }
    }
}

/// A client that reads nothing must not block its follower.
fn write_lines(mut pipe: ChildStdin) -> Sender<Value> {
    let (sender, messages) = mpsc::channel::<Value>();
    thread::spawn(move || -> io::Result<()> {
        messages.iter().try_for_each(|message| pipe.write_all(format!("{message}\n").as_bytes()))
    });
    sender
}

fn read_lines(pipe: impl Read + Send + 'static) -> Receiver<String> {
    let (sender, lines) = mpsc::channel();
    thread::spawn(move || {
        let mut lines = BufReader::new(pipe).split(b'\n').map_while(Result::ok);
        lines.try_for_each(|line| sender.send(String::from_utf8_lossy(&line).into_owned()))
    });
    lines
}
