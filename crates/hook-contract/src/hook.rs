//! The runner: from stdin to an exit code.

use std::io::{self, Write};
use std::panic::{self, AssertUnwindSafe};
use std::process::ExitCode;

use anyhow::{Context, Result, anyhow, ensure};

use crate::events::Event;
use crate::reply::Later;
use crate::{Answer, Input, Reply, Session, read_stdin};

type Handler<'a> = Box<dyn Fn(Session, &str) -> Result<(Answer, Option<Later>)> + 'a>;

/// A hook: a name, and a handler for each event that it answers.
#[must_use]
pub struct Hook<'a> {
    name: &'a str,
    handlers: Vec<(&'static str, Handler<'a>)>,
    report: Box<dyn Fn(&str) -> String + 'a>,
}

impl<'a> Hook<'a> {
    /// A hook that answers nothing yet. `name` begins its error lines.
    pub fn new(name: &'a str) -> Self {
        Self { name, handlers: Vec::new(), report: Box::new(str::to_owned) }
    }

    /// Answers the event `E` with `handler`. The first handler also gets payloads that name no
    /// event.
    pub fn on<E: Event>(mut self, handler: impl Fn(&Input<E>) -> Result<Reply<E>> + 'a) -> Self {
        let erased = move |session, payload: &str| {
            let event =
                serde_json::from_str(payload).with_context(|| format!("bad {} event", E::NAME))?;
            let mut reply = handler(&Input { session, event })?;
            let later = reply.later.take();
            Ok((reply.into(), later))
        };
        self.handlers.push((E::NAME, Box::new(erased)));
        self
    }

    /// Passes the cause of any failure through `report`, which may log it and returns what to show.
    pub fn on_failure(mut self, report: impl Fn(&str) -> String + 'a) -> Self {
        self.report = Box::new(report);
        self
    }

    /// What the hook would answer at once to `payload`. For tests.
    pub fn answer(&self, payload: &str) -> Answer {
        self.contain(|| self.dispatch(payload)).map_or_else(|failure| failure, |(answer, _)| answer)
    }

    /// Reads the event from stdin and writes the reply.
    pub fn run(self) -> ExitCode {
        panic::set_hook(Box::new(|_| {}));
        let last = self.contain(|| {
            let (answer, later) = self.dispatch(&read_stdin()?)?;
            let Some(work) = later else { return Ok(answer) };
            print(&answer);
            work()
        });
        let last = last.unwrap_or_else(|failure| failure);
        print(&last);
        last.exit_code.into()
    }

    fn dispatch(&self, payload: &str) -> Result<(Answer, Option<Later>)> {
        ensure!(payload.trim_start().starts_with('{'), "the input is not a JSON object");
        let session: Session =
            serde_json::from_str(payload).context("the input is not a valid event")?;
        let named = session.hook_event_name.as_deref();
        match self.handlers.iter().find(|(event, _)| named.is_none_or(|named| named == *event)) {
            Some((_, handler)) => handler(session, payload),
            None => Ok((Answer::default(), None)),
        }
    }

    /// Turns an error or a panic into the answer of a failed hook.
    fn contain<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T, Answer> {
        let result = panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
            let text = panic
                .downcast_ref::<String>()
                .map(String::as_str)
                .or(panic.downcast_ref().copied());
            Err(anyhow!("internal error: {}", text.unwrap_or("unknown")))
        });
        result.map_err(|error| {
            let cause = (self.report)(&format!("{error:#}"));
            let line: String =
                cause.chars().map(|c| if c.is_control() { ' ' } else { c }).take(500).collect();
            Answer { exit_code: 1, stdout: String::new(), stderr: format!("{}: {line}", self.name) }
        })
    }
}

/// A closed pipe means that the client has stopped listening, so there is nobody to tell.
fn print(answer: &Answer) {
    if !answer.stdout.is_empty() {
        let _ = writeln!(io::stdout(), "{}", answer.stdout);
    }
    if !answer.stderr.is_empty() {
        let _ = writeln!(io::stderr(), "{}", answer.stderr);
    }
}
