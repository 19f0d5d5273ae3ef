//! Orders in English that have a verb of their own: stop it, resume it, use it.

use super::clause::{COLON, PAUSE, SEPARATOR, first_clause, is_wordless, last_clause};
use super::frame::Slot::{Any, Maybe, One};
use super::frame::{
    Form, Frame, Setting, closes_clause, ends_in_question_mark, is_commanded, is_no_question,
    means_the_mode, opens_clause,
};
use super::lexicon::{COURTESY, DETERMINER, FINITE_VERB, MODE, SUBORDINATOR, WORK_VERB};
use super::mood::{is_command, is_imperative, is_native_talk, is_statement};
use super::standing::Standing;
use super::words::Words;
use crate::letters::is_east_asian;

const STOP: Words = Words(
    "cancel|stop|abort|halt|end|quit|exit|kill|terminate|pause|disable|deactivate|turn off|\
     switch off|shut down|shut off|call off|stop using|stop running|get out of|enough|\
     that's enough|enough of|enough with|no more",
);
const RESUME: Words = Words(
    "resume|continue|unpause|restart|continue with|carry on|carry on with|keep going|\
     keep going with|pick up|go on with",
);
const USE: Words = Words(
    "use|run|start|launch|activate|enable|engage|invoke|trigger|begin|enter|try|try using|go|\
     kick off|fire up|spin up|start up|turn on|switch on|switch to|switch into|go into|go with|\
     go on|unleash|put|set|put it on|put this on|time for",
);
const PERMISSION: Words = Words(
    "you can|you may|you should|we should|we can|no|nope|nah|whoa|hold on|never mind|better|\
     you need to",
);
const ARTICLE: Words = Words("the|this|that|a|an|current|running|active|paused|full|whole|damn");
const RUN: Words = Words("run|session|job|thing|task|workflow");
const AT_ONCE: Words = Words(
    "now|right now|right away|immediately|please|pls|plz|for now|for me|here|already|asap|again|\
     thanks|thank you|it|entirely|completely|altogether|for today|for a moment|then|too",
);
/// Verbs that name work once a frame shows them to be verbs.
const MORE_WORK: Words = Words(
    "build|run|work|loop|update|upgrade|test|go|tackle|clear|squash|untangle|backfill|grind|\
     iterate|chase|hunt|sort out|figure out|track down|wrap up",
);
const BY_MEANS_OF: Words = Words("with|using|in|via|under|on");

pub const FRAMES: &[Frame] = &[
    // stop ralph
    Frame {
        form: Form::Cancel,
        before: &[Any(PERMISSION), One(STOP), Any(ARTICLE)],
        after: &[Maybe(MODE), Maybe(RUN), Any(AT_ONCE)],
        when: &[is_commanded, is_no_question, has_no_further_object],
    },
    // turn ralph off
    Frame {
        form: Form::Cancel,
        before: &[One(Words("turn|switch|shut|call|make")), Any(ARTICLE)],
        after: &[Maybe(MODE), One(Words("off|down|stop")), Any(AT_ONCE)],
        when: &[is_commanded, is_no_question, has_no_further_object],
    },
    // ralph, stop
    Frame {
        form: Form::Cancel,
        before: &[],
        after: &[
            Maybe(MODE),
            Maybe(SEPARATOR),
            Any(COURTESY),
            One(Words("off|cancel|stop|abort|halt|quit|exit|pause|enough|end|kill")),
            Maybe(Words("stop|the loop|this loop|the run|looping")),
            Any(AT_ONCE),
        ],
        when: &[opens_clause, is_no_question, closes_clause],
    },
    // resume ralph
    Frame {
        form: Form::Resume,
        before: &[Any(PERMISSION), One(RESUME), Any(ARTICLE)],
        after: &[Maybe(MODE), Maybe(RUN), Any(AT_ONCE)],
        when: &[is_commanded, is_no_question, has_no_further_object],
    },
    // ralph, carry on
    Frame {
        form: Form::Resume,
        before: &[],
        after: &[Maybe(MODE), Maybe(SEPARATOR), Any(COURTESY), One(RESUME), Any(AT_ONCE)],
        when: &[opens_clause, is_no_question, closes_clause],
    },
    // use ralph to fix it
    Frame {
        form: Form::Means,
        before: &[One(USE), Any(ARTICLE)],
        after: &[Maybe(MODE), Maybe(RUN), Any(AT_ONCE)],
        when: &[is_commanded, is_no_question, means_the_mode, is_given_work],
    },
    // do an ultraqa pass
    Frame {
        form: Form::Means,
        before: &[One(Words("do a|do an|do another"))],
        after: &[One(Words("pass|run|round|loop|sweep")), Any(AT_ONCE)],
        when: &[is_commanded, is_no_question, means_the_mode, is_given_work],
    },
    // I want ralph to fix it
    Frame {
        form: Form::Means,
        before: &[One(Words("i want|i need|i'd like|i would like"))],
        after: &[Maybe(MODE), One(Words("to"))],
        when: &[opens_clause, is_no_question, means_the_mode, is_handed_work, is_one_job],
    },
    // let ralph fix it
    Frame {
        form: Form::Means,
        before: &[One(Words("let|have"))],
        after: &[Maybe(MODE)],
        when: &[is_commanded, is_no_question, means_the_mode, is_handed_work],
    },
    // in autopilot mode, build it
    Frame {
        form: Form::Means,
        before: &[One(Words("with|using|in"))],
        after: &[Maybe(MODE), Maybe(PAUSE)],
        when: &[opens_clause, is_no_question, means_the_mode, precedes_work],
    },
    // do it in autopilot mode
    Frame {
        form: Form::Means,
        before: &[One(BY_MEANS_OF), Any(Words("a|full"))],
        after: &[Maybe(MODE), Any(AT_ONCE)],
        when: &[is_no_question, means_the_mode, says_how_to_work],
    },
];

/// "Stop ralph because …" is about the mode; "stop the autopilot service" is not.
fn has_no_further_object(setting: &Setting) -> bool {
    const NEXT_CLAUSE: Words = Words(
        "and|then|because|since|so|but|before|i|i'm|i'll|i've|we|we're|we'll|it's|its|that's|\
         this is|let's|you're|where|from where|(|:",
    );
    let rest = setting.rest.trim_start();
    let is_subject =
        rest.starts_with("and ") && is_statement(first_clause(rest)) && !is_imperative(&rest[4..]);
    closes_clause(setting)
        || NEXT_CLAUSE.begins(rest) && !is_subject
        || Words("the|my|our").begins(rest) && is_statement(first_clause(rest))
        || Words("it").ends(setting.taken) && FINITE_VERB.begins(rest)
        || setting.rest.starts_with(' ') && rest.starts_with(is_east_asian) && !is_native_talk(rest)
}

fn is_given_work(setting: &Setting) -> bool {
    let rest = setting.rest;
    if let Some(task) = Words("to|and|and then").strip_start(rest) {
        return is_imperative(task);
    }
    if let Some(object) = Words("on|for|over|against|across|with").strip_start(rest) {
        let is_topic = Words("example|instance|windows|linux|macos|default|new").begins(object);
        let is_definite = DETERMINER.begins(object) && !Words("a|an|any").begins(object)
            || !ends_in_question_mark(setting);
        return is_wordless(object)
            || !is_topic && is_definite && !is_statement(first_clause(object));
    }
    closes_clause(setting)
        || COLON.begins(rest)
        || is_command(rest) && !is_statement(rest)
        || Words("until|till|so|before").begins(rest)
}

fn is_handed_work(setting: &Setting) -> bool {
    !Words("he|he's|she|she's|him|his|her|look|review|get back").occurs_in(setting.rest)
        && precedes_work(setting)
}

/// The wish is for a job to be done, and neither for a person to do it nor for a new feature.
fn is_one_job(setting: &Setting) -> bool {
    setting.standing != Standing::Proper
        && Words("fix|finish|implement|keep at|keep working|work through").begins(setting.rest)
        && !Words("its|itself|when|whenever|default|always|instead").occurs_in(setting.rest)
}

fn precedes_work(setting: &Setting) -> bool {
    is_work(setting.rest) && is_imperative(setting.rest)
}

fn is_work(clause: &str) -> bool {
    let clause = COURTESY.trim_start(clause);
    WORK_VERB.begins(clause) || MORE_WORK.begins(clause)
}

/// The phrase tells how to do the work, and not which bug, which meeting or which replacement.
fn says_how_to_work(setting: &Setting) -> bool {
    const TAKES_THE_PHRASE: Words = Words(
        "issue|issues|problem|problems|bug|bugs|crash|error|conflict|meeting|call|chat|pair|\
         integration|compatible|compatibility|replace|compare|discuss|share|sync|talk|agreed|stop|\
         avoid|keep|remove|support|docs|section|work with|don't|not|never",
    );
    let clause = last_clause(PAUSE.trim_end(setting.lead));
    let names_mode = MODE.begins(setting.taken) || setting.sentence.contains("using ");
    let is_generic = Words("it|this|that|them|everything|all|these|thing").ends(clause);
    let is_set_off = PAUSE.ends(setting.lead);
    let is_product = Words("build|implement").begins(clause)
        && Words("feature|app|service|tool|bot|cli|api").ends(clause);
    let fits_phrase =
        names_mode || is_set_off || is_generic || is_product || setting.sentence.contains("with ");
    let is_afterthought = is_set_off && setting.standing != Standing::Proper;
    let has_subclause = clause.split(' ').any(|word| word != "to" && SUBORDINATOR.has(word));
    (closes_clause(setting)
        || COLON.begins(setting.rest)
        || Words("until|and").begins(setting.rest))
        && fits_phrase
        && !Words("than|instead of|and|or|but").ends(clause)
        && (is_work(clause) || is_afterthought)
        && is_imperative(clause)
        && (is_generic || !has_subclause)
        && !TAKES_THE_PHRASE.occurs_in(clause)
}
