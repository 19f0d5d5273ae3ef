//! Brace expansion: `a{b,c}` is the two words `ab` and `ac`.

use crate::syntax::Piece;

/// The words that the first `{a,b}` to close turns `word` into, if it has one.
pub(super) fn split_once<'a>(
    word: &[&'a Piece],
) -> Option<impl DoubleEndedIterator<Item = Vec<&'a Piece>>> {
    let mut open: Vec<Vec<usize>> = Vec::new();
    for (position, piece) in word.iter().enumerate() {
        match (piece, open.last_mut()) {
            (Piece::Brace('{'), _) => open.push(vec![position]),
            (Piece::Brace(','), Some(marks)) => marks.push(position),
            (Piece::Brace('}'), Some(_)) => {
                let mut marks = open.pop()?;
                if marks.len() > 1 {
                    marks.push(position);
                    let before = &word[..marks[0]];
                    let after = &word[position + 1..];
                    return Some((1..marks.len()).map(move |choice| {
                        [before, &word[marks[choice - 1] + 1..marks[choice]], after].concat()
                    }));
                }
            }
            _ => {}
        }
    }
    None
}

/// Whether `pieces` start with a sequence such as `{1..9}`, which is left unexpanded.
pub(super) fn starts_with_sequence(pieces: &[&Piece]) -> bool {
    matches!(pieces, [Piece::Brace('{'), Piece::Bare(range), Piece::Brace('}'), ..] if range.contains(".."))
}
