//! Notes, slash commands, and modes that users define.

use tenter_orders::{LoopState, Trigger, note};

use crate::{label, read};

#[test]
fn a_note_begins_with_its_label() {
    assert_eq!(note("\u{feff}\n\nREMEMBER： use pnpm\n"), Some("use pnpm"));
    assert_eq!(note("remember:"), Some(""));
    assert_eq!(note("remember to use pnpm"), None);
    assert_eq!(note("please remember: use pnpm"), None);
}

#[test]
fn slash_commands_need_no_grammar() {
    for (prompt, expected) in [
        ("/tenter:ralph why is it slow?", "ralph"),
        ("/Tenter:Team\nbuild it", "team"),
        ("/tenter:start ultraqa", "ultraqa"),
        ("/tenter:cancel", "cancel"),
        ("/tenter:resume", "resume"),
        ("/tenter:status", "status"),
        ("/tenter:start", "none"),
        ("/tenter:ralphie x", "none"),
        ("/loop 5m check. cancel ralph", "none"),
        ("/etc/hosts is parsed wrongly. ralph fix it", "ralph"),
    ] {
        assert_eq!(label(&read(prompt)), expected, "{prompt}");
    }
}

#[test]
fn a_users_own_mode_obeys_the_same_grammar() {
    let keywords = ["Deep Clean".into(), "Уборка".into(), "docs:".into(), String::new()];
    for (prompt, by_keyword, when_slash_only) in [
        ("deep clean remove the dead code", "tidy", "none"),
        ("уборка: remove the dead code", "tidy", "none"),
        ("docs: cover the new flags", "tidy", "none"),
        ("docs cover the new flags", "none", "none"),
        ("deep clean is slow", "none", "none"),
        ("tidy remove the dead code", "none", "none"),
        ("ralph fix it", "none", "none"),
        ("/tenter:start tidy src", "tidy", "tidy"),
        ("cancel tidy", "cancel", "cancel"),
        ("resume deep clean", "resume", "resume"),
    ] {
        for (slash_only, expected) in [(false, by_keyword), (true, when_slash_only)] {
            let triggers = [Trigger { mode: "tidy", keywords: &keywords, slash_only }];
            assert_eq!(
                label(&tenter_orders::read(prompt, &triggers, LoopState::Absent)),
                expected,
                "{prompt}"
            );
        }
    }
}
