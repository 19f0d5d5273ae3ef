//! What holds for all lines.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use tenter_guard::{Doubt, approve, object};

use crate::fixtures::{APPROVALS, OBJECTIONS};
use crate::scratch::{Scratch, cases};

fn check<S: Strategy>(values: &S, property: impl Fn(&Scratch, S::Value)) {
    let scratch = Scratch::new();
    let config = Config {
        cases: 1_000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    };
    let result = TestRunner::new(config).run(values, |value| {
        property(&scratch, value);
        Ok(())
    });
    result.unwrap_or_else(|failure| panic!("{failure}"));
}

fn approval(scratch: &Scratch, line: &str) -> Result<(), Doubt> {
    approve(line, &scratch.around(), &|_| None)
}

fn lines(keep: impl Fn(&str, &str) -> bool) -> impl Strategy<Value = String> {
    let all = [OBJECTIONS, APPROVALS].into_iter().flat_map(cases);
    select(all.filter(|(verdict, line)| keep(verdict, line)).map(|it| it.1).collect::<Vec<_>>())
}

#[test]
fn adding_an_unapproved_part_never_yields_an_approval() {
    let approved = lines(|verdict, line| verdict == "Approved" && !line.contains(['#', '.']));
    let unapproved = lines(|verdict, line| {
        ["Deny", "Ask", "Silent"].contains(&verdict) && line != "echo hi" && !line.contains("cd ..")
    });
    let joints = select(vec!["@ && %", "% || @", "@; %", "%\n@", "@ | %", "@ $(%)", "(%) && @"]);
    check(&(approved, unapproved, joints), |scratch, (approved, unapproved, joint)| {
        let parts = joint.chars().map(|part| match part {
            '@' => format!("({approved})"),
            '%' => unapproved.clone(),
            _ => part.to_string(),
        });
        let line: String = parts.collect();
        assert!(approval(scratch, &line).is_err(), "{line}");
    });
}

fn respell(word: &str, style: u8) -> String {
    let (first, rest) = word.split_at(1);
    match style {
        0 => format!("'{word}'"),
        1 => format!("\"{word}\""),
        2 => format!("\\{word}"),
        3 => format!("{first}''{rest}"),
        4 => format!("$'\\x{:02x}'{rest}", word.as_bytes()[0]),
        5 => format!("\t \\\n{word}"),
        _ => word.to_owned(),
    }
}

#[test]
fn respelling_never_changes_a_verdict() {
    let is_plain = |it: char| it.is_ascii_alphanumeric() || " -_./:+".contains(it);
    let plain_lines = lines(|_, line| line.chars().all(is_plain));
    let frames = select(vec![("", ""), ("( ", " )"), ("{ ", "; }"), ("\n", " # a"), ("env ", ";")]);
    let styles = prop::collection::vec(0..8_u8, 16);
    check(&(plain_lines, frames, styles), |scratch, (line, (before, after), styles)| {
        let words = line.split(' ').zip(styles).map(|(word, style)| respell(word, style));
        let respelled = format!("{before}{}{after}", words.collect::<Vec<_>>().join(" "));
        let verdicts = |line| (object(line, &scratch.around()), approval(scratch, line).is_ok());
        assert_eq!(verdicts(&respelled), verdicts(&line), "{respelled}");
    });
}

#[test]
fn on_any_input_the_verdicts_end_and_agree() {
    let fragments = "$( ) ( (( )) ${ } { , .. ` ' \" $' \\ << <<- <<< E < > 2> 99999999999> <( & && | || ; \
        ;; # = a= ~ * [ ] [[ ]] - -c / é if then fi for in do done case esac function f() time \
        cargo test sh eval xargs -I find -exec rm -rf git cd";
    let fragment = select(fragments.split(' ').chain(["\n", "\0"]).collect::<Vec<_>>());
    let spaced =
        (fragment, any::<bool>()).prop_map(|(it, gap)| it.to_owned() + if gap { " " } else { "" });
    let soup = prop::collection::vec(spaced, 0..24).prop_map(|parts| parts.concat());
    check(&prop_oneof![9 => soup, 1 => any::<String>()], |scratch, line| {
        let (objection, approval) = (object(&line, &scratch.around()), approval(scratch, &line));
        assert!(objection.is_none() || approval.is_err(), "{line}");
    });
}
