//! What `permission-handler` leaves to the user, and `tenter check`. No line is ever run.

use serde_json::{Value, json};
use tenter_simulator::Effect;
use testkit::{Sandbox, program};

fn trusted(settings: &Value) -> Sandbox {
    let sandbox = Sandbox::new(&[("sub/a", "")]);
    sandbox.write(sandbox.home.join(".claude/settings.json"), &settings.to_string());
    sandbox.tenter(&["trust"]).success();
    sandbox
}

fn approves(sandbox: &Sandbox, line: &str, mut fields: Value) -> bool {
    fields["tool_input"]["command"] = line.into();
    sandbox.session("s").fire("permission-bash", fields).has(Effect::Allow)
}

#[test]
fn trust_overrides_no_other_choice_of_the_user() {
    let hook = json!({"PreToolUse": [{"hooks": [{"type": "command", "command": "mine"}]}]});
    let excluded = |is_on| json!({"enabled": is_on, "excludedCommands": ["npm *"]});
    let no_background = json!({"ask": ["Bash(run_in_background:true)"]});
    for (settings, fields, is_approved) in [
        (json!({}), json!({}), true),
        (json!({}), json!({"permission_mode": "plan"}), false),
        (json!({}), json!({"tool_input": {"allowed_domains": ["example.com"]}}), false),
        (json!({"hooks": hook}), json!({"permission_suggestions": null}), false),
        (json!({"hooks": hook}), json!({}), true),
        (json!({"sandbox": excluded(true)}), json!({}), false),
        (json!({"sandbox": excluded(false)}), json!({}), true),
        (json!({"permissions": {"ask": ["Bash(npm run test)"]}}), json!({}), false),
        (json!({"permissions": no_background}), json!({}), true),
        (
            json!({"permissions": no_background}),
            json!({"tool_input": {"run_in_background": true}}),
            false,
        ),
    ] {
        let sandbox = trusted(&settings);
        for line in ["npm test", "tenter check -- npm test"] {
            let approved = approves(&sandbox, line, fields.clone());
            assert_eq!(approved, is_approved, "{line} with {settings} and {fields}");
        }
    }
}

#[test]
fn a_wrapped_check_needs_no_trust_where_a_rule_allows_its_command() {
    let sandbox = trusted(&json!({"permissions": {"allow": ["Bash(./suite:*)"]}}));
    sandbox.tenter(&["trust", "--revoke"]).success();
    let own = format!("'{}' check -- ./suite", program("tenter").display());
    for (line, is_approved) in [
        (own.as_str(), true),
        ("cd sub && tenter check -- './suite -q' 2>&1 | tail -5", true),
        ("tenter check -- npm test", false),
        ("tenter check -- './suite; other'", false),
        ("tenter check -- ./suite && tenter cancel", false),
        ("./tenter check -- ./suite", false),
    ] {
        assert_eq!(approves(&sandbox, line, json!({})), is_approved, "{line}");
    }
}

#[test]
fn a_rule_against_a_command_holds_inside_the_wrapper() {
    let rules = json!({"allow": ["Bash"], "deny": ["Bash(deploy:*)"], "ask": ["Bash(make *)"]});
    let sandbox = trusted(&json!({"permissions": rules}));
    let fire = |line: &str| {
        sandbox.session("s").fire("pre-tool-bash", json!({"tool_input": {"command": line}}))
    };
    assert!(fire("(tenter check -- 'make; A=1 deploy now')").has(Effect::Block));
    assert!(fire("tenter check -- A='b c' deploy").has(Effect::Block));
    assert!(fire("tenter check -- make test | tail").has(Effect::Ask));
    assert!(fire("tenter check -- cargo check").is_silent() && fire("make check").is_silent());
}
