//! What `find` finds and runs.

use tenter_text::listed;

use super::Wrapped;
use crate::{Command, Status, UNKNOWN, Word};

const RUNNERS: &str = "-exec -execdir -ok -okdir";

/// Parts of an expression that leave out no file that matters.
const UNSELECTIVE: &str = "-type -depth -maxdepth -mindepth -xdev -mount -print -print0 -delete -a";

/// Every start is paired with every name. Beyond this many bytes, the names count as unknown.
const LARGEST_PAIRING: usize = 1 << 16;

impl Command {
    /// Patterns for the paths that this `find` acts on: `start/*` for everything, `start/**/name`
    /// for a name, a `-path` as it is, and `start/**/` with [`UNKNOWN`] for anything else.
    pub fn found(&self) -> Vec<Word> {
        let options = self.arguments.iter().take_while(|word| listed("-H -L -P", &word.text));
        let arguments = &self.arguments[options.count()..];
        let starts = arguments.iter().take_while(|word| !word.text.starts_with(['-', '(', '!']));
        let (starts, expression) = arguments.split_at(starts.count());
        let here = [Word::literal(".")];
        let starts = if starts.is_empty() { &here } else { starts };
        let mut selections = selections(expression);
        let start_bytes = starts.iter().map(|start| start.text.len() + 1).sum::<usize>();
        let selection_bytes = selections.iter().map(String::len).sum::<usize>();
        if selections != ["*"] && start_bytes.saturating_mul(selection_bytes) > LARGEST_PAIRING {
            selections = vec![format!("**/{UNKNOWN}")];
        }
        let patterns = starts.iter().flat_map(|start| {
            selections.iter().map(|selection| Word {
                is_pattern: true,
                is_computed: true,
                ..start.with_text(format!("{}/{selection}", start.text))
            })
        });
        patterns.collect()
    }

    pub(crate) fn run_by_find(&self) -> Option<Wrapped> {
        let clauses = self.arguments.split(|word| word.text == ";" || word.text == "+");
        let templates = clauses.filter_map(|clause| {
            let runner = clause.iter().position(|word| listed(RUNNERS, &word.text))?;
            Some(clause[runner + 1..].to_vec())
        });
        let templates: Vec<_> = templates.collect();
        (!templates.is_empty()).then(|| Wrapped {
            shared: self.child(Status::Ignored),
            templates,
            items: self.found(),
            marker: Some("{}".to_owned()),
        })
    }
}

/// The patterns, relative to a start, for what `expression` selects.
fn selections(expression: &[Word]) -> Vec<String> {
    let tests = positive_tests(expression);
    let values = |names: &'static str| {
        let pairs = tests.windows(2).filter(move |pair| listed(names, pair[0]));
        pairs.map(|pair| pair[1]).filter(|value| *value != "*")
    };
    let names: Vec<_> = values("-name -iname").map(|name| format!("**/{name}")).collect();
    let paths: Vec<_> =
        values("-path").filter(|path| path.starts_with("./")).map(str::to_owned).collect();
    if !names.is_empty() {
        names
    } else if tests.iter().filter(|test| is_selective(test)).count() > paths.len() {
        vec![format!("**/{UNKNOWN}")]
    } else if !paths.is_empty() {
        paths
    } else {
        vec!["*".to_owned()]
    }
}

/// The words between the last `-prune -o` and the first action, without the negated tests, which
/// leave most files in.
fn positive_tests(expression: &[Word]) -> Vec<&str> {
    let mut words = expression.iter().map(|word| word.text.as_str());
    let mut tests = Vec::new();
    while let Some(word) = words.next() {
        match word {
            _ if listed(RUNNERS, word) => break,
            "!" | "-not" => drop(words.next()),
            "-o" if tests.last() == Some(&"-prune") => tests.clear(),
            _ => tests.push(word),
        }
    }
    tests
}

/// Whether `test` leaves files out by something other than their name. The `l` is that of `-type l`.
fn is_selective(test: &str) -> bool {
    (test.starts_with('-') || test == "l")
        && !listed(UNSELECTIVE, test)
        && !listed("-name -iname", test)
}
