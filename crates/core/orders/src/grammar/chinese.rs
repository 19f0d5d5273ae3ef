//! Orders in Chinese. Verbs do not inflect, so a command is a clause that opens with one.

use super::clause::{PAUSE, first_clause, first_sentence, is_wordless};
use super::frame::Slot::{Any, Maybe, Not, One};
use super::frame::{
    Form, Frame, Setting, closes_clause, is_no_question, means_the_mode, opens_clause,
};
use super::lexicon::{COURTESY, MODE, PROJECT_PART, REQUEST, SCOPE};
use super::mood::{asks_for_work, is_imperative};
use super::words::Words;

/// Signs that a sentence asks about something or tells of it.
pub const TALK: Words = Words(
    "什么|什麼|怎么|怎麼|如何|怎样|是否|是不是|会不会|多少|多久|哪个|区别|的时候|的话|没反应|没用|不起作用|好用|\
     靠谱|可以吗|行吗|好吗|合适吗|合适不|合不合适|好不好|行不行|值不值|要不要|太慢|太贵",
);
const VERB: Words = Words(
    "把|将|將|给|为|让|对|修|修复|修復|修改|修好|修正|改|重构|重構|重写|实现|實現|添加|增加|新增|加|补|写|编写|做|\
     创建|建|构建|搭建|搭|开发|生成|完成|处理|解决|搞定|迁移|升级|更新|优化|清理|清除|整理|删除|删|移除|去掉|\
     消除|替换|拆|提取|抽取|合并|统一|检查|排查|查|找|调试|跑|测试|验证|确保|保证|提高|提升|降低|减少|\
     转换|翻译|重命名|部署|设计|审查|分析|接入|集成|完善|梳理|执行|继续|直到",
);
const MANNER: Words = Words(
    "来|來|去|反复|一直|持续|不断|不停|地|并行|同时|批量|自动|逐个|逐一|全部|全面|彻底|尽快|从零|从零开始|从头|重新|一次性|并|再",
);
/// What turns a verb into a report or into part of a noun.
const AFTER_NO_COMMAND: Words =
    Words("了|过|的|得|不|没|失败|时|后|完了|坏|啥|出来的|出的|好的|完的|很|太");
/// What makes the keyword a subject or an attribute.
pub const NOT_A_TASK: Words = Words("是|的|和|跟|与|在|会|能|有|说|把|被|已经|一直|好像|真|很|挺");
const USE: Words = Words(
    "用|使用|启动|啟動|开启|開啟|启用|开|开始|运行|跑|进入|切换到|通过|以|让|调用|跑一下|用一下",
);
const STOP: Words = Words(
    "停止|取消|停掉|停下|停|终止|終止|中止|结束|結束|退出|关闭|關閉|关掉|关了|暂停|中断|停用|停下来|别跑了",
);
const RESUME: Words = Words("恢复|恢復|继续|繼續|继续跑|继续运行|继续执行|恢复运行|接着跑|重启");
const THIS: Words = Words("一下|这个|当前|当前的|掉|之前的|刚才的");
const SOFTENER: Words = Words("吧|一下|啦|任务|吗");

pub const FRAMES: &[Frame] = &[
    // 停止ralph
    Frame {
        form: Form::Cancel,
        before: &[One(STOP), Any(THIS)],
        after: &[Maybe(MODE), Any(SOFTENER)],
        when: &[opens_clause, is_no_question, ends_command],
    },
    // 把ralph停掉
    Frame {
        form: Form::Cancel,
        before: &[Maybe(Words("把|将|让")), Any(THIS)],
        after: &[
            Maybe(MODE),
            Maybe(PAUSE),
            Any(COURTESY),
            One(STOP),
            Maybe(Words("掉|了吧")),
            Any(SOFTENER),
        ],
        when: &[opens_clause, is_no_question, closes_clause],
    },
    // 恢复ralph
    Frame {
        form: Form::Resume,
        before: &[One(RESUME), Any(THIS)],
        after: &[Maybe(MODE), Any(SOFTENER)],
        when: &[opens_clause, is_no_question, ends_command],
    },
    // 让ralph继续
    Frame {
        form: Form::Resume,
        before: &[Maybe(Words("让"))],
        after: &[Maybe(MODE), Maybe(PAUSE), One(RESUME), Any(SOFTENER)],
        when: &[opens_clause, is_no_question, closes_clause],
    },
    // 用ralph修复
    Frame {
        form: Form::Means,
        before: &[One(USE)],
        after: &[Maybe(MODE), Not(AFTER_NO_COMMAND), Maybe(Words("吧|:|,"))],
        when: &[opens_clause_or_follows_topic, is_no_question, means_the_mode, leads_to_request],
    },
];

pub fn is_request(sentence: &str) -> bool {
    let mut clause = Words("不要停,|别停,|不要停下,").trim_start(sentence);
    for _ in 0..2 {
        clause = MANNER.trim_start(COURTESY.trim_start(clause));
    }
    let has_kana = sentence.contains(|c| ('\u{3040}'..='\u{30ff}').contains(&c));
    let is_done = sentence.ends_with('了') && !Words("请|帮我|直到").occurs_in(sentence);
    let is_question = Words("吗|嗎|呢").ends(sentence) && !REQUEST.occurs_in(sentence);
    // "让我改" relays what somebody asked of the user.
    let is_relayed = Words("让我|让他|让她|让大家").begins(clause);
    let is_object = |text: &str| text.starts_with("失败的") || !AFTER_NO_COMMAND.begins(text);
    VERB.strip_start(clause).is_some_and(is_object)
        && !has_kana
        && !is_relayed
        && !is_done
        && !is_question
        && !is_verdict(clause)
        && (!TALK.occurs_in(sentence) || Words("并修|并解决|然后修").occurs_in(sentence))
}

/// "处理大项目很吃力": the verb and its object are the subject of a judgement.
fn is_verdict(text: &str) -> bool {
    let clause = first_clause(text);
    let is_graded =
        clause.rsplit_once(['很', '太', '挺']).is_some_and(|(_, end)| !end.contains('的'));
    (is_graded || clause.ends_with("一般"))
        && !text.contains(',')
        && !Words("把|将|让").begins(clause)
}

/// A request that lacks no object, so that a keyword after it cannot be one.
pub fn is_complete_request(clause: &str) -> bool {
    const WANTS_OBJECT: Words =
        Words("的|成|为|给|到|用|叫|做|作|和|与|跟|是|于|下|个|除|掉|加|持|问|系|知");
    is_request(clause)
        && clause.chars().count() > 5
        && !WANTS_OBJECT.ends(clause)
        && (!VERB.ends(clause) || PROJECT_PART.ends(clause) || clause.starts_with('把'))
}

/// Whether `text`, set after a bare keyword, is a task for it.
pub fn is_task(text: &str) -> bool {
    let sentence = first_sentence(text);
    is_request(sentence) || is_request_after_topic(sentence)
}

/// "所有接口都加上校验": what the work is done on may come first.
fn is_request_after_topic(sentence: &str) -> bool {
    (SCOPE.begins(sentence) || PROJECT_PART.begins(sentence))
        && !TALK.occurs_in(sentence)
        && sentence.split_once(['都', '就']).is_some_and(|(_, comment)| is_request(comment))
}

/// "这些报错用ralph修": what the work is about may come first.
fn opens_clause_or_follows_topic(setting: &Setting) -> bool {
    const UNMEANT: Words = Words("不|别|別|没|沒|勿|禁止|无需|我|他|她|谁|昨天|上次|之前|如果|说");
    opens_clause(setting)
        || Words("这|這|剩下").begins(setting.lead)
            && !UNMEANT.occurs_in(setting.lead)
            && !TALK.occurs_in(setting.lead)
}

fn leads_to_request(setting: &Setting) -> bool {
    if is_wordless(setting.rest) {
        return is_wordless(setting.later) || asks_for_work(setting.later);
    }
    // After "please", a closing 了 asks for completion and does not report it.
    let is_asked = Words("请|麻烦|帮我").occurs_in(setting.lead);
    let rest = if is_asked { setting.rest.trim_end_matches('了') } else { setting.rest };
    is_request(rest) || is_imperative(setting.rest)
}

fn ends_command(setting: &Setting) -> bool {
    closes_clause(setting)
        || Words("然后|并|再").begins(setting.rest)
        || setting.rest.starts_with(' ') && Words("我|剩下").begins(setting.rest)
}
