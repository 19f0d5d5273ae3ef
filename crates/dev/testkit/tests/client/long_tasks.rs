//! A long task through a compaction, and the aids that depend on how the client behaves.

use serde_json::json;
use testkit::{Sandbox, assert_has, bash, call, say};

#[test]
fn claude_reads_a_task_that_outgrew_the_recap_without_any_permission() {
    let sandbox = Sandbox::new(&[]);
    let client = sandbox.cautious_client().with(["--permission-mode", "default"]);
    let requirements: Vec<String> =
        (1..=500).map(|number| format!("Keep column {number} where it is.")).collect();
    let task = requirements.join(" ");
    client.model.will([say("TENTER: BLOCKED which format?")]);
    let first = client.run(&format!("ralph build the export. {task}"));
    client.resume(&first, "/compact");
    let request = client.resume(&first, "Hello.").requests[0].text();
    assert!(!request.contains(&requirements[250]));

    let (_, named) = request.rsplit_once("Read all of it in ").unwrap();
    let (file, _) = named.split_once(" before you go on").unwrap();
    client.model.will([call("Read", json!({"file_path": file})), say("TENTER: BLOCKED which?")]);
    assert_has(&client.resume(&first, "CSV.").requests[1].text(), &[&task]);
}

#[test]
fn the_warning_comes_before_a_compaction_that_the_user_has_brought_forward() {
    let ways: [(&[&str], &[_]); 3] = [
        (&["--settings", r#"{"autoCompactWindow": 500000}"#], &[]),
        (&["--autocompact", "500k"], &[]),
        (&[], &[("CLAUDE_CODE_AUTO_COMPACT_WINDOW", "500000")]),
    ];
    for (arguments, environment) in ways {
        let sandbox = Sandbox::new(&[]);
        let mut client = sandbox.client().with(arguments);
        client.environment = environment;
        client.model.will([bash("true").with_tokens(380_000), say("Done.").with_tokens(380_000)]);
        assert_has(&client.run("Hello.").told_user(), &["76% full", "compact it at 467k"]);
    }
}

#[test]
fn a_subagent_that_is_stopped_by_name_frees_its_place() {
    let sandbox = Sandbox::new(&[]);
    sandbox.configure("agents.max_parallel = 1");
    let client = sandbox.client();
    let launch = |name: &str| {
        let input = json!({"description": name, "name": name, "prompt": format!("SUBTASK {name}"), "run_in_background": true});
        call("Agent", input)
    };
    client.model.intercept(|request| {
        (request.subtask().as_deref() == Some("slow")).then(|| bash("sleep 60"))
    });
    let stop = call("TaskStop", json!({"task_id": "slow"}));
    client.model.will([launch("slow"), bash("sleep 1"), stop, launch("quick")]);
    let run = client.run("Delegate.");
    let agents = &sandbox.status(&run.session)["agents"];
    assert_eq!([&agents[0]["state"], &agents[1]["state"]], ["lost", "done"]);
}
