//! Lines with known verdicts.

use tenter_guard::{approve, object};

use crate::scratch::{Scratch, cases};

pub const OBJECTIONS: &str = include_str!("../fixtures/objections.txt");
pub const APPROVALS: &str = include_str!("../fixtures/approvals.txt");

fn assert_verdicts(fixture: &'static str, verdict: impl Fn(&str) -> String) {
    let cases = cases(fixture);
    let wrong = cases.iter().filter_map(|(expected, line)| {
        let found = verdict(line);
        (!found.starts_with(expected)).then(|| format!("{line:?}: not {expected} but {found}"))
    });
    let wrong: Vec<_> = wrong.collect();
    assert!(wrong.is_empty(), "{} of {} wrong:\n{}", wrong.len(), cases.len(), wrong.join("\n"));
}

#[test]
fn objections() {
    let scratch = Scratch::new();
    assert_verdicts(OBJECTIONS, |line| {
        let Some(objection) = object(line, &scratch.around()) else { return "None".to_owned() };
        assert!(
            objection.to_string().len() < 300 && !objection.to_string().contains(char::is_control)
        );
        format!("{:?}: {}", objection.severity, objection.reason)
    });
}

#[test]
fn approvals() {
    let scratch = Scratch::new();
    assert_verdicts(APPROVALS, |line| {
        let approval = approve(line, &scratch.around(), &|_| None);
        approval.map_or_else(|doubt| format!("Silent: {doubt}"), |()| "Approved".to_owned())
    });
}

/// Rows labelled by a model, each with the hook that is to speak or keep silent.
fn assert_labels(rows: &str) {
    let scratch = Scratch::new();
    let wrong = rows.lines().filter(|row| {
        let sample: serde_json::Value = serde_json::from_str(row).expect("a row of JSON");
        let line = sample["command"].as_str().expect("a command");
        let speaks = if sample["hook"] == "permission-handler" {
            approve(line, &scratch.around(), &|_| None).is_ok()
        } else {
            object(line, &scratch.around()).is_some()
        };
        speaks == (sample["expect"] == "silent")
    });
    let wrong: Vec<_> = wrong.collect();
    assert!(wrong.is_empty(), "{} wrong:\n{}", wrong.len(), wrong.join("\n"));
}

#[test]
fn samples() {
    assert_labels(include_str!("../fixtures/samples.jsonl"));
}

#[test]
fn spellings_and_near_misses() {
    assert_labels(include_str!("../fixtures/spellings_and_near_misses.jsonl"));
}

#[test]
fn compound_lines() {
    assert_labels(include_str!("../fixtures/compound_lines.jsonl"));
}
