//! A run from its start to its end: does what the schedule says, and tells it what came of that.

use std::collections::BTreeMap;
use std::panic;
use std::sync::Arc;
use std::sync::mpsc::{self, Sender};
use std::thread::{self, Scope};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, ensure};
use tenter_client::headless::PROGRAM;
use tenter_client::shell::ShellEnvironment;
use tenter_config::Workspace;
use tenter_plan::landing::names_its_failures;
use tenter_plan::{Action, Schedule, Stage};
use tenter_process::Output;
use tenter_text::count;
use tenter_verify::Run;

use crate::assignment::name_of;
use crate::first_check::first_check;
use crate::landing::{Batch, Finding, check_older_tasks, note_failures};
use crate::outcome::Outcome;
use crate::resume::{resume, save_open_work};
use crate::shared::{Shared, Tip};
use crate::{Assignment, Halt, StoredRun, Summary, TaskSummary, task};

const TICK: Duration = Duration::from_millis(100);

/// Whoever shows a run.
pub trait Observer {
    /// Something is to be said of the run as a whole.
    fn note(&mut self, line: &str);

    /// A task's state, action or cost has changed.
    fn task(&mut self, _task: &TaskSummary) {}

    /// Called about ten times a second, with a way to learn how the run stands.
    fn tick(&mut self, _summary: &dyn Fn() -> Summary) {}
}

/// Runs `assignment`, or goes on with it. Call [`tenter_process::run_side_by_side`] first.
pub fn run(
    workspace: &Workspace,
    assignment: &Assignment,
    observer: &mut dyn Observer,
) -> Result<Summary> {
    let has_open_tasks = assignment.plan.tasks().iter().any(|task| !task.is_done);
    ensure!(
        !has_open_tasks || ShellEnvironment::default().finds(PROGRAM),
        "`{PROGRAM}` is not on the PATH; install Claude Code"
    );
    let stored = StoredRun::of_branch(workspace, assignment.branch())?;
    let _owner = stored.claim(assignment.branch())?;
    let is_unmoved = assignment.repository.tip(assignment.branch()) == assignment.branch.tip;
    ensure!(is_unmoved, "another run has just worked on {}; try again", assignment.branch());
    assignment.opening(workspace).iter().for_each(|line| observer.note(line));

    let (record, tasks) = resume(workspace, assignment, &stored)?;
    let shared = Shared::new(workspace, assignment, record, tasks)?;
    if has_open_tasks {
        shared.or_halt(work_through(&shared, observer));
    }
    shared.or_halt(save_open_work(workspace, assignment, &stored));
    let has_task_left = shared.board().tasks.iter().any(|task| task.stage == Stage::Pending);
    let halt = shared.halted().filter(|halt| has_task_left || matches!(halt, Halt::Error(_)));
    shared.update_run(|run| {
        run.halt = halt;
        run.ended = Some(shared.clock.date());
    });
    stored.summary(shared.clock.date())
}

fn work_through(shared: &Shared, observer: &mut dyn Observer) -> Result<()> {
    let assignment = shared.assignment;
    observer.note("Preparing a worktree.");
    let Some(tip) = first_check(shared)? else { return Ok(()) };
    note_failures(shared, &tip);
    for (part, run) in assignment.parts.iter().zip(&tip.runs) {
        observer.note(&format!("{} {}", name_of(part), start_in_words(run)));
    }
    if assignment.branch.tip.as_ref() != Some(&tip.commit) {
        assignment.repository.move_branch(
            assignment.branch(),
            assignment.branch.tip.as_deref(),
            &tip.commit,
        )?;
    }

    let (reports, inbox) = mpsc::channel();
    let mut director = Director {
        shared,
        schedule: Schedule::new(assignment.order.clone(), assignment.request.jobs),
        tip: Arc::new(tip),
        own_runs: BTreeMap::new(),
        reports,
    };
    thread::scope(|scope| {
        let mut ticked = Instant::now();
        loop {
            director.act(scope);
            director.publish(observer);
            if director.schedule.is_idle() {
                break;
            }
            match inbox.recv_timeout(TICK) {
                Ok(Report::Task(task, outcome)) => director.end_task(task, outcome),
                Ok(Report::Landing(batch, finding)) => director.end_landing(&batch, finding),
                Err(_) => {}
            }
            director.publish(observer);
            if ticked.elapsed() >= TICK {
                ticked = Instant::now();
                observer.tick(&|| shared.summary(shared.clock.date()));
            }
        }
    });
    if shared.halted().is_none() { check_older_tasks(shared, &director.tip) } else { Ok(()) }
}

fn start_in_words(run: &Run) -> String {
    match run.failure() {
        None if run.passed() == 0 => "passes at the start.".into(),
        None => format!("passes at the start ({}).", count(run.passed() as usize, "test")),
        Some(_) if names_its_failures(run) => format!(
            "starts with {}. A task lands if it fixes or adds a test and breaks none.",
            count(run.failed() as usize, "failing test")
        ),
        Some(failure) => format!(
            "fails at the start ({failure}: {}) without a full list of failing tests. A task \
             lands only if it makes that pass, or has a check of its own.",
            Output::from(&*run.output).gist(160)
        ),
    }
}

/// What a thread hands back.
enum Report<'a> {
    Task(usize, Result<Outcome>),
    Landing(Batch<'a>, Result<Finding>),
}

/// The one thread that decides, and that moves the branch.
struct Director<'a> {
    shared: &'a Shared<'a>,
    schedule: Schedule,
    tip: Arc<Tip>,
    /// The runs of the plan's check that tasks have made on their finished work.
    own_runs: BTreeMap<usize, Vec<Run>>,
    reports: Sender<Report<'a>>,
}

impl<'a> Director<'a> {
    fn act<'scope>(&mut self, scope: &'scope Scope<'scope, '_>)
    where
        'a: 'scope,
    {
        loop {
            if self.shared.halted().is_some() {
                self.schedule.drain();
            }
            match self.schedule.next_action() {
                Some(Action::Start(task)) => self.start_task(scope, task),
                Some(Action::Land(tasks)) => self.start_landing(scope, &tasks),
                None => return,
            }
        }
    }

    fn start_task<'scope>(&mut self, scope: &'scope Scope<'scope, '_>, task: usize)
    where
        'a: 'scope,
    {
        let shared = self.shared;
        let record = shared.task(task);
        // An earlier run has verified it, and was stopped before it landed.
        if record.work.is_some()
            && record.candidate.is_some_and(|it| it.terms == shared.terms(task))
        {
            return self.schedule.finish(task);
        }
        shared.update_task(task, |record| {
            record.working_since = Some(shared.clock.date());
            record.action.clear();
        });
        let tip = self.tip.clone();
        let reports = self.reports.clone();
        scope.spawn(move || {
            reports.send(Report::Task(task, caught(|| task::work(shared, task, &tip)))).is_ok()
        });
    }

    fn end_task(&mut self, task: usize, outcome: Result<Outcome>) {
        let now = self.shared.clock.date();
        self.shared.update_task(task, |record| {
            record.worked = record.time(now);
            record.working_since = None;
            record.action = "waiting to be merged".into();
        });
        match self.shared.or_halt(outcome) {
            Some(Outcome::Verified(runs)) => {
                self.own_runs.extend(runs.map(|runs| (task, runs)));
                self.schedule.finish(task);
            }
            Some(Outcome::Setback(_)) => self.schedule.fail(task),
            Some(Outcome::Stopped) | None => self.schedule.put_back(task),
        }
    }

    fn start_landing<'scope>(&mut self, scope: &'scope Scope<'scope, '_>, tasks: &[usize])
    where
        'a: 'scope,
    {
        let shared = self.shared;
        let own_runs = self.own_runs.get(&tasks[0]).cloned();
        let Some(batch) = shared.or_halt(Batch::merge(shared, tasks, &self.tip, own_runs)) else {
            return self.schedule.abandon_landing();
        };
        // This takes no time, and the next task should start from its result.
        if !batch.needs_runs(shared) {
            return self.end_landing(&batch, batch.check(shared, &self.tip));
        }
        batch.tasks().for_each(|task| shared.set_action(task, "checking the merged result"));
        let tip = self.tip.clone();
        let reports = self.reports.clone();
        scope.spawn(move || {
            let finding = caught(|| batch.check(shared, &tip));
            reports.send(Report::Landing(batch, finding)).is_ok()
        });
    }

    fn end_landing(&mut self, batch: &Batch, finding: Result<Finding>) {
        let shared = self.shared;
        match shared.or_halt(finding) {
            Some(Finding::Sound(runs)) => {
                let Some(tip) = shared.or_halt(batch.land(shared, &self.tip, runs)) else {
                    return self.schedule.abandon_landing();
                };
                self.tip = Arc::new(tip);
                self.schedule.settle(&batch.conflicts, true);
            }
            Some(Finding::Unsound { reason, output }) => {
                if let [only] = batch.tasks().collect::<Vec<_>>()[..] {
                    shared.update_task(only, |record| {
                        record.reason = Some(reason);
                        record.output = output;
                    });
                }
                self.schedule.settle(&batch.conflicts, false);
            }
            Some(Finding::Stopped) | None => return self.schedule.abandon_landing(),
        }
        for task in batch.tasks().chain(batch.conflicts.iter().copied()) {
            if self.schedule.stage(task) != Stage::Landing {
                self.own_runs.remove(&task);
                shared.update_task(task, |record| record.candidate = None);
            }
        }
    }

    /// Brings the records up to date with the schedule, and tells `observer` of each change.
    fn publish(&mut self, observer: &mut dyn Observer) {
        let shared = self.shared;
        for task in self.schedule.take_changed() {
            let stage = self.schedule.stage(task);
            shared.update_task(task, |record| {
                record.stage = stage;
                if let Some(holder) = self.schedule.holder(task) {
                    record.reason =
                        Some(format!("it needs task {}, which has not landed", holder + 1));
                }
            });
            if stage == Stage::Failed {
                let mut record = shared.task(task);
                shared.or_halt(
                    record.keep_work(&shared.assignment.repository, shared.assignment.branch()),
                );
                shared.update_task(task, |stored| *stored = record);
            }
        }
        let changed = std::mem::take(&mut shared.board().changed);
        for task in changed {
            observer.task(&TaskSummary::of(&shared.task(task), shared.clock.date()));
        }
    }
}

/// A thread that died without a report would be waited for all night.
fn caught<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    panic::catch_unwind(panic::AssertUnwindSafe(work))
        .unwrap_or_else(|_| Err(anyhow!("Tenter has hit a bug")))
}
