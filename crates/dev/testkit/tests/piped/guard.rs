//! The guard behind its hook and `tenter explain`. No line is ever run.

use serde_json::json;
use tenter_simulator::Effect;
use testkit::{Sandbox, assert_has};

fn rule_for(sandbox: &Sandbox, line: &str) -> Option<String> {
    let explained = sandbox.json(&["explain", "--command", line]);
    explained["pre-tool-enforcer"]["rule"].as_str().map(str::to_owned)
}

#[test]
fn explain_names_the_rule() {
    let sandbox = Sandbox::new(&[]);
    sandbox.configure("commands.deny = ['prisma migrate reset']");
    assert_eq!(rule_for(&sandbox, "pnpm prisma migrate reset").unwrap(), "prisma migrate reset");
    assert_eq!(rule_for(&sandbox, "docker compose down"), None);
    let shown = sandbox.tenter(&["explain", "--command", "docker-compose down -v"]).success();
    assert_has(
        &shown,
        &["ask     This deletes container volumes", "rule    containers.delete-volumes"],
    );
}

#[test]
fn only_the_users_own_file_can_allow() {
    let allow = "commands.allow = ['supabase db reset']";
    let sandbox = Sandbox::new(&[(".claude/tenter.toml", allow)]);
    sandbox.tenter(&["trust"]).success();
    assert_eq!(rule_for(&sandbox, "npx supabase db reset").unwrap(), "frameworks.reset-database");
    sandbox.configure(allow);
    assert_eq!(rule_for(&sandbox, "npx supabase db reset"), None);
}

#[test]
fn the_powershell_tool_is_guarded() {
    let sandbox = Sandbox::new(&[("a.txt", "a")]);
    let reset = json!({"tool_name": "PowerShell", "tool_input": {"command": "git reset --hard"}});
    assert!(sandbox.session("s").fire("pre-tool-bash", reset.clone()).is_silent());
    sandbox.write("a.txt", "changed");
    assert!(sandbox.session("s").fire("pre-tool-bash", reset).has(Effect::Ask));
}
