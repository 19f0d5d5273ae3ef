//! The machine-wide policy, and trust after an edit. No line is ever run.

use std::process::Command;

use serde_json::{Value, json};
use testkit::{Printed, Sandbox, assert_has, program};

const POLICY: &str = "[commands]\ndeny = ['launch rockets']\nask = ['deploy']\n[loop]\nmax = 7\n";
const LOOSE: &str = "commands.allow = ['*']\nloop.max = 99\nhooks.pre-tool-enforcer = false";

fn under_policy(policy: &str) -> Sandbox {
    let sandbox = Sandbox::new(&[]);
    sandbox.write(sandbox.root().join("policy.toml"), policy);
    sandbox.configure(LOOSE);
    sandbox
}

fn command(sandbox: &Sandbox, name: &str) -> Command {
    let mut command = sandbox.command(program(name));
    command.env("TENTER_EXTRA_POLICY", sandbox.root().join("policy.toml"));
    command
}

/// The decision and its reason, with `TENTER_DISABLE` set.
fn decision(mut enforcer: Command, line: &str) -> String {
    let event = json!({"tool_name": "Bash", "tool_input": {"command": line}});
    let reply = Printed::fed(enforcer.env("TENTER_DISABLE", "1"), event.to_string().as_bytes());
    let reply: Value = serde_json::from_str(&reply.success()).unwrap_or_default();
    let text = |key| reply["hookSpecificOutput"][key].as_str().unwrap_or_default();
    format!("{} {}", text("permissionDecision"), text("permissionDecisionReason"))
}

#[test]
fn its_rules_hold_whatever_the_user_switches_off() {
    let sandbox = under_policy(POLICY);
    let decide = |line| decision(command(&sandbox, "pre-tool-enforcer"), line);
    assert!(decide("cd /tmp && launch rockets now").starts_with("deny"));
    assert!(decide("deploy").starts_with("ask"));
    assert!(decide("echo > ../policy.toml").starts_with("deny"));
    assert_eq!(decide("ls").trim(), "");
}

#[test]
fn its_limits_hold_against_a_prompt_and_are_shown() {
    let sandbox = under_policy(POLICY);
    let tenter =
        |arguments: &[&str]| Printed::of(command(&sandbox, "tenter").args(arguments)).stdout;
    assert_has(&tenter(&["explain", "ralph --max 500 fix it"]), &["7 iterations"]);
    assert_has(&tenter(&["config"]), &["launch rockets", "policy.toml:5"]);
    assert_has(
        &tenter(&["doctor"]),
        &["policy.toml: 2 command rules", "loop.max = 7", "hooks start"],
    );
}

#[test]
fn a_mistake_in_it_lets_nothing_through_unasked() {
    let sandbox = under_policy(&POLICY.replace("deny", "denny"));
    let asked = decision(command(&sandbox, "pre-tool-enforcer"), "launch rockets");
    assert_has(&asked, &["ask ", "policy.toml:2", "did you mean `commands.deny`"]);
    let explained = Printed::of(command(&sandbox, "tenter").args(["explain", "ralph fix it"]));
    assert_has(&explained.stdout, &["Does not start ralph", "policy.toml:2"]);
}

/// The policy is put in `/etc` of a mount namespace, which leaves the real one alone.
#[cfg(target_os = "linux")]
#[test]
fn the_machines_own_is_found_and_no_variable_replaces_it() {
    let sandbox = under_policy("hooks.pre-tool-enforcer = false");
    sandbox.write("etc/tenter/policy.toml", POLICY);
    let mut enforcer = sandbox.command("unshare");
    enforcer
        .args(["--map-root-user", "--mount", "sh", "-c", "mount --bind etc /etc && exec \"$0\""])
        .arg(program("pre-tool-enforcer"))
        .env("TENTER_EXTRA_POLICY", sandbox.root().join("policy.toml"));
    assert!(decision(enforcer, "launch rockets").starts_with("deny"));
}

#[test]
fn after_a_real_change_no_loop_starts_on_another_check() {
    let config = ".claude/tenter.toml";
    let sandbox = Sandbox::new(&[(config, "loop.check = 'sh all'"), ("Makefile", "test:\n")]);
    sandbox.tenter(&["trust"]).success();
    sandbox.write(config, "# The whole suite.\nloop.check = 'sh all'");
    assert_has(&sandbox.session("a").prompt("ralph fix it").user(), &["sh all"]);

    sandbox.write(config, "loop.check = 'true'");
    let refused = sandbox.session("b").prompt("ralph fix it");
    assert_has(
        &refused.0.iter().map(|it| &*it.answer.stdout).collect::<String>(),
        &["`tenter trust`"],
    );
    assert_eq!(sandbox.json(&["explain", "ralph fix it"])["order"], "refused");
    assert_eq!(sandbox.json(&["explain", "ralph --check make fix it"])["order"], "start");
}
