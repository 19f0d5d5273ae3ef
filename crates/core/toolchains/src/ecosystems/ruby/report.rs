//! Asks `RSpec` for a report, and reads the summaries of Ruby's runners.

use tenter_text::quote;

use crate::report::{Counts, Run, Tally, number_before};
use crate::scratch::{Inherited, extended};
use crate::{Status, Test};

pub(super) fn ask_rspec(run: &Run, inherited: Inherited) -> Option<(String, String)> {
    // A container that is handed the variable could not load the file.
    if !run.is_on_route() {
        return None;
    }
    let path = run.provide("tenter-listener.rb", include_str!("listener.rb"))?;
    Some(extended("SPEC_OPTS", &format!("--require {}", quote(&path)), inherited))
}

/// The word after the number that starts `line`.
fn first_label(line: &str) -> Option<&str> {
    let rest = line.strip_prefix(|it: char| it.is_ascii_digit())?;
    rest.trim_start_matches(|it: char| it.is_ascii_digit()).strip_prefix(' ')?.split(' ').next()
}

pub(super) fn rspec(line: &str, tally: &mut Tally) -> Option<()> {
    if let Some(failure) = line.strip_prefix("rspec ./") {
        let (_, description) = failure.split_once(" # ")?;
        tally.last()?.tests.push(Test::new(description, description, Status::Failed));
    } else if matches!(first_label(line)?, "example," | "examples,") && line.contains(" failure") {
        let (failed, skipped) =
            (number_before(line, "failure failures"), number_before(line, "pending"));
        let counts = Counts::of_total(number_before(line, "example examples"), failed, skipped);
        tally
            .end(Counts { failed: number_before(line, "failure failures error errors"), ..counts });
    }
    None
}

/// Also reads test-unit, whose summary differs only in its words.
pub(super) fn minitest(line: &str, tally: &mut Tally) -> Option<()> {
    let named = |id: &str, status| Test::qualified(id, &['#'], status);
    if line == "# Running:" {
        tally.begin();
    } else if matches!(first_label(line), Some("runs," | "tests,"))
        && line.contains(" assertions, ")
    {
        let (failed, skipped) = (
            number_before(line, "failures errors"),
            number_before(line, "skips pendings omissions"),
        );
        tally.end(Counts::of_total(number_before(line, "runs tests"), failed, skipped));
    } else if line.ends_with("Failure:") || line.ends_with("Error:") {
        line.clone_into(&mut tally.remembered);
    } else if !std::mem::take(&mut tally.remembered).is_empty() && line.contains('#') {
        tally.note(named(line.split(" [").next()?.trim_end_matches(':'), Status::Failed));
    } else if tally.has_begun() {
        let (rest, outcome) = line.rsplit_once(" s = ")?;
        let status = match outcome {
            "." => Status::Passed,
            "S" => Status::Skipped,
            _ => Status::Failed,
        };
        tally.note(named(rest.split_once(" = ")?.0, status));
    }
    None
}
