//! Runs a plugin's command hooks on one payload, as the client would. For trying hooks out.

use std::io::{self, Read, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use hook_contract::Answer;
use hook_contract::registry::{Executor, Registration, Registry};
use serde_json::{Map, Value};

use crate::{Effect, Review, matching};

const DEFAULT_TIMEOUT: Duration = Duration::from_mins(10);
const MAX_OUTPUT: u64 = 1 << 20;

/// Where hooks run.
pub struct Dispatcher<'a> {
    /// `CLAUDE_PLUGIN_ROOT`.
    pub plugin_root: &'a Path,
    /// `CLAUDE_PLUGIN_DATA`.
    pub plugin_data: &'a Path,
    /// `CLAUDE_PROJECT_DIR`, and the working folder.
    pub project: &'a Path,
    /// Sets up the rest of each command's environment.
    pub prepare: &'a (dyn Fn(&mut Command) + Sync),
}

/// One hook that has run.
#[derive(Clone, Debug, Default)]
pub struct Fired {
    /// Its program's name and arguments.
    pub name: String,
    /// What it left behind.
    pub answer: Answer,
    /// How long it took.
    pub time: Duration,
    /// What the client makes of that.
    pub review: Review,
}

impl Dispatcher<'_> {
    /// Starts all matching hooks at once, and waits for each, `async` ones too.
    pub fn fire(&self, registry: &Registry, payload: &Map<String, Value>) -> Vec<Fired> {
        let event = payload.get("hook_event_name").and_then(Value::as_str).unwrap_or_default();
        let input = &serde_json::to_vec(payload).unwrap_or_default();
        thread::scope(|scope| {
            let hooks = matching(registry, payload).into_iter();
            let running: Vec<_> =
                hooks.map(|hook| scope.spawn(move || self.run(hook, event, input))).collect();
            running.into_iter().filter_map(|hook| hook.join().ok()).collect()
        })
    }

    /// The process that the client starts for `hook`, unless it is no command hook.
    pub fn command(&self, hook: &Registration) -> Option<Command> {
        let Executor::Command { command: line, args, .. } = &hook.executor else { return None };
        Some(self.command_for(line, args.as_deref()))
    }

    fn command_for(&self, line: &str, args: Option<&[String]>) -> Command {
        let variables = [
            ("CLAUDE_PLUGIN_ROOT", self.plugin_root),
            ("CLAUDE_PLUGIN_DATA", self.plugin_data),
            ("CLAUDE_PROJECT_DIR", self.project),
        ];
        let fill = |word: &str| {
            variables.iter().fold(word.to_owned(), |word, (name, path)| {
                word.replace(&format!("${{{name}}}"), &path.to_string_lossy())
            })
        };
        let words: Vec<String> = match args {
            Some(args) => {
                [line].into_iter().chain(args.iter().map(String::as_str)).map(fill).collect()
            }
            None => ["sh", "-c", line].map(String::from).into(),
        };
        let mut command = Command::new(&words[0]);
        (self.prepare)(command.args(&words[1..]));
        command
            .current_dir(self.project)
            .envs(variables)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    fn run(&self, hook: &Registration, event: &str, input: &[u8]) -> Fired {
        let Executor::Command { command: line, args, is_async, async_rewake, .. } = &hook.executor
        else {
            return Fired { name: "(not run: needs the client)".into(), ..Fired::default() };
        };
        let program = match line.rsplit_once('/') {
            Some((_, file)) => file.trim_matches(['"', '\'']),
            None => line,
        };
        let words = [program].into_iter().chain(args.iter().flatten().map(String::as_str));
        let name = words.collect::<Vec<_>>().join(" ");
        let limit = hook
            .timeout
            .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
            .unwrap_or(DEFAULT_TIMEOUT);

        let mut command = self.command_for(line, args.as_deref());
        let start = Instant::now();
        let answer = command.spawn().and_then(|child| wait_for_answer(child, input.into(), limit));
        let time = start.elapsed();

        let review = match &answer {
            Ok(answer) if *async_rewake && answer.exit_code == 2 => Review {
                effects: vec![(Effect::Wake, answer.stderr.trim().into())],
                faults: Vec::new(),
            },
            Ok(answer) if *is_async || *async_rewake => Review::of(event, answer).in_background(),
            Ok(answer) => Review::of(event, answer),
            Err(error) => {
                Review { effects: Vec::new(), faults: vec![format!("it gave no answer: {error}")] }
            }
        };
        let answer = answer.unwrap_or(Answer { exit_code: 1, ..Answer::default() });
        Fired { name, answer, time, review }
    }
}

fn wait_for_answer(mut child: Child, input: Vec<u8>, limit: Duration) -> io::Result<Answer> {
    fn collect(pipe: Option<impl Read + Send + 'static>) -> mpsc::Receiver<String> {
        let (sender, text) = mpsc::channel();
        thread::spawn(move || {
            let mut bytes = Vec::new();
            pipe.map(|pipe| pipe.take(MAX_OUTPUT).read_to_end(&mut bytes));
            sender.send(String::from_utf8_lossy(&bytes).into_owned())
        });
        text
    }

    let start = Instant::now();
    let stdin = child.stdin.take();
    let stdout = collect(child.stdout.take());
    let stderr = collect(child.stderr.take());
    thread::spawn(move || stdin.map(|mut stdin| stdin.write_all(&input)));
    let wait = |text: mpsc::Receiver<String>| {
        text.recv_timeout(limit.saturating_sub(start.elapsed())).ok()
    };
    let output = wait(stdout).zip(wait(stderr));
    while start.elapsed() < limit {
        if let Some((status, (stdout, stderr))) = child.try_wait()?.zip(output.clone()) {
            return Ok(Answer {
                exit_code: status.code().and_then(|code| code.try_into().ok()).unwrap_or(u8::MAX),
                stdout,
                stderr,
            });
        }
        thread::sleep(Duration::from_micros(50).max(start.elapsed() / 50));
    }
    child.kill()?;
    child.wait()?;
    Err(io::Error::other(format!("it was killed at its timeout of {} s", limit.as_secs_f64())))
}
