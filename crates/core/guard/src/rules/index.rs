//! Finds the few patterns, of any number, that are worth matching against a command.
//!
//! A pattern can match only if certain texts occur in the command. One pass over the command finds
//! which of all patterns' texts do, and a tree with a text on each edge leads from those to the
//! patterns that need no other.

use std::collections::{BTreeMap, BTreeSet};

use aho_corasick::Input;
use aho_corasick::automaton::Automaton;
use aho_corasick::nfa::noncontiguous::NFA;

use super::Invocation;
use super::pattern::Pattern;

/// A word whose choices would give one pattern more paths through the tree is left out of it.
const MOST_PATHS: usize = 64;
const ROOT: usize = 0;

#[derive(Debug, Default)]
pub(super) struct PatternIndex {
    patterns: Vec<Pattern>,
    sources: BTreeSet<String>,
    /// `None` if there are no patterns.
    text_finder: Option<NFA>,
    nodes: Vec<Node>,
}

#[derive(Debug, Default)]
struct Node {
    /// From the number of a text to the position of a node.
    children: BTreeMap<usize, usize>,
    /// The positions of the patterns that need only the texts on the way here.
    patterns: Vec<usize>,
}

#[derive(Default)]
struct TreeBuilder<'a> {
    texts: Vec<&'a str>,
    text_numbers: BTreeMap<&'a str, usize>,
    nodes: Vec<Node>,
}

impl PatternIndex {
    pub fn new(sources: &[impl AsRef<str>]) -> Self {
        let sources = sources.iter().map(AsRef::as_ref).filter(|it| !it.trim().is_empty());
        let patterns: Vec<_> = sources.map(Pattern::new).collect();
        if patterns.is_empty() {
            return Self::default();
        }
        let mut tree = TreeBuilder { nodes: vec![Node::default()], ..TreeBuilder::default() };
        for (position, pattern) in patterns.iter().enumerate() {
            tree.add(position, pattern);
        }
        let finder = NFA::builder().ascii_case_insensitive(true).prefilter(false).build(tree.texts);
        Self {
            text_finder: Some(finder.expect("patterns to be smaller than gigabytes")),
            nodes: tree.nodes,
            sources: patterns.iter().map(|it| it.source.clone()).collect(),
            patterns,
        }
    }

    pub fn contains(&self, source: &str) -> bool {
        self.sources.contains(source)
    }

    /// The first pattern that matches one of `invocations`, as it was written.
    pub fn first_match(&self, invocations: &[Invocation]) -> Option<&str> {
        let matches = invocations.iter().filter_map(|invocation| {
            self.candidates(invocation)
                .into_iter()
                .find(|it| self.patterns[*it].matches(invocation))
        });
        matches.min().map(|position| self.patterns[position].source.as_str())
    }

    fn candidates(&self, invocation: &Invocation) -> BTreeSet<usize> {
        let mut candidates = BTreeSet::new();
        let Some(finder) = &self.text_finder else { return candidates };
        let mut found = BTreeSet::new();
        let mut search = |text: &str| {
            let hits = finder.try_find_overlapping_iter(Input::new(text));
            found.extend(hits.into_iter().flatten().map(|hit| hit.pattern().as_usize()));
        };
        search(invocation.text());
        invocation.variables().for_each(|variable| search(&variable));

        let mut reached = vec![ROOT];
        while let Some(position) = reached.pop() {
            let Node { children, patterns } = &self.nodes[position];
            candidates.extend(patterns);
            if children.len() < found.len() {
                reached.extend(children.iter().filter(|it| found.contains(it.0)).map(|it| it.1));
            } else {
                reached.extend(found.iter().filter_map(|text| children.get(text)));
            }
        }
        candidates
    }
}

impl<'a> TreeBuilder<'a> {
    fn add(&mut self, position: usize, pattern: &'a Pattern) {
        let mut ends = vec![ROOT];
        for choices in pattern.required_texts() {
            if ends.len() * choices.len() <= MOST_PATHS {
                let paths = ends.iter().flat_map(|end| choices.iter().map(move |it| (*end, it)));
                ends = paths.map(|(start, texts)| self.follow(start, texts)).collect();
            }
        }
        for end in ends {
            self.nodes[end].patterns.push(position);
        }
    }

    /// The node that `texts` lead to from `start`. Missing ones are made.
    fn follow(&mut self, start: usize, texts: &[&'a str]) -> usize {
        texts.iter().fold(start, |node, text| {
            let number = *self.text_numbers.entry(text).or_insert_with(|| {
                self.texts.push(text);
                self.texts.len() - 1
            });
            let unused = self.nodes.len();
            let child = *self.nodes[node].children.entry(number).or_insert(unused);
            if child == unused {
                self.nodes.push(Node::default());
            }
            child
        })
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use proptest::prelude::*;
    use proptest::sample::select;
    use proptest::test_runner::{Config, RngSeed};
    use tenter_bash::{Command, Start};

    use super::*;

    fn command(line: &str) -> Command {
        tenter_bash::read(line, Start::in_folder(Path::new("/"))).unwrap().commands.remove(0)
    }

    #[test]
    fn of_a_thousand_patterns_for_one_program_few_are_tried() {
        let shapes: [fn(usize) -> String; 6] = [
            |n| format!("kubectl delete ns team-{n:04}"),
            |n| format!("kubectl delete * --team-{n:04}"),
            |n| format!("kubectl delete --context=team-{n:04}"),
            |n| format!("kubectl *team-{n:04}*"),
            |n| format!("kubectl {{delete,drain}} * {{team,crew}}-{n:04}"),
            |n| format!("kubectl v{} n{} x{}", n % 10, n / 10 % 10, n / 100),
        ];
        let command = command("kubectl delete ns team-0500 --team-0500 --context=a v1 n2 x3");
        for shape in shapes {
            let index = PatternIndex::new(&(0..1_000).map(shape).collect::<Vec<_>>());
            let tried = index.candidates(&Invocation::all_of(&command)[0]);
            assert_eq!(tried.len(), 1, "{}", shape(0));
        }
    }

    fn line(programs: &'static str, words: &'static str) -> impl Strategy<Value = String> {
        let one_of = |words: &'static str| select(words.split(' ').collect::<Vec<_>>());
        (one_of(programs), prop::collection::vec(one_of(words), 0..4))
            .prop_map(|(program, words)| format!("{program} {}", words.join(" ")))
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn the_index_finds_what_trying_every_pattern_finds(
            sources in prop::collection::vec(
                line("a a* * {a,b}", "x Xy * *y <n> {x,z} -f -rf --all --n=x {-f,--all} -- N=x"),
                1..20,
            ),
            line in line("a A b ab", "x xy z -f -r -fr --all -all --n=x --n -- N=x '{x,z}'"),
        ) {
            let command = command(&line);
            let invocations = Invocation::all_of(&command);
            let expected = sources.iter().find(|it| Pattern::new(it).matches(&invocations[0]));
            let index = PatternIndex::new(&sources);
            prop_assert_eq!(index.first_match(&invocations), expected.map(String::as_str));
        }
    }
}
