//! The shape of an English sentence, told from its first words and from endings.

use tenter_text::listed;

use super::clause::{first_clause, first_word, later_clauses, words};
use super::lexicon::{
    ARTICLE, AUXILIARY, CONJUNCTION, COURTESY, NEGATION, PARTICLE, POLITE, PREPOSITION, QUANTIFIER,
    QUESTION_WORD, SUBJECT_PRONOUN, SUBORDINATOR, is_function_word, opens_object,
};
use super::phrases::Phrases;
use super::shape::Shape;
use crate::marks::QUOTE;

/// Verbs of work that are hardly ever nouns. Any other verb is known by the object after it.
const VERB: &str = "fix make get add create implement refactor migrate write rewrite remove delete \
    rename convert finish complete resolve repair clean tidy debug find replace split bump generate \
    improve ensure extract move keep bring reduce develop handle take do solve go continue carry \
    enable investigate figure look sort speed swap drop apply give try stop cancel resume put \
    bootstrap scaffold backfill dedupe wire set use raise increase eliminate extend expand \
    integrate install configure adjust modify unify verify satisfy prevent restore revert enforce address \
    harden follow execute kill diagnose tackle";
/// Verbs of work that, with no article after them, are mostly nouns: "test plan".
const MOSTLY_NOUN: &str = "test review check audit work design change deploy format patch profile support \
    port merge lint benchmark cover";
/// Verbs of work that are as often nouns: "autopilot build is broken".
const NOUN_OR_VERB: &str = "build update upgrade document run";
/// Verbs whose past is spelled like their command.
const TENSELESS: &str =
    "set put cut let hit hurt cost quit read reread shut reset upset spread beat split";
const IRREGULAR_PAST: &str = "ate began broke broken brought built came caught chose did done drove \
    fell felt forgot found froze gave went gone got held hung kept knew left lost made meant met \
    paid ran rode said saw sent sat spent spoke spun stole stuck stood taught thought threw told \
    took tore woke won wrote blew bought became lent shook slew swept dug fought hid led fed sold drew grew flew";
/// Verbs that tell how a thing behaves. As a plural noun ends in `s` too, others go unnoticed.
const BEHAVIOUR: &str = "keeps seems seem looks sounds feels needs wants says works fails \
    crashes hangs breaks takes";
/// Verbs that ask for words, and not for work.
const TELLING: &str = "explain describe tell summarise summarize compare remind suggest list show \
    translate proofread reword rephrase";
/// Words for a piece of work, whatever it is.
const PIECE_OF_WORK: &str = "task job issue ticket todo step thing something x";
const GREETING: &str = "thanks thank thx hi hello sorry love good great nice lol";
const ADVERB: Phrases = Phrases("never|always|still|again|already|only|often|sometimes|even|ever");
const PROHIBITION: Phrases = Phrases("don't|dont|do not");
const WISH: Phrases =
    Phrases("i want|i need|i'd like|i would like|we want|we need|need|me a|me an");
const OBLIGATION: Phrases = Phrases("must|has to|have to|need to|needs to");
const TIME: Phrases = Phrases(
    "yesterday|today|ago|again|earlier|this morning|last night|last week|all night|all day|\
     whole night|whole day|the time|whole time|every time|each time|a lot|a bit|a little|lately|every single",
);

pub fn shape(sentence: &str) -> Shape {
    let body = ADVERB.trim_start(COURTESY.trim_start(sentence));
    let body = match body.split_once(' ') {
        Some((adverb, rest)) if adverb.ends_with("ly") && !is_verb(adverb) => rest,
        _ => body,
    };
    let prohibited = PROHIBITION.strip_start(body).filter(|rest| words(rest).count() > 1);
    let clause = first_clause(prohibited.unwrap_or(body));
    let main_clause: Vec<&str> = main_clause(clause).collect();
    let Some((&first, rest)) = main_clause.split_first() else {
        return if ADVERB.begins(sentence) { Shape::Predicate } else { Shape::Fragment };
    };

    let is_asked = sentence.ends_with('?') && !POLITE.begins(sentence);
    if listed(QUESTION_WORD, first) || asks_to_be_told(first, rest) {
        Shape::Question
    } else if let Some(shape) = imperative(first, rest, clause) {
        if is_asked && !listed(VERB, first) { Shape::Question } else { shape }
    } else if is_asked {
        Shape::Question
    } else if WISH.begins(body) {
        if Phrases("to know|to ask|help").occurs_in(clause) {
            Shape::Question
        } else {
            Shape::Description
        }
    } else if follows_with_command(first, body) {
        Shape::Description
    } else {
        declarative(first, rest, clause)
    }
}

/// Whether `word` is surely a verb in the imperative.
pub fn is_verb(word: &str) -> bool {
    listed(VERB, word)
}

pub fn is_verb_of_telling(word: &str) -> bool {
    listed(TELLING, word)
}

pub fn may_be_verb(word: &str) -> bool {
    let has_verb_ending = ["ize", "ise", "ify", "late", "rate", "date"]
        .iter()
        .any(|ending| word.strip_suffix(ending).is_some_and(|stem| stem.len() > 3));
    is_verb(word) || listed(NOUN_OR_VERB, word) || listed(MOSTLY_NOUN, word) || has_verb_ending
}

/// Whether `word` is a plural noun, or a verb in the third person.
pub fn ends_in_s(word: &str) -> bool {
    word.strip_suffix('s').is_some_and(|stem| stem.len() > 1 && !stem.ends_with(['s', 'u', 'i']))
}

pub fn is_finite_verb(word: &str) -> bool {
    listed(AUXILIARY, word) || listed(BEHAVIOUR, word)
}

pub fn is_past(word: &str) -> bool {
    let stem = ["re", "un", "over", "mis"].iter().find_map(|prefix| word.strip_prefix(prefix));
    word.len() > 3 && word.ends_with("ed") && !word.ends_with("eed")
        || listed(IRREGULAR_PAST, word)
        || stem.is_some_and(|stem| listed(IRREGULAR_PAST, stem) && stem != "ate")
}

fn main_clause(clause: &str) -> impl Iterator<Item = &str> {
    let is_in_main = |(index, word): &(usize, &str)| *index == 0 || !listed(SUBORDINATOR, word);
    words(clause).enumerate().take_while(is_in_main).map(|(_, word)| word)
}

/// "Translate this" asks for words, and "translate the help pages" for work.
fn asks_to_be_told(first: &str, rest: &[&str]) -> bool {
    listed(TELLING, first) && (first != "translate" || rest.first().is_none_or(|it| *it == "this"))
}

fn imperative(first: &str, rest: &[&str], clause: &str) -> Option<Shape> {
    let second = rest.first().copied().unwrap_or_default();
    let has_object = opens_object(second) || listed(PARTICLE, second) || second.starts_with(QUOTE);
    if listed(AUXILIARY, second) || listed("of you", second) {
        None
    } else if listed(TENSELESS, first) {
        Some(tenseless(first, second, clause))
    } else if is_verb(first) || may_be_verb(first) && has_object {
        // "Fix the tests is what I typed", "address changed"
        let is_subject = own_words(rest)
            .any(|word| listed(AUXILIARY, word) || !has_object && is_finite_verb(word))
            || !has_object && first != "get" && rest.last().is_some_and(|word| is_past(word));
        Some(if is_subject { Shape::Fragment } else { Shape::Command })
    } else if may_be_verb(first) {
        noun_or_verb(first, rest, clause)
    } else {
        let is_inflected = is_past(first) || ends_in_s(first) || first.ends_with("ing");
        let is_plain_word = !is_inflected && !is_function_word(first) && !listed(GREETING, first);
        let is_verb =
            is_plain_word && has_object && !listed("me us", second) && !TIME.occurs_in(clause);
        is_verb.then_some(Shape::Description)
    }
}

/// The words up to those of another clause.
fn own_words<'a>(rest: &[&'a str]) -> impl Iterator<Item = &'a str> {
    rest.iter().copied().take_while(|word| !listed("and i we you they whatever", word))
}

/// "Set up CI" is a task, but "put it in the wiki" may tell what someone did.
fn tenseless(first: &str, second: &str, clause: &str) -> Shape {
    let commands_on = clause.split(" and ").skip(1).any(|next| is_verb(first_word(next)));
    if TIME.occurs_in(clause) {
        Shape::Predicate
    } else if first == "split" || first == "set" && second == "up" || commands_on {
        Shape::Description
    } else {
        Shape::Fragment
    }
}

/// With no article after it, "build" may begin a command or a subject.
fn noun_or_verb(first: &str, rest: &[&str], clause: &str) -> Option<Shape> {
    let second = rest.first().copied().unwrap_or_default();
    let is_told = own_words(rest).any(is_finite_verb)
        || is_report(rest)
        || is_past(second) && !rest.iter().any(|word| ends_in_s(word))
        || TIME.occurs_in(clause);
    let is_verb = rest.is_empty()
        || !listed(MOSTLY_NOUN, first) && !second.ends_with("able") && !second.ends_with("ing")
        || listed("on to and", second)
        || Phrases("until|till").occurs_in(clause);
    (!is_told).then_some(if is_verb { Shape::Description } else { Shape::Fragment })
}

/// "In each service, replace the retry", "the build is broken, fix it".
fn follows_with_command(first: &str, body: &str) -> bool {
    let opens_own_clause = listed("in for across without there there's", first)
        || listed(ARTICLE, first)
        || listed(QUANTIFIER, first);
    let next = later_clauses(body).next().map(|next| COURTESY.trim_start(next));
    opens_own_clause && next.and_then(|next| words(next).next()).is_some_and(is_verb)
}

fn declarative(first: &str, rest: &[&str], clause: &str) -> Shape {
    let has_finite_verb = rest.iter().any(|word| is_finite_verb(word));
    let is_thing = listed(ARTICLE, first) || listed(QUANTIFIER, first) || first.starts_with(QUOTE);
    let ends_in_past =
        rest.iter().rev().take_while(|word| !ends_in_s(word)).take(2).any(|word| is_past(word));
    let has_past = rest.iter().any(|word| is_past(word));
    let is_piece_of_work = !has_past
        && rest.len() < 2
        && words(clause).take(2).any(|word| listed(PIECE_OF_WORK, word));
    let has_goal = first == "until"
        || Phrases("until|till|forever").occurs_in(clause) && !has_finite_verb && !has_past;
    if first == "it" && rest.is_empty() {
        Shape::Description
    } else if is_predicate(first, rest, clause) {
        Shape::Predicate
    } else if has_goal || OBLIGATION.occurs_in(clause) && !listed(SUBJECT_PRONOUN, first) {
        Shape::Description
    } else if has_finite_verb || listed(SUBJECT_PRONOUN, first) {
        Shape::Statement
    } else if is_report(rest) || TIME.occurs_in(clause) || ends_in_past && !is_thing {
        Shape::Report
    } else if is_reference(first) || is_piece_of_work || is_thing && is_work_to_do(first, clause) {
        Shape::Description
    } else if is_thing {
        Shape::Thing
    } else {
        Shape::Fragment
    }
}

fn is_predicate(first: &str, rest: &[&str], clause: &str) -> bool {
    let second = rest.first().copied().unwrap_or_default();
    let may_be_plural = second.is_empty() || is_finite_verb(second) || listed("for of", second);
    is_finite_verb(first)
        || is_past(first) && !ends_in_s(second)
        || ends_in_s(first) && !may_be_plural && !is_function_word(first) && !is_reference(first)
        || [CONJUNCTION, GREETING, "as vs versus not any flag option"]
            .iter()
            .any(|it| listed(it, first))
        || listed(NEGATION, first) && second.is_empty()
        || first == "from" && !Phrases("to").occurs_in(clause)
}

/// Whether a participle stands with no noun after it: "3 checks failed", "review pending".
fn is_report(words: &[&str]) -> bool {
    let before_phrases = words.split(|word| listed(PREPOSITION, word) || listed(CONJUNCTION, word));
    let head = before_phrases.take(1).flatten().copied().collect::<Vec<_>>();
    let has_object = |pair: &[&str]| is_past(pair[0]) && opens_object(pair[1]);
    let is_participle = |word: &&str| is_past(word) || listed("pending failing running", word);
    head.last().is_some_and(is_participle) || head.windows(2).any(has_object)
}

/// Whether a noun phrase names something to make, or several things to work on. Any other may say
/// who is meant: "ralph the dog".
fn is_work_to_do(first: &str, clause: &str) -> bool {
    let is_plural = words(clause).next_back().is_some_and(ends_in_s) && words(clause).count() < 5;
    let is_whole = words(clause).count() == 1;
    is_whole
        || is_plural
        || listed("a an every each everything these", first)
        || Phrases("all the|all of").begins(clause)
        || first.starts_with(QUOTE)
}

/// Whether `word` is a file, a folder or an issue's number.
fn is_reference(word: &str) -> bool {
    let ending = word.rsplit_once(['/', '.']).map(|(_, ending)| ending);
    word.len() > 1
        && (word.starts_with('#')
            || word.ends_with('/')
            || ending.is_some_and(|it| it.starts_with(char::is_alphabetic)))
}
