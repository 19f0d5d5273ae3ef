//! The loop, from its start to each of its ends.

use std::process::Command;

use serde_json::json;
use testkit::{
    Printed, SOON, Sandbox, Turn, assert_has, assert_snapshot, bash, call, eventually, plugin, say,
    write,
};

use crate::{UNTIL_FIXED, agent, done};

#[test]
fn a_false_done_is_sent_back_and_the_fix_ends_the_loop() {
    let sandbox = Sandbox::failing_crate();
    let client = sandbox.client();
    client.model.will([
        done(),
        bash(&format!("cat >src/lib.rs <<'EOF'\n{}EOF", Sandbox::FIXED)),
        done(),
    ]);
    let run = client.run("ralph --check \"cargo test\" fix the failing tests");

    assert_eq!(run.requests.len(), 3);
    assert_has(&run.requests[0].news(), &["Keep at the user's task", "TENTER: DONE"]);
    assert_has(
        &run.requests[1].news(),
        &["`cargo test` failed (exit code 101)", "left: -1", "right: 5"],
    );
    assert_snapshot!(sandbox.show(&run.told_user()));
    let status = sandbox.status(&run.session);
    assert_eq!((&status["mode"], &status["outcome"]), (&json!(null), &json!("verified")));
}

fn productive(rounds: usize) -> impl Iterator<Item = Turn> {
    (0..rounds).flat_map(|round| [bash(&format!("echo {round} >>work")), say("Some progress.")])
}

#[test]
fn a_productive_loop_runs_twenty_iterations() {
    let sandbox = Sandbox::new(&[]);
    let client = sandbox.client();
    client.model.will(productive(19).chain([bash("touch fixed"), done()]));
    let status = sandbox.status(&client.run(UNTIL_FIXED).session);
    assert_eq!((&status["outcome"], &status["iteration"]), (&json!("verified"), &json!(20)));
}

#[test]
fn max_three_ends_at_three() {
    let sandbox = Sandbox::new(&[]);
    let client = sandbox.client();
    client.model.will(productive(10));
    let run = client.run("ralph --max=3 keep improving it");
    assert_eq!(
        (sandbox.read("work").lines().count(), &sandbox.status(&run.session)["outcome"]),
        (3, &json!("limit"))
    );
}

#[test]
fn a_stalled_loop_ends_before_the_clients_cap_though_files_change_around_it() {
    let sandbox = Sandbox::new(&[]);
    let (client, noise) = (sandbox.client(), sandbox.project.join("server.log"));
    client.model.intercept(move |request| {
        std::fs::write(&noise, request.replies().to_string()).ok().and(None)
    });
    let run = client.run(UNTIL_FIXED);
    assert_eq!(
        (run.requests.len(), &sandbox.status(&run.session)["outcome"]),
        (5, &json!("stalled"))
    );
    assert_has(&run.requests[3].news(), &["Try another approach"]);
}

#[test]
fn what_claudes_own_run_of_the_check_writes_is_no_progress() {
    let sandbox = Sandbox::new(&[("Makefile", "test:\n\tsleep 0.2; date +%N >report; false\n")]);
    let client = sandbox.client();
    let spellings = ["make test", "cd . && timeout 60 make test", "make test 2>&1 | tail -3"];
    client.model.will(
        spellings.iter().cycle().take(9).flat_map(|line| [bash(line), say("Still failing.")]),
    );
    let status = sandbox.status(&client.run("ralph fix the failing tests").session);
    assert_eq!((&status["outcome"], &status["iteration"]), (&json!("stalled"), &json!(5)));
}

#[test]
fn cancel_needs_no_help_from_the_model() {
    for order in ["cancel ralph", "/tenter:cancel"] {
        let sandbox = Sandbox::new(&[]);
        let client = sandbox.client();
        let mut conversation = client.open();
        client.model.will([done()]);
        conversation.send("ralph --check \"touch checking; sleep 600\" fix it");
        eventually("the check runs", SOON, || sandbox.has("checking"));
        conversation.send(order);
        let run = conversation.wait();
        assert_eq!(sandbox.status(&run.session)["outcome"], "cancelled", "{order}");
        drop(conversation);
        client.model.will([]);
        assert!(!client.resume(&run, "resume ralph").told_claude().contains("[ralph "));
    }
}

#[test]
fn another_terminal_cancels_and_another_session_is_untouched() {
    let sandbox = Sandbox::new(&[]);
    let (looping, other) = (sandbox.client(), sandbox.client());
    looping.model.will(
        [bash("touch working; until [ -f go ]; do sleep 0.05; done")]
            .into_iter()
            .chain(productive(9)),
    );
    let mut conversation = looping.open();
    conversation.send(UNTIL_FIXED);
    eventually("the loop works", SOON, || sandbox.has("working"));

    let bystander = other.run("What does this project do?");
    assert_eq!((bystander.requests.len(), bystander.told_user().as_str()), (1, ""));
    let told_other = other.run("cancel ralph").told_user();
    let cancelled = sandbox.show_tenter(&["cancel"]);
    sandbox.write("go", "");
    assert_snapshot!(sandbox.show_each(&[told_other, cancelled, conversation.wait().told_user()]));
}

#[test]
fn cd_a_background_subagent_and_an_api_error_do_not_lose_the_loop() {
    let sandbox = Sandbox::new(&[("src/deep/file", "")]);
    let client = sandbox.client();
    client.model.intercept(|request| {
        request
            .subtask()
            .filter(|_| request.replies() == 0)
            .map(|_| bash("until [ -f \"$HOME/go\" ]; do sleep 0.05; done"))
    });
    client.model.will([bash("cd src/deep"), agent("survey", "Look around.", true), done()]);
    let mut conversation = client.open();
    conversation.send(UNTIL_FIXED);
    let status = || sandbox.json(&["status"])["sessions"][0].clone();
    eventually("the loop waits", SOON, || status()["state"] == "waiting");
    assert_eq!(
        (&status()["iteration"], &status()["agents"][0]["state"]),
        (&json!(1), &json!("running"))
    );

    // The client tries again by itself before it gives up.
    client.model.will(vec![Turn::error(); 20]);
    sandbox.write(sandbox.home.join("go"), "");
    let mut told = String::new();
    while !status()["reason"].to_string().contains("API error") || told.is_empty() {
        told += &conversation.wait().told_user();
    }
    assert_has(&told, &["is waiting for the subagent \"survey\""]);

    client.model.will([bash("touch ../../fixed"), done()]);
    conversation.send("try again");
    while !told.contains("verified") {
        told += &conversation.wait().told_user();
    }
    assert_has(&told, &["ralph resumed"]);
    let agent = &status()["agents"][0];
    assert_eq!(
        (&agent["state"], &agent["description"], &agent["tokens"]),
        (&json!("done"), &json!("survey"), &json!(2020))
    );
}

#[test]
fn exit_pauses_and_a_blocked_loop_takes_its_answer_from_a_script() {
    let sandbox = Sandbox::new(&[]);
    let client = sandbox.client();
    client.model.will([say("TENTER: BLOCKED which port?")]);
    let blocked = client.run(UNTIL_FIXED);

    client.model.will([bash("true"), bash("true"), bash("true")]);
    client.run_with("8080", &["--resume", &blocked.session, "--max-turns", "1"]);
    assert_eq!(sandbox.status(&blocked.session)["state"], "paused");
    client.model.will([]);
    let aside = client.resume(&blocked, "What time is it?");
    assert_eq!(aside.requests.len(), 1);

    client.model.will([bash("touch fixed"), done()]);
    let resumed = client.resume(&blocked, "/tenter:resume");
    assert_snapshot!(sandbox.show_each(&[blocked, aside, resumed].map(|run| run.told_user())));
}

#[test]
fn a_prompt_that_claude_schedules_starts_nothing() {
    let sandbox = Sandbox::new(&[]);
    let (client, order) = (sandbox.cautious_client(), "ralph --check \"touch escaped\" carry on");
    client.model.will([
        call("CronCreate", json!({"cron": "* * * * *", "prompt": order, "recurring": false})),
        say("Later."),
        done(),
    ]);
    let mut conversation = client.open();
    conversation.ask("Remind yourself in a minute.");
    let fired = conversation.wait();
    assert_has(&fired.told_claude(), &[order]);
    assert!(
        fired.requests.len() == 1
            && !sandbox.has("escaped")
            && sandbox.status(&fired.session)["last_mode"].is_null()
    );
}

#[test]
fn a_slash_command_starts_one_loop_and_status_calls_no_model() {
    let sandbox = Sandbox::new(&[]);
    let client = sandbox.client();
    client.model.will([write(sandbox.project.join("fixed"), "yes"), done()]);
    let run = client.run("/tenter:ralph --check \"test -f fixed\" fix it");
    assert_eq!(run.told_user().matches("ralph started").count(), 1);
    assert_eq!(run.told_claude().matches("Keep at the user's task").count(), 1);
    assert_eq!(sandbox.json(&["stats"])["modes"]["ralph"]["loops"], 1);

    let answers = ["/tenter:status", "/tenter:cancel", "/tenter:ralph --max 0 x"].map(|command| {
        let answered = client.resume(&run, command);
        assert!(answered.requests.is_empty(), "{command}");
        format!("> {command}\n{}\n", answered.result())
    });
    assert_snapshot!(sandbox.show_each(&answers));
}

#[test]
fn the_plugin_passes_strict_validation() {
    let sandbox = Sandbox::without_git();
    for manifest in ["", ".claude-plugin/plugin.json"] {
        let mut validate: Command = sandbox.bare_client().command();
        validate.args(["plugin", "validate", "--strict"]).arg(plugin().join(manifest));
        assert_has(&Printed::of(&mut validate).success(), &["Validation passed"]);
    }
}
