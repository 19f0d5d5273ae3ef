//! Reads a `prd.json`: user stories with a priority and a `passes` flag.

use std::fmt::Write;

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use crate::{BadPlan, Mistake, Source, Task};

#[derive(Deserialize)]
struct Prd<'a> {
    #[serde(borrow, rename = "userStories", alias = "stories", alias = "tasks")]
    stories: Vec<&'a RawValue>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Story<'a> {
    id: Option<Value>,
    title: String,
    description: String,
    acceptance_criteria: Vec<String>,
    notes: Option<String>,
    priority: Option<Value>,
    #[serde(borrow)]
    passes: Option<&'a RawValue>,
    #[serde(alias = "depends_on", alias = "dependencies")]
    depends_on: Option<Vec<Value>>,
    parallel: bool,
    check: Option<String>,
    #[serde(alias = "may_edit")]
    may_edit: Vec<String>,
}

pub(crate) fn read(source: &Source) -> Result<Vec<Task>, BadPlan> {
    if source.content().trim().is_empty() {
        return Ok(Vec::new());
    }
    let prd: Prd = parse(source, source.content())?;
    prd.stories
        .iter()
        .map(|raw| Ok(parse::<Story>(source, raw.get())?.into_task(source, raw.get())))
        .collect()
}

fn parse<'a, T: Deserialize<'a>>(source: &Source, part: &'a str) -> Result<T, BadPlan> {
    serde_json::from_str(part).map_err(|error| {
        let message = error.to_string();
        let cause = message.rsplit_once(" at line ").map_or(message.as_str(), |(cause, _)| cause);
        BadPlan {
            line: source.line_of(part) + error.line().saturating_sub(1),
            mistake: Mistake::Json(cause.into()),
        }
    })
}

impl Story<'_> {
    fn into_task(self, source: &Source, raw: &str) -> Task {
        let span = source.span_of(raw);
        let mut text = format!("{}\n\n{}\n", self.title, self.description);
        for criterion in &self.acceptance_criteria {
            let _ = write!(text, "\n- It is accepted only if: {criterion}");
        }
        text.extend(self.notes.iter().flat_map(|notes| ["\n\n", notes]));
        let title = if self.title.trim().is_empty() { &self.description } else { &self.title };
        let tick = match self.passes {
            Some(passes) => (source.span_of(passes.get()), "true"),
            None => {
                match raw.rfind("\"passes\"").and_then(|key| Some(key + raw[key..].find("null")?)) {
                    Some(null) => (span.start + null..span.start + null + "null".len(), "true"),
                    None => (span.start + 1..span.start + 1, "\"passes\": true, "),
                }
            }
        };
        Task {
            line: source.line_of(raw),
            label: self.id.as_ref().map(name),
            title: title.split_whitespace().collect::<Vec<_>>().join(" "),
            text: text.trim().into(),
            is_done: self.passes.is_some_and(|passes| passes.get() == "true"),
            check: self.check.filter(|check| !check.trim().is_empty()),
            may_edit: self.may_edit,
            is_parallel: self.parallel,
            depends_on: self.depends_on.map(|names| names.iter().map(name).collect()),
            rank: self
                .priority
                .and_then(|priority| name(&priority).parse().ok())
                .unwrap_or(i64::MAX),
            ticks: vec![tick],
            span,
            ..Task::default()
        }
    }
}

/// Ids are written as strings and as numbers.
fn name(id: &Value) -> String {
    id.as_str().map_or_else(|| id.to_string(), String::from)
}
