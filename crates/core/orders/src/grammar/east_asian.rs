//! The shape of a Korean or Japanese sentence, told from its ending, and of a Chinese one.

use tenter_text::listed;

use super::clause::{first_clause, first_sentence, first_word, trim_punctuation, words};
use super::lexicon::{COURTESY, POLITE};
use super::phrases::Phrases;
use super::shape::Shape;
use crate::letters::{is_hangul, is_hiragana};

/// Verbs of mending and making, and words that spread work over many things.
const LABOUR: Phrases = Phrases(
    "고쳐|고치|수정|전체|구현|개발|통과|해결|없애|완성|끝내|끝까지|잡아|복구|개선|리팩|마이그|최적화|만들|전부|모든|남은|계속|\
     直し|修正|実装|開発|通し|通る|解決|解消|潰し|改善|作っ|作る|構築|仕上げ|終わらせ|片付け|リファクタ|移行|化|全|\
     すべて|続け|修|修复|解决|排查|搞定",
);
/// Verbs of work that are as often done to the thing that a keyword names.
const HANDLING: Phrases = Phrases(
    "제거|삭제|바꿔|변환|교체|추가|작성|적용|검증|확인|점검|처리|업데이트|올려|줄여|옮겨|통일|\
     削除|消し|置き換|変換|追加|書い|適用|検証|確認|対応|更新|統一|\
     实现|开发|删|清|消除|去掉|替换|改|转换|添加|加|补|做|写|搭|建|完成|检查|查|验证|处理|重构|重写|迁移|升级|\
     优化|提高|统一|生成|确保|拆|跑|继续|并行|同时",
);
const WORK: [Phrases; 2] = [LABOUR, HANDLING];
/// Verbs and nouns of telling, which make the keyword beside them a topic.
const TELLING: Phrases = Phrases(
    "알려|보여|설명|소개|안내|요약|비교|추천|사용법|방법|\
     教え|見せ|説明|紹介|要約|比較|使い方|方法|とは|介绍|解释|说明|讲|总结|比较|用法|faq",
);
const REQUEST_ENDING: Phrases = Phrases(
    "줘|줘요|주라|줄래|줄래요|실래요|시겠어요|십시오|세요|자|해라|봐|놔|둬|시켜|고쳐|만들어|바꿔|없애|잡아|돌려|\
     까지|부탁|부탁해|부탁해요|부탁드립니다|부탁드려요|부탁합니다|ㄱㄱ|\
     て|てね|んで|ください|下さい|くれ|くれる|くれない|くれますか|もらえる|もらえますか|いただけますか|ほしい|\
     欲しい|たい|たいです|お願い|お願いします|よろしく|頼む|しろ|せよ|よう|ろう|ましょう|まで|なさい",
);
const REFUSING_ENDING: Phrases = Phrases("마|마세요|말자|ないで|ないでください|なくて");
/// What makes a verb of a noun.
const LIGHT_VERB: Phrases = Phrases("해|하기|좀|する|を");
/// The last syllables of Korean verbs.
const VERB_ENDINGS: &str = "어아야네다데요돼지죠까나니음함해려라워와게걸군냐써";
/// Particles, titles and negations, which attach to the word before them.
const BOUND_KOREAN: &str =
    "은 는 가 을 를 의 에 와 과 랑 이랑 도 말고 없이 아니고 대신 때문에 쓰면";
const BOUND: Phrases = Phrases("님|씨|선배|옵션|の|は|が|を|に|と|って|さん");
/// "Do not use", said of the word before.
const REFUSAL: Phrases =
    Phrases("쓰지|켜지|하지|사용하지|돌리지|안 쓰고|안 써|なし|抜き|使わ|不要|禁止");
/// Chinese words that follow a subject.
const AFTER_SUBJECT: Phrases =
    Phrases("的|是|和|跟|与|比|说|让我|让人|给出|为啥|从来|又|也|还|都|不起|不能|没|有");
/// Chinese words that open a command.
const COVERB: Phrases = Phrases("把|将|给|为|让|从|按|根据|一直|直到|不要停|别停");
const CHINESE_QUESTION: Phrases = Phrases(
    "吗|呢|什么|怎|如何|多少|多久|几次|哪|谁|是不是|会不会|能不能|行不行|有没有|区别|不合适",
);
const CHINESE_COMMENT: Phrases =
    Phrases("了|很|太|挺|真|总是|经常|老是|容易|比较|已经|没|不能|不了|不起|一般|时候|之后|起来");

/// Chinese words that end a verdict on something.
const CHINESE_OUTCOME: Phrases = Phrases("失败|失敗|不行|报错|出错|不错|还行|靠谱|慢|坏|乱|差|难");

pub fn shape(sentence: &str) -> Shape {
    let is_asked = sentence.trim_end().ends_with('?');
    if is_chinese(sentence) {
        chinese(sentence, is_asked)
    } else if listed(BOUND_KOREAN, first_word(sentence))
        || REFUSAL.begins(sentence)
        || BOUND.begins(COURTESY.trim_start(sentence))
    {
        Shape::Predicate
    } else {
        let before_colon = sentence.split_once(": ").map_or(sentence, |(before, _)| before);
        verb_final(trim_punctuation(before_colon), is_asked)
    }
}

/// Whether `text`, which is in one of the three languages, has neither hangul nor kana.
pub fn is_chinese(text: &str) -> bool {
    !text.contains(|c| is_hangul(c) || is_hiragana(c) || matches!(c, 'ァ'..='ヺ'))
}

/// Whether `task` opens with a noun that the keyword before it completes: "랄프 사용법".
pub fn opens_with_topic(task: &str) -> bool {
    TELLING.begins(task) || Phrases("기능|관련|機能|関連|功能|相关").begins(task)
}

/// Whether the words after "with ralph" tell of what was done with it, or supposes it:
/// "랄프로 고친 코드", "ralphで実行したら".
pub fn tells_background(rest: &str) -> bool {
    let word = first_word(rest);
    let is_korean_past = word.contains(has_past_tense);
    let is_attributive =
        word.ends_with(['한', '된', '친', '린', '뀐', '던', '쓴', '면']) || word.ends_with("만든");
    let opening: String = rest.chars().take(6).collect();
    is_korean_past
        || is_attributive
        || opening.contains('た') && !opening.contains("たい")
        || Phrases("いる|いた|でき|は|も").begins(rest)
        || ["ので", "のに", "のか", "けど", "たら", "中の", "수 있", "는지"]
            .iter()
            .any(|it| first_clause(rest).contains(it))
}

/// Whether a request ends by asking to look something up or to sum it up.
pub fn asks_for_findings(request: &str) -> bool {
    Phrases("찾아줘|추천|조사|알아봐|探して|調べて|まとめて|伝えて")
        .occurs_in(first_sentence(request))
}

/// Whether a Korean syllable ends in the double s of the past tense.
pub fn has_past_tense(syllable: char) -> bool {
    const FINALS: u32 = 28;
    const DOUBLE_S: u32 = 20;
    is_hangul(syllable) && (u32::from(syllable) - u32::from('가')) % FINALS == DOUBLE_S
}

fn verb_final(body: &str, is_asked: bool) -> Shape {
    let ending = &body[body.ceil_char_boundary(body.len().saturating_sub(24))..];
    let is_request = REQUEST_ENDING.ends(body) && !REFUSING_ENDING.ends(body);
    let is_polite = POLITE.occurs_in(body) || Phrases("줄래|줄래요|실래요|시겠어요").ends(body);
    if is_asked && !is_polite || Phrases("알려|보여|설명해|教え|見せ|説明し").occurs_in(ending)
    {
        Shape::Question
    } else if REFUSING_ENDING.ends(body) && words(body).count() < 3 {
        Shape::Predicate
    } else if is_request || WORK.iter().any(|it| it.ends(LIGHT_VERB.trim_end(body))) {
        // A short request is likelier to be about the keyword: "랄프 설정 바꿔줘".
        let is_long = body.chars().count() > 12;
        let is_work = LABOUR.occurs_in(body) || is_long && HANDLING.occurs_in(body);
        if is_work && !TELLING.occurs_in(body) && !asks_for_findings(body) {
            Shape::Command
        } else {
            Shape::Request
        }
    } else if body.ends_with('해') && words(body).count() > 1 && !body.contains(has_past_tense) {
        Shape::Request
    } else if body.ends_with(|c| VERB_ENDINGS.contains(c) || is_hiragana(c)) {
        Shape::Statement
    } else {
        Shape::Fragment
    }
}

fn chinese(sentence: &str, is_asked: bool) -> Shape {
    let is_polite = POLITE.occurs_in(sentence);
    let body = COURTESY.trim_start(first_clause(sentence));
    let after_verb = WORK.iter().find_map(|it| it.strip_start(body));
    let ends_in_work = WORK.iter().any(|it| it.ends(body));
    // What comes before 的 only describes the noun after it.
    let main_part = body.rsplit('的').next().unwrap_or(body);
    let is_comment = after_verb
        .is_some_and(|rest| rest.starts_with(['的', '了', '过', '不', '得']))
        || CHINESE_COMMENT.occurs_in(main_part) && !is_polite && !ends_in_work
        || CHINESE_OUTCOME.ends(body) && !Phrases("修|解决|排查").begins(body) && !is_polite;
    if (is_asked || CHINESE_QUESTION.occurs_in(sentence)) && !is_polite && !ends_in_work
        || TELLING.begins(body)
    {
        Shape::Question
    } else if AFTER_SUBJECT.begins(body) {
        Shape::Predicate
    } else if is_comment {
        Shape::Statement
    } else if COVERB.begins(body) || after_verb.is_some() {
        Shape::Command
    } else if is_polite || ends_in_work {
        Shape::Request
    } else {
        Shape::Fragment
    }
}
