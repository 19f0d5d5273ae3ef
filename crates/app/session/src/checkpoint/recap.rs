//! The text that Claude gets after a compaction.

use anyhow::Result;
use tenter_config::Config;
use tenter_engine::Loop;
use tenter_orders::Order;
use tenter_text::{clip_middle, code_span, list, one_line};

use super::budget::{Paragraph, Section, WHOLE, fit};
use super::prompts::FOREMOST;
use super::{Checkpoint, overflow};
use crate::OpenSession;

const USUAL_BUDGET: usize = 4000;
/// The client passes this much on whole.
const MAX_BUDGET: usize = 9000;
/// The most of the task and the prompts that is repeated whole. The rest goes to a file.
const MAX_WHOLE_WORDS: usize = 7000;
/// What the other paragraphs get beside those, as far as [`MAX_BUDGET`] allows.
const ROOM_BESIDE_WORDS: usize = 3500;

const OPENING: &str = "Tenter kept this from before the summary.";
const PROMPTS_HEADING: &str = " The user's own words, oldest first:";

impl Checkpoint {
    /// At most 9,000 bytes, or `None` if there is nothing to restore. Where the task or a prompt
    /// does not fit whole, it names a file that holds it.
    pub fn recap(&self, session: &OpenSession) -> Result<Option<String>> {
        let config = &session.workspace.config;
        let latest = session.state.latest_loop()?.map(|stored| stored.run);
        let live = latest.as_ref().filter(|run| run.is_live());
        let roster = session.state.roster()?;
        let agents: Vec<String> =
            roster.running().map(|agent| format!("{} {}", agent.id, agent.title())).collect();
        if self.prompts.kept.is_empty()
            && self.files.is_empty()
            && latest.is_none()
            && agents.is_empty()
        {
            return Ok(None);
        }

        let mut task = live.and_then(task_paragraph);
        let mut prompts = self.prompt_paragraphs(config, live);
        let whole_bytes = keep_whole(task.iter_mut().chain(&mut prompts));
        let budget = (whole_bytes + ROOM_BESIDE_WORDS).clamp(USUAL_BUDGET, MAX_BUDGET);
        let room = budget - OPENING.len() - PROMPTS_HEADING.len();

        // Most important first.
        let mut paragraphs = Vec::new();
        paragraphs.extend(latest.as_ref().map(|run| whole(Section::Loop, run.reminder())));
        if let Some(task) = task {
            paragraphs.extend(if task.floor == WHOLE { None } else { task_file(session, &task) });
            paragraphs.push(task);
        }
        let older_prompts = prompts.split_off(FOREMOST.min(prompts.len()));
        let before_prompts = paragraphs.len();
        paragraphs.extend(listing(Section::Plans, "Plans and first documents", &self.plans.paths));
        paragraphs.extend(prompts);
        paragraphs.extend(session.conversation.transcript_path.as_ref().map(|path| {
            whole(Section::Transcript, format!("Full transcript: {}", path.display()))
        }));
        paragraphs.extend(self.check_paragraph(live));
        paragraphs.extend(listing(Section::Agents, "Running subagents", &agents));
        let files: Vec<_> = self.files.iter().rev().collect();
        paragraphs.extend(listing(Section::Files, "Files changed, latest first", &files));
        paragraphs.extend(older_prompts);

        let mut kept = fit(&paragraphs, room);
        if self.prompts.dropped > 0 || prompt_bytes(&kept) < prompt_bytes(&paragraphs) {
            let pointer = self.prompts_file(session, &paragraphs);
            paragraphs.splice(before_prompts..before_prompts, pointer);
            kept = fit(&paragraphs, room);
        }
        let used: usize = kept.iter().map(|paragraph| paragraph.text.len() + 1).sum();
        if let Some(run) = live.filter(|run| run.is_driving())
            && let Some(mode) = config.mode(&run.terms.mode)
            && used + mode.instructions.len() < room
        {
            kept.push(whole(Section::Instructions, mode.instructions.clone()));
        }

        kept.sort_by_key(|paragraph| paragraph.section);
        let heading = if prompt_bytes(&kept) > 0 { PROMPTS_HEADING } else { "" };
        let body: Vec<String> = kept.into_iter().map(|paragraph| paragraph.text).collect();
        Ok(Some(format!("{OPENING}{heading}\n{}", body.join("\n"))))
    }

    /// Best first. The order that started the live loop is left to the task, and an order whose
    /// loop is over says so.
    fn prompt_paragraphs(&self, config: &Config, live: Option<&Loop>) -> Vec<Paragraph> {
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
        let paragraph = |index: usize| {
            let is_over = tasks[index].is_some() && (live.is_none() || live_order.is_some());
            let note = if is_over { "(this loop is over; do not resume it) " } else { "" };
            Paragraph {
                section: Section::Prompt(index),
                text: format!("> {note}{}", kept[index]),
                floor: if index == 0 { 500 } else { 200 },
            }
        };
        others.map(paragraph).collect()
    }

    /// Writes the prompts among `paragraphs` to a file, and gives the line that names it.
    fn prompts_file(&self, session: &OpenSession, paragraphs: &[Paragraph]) -> Option<Paragraph> {
        let mut prompts: Vec<&Paragraph> = paragraphs.iter().filter(|it| is_prompt(it)).collect();
        prompts.sort_by_key(|prompt| prompt.section);
        let text: String = prompts.iter().flat_map(|prompt| [&prompt.text, "\n\n"]).collect();
        let path = save(session, "tenter-prompts.md", &text)?;
        let others =
            if self.prompts.dropped > 0 { " Still others are in the transcript." } else { "" };
        let line = format!(
            "Some of these words are cut at […] or left out. If the work in hand rests on them, \
             read them in {path} first.{others}"
        );
        Some(whole(Section::PromptsFile, line))
    }

    fn check_paragraph(&self, live: Option<&Loop>) -> Option<Paragraph> {
        let in_loop = live.and_then(|run| run.terms.check.command().zip(run.last_check()));
        let (command, result) = match (in_loop, &self.last_test) {
            (Some((command, run)), _) => {
                (command, format!("{run}. {}", clip_middle(&run.output, 600)))
            }
            (None, Some((command, true))) => (&**command, "passed.".into()),
            (None, Some((command, false))) => (&**command, "failed.".into()),
            (None, None) => return None,
        };
        let text =
            format!("Last check: {} {}", code_span(&one_line(command, 160)), result.trim_end());
        Some(Paragraph { section: Section::Check, text, floor: 250 })
    }
}

fn whole(section: Section, text: String) -> Paragraph {
    Paragraph { section, text, floor: WHOLE }
}

fn listing(section: Section, label: &str, items: &[impl AsRef<str>]) -> Option<Paragraph> {
    let (floor, most) = match section {
        Section::Plans => (WHOLE, 600),
        Section::Files => (300, 900),
        _ => (250, 500),
    };
    let text = format!("{label}: {}", list(items, most));
    (!items.is_empty()).then_some(Paragraph { section, text, floor })
}

fn task_paragraph(run: &Loop) -> Option<Paragraph> {
    let task = &run.terms.task;
    let text = format!("The loop's task: {task}");
    (!task.is_empty()).then_some(Paragraph { section: Section::Task, text, floor: 500 })
}

/// Writes the task to a file, and gives the line that names it.
fn task_file(session: &OpenSession, task: &Paragraph) -> Option<Paragraph> {
    let path = save(session, "tenter-task.md", &task.text)?;
    let line = format!(
        "That is only the start and the end of the task. Read all of it in {path} before you go on."
    );
    Some(whole(Section::TaskFile, line))
}

/// Marks as many of `paragraphs` as there is room for as not to be cut, and gives their bytes.
fn keep_whole<'a>(paragraphs: impl Iterator<Item = &'a mut Paragraph>) -> usize {
    let mut bytes = 0;
    for paragraph in paragraphs {
        if bytes + paragraph.text.len() <= MAX_WHOLE_WORDS {
            bytes += paragraph.text.len();
            paragraph.floor = WHOLE;
        }
    }
    bytes
}

/// The path of the file that now holds `text`. Without it, the recap is still worth giving.
fn save(session: &OpenSession, name: &str, text: &str) -> Option<String> {
    let path = session.workspace.store.attempt(overflow::write(session, name, text))?;
    Some(path.display().to_string())
}

fn is_prompt(paragraph: &Paragraph) -> bool {
    matches!(paragraph.section, Section::Prompt(_))
}

fn prompt_bytes(paragraphs: &[Paragraph]) -> usize {
    paragraphs.iter().filter(|it| is_prompt(it)).map(|prompt| prompt.text.len()).sum()
}
