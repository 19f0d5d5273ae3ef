//! The samples are payloads that the contract can read.

use hook_contract::events::{self, Event};

macro_rules! read_samples {
    ($($event:ident)*) => {[$({
        let payload = tenter_simulator::sample(events::$event::NAME, "/a \"b\"").unwrap();
        assert_eq!(payload["cwd"], "/a \"b\"");
        let text = serde_json::to_string(&payload).unwrap();
        format!("{:?}", serde_json::from_str::<events::$event>(&text).unwrap())
    }),*]};
}

#[test]
fn every_event_reads_its_sample() {
    let events: [String; events::NAMES.len()] = read_samples!(SessionStart SessionEnd Setup UserPromptSubmit UserPromptExpansion Stop StopFailure Interrupt SubagentStart SubagentStop PreCompact PostCompact MessageDisplay Notification PreToolUse PermissionRequest PermissionDenied PostToolUse PostToolUseFailure PostToolBatch PreSkillShellCommand Elicitation ElicitationResult PreModelSwitch PostModelSwitch TeammateIdle TaskCreated TaskCompleted ConfigChange InstructionsLoaded CwdChanged FileChanged DirectoryAdded WorktreeCreate WorktreeRemove);
    for event in events {
        assert!(!event.contains("Unknown") || event.starts_with("UserPromptSubmit"), "{event}");
    }
}
