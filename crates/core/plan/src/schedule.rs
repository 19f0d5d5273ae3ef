//! What a run does next: which task starts, and which are checked for landing.

use std::cmp::Reverse;
use std::collections::{BTreeSet, VecDeque};

use serde::{Deserialize, Serialize};

use crate::Order;

/// How often a task may be turned back although nothing else has landed since it started.
const MAX_OWN_FAULTS: u32 = 2;
/// Tasks that have been turned back this often take turns, or they would go on colliding.
const RETURNS_BEFORE_TAKING_TURNS: u32 = 2;

/// Where a task stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    /// It waits for other tasks, or for a free job.
    #[default]
    Pending,
    /// Claude is at work on it.
    Working,
    /// Its work is verified, and is being merged and checked or waits for that.
    Landing,
    /// It is on the branch.
    Landed,
    /// The plan had it ticked.
    Ticked,
    /// It has been given up.
    Failed,
    /// A task that it needs has failed.
    HeldBack,
}

/// What the caller must do, and then report.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Action {
    /// Work on the task. Report [`Schedule::finish`], [`Schedule::fail`] or [`Schedule::put_back`].
    Start(usize),
    /// Merge the tasks in this order, check them together, and report [`Schedule::settle`].
    Land(Vec<usize>),
}

#[derive(Clone, Debug, Default)]
struct Progress {
    stage: Stage,
    unmet_needs: usize,
    /// How many tasks had landed when it last started.
    landed_at_start: usize,
    returns: u32,
    own_faults: u32,
}

/// The state of a run. It is over when [`next_action`](Self::next_action) has nothing and
/// [`is_idle`](Self::is_idle).
#[derive(Clone, Debug)]
pub struct Schedule {
    order: Order,
    tasks: Vec<Progress>,
    free_jobs: usize,
    jobs: usize,
    /// The tasks that could start: the one with the longest chain behind it first.
    ready: BTreeSet<(Reverse<usize>, usize)>,
    /// The finished tasks that have not been checked for landing.
    finished: Vec<usize>,
    /// The halves of batches that failed, which are checked before any other.
    halves: VecDeque<Vec<usize>>,
    landing: Option<Vec<usize>>,
    /// The one task that takes turns and is under way.
    has_the_turn: Option<usize>,
    landed: usize,
    is_draining: bool,
    changed: BTreeSet<usize>,
}

impl Schedule {
    /// A run of the open tasks of `order`, with at most `jobs` at work at a time.
    pub fn new(order: Order, jobs: usize) -> Self {
        let tasks = order.needs.iter().map(|needs| match needs {
            Some(needs) => Progress { unmet_needs: needs.len(), ..Progress::default() },
            None => Progress { stage: Stage::Ticked, ..Progress::default() },
        });
        let is_ready = |task: &usize| order.needs[*task].as_ref().is_some_and(Vec::is_empty);
        let ready =
            (0..order.needs.len()).filter(is_ready).map(|task| (Reverse(order.chains[task]), task));
        Self {
            tasks: tasks.collect(),
            ready: ready.collect(),
            order,
            free_jobs: jobs,
            jobs,
            finished: Vec::new(),
            halves: VecDeque::new(),
            landing: None,
            has_the_turn: None,
            landed: 0,
            is_draining: false,
            changed: BTreeSet::new(),
        }
    }

    /// The next thing to do, if there is any before something is reported.
    pub fn next_action(&mut self) -> Option<Action> {
        if self.landing.is_none() {
            let finished =
                || (!self.finished.is_empty()).then(|| std::mem::take(&mut self.finished));
            self.landing = self.halves.pop_front().or_else(finished);
            if let Some(batch) = &self.landing {
                return Some(Action::Land(batch.clone()));
            }
        }
        if self.free_jobs == 0 || self.is_draining {
            return None;
        }
        let may_start = |task: usize| self.has_the_turn.is_none() || !self.takes_turns(task);
        let entry @ (_, task) = *self.ready.iter().find(|(_, task)| may_start(*task))?;
        self.ready.remove(&entry);
        self.free_jobs -= 1;
        self.tasks[task].landed_at_start = self.landed;
        if self.takes_turns(task) {
            self.has_the_turn = Some(task);
        }
        self.enter(task, Stage::Working);
        Some(Action::Start(task))
    }

    /// The work on `task` is verified.
    pub fn finish(&mut self, task: usize) {
        self.free_jobs += 1;
        self.enter(task, Stage::Landing);
        self.finished.push(task);
    }

    /// The work on `task` is given up.
    pub fn fail(&mut self, task: usize) {
        self.free_jobs += 1;
        self.give_up(task);
    }

    /// The work on `task` was cut short by the end of the run, so no more tasks start.
    pub fn put_back(&mut self, task: usize) {
        self.free_jobs += 1;
        self.drain();
        self.make_ready(task);
    }

    /// Starts no more tasks. Those that have finished still land.
    pub fn drain(&mut self) {
        self.is_draining = true;
    }

    /// The batch has been checked: `conflicts` could not be merged, and the others landed together
    /// if `is_sound`. A task is turned back only for what it does to work that has really landed.
    pub fn settle(&mut self, conflicts: &[usize], is_sound: bool) {
        let mut merged = self.landing.take().unwrap_or_default();
        merged.retain(|task| !conflicts.contains(task));
        if is_sound || merged.is_empty() {
            for task in merged {
                self.land(task);
            }
            for task in conflicts {
                self.turn_back(*task);
            }
            return;
        }
        self.finished.extend(conflicts);
        if let [only] = merged[..] {
            self.turn_back(only);
        } else {
            self.halves.push_front(merged.split_off(merged.len() / 2));
            self.halves.push_front(merged);
        }
    }

    /// The check of the batch was cut short by the end of the run. Nothing more lands.
    pub fn abandon_landing(&mut self) {
        self.drain();
        let batches = self.landing.take().into_iter().chain(std::mem::take(&mut self.halves));
        for task in batches.flatten().chain(std::mem::take(&mut self.finished)) {
            self.make_ready(task);
        }
    }

    /// Whether every action has been reported on.
    pub fn is_idle(&self) -> bool {
        self.free_jobs == self.jobs && self.landing.is_none()
    }

    /// Where `task` stands.
    pub fn stage(&self, task: usize) -> Stage {
        self.tasks[task].stage
    }

    /// A task that keeps `task` from starting for good.
    pub fn holder(&self, task: usize) -> Option<usize> {
        let mut needs = self.order.needs(task).iter().copied();
        needs.find(|other| matches!(self.stage(*other), Stage::Failed | Stage::HeldBack))
    }

    /// The tasks whose stage has changed since the last call.
    pub fn take_changed(&mut self) -> BTreeSet<usize> {
        std::mem::take(&mut self.changed)
    }

    fn takes_turns(&self, task: usize) -> bool {
        self.tasks[task].returns >= RETURNS_BEFORE_TAKING_TURNS
    }

    fn enter(&mut self, task: usize, stage: Stage) {
        self.tasks[task].stage = stage;
        self.changed.insert(task);
        if self.has_the_turn == Some(task) && !matches!(stage, Stage::Working | Stage::Landing) {
            self.has_the_turn = None;
        }
    }

    fn make_ready(&mut self, task: usize) {
        self.enter(task, Stage::Pending);
        self.ready.insert((Reverse(self.order.chains[task]), task));
    }

    fn land(&mut self, task: usize) {
        self.enter(task, Stage::Landed);
        self.landed += 1;
        for &dependent in &self.order.dependents[task] {
            self.tasks[dependent].unmet_needs -= 1;
            if self.tasks[dependent].unmet_needs == 0 {
                self.ready.insert((Reverse(self.order.chains[dependent]), dependent));
            }
        }
    }

    /// Either another task has landed meanwhile, which happens only so often, or this counts against it.
    fn turn_back(&mut self, task: usize) {
        let progress = &mut self.tasks[task];
        progress.returns += 1;
        progress.own_faults += u32::from(progress.landed_at_start == self.landed);
        if progress.own_faults > MAX_OWN_FAULTS {
            self.give_up(task);
        } else {
            self.make_ready(task);
        }
    }

    fn give_up(&mut self, task: usize) {
        self.enter(task, Stage::Failed);
        let mut held = self.order.dependents[task].clone();
        while let Some(dependent) = held.pop() {
            if self.stage(dependent) != Stage::HeldBack {
                self.enter(dependent, Stage::HeldBack);
                held.extend(&self.order.dependents[dependent]);
            }
        }
    }
}
