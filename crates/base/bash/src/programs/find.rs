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
            blank: self.child(Status::Ignored),
            templates,
            items: self.found(),
            marker: Some("{}".to_owned()),
        })
    }
}

fn selections(expression: &[Word]) -> Vec<String> {
    let tests = expression.iter().map(|word| word.text.as_str());
    let tests: Vec<_> = tests.take_while(|test| !listed(RUNNERS, test)).collect();
    let tests = match tests.windows(2).rposition(|pair| pair == ["-prune", "-o"]) {
        Some(pruned) => &tests[pruned + 2..],
        None => &tests[..],
    };
    let is_negated = |position: usize| position > 0 && listed("! -not", tests[position - 1]);
    let values = |names: &'static str| {
        let pairs = tests.windows(2).enumerate();
        let wanted = pairs.filter(move |(at, pair)| listed(names, pair[0]) && !is_negated(*at));
        wanted.map(|(_, pair)| pair[1]).filter(|value| *value != "*")
    };
    let names: Vec<_> = values("-name -iname").map(|name| format!("**/{name}")).collect();
    let paths: Vec<_> =
        values("-path").filter(|path| path.starts_with("./")).map(str::to_owned).collect();
    let selects = |(position, test): (usize, &&str)| {
        let selects_links = *test == "l";
        (test.starts_with('-') || selects_links)
            && !listed(UNSELECTIVE, test)
            && !listed("-name -iname -not", test)
            && !is_negated(position)
    };
    if !names.is_empty() {
        names
    } else if tests.iter().enumerate().filter(|it| selects(*it)).count() > paths.len() {
        vec![format!("**/{UNKNOWN}")]
    } else if !paths.is_empty() {
        paths
    } else {
        vec!["*".to_owned()]
    }
}
