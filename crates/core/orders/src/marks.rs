//! The characters that stand in a sketch for things that are not plain words.

/// A quotation or a code span.
pub const QUOTE: char = '\u{e000}';
/// A block of code, a line of a log, or a stretch that was not read.
pub const PASTE: char = '\u{e001}';
/// A flag with its value.
pub const FLAG: char = '\u{e002}';
/// The bullet or number of a list item, the hashes of a heading or a diff's minus.
pub const BULLET: char = '\u{e003}';
/// A word that names a mode, or Tenter itself.
pub const KEYWORD: char = '\u{e004}';

/// What lies between two words without parting them.
pub const GAP: [char; 2] = [' ', FLAG];
