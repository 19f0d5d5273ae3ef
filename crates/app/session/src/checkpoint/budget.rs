//! Fits parts of a text into a number of bytes.

use tenter_text::clip_middle;

/// A paragraph.
pub(crate) struct Part {
    /// Where it stands in the text.
    pub position: usize,
    pub text: String,
    /// It is left out rather than cut below this.
    pub floor: usize,
}

/// `parts` come most important first. Each gets its floor while there is room; then each in turn
/// grows towards its whole.
pub(crate) fn fit(parts: Vec<Part>, budget: usize) -> Vec<Part> {
    let mut room = budget;
    let mut kept: Vec<Part> = Vec::new();
    for part in parts {
        let floor = part.floor.min(part.text.len());
        if let Some(left) = room.checked_sub(floor + 1) {
            room = left;
            kept.push(Part { floor, ..part });
        }
    }
    for part in &mut kept {
        let extra = (part.text.len() - part.floor).min(room);
        room -= extra;
        part.text = clip_middle(&part.text, part.floor + extra).into_owned();
    }
    kept.sort_by_key(|part| part.position);
    kept
}
