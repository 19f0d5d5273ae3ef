//! Fits the paragraphs of the recap into a number of bytes.

use tenter_text::clip_middle;

/// The floor of a paragraph that is given whole or not at all.
pub(super) const WHOLE: usize = usize::MAX;

/// What a paragraph is about, in the order of the text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Section {
    /// The kept prompt with this index.
    Prompt(usize),
    PromptsFile,
    Task,
    TaskFile,
    Loop,
    Instructions,
    Check,
    Agents,
    Plans,
    Files,
    Transcript,
}

pub(super) struct Paragraph {
    pub section: Section,
    pub text: String,
    /// It is left out rather than cut below this.
    pub floor: usize,
}

/// `paragraphs` come most important first. Each gets its floor while there is room; then each in
/// turn grows towards its whole. Each takes one more byte, for its line break.
pub(super) fn fit(paragraphs: &[Paragraph], budget: usize) -> Vec<Paragraph> {
    let mut room = budget;
    let mut admitted = Vec::new();
    for paragraph in paragraphs {
        let floor = paragraph.floor.min(paragraph.text.len());
        if let Some(left) = room.checked_sub(floor + 1) {
            room = left;
            admitted.push((paragraph, floor));
        }
    }
    let grow = |(paragraph, floor): (&Paragraph, usize)| {
        let extra = (paragraph.text.len() - floor).min(room);
        room -= extra;
        let text = clip_middle(&paragraph.text, floor + extra).into_owned();
        Paragraph { text, ..*paragraph }
    };
    admitted.into_iter().map(grow).collect()
}
