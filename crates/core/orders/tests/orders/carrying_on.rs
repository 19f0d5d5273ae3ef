//! Orders to carry on, which resume a loop or start one.

use tenter_orders::{Order, Request, Trigger};

use crate::{label, read};

#[test]
fn a_bare_order_to_carry_on_resumes_or_else_starts() {
    for (prompt, mode, task) in [
        ("ralph keep going", "ralph", "keep going"),
        ("ralph continue", "ralph", "continue"),
        ("ulw, carry on please", "ultrawork", "carry on please"),
        ("ralph continue, the key is set now", "ralph", "continue, the key is set now"),
        ("team: continue", "team", "continue"),
        ("랄프 계속해줘", "ralph", "계속해줘"),
        ("ralph 続けて", "ralph", "続けて"),
        ("ralph 继续", "ralph", "继续"),
    ] {
        let otherwise = Some(Request { task: task.into(), ..Request::default() });
        assert_eq!(read(prompt).order, Some(Order::Resume { mode: Some(mode), otherwise }));
    }
}

#[test]
fn a_task_or_an_option_makes_it_a_start() {
    for prompt in [
        "ralph keep working on the parser",
        "ralph continue the migration",
        "ralph continue with the migration",
        "ralph keep going until it is green",
        "ralph keep going, and fix the parser",
        "ralph continue: port the parser",
        "ralph continue. Fix the parser next.",
        "ralph --max 5 keep going",
        "ralph keep going --max 5",
    ] {
        assert_eq!(label(&read(prompt)), "ralph", "{prompt}");
    }
}

#[test]
fn an_order_to_resume_never_starts() {
    let only_resumes =
        |order: Option<Order>| matches!(order, Some(Order::Resume { otherwise: None, .. }));
    for prompt in [
        "resume ralph",
        "ralph resume",
        "continue ralph",
        "/tenter:resume",
        "tenter continue",
        "team, continue",
        "랄프 재개해줘",
    ] {
        assert!(only_resumes(read(prompt).order), "{prompt}");
    }
    let slash_only = [Trigger { mode: "ralph", keywords: &["ralph".into()], slash_only: true }];
    assert!(only_resumes(tenter_orders::read("ralph keep going", &slash_only).order));
}
