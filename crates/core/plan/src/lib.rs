//! Plans: their formats, the order of their tasks, and the rules for landing.
//!
//! Nothing here reads a file, a clock or a process. These always hold, and `tests/properties.rs`
//! checks them:
//!
//! - Every run of a [`Schedule`] ends.
//! - No task starts before what it needs has landed, and none lands twice.
//! - By the rules in [`landing`], the branch never gets worse than it started.

pub mod landing;
mod markdown;
mod marks;
mod order;
mod prd;
mod schedule;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use tenter_text::{digest, one_line, without_bom};

pub use order::Order;
pub use schedule::{Action, Schedule, Stage};

/// A longer plan is refused.
pub const MAX_TASKS: usize = 5000;

/// What is wrong with a plan, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {mistake}")]
pub struct BadPlan {
    /// The line, from 1.
    pub line: usize,
    /// What is wrong there.
    pub mistake: Mistake,
}

/// The ways in which a plan can be wrong.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Mistake {
    /// It has no task.
    #[error(
        "the plan is empty: it has no tasks. Write each as `- [ ] what to do`, or under a heading `### Task 1`"
    )]
    Empty,
    /// It has more than [`MAX_TASKS`].
    #[error("a plan has at most {MAX_TASKS} tasks; split it")]
    TooLong,
    /// A task has no words.
    #[error("this task does not say what to do")]
    Blank,
    /// No task has this name.
    #[error("unknown dependency `{0}`: no task has that id, number or title")]
    UnknownDependency(String),
    /// Several tasks have this name.
    #[error("the dependency `{0}` could mean several tasks; give each its own id, such as T1")]
    AmbiguousDependency(String),
    /// The tasks on these lines wait for one another.
    #[error("a cycle: {}", order::describe_cycle(.0))]
    Cycle(Vec<usize>),
    /// It is no `prd.json`, for this reason.
    #[error("this is no prd.json: {0}")]
    Json(String),
}

/// The kinds of plan file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// A checklist, `### Task N` sections or a spec-kit `tasks.md`.
    Markdown,
    /// A `prd.json` with `userStories`.
    Prd,
}

/// A plan's text and its tasks.
#[derive(Clone, Debug)]
pub struct Plan {
    text: String,
    tasks: Vec<Task>,
    stray_boxes: Vec<usize>,
}

/// One task. Elsewhere it is known by its index, and to people by its index plus one.
#[derive(Clone, Debug, Default)]
pub struct Task {
    /// The line on which it begins.
    pub line: usize,
    /// The id or number that the plan gives it, such as `T014`.
    pub label: Option<String>,
    /// Its opening words on one line, without marks.
    pub title: String,
    /// All that the plan says of it.
    pub text: String,
    /// Where it stands in the plan's text.
    pub span: Range<usize>,
    /// Names it however the plan around it is edited.
    pub key: String,
    /// Whether it is ticked, or has landed.
    pub is_done: bool,
    /// Its own check, which must pass as well as the plan's.
    pub check: Option<String>,
    /// Globs of the check's files that it may change.
    pub may_edit: Vec<String>,
    /// The key that it had before, or will have after, another task shared its title.
    other_key: Option<String>,
    /// The heading or list item above it.
    heading: String,
    is_parallel: bool,
    /// The names of the tasks that it says it needs, if it says.
    depends_on: Option<Vec<String>>,
    /// Tasks of a lower rank come first, wherever they stand.
    rank: i64,
    /// How many phase headings stand above it.
    phase: usize,
    /// The replacements in the plan's text that mark it as done.
    ticks: Vec<(Range<usize>, &'static str)>,
}

impl Plan {
    /// Reads the text of a plan file.
    pub fn parse(text: &str, format: Format) -> Result<Self, BadPlan> {
        let source = Source::new(text);
        let (tasks, stray_boxes) = match format {
            Format::Markdown => markdown::read(&source),
            Format::Prd => (prd::read(&source)?, Vec::new()),
        };
        Self::checked(text, tasks, stray_boxes)
    }

    /// The plan whose one task is `sentence`, whatever that holds.
    pub fn of_sentence(sentence: &str) -> Result<Self, BadPlan> {
        let task = Task {
            line: 1,
            title: sentence.split_whitespace().collect::<Vec<_>>().join(" "),
            text: sentence.trim().into(),
            span: 0..sentence.len(),
            ..Task::default()
        };
        Self::checked(sentence, vec![task], Vec::new())
    }

    /// The tasks, as they stand in the file.
    pub fn tasks(&self) -> &[Task] {
        &self.tasks
    }

    /// The text, as it was read.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The lines of the open boxes that belong to no task.
    pub fn stray_boxes(&self) -> &[usize] {
        &self.stray_boxes
    }

    /// Marks as done the tasks that have one of these keys, and gives each with that key.
    pub fn mark_landed(&mut self, keys: &BTreeSet<String>) -> Vec<(usize, String)> {
        let landed = self.tasks.iter_mut().enumerate().filter_map(|(index, task)| {
            let key =
                [&task.key].into_iter().chain(&task.other_key).find(|key| keys.contains(*key))?;
            task.is_done = true;
            Some((index, key.clone()))
        });
        landed.collect()
    }

    /// The text with `tasks` ticked, and every other byte as it was.
    pub fn ticked(&self, tasks: impl IntoIterator<Item = usize>) -> String {
        let mut ticks: Vec<_> =
            tasks.into_iter().flat_map(|task| &self.tasks[task].ticks).collect();
        ticks.sort_by_key(|(range, _)| range.start);
        ticks.dedup();
        let mut text = String::with_capacity(self.text.len());
        let mut copied = 0;
        for (range, tick) in ticks {
            text.extend([&self.text[copied..range.start], tick]);
            copied = range.end;
        }
        text + &self.text[copied..]
    }

    fn checked(text: &str, mut tasks: Vec<Task>, stray_boxes: Vec<usize>) -> Result<Self, BadPlan> {
        if tasks.is_empty() {
            return Err(BadPlan { line: 1, mistake: Mistake::Empty });
        }
        if let Some(task) = tasks.get(MAX_TASKS) {
            return Err(task.mistake(Mistake::TooLong));
        }
        if let Some(task) = tasks.iter().find(|task| task.title.is_empty() && !task.is_done) {
            return Err(task.mistake(Mistake::Blank));
        }
        give_keys(&mut tasks);
        Ok(Self { text: text.into(), tasks, stray_boxes })
    }
}

impl Task {
    /// Its id, if that is more than a number, and its title, in at most `budget` bytes.
    pub fn headline(&self, budget: usize) -> String {
        match &self.label {
            Some(label) if label.contains(char::is_alphabetic) => {
                one_line(&format!("{label} {}", self.title), budget)
            }
            _ => one_line(&self.title, budget),
        }
    }

    fn mistake(&self, mistake: Mistake) -> BadPlan {
        BadPlan { line: self.line, mistake }
    }
}

/// A task is known by its title, since numbers change when another is put in. Tasks that share a
/// title are told apart by their headings, and then by their order.
fn give_keys(tasks: &mut [Task]) {
    let key = |text: &str| digest(text.to_lowercase())[..12].to_owned();
    let mut uses = BTreeMap::<String, usize>::new();
    for task in tasks.iter() {
        *uses.entry(key(&task.title)).or_default() += 1;
    }
    let mut seen = BTreeMap::<String, usize>::new();
    let mut count = |key: String| *seen.entry(key).and_modify(|times| *times += 1).or_insert(1);
    for task in tasks {
        let plain = key(&task.title);
        let place = format!("{}\n{}", task.heading, task.title);
        let placed = key(&format!("{place}\n{}", count(key(&place))));
        if uses[&plain] == 1 {
            task.key = plain;
            task.other_key = Some(placed);
        } else {
            task.key = placed;
            task.other_key = (count(plain.clone()) == 1).then_some(plain);
        }
    }
}

/// A plan's text, with the means to find a place in it.
struct Source<'a> {
    text: &'a str,
    line_starts: Vec<usize>,
}

impl<'a> Source<'a> {
    fn new(text: &'a str) -> Self {
        let after_breaks = text.match_indices('\n').map(|(at, _)| at + 1);
        Self { text, line_starts: [0].into_iter().chain(after_breaks).collect() }
    }

    /// The text without a byte order mark.
    fn content(&self) -> &'a str {
        without_bom(self.text)
    }

    /// Where `part`, a slice of the text, stands in it.
    fn span_of(&self, part: &str) -> Range<usize> {
        let start = part.as_ptr().addr() - self.text.as_ptr().addr();
        start..start + part.len()
    }

    fn line_of(&self, part: &str) -> usize {
        let offset = self.span_of(part).start;
        self.line_starts.partition_point(|start| *start <= offset)
    }
}
