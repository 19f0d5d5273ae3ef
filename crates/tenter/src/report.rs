//! `tenter report`.

use std::collections::BTreeSet;
use std::time::Duration;

use anyhow::Result;
use clap::Args;
use serde_json::json;
use tenter_engine::Outcome;
use tenter_runtime::Context;
use tenter_session::history::{self, Iteration, Tests};
use tenter_text::{code_span, count, elapsed, list, one_line};
use tenter_verify::{Concern, Evidence};
use tenter_work::Summary;

use crate::output::Output;
use crate::page::Page;
use crate::sessions::LoopChoice;
use crate::work;

/// Up to this many iterations are each told in full. Of more, only the last is.
const TOLD_IN_FULL: usize = 3;
/// Of a longer night, this many at each end get a line, and those between share one.
const LINES_AT_EACH_END: usize = 4;
const SHOWN_OF_A_LIST: usize = 5;

/// Tell how a loop or a run went: the outcome, its concerns, and each step
#[derive(Args)]
#[command(after_help = "Examples:
  tenter report
  tenter report --markdown | gh pr create --title 'Fix the parser' --body-file -")]
pub struct Report {
    #[command(flatten)]
    choice: LoopChoice,
    /// The run of a plan that lands on this branch
    #[arg(long, value_name = "NAME", conflicts_with = "session")]
    branch: Option<String>,
    /// Print Markdown, for a pull request
    #[arg(long, conflicts_with = "json")]
    markdown: bool,
    /// Fold nothing, however long it gets
    #[arg(long)]
    all: bool,
}

/// How much is shown.
#[derive(Clone, Copy)]
pub struct Room {
    /// The bytes of a line's text.
    line: usize,
    is_folded: bool,
}

impl Room {
    pub const SCREEN: Self = Self { line: 80, is_folded: true };
    pub const PULL_REQUEST: Self = Self { line: 300, is_folded: true };
    pub const UNLIMITED: Self = Self { line: 2000, is_folded: false };

    fn items(self) -> usize {
        if self.is_folded { SHOWN_OF_A_LIST } else { usize::MAX }
    }
}

impl Report {
    pub fn run(self, context: &Context) -> Result<Output> {
        let run = work::runs::latest_here(context, self.branch.as_deref())?;
        let is_meant = |run: &Summary| {
            self.branch.is_some() || self.choice.has_none_since(context, run.started)
        };
        if let Some(run) = run.filter(is_meant) {
            return Ok(work::report::of(&run, self.markdown));
        }
        let (state, stored) = self.choice.find(context)?;
        let report = history::Report::of(&state, &stored)?;
        let room = match (self.all, self.markdown) {
            (true, _) => Room::UNLIMITED,
            (false, true) => Room::PULL_REQUEST,
            (false, false) => Room::SCREEN,
        };
        let mut page = Page::default();
        tell_story(&mut page, &report, room);
        if self.markdown {
            return Ok(Output::plain(page.markdown()));
        }
        add_commands(&mut page, &report, &self.choice.option());
        let mut output = Output::new(json!(report));
        page.print_to(&mut output);
        Ok(output)
    }
}

/// Adds all of one loop's story to `page`.
pub fn tell_story(page: &mut Page, report: &history::Report, room: Room) {
    let standing = match report.outcome {
        Some(Outcome::Limit) => "stopped at its limit".into(),
        Some(outcome) => outcome.to_string(),
        None => report.state.unwrap_or_default().into(),
    };
    page.title(&format!("Tenter: {standing}"));
    page.paragraph(&report.summary);
    add_concerns(page, &report.concerns, room);

    page.heading("The work");
    page.entry("task", &one_line(&report.task, 2 * room.line));
    if let Some(check) = &report.check {
        let shown = report.evidence.as_ref().filter(|it| it.tests_run > 0).map(figures);
        let check = code_span(&one_line(check, room.line));
        page.entry("check", &format!("{check}{}", shown.unwrap_or_default()));
    }
    match report.history_from {
        None => return page.entry("history", "none was saved for this loop"),
        Some(1) => {}
        Some(first) => page.entry("history", &format!("it begins with iteration {first}")),
    }
    page.entry(
        "changed",
        &if report.files.is_empty() { "nothing".into() } else { list(&report.files, room.line) },
    );
    if report.tokens > 0 {
        page.entry("tokens", &rounded(report.tokens));
    }
    let unsaved = report
        .not_saved
        .iter()
        .map(|file| ("unsaved".into(), format!("{}: {}", file.path, file.cause)));
    add_entries(page, unsaved, room);
    if let Some(iteration) = report.undone_to {
        page.entry("undone", &format!("the files were taken back to before iteration {iteration}"));
    }
    add_iterations(page, report, room);
}

/// Adds a section for `concerns`, if there are any.
pub fn add_concerns(page: &mut Page, concerns: &[Concern], room: Room) {
    if !concerns.is_empty() {
        page.heading("Concerns");
        add_entries(page, concerns.iter().map(|it| (it.kind.to_string(), it.subject())), room);
    }
}

fn add_entries(
    page: &mut Page,
    mut entries: impl ExactSizeIterator<Item = (String, String)>,
    room: Room,
) {
    for (label, text) in entries.by_ref().take(room.items()) {
        page.entry(&label, &text);
    }
    if entries.len() > 0 {
        page.entry("and", &format!("{} more", entries.len()));
    }
}

fn add_iterations(page: &mut Page, report: &history::Report, room: Room) {
    let Some((last, earlier)) = report.iterations.split_last() else { return };
    page.heading("Iterations");
    if !room.is_folded || earlier.len() < TOLD_IN_FULL {
        for iteration in earlier {
            add_in_full(page, iteration, room);
        }
    } else if earlier.len() <= 2 * LINES_AT_EACH_END + 1 {
        earlier.chunks(1).for_each(|one| add_as_one_line(page, one, room));
    } else {
        let (first, rest) = earlier.split_at(LINES_AT_EACH_END);
        let (middle, latest) = rest.split_at(rest.len() - LINES_AT_EACH_END);
        for group in first.chunks(1).chain([middle]).chain(latest.chunks(1)) {
            add_as_one_line(page, group, room);
        }
    }
    add_in_full(page, last, room);
    if last.words.is_none() {
        let is_under_way = report.state.is_some();
        page.detail("ended", if is_under_way { "not yet" } else { "before Claude had finished" });
    }
}

fn add_in_full(page: &mut Page, iteration: &Iteration, room: Room) {
    page.entry(&iteration.number.to_string(), &totals(std::slice::from_ref(iteration)));
    if !iteration.files.is_empty() {
        page.detail("files", &list(&iteration.files, room.line));
    }
    if let Some(tests) = iteration.tests.as_ref().filter(|tests| !tests.failing.is_empty()) {
        page.detail("failing", &list(&tests.failing, room.line));
    }
    if let Some(words) = iteration.words.as_ref().filter(|words| !words.is_empty()) {
        page.detail("Claude", &one_line(words, 2 * room.line));
    }
}

fn add_as_one_line(page: &mut Page, iterations: &[Iteration], room: Room) {
    let totals = totals(iterations);
    match iterations {
        [Iteration { number, words: Some(words), .. }] if !words.is_empty() => {
            let words = one_line(words, (room.line + 10).saturating_sub(totals.len()).max(30));
            page.entry(&number.to_string(), &format!("{totals} · {words}"));
        }
        [only] => page.entry(&only.number.to_string(), &totals),
        [first, .., last] => page.entry(&format!("{}-{}", first.number, last.number), &totals),
        [] => {}
    }
}

/// The time, tokens and files of `iterations` together, and the latest run of the check in them.
fn totals(iterations: &[Iteration]) -> String {
    let seconds = iterations.iter().map(|iteration| iteration.seconds).sum();
    let tokens: u64 = iterations.iter().map(|iteration| iteration.tokens).sum();
    let files: BTreeSet<_> = iterations.iter().flat_map(|it| &it.files).collect();
    let mut parts = vec![elapsed(Duration::from_secs(seconds))];
    parts.extend((tokens > 0).then(|| format!("{} tokens", rounded(tokens))));
    parts.push(count(files.len(), "file"));
    parts.extend(iterations.iter().rev().find_map(|it| it.tests.as_ref()).map(standing_of));
    parts.join(" · ")
}

fn standing_of(tests: &Tests) -> String {
    match (tests.check_passed, tests.failed, tests.passed) {
        (true, 0, 0) => "the check passed".into(),
        (false, 0, 0) => "the check failed".into(),
        (false, 0, passed) => format!("{passed} passing, but the check failed"),
        (_, failed, passed) => format!("{failed} failing, {passed} passing"),
    }
}

fn figures(evidence: &Evidence) -> String {
    let figures = [
        (evidence.fixed.unwrap_or(0), "fixed"),
        (evidence.added, "new"),
        (evidence.skipped, "skipped"),
    ];
    let shown = figures.iter().filter(|(number, _)| *number > 0);
    let shown: Vec<_> = shown.map(|(number, what)| format!(", {number} {what}")).collect();
    format!(
        ": {} of {} passed{}",
        evidence.passed,
        count(evidence.tests_run as usize, "test"),
        shown.concat()
    )
}

/// "950", "12k", "3.4M".
pub fn rounded(tokens: u64) -> String {
    match tokens {
        0..1000 => tokens.to_string(),
        1000..999_500 => format!("{}k", (tokens + 500) / 1000),
        _ => {
            let tenths = (tokens + 50_000) / 100_000;
            format!("{}.{}M", tenths / 10, tenths % 10)
        }
    }
}

/// `option` is what the commands need to find the same loop.
fn add_commands(page: &mut Page, report: &history::Report, option: &str) {
    let mut commands = Vec::new();
    if report.history_from.is_some() {
        if report.concerns.iter().any(Concern::is_about_an_edit) {
            commands.push(("diff --concerns", "just the edits that the concerns are about"));
        }
        commands.push(("diff [N]", "all changes, or those of iteration N"));
        commands.push(match (report.state, report.undone_to) {
            (Some(_), _) => ("cancel", "end the loop, after which it can be undone"),
            (None, None) => ("undo [N]", "back to the start, or to before iteration N"),
            (None, Some(_)) => ("undo --redo", "take the undo back"),
        });
    }
    if report.iterations.len() > TOLD_IN_FULL || report.concerns.len() > SHOWN_OF_A_LIST {
        commands.push(("report --all", "everything in full"));
    }
    commands.push(("log", "what each hook decided"));
    page.heading("Look closer");
    for (command, purpose) in commands {
        page.entry(&format!("tenter {command}{option}"), purpose);
    }
}
