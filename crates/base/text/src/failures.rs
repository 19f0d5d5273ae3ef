//! Tells whether two failures are the same one.

use crate::{digest, listed};

const TIME_UNITS: &str = "ms s sec secs seconds µs ns";
/// A number before one of these is a count, however large.
const COUNTED: &str = "error errors warning warnings problems issues failed failing failures \
                       passed passing tests remaining left";

/// A digest of `output` without what differs from run to run: times, addresses, process ids,
/// temporary paths and line numbers. Names and counts stay, because 2 failures after 3 are progress.
pub fn failure_digest(output: &str) -> String {
    let words: Vec<&str> = output
        .split(|c: char| c.is_whitespace() || "(),[]=".contains(c))
        .filter(|word| !word.is_empty())
        .collect();
    let neighbour = |index: Option<usize>| {
        index
            .and_then(|index| words.get(index))
            .map_or("", |word| word.trim_end_matches(['.', ':']))
    };
    let steady = words.iter().enumerate().filter(|(index, word)| {
        !varies(neighbour(index.checked_sub(1)), word, neighbour(Some(index + 1)))
    });
    digest(steady.map(|(_, word)| without_line_number(word)).collect::<Vec<_>>().join(" "))
}

fn varies(before: &str, word: &str, after: &str) -> bool {
    if word.contains("/tmp") || word.contains("/var/folders/") || word.starts_with("0x") {
        return true;
    }
    if !word.starts_with(|c: char| c.is_ascii_digit()) {
        return false;
    }
    let unit = word.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
    let is_time = listed(TIME_UNITS, unit.trim_end_matches('.'))
        || listed(TIME_UNITS, after)
        || before.starts_with("duration");
    let is_long = word.bytes().filter(u8::is_ascii_digit).count() > 3;
    let is_count = word.bytes().all(|byte| byte.is_ascii_digit()) && listed(COUNTED, after);
    is_time || listed("line pid", before) || (is_long && !is_count)
}

/// `src/lib.rs:12:5:` becomes `src/lib.rs`.
fn without_line_number(word: &str) -> &str {
    let file = word.trim_end_matches(|c: char| c.is_ascii_digit() || c == ':');
    if file.contains('.') && word[file.len()..].starts_with(':') { file } else { word }
}

#[cfg(test)]
mod tests {
    use super::failure_digest;

    #[test]
    fn times_addresses_and_places_do_not_make_a_new_failure() {
        for (first, second) in [
            ("1 failed in 0.12s", "1 failed in 1.07s"),
            ("took 12 ms", "took 340 ms"),
            ("# duration_ms 9.1", "# duration_ms 12"),
            ("<Cart at 0xab1f>", "<Cart at 0x7f3a9c>"),
            ("2027-01-02 03:04:05 failed", "2027-01-02 03:04:59 failed"),
            ("pid=87 died", "pid=912 died"),
            ("panicked at src/lib.rs:3:14:", "panicked at src/lib.rs:4:14:"),
            ("File \"a.py\", line 7", "File \"a.py\", line 8"),
        ] {
            assert_eq!(failure_digest(first), failure_digest(second), "{first}");
        }
    }

    #[test]
    fn names_and_counts_do() {
        for (first, second) in [
            ("3 failed", "2 failed"),
            ("Found 1204 errors.", "Found 1100 errors."),
            ("test_a1 failed", "test_a2 failed"),
            ("left: 1", "left: 4"),
        ] {
            assert_ne!(failure_digest(first), failure_digest(second), "{first}");
        }
    }
}
