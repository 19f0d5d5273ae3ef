//! Lines with known verdicts.

use tenter_guard::{AskRules, approve, object};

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
        assert!(objection.reason.len() < 300 && !objection.reason.contains(char::is_control));
        format!("{:?}: {}", objection.severity, objection.reason)
    });
}

#[test]
fn approvals() {
    let scratch = Scratch::new();
    assert_verdicts(APPROVALS, |line| {
        let approval = approve(line, &scratch.around(), &AskRules::default());
        approval.map_or_else(|doubt| format!("Silent: {doubt}"), |()| "Approved".to_owned())
    });
}

#[test]
fn samples() {
    let scratch = Scratch::new();
    for row in include_str!("../fixtures/samples.jsonl").lines() {
        let sample: serde_json::Value = serde_json::from_str(row).unwrap();
        let line = sample["command"].as_str().unwrap();
        let speaks = if sample["hook"] == "permission-handler" {
            approve(line, &scratch.around(), &AskRules::default()).is_ok()
        } else {
            object(line, &scratch.around()).is_some()
        };
        assert_eq!(speaks, sample["expect"] != "silent", "{row}");
    }
}
