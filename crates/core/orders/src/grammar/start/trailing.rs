//! A keyword after its task.

use tenter_text::listed;

use super::means::USE;
use super::site::{Site, is_opening};
use crate::grammar::clause::{
    first_word, is_wordless, last_clause, last_sentence, last_word, trim_punctuation, words,
};
use crate::grammar::lexicon::{PARTICLE, POLITE, SUBORDINATOR, is_function_word};
use crate::grammar::phrases::Phrases;
use crate::grammar::shape::Certainty::{self, Doubt, Mention, Order};
use crate::grammar::shape::Shape;
use crate::grammar::standing::Standing;
use crate::grammar::{english, task};
use crate::letters::is_east_asian;
use crate::marks::GAP;

/// Words that make a name of the word after them.
const NAMING: &str = "word name named called keyword command mode mention mentions say says";

/// "Fix the tests. ralph"
pub fn trailing(site: Site, has_mode_word: bool) -> Certainty {
    let after = Phrases("it|please|pls|thanks").trim_start(site.after);
    if !is_wordless(after) || after.contains('?') || is_opening(site.before) {
        return Mention;
    }
    let before = trim_punctuation(site.before);
    let separator = site.before[before.len()..].trim_matches(GAP);
    let previous = last_word(before);
    let is_answer = separator.contains(['?', ':']) && !POLITE.begins(last_sentence(before));
    if is_answer || !task::gives_task(before) && !task::gives_task(last_sentence(before)) {
        let is_task_like = words(before).count() > 3 && separator.contains(['.', '\n']);
        let has_own_paragraph = separator.ends_with("\n\n");
        return match site.standing {
            Standing::Plain | Standing::Coined if is_task_like => {
                Certainty::order_if(has_own_paragraph)
            }
            _ => Mention,
        };
    }
    if separator.is_empty() {
        return if has_mode_word || !task::gives_task(last_sentence(before)) {
            Mention
        } else {
            unparted(site, before, previous)
        };
    }
    // "Ana, Bo, Ralph" is a list, and a name on a line of its own signs a letter.
    let is_item = (separator == ","
        || site.standing == Standing::Proper && separator.contains('\n'))
        && words(last_clause(before)).count() == 1
        && !previous.contains(is_east_asian);
    match site.standing {
        _ if is_item => Mention,
        Standing::Proper => Certainty::order_if(separator == "."),
        Standing::Plain if separator == "(" => Doubt,
        Standing::Plain => {
            Certainty::order_if(separator.contains(['.', '!', '\n']) || !awaits_name(before))
        }
        Standing::Coined => Order,
    }
}

/// Whether `before` ends in a short phrase that a name may complete: "create a new branch, ralph".
fn awaits_name(before: &str) -> bool {
    words(last_clause(before)).rev().take(3).any(|word| listed("a an our my from by of", word))
}

/// A keyword with no punctuation before it may be the last word of the task's own sentence.
fn unparted(site: Site, before: &str, previous: &str) -> Certainty {
    let clause = last_clause(before);
    if previous.contains(is_east_asian) {
        let is_named = Phrases("为|成|做|叫|是|的|讲|用|停止|取消|の|이름").ends(previous);
        let is_complete = matches!(task::shape(clause), Shape::Command | Shape::Request);
        return if is_complete && !is_named && clause.chars().count() > 6 {
            Order
        } else {
            Mention
        };
    }
    let is_pronoun = listed("it them this everything all", previous);
    if site.standing == Standing::Proper
        || is_function_word(previous) && !is_pronoun
        || listed(NAMING, previous)
        || listed("call name", first_word(clause))
        || USE.ends(before)
        || english::is_verb(previous)
        || words(clause).count() < 2
    {
        return Mention;
    }
    // A noun that describes another is singular, so a plural ends its phrase.
    let ends_phrase = is_pronoun
        || english::ends_in_s(previous)
        || listed(PARTICLE, previous)
        || listed("pass passing green working work again", previous);
    let may_be_object = !is_pronoun
        && !listed("pass passes passing", previous)
        && (words(clause).any(|word| listed(SUBORDINATOR, word))
            || !ends_phrase && previous.ends_with("ing"));
    if may_be_object && english::ends_in_s(previous) {
        return Mention;
    }
    Certainty::order_if(
        !may_be_object
            && (ends_phrase || site.standing == Standing::Coined && words(clause).count() > 3),
    )
}
