//! Orders in Korean. The particle after the keyword gives its role, and the last verb the mood.

use super::clause::first_sentence;
use super::frame::Slot::{Any, Maybe, Not, One};
use super::frame::{
    Form, Frame, Setting, closes_clause, is_no_question, means_the_mode, opens_clause,
};
use super::lexicon::MODE;
use super::mood::asks_for_work;
use super::words::Words;

/// Signs that a sentence asks about something or tells of it.
pub const TALK: Words = Words(
    "뭐|뭔|무슨|무엇|어떻게|어떤|언제|차이|설명해|설명 좀|알려|사용법|방법|대해|대한|라고|라는|더니|는데도|\
     비교해|요약해|보여줘|보여 줘|보여주|안 먹|안 돼|안돼|던데|입력해도|쳐도",
);
const REQUEST_ENDING: Words = Words(
    "줘|줘요|주세요|주십시오|줄래|줄래요|주실래요|주시겠어요|줄 수 있어|줄 수 있어요|주실 수 있나요|하세요|\
     해라|하라|하자|봐|놔|둬|주라|부탁|부탁해|부탁해요|부탁합니다|부탁드립니다|부탁드려요|바랍니다|고쳐|바꿔|만들어|\
     끝내|돌려|시켜|없애|지워|옮겨|줄여|올려|늘려|높여|낮춰|나눠|넣어|잡아|맞춰|채워|합쳐|붙여|가자|치자|들자|애자|꾸자|리자|내자|잡자|\
     할 것|수정|구현|추가|정리|진행|작성|리팩토링|리팩터링",
);
/// Nouns of action, which end a command in note style if something before them is acted on.
const ACTION: Words =
    Words("제거|삭제|변환|개선|교체|적용|해결|통일|분리|개발|제작|최신화|업그레이드|마이그레이션");
/// What else a plain 해 commands after. After other stems it makes an adjective: "답답해".
const DEED: Words = Words(
    "수정|구현|추가|정리|진행|작성|리팩토링|리팩터링|완성|완료|마무리|실행|처리|확인|검증|검토|점검|반복|테스트|\
     생성|변경|배포|복구|최적화|업데이트|갱신|반영|작업|분석|설계|구축|이전|게|도록|까지|로",
);
/// Complaints and guesses that end as a command does.
const NO_REQUEST_ENDING: Words = Words("안 줘|나 봐|가 봐");
/// A plain verb is a command or a statement alike. These adverbs make it a statement.
const GRUMBLE: Words = Words("너무|자꾸|맨날|항상|멋대로|마음대로|엄청");
const ONLY_A_REQUEST: Words =
    Words("줘|주세요|주십시오|줄래|주실|주시|하세요|해라|하자|부탁|바랍니다");
const OBJECT: Words = Words("를|을|는|은|좀|이제|지금|당장|바로|일단|잠깐|여기서|실행|작업|,");
const STOP: Words =
    Words("취소|중지|중단|종료|정지|그만|스톱|스탑|멈춰|멈추|꺼|끄|끝내|그만둬|그만 돌려|해제");
const RESUME: Words = Words(
    "재개|계속|이어서|이어가|다시 시작|다시 진행|다시 돌려|재시작|계속 진행|이어서 진행|이어서 계속|계속 돌려",
);
const DO_IT: Words = Words(
    "좀|해|시켜|하|줘|줘요|주세요|세요|줄래|줄래요|주실래요|자|라|요|부탁해|부탁해요|부탁합니다|부탁드립니다|봐",
);
const AND_THEN: Words = Words("하고|고|하고 나서");
const BY_MEANS_OF: Words = Words(
    "로|으로|써서|사용해서|사용하여|사용해|이용해서|이용하여|이용해|활용해서|돌려서|켜고|켜서|시작해서|시작하고|\
     실행해서|실행하고|통해|통해서",
);
const LAUNCH: Words = Words("시작|실행|켜|돌려|써|사용|가동|가자");
/// What shows the phrase to be a new name, a refusal or a past run.
const NOT_AS_MEANS: Words = Words(
    "는 |도 |만 |서 |써 |부터|의 |바꿔|변경|이름|하지|돌리지|말고|하면|돌리면|할 수|할 때|한 |했|돌린|돌렸|만든|작업한|\
     작업했|실행한|실행했|수정한|인한|인해|된 |되어|바뀐|생긴|만들어진|생성된|수정된|추가된|삭제된|지워진|설정해|지정해|렌 ",
);
/// What ties the keyword into a noun phrase or refuses it.
pub const NOT_A_TASK: Words = Words(
    "님|씨|관련|말고|없이|대신|쓰지|사용하지|돌리지|켜지|하지|가 |이 안|는 |은 |를 |을 |의 |에서|에 |로렌|\
     기능|키워드|때문|취소|중지|중단|종료|멈추|끄|실행 중|실행 결과|설정|한테|에게|팀장|과장|대리|\
     쓰면|쓰니까|쓰다가|아니|선배|안 쓰고|안 써|안 켜|안 돌리|안 하고|사용 안|빼고|제외|금지|필요 없",
);

pub const FRAMES: &[Frame] = &[
    // 랄프 멈춰줘
    Frame {
        form: Form::Cancel,
        before: &[],
        after: &[Maybe(MODE), Any(OBJECT), One(STOP), Maybe(STOP), Any(DO_IT)],
        when: &[is_no_question, means_the_mode, ends_command],
    },
    // 랄프 재개해줘
    Frame {
        form: Form::Resume,
        before: &[],
        after: &[Maybe(MODE), Any(OBJECT), One(RESUME), Any(DO_IT)],
        when: &[is_no_question, means_the_mode, ends_command],
    },
    // 랄프로 고쳐줘
    Frame {
        form: Form::Means,
        before: &[Not(Words("이름을|명을|값을|이름은|명은|값은|담당자를|담당자는"))],
        after: &[Maybe(MODE), Maybe(Words("를|을")), One(BY_MEANS_OF), Not(NOT_AS_MEANS)],
        when: &[is_no_question, means_the_mode, has_particle, leads_to_request],
    },
    // 랄프 돌려줘
    Frame {
        form: Form::Means,
        before: &[],
        after: &[Maybe(MODE), Any(OBJECT), One(LAUNCH), Any(DO_IT)],
        when: &[opens_clause_or_follows_goal, is_no_question, means_the_mode, closes_clause],
    },
];

pub fn is_request(sentence: &str) -> bool {
    ends_as_request(sentence) && !TALK.occurs_in(sentence)
}

fn ends_as_request(sentence: &str) -> bool {
    let sentence = sentence.trim_end_matches(['.', '~']);
    let is_grumble = GRUMBLE.occurs_in(sentence) && !ONLY_A_REQUEST.occurs_in(sentence);
    let is_note = ACTION.ends(sentence) && sentence.split_whitespace().nth(2).is_some();
    let is_plain_command = sentence
        .strip_suffix('해')
        .is_some_and(|stem| stem.trim().is_empty() || DEED.ends(stem) || ACTION.ends(stem));
    (REQUEST_ENDING.ends(sentence) || is_note || is_plain_command)
        && !NO_REQUEST_ENDING.ends(sentence)
        && !is_grumble
}

/// Whether `text`, set after a bare keyword, is a task for it.
pub fn is_task(text: &str) -> bool {
    let sentence = first_sentence(text);
    !NOT_A_TASK.begins(text) && holds_request(sentence)
}

/// "통과할 때까지 랄프 돌려줘": the goal may come first.
fn opens_clause_or_follows_goal(setting: &Setting) -> bool {
    opens_clause(setting) || Words("까지|도록|하게|되게").ends(setting.lead)
}

fn holds_request(sentence: &str) -> bool {
    sentence.split([',', ':']).take(8).any(is_request)
}

/// In "랄프 로그" the 로 begins a word.
fn has_particle(setting: &Setting) -> bool {
    !setting.taken.ends_with(" 로") || !setting.rest.starts_with(char::is_alphabetic)
}

fn leads_to_request(setting: &Setting) -> bool {
    holds_request(setting.rest) || setting.rest.is_empty() && asks_for_work(setting.earlier)
}

/// The verb is complete, or joined to a further request: "멈추고 보고해줘".
fn ends_command(setting: &Setting) -> bool {
    let has_ending = setting.taken.trim_end().ends_with(['줘', '요']);
    closes_clause(setting)
        || has_ending && !TALK.occurs_in(setting.rest)
        || AND_THEN
            .strip_start(setting.rest)
            .is_some_and(|next| !next.contains('싶') && ends_as_request(next))
}
