//! The examples in Rust's documentation comments, which are tests.

use std::collections::HashSet;
use std::ops::Range;

use tenter_text::listed;

use super::syntax::{MAX_DEPTH, items};
use crate::tokens::{Kind, Token, extent, outermost, spelling};
use crate::versions::Change;

/// One run of documentation comments.
struct Comment {
    /// The keyword and name of what it documents.
    owner: String,
    range: Range<usize>,
    /// The examples in it that rustdoc compiles.
    examples: Vec<String>,
}

impl Comment {
    /// The comment of `lines`. An empty one is at `position`.
    fn new(owner: String, lines: &[Token], position: usize) -> Self {
        let range = if lines.is_empty() { position..position } else { extent(lines) };
        Self { owner, range, examples: examples(lines) }
    }
}

/// A comment, which may be empty, for the file and for each item.
fn comments(tokens: &[Token]) -> Vec<Comment> {
    let own = outermost(tokens).map(|rest| rest[0]).filter(|it| it.text.starts_with("//!"));
    let mut comments = vec![Comment::new("//!".to_owned(), &own.collect::<Vec<_>>(), 0)];
    let mut waiting = vec![(tokens, 0)];
    while let Some((tokens, depth)) = waiting.pop() {
        for item in items(tokens) {
            let before = item.whole[..item.whole.len() - item.code.len()].iter().copied();
            let lines: Vec<_> = before.filter(|it| it.kind == Kind::Documentation).collect();
            let words = item.code.iter().take(4).take_while(|it| it.kind == Kind::Word).count();
            comments.push(Comment::new(spelling(&item.code[..words]), &lines, item.whole[0].start));
            if let Some(members) = item.members()
                && depth < MAX_DEPTH
            {
                waiting.push((members, depth + 1));
            }
        }
    }
    comments
}

fn examples(comment: &[Token]) -> Vec<String> {
    let mut examples = Vec::new();
    let mut lines = comment.iter().map(|line| line.text[3..].trim());
    while let Some(attributes) = lines.find_map(|line| line.strip_prefix("```")) {
        let code = lines.by_ref().take_while(|line| !line.starts_with("```"));
        let code: String =
            code.filter(|it| !it.starts_with("//")).flat_map(str::split_whitespace).collect();
        let is_rust = |it: &str| {
            listed("rust should_panic no_run compile_fail", it) || it.starts_with("edition")
        };
        if attributes.split([',', ' ']).filter(|it| !it.is_empty()).all(is_rust) {
            examples.push(attributes.replace("rust", "") + &code);
        }
    }
    examples
}

/// The edits that put back each comment of which an example is gone.
pub(super) fn starting_examples(
    change: &Change,
    start: &[Token],
    now: &[Token],
) -> Vec<(Range<usize>, String)> {
    let mut now = comments(now);
    let kept: HashSet<_> = now.iter().flat_map(|it| it.examples.clone()).collect();
    let start = comments(start);
    let old: HashSet<_> = start.iter().flat_map(|it| &it.examples).collect();
    // Of several items with one name, the one with a new example is the one that changed.
    now.sort_by_key(|it| it.examples.iter().all(|example| old.contains(example)));
    let lost = start.iter().filter(|it| it.examples.iter().any(|example| !kept.contains(example)));
    let edits = lost.map(|comment| {
        let text = &change.start[comment.range.clone()];
        match now.iter().position(|it| it.owner == comment.owner) {
            Some(position) => (now.remove(position).range, text.to_owned()),
            None => (change.now.len()..change.now.len(), format!("\n{text}\nconst _: () = ();\n")),
        }
    });
    edits.collect()
}
