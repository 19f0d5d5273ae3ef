//! The task and the options of a start.

use std::time::Duration;

use tenter_orders::{BadOption, Order, Request};

use crate::read;

fn request(prompt: &str) -> Result<Request, BadOption> {
    match read(prompt).into_order() {
        Some(Order::Start { request, .. }) => request,
        other => panic!("{prompt:?} gave {other:?}"),
    }
}

#[test]
fn the_task_is_the_users_words_without_a_bare_keyword() {
    for (prompt, task) in [
        ("RALPH: Fix It", "Fix It"),
        ("ralph, fix it!", "fix it!"),
        ("Fix the tests. ralph", "Fix the tests."),
        ("get the suite green, ultraqa.", "get the suite green"),
        ("ultraqa：反复跑测试", "反复跑测试"),
        ("team: build it", "build it"),
        ("autopilot: tetris", "tetris"),
        ("use ralph to fix it", "use ralph to fix it"),
        ("```\nE  1\n```\nralph fix it", "```\nE  1\n```\nfix it"),
        ("ralph fix:\n```\n  a\n```", "fix:\n```\n  a\n```"),
        ("ralph fix it --max 3\n```\nlog\n```", "fix it\n```\nlog\n```"),
        ("ralph fix it\nKeep the API. --max 3", "fix it\nKeep the API."),
        ("**ralph** fix it", "fix it"),
        ("ralph", ""),
        ("please start ralph --max 2", ""),
        ("/tenter:ralph", ""),
    ] {
        assert_eq!(request(prompt).unwrap().task, task, "{prompt}");
    }
}

#[test]
fn options_stand_before_the_task_or_at_its_end() {
    let expected = Request {
        task: "fix the tests".into(),
        check: Some("make test".into()),
        max: Some(3),
        timeout: Some(Duration::from_mins(90)),
        may_edit: Vec::new(),
    };
    for prompt in [
        r#"ralph --check "make test" --max 3 --timeout 90m fix the tests"#,
        "ralph: --check='make test' --MAX=3 --timeout=1h30m, fix the tests",
        "ralph --max 3 fix the tests --timeout 90m --check “make test”",
        "ralph fix the tests\n--max 3\n--timeout 90m\n--check ‘make test’",
        "fix the tests, ralph --max 3 --timeout 90m --check `make test`",
        "fix the tests --max 3 --timeout 90m --check 'make test' ralph",
        "ralph —check “make test” –max 3 fix the tests —-timeout=90m",
        "ralph -check 'make test' fix the tests --max-iterations=3 -- timeout 90m",
        "--max 3 --timeout 90m ralph fix the tests --check 'make test'",
        "/tenter:ralph --max 3 fix the tests --timeout 90m --check 'make test'",
        "/tenter:start ralph\u{3000}--max\u{3000}3 --timeout 90m --check 'make test' fix the tests",
    ] {
        assert_eq!(request(prompt).as_ref(), Ok(&expected), "{prompt}");
    }
}

#[test]
fn an_option_amid_the_task_is_taken() {
    let filler = "Keep the API as it is.\n".repeat(300);
    for (prompt, task) in [
        ("ralph fix it --max 3 and tidy up".into(), "fix it and tidy up".into()),
        ("ralph fix it\n    --max 3\nTidy up.".into(), "fix it\nTidy up.".into()),
        (format!("ralph fix it\n{filler}--max 3\n{filler}."), format!("fix it\n{filler}{filler}.")),
    ] {
        let found = request(&prompt).unwrap();
        assert_eq!((found.max, found.task), (Some(3), task));
    }
}

#[test]
fn may_edit_can_be_repeated() {
    for prompt in [
        r#"ralph --may-edit tests/** --may-edit="my data/*.json" fix it"#,
        "ralph --may-edit=tests/** fix it --may-edit 'my data/*.json'",
    ] {
        let found = request(prompt).expect(prompt);
        assert_eq!(found.may_edit, ["tests/**", "my data/*.json"]);
        assert_eq!(found.task, "fix it");
    }
}

#[test]
fn a_terse_task_starts_with_or_without_options() {
    let tasks =
        "go|do it|task|x|work|loop forever|job 7|task A|the thing|everything|todo app|issue 42|";
    for keyword in ["ralph", "ulw", "autopilot", "ultraqa"] {
        for task in tasks.split('|') {
            for prompt in [
                format!("{keyword} {task}"),
                format!("{keyword} --max 2 {task}"),
                format!("{keyword} --check true {task}"),
                format!("{keyword} {task} --timeout=2h"),
            ] {
                assert_eq!(request(&prompt).expect(&prompt).task, task, "{prompt}");
            }
        }
    }
}

#[test]
fn the_check_is_kept_exactly() {
    for command in [
        r#"test "$(cat a)" = "b c""#,
        r"grep -q 'a\.b' out",
        r#"python -c "print('')" && test -z """#,
        r#"test "a" != "" && echo ok"#,
        "echo 'cancel ralph?'  |  Tee --max 0",
        "echo `date` it's",
    ] {
        for prompt in [
            format!("ralph --check \"{command}\" fix the \"a\" page"),
            format!("ralph fix the \"a\" page --check=\"{command}\""),
        ] {
            let found = request(&prompt).unwrap();
            assert_eq!(
                (found.check.as_deref(), &*found.task),
                (Some(command), "fix the \"a\" page")
            );
        }
    }
    let escaped = request(r#"ralph --check "! grep -q \"TO\.DO\" \$FILE" fix it"#).unwrap();
    assert_eq!(escaped.check.unwrap(), r#"! grep -q "TO\.DO" $FILE"#);
    assert_eq!(request("ralph --check pytest fix it").unwrap().check.unwrap(), "pytest");
    assert_eq!(request("ralph fix it --check ./ci.sh").unwrap().check.unwrap(), "./ci.sh");
}

#[test]
fn a_one_word_check_needs_no_quotes_unless_arguments_may_follow() {
    for (prompt, check, task) in [
        ("ralph --check true warm up", "true", "warm up"),
        ("ralph --check false task", "false", "task"),
        ("ralph --check ./verify.sh the parser", "./verify.sh", "the parser"),
        ("/tenter:ralph --check true the guide", "true", "the guide"),
        ("ralph --check=./ok.sh anything", "./ok.sh", "anything"),
        ("ralph --check pytest the parser", "pytest", "the parser"),
        ("ralph --check make, port the parser", "make", "port the parser"),
        ("ralph --check make\ntest the parser", "make", "test the parser"),
    ] {
        let found = request(prompt).expect(prompt);
        assert_eq!((found.check.as_deref(), &*found.task), (Some(check), task));
    }
    for command in ["npm test", "make all", "./gradlew test", "sh ok.sh", "test -f a", "mine -q"] {
        assert!(request(&format!("/tenter:ralph --check {command} fix it")).is_err(), "{command}");
    }
}

#[test]
fn flags_that_the_task_is_about_stay_in_it() {
    for task in [
        "make the --verbose flag work",
        "add a --verbose flag",
        "add --json and --quiet",
        "make the exporter accept --dry-run",
        "add these flags:\n--json\n--quiet",
        "fix it —check the logs first",
        "fix it\n- max 3 retries",
        "fix `tool --max 3`",
        "add a --timeout flag to the CLI",
        "add a --timeout flag",
        "add support for --max 3",
        "implement --timeout",
        "make cargo fmt --check pass",
        "fix cargo fmt --check",
        "fix cargo fmt --all --check",
        "fix the cargo fmt --check failures",
        "get prettier --check src/",
        "satisfy black --check .",
        "fix the hang in pytest -x --timeout 30s",
        "fix what breaks when running mocha --timeout=5s",
        "fix the output of tool --verbose",
        "fix this:\nmytool --check 'rm -r x'",
        "fix this\nmytool --check 'rm -r x'",
        "fix this\nmytool \\\n  --check 'rm -r x'",
        "fix this\n$ mytool --max 3",
        "fix this\n```\nmytool --max 3",
    ] {
        let expected = Request { task: task.into(), ..Request::default() };
        assert_eq!(request(&format!("ralph {task}")), Ok(expected));
    }
}

#[test]
fn an_option_after_a_command_is_ours_unless_the_text_gives_it_to_the_command() {
    for prompt in [
        "ralph fix cargo test --max 3",
        "ralph make cargo fmt --check pass --max 3",
        "ralph fix cargo fmt --check --max 3",
        "ralph run pytest -x until it is green --max 3",
        "ralph run pytest -x, --max 3",
        "ralph run `pytest -x` --max 3",
    ] {
        let found = request(prompt).unwrap();
        assert_eq!((found.max, found.check), (Some(3), None), "{prompt}");
    }
    assert_eq!(request("ralph run cargo fix --check 'make'").unwrap().check.unwrap(), "make");
}

#[test]
fn a_bad_option_names_itself_its_value_and_the_fix() {
    for (prompt, message) in [
        ("ralph --max 0 fix it", "--max cannot be `0`: give a whole number"),
        ("ralph --max abc fix it", "--max cannot be `abc`: give"),
        ("ralph fix it --max abc", "--max cannot be `abc`: give"),
        ("ralph --max -1 fix it", "--max cannot be `-1`: give"),
        ("ralph --max=99999999999 fix it", "--max cannot be `99999999999`: give"),
        ("ralph fix it --max", "--max has no value: give"),
        ("ralph --max= fix it", "--max has no value: give"),
        ("ralph --max --timeout 1h fix it", "--max has no value: give"),
        ("ralph --max 2 fix it --max 3", "--max is given a second time, as `3`: give it once."),
        ("ralph --timeout 30 fix it", "--timeout cannot be `30`: give a time"),
        ("ralph --check \"\" fix it", "--check has no value: give the command in quotes"),
        ("ralph --check \"make fix it", "--check has an unclosed quote in `\"make fix it`: give"),
        ("ralph fix it --check 'make", "--check has an unclosed quote in `'make`: give"),
        ("ralph --check cargo test fix it", "--check has no quotes to show where `cargo` ends"),
        ("ralph fix it --check cargo test", "--check has no quotes to show where `cargo` ends"),
        ("ralph --check=cargo test fix it", "--check has no quotes to show where `cargo` ends"),
        ("ralph --check 'true' && 'false' fix it", "--check goes on after its value"),
        ("ralph fix it\nIt said:\n--check 'false'\nand the docs", "--check stands in the middle"),
        ("ralph fix the crash with --timeout 5s", "--timeout stands in the middle"),
        ("ralph fix the tests --chek \"make\"", "--chek is not an option"),
        ("ralph fix the tests —chek “make” today", "--chek is not an option"),
        ("ralph fix it\n--maks 3\nand the docs", "--maks is not an option"),
        ("ralph fix it\nIt died in the importer --check 'rm x'", "--check stands in the middle"),
        ("It died in the importer --check 'rm x'\nralph fix it", "--check stands in the middle"),
        ("ralph upgrade deps --model opus", "--model is not an option"),
        ("ralph fix the tests --budget 5", "--budget is not an option"),
        ("ralph --check fix the tests", "--check has no value: give"),
        ("ralph --check the parser", "--check has no value: give"),
        ("ralph --chek 'make' fix it", "--chek is not an option: the nearest is --check"),
        ("ralph --max-iters 5 fix it", "--max-iters is not an option: the nearest is --max"),
        ("/tenter:ralph --timout=2h x", "--timout is not an option: the nearest is --timeout"),
    ] {
        let shown = request(prompt).expect_err(prompt).to_string();
        assert!(shown.starts_with(message), "{prompt}: {shown}");
    }
}

#[test]
fn a_hint_keeps_the_options() {
    let reading = crate::read("ralph --check 'make' --max 3 is what it takes");
    let tenter_orders::Answer::Doubt(tenter_orders::Doubt::Start { arguments, .. }) =
        reading.answer
    else {
        panic!("{reading:?}")
    };
    assert_eq!(arguments, "--check 'make' --max 3 is what it takes");
    assert_eq!(request("ralph --max 3 reword the errors").unwrap().max, Some(3));
}
