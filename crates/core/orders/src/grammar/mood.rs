//! Whether a stretch of prose commands, names a thing, or states something.

use super::clause::{first_clause, first_sentence, outer_clauses};
use super::lexicon::{
    COURTESY, DETERMINER, FINITE_VERB, LINKING, NOUN_OR_VERB, OTHER_VERB, PROJECT_PART,
    QUESTION_WORD, SUBORDINATOR, WISH, WORK_VERB,
};
use super::words::Words;
use super::{chinese, japanese, korean};

use crate::sketch::QUOTE;

/// How far into a clause its main verb is looked for.
const LONGEST_SUBJECT: usize = 12;

const MANNER: Words = Words(
    "carefully|fully|completely|properly|thoroughly|systematically|safely|really|automatically|\
     slowly|gradually|incrementally|repeatedly|not only",
);
const PERSISTENCE: Words =
    Words("don't stop|do not stop|dont stop|don't give up|never stop|until|till");
const TIME: Words = Words("this morning|this afternoon|this week|this time|all night|all day");
const OBLIGATION: Words = Words("need to|needs to|must");
const PAST_TIME: Words = Words("last|yesterday|today|overnight|again|earlier|since|after");
/// Small words that may stand before an object, as a verb would.
const NOT_A_VERB: Words = Words(
    "after|before|during|over|under|through|across|since|against|behind|versus|per|here|there|\
     again|still|never|always|often|once|only|even|off|out|up|down|then|now|thank|love|hate|mode|\
     just|also|already|almost|sometimes|somehow|maybe|so|very|way|kinda|itself|himself|ever|really",
);
const IRREGULAR_PAST: Words = Words(
    "saw|met|knew|thought|built|bought|brought|caught|spent|lost|won|came|became|began|did|drew|\
     drove|flew|forgot|held|hit|meant|paid|quit|sold|spoke|stole|taught|woke|blew|chose|fell|wrote|\
     ran|made|sent|took|rode|froze|hid|led|fed|lent|laid|shot|tore|swept|spun|stuck|struck|dug|\
     sank|heard|felt|stood|grew|burnt|dealt|fought|sat|bit|beat|hurt|cost|shook|wore|learnt",
);

/// Whether `text` opens with a command, in any language.
pub fn is_command(text: &str) -> bool {
    let sentence = first_sentence(text);
    is_imperative(text)
        || korean::is_request(sentence)
        || japanese::is_request(sentence)
        || chinese::is_request(sentence)
}

/// Whether `text`, in Korean, Japanese or Chinese, asks about something or tells of it.
pub fn is_native_talk(text: &str) -> bool {
    [korean::TALK, japanese::TALK, chinese::TALK].iter().any(|talk| talk.occurs_in(text))
}

/// Whether any clause of `text` asks for something.
pub fn asks_for_work(text: &str) -> bool {
    outer_clauses(text)
        .any(|clause| is_command(clause) || WISH.begins(clause) || OBLIGATION.occurs_in(clause))
}

/// Whether `text` opens with an English verb in the imperative.
pub fn is_imperative(text: &str) -> bool {
    let text = MANNER.trim_start(COURTESY.trim_start(text));
    let clause = first_clause(text);
    let (verb, object) = clause.split_once(' ').unwrap_or((clause, ""));
    let is_constraint = Words("don't|dont|do not").strip_start(clause).is_some_and(|forbidden| {
        forbidden.split(' ').nth(2).is_some_and(|object| DETERMINER.has(object))
    });
    let is_persistent =
        Words("don't|dont|do not").begins(clause) && Words("until|till").occurs_in(clause);
    if is_constraint || is_persistent || PERSISTENCE.begins(clause) {
        return true;
    }
    if FINITE_VERB.begins(object) && !is_attribute(object) || Words("you|i|we").begins(object) {
        return false;
    }
    let has_object = DETERMINER.begins(object) && !TIME.begins(object) || object.starts_with(QUOTE);
    if NOUN_OR_VERB.has(verb) {
        has_object
            || is_attribute(object)
            || !is_statement(object) && !Words("of|from|vs|or").begins(object)
    } else {
        is_verb(verb) || may_be_verb(verb) && (has_object || has_verb_ending(verb))
    }
}

/// "Fix failed tests" has an object where "fix failed again" has a predicate.
pub fn is_attribute(object: &str) -> bool {
    let mut words = object.split(' ');
    words.next().is_some_and(|word| word.ends_with("ed"))
        && words.next().is_some_and(|noun| noun.ends_with('s') && !DETERMINER.has(noun))
}

/// Whether `clause` has a main verb that is not a command.
pub fn is_statement(clause: &str) -> bool {
    let mut words = clause.split(' ').take(LONGEST_SUBJECT).peekable();
    let mut previous = "";
    while let Some(word) = words.next() {
        let joins_command = word == "and" && words.peek().is_some_and(|next| is_verb(next));
        let opens_relative = Words("we|you|i").has(word)
            && Words("everything|anything|what|whatever|all").has(previous);
        if joins_command || opens_relative || SUBORDINATOR.has(word) && !previous.is_empty() {
            break;
        }
        let is_past = word.ends_with("ed")
            && !is_verb(word)
            && words.peek().is_none_or(|next| DETERMINER.has(next) || PAST_TIME.has(next));
        let is_adjective =
            word.ends_with("ed") && (DETERMINER.has(previous) || LINKING.has(previous));
        if (FINITE_VERB.has(word) || is_past) && !is_adjective {
            return true;
        }
        previous = word;
    }
    false
}

/// Whether `word` is a known verb, also with a prefix as in "re-run".
pub fn is_verb(word: &str) -> bool {
    let is_listed = |word: &str| WORK_VERB.has(word) || OTHER_VERB.has(word);
    let stem = ["re-", "re", "un", "de-", "double-", "auto-"]
        .iter()
        .find_map(|prefix| word.strip_prefix(prefix));
    is_listed(word) || stem.is_some_and(|stem| is_listed(stem) || NOUN_OR_VERB.has(stem))
}

/// Whether only an object after `word` suggests that it is a verb.
pub fn is_guessed_verb(word: &str) -> bool {
    let is_known = is_verb(word) || NOUN_OR_VERB.has(word) || COURTESY.has(word);
    may_be_verb(word) && !is_known && !has_verb_ending(word)
}

/// Verbs are an open class, so any word may be one unless it is inflected or a small word.
fn may_be_verb(word: &str) -> bool {
    let is_inflected = has_tense(word) || word.ends_with("ing") || word.ends_with("ly");
    let small_words = [FINITE_VERB, DETERMINER, LINKING, SUBORDINATOR, QUESTION_WORD, NOT_A_VERB];
    word.len() > 2
        && word.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'-')
        && !is_inflected
        && !small_words.iter().any(|class| class.has(word))
}

/// Whether `word` is, or looks like, a verb that has a subject.
pub fn has_tense(word: &str) -> bool {
    let stem = ["re", "over", "un", "under", "mis"].iter().filter_map(|it| word.strip_prefix(it));
    word.ends_with("ed")
        || word.ends_with('s') && !word.ends_with("ss")
        || stem.chain([word]).any(|stem| IRREGULAR_PAST.has(stem))
}

/// Whether `clause` may open with a noun or its attribute, and so is no predicate of what precedes.
pub fn may_open_noun_phrase(clause: &str) -> bool {
    let (word, rest) = clause.split_once(' ').unwrap_or((clause, ""));
    let is_plural_subject =
        PROJECT_PART.has(word) || Words("must|should|need to|have to").begins(rest);
    let is_plural_head = !is_verb(word.trim_end_matches('s')) && Words("for|across").begins(rest);
    let small_words = [FINITE_VERB, LINKING, SUBORDINATOR, NOT_A_VERB];
    word.starts_with(char::is_alphanumeric)
        && !small_words.iter().any(|class| class.has(word))
        && !is_adjective_or_adverb(word)
        && (!word.ends_with("ing") || is_plural_subject || is_plural_head)
        && (!has_tense(word) || word.ends_with('s') && (is_plural_subject || is_plural_head))
}

pub fn is_adjective_or_adverb(word: &str) -> bool {
    const VERDICT: Words = Words(
        "broken|slow|slower|fast|faster|good|bad|better|worse|best|great|fine|ok|safe|unsafe|dead|\
         down|flaky|buggy|overkill|expensive|cheap|cheaper|ready|active|idle|frozen|gone|done",
    );
    VERDICT.has(word)
        || ["ly", "able", "ible", "less", "ful", "ous"].iter().any(|it| word.ends_with(it))
}

fn has_verb_ending(word: &str) -> bool {
    word.len() > 5 && ["ize", "ise", "fy"].iter().any(|ending| word.ends_with(ending))
}
