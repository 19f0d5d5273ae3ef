//! The interactive client, in a tmux server of its own. Headless runs hide dialogs.

use std::ffi::OsStr;
use std::fs;
use std::process::Command;
use std::time::{Duration, Instant};

use serde_json::json;

use crate::{Client, Printed, Sandbox, client_program};

/// Long enough for a start of the client and a few backoffs on a busy machine.
const PATIENCE: Duration = Duration::from_mins(3);

/// An open terminal. Dropping it ends every client of its sandbox, also those in the background.
pub struct Terminal<'a> {
    sandbox: &'a Sandbox,
}

impl<'a> Terminal<'a> {
    pub(crate) fn open(sandbox: &'a Sandbox, client: &Client) -> Self {
        let first_run_is_over = json!({
            "hasCompletedOnboarding": true,
            "customApiKeyResponses": {"approved": ["dummy"]},
            "projects": {sandbox.project.to_str().unwrap(): {"hasTrustDialogAccepted": true}},
        });
        sandbox.write(sandbox.home.join(".claude.json"), &first_run_is_over.to_string());
        let terminal = Self { sandbox };
        let mut tmux = terminal.tmux(["new-session", "-d", "-x", "200", "-y", "100"]);
        // Without `TMUX`, the client keeps its teammates in its own process.
        tmux.args(["env", "-u", "TMUX", "-u", "TMUX_PANE"]).arg(client_program());
        Printed::of(client.connect(tmux.args(&client.arguments))).success();
        terminal.wait_for("❯");
        terminal
    }

    /// Types `text`, and Enter.
    #[track_caller]
    pub fn submit(&self, text: &str) {
        Printed::of(&mut self.tmux(["send-keys", "-l", text])).success();
        self.wait_for(text);
        // A busy client takes an Enter that follows closely for part of a paste.
        self.wait_until("the prompt is sent", || {
            std::thread::sleep(Duration::from_secs(1));
            let screen = self.screen();
            let is_in_input = screen.rsplit('❯').next().is_some_and(|input| input.contains(text));
            if is_in_input {
                self.press("Enter");
            }
            !is_in_input
        });
    }

    /// Presses a key, by tmux's name for it.
    pub fn press(&self, key: &str) {
        Printed::of(&mut self.tmux(["send-keys", key])).success();
    }

    /// What the user sees.
    pub fn screen(&self) -> String {
        Printed::of(&mut self.tmux(["capture-pane", "-p"])).stdout
    }

    /// Waits until `text` is on the screen.
    #[track_caller]
    pub fn wait_for(&self, text: &str) {
        self.wait_until(&format!("the screen shows {text:?}"), || self.screen().contains(text));
    }

    /// Waits for `condition`, and shows the screen and Tenter's log if it does not come.
    #[track_caller]
    pub fn wait_until(&self, what: &str, mut condition: impl FnMut() -> bool) {
        let start = Instant::now();
        while !condition() {
            assert!(
                start.elapsed() < PATIENCE,
                "gave up waiting until {what}:\n{}\n{}",
                self.screen().trim_end(),
                self.sandbox.tenter(&["log"])
            );
            std::thread::sleep(Duration::from_millis(200));
        }
    }

    /// Kills the client, so that it runs no hook.
    pub fn kill_client(&self) {
        let id = Printed::of(&mut self.tmux(["display-message", "-p", "#{pane_pid}"])).success();
        self.sandbox.shell(&format!("kill -KILL {id}"));
    }

    fn tmux(&self, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Command {
        let mut tmux = self.sandbox.command("tmux");
        tmux.args(["-u", "-S"]).arg(self.sandbox.root().join("tmux")).args(arguments);
        tmux
    }
}

impl Drop for Terminal<'_> {
    fn drop(&mut self) {
        let own_home = format!("HOME={}", self.sandbox.home.display());
        let is_own = |id: &String| {
            let variables = fs::read(format!("/proc/{id}/environ")).unwrap_or_default();
            variables.split(|&byte| byte == 0).any(|variable| variable == own_home.as_bytes())
        };
        let processes = fs::read_dir("/proc").into_iter().flatten().flatten();
        let ids = processes.map(|entry| entry.file_name().to_string_lossy().into_owned());
        let own: Vec<String> = ids.filter(is_own).collect();
        Printed::of(Command::new("sh").args(["-c", r#"kill -KILL "$@""#, "sh"]).args(own));
        Printed::of(&mut self.tmux(["kill-server"]));
    }
}
