//! Stopping a loop, and going on with one.

use tenter_orders::{LoopState, Order};

use crate::{label, read, read_in};

fn assert_read_as(state: LoopState, expected: &str, prompts: &[&str]) {
    let misread: Vec<_> = prompts
        .iter()
        .map(|prompt| (prompt, label(&read_in(state, prompt))))
        .filter(|(_, found)| *found != expected)
        .collect();
    assert!(misread.is_empty(), "not {expected}: {misread:#?}");
}

#[test]
fn a_request_to_stop_ends_a_live_loop() {
    let prompts = [
        "stop",
        "please stop",
        "STOP!!!",
        "cancel",
        "cancelomc",
        "`cancel ralph`",
        "cancel ralph wrong repo",
        "ralph stop this is wrong",
        "ralph: stop",
        "no, stop here",
        "why are you doing this?\nstop",
        "그만해",
        "아니, 여기서 멈춰",
        "止めてください",
        "いや、ここでやめて",
        "停下",
        "不，就停在这里吧",
    ];
    assert_read_as(LoopState::Live, "cancel", &prompts);
    assert_read_as(LoopState::AwaitsAnswer, "cancel", &prompts);
}

#[test]
fn what_might_be_one_pauses_it() {
    assert_read_as(
        LoopState::Live,
        "pause",
        &[
            "kill it",
            "that's enough",
            "hold on",
            "pause ralph",
            "should we stop?",
            "stop, use pnpm instead",
            "commit what you have and stop",
            "ralph fix the lexer and then stop",
            "여기까지 하자",
            "ちょっと待って",
            "先别做了",
        ],
    );
}

#[test]
fn an_instruction_that_holds_the_word_leaves_it_alone() {
    assert_read_as(
        LoopState::Live,
        "none",
        &[
            "Stop using mocks",
            "stop the dev server",
            "don't stop",
            "stop when the tests pass",
            "if the build fails, stop",
            "add a cancel button",
            "add buttons for start and stop",
            "make the spinner stop",
            "wait, use the other config",
            "how do I cancel ralph?",
            "mock 그만 써",
            "서버를 중지해줘",
            "モックを使うのはやめて",
            "止めないで",
            "停止使用 mock",
            "不要停",
        ],
    );
}

#[test]
fn declining_pauses_only_a_loop_that_asked() {
    assert_read_as(LoopState::AwaitsAnswer, "pause", &["not now", "no, leave it"]);
    assert_read_as(LoopState::Live, "none", &["not now", "no, leave it"]);
    assert_read_as(LoopState::AwaitsAnswer, "none", &["no", "no, use the second one"]);
}

#[test]
fn without_a_loop_only_a_named_one_can_be_stopped() {
    assert_read_as(LoopState::Absent, "none", &["stop", "please stop", "cancelomc", "그만"]);
    assert_read_as(LoopState::Absent, "cancel", &["cancel ralph", "ralph stop this is wrong"]);
}

#[test]
fn a_task_that_begins_with_stop_never_replaces_a_live_loop() {
    let prompts = ["ralph stop retrying on 4xx", "ralph stop the scheduler from firing twice"];
    assert_read_as(LoopState::Absent, "ralph", &prompts);
    assert_read_as(LoopState::Live, "hint", &prompts);
}

#[test]
fn a_bare_order_to_carry_on_resumes_or_else_starts() {
    let prompts = [
        "ralph keep going",
        "ralph continue",
        "ralph, carry on please",
        "ralph continue, the key is set now",
        "랄프 계속해줘",
        "ralph 続けて",
        "ralph 继续",
    ];
    assert_read_as(LoopState::Live, "resume", &prompts);
    assert_read_as(LoopState::Absent, "ralph", &prompts);
}

#[test]
fn a_task_or_an_option_makes_it_a_start() {
    assert_read_as(
        LoopState::Live,
        "ralph",
        &[
            "ralph keep working on the parser",
            "ralph continue with the migration",
            "ralph keep going until it is green",
            "ralph keep going, and fix the parser",
            "ralph continue: port the parser",
            "ralph --max 5 keep going",
            "ralph keep going --max 5",
        ],
    );
}

#[test]
fn an_order_to_resume_never_starts() {
    assert_read_as(
        LoopState::Absent,
        "resume",
        &["resume ralph", "ralph resume", "continue ralph", "tenter continue", "랄프 재개해줘"],
    );
}

#[test]
fn steering_names_the_mode_and_not_its_keyword() {
    let order = |prompt| read(prompt).into_order();
    assert_eq!(order("stop ulw"), Some(Order::Cancel { mode: Some("ultrawork") }));
    assert_eq!(order("resume team"), Some(Order::Resume { mode: Some("team") }));
    assert_eq!(order("cancel tenter"), Some(Order::Cancel { mode: None }));
}
