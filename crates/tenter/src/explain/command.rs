//! `tenter explain --command`: what each of the two hooks would say to a line.

use clap::builder::styling::Style;
use serde_json::{Value, json};
use tenter_guard::Severity;
use tenter_runtime::Context;
use tenter_session::commands::{Approval, JudgedCall, PermissionPrompt, approve_in, object_in};

use super::silenced;
use crate::output::{BAD, GOOD, NOTE, Output};

const ENFORCER: &str = "pre-tool-enforcer";
const APPROVER: &str = "permission-handler";

struct Answer {
    style: Style,
    verdict: &'static str,
    reason: String,
    rule: Option<String>,
}

impl Answer {
    fn new(style: Style, verdict: &'static str, reason: impl Into<String>) -> Self {
        Self { style, verdict, reason: reason.into(), rule: None }
    }

    fn json(&self) -> Value {
        json!({"verdict": self.verdict, "reason": self.reason, "rule": self.rule})
    }
}

pub fn explain(context: &Context, line: &str) -> Output {
    let answer_of = |hook, ask: fn(&Context, &str) -> Answer| match silenced(context, hook) {
        Some(off) => Answer::new(NOTE, "silent", format!("the hook {off}")),
        None => ask(context, line),
    };
    let enforcer = answer_of(ENFORCER, objection);
    let approver = answer_of(APPROVER, approval);
    let mut output = Output::new(json!({ENFORCER: enforcer.json(), APPROVER: approver.json()}));
    for (hook, Answer { style, verdict, reason, rule }) in
        [(ENFORCER, enforcer), (APPROVER, approver)]
    {
        output.styled(style, format!("{hook:18}  {verdict:6}"), format!("  {reason}"));
        if let Some(rule) = rule {
            output.line(format!("{:18}  rule    {}", "", tenter_text::one_line(&rule, 200)));
        }
    }
    output
}

fn objection(context: &Context, line: &str) -> Answer {
    let Some(objection) = object_in(context, JudgedCall::default(), line.into()) else {
        return Answer::new(GOOD, "silent", "it does nothing that is known to be destructive");
    };
    let answer = match objection.severity {
        Severity::Deny => Answer::new(BAD, "deny", objection.to_string()),
        Severity::Ask => Answer::new(NOTE, "ask", objection.to_string()),
    };
    Answer { rule: Some(objection.rule), ..answer }
}

fn approval(context: &Context, line: &str) -> Answer {
    match approve_in(context, PermissionPrompt { line, ..PermissionPrompt::default() }) {
        Ok(Approval::OwnRules) => {
            Answer::new(GOOD, "allow", "your own rules allow the command in `tenter check`")
        }
        Ok(Approval::Trust) => Answer::new(
            GOOD,
            "allow",
            "the project is trusted, and every part is a test, build, lint, query or filter",
        ),
        Err(doubt) => Answer::new(NOTE, "silent", doubt.to_string()),
    }
}
