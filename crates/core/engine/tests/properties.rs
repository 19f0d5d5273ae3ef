//! What holds for every loop, whatever happens to it.

use std::time::Duration;

use chrono::DateTime;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use tenter_config::{Goal, Mode};
use tenter_engine::{
    ApiError, Call, Check, CheckRun, Departure, Findings, LONGEST_OUTAGE, Loop, Need, Outcome,
    Signal, State, Step, Task, Terms, Turn, Verdict,
};
use tenter_store::Tick;
use tenter_text::Redacted;
use tenter_verify::{Concern, ConcernKind, Evidence};

#[derive(Clone, Debug)]
enum Event {
    Stop(Turn, Findings),
    Prompt(bool),
    Resume,
    Pause,
    Leave,
    ApiError(bool),
    Retry,
    OpenDialog,
    CloseDialog,
    Cancel,
}

fn long_text() -> impl Strategy<Value = String> {
    prop_oneof![9 => 0..40_usize, 1 => 0..3000_usize]
        .prop_map(|length| "é한 ".chars().cycle().take(length).collect())
}

fn loops() -> impl Strategy<Value = Loop> {
    let check = (0..3, long_text()).prop_map(|(kind, command)| match kind {
        0 => Check::None,
        1 => Check::Given { command, limit: Duration::from_secs(1), folder: "".into() },
        _ => Check::Detected { command: "make test".into(), folder: "".into() },
    });
    (check, long_text(), 0..4_usize, any::<bool>(), 1..20_u32).prop_map(
        |(check, task, phases, until_check, max)| {
            let until = if until_check { Goal::Check } else { Goal::Done };
            let mode = Mode {
                name: "autopilot".into(),
                phases: vec!["review".into(); phases],
                until,
                ..Mode::default()
            };
            Loop::start(
                Terms::new(&mode, &task, check, max, Duration::from_mins(10)),
                DateTime::UNIX_EPOCH,
                Tick(0),
            )
        },
    )
}

fn concerns(detail: &str, number: usize) -> Vec<Concern> {
    vec![Concern::new(ConcernKind::MissingTest).because(detail); number]
}

fn stops() -> impl Strategy<Value = Event> {
    let signal = prop::option::of(
        prop_oneof![3 => Just(Signal::Done), 1 => Just(Signal::Waiting), 1 => long_text().prop_map(Signal::Blocked)],
    );
    let task = (0..6_u8, long_text()).prop_map(|(id, label)| {
        if id == 0 { Task::Delegated(label) } else { Task::Shell { id: id.to_string(), label } }
    });
    let verdict = (0..5, long_text(), 0..2_usize).prop_map(|(kind, text, lost)| match kind {
        0 => Verdict::Passed { evidence: Evidence::default(), concerns: concerns(&text, lost) },
        1 => Verdict::Unchecked { concerns: concerns(&text, lost) },
        2 => Verdict::Failed(CheckRun {
            command: None,
            failure: Some(Redacted::new("exit code 1", 60)),
            output: Redacted::new(&text, 1600),
        }),
        3 => Verdict::Unproven { why: "you have not run it".into(), line: text },
        _ => Verdict::Undelivered(vec![text]),
    });
    let rare = || prop::bool::weighted(0.05);
    (
        signal,
        prop::collection::vec(task, 0..2),
        prop::option::of(verdict),
        any::<[bool; 2]>(),
        rare(),
        rare(),
        prop::option::of("[abc]"),
    )
        .prop_map(
            |(
                signal,
                tasks,
                verdict,
                [used_tools, changed_files],
                is_planning,
                was_refused,
                failure,
            )| {
                Event::Stop(
                    Turn { signal, is_planning, tasks },
                    Findings {
                        used_tools,
                        changed_files,
                        was_refused,
                        verdict,
                        failure,
                        ..Findings::default()
                    },
                )
            },
        )
}

/// Events, each with the clock's reading, which may jump either way.
fn histories() -> impl Strategy<Value = Vec<(Event, u64)>> {
    let others = prop::sample::select(vec![
        Event::Resume,
        Event::Resume,
        Event::Pause,
        Event::Leave,
        Event::ApiError(true),
        Event::ApiError(false),
        Event::Retry,
        Event::OpenDialog,
        Event::CloseDialog,
    ]);
    let event = prop_oneof![30 => stops(), 6 => any::<bool>().prop_map(Event::Prompt), 9 => others, 1 => Just(Event::Cancel)];
    prop::collection::vec((event, 0..100_000_u64), 0..60)
}

fn api_error(is_temporary: bool) -> ApiError {
    ApiError { description: "overloaded".into(), is_temporary, follows_work: false }
}

fn apply(run: &mut Loop, event: Event, now: Tick) -> Option<Step> {
    match event {
        Event::Stop(turn, findings) => return Some(run.stop(&turn, findings, now)),
        Event::Prompt(is_users) => drop(run.prompt(is_users, now)),
        Event::Resume => drop(run.resume(now)),
        Event::Pause => run.pause("Esc", now),
        Event::Leave => run.leave(Departure::Unattended, now),
        Event::ApiError(is_temporary) => run.api_error(&api_error(is_temporary), now),
        Event::Retry => drop(run.retry(now)),
        Event::OpenDialog => run.open_dialog("Claude needs your permission", now),
        Event::CloseDialog => run.close_dialog(now),
        Event::Cancel => run.cancel("cancelled", now),
    }
    None
}

proptest! {
    #![proptest_config(Config { cases: 200, rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_loop_always_ends(mut run in loops(), history in histories()) {
        let (mut pushes, mut idle_pushes) = (0, 0);
        for (event, now) in history {
            let is_idle = matches!(&event, Event::Stop(_, findings) if !findings.used_tools);
            let is_push = matches!(apply(&mut run, event, Tick(now)), Some(Step::Continue(_)));
            pushes += u32::from(is_push);
            idle_pushes = if is_push && is_idle { idle_pushes + 1 } else { 0 };
            prop_assert!(pushes < run.terms.max && idle_pushes < 5);
        }
        run.resume(Tick(0));
        for _ in 0..5 {
            run.stop(&Turn::default(), Findings::default(), Tick(0));
        }
        prop_assert!(!run.is_live());
    }

    #[test]
    fn an_end_is_final(mut run in loops(), before in histories(), after in histories()) {
        for (event, now) in before.into_iter().chain([(Event::Cancel, 0)]) {
            apply(&mut run, event, Tick(now));
        }
        let ended = run.clone();
        for (event, now) in after {
            prop_assert!(matches!(apply(&mut run, event, Tick(now)), None | Some(Step::Ignore)));
            prop_assert!(!run.is_live() && run == ended);
        }
    }

    #[test]
    fn only_a_pass_without_concerns_is_called_verified(mut run in loops(), history in histories()) {
        for (event, now) in history {
            let is_pass = matches!(&event, Event::Stop(turn, Findings { verdict: Some(Verdict::Passed { concerns, .. }), .. }) if concerns.is_empty() && run.need(turn) == Need::Verdict);
            let was_live = run.is_live();
            apply(&mut run, event, Tick(now));
            if was_live && matches!(run.state(), State::Ended { outcome: Outcome::Verified, .. }) {
                prop_assert!(is_pass && run.terms.check != Check::None);
            }
        }
    }

    #[test]
    fn an_end_calls_the_user_exactly_once(mut run in loops(), before in histories(), after in histories()) {
        let mut calls = 0;
        for (event, now) in before.into_iter().chain([(Event::Cancel, 0)]).chain(after) {
            apply(&mut run, event, Tick(now));
            calls += u32::from(run.take_call() == Some(Call::Ended));
        }
        prop_assert_eq!(calls, 1);
    }

    #[test]
    fn an_outage_costs_nothing_and_is_given_up_in_time(mut run in loops()) {
        let mut waited = Duration::ZERO;
        let tick = |waited: Duration| Tick(waited.as_secs() * 1000);
        run.api_error(&api_error(true), tick(waited));
        while let Some(delay) = run.time_to_retry(tick(waited)) {
            prop_assert!(run.retry(tick(waited)).is_none() && run.take_call().is_none());
            waited += delay;
            prop_assert!(waited <= LONGEST_OUTAGE && run.retry(tick(waited)).is_some());
            run.api_error(&api_error(true), tick(waited));
        }
        prop_assert!(waited > Duration::from_hours(5));
        prop_assert_eq!((run.iteration(), run.running_time(tick(waited))), (1, Duration::ZERO));
        prop_assert_eq!(run.take_call(), Some(Call::ApiError));

        run.prompt(false, tick(waited));
        run.api_error(&api_error(true), tick(waited));
        prop_assert!(run.awaits_user() && run.take_call().is_none());
    }

    #[test]
    fn a_dialog_stops_the_clock(mut run in loops(), opened in 0..1000_u64, open_for in 0..u64::from(u32::MAX)) {
        run.open_dialog("Claude needs your permission", Tick(opened));
        run.close_dialog(Tick(opened + open_for));
        prop_assert_eq!(run.running_time(Tick(opened + open_for + 1)), Duration::from_millis(opened + 1));
    }

    #[test]
    fn messages_keep_to_their_budgets(mut run in loops(), history in histories()) {
        for (event, now) in history {
            let is_report = matches!(&event, Event::Stop(turn, _) if run.need(turn) == Need::Verdict);
            let budget = if is_report { 2048 } else { 400 };
            match apply(&mut run, event, Tick(now)) {
                Some(Step::Continue(text)) => prop_assert!(text.len() <= budget),
                Some(Step::Wait(line) | Step::Release(line)) => prop_assert!(!line.contains('\n')),
                _ => {}
            }
        }
    }
}
