//! A keyword before its task. It must not be the subject of a statement.

use tenter_text::listed;

use super::site::{OptionPlace, Site, is_opening, opens_clause};
use crate::grammar::clause::{
    first_clause, first_sentence, first_word, is_wordless, line_after, words,
};
use crate::grammar::lexicon::is_function_word;
use crate::grammar::phrases::Phrases;
use crate::grammar::shape::Certainty::{self, Doubt, Mention, Order};
use crate::grammar::shape::Shape;
use crate::grammar::standing::Standing;
use crate::grammar::{east_asian, english, steer, task};
use crate::letters::is_east_asian;

/// What opens a clause with a subject that the keyword cannot be a part of.
const OWN_SUBJECT: Phrases = Phrases("the|there|there's|we|it's|something's");
/// What spreads a thing over many places: "docs for every module".
const SPREAD: Phrases = Phrases("for the|for all|for every|for each|across");
/// What shows that a command is said to a colleague.
const PERSONAL: Phrases = Phrases("you|your|last week|yesterday");

/// "ralph fix the tests", "autopilot: a bookmark manager"
pub fn leading(site: Site, task: &str, option: OptionPlace) -> Certainty {
    let separator = &site.after[..site.after.len() - task.len()];
    let has_suffix = separator.is_empty() && !east_asian::is_chinese(first_sentence(task));
    if !opens_clause(site.before) || has_suffix {
        return Mention;
    }
    let shape = task::shape(task);
    let is_opening = is_opening(site.before);
    let certainty = match (option, shape) {
        // With an option before it, "reword the error" asks for work and not for words.
        (OptionPlace::AfterKeyword, _) if english::is_verb_of_telling(first_word(task)) => {
            return Order;
        }
        (OptionPlace::AfterKeyword, Shape::Predicate | Shape::Question) => return Doubt,
        (OptionPlace::AfterKeyword, _) => return Order,
        (OptionPlace::Later, Shape::Thing | Shape::Request | Shape::Fragment) => Order,
        _ if separator.contains(':') && is_opening => labelled(site, task, shape),
        _ if east_asian::opens_with_topic(task) && !separator.contains(',') => Mention,
        _ if site.standing == Standing::Proper && !separator.contains(['-', '—']) => {
            after_name(site, task, shape)
        }
        (OptionPlace::Later, Shape::Report | Shape::Statement) => {
            bare(site, task, shape).max(Doubt)
        }
        _ => bare(site, task, shape),
    };
    // Later in a prompt, a keyword after "and" or a comma may be an item of a list.
    match shape {
        _ if is_opening => certainty,
        Shape::Command | Shape::Description if Phrases("and").ends(site.before) => {
            certainty.min(Doubt)
        }
        Shape::Description | Shape::Thing if site.before.trim_end().ends_with(',') => {
            certainty.min(Doubt)
        }
        Shape::Command | Shape::Description | Shape::Thing | Shape::Request => certainty,
        _ => Mention,
    }
}

/// The keyword has nothing but its place to mark it.
fn bare(site: Site, task: &str, shape: Shape) -> Certainty {
    let is_coined = site.standing == Standing::Coined;
    let is_heading = task.starts_with('\n');
    match shape {
        Shape::Command if task.starts_with(is_east_asian) && steer::begins_with_stop(task) => Doubt,
        Shape::Command | Shape::Description | Shape::Empty => Order,
        // "Ultrawork the keyword" says which ultrawork is meant.
        Shape::Thing if Phrases("the keyword|the command|the mode").begins(task) => Doubt,
        Shape::Thing => Certainty::order_if(is_coined || task::commands_later(task)),
        Shape::Request => {
            Certainty::order_if(site.after.starts_with(',') && !east_asian::asks_for_findings(task))
        }
        Shape::Fragment => Certainty::order_if(
            is_coined && SPREAD.occurs_in(first_clause(task))
                || is_heading && task::commands_later(task),
        ),
        Shape::Statement | Shape::Report | Shape::Question if task::commands_later(task) => {
            Certainty::order_if(is_heading || OWN_SUBJECT.begins(task))
        }
        // What looks like a verb may be a plural subject: "ralph emails go out twice. Fix that."
        Shape::Predicate if english::ends_in_s(first_word(task)) && task::commands_later(task) => {
            Doubt
        }
        Shape::Statement if is_function_word(first_word(task)) => Doubt,
        Shape::Statement | Shape::Report | Shape::Predicate | Shape::Question => Mention,
    }
}

/// The keyword is capitalised as a name is, so only a plain command is an order.
fn after_name(site: Site, task: &str, shape: Shape) -> Certainty {
    match shape {
        Shape::Command => Certainty::order_if(!PERSONAL.occurs_in(first_sentence(task))),
        Shape::Empty => Certainty::order_if(is_wordless(site.before)),
        Shape::Description => Doubt,
        _ => Mention,
    }
}

/// After a colon nearly anything is a task, but not a record's value, a log line or someone's speech.
fn labelled(site: Site, task: &str, shape: Shape) -> Certainty {
    let is_name = site.standing == Standing::Proper;
    let line = line_after(task);
    let next_line = line_after(task[line.len()..].trim_start());
    let has_next_label = next_line.split_once(": ").is_some_and(|(label, _)| !label.contains(' '));
    let is_record = listed("true false on off yes no", line.trim())
        || has_next_label && words(line).count() < 4;
    // "Why is it red?" may ask for a fix. Other questions are about the mode.
    let asks_about_mode = task.contains('?') && !Phrases("why|왜|なぜ|为什么").occurs_in(line);
    match shape {
        Shape::Command | Shape::Empty => Certainty::order_if(!(is_name && has_next_label)),
        _ if is_record => Mention,
        Shape::Description | Shape::Thing | Shape::Request => Order,
        Shape::Fragment if site.is_ordinary_word && is_one_word(line) => Doubt,
        Shape::Fragment => Certainty::order_if(!is_value(line)),
        Shape::Statement => Certainty::order_if(!is_name),
        _ if task::commands_later(task) => Certainty::order_if(!is_name),
        Shape::Question if asks_about_mode => Mention,
        Shape::Report | Shape::Predicate | Shape::Question => Doubt,
    }
}

fn is_one_word(line: &str) -> bool {
    words(line).count() == 1 && !line.contains(is_east_asian)
}

/// "3 errors", "payments, owner: maria", "no such file"
fn is_value(line: &str) -> bool {
    let is_shorter =
        |text: &str, length| words(text).count() < length && !text.contains(is_east_asian);
    is_shorter(line, 6) && line.contains(char::is_numeric)
        || is_shorter(first_clause(line), 3) && line.contains(": ")
        || Phrases("no").begins(line) && !Phrases("no more").begins(line)
}
