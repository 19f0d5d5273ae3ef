//! Turns rows into entries, pairing each tool call with its result.

use std::collections::VecDeque;
use std::path::PathBuf;

use chrono::{DateTime, Utc};
use hook_contract::mend_surrogates;

use memchr::memmem::Finder;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;

use crate::transcript::row::{Block, Row};
use crate::transcript::{Entry, Outcome, Topic};

/// More calls than one reply can hold. Older ones will never get their result.
const MAX_OPEN_CALLS: usize = 64;

struct OpenCall {
    id: String,
    offset: u64,
    action: Action,
}

enum Action {
    Edit(PathBuf),
    Run { command: String, cwd: Option<PathBuf>, in_background: bool, at: Option<DateTime<Utc>> },
    Ask,
}

pub(crate) struct Scanner<'a> {
    topics: &'a [Topic],
    /// A row without any of these is on none of the topics. A word with both its quotes cannot
    /// occur inside a JSON string.
    marks: Vec<Finder<'static>>,
    result_mark: Finder<'static>,
    open_calls: VecDeque<OpenCall>,
    /// When the latest result came.
    last_end: Option<DateTime<Utc>>,
}

impl<'a> Scanner<'a> {
    pub fn new(topics: &'a [Topic]) -> Self {
        let marks = topics.iter().flat_map(|topic| match topic {
            Topic::Prompts => &[r#""user""#, r#""queued_command""#, r#""AskUserQuestion""#][..],
            Topic::Calls => &[r#""tool_use""#],
            Topic::Edits => &[r#""file_path""#, r#""notebook_path""#],
            Topic::Commands => &[r#""Bash""#],
            Topic::Usage => &[r#""usage""#, r#""compact_boundary""#],
            Topic::Queue => &[r#""queue-operation""#],
        });
        let (marks, result_mark) =
            (marks.map(Finder::new).collect(), Finder::new(r#""tool_use_id""#));
        Self { topics, marks, result_mark, open_calls: VecDeque::new(), last_end: None }
    }

    /// The offset of the first call at or after `floor` that has no result yet.
    pub fn oldest_open_call(&self, floor: u64) -> Option<u64> {
        self.open_calls.iter().map(|call| call.offset).find(|&offset| offset >= floor)
    }

    pub fn read(&mut self, offset: u64, line: &mut [u8], visit: &mut impl FnMut(Entry)) {
        let is_wanted = match self.result_mark.find(line) {
            Some(_) => !self.open_calls.is_empty(),
            None => self.marks.iter().any(|mark| mark.find(line).is_some()),
        };
        if !is_wanted {
            return;
        }
        mend_surrogates(line);
        let Some(row) =
            str::from_utf8(line).ok().and_then(|line| serde_json::from_str::<Row>(line).ok())
        else {
            return;
        };
        for block in &row.message.content.0 {
            match (row.kind, block.kind) {
                ("assistant", "tool_use") => self.call(offset, &row, block, visit),
                ("user", "tool_result") => self.result(&row, block, visit),
                _ => {}
            }
        }
        match (row.kind, row.operation.or(row.subtype)) {
            ("user" | "attachment", _) if self.wants(Topic::Prompts) => {
                if let Some(text) = row.prompt().and_then(as_typed) {
                    visit(Entry::Prompt { text: &text, at: row.time() });
                }
            }
            // The client writes API errors as replies without tokens.
            ("assistant", _) if self.wants(Topic::Usage) && row.message.usage.total() > 0 => {
                visit(Entry::Reply {
                    id: row.message.id,
                    tokens: row.message.usage.total(),
                    is_copy: row.is_copy(),
                });
            }
            ("system", Some("compact_boundary")) if self.wants(Topic::Usage) => {
                visit(Entry::Compacted);
            }
            ("queue-operation", Some(operation)) if self.wants(Topic::Queue) => {
                let text = &row.content.text();
                visit(match operation {
                    "enqueue" => Entry::Queued(text),
                    "dequeue" => Entry::Dequeued,
                    _ => Entry::Withdrawn(text),
                });
            }
            _ => {}
        }
    }

    fn wants(&self, topic: Topic) -> bool {
        self.topics.contains(&topic)
    }

    fn call(&mut self, offset: u64, row: &Row, call: &Block, visit: &mut impl FnMut(Entry)) {
        if self.wants(Topic::Calls) {
            visit(Entry::Called);
        }
        let input = &call.input.0;
        let action = match call.name {
            "Write" | "Edit" | "MultiEdit" | "NotebookEdit" if self.wants(Topic::Edits) => {
                parse(input.file_path).map(Action::Edit)
            }
            "AskUserQuestion" if self.wants(Topic::Prompts) => Some(Action::Ask),
            "Bash" if self.wants(Topic::Commands) => {
                let cwd = (!row.cwd.is_empty()).then(|| PathBuf::from(&*row.cwd));
                let in_background = parse(input.run_in_background) == Some(true);
                parse(input.command).map(|command| Action::Run {
                    command,
                    cwd,
                    in_background,
                    at: row.time(),
                })
            }
            _ => None,
        };
        self.open_calls.extend(action.map(|action| OpenCall {
            id: call.id.into(),
            offset,
            action,
        }));
        if self.open_calls.len() > MAX_OPEN_CALLS {
            self.open_calls.pop_front();
        }
    }

    fn result(&mut self, row: &Row, result: &Block, visit: &mut impl FnMut(Entry)) {
        let index = self.open_calls.iter().position(|call| call.id == result.id);
        let failed = result.is_error == Some(true);
        let previous_end = std::mem::replace(&mut self.last_end, row.time());
        match index.and_then(|index| self.open_calls.remove(index)).map(|call| call.action) {
            Some(Action::Edit(file)) if !failed => visit(Entry::Edited(&file)),
            Some(Action::Ask) if !failed => {
                for (question, answer) in &row.tool_use_result.0.answers.0 {
                    let answer = answer.as_str().map_or_else(|| answer.to_string(), String::from);
                    visit(Entry::Prompt {
                        text: &format!("(asked \"{question}\") {answer}"),
                        at: row.time(),
                    });
                }
            }
            Some(Action::Run { command, cwd, in_background, at }) => {
                let outcome = match row.tool_denial_kind {
                    Some(_) => Outcome::Refused,
                    None if failed => Outcome::Failed,
                    None if in_background || row.tool_use_result.0.background_task_id.is_some() => {
                        Outcome::Background
                    }
                    None if row.tool_use_result.0.exited_with_zero() => Outcome::Succeeded,
                    None => Outcome::Unclear,
                };
                // The calls of one reply run one after another.
                let during = at.max(previous_end).zip(self.last_end);
                visit(Entry::Ran { command: &command, cwd: cwd.as_deref(), outcome, during });
            }
            _ => {}
        }
    }
}

fn parse<T: DeserializeOwned>(json: Option<&RawValue>) -> Option<T> {
    serde_json::from_str(json?.get()).ok()
}

/// Undoes the client's markup for a slash command, and drops what it says for itself.
fn as_typed(text: String) -> Option<String> {
    let inside = |tag: &str| {
        Some(text.split_once(&format!("<{tag}>"))?.1.rsplit_once(&format!("</{tag}>"))?.0)
    };
    if text.starts_with("<command-") {
        // Only commands that reach the model begin with their message.
        let name = inside("command-name").filter(|_| text.starts_with("<command-message>"))?;
        return Some(
            format!("{name} {}", inside("command-args").unwrap_or_default()).trim_end().into(),
        );
    }
    let is_clients = ["<local-command-", "<bash-", "[Request interrupted"]
        .iter()
        .any(|mark| text.starts_with(mark));
    (!is_clients && !text.trim().is_empty()).then_some(text)
}
