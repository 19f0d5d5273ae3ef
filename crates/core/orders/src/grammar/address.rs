//! Whether a verb such as "stop" is said to the loop.
//!
//! It is if nothing in its clause names anything else: "please stop now" and "cancel the ralph run"
//! are, but "stop using mocks" and "add a stop button" are not.

use std::ops::Range;

use tenter_text::listed;

use super::clause::{
    first_clause, first_sentence, first_word, is_wordless, last_clause, last_sentence, last_word,
    trim_punctuation, words,
};
use super::lexicon::{
    ARTICLE, AUXILIARY, COURTESY, LOOP, MODE, OBJECT_PRONOUN, POLITE, PREPOSITION, QUANTIFIER,
    QUESTION_WORD, is_function_word,
};
use super::phrases::{Phrases, repeat};
use super::shape::Shape;
use super::{east_asian, english, task, voice};
use crate::letters::{is_east_asian, is_hiragana};
use crate::marks::KEYWORD;

/// What may stand on either side of such a verb: a keyword's mark, the work itself, a time, or
/// feeling.
const EMPTY: Phrases = Phrases(
    "\u{e004}|the|this|that|it|all|everything|work|task|job|session|current|whole|thing|here|there|\
     right|now|for now|already|immediately|today|tonight|for today|for tonight|for the night|\
     for the day|no|nope|wait|stop|cancel|abort|damn|dammit|fucking|ffs|wtf|omg|dude|man|thanks|really|\
     작업|진행|실행|여기|거기|에서|서|오늘|당장|잠깐|잠시|제발|더 이상|더|좀|다|전부|모두|아니|야|그만|을|를|은|는|이거|그거|\
     作業|処理|実行|タスク|ここ|そこ|今日|今|もう|一旦|いったん|ちょっと|全部|やっぱり|とりあえず|いや|すぐ|を|は|で|に|\
     任务|工作|执行|运行|当前|这个|这里|今天|全部|都|把|暂时|好|行|了|吧|停",
);
/// What else may precede it: who wants it, and how much.
const WANTING: Phrases = Phrases(
    "i|we|you|u|i'd|i'll|i will|let me|can|could|should|may|must|will|would|gonna|going|want|need|\
     like|rather|have|to|think|said|told you|maybe|better|probably|that's|thats|is|good|ok to|make|turn|\
     shut|why won't you|why don't you|可以|能|能不能|让它",
);
/// What else may follow it: endings, and how long.
const ENDING: Phrases = Phrases(
    "working|working on|running|looping|going|trying|iterating|what you're doing|\
     what you are doing|at once|asap|a sec|a second|a moment|a minute|a bit|for|for good|then|\
     after this|after that|one|step|iteration|with|thank you|else|\
     해|하|자|요|줘|주|세요|라|어|봐|둬|두|시켜|돌려|만|할게|할래|할까|합시다|줄래|래|부탁|드립니다|십시오|도|돼|합니다|\
     て|って|れ|ろ|る|し|ましょう|ます|よう|ください|下さい|くれ|ほしい|お願い|です|だ|よ|ね|いい|する|大丈夫|もらえますか|\
     止|在|下|下来|一下|掉|手|住|啊|呀|儿|里|一会|谢谢",
);
/// What begins a new clause where the punctuation is missing.
const REMARK: Phrases = Phrases(
    "and|but|so|because|i|i'm|i'll|im|we|you|you're|youre|it's|its|it is|it keeps|it was|\
     this is|this isn't|that's|thats|that is|that was|wrong|not|let me|let's|\
     고|내가|제가|나머지|이건|自分|私|あとは|我|你|剩下|然后|并",
);
/// What ends a clause where the punctuation is missing.
const JOINT: Phrases =
    Phrases("and|but|so|then|니까|는데|잖아|아니야|고|から|ので|けど|違う|して|了|然后");
/// What makes a condition of the sentence that it opens.
const CONDITION: Phrases = Phrases("if|when|whenever|once|after|unless|on|如果|要是|만약|もし");

/// What the verb acts on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Object {
    /// A keyword, or "the loop".
    Loop,
    /// "It" or "the job", which may be something else.
    Vague,
    Unsaid,
}

/// A verb that is said to the loop, or may be.
pub struct Address<'t> {
    pub before: &'t str,
    pub after: &'t str,
    /// Where its keyword stands, if it has one.
    pub keyword: Option<usize>,
    pub object: Object,
    /// Nothing but empty words follow it in its clause.
    pub is_complete: bool,
    /// It is complete, opens its clause, and is neither asked nor part of a text that is shown.
    pub is_plain: bool,
    /// "And" ties another clause to it.
    pub is_joined_to_more: bool,
}

impl<'t> Address<'t> {
    /// The verb that takes up `verb` of `text`, unless it is said of something else.
    pub fn of(text: &'t str, verb: Range<usize>) -> Option<Self> {
        let (before, after) = (&text[..verb.start], &text[verb.end..]);
        let clause = last_clause(before);
        let subject = repeat(clause, |text| {
            [EMPTY, WANTING, COURTESY, MODE, LOOP].iter().filter_map(|it| it.strip_end(text)).min()
        });
        let lead = &clause[subject.len()..];
        let rest = repeat(after, after_empty_word);
        let tail = &after[..after.len() - rest.len()];

        // In "ralph, stop" the keyword has a clause to itself.
        let is_called = trim_punctuation(&before[..before.len() - clause.len()])
            .strip_suffix(KEYWORD)
            .is_some_and(|earlier| is_wordless(COURTESY.trim_end(earlier)));
        let keyword = match tail.find(KEYWORD) {
            Some(at) => Some(verb.end + at),
            None if lead.contains(KEYWORD) || is_called => before.rfind(KEYWORD),
            None => None,
        };
        let holds = |phrases: Phrases| phrases.occurs_in(lead) || phrases.occurs_in(tail);
        let object = if keyword.is_some() || holds(Phrases("loop|루프|ループ|循环")) {
            Object::Loop
        } else if holds(Phrases("it|this|that|job|run|after")) {
            Object::Vague
        } else {
            Object::Unsaid
        };

        let said = &text[..text.len() - rest.len()];
        let is_complete =
            ends_clause(said, rest) || tail.contains(KEYWORD) && opens_remark(said, rest);
        let is_shown = voice::is_shown(before) && !is_called;
        let is_bare = keyword.is_none() && tail.is_empty();
        let may_trail_off =
            keyword.is_some() && is_wordless(subject) && !Phrases("the").occurs_in(tail);

        let has_other_object = !is_complete && (!may_trail_off || continues_clause(rest));
        let is_asked = first_sentence(after).ends_with('?') && !POLITE.begins(clause);
        // A question runs on to its verb: "why did the server stop?"
        let runs_on = is_asked && words(subject).any(|word| listed(ARTICLE, word));
        let has_other_subject = !is_wordless(subject)
            && (runs_on || !ends_earlier_clause(subject, lead, &text[verb.clone()]));
        let is_conditional = CONDITION.begins(last_sentence(before));
        let is_quoted = voice::is_reported(before)
            || voice::is_amid_lines(before, after) && (keyword.is_none() || is_shown);
        let is_listed = is_bare && (is_shown && is_wordless(lead) || is_list_item(before));
        if has_other_object || has_other_subject || is_conditional || is_quoted || is_listed {
            return None;
        }
        let opens_clause = is_wordless(subject) || keyword.is_some();
        Some(Self {
            before,
            after,
            keyword,
            object,
            is_complete,
            is_plain: is_complete && opens_clause && !is_asked && !is_shown,
            is_joined_to_more: Phrases("and|고|然后|并").begins(rest),
        })
    }
}

fn after_empty_word(text: &str) -> Option<&str> {
    if REMARK.begins(text) && !ENDING.begins(text) {
        return None;
    }
    let rests = [EMPTY, ENDING, MODE, LOOP, Phrases("please|pls|plz|just|ok")];
    rests.iter().filter_map(|it| it.strip_start(text)).min_by_key(|rest| rest.len())
}

/// Whether a clause ends between `said` and `rest`.
fn ends_clause(said: &str, rest: &str) -> bool {
    let has_final_ending =
        said.ends_with(['줘', '요', '춰', '해', '자', 'て', 'い', '下', '吧', '了']);
    is_wordless(first_clause(rest))
        || REMARK.begins(rest)
        || has_final_ending && rest.starts_with(' ')
        || said.ends_with('て') && !rest.starts_with(is_hiragana)
}

/// After "cancel ralph", "the" or another language begins a new clause.
fn opens_remark(said: &str, rest: &str) -> bool {
    let is_english = !last_clause(said).contains(is_east_asian);
    let remark = rest.trim_start();
    said.strip_suffix(" the").is_some_and(|earlier| earlier.ends_with(KEYWORD))
        || is_english
            && remark.starts_with(is_east_asian)
            && !matches!(task::shape(remark), Shape::Predicate | Shape::Question)
            && !Phrases("입력|라고|之后").begins(remark)
}

/// Whether `rest` goes on with the verb's clause, as its object, its condition or its predicate.
fn continues_clause(rest: &str) -> bool {
    let next = first_word(rest);
    next.contains(is_east_asian)
        || next.ends_with("ing")
        || is_function_word(next)
        || english::is_past(next)
        || words(first_clause(rest)).any(|word| word == "from" || english::is_finite_verb(word))
}

/// Whether `subject`, though no mark ends it, is a clause of its own: "this is wrong please stop".
fn ends_earlier_clause(subject: &str, lead: &str, verb: &str) -> bool {
    let previous = last_word(subject);
    if previous.contains(is_east_asian) {
        let is_past = previous.chars().rev().take(2).any(east_asian::has_past_tense);
        return (is_past || JOINT.ends(subject)) && !lead.starts_with('就');
    }
    if JOINT.occurs_in(lead) {
        return !listed(QUESTION_WORD, first_word(subject));
    }
    if is_function_word(previous) && !listed(OBJECT_PRONOUN, previous) || previous == "do" {
        return false;
    }
    let is_statement = words(subject).any(|word| listed(AUXILIARY, word) || word == "wrong");
    Phrases("please|pls|plz|just|let's|we should|you can|i said").begins(lead)
        || is_statement
            && is_wordless(lead)
            && listed("stop cancel abort", verb)
            && !previous.ends_with("ing")
}

/// "Add buttons for start and stop"
fn is_list_item(before: &str) -> bool {
    let sentence = last_sentence(before);
    let earlier = trim_punctuation(Phrases("and|or").trim_end(sentence));
    let item: Vec<&str> = words(last_clause(earlier)).collect();
    let is_single_word = match item[..] {
        [.., last] if [OBJECT_PRONOUN, QUANTIFIER].iter().any(|it| listed(it, last)) => false,
        [_] => earlier.contains([',', ':']),
        [verb, _] if english::may_be_verb(verb) => true,
        [.., word, _] => listed(PREPOSITION, word) || word == "a",
        [] => false,
    };
    is_single_word && matches!(task::shape(sentence), Shape::Command | Shape::Description)
}
