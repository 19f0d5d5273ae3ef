//! The work on one task: a session, and another with notes if that one gets nowhere.

use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;
use tenter_client::headless::{ApiError, End, Grant, Headless, News, Watcher, new_session_id};
use tenter_engine::{Signal, State, Wait};
use tenter_plan::landing::names_its_failures;
use tenter_session::SessionState;
use tenter_session::loops::{TaskOrder, start_task};
use tenter_session::verdict::PlanTask;
use tenter_text::{Redacted, elapsed};

use crate::Halt;
use crate::outcome::{Outcome, Setback, conclude};
use crate::prompt::prompt;
use crate::records::OpenWork;
use crate::shared::{Shared, Tip};
use crate::worktrees::Worktree;

/// The most sessions in a row that may get nowhere.
const MAX_TRIES: u32 = 3;
const FIRST_PAUSE: Duration = Duration::from_secs(2);
const LONGEST_PAUSE: Duration = Duration::from_mins(5);
const NOTES_BYTES: usize = 2000;
const MAX_DENIALS: usize = 20;

/// Works on `task` from `tip` until it is verified, given up, or the run stops.
pub(crate) fn work(shared: &Shared, task: usize, tip: &Tip) -> Result<Outcome> {
    let mut tries = 1;
    let mut pause = FIRST_PAUSE;
    while shared.halted().is_none() {
        match session(shared, task, tip, tries < MAX_TRIES)? {
            Outcome::Setback(Setback::Stuck) if tries < MAX_TRIES => tries += 1,
            Outcome::Setback(Setback::Outage(error, resets)) => {
                let until_reset =
                    resets.and_then(|resets| (resets - shared.clock.date()).to_std().ok());
                wait(
                    shared,
                    task,
                    error,
                    until_reset.map_or(pause, |time| time + Duration::from_secs(1)),
                );
                pause = LONGEST_PAUSE.min(pause * 2);
            }
            outcome => return Ok(outcome),
        }
    }
    Ok(Outcome::Stopped)
}

fn wait(shared: &Shared, task: usize, error: ApiError, time: Duration) {
    show_wait(shared, task, error, time);
    let began = Instant::now();
    while began.elapsed() < time && shared.halted().is_none() {
        thread::sleep(Duration::from_millis(100));
    }
}

fn show_wait(shared: &Shared, task: usize, error: ApiError, time: Duration) {
    let cause = if error == ApiError::UsageLimit { "a usage limit" } else { "an API error" };
    shared.update_task(task, |record| {
        record.action =
            format!("waiting {} after {cause}", elapsed(time.max(Duration::from_secs(1))));
        record.is_waiting = true;
    });
}

/// One fresh client in a worktree at `tip`, with any earlier work on the task laid over it.
fn session(shared: &Shared, task: usize, tip: &Tip, may_start_afresh: bool) -> Result<Outcome> {
    let assignment = shared.assignment;
    shared.set_action(task, "preparing its worktree");
    let Some(mut worktree) = Worktree::take(shared, &tip.commit)? else {
        return Ok(Outcome::Stopped);
    };
    let root = worktree.git.root.clone();
    let workspace = shared.workspace_in(&root);
    let id = new_session_id();
    let state = SessionState::named(&workspace, &id)?;
    let order = order(shared, task, tip, &worktree);
    let commands = order.parts.iter().map(|(part, _)| part.command.clone()).collect();
    let protocol = start_task(&workspace, &state, order)?;

    let mut conflicts = Vec::new();
    if let Some(work) = shared.task(task).work {
        let merge = assignment.repository.merge(&tip.commit, &work)?;
        worktree.git.apply(&merge.tree)?;
        worktree.refresh(shared)?;
        conflicts = merge.conflicts;
    }
    let prompt = prompt(shared, task, tip, &conflicts, &protocol);
    shared.update_task(task, |record| {
        record.open =
            Some(OpenWork { root: root.clone(), base: tip.commit.clone(), session: id.clone() });
        record.sessions.push(id.clone());
        record.candidate = None;
        record.action = "starting Claude".into();
    });

    let mut variables = worktree.environment.added();
    variables.push(("TENTER_TASK".into(), (task + 1).to_string()));
    let client = Headless {
        session: &id,
        folder: &workspace.cwd,
        plugin: &assignment.request.plugin,
        prompt: &prompt,
        variables: &variables,
        grant: &Grant { folder: root, commands, accepts_edits: assignment.accepts_edits },
        budget: shared.budget_left(),
        arguments: &assignment.request.client_arguments,
    };
    let mut follower = Follower {
        shared,
        task,
        state: &state,
        may_start_afresh,
        seen: Seen::default(),
        idle_since: None,
    };
    let end = if shared.halted().is_some() { End::Stopped } else { client.run(&mut follower)? };
    let seen = follower.seen;
    if let End::Api { error, message, .. } = &end
        && let Some(remedy) = remedy(*error)
    {
        shared.halt(Halt::Client(format!("{remedy}: {message}")));
    }
    conclude(shared, task, tip, worktree, &workspace, &state, &Ending { end, seen })
}

/// What the user must do about an error that no wait mends.
fn remedy(error: ApiError) -> Option<&'static str> {
    match error {
        ApiError::Login => Some("Claude Code cannot log in; check your login or your API key"),
        ApiError::Billing => Some("the API reports a billing error; see to your account's credit"),
        ApiError::Configuration => Some("the API refuses the client's settings"),
        ApiError::UsageLimit | ApiError::Outage | ApiError::Request => None,
    }
}

fn order<'a>(shared: &Shared<'a>, task: usize, tip: &Tip, worktree: &'a Worktree) -> TaskOrder<'a> {
    let assignment = shared.assignment;
    let own = &assignment.own_checks[task];
    let known = assignment.parts.iter().cloned().zip(tip.runs.iter().cloned());
    // A failure without names says nothing of one task. Its own check can.
    let telling =
        known.filter(|(_, run)| own.is_none() || run.is_pass() || names_its_failures(run));
    let parts = telling
        .map(|(part, run)| (part, Some(run)))
        .chain(own.iter().map(|own| (own.clone(), None)));
    TaskOrder {
        task: &assignment.plan.tasks()[task].text,
        parts: parts.collect(),
        may_edit: assignment.may_edit[task].clone(),
        plan: PlanTask {
            plan_file: assignment.plan_file.clone(),
            shares_the_check: assignment.plan.tasks().len() > 1,
        },
        is_sentence: assignment.is_sentence,
        environment: &worktree.environment,
    }
}

/// How a session's client has ended.
pub(crate) struct Ending {
    pub end: End,
    pub seen: Seen,
}

/// What a session's stream has shown.
#[derive(Default)]
pub(crate) struct Seen {
    pub has_filled_context: bool,
    pub was_denied: bool,
    cost: f64,
    /// Claude's latest words.
    said: String,
}

struct Follower<'a> {
    shared: &'a Shared<'a>,
    task: usize,
    state: &'a SessionState<'a>,
    may_start_afresh: bool,
    seen: Seen,
    idle_since: Option<Instant>,
}

impl Watcher for Follower<'_> {
    fn see(&mut self, news: News) {
        let Self { shared, task, .. } = *self;
        if !matches!(news, News::Costs(_)) {
            self.idle_since = None;
        }
        match news {
            News::Acts(action) => shared.set_action(task, &action),
            News::Says(words) => self.hear(&words),
            News::Costs(total) if total > self.seen.cost => {
                let more = total - std::mem::replace(&mut self.seen.cost, total);
                shared.update_run(|run| run.cost += more);
                shared.update_task(task, |record| record.cost += more);
            }
            News::Costs(_) => {}
            News::Denied(call) => {
                self.seen.was_denied = true;
                shared.update_task(task, |record| {
                    if !record.denials.contains(&call) && record.denials.len() < MAX_DENIALS {
                        record.denials.push(call);
                    }
                });
            }
            News::Waits(error, time) => show_wait(shared, task, error, time),
            News::Compacts => self.seen.has_filled_context = self.may_start_afresh,
        }
    }

    fn wants_to_stop(&mut self) -> bool {
        let has_waited_in_vain =
            self.idle_since.is_some_and(|since| since.elapsed() > self.shared.check_limit);
        self.seen.has_filled_context || has_waited_in_vain || self.shared.halted().is_some()
    }

    fn expects_another_turn(&mut self) -> bool {
        self.idle_since = Some(Instant::now());
        let stored = self.state.live_loop().ok().flatten();
        stored
            .is_some_and(|stored| matches!(stored.run.state(), State::Waiting(Wait::Background(_))))
    }
}

impl Follower<'_> {
    fn hear(&mut self, words: &str) {
        let is_done = Signal::in_message(words) == Some(Signal::Done);
        let lines: Vec<&str> =
            words.lines().filter(|line| Signal::in_message(line).is_none()).collect();
        let said = format!("{}\n{}", self.seen.said, lines.join("\n"));
        self.seen.said =
            said[said.ceil_char_boundary(said.len().saturating_sub(NOTES_BYTES))..].into();
        // The closing words are what later tasks get, unless they are only a sign-off.
        let closing = lines.join("\n");
        let notes = if is_done && closing.len() > 80 { &closing } else { &self.seen.said };
        self.shared
            .update_task(self.task, |record| record.notes = Redacted::lightly(notes, NOTES_BYTES));
        self.shared.set_action(self.task, if is_done { "running the check" } else { "writing" });
    }
}
