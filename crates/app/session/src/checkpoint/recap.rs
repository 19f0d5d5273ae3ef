//! The text that Claude gets after a compaction.

use crate::OpenSession;
use anyhow::Result;
use tenter_config::Config;
use tenter_engine::Loop;
use tenter_orders::Order;
use tenter_text::{code_span, list, one_line, printable};

use crate::checkpoint::Checkpoint;
use crate::checkpoint::budget::{Part, fit};

const BUDGET: usize = 4000;
/// For the lines that are added once it is known what fits.
const RESERVED: usize = 200;
const WHOLE: usize = usize::MAX;

/// The order of the text. Prompts take the positions from `PROMPTS` to `TASK`.
const PROMPTS: usize = 0;
const TASK: usize = 1000;
const LOOP: usize = 1001;
const INSTRUCTIONS: usize = 1002;
const CHECK: usize = 1003;
const AGENTS: usize = 1004;
const FILES: usize = 1005;
const TRANSCRIPT: usize = 1006;

impl Checkpoint {
    /// At most 4 KB, or `None` if there is nothing to restore. The mode's standing instructions
    /// give way first, then older prompts; every other part keeps at least its beginning and end.
    pub fn recap(&self, session: &OpenSession) -> Result<Option<String>> {
        let config = &session.workspace.config;
        let latest = session.state.latest_loop()?.map(|stored| stored.run);
        let live = latest.as_ref().filter(|run| run.is_live());
        let agents: Vec<String> = session
            .state
            .roster()?
            .running()
            .map(|agent| format!("{} {}", agent.id, agent.title()))
            .collect();
        if self.prompts.kept.is_empty()
            && self.files.is_empty()
            && latest.is_none()
            && agents.is_empty()
        {
            return Ok(None);
        }

        let mut parts = Vec::new();
        let mut add = |position, floor, text: Option<String>| {
            parts.extend(text.map(|text| Part { position, text, floor }));
        };
        let task = live.map(|run| &run.terms.task).filter(|task| !task.is_empty());
        add(LOOP, WHOLE, latest.as_ref().map(Loop::reminder));
        add(TASK, 900, task.map(|task| format!("The loop's task: {task}")));
        let path = session
            .conversation
            .transcript_path
            .as_ref()
            .map(|path| printable(&path.to_string_lossy()));
        add(TRANSCRIPT, WHOLE, path.map(|path| format!("Full transcript: {path}")));
        let mut prompts = self.prompt_parts(config, live).into_iter();
        prompts.by_ref().take(2).for_each(|part| add(part.position, part.floor, Some(part.text)));
        add(CHECK, 250, self.check_line(live));
        add(
            AGENTS,
            250,
            (!agents.is_empty()).then(|| format!("Running subagents: {}", list(&agents, 500))),
        );
        let files: Vec<_> = self.files.iter().rev().collect();
        add(
            FILES,
            300,
            (!files.is_empty())
                .then(|| format!("Files changed, latest first: {}", list(&files, 900))),
        );
        prompts.for_each(|part| add(part.position, part.floor, Some(part.text)));

        let mut kept = fit(parts, BUDGET - RESERVED);
        let size: usize = kept.iter().map(|part| part.text.len() + 1).sum();
        let mode = live.filter(|run| run.is_driving()).and_then(|run| config.mode(&run.terms.mode));
        if let Some(mode) = mode.filter(|mode| size + mode.instructions.len() < BUDGET - RESERVED) {
            kept.push(Part {
                position: INSTRUCTIONS,
                text: mode.instructions.clone(),
                floor: WHOLE,
            });
            kept.sort_by_key(|part| part.position);
        }
        let shown = kept.iter().filter(|part| part.position < TASK).count();
        let is_partial = self.prompts.dropped > 0
            || shown + usize::from(task.is_some()) < self.prompts.kept.len();
        let heading = match (shown, is_partial) {
            (0, _) => "",
            (_, false) => " The user's own words, oldest first:",
            (_, true) => " The user's own words, oldest first (others are in the transcript):",
        };
        let body: Vec<String> = kept.into_iter().map(|part| part.text).collect();
        Ok(Some(format!("Tenter kept this from before the summary.{heading}\n{}", body.join("\n"))))
    }

    /// Best first. The order that started the live loop is left to the task, and an order whose
    /// loop is over says so.
    fn prompt_parts(&self, config: &Config, live: Option<&Loop>) -> Vec<Part> {
        let kept = &self.prompts.kept;

        let task_in = |text: &str| match crate::prompts::order_in(config, text) {
            Some(Order::Start { request, .. }) => request.ok().map(|request| request.task),
            _ => None,
        };
        let tasks: Vec<Option<String>> = kept.iter().map(|text| task_in(text)).collect();
        let live_order = live.and_then(|run| {
            let opening = &run.terms.task[..run.terms.task.floor_char_boundary(40)];
            tasks
                .iter()
                .rposition(|task| task.as_ref().is_some_and(|task| task.starts_with(opening)))
        });
        let others = self.prompts.by_worth().into_iter().filter(|&index| Some(index) != live_order);
        others
            .map(|index| {
                let note = if tasks[index].is_some() && (live.is_none() || live_order.is_some()) {
                    "(this loop is over; do not resume it) "
                } else {
                    ""
                };
                let floor = if index == 0 { 800 } else { 300 };
                Part { position: PROMPTS + index, text: format!("> {note}{}", kept[index]), floor }
            })
            .collect()
    }

    fn check_line(&self, live: Option<&Loop>) -> Option<String> {
        if let Some((command, run)) =
            live.and_then(|run| run.terms.check.command().zip(run.last_check()))
        {
            let output = tenter_text::clip_middle(&run.output, 600);
            return Some(
                format!("Last check: {} {run}. {output}", code_span(&one_line(command, 100)))
                    .trim_end()
                    .into(),
            );
        }
        let (command, passed) = self.last_test.as_ref()?;
        Some(format!(
            "Last check: {} {}.",
            code_span(&one_line(command, 160)),
            if *passed { "passed" } else { "failed" }
        ))
    }
}
