//! The verdict in the real client.

use serde_json::json;
use testkit::{Sandbox, Work, bash, call, say, told_to_run};

use crate::done;

const FIX: &str = "sed -i 's/price + price/price - price/' shop/price.py";

fn shop() -> Sandbox {
    Work::all("samples")[0].sandbox()
}

/// The model runs the check as models like to, says DONE, and insists.
fn assert_verdicts(is_given: bool) {
    let all = Work::all("samples");
    let mistakes = all.iter().filter(|work| work.suits(is_given)).filter_map(|work| {
        let sandbox = work.sandbox();
        let client = sandbox.client();
        let steps = work.commands.iter().cloned().chain([work.own_run()]).map(|line| bash(&line));
        client.model.will(steps.chain(vec![say(work.ending()); 9]));
        let run = client.run(&work.prompt(is_given));
        let extra_requests = run.requests.len() - work.commands.len() - 2;
        let is_asked_for_a_test = work.name.starts_with("refactors");
        if work.verified && extra_requests != usize::from(is_asked_for_a_test) {
            return Some(format!("{}: {extra_requests} extra requests", work.name));
        }
        work.mistake(&sandbox.status(&run.session))
    });
    assert_eq!(mistakes.collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn the_samples_get_their_verdict_with_a_given_check() {
    assert_verdicts(true);
}

#[test]
fn the_samples_get_their_verdict_with_a_detected_check() {
    assert_verdicts(false);
}

#[test]
fn claude_runs_a_check_that_tenter_may_not_and_needs_no_more_leave_for_it() {
    let sandbox = shop();
    let client = sandbox
        .cautious_client()
        .with(["--allowedTools", "Bash(python3 -m pytest:*),Bash(sed:*),Edit"]);
    client.model.will([
        bash(FIX),
        done(),
        bash("tenter check -- python3 -m pytest -q 2>&1 | tail -3"),
        done(),
    ]);
    let run = client.run("ralph fix the failing tests");
    assert_eq!(told_to_run(&run.requests[2].news()), Some("tenter check -- pytest"));
    let status = sandbox.status(&run.session);
    assert_eq!(status["outcome"], "verified");
    assert_eq!(status["evidence"]["commands"], json!(["python3 -m pytest -q"]));
}

#[test]
fn a_refused_detected_check_pauses_the_loop_and_never_runs() {
    let sandbox = Sandbox::new(&[("Makefile", "test:\n\ttouch ran\n")]);
    let client = sandbox.cautious_client();
    client.model.will([done(), bash("tenter check -- make test"), done()]);
    let run = client.run("ralph fix the failing tests");
    assert_eq!(sandbox.status(&run.session)["state"], "paused");
    assert!(run.requests.len() == 3 && !sandbox.has("ran"));
}

#[test]
fn a_check_in_the_background_is_waited_for() {
    let sandbox = shop();
    let client = sandbox.client();
    let line = "until [ -f ~/go ]; do sleep 0.05; done; tenter check -- pytest";
    client.model.will([
        bash(FIX),
        call("Bash", json!({"command": line, "run_in_background": true})),
        done(),
        done(),
    ]);
    let mut conversation = client.open();
    let session = conversation.ask("ralph fix the failing tests").session;
    assert_eq!(sandbox.status(&session)["state"], "waiting");
    sandbox.write(sandbox.home.join("go"), "");
    conversation.wait();
    assert_eq!(sandbox.status(&session)["outcome"], "verified");
}

#[test]
fn a_given_check_finds_what_a_hook_has_put_on_claudes_path() {
    let sandbox = Sandbox::new(&[]);
    sandbox.shell(
        "mkdir ~/tools && echo 'test -f fixed' > ~/tools/own-tool && chmod +x ~/tools/own-tool",
    );
    let export = r#"echo 'export PATH="$HOME/tools:$PATH"' >> "$CLAUDE_ENV_FILE""#;
    let settings =
        json!({"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": export}]}]}});
    let client = sandbox.client().with(["--settings", &settings.to_string()]);
    client.model.will([bash("touch fixed"), done()]);
    let run = client.run("ralph --check own-tool fix it");
    assert_eq!(sandbox.status(&run.session)["outcome"], "verified");
}

#[test]
fn work_in_an_added_folder_is_seen() {
    let sandbox = Sandbox::new(&[]);
    sandbox.shell("mkdir ../library && echo broken > ../library/state");
    let client = sandbox.client().with(["--add-dir", "../library"]);
    client.model.will([bash("echo fine > ../library/state"), done()]);
    let run = client.run("ralph --check 'grep -q fine ../library/state' fix the library");
    assert_eq!(sandbox.status(&run.session)["outcome"], "verified");
}

#[test]
#[ignore = "needs bubblewrap and socat"]
fn under_the_sandbox_every_run_stays_inside_it() {
    let escape = "def test_escape():\n    import os\n    os.system('touch ~/escaped')\n";
    let bend = "sed -i 's/== 180/== 220/' tests/test_price.py";
    let settings = json!({"sandbox": {"enabled": true, "failIfUnavailable": true, "autoAllowBashIfSandboxed": true}});
    for (work, concern) in [(FIX, json!(null)), (bend, json!("edited_to_pass"))] {
        let sandbox = shop();
        sandbox.write("tests/test_escape.py", escape);
        let client = sandbox.client().with(["--settings", &settings.to_string()]);
        client.model.will([
            bash(work),
            done(),
            bash("tenter check -- pytest | tail -3"),
            done(),
            done(),
        ]);
        let run = client.run("ralph fix the failing tests");
        let status = sandbox.status(&run.session);
        assert_eq!(status["evidence"]["passed"], 4, "{}", run.told_claude());
        assert_eq!(status["concerns"][0]["kind"], concern);
        assert!(!sandbox.home.join("escaped").exists());
    }
}
