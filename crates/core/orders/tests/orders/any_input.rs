//! Prompts that nobody would type.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tenter_orders::{Answer, Doubt, LoopState, Order};

use crate::{label, read, read_in};

const PIECES: &str = "ralph|ulw|team|랄프|ラルフ|tenter|/tenter:ralph |use |stop |fix it|to |로 |で|用|\
    고쳐줘|して|修复| | | |\n|\r\n|\u{3000}|\u{feff}|\u{e002}|İ|:|：|,|.|。|?|—|\"|'|“|”|`|```|~~~|\\|\
    --check|--max|--x|=|3|- |> |<a>|</a>|<pasted_content>|</pasted_content>|[image #|]|(|)|cancel |그만|—max 3";

fn prompts() -> impl Strategy<Value = String> {
    let piece = prop_oneof![
        15 => prop::sample::select(PIECES.split('|').map(String::from).collect::<Vec<_>>()),
        1 => any::<char>().prop_map(String::from),
    ];
    let opening = prop::sample::select(&["", "", "ralph ", "ralph fix it ", "/tenter:ralph "]);
    (opening, prop::collection::vec(piece, 0..16))
        .prop_map(|(opening, pieces)| format!("{opening}{}", pieces.concat()))
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn nothing_is_invented(prompt in prompts()) {
        let reading = read_in(LoopState::Live, &prompt);
        if let Some(Order::Start { request: Ok(request), .. }) = reading.into_order() {
            prop_assert!(request.check.is_none_or(|check| prompt.contains(&check)));
            prop_assert_ne!(request.max, Some(0));
        }
    }

    #[test]
    fn the_words_of_a_hint_start_its_mode(prompt in prompts()) {
        if let Answer::Doubt(Doubt::Start { mode, arguments }) = read(&prompt).answer {
            prop_assert_eq!(label(&read(&format!("/tenter:{mode} {arguments}"))), mode);
        }
    }
}

#[test]
fn an_order_is_found_at_either_end_of_a_long_paste_and_keeps_it_whole() {
    let paste = format!("```\n{}```", "cancel ralph\n".repeat(50_000));
    let log = "worker exited\n".repeat(50_000);
    for (prompt, task) in [
        (format!("ralph fix it\n{paste}"), format!("fix it\n{paste}")),
        (format!("{paste}\nralph fix it\n{paste}"), format!("{paste}\nfix it\n{paste}")),
        (format!("{log}\nralph fix it --max 2"), format!("{log}\nfix it")),
    ] {
        let order = read(&prompt).into_order();
        assert!(
            matches!(order, Some(Order::Start { request: Ok(found), .. }) if found.task == task)
        );
    }
}

/// Quadratic work would not end in any time that a test run has.
#[test]
fn a_megabyte_of_repetition_is_read() {
    for unit in [
        "plain words ",
        "ralph ",
        "ralph is\n",
        "and use ralph if, ",
        "랄프로 ",
        "ralph is \"",
        "ralph is 'a ",
        "ralph is --check \"a ",
        "ralph is --max 1 ",
        "ralph is ```",
        "```\n",
        "`",
        "<a>ralph\n",
        "<pasted_content ralph",
        "ralph is.,",
    ] {
        let prompt = format!("So what {}?", unit.repeat(1_000_000 / unit.len()));
        assert_eq!(read_in(LoopState::Live, &prompt).into_order(), None, "{unit}");
    }
}
