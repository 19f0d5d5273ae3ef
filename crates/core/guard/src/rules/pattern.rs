//! The language of rules: a program, then its subcommands in order and its flags in any order.

use super::choices;
use super::invocation::{Argument, Invocation, Role, is_flag, is_variable};
use crate::wildcard;

/// A longer word after one dash is a name, as in `-auto-approve`, and not a row of letters.
const MOST_LETTERS: usize = 4;
/// With one of these values, a flag counts as not given.
const SWITCHED_OFF: [&str; 2] = ["false", "none"];

/// The spellings that one word of a pattern stands for. In each, `*` is any text.
type Choices = Vec<String>;

#[derive(Debug)]
pub(super) struct Pattern {
    /// As it was written.
    pub source: String,
    /// The program without its folder, and the other words. It may match the start of a command.
    text: String,
    programs: Choices,
    steps: Vec<Step>,
    flags: Vec<Vec<Flag>>,
    variables: Vec<Choices>,
}

/// What the next operands must be.
#[derive(Debug)]
enum Step {
    /// `*`
    AnyWords,
    /// `<name>`
    OneWord,
    Word {
        choices: Choices,
        /// The position in `flags` of the flag before it, whose value it may be instead.
        after_flag: Option<usize>,
    },
}

#[derive(Debug)]
struct Flag {
    /// Without its dashes.
    name: String,
    /// Whether `name` may be several flags of one letter each, as in `-rf`.
    is_letters: bool,
    value: Option<String>,
}

impl Pattern {
    pub fn new(source: &str) -> Self {
        let mut words = source.split_whitespace().peekable();
        let mut variables = Vec::new();
        while let Some(word) = words.next_if(|word| is_variable(word)) {
            variables.push(lowercase_choices(word));
        }
        let program = words.next().and_then(|path| path.rsplit('/').next()).unwrap_or_default();
        let mut pattern = Self {
            source: source.to_owned(),
            text: program.to_owned(),
            programs: lowercase_choices(program),
            steps: Vec::new(),
            flags: Vec::new(),
            variables,
        };
        let mut after_flag = None;
        for word in words {
            pattern.text.extend([" ", word]);
            after_flag = pattern.add(word, after_flag);
        }
        pattern
    }

    /// Takes in one word, and gives its position in `flags` if the next may be its value.
    fn add(&mut self, word: &str, after_flag: Option<usize>) -> Option<usize> {
        if is_flag(word.trim_start_matches('{')) {
            self.flags.push(choices::of(word).iter().map(|it| Flag::new(it)).collect());
            return (!word.contains('=') && word != "--").then(|| self.flags.len() - 1);
        }
        if is_variable(word) {
            self.variables.push(lowercase_choices(word));
        } else if word == "*" {
            self.steps.push(Step::AnyWords);
        } else if word.starts_with('<') && word.ends_with('>') {
            self.steps.push(Step::OneWord);
        } else {
            self.steps.push(Step::Word { choices: lowercase_choices(word), after_flag });
        }
        None
    }

    pub fn matches(&self, invocation: &Invocation) -> bool {
        let is_for_program = fits(&self.programs, &invocation.program);
        let may_match_text = is_for_program || self.programs.iter().any(|it| it.contains('*'));
        may_match_text
            && self.variables.iter().all(|choices| has_variable(choices, invocation))
            && (wildcard::matches_start(&self.text, invocation.text())
                || (is_for_program && self.matches_arguments(invocation.arguments())))
    }

    fn matches_arguments(&self, arguments: &[Argument]) -> bool {
        let is_given = |flag: &Flag| flag.occurrences(arguments).next().is_some();
        self.flags.iter().all(|choices| choices.iter().any(is_given)) && self.has_steps(arguments)
    }

    fn has_steps(&self, arguments: &[Argument]) -> bool {
        let operands: Vec<_> = arguments.iter().filter(|it| it.role != Role::Flag).collect();
        // The numbers of operands that the steps so far can use up, in rising order.
        let mut used = vec![0];
        for step in &self.steps {
            let Some(&fewest) = used.first() else { break };
            used = match step {
                Step::AnyWords => (fewest..=operands.len()).collect(),
                Step::OneWord => advance(&used, &operands, |_| true),
                Step::Word { choices, after_flag: Some(position) }
                    if self.flags[*position].iter().any(|it| it.has_value(choices, arguments)) =>
                {
                    used
                }
                Step::Word { choices, .. } => advance(&used, &operands, |it| fits(choices, it)),
            };
        }
        !used.is_empty()
    }

    /// For each word, its choices; for each choice, texts that a matching command surely holds.
    pub fn required_texts(&self) -> impl Iterator<Item = Vec<Vec<&str>>> {
        let operands = self.steps.iter().filter_map(|step| match step {
            Step::Word { choices, .. } => Some(choices),
            Step::AnyWords | Step::OneWord => None,
        });
        let words = std::iter::once(&self.programs).chain(operands).chain(&self.variables);
        let words =
            words.map(|choices| choices.iter().map(|it| literal_parts(it).collect()).collect());
        words.chain(
            self.flags.iter().map(|choices| choices.iter().map(Flag::required_texts).collect()),
        )
    }
}

/// The numbers of operands used up by one more step, which may pass over the values of flags.
fn advance(used: &[usize], operands: &[&Argument], fits: impl Fn(&str) -> bool) -> Vec<usize> {
    let mut next = Vec::new();
    let mut is_in_reach = false;
    for (position, operand) in operands.iter().enumerate() {
        is_in_reach |= used.binary_search(&position).is_ok();
        if is_in_reach && fits(&operand.lowercase) {
            next.push(position + 1);
        }
        is_in_reach &= operand.role == Role::PossibleValue;
    }
    next
}

impl Flag {
    fn new(word: &str) -> Self {
        let (name, value) = split_value(word);
        let bare = name.trim_start_matches('-');
        let is_letters = bare.len() + 1 == name.len()
            && bare.len() <= MOST_LETTERS
            && bare.chars().all(|it| it.is_ascii_alphanumeric());
        Self {
            name: if is_letters { bare.to_owned() } else { bare.to_ascii_lowercase() },
            is_letters,
            value: value.map(str::to_ascii_lowercase),
        }
    }

    /// For each time that it is given, the text in lower case that may be its value.
    fn occurrences<'a>(&self, arguments: &'a [Argument]) -> impl Iterator<Item = &'a str> {
        let has_all_letters = self.is_letters
            && self
                .name
                .chars()
                .all(|letter| arguments.iter().any(|it| letters(it).contains(letter)));
        let values = arguments.iter().enumerate().filter_map(move |(position, argument)| {
            let (name, attached) = split_value(&argument.lowercase);
            let is_named = if self.is_letters {
                has_all_letters && letters(argument).contains(|it| self.name.contains(it))
            } else {
                wildcard::matches(&self.name, name.trim_start_matches('-'))
            };
            let next = arguments.get(position + 1).filter(|it| it.role != Role::Flag);
            let after_letter =
                argument.text.strip_prefix('-').and_then(|it| it.strip_prefix(&self.name));
            let has_joined_value =
                self.name.len() == 1 && after_letter.is_some_and(|it| !it.is_empty());
            let joined = argument.lowercase.get(2..).filter(|_| has_joined_value);
            let is_off =
                self.value.is_none() && attached.is_some_and(|it| SWITCHED_OFF.contains(&it));
            (argument.role == Role::Flag && is_named && !is_off).then(|| {
                attached.or(joined).or(next.map(|it| it.lowercase.as_str())).unwrap_or_default()
            })
        });
        values.filter(|given| self.value.as_ref().is_none_or(|it| wildcard::matches(it, given)))
    }

    fn has_value(&self, choices: &Choices, arguments: &[Argument]) -> bool {
        self.occurrences(arguments).any(|value| fits(choices, value))
    }

    fn required_texts(&self) -> Vec<&str> {
        let name = if self.is_letters { "" } else { &self.name };
        literal_parts(name)
            .chain(literal_parts(self.value.as_deref().unwrap_or_default()))
            .collect()
    }
}

/// The one-letter flags in `argument`: all of `-rf`, but only the first of `-fdev.yml`.
fn letters<'a>(argument: &Argument<'a>) -> &'a str {
    let after_dash = argument.text.strip_prefix('-').filter(|it| !it.starts_with('-'));
    match after_dash {
        Some(row) if argument.role == Role::Flag => {
            let is_plain = row.chars().all(|it| it.is_ascii_alphanumeric());
            if is_plain { row } else { row.get(..1).unwrap_or_default() }
        }
        _ => "",
    }
}

fn split_value(flag: &str) -> (&str, Option<&str>) {
    flag.split_once('=').map_or((flag, None), |(name, value)| (name, Some(value)))
}

fn has_variable(choices: &Choices, invocation: &Invocation) -> bool {
    invocation.variables().any(|it| fits(choices, &it))
        || invocation.arguments().iter().any(|it| fits(choices, &it.lowercase))
}

fn fits(choices: &Choices, text: &str) -> bool {
    choices.iter().any(|choice| wildcard::matches(choice, text))
}

fn literal_parts(choice: &str) -> impl Iterator<Item = &str> {
    choice.split('*').filter(|part| !part.is_empty())
}

fn lowercase_choices(word: &str) -> Choices {
    choices::of(&word.to_ascii_lowercase())
}
