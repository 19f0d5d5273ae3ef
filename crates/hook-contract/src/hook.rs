//! The runner: from stdin to an exit code.

use std::cell::RefCell;
use std::io::{self, Write};
use std::panic::{self, AssertUnwindSafe};
use std::process::ExitCode;

use crate::events::Event;
use crate::reply::join_lines;
use crate::{Answer, FinalReply, Input, Result, Session, read_stdin};

/// The most characters of a failure's cause that the client is shown.
const MAX_CAUSE: usize = 500;

/// Writes a line to stdout ahead of the answer.
type PrintLine<'a> = &'a dyn Fn(&str);
type Handler<'a> = Box<dyn Fn(Session, &str, PrintLine) -> Result<Answer> + 'a>;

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

    /// Answers the event `E` with `handler`, which gives a [`Reply`](crate::Reply) or a
    /// [`FinalReply`]. The first handler also gets payloads that name no event.
    pub fn on<E: Event, R: Into<FinalReply<E>>>(
        mut self,
        handler: impl Fn(&Input<E>) -> Result<R> + 'a,
    ) -> Self {
        let erased: Handler = Box::new(move |session, payload, print_line| {
            handler(&Input::in_session(session, payload)?)?.into().finish(print_line)
        });
        self.handlers.push((E::NAME, erased));
        self
    }

    /// Passes the cause of any failure through `report`, which may log it and returns what to show.
    pub fn on_failure(mut self, report: impl Fn(&str) -> String + 'a) -> Self {
        self.report = Box::new(report);
        self
    }

    /// What [`run`](Self::run) would leave behind for `payload`, without the last line breaks.
    pub fn answer(&self, payload: &str) -> Answer {
        let printed = RefCell::new(String::new());
        let print_line = |line: &str| *printed.borrow_mut() = line.into();
        let answer = self.catch_failure(|| self.dispatch(payload, &print_line));
        let stdout = join_lines(&printed.into_inner(), answer.stdout);
        Answer { stdout: stdout.trim_end_matches('\n').into(), ..answer }
    }

    /// Reads the event from stdin and writes the reply.
    pub fn run(self) -> ExitCode {
        panic::set_hook(Box::new(|_| {}));
        let print_line = |line: &str| write_line(io::stdout(), line);
        let answer = self.catch_failure(|| self.dispatch(&read_stdin()?, &print_line));
        print_line(&answer.stdout);
        write_line(io::stderr(), &answer.stderr);
        answer.exit_code.into()
    }

    fn dispatch(&self, payload: &str, print_line: PrintLine) -> Result<Answer> {
        let session: Session = payload.parse()?;
        match self.handlers.iter().find(|(event, _)| session.may_be(event)) {
            Some((_, handler)) => handler(session, payload, print_line),
            None => Ok(Answer::default()),
        }
    }

    /// Turns an error or a panic into the answer of a failed hook.
    fn catch_failure(&self, work: impl FnOnce() -> Result<Answer>) -> Answer {
        let cause = match panic::catch_unwind(AssertUnwindSafe(work)) {
            Ok(Ok(answer)) => return answer,
            Ok(Err(error)) => error.to_string(),
            Err(panic) => {
                let formatted = panic.downcast_ref::<String>().map(String::as_str);
                let text = formatted.or(panic.downcast_ref().copied());
                format!("internal error: {}", text.unwrap_or("unknown"))
            }
        };
        let shown: String = (self.report)(&cause).chars().take(MAX_CAUSE).collect();
        let stderr = format!("{}: {}", self.name, shown.replace(char::is_control, " "));
        Answer { exit_code: 1, stdout: String::new(), stderr }
    }
}

/// A closed pipe means that the client has stopped listening, so there is nobody to tell.
fn write_line(mut stream: impl Write, line: &str) {
    if !line.is_empty() {
        let _ = writeln!(stream, "{line}");
    }
}
