//! The answer to a prompt.

use std::fmt;

use crate::request::{BadOption, Request};

/// What the session's loop is doing when a prompt arrives.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LoopState {
    /// There is none, or it has ended.
    Absent,
    /// It runs, waits for a task or is paused.
    Live,
    /// It waits for the user, whose next prompt would set it going.
    AwaitsAnswer,
}

/// What a prompt asks of Tenter, and why it was read so.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Reading<'a> {
    /// What it asks.
    pub answer: Answer<'a>,
    /// Why.
    pub reason: Reason,
}

/// The three answers to a prompt.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Answer<'a> {
    /// It gives this order.
    Order(Order<'a>),
    /// It may give an order.
    Doubt(Doubt<'a>),
    /// It gives none: a keyword, if it holds one, is only talked about.
    Mention,
}

/// Something the user told Tenter to do.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Order<'a> {
    /// Start a mode.
    Start {
        /// The mode's name.
        mode: &'a str,
        /// What to do, or why nothing may start.
        request: Result<Request, BadOption>,
    },
    /// End the loop.
    Cancel {
        /// The mode that was named, if any.
        mode: Option<&'a str>,
    },
    /// Carry on with the loop.
    Resume {
        /// The mode that was named, if any.
        mode: Option<&'a str>,
    },
    /// Say what is running.
    Status,
}

/// Something the user may have told Tenter to do.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Doubt<'a> {
    /// Start a mode.
    Start {
        /// The mode's name.
        mode: &'a str,
        /// The task and options, as they would follow the mode's slash command.
        arguments: String,
    },
    /// Stop the live loop.
    Stop,
}

/// Why a prompt was read as it was. It is shown as one sentence, which repeats nothing of the prompt.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reason {
    /// It is one of Tenter's slash commands.
    SlashCommand,
    /// It is `/tenter:start` without a mode.
    ModeMissing,
    /// It is a slash command that Tenter does not know.
    OtherSlashCommand,
    /// A machine wrote it, as the caller has found.
    Relayed,
    /// It begins `remember:`.
    Note,
    /// It holds no keyword, and does not ask to stop.
    NoKeyword,
    /// The keyword is in code, a quotation, a paste or a longer word.
    NotInProse,
    /// The keyword is talked about.
    TalkedAbout,
    /// Keywords start nothing here.
    SlashOnly,
    /// The words fit both an order and a remark.
    Ambiguous,
    /// The keyword comes before a task.
    BeforeTask,
    /// The keyword comes after a task.
    AfterTask,
    /// The keyword names the means of doing a task, as in "use ralph to".
    MeansOfTask,
    /// It asks to stop.
    AsksToStop,
    /// It may ask to stop.
    MayAskToStop,
    /// It asks to go on.
    AsksToResume,
}

impl<'a> Reading<'a> {
    /// The order, if the prompt surely gives one.
    pub fn into_order(self) -> Option<Order<'a>> {
        match self.answer {
            Answer::Order(order) => Some(order),
            Answer::Doubt(_) | Answer::Mention => None,
        }
    }

    pub(crate) fn order(order: Order<'a>, reason: Reason) -> Self {
        Self { answer: Answer::Order(order), reason }
    }

    pub(crate) fn doubt(doubt: Doubt<'a>, reason: Reason) -> Self {
        Self { answer: Answer::Doubt(doubt), reason }
    }

    pub(crate) fn mention(reason: Reason) -> Self {
        Self { answer: Answer::Mention, reason }
    }
}

impl Reason {
    /// Whether a keyword was seen and passed over.
    pub fn concerns_keyword(self) -> bool {
        matches!(self, Self::NotInProse | Self::TalkedAbout | Self::SlashOnly)
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::SlashCommand => "The prompt is one of Tenter's slash commands.",
            Self::ModeMissing => "The slash command names no mode.",
            Self::OtherSlashCommand => "The slash command is not Tenter's.",
            Self::Relayed => "The prompt was relayed by a machine, and only the user gives orders.",
            Self::Note => "The prompt is a note to remember.",
            Self::NoKeyword => "No keyword stands where an order could.",
            Self::NotInProse => "The keyword is in code, a quotation, a paste or a longer word.",
            Self::TalkedAbout => "The keyword is mentioned, but not as an order.",
            Self::SlashOnly => "That word starts nothing by itself; a slash command is needed.",
            Self::Ambiguous => "The words fit both an order and a remark.",
            Self::BeforeTask => "The keyword comes before a task.",
            Self::AfterTask => "The keyword comes after a task.",
            Self::MeansOfTask => "The keyword names the means of doing a task.",
            Self::AsksToStop => "The prompt asks to stop.",
            Self::MayAskToStop => "The prompt may ask to stop.",
            Self::AsksToResume => "The prompt asks to go on.",
        })
    }
}
