//! Splits a file that is still being written into whole lines.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;

use serde::de::IgnoredAny;

/// Longer rows are passed over without being held in memory.
pub const MAX_LINE: usize = 16 << 20;
const BLOCK: u64 = 128 << 10;

/// Visits each line in `range` with its offset, and gives the offset after the last one. A
/// half-written last line is left for the next scan.
pub(crate) fn each(
    mut file: &File,
    range: Range<u64>,
    mut visit: impl FnMut(u64, &mut [u8]),
) -> io::Result<u64> {
    file.seek(SeekFrom::Start(range.start))?;
    let mut source = file.take(range.end.saturating_sub(range.start));
    let mut buffer =
        Vec::with_capacity(source.limit().min(2 * BLOCK).try_into().unwrap_or_default());
    // `buffer` begins at `offset`, with the start of a line unless that line is being passed over.
    let (mut offset, mut is_passing_over) = (range.start, false);
    loop {
        let mut searched = buffer.len();
        if source.by_ref().take(BLOCK).read_to_end(&mut buffer)? == 0 {
            break;
        }
        let mut start = 0;
        while let Some(end) =
            memchr::memchr(b'\n', &buffer[searched..]).map(|found| searched + found)
        {
            if !is_passing_over {
                visit(offset + start as u64, &mut buffer[start..end]);
            }
            (start, searched, is_passing_over) = (end + 1, end + 1, false);
        }
        if is_passing_over || buffer.len() - start > MAX_LINE {
            (start, is_passing_over) = (buffer.len(), true);
        }
        buffer.drain(..start);
        offset += start as u64;
    }
    if serde_json::from_slice::<IgnoredAny>(&buffer).is_ok() {
        visit(offset, &mut buffer);
        offset += buffer.len() as u64;
    }
    Ok(offset)
}
