//! A run's progress in a terminal: a table that is drawn again in place.

use std::fmt::Write as _;
use std::io::{self, Write};
use std::time::Duration;

use anstream::{AutoStream, ColorChoice};
use clap::builder::styling::Style;
use tenter_plan::Stage;
use tenter_text::{elapsed, one_line, printable};
use tenter_work::{Observer, Summary, TaskSummary, dollars};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::runs::{remark, state, style};
use crate::output::{DIM, HEADING};

const BAR_WIDTH: usize = 20;
/// The lines of the screen that are not for tasks.
const OTHER_LINES: usize = 5;

#[derive(Default)]
pub struct Live {
    /// The table as it is on the screen.
    drawn: String,
}

impl Observer for Live {
    fn note(&mut self, line: &str) {
        self.replace(String::new());
        let _ = writeln!(io::stdout(), "{}", printable(line));
    }

    fn tick(&mut self, summary: &dyn Fn() -> Summary) {
        let size =
            terminal_size::terminal_size().map(|(width, height)| (width.0.into(), height.0.into()));
        let (width, height) = size.unwrap_or((80, 24));
        let table = table(&summary(), width, height);
        let is_plain = AutoStream::choice(&io::stdout()) == ColorChoice::Never;
        self.replace(if is_plain { printable(&table) } else { table });
    }
}

impl Drop for Live {
    fn drop(&mut self) {
        self.replace(String::new());
    }
}

impl Live {
    fn replace(&mut self, table: String) {
        if table != self.drawn {
            let up = "\x1b[A".repeat(self.drawn.matches('\n').count());
            let mut stdout = io::stdout().lock();
            let _ = write!(stdout, "\r{up}{}\x1b[J", table.replace('\n', "\x1b[K\n"))
                .and_then(|()| stdout.flush());
            self.drawn = table;
        }
    }
}

/// No line is as wide as the screen, and there are fewer than it has, so none scrolls out of reach.
fn table(summary: &Summary, width: usize, height: usize) -> String {
    let width = width.saturating_sub(1);
    let mut shown: Vec<&TaskSummary> =
        summary.tasks.iter().filter(|task| task.state != Stage::Ticked).collect();
    let total = shown.len();
    shown.sort_by_key(|task| match task.state {
        Stage::Working | Stage::Landing => 0,
        Stage::Failed => 1,
        Stage::Pending => 2,
        Stage::Landed | Stage::HeldBack | Stage::Ticked => 3,
    });
    shown.truncate(height.saturating_sub(OTHER_LINES));
    shown.sort_by_key(|task| task.task);

    let number_width = summary.tasks.len().to_string().len();
    let title_width =
        shown.iter().map(|task| task.title.width()).max().unwrap_or(0).min(width * 3 / 8);
    let mut table = String::from("\n");
    let mut line = |style: Style, lead: &str, rest: &str| {
        let lead = fit(lead, width);
        let _ =
            writeln!(table, "{style}{lead}{style:#}{}", fit(rest, width - lead.width()).trim_end());
    };
    for task in &shown {
        let title = fit(&one_line(&task.title, 200), title_width);
        let padding = " ".repeat(title_width - title.width());
        let has_begun = !task.sessions.is_empty() || task.state == Stage::Working;
        let time =
            if has_begun { elapsed(Duration::from_secs(task.seconds)) } else { String::new() };
        let cost = if has_begun { dollars(task.cost_usd) } else { String::new() };
        let lead = format!("{:>number_width$}  {:9}", task.task, state(task));
        line(
            style(task),
            &lead,
            &format!("  {title}{padding}  {time:>7}  {cost:>6}  {}", one_line(&remark(task), 400)),
        );
    }
    if shown.len() < total {
        line(DIM, &format!("and {} more", total - shown.len()), "");
    }
    let filled = BAR_WIDTH * summary.done() / summary.tasks.len().max(1);
    line(
        HEADING,
        &format!("{}{}", "█".repeat(filled), "░".repeat(BAR_WIDTH - filled)),
        &format!("  {}", summary.progress()),
    );
    table
}

/// The start of `text`, in at most `columns` of the screen.
fn fit(text: &str, columns: usize) -> String {
    if text.width() <= columns {
        return text.into();
    }
    let mut used = 0;
    let start = text.chars().take_while(|character| {
        used += character.width().unwrap_or(0);
        used < columns
    });
    let mut start: String = start.chain((columns > 0).then_some('…')).collect();
    // A sequence, such as an emoji with its selector, may be wider than its characters.
    while start.width() > columns {
        start.pop();
    }
    start
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_cut_by_its_width_on_the_screen() {
        assert_eq!(
            [fit("결제 모듈", 6), fit("abc", 3), fit("abc", 2), fit("abc", 0)],
            ["결제 …", "abc", "a…", ""]
        );
    }
}
