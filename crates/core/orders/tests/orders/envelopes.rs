//! Who is speaking, slash commands, and modes that users define.

use tenter_orders::{Order, Trigger, is_relayed, note};

use crate::{label, read};

#[test]
fn what_a_machine_relays_is_no_order() {
    for opening in [
        "<task-notification>",
        "\u{feff}\n<teammate-message teammate_id=\"qa\">",
        "<channel source=\"chat\">",
        "<cross-session-message from=\"a\">",
        "<system-reminder>",
        "Stop hook feedback:",
        "Another Claude session sent a message:",
        "[SYSTEM NOTIFICATION - NOT USER INPUT]",
    ] {
        let prompt = format!("{opening}\nDone.\n\nralph fix the tests");
        assert!(is_relayed(&prompt), "{opening}");
        assert_eq!(read(&prompt).order, None, "{opening}");
    }
}

#[test]
fn the_user_may_speak_after_an_editors_context_or_about_an_envelope() {
    let opened = "<ide_opened_file>Opened a.rs. cancel ralph</ide_opened_file>\nralph fix it";
    for prompt in [opened, "<div> tags are unclosed\nralph fix it", "ralph parse <channel> tags"] {
        assert!(!is_relayed(prompt), "{prompt}");
        assert_eq!(label(&read(prompt)), "ralph", "{prompt}");
    }
}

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
fn steering_names_the_mode_and_not_its_keyword() {
    assert_eq!(read("stop ulw").order, Some(Order::Cancel { mode: Some("ultrawork") }));
    assert_eq!(
        read("resume team").order,
        Some(Order::Resume { mode: Some("team"), otherwise: None })
    );
    assert_eq!(read("cancel tenter").order, Some(Order::Cancel { mode: None }));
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
            assert_eq!(label(&tenter_orders::read(prompt, &triggers)), expected, "{prompt}");
        }
    }
}
