//! A keyword that names the means of doing a task.

use tenter_text::listed;

use super::site::{Site, is_opening, opens_clause};
use crate::grammar::clause::{
    first_clause, first_sentence, first_word, is_wordless, last_clause, last_sentence, last_word,
    words,
};
use crate::grammar::lexicon::{
    COURTESY, LOOP, NEGATION, POLITE, PREPOSITION, SUBORDINATOR, opens_object,
};
use crate::grammar::phrases::Phrases;
use crate::grammar::shape::Certainty::{self, Doubt, Mention, Order};
use crate::grammar::shape::Shape;
use crate::grammar::standing::Standing;
use crate::grammar::{east_asian, english, steer, task};
use crate::letters::{is_east_asian, is_hangul};
use crate::marks::KEYWORD;

/// "Use ralph to …"
pub const USE: Phrases = Phrases(
    "use|run|start|launch|activate|engage|enter|invoke|kick off|fire up|spin up|turn on|switch to|\
     go into|go on|time for|enable|try|put|do|let|have|i want|i'd like|\
     用|使用|开|开启|启动|启用|运行|跑|跑一下|进入|交给|让",
);
/// What ties "use ralph" to its task.
const LINK: Phrases = Phrases("on|for|until|till|against|with|so|over|here|now|please");
/// "… with ralph"
const WITH: Phrases = Phrases("with|using|via");
/// "… in ralph mode", which can also say where a thing is.
const IN: Phrases = Phrases("in|on|under");
/// "랄프로 …", "ラルフで …"
const BY_PARTICLE: Phrases = Phrases("으로|로|で");
/// "랄프 써서 …", "ラルフを使って …"
const BY_VERB: Phrases = Phrases(
    "써서|사용해서|사용하여|이용해서|이용해|사용해|켜고|켜서|돌려서|실행해서|실행하고|시작해서|\
     使って|使い|起動して|実行して|回して|走らせて",
);
/// "랄프 돌려줘"
const RUN: Phrases = Phrases("돌려|실행|시작|켜|開始|起動|実行|お願い");
/// The particles that end a phrase, so that the keyword after them begins a new one.
const PHRASE_END: Phrases =
    Phrases("을|를|은|는|에|도|까지|거|서|고|좀|줘|요|까|を|は|に|て|ら|まで|も|で");
/// Verbs after which "로" and "で" mean "as": "이름을 ralph로 바꿔줘".
const NAMING_VERB: Phrases = Phrases("바꿔|변경|지정|설정해|등록|검색해|登録し|設定し|検索し");
/// Verbs after which "with" names a tool.
const DOING: &str =
    "fix finish build implement refactor migrate resolve do handle break split port";
/// What opens a sentence that supposes, or teaches how.
const SUPPOSING: Phrases = Phrases(
    "if|when|unless|would you use|to|usually|normally|for example|tomorrow|later|next time|next week|maybe|以后|下次|나중에|다음에|あとで|後で|今度|如果|要是|比如|만약|もし",
);

/// "use ralph to fix it", "fix it with ralph", "랄프로 고쳐줘"
pub fn means(site: Site, task: &str) -> Certainty {
    let sentence_before = last_sentence(site.before);
    let is_asked = first_sentence(site.after).trim_end().ends_with('?')
        && !POLITE.occurs_in(sentence_before)
        && !POLITE.occurs_in(first_sentence(site.after))
        && !site.after.contains("줄래");
    let certainty = by_verb(site).max(by_preposition(site, task)).max(by_particle(site));
    if is_asked {
        Mention
    } else if SUPPOSING.begins(sentence_before) || names_occasion(sentence_before) {
        certainty.min(Doubt)
    } else {
        certainty
    }
}

/// "After takeoff, engage autopilot" is a rule, and not for now.
fn names_occasion(sentence_before: &str) -> bool {
    sentence_before.contains(',')
        && listed(PREPOSITION, first_word(sentence_before))
        && !Phrases("this|these").occurs_in(sentence_before)
}

fn by_verb(site: Site) -> Certainty {
    let before = Phrases("a|an").strip_end(site.before).unwrap_or(site.before);
    let Some(lead) = USE.strip_end(before) else { return Mention };
    let verb = before[lead.len()..].trim();
    let after = LOOP.strip_start(site.after).unwrap_or(site.after);
    if verb.contains(is_east_asian) {
        return by_chinese_verb(lead, after);
    }
    let follows_command =
        Phrases("and").ends(lead) && task::shape(last_clause(lead)) == Shape::Command;
    let is_auxiliary = verb == "do" && before.len() == site.before.len();
    if !opens_clause(lead) && !follows_command || is_auxiliary {
        return Mention;
    }
    let is_name = site.standing == Standing::Proper;
    let task = Phrases("to|and").strip_start(after);
    let shape = task::shape(task.unwrap_or(after));
    let is_task = matches!(shape, Shape::Command | Shape::Description);
    // "Let ralph fix it" and "I want ralph to fix it" could be said of a colleague.
    if listed("let have want like", last_word(verb)) {
        let is_order = is_task && !is_name && !steer::begins_with_stop(task.unwrap_or(after));
        return if is_order { Order } else { Mention };
    }
    let is_told = words(first_clause(after))
        .take_while(|word| !listed(SUBORDINATOR, word))
        .any(english::is_finite_verb);
    // "Use ralph for long tasks" is advice.
    let is_advice =
        Phrases("for").strip_start(after).is_some_and(|it| !opens_object(first_word(it)));
    match task {
        _ if is_wordless(first_clause(after)) || shape == Shape::Command => Order,
        Some(_)
            if Phrases("and").begins(after)
                && matches!(shape, Shape::Statement | Shape::Predicate) =>
        {
            Mention
        }
        Some(_) => Certainty::order_if(is_task || Phrases("to").begins(after) && !is_told),
        None if LINK.begins(after) => {
            Certainty::order_if(!is_told && !is_name && !is_advice && verb != "put")
        }
        None => Mention,
    }
}

/// "用ralph修复…"
fn by_chinese_verb(lead: &str, after: &str) -> Certainty {
    let clause = last_clause(lead);
    let task = Phrases("来|去|,").trim_start(after);
    let has_no_subject = opens_clause(lead) || Phrases("这个|这些|剩下").begins(clause);
    match task::shape(task) {
        _ if Phrases("不|别|没|勿|上次|昨天|之前|为什么|怎么|如何").occurs_in(clause) => {
            Mention
        }
        Shape::Command => Certainty::order_if(has_no_subject),
        _ if !has_no_subject => Mention,
        Shape::Empty => Order,
        Shape::Statement if task.starts_with('把') || POLITE.occurs_in(lead) => Order,
        Shape::Request | Shape::Fragment => Certainty::order_if(POLITE.occurs_in(lead)),
        _ => Mention,
    }
}

fn by_preposition(site: Site, task: &str) -> Certainty {
    let Some(lead) = WITH.strip_end(site.before).or_else(|| IN.strip_end(site.before)) else {
        return Mention;
    };
    let sentence = last_sentence(lead);
    let is_name = site.standing == Standing::Proper;
    let ends_clause = is_wordless(COURTESY.trim_start(first_clause(site.after)));
    if is_opening(sentence) {
        return match task::shape(task) {
            Shape::Command if ends_clause => Certainty::order_if(!is_name),
            Shape::Description if ends_clause => Doubt,
            _ => Mention,
        };
    }
    let is_refused = listed(NEGATION, last_word(lead));
    let stands_for_task = listed("it this that these them", last_word(lead));
    if !ends_clause || is_refused || !task::gives_task(sentence) || is_name && !stands_for_task {
        return Mention;
    }
    let is_plain_clause = !sentence.contains(KEYWORD)
        && !words(last_clause(lead)).any(|word| listed(SUBORDINATOR, word));
    // Many verbs and nouns take "with" themselves: "replace it with", "the problem with".
    let takes_no_with = words(last_clause(lead)).any(|word| listed(DOING, word))
        && !listed("problem problems issue issues integration compatible", last_word(lead));
    let is_means = if Phrases("with").ends(site.before) {
        takes_no_with
    } else {
        WITH.ends(site.before) || site.standing == Standing::Coined
    };
    Certainty::order_if(stands_for_task || is_means && is_plain_clause)
}

fn by_particle(site: Site) -> Certainty {
    let after = LOOP.strip_start(site.after).unwrap_or(site.after);
    let object_of = Phrases("을|를|を").strip_start(after).unwrap_or(after);
    let particle = BY_PARTICLE.strip_start(after).filter(|rest| {
        // Other words begin with the same syllable: 로그, 로부터, です.
        let is_korean = !after.trim_start().starts_with('で');
        !(is_korean && rest.starts_with(is_hangul)
            || Phrases("す|し|の").begins(rest) && !rest.starts_with("すべて"))
    });
    let is_run = RUN.begins(object_of) && words(first_clause(object_of)).count() == 1;
    let Some(task) = BY_VERB.strip_start(object_of).or(particle).or(is_run.then_some(object_of))
    else {
        return Mention;
    };
    let is_background = east_asian::tells_background(task);
    // In "GKE 오토파일럿" the keyword ends a longer name.
    let stands_alone = opens_clause(site.before) || PHRASE_END.ends(site.before);
    let is_value = Phrases("名は|名を|名前は|名前を|이름은|이름을").ends(site.before)
        || NAMING_VERB.begins(task)
            && words(first_clause(task)).count() == 1
            && !is_opening(site.before);
    let task = task.trim_start_matches([' ', ',']);
    match task::shape(task) {
        _ if is_value => Mention,
        Shape::Request if east_asian::asks_for_findings(task) => Doubt,
        Shape::Fragment if is_run && is_opening(site.before) => Order,
        Shape::Command | Shape::Request => Certainty::order_if(stands_alone && !is_background),
        Shape::Empty => {
            Certainty::order_if(is_opening(site.before) || task::gives_task(site.before))
        }
        _ if Phrases("ください|下さい|ほしい").begins(task) => Order,
        Shape::Fragment | Shape::Description if !is_background => Doubt,
        _ => Mention,
    }
}
