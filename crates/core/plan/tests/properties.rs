//! Whole runs against a made-up project, in which tasks fix, break, collide and fail at random.
#![expect(clippy::unwrap_used, reason = "helpers of tests")]

use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tenter_plan::landing::{Admission, Harm, Refusal, admit, failing, harm};
use tenter_plan::{Action, Format, Plan, Schedule, Stage};
use tenter_text::Redacted;
use tenter_toolchains::{Status, Test, TestReport};
use tenter_verify::{Concern, ConcernKind, Run};

const TESTS: usize = 8;

/// A run in which `failed` of the tests `0..tests` fail.
fn run(tests: usize, failed: &BTreeSet<usize>) -> Run {
    let test = |number: usize| Test {
        id: number.to_string(),
        name: number.to_string(),
        file: None,
        status: if failed.contains(&number) { Status::Failed } else { Status::Passed },
    };
    let report = TestReport {
        tests: (0..tests).map(test).collect(),
        passed: (tests - failed.len()).try_into().unwrap(),
        failed: failed.len().try_into().unwrap(),
        is_complete: true,
        ..TestReport::default()
    };
    Run {
        exit_code: Some((!failed.is_empty()).into()),
        error: (!failed.is_empty()).then(|| Redacted::new("exit code 1", 60)),
        reports: vec![report],
        ..Run::default()
    }
}

#[derive(Clone, Debug)]
struct Made {
    /// 0: in order, 1: `[P]`, 2: it depends on an earlier task.
    mark: u8,
    other: usize,
    fixes: usize,
    /// It breaks this test, but only together with the task `other`.
    breaks: Option<usize>,
}

fn made() -> impl Strategy<Value = Made> {
    (0..3_u8, 0..12_usize, 0..TESTS, prop::option::weighted(0.3, 0..TESTS))
        .prop_map(|(mark, other, fixes, breaks)| Made { mark, other, fixes, breaks })
}

fn plan_of(tasks: &[Made]) -> Plan {
    let lines = tasks.iter().enumerate().map(|(index, task)| match task.mark {
        1 => format!("- [ ] [P] task number {index}\n"),
        2 if index > 0 => {
            format!("- [ ] task number {index} (depends on {})\n", task.other % index + 1)
        }
        _ => format!("- [ ] task number {index}\n"),
    });
    Plan::parse(&lines.collect::<String>(), Format::Markdown).unwrap()
}

/// What the plan's words make `task` wait for, worked out apart from the code under test.
fn must_precede(tasks: &[Made], task: usize) -> Vec<usize> {
    let is_in_order = |index: usize| tasks[index].mark == 0 || (index == 0 && tasks[0].mark == 2);
    match tasks[task].mark {
        _ if is_in_order(task) => (0..task).collect(),
        1 => (0..task).filter(|earlier| is_in_order(*earlier)).collect(),
        _ => vec![tasks[task].other % task],
    }
}

fn config() -> ProptestConfig {
    ProptestConfig {
        cases: 400,
        rng_seed: RngSeed::Fixed(13),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn a_run_ends_in_order_and_never_gets_worse(
        tasks in prop::collection::vec(made(), 1..12),
        red in prop::collection::btree_set(0..TESTS, 0..5),
        jobs in 1..5_usize,
        dice in prop::collection::vec(0..100_usize, 1..60),
    ) {
        let check = |present: &BTreeSet<usize>| {
            let mut failed = &red - &present.iter().map(|task| tasks[*task].fixes).collect();
            let present_tasks = present.iter().map(|task| &tasks[*task]);
            failed.extend(present_tasks.filter(|task| present.contains(&task.other)).filter_map(|task| task.breaks));
            run(TESTS, &failed)
        };
        let mut schedule = Schedule::new(plan_of(&tasks).order(false).unwrap(), jobs);
        let mut landed = BTreeSet::new();
        let mut admissions = BTreeMap::<usize, Admission>::new();
        let mut under_way: Vec<(Action, BTreeSet<usize>)> = Vec::new();
        for (step, die) in dice.iter().cycle().enumerate() {
            prop_assert!(step < 2000, "the run does not end");
            while let Some(action) = schedule.next_action() {
                if let Action::Start(task) = action {
                    prop_assert!(!landed.contains(&task));
                    prop_assert!(must_precede(&tasks, task).iter().all(|needed| landed.contains(needed)));
                }
                under_way.push((action, landed.clone()));
            }
            let working = under_way.iter().filter(|(action, _)| matches!(action, Action::Start(_))).count();
            prop_assert!(working <= jobs && under_way.len() <= working + 1);
            prop_assert_eq!(schedule.is_idle(), under_way.is_empty());
            if under_way.is_empty() {
                break;
            }
            match under_way.swap_remove(die % under_way.len()) {
                (Action::Start(task), base) => {
                    let after = check(&(&base | &[task].into()));
                    match admit(&[check(&base)], &[Some(after)], &[], die % 2 == 0) {
                        Ok(admission) if *die < 95 => {
                            admissions.insert(task, admission);
                            schedule.finish(task);
                        }
                        _ => schedule.fail(task),
                    }
                }
                (Action::Land(batch), _) => {
                    let (conflicts, merged): (Vec<_>, Vec<_>) = batch.iter().partition(|task| (die + *task) % 4 == 0);
                    let before = check(&landed);
                    let after = check(&(&landed | &merged.iter().copied().collect()));
                    let is_sound = harm(&before, merged.iter().map(|task| &admissions[task].effects[0]), &after).is_none();
                    if is_sound {
                        prop_assert!(failing(&after).is_subset(&failing(&before)));
                        prop_assert!(merged.iter().all(|task| landed.insert(*task)), "a task landed twice");
                    }
                    schedule.settle(&conflicts, is_sound);
                }
            }
        }
        for task in 0..tasks.len() {
            let stage = schedule.stage(task);
            let is_free = must_precede(&tasks, task).iter().all(|needed| landed.contains(needed));
            prop_assert_eq!(stage == Stage::Landed, landed.contains(&task));
            prop_assert!(matches!((stage, is_free), (Stage::Landed | Stage::Failed, true) | (Stage::HeldBack, false)));
        }
    }

    #[test]
    fn any_text_is_a_plan_or_a_mistake(pieces in prop::collection::vec(prop::sample::select(&[
        "- ", "1. ", "[ ] ", "[x]", "[", "]", "(", ")", "[P]", "\n", "\r\n", "  ", "\t", "### ", "Task 1", "T2 ", "é", "`",
        "```", "depends on ", "check: ", "may edit", ";", "1", "-", "**", "> ", "\u{feff}", "a", "===",
    ][..]), 0..40)) {
        if let Ok(plan) = Plan::parse(&pieces.concat(), Format::Markdown) {
            let _ = plan.order(false);
            let keys: BTreeSet<_> = plan.tasks().iter().map(|task| &task.key).collect();
            prop_assert_eq!(keys.len(), plan.tasks().len());
            prop_assert_eq!(plan.ticked([]), plan.text());
            prop_assert!(plan.ticked(0..plan.tasks().len()).contains('[') || plan.tasks().iter().all(|task| task.is_done));
        }
    }
}

#[test]
fn on_a_failing_check_only_work_that_shows_itself_is_admitted() {
    let old_failure = [Concern::new(ConcernKind::OldFailure)];
    let review = |tests, failed: &[usize], has_own_check| {
        let after = run(tests, &failed.iter().copied().collect());
        admit(&[run(3, &[0, 1].into())], &[Some(after)], &old_failure, has_own_check)
            .map(|it| it.review.len())
    };
    assert_eq!(review(3, &[1], false), Ok(0));
    assert_eq!(review(3, &[0, 1], false), Err(Refusal::NoProgress));
    assert_eq!(review(3, &[0, 1], true), Ok(0));
    assert_eq!(review(4, &[0, 1], false), Ok(1));
    assert_eq!(review(3, &[2], true), Err(Refusal::Harm(Harm::Broken(vec!["2".into()]))));
}

#[test]
fn only_a_changed_test_lands_for_review() {
    let green = run(2, &BTreeSet::new());
    let judge = |kind| {
        admit(std::slice::from_ref(&green), &[Some(green.clone())], &[Concern::new(kind)], false)
    };
    assert_eq!(judge(ConcernKind::ChangedTest).unwrap().review.len(), 1);
    for kind in [ConcernKind::EditedToPass, ConcernKind::WeakenedCheck, ConcernKind::NothingDone] {
        assert_eq!(judge(kind), Err(Refusal::Concerns(vec![Concern::new(kind)])));
    }
}

#[test]
fn a_merge_may_not_hide_a_test_that_a_task_added() {
    let green = |tests| run(tests, &BTreeSet::new());
    let admission = admit(&[green(1)], &[Some(green(2))], &[], false).unwrap();
    assert_eq!(harm(&green(1), &admission.effects, &green(1)), Some(Harm::Lost(vec!["1".into()])));
}

#[test]
fn the_task_with_the_longest_chain_behind_it_starts_first() {
    let plan =
        Plan::parse("- [ ] [P] a\n- [ ] [P] b\n- [ ] c (depends on 2)", Format::Markdown).unwrap();
    assert_eq!(Schedule::new(plan.order(false).unwrap(), 1).next_action(), Some(Action::Start(1)));
}
