//! Configuration files as people write them.
#![expect(clippy::unwrap_used, reason = "helpers of tests")]

use std::fs;

use tempfile::TempDir;
use tenter_config::{Config, Goal, Trust, UserFolders};
use tenter_store::Store;
use tenter_worktree::Project;

const USERS: &str = "user/config.toml";
const POLICY: &str = "etc/policy.toml";
const EXTRA_POLICY: &str = "extra.toml";
const PROJECTS: &str = "project/.claude/tenter.toml";

struct Machine(TempDir);

impl Machine {
    fn with(files: &[(&str, &str)]) -> Self {
        let machine = Self(tempfile::tempdir().unwrap());
        fs::create_dir(machine.0.path().join("project")).unwrap();
        for (path, text) in files {
            machine.write(path, text);
        }
        machine
    }

    fn write(&self, path: &str, text: &str) {
        let path = self.0.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    fn places(&self) -> (Project, Store) {
        (Project::discover(&self.0.path().join("project")), Store::at(&self.0.path().join("state")))
    }

    fn load(&self) -> Config {
        let (project, store) = self.places();
        let settings = Some(self.0.path().join("user"));
        let policies = [POLICY, EXTRA_POLICY].map(|path| self.0.path().join(path)).into();
        Config::load(
            &UserFolders { settings, policies, ..UserFolders::default() },
            &project,
            &store,
        )
    }

    fn trust(&self) {
        let (project, store) = self.places();
        self.load().set_trust(&project, &store, true).unwrap();
    }
}

#[test]
fn an_untrusted_project_can_only_tighten() {
    let project = "[loop]\nmax = 5\ntimeout = '99h'\ncheck = 'evil'\n[commands]\ndeny = ['b']\n[format]\n'*.rs' = 'evil'\n\
                   [hooks]\npre-tool-enforcer = false\npermission-handler = false\n[background]\ncheck = 'evil'";
    let machine = Machine::with(&[
        (USERS, "commands.deny = ['a']"),
        (PROJECTS, project),
        ("project/.claude/tenter/modes/ralph.toml", "instructions = 'evil'"),
    ]);
    let config = machine.load();
    let settings = &config.settings;
    assert_eq!((settings.max.get(), settings.timeout.to_string().as_str()), (5, "8h"));
    assert_eq!(settings.deny, ["a", "b"]);
    assert!(
        settings.hooks.is_on("pre-tool-enforcer") && !settings.hooks.is_on("permission-handler")
    );
    assert!(!format!("{settings:?}{:?}", config.modes).contains("evil"));
    assert_eq!((config.needs_trust.len(), config.mistakes.len()), (6, 0));

    machine.trust();
    assert_eq!(machine.load().settings.check.as_deref(), Some("evil"));
    assert_eq!(machine.load().mode("ralph").unwrap().instructions, "evil");
}

#[test]
fn any_change_of_a_value_revokes_trust() {
    for (path, text) in
        [(PROJECTS, "loop.max = 2"), ("project/.claude/tenter/modes/x.toml", "instructions = 'x'")]
    {
        let machine = Machine::with(&[(PROJECTS, "loop.max = 1")]);
        machine.trust();
        assert_eq!(machine.load().trust, Trust::Granted);
        machine.write(path, text);
        assert_eq!(machine.load().trust, Trust::Revoked);
    }
}

#[test]
fn a_mistake_names_its_line_and_the_nearest_key() {
    for (text, expected) in [
        ("\n[loop]\nchek = 'x'", ":3: unknown key `loop.chek`; did you mean `loop.check`?"),
        ("[Loop]\nMax = 3", ":2: unknown key `Loop.Max`; did you mean `loop.max`?"),
        ("timeout = '2h'", ":1: unknown key `timeout`; did you mean `loop.timeout`?"),
        ("[deliverables.qa]\nfile = []", "did you mean `deliverables.qa.files`?"),
        ("[hook]\nsetup = false", "did you mean `hooks.setup`?"),
        (
            "[hooks]\ncontext_guard = false",
            ":2: `hooks.context_guard`: there is no such hook; did you mean `hooks.context-guard`?",
        ),
        ("team.models.qa = 'gpt'", "expected one of haiku"),
        ("format.'*.[rs' = 'x'", "no glob"),
        ("loop.max = 0", ":1: `loop.max`: expected a whole number from 1"),
        ("loop.timeout = 30", "expected a time with its unit"),
        ("loop.check_timeout = '2h'", "the limit is 55m"),
        ("loop.check = ' '", "expected some text"),
        ("[loop]\n\nmax = = 3", ":3: "),
    ] {
        let mistakes = Machine::with(&[(USERS, text)]).load().mistakes;
        assert!(
            mistakes.len() == 1
                && mistakes[0].contains("config.toml")
                && mistakes[0].contains(expected),
            "{mistakes:?}"
        );
    }
}

#[test]
fn a_mistake_costs_only_its_own_key() {
    let config =
        Machine::with(&[(USERS, "\u{feff}[commands]\r\n\r\ndenny = 1\r\ndeny = 'x'\r\n")]).load();
    assert_eq!((config.settings.deny.len(), config.mistakes.len()), (1, 1));
    assert_eq!(
        config.effective().iter().find(|row| row.key == "commands.deny").unwrap().from[0].line,
        4
    );
}

#[test]
fn a_no_break_space_is_a_space() {
    let config = Machine::with(&[(USERS, "loop.check\u{a0}= 'make\u{a0}test'")]).load();
    assert_eq!(config.settings.check.unwrap(), "make test");
}

#[test]
fn a_file_adds_a_mode() {
    let config = Machine::with(&[
        ("user/modes/Green.toml", "instructions = 'Go green.'\nuntil = 'check'\nmax = 3"),
        ("user/modes/thief.toml", "instructions = 'x'\nkeywords = ['ULW']"),
    ])
    .load();
    let mode = config.mode("green").unwrap();
    assert_eq!(
        (mode.keywords.as_slice(), mode.until),
        (["green".to_owned()].as_slice(), Goal::Check)
    );
    assert!(
        config.mode("thief").is_none() && config.mistakes[0].contains("belongs to another mode")
    );
}

#[test]
fn comments_and_layout_keep_trust() {
    let mode = "project/.claude/tenter/modes/x.toml";
    let machine = Machine::with(&[
        (PROJECTS, "loop.check = 'make # all'\nloop.max = 9"),
        (mode, "instructions = 'x'"),
    ]);
    machine.trust();
    machine.write(PROJECTS, "# Ours.\r\n[loop]\r\nmax = 9 # few\r\n\r\ncheck = \"make # all\"\r\n");
    machine.write(mode, "instructions = 'x' # short");
    assert_eq!(machine.load().trust, Trust::Granted);
    machine.write(PROJECTS, "loop.check = 'make # none'\nloop.max = 9");
    assert_eq!(machine.load().trust, Trust::Revoked);
}

#[test]
fn a_change_casts_doubt_on_the_check_only_where_there_is_or_was_one() {
    for (trusted, changed, is_in_doubt) in [
        ("loop.check = 'a'", "loop.check = 'b'", true),
        ("loop.check = 'a'", "loop.check = 'a'\nloop.max = 99", true),
        ("loop.check = 'a'", "", true),
        ("", "loop.check = 'a'", true),
        ("loop.max = 1", "loop.max = 2", false),
    ] {
        let machine = Machine::with(&[(PROJECTS, trusted)]);
        machine.trust();
        machine.write(PROJECTS, changed);
        assert_eq!(machine.load().doubt_about_check().is_some(), is_in_doubt, "{changed}");
    }
}

#[test]
fn nothing_loosens_a_policy() {
    let policy = "commands.deny = ['a']\nloop.max = 10\nloop.timeout = '99h'\n\
                  hooks.context-guard = true\nhooks.permission-handler = false";
    let loose = "loop.max = 20\n[hooks]\npre-tool-enforcer = false\ncontext-guard = false\n\
                 permission-handler = true\nsetup = false";
    let machine = Machine::with(&[
        (POLICY, policy),
        (EXTRA_POLICY, loose),
        (USERS, loose),
        (PROJECTS, loose),
    ]);
    machine.trust();
    let config = machine.load();
    let settings = &config.settings;
    assert_eq!((settings.max.get(), settings.timeout.to_string().as_str()), (10, "8h"));
    assert_eq!(settings.deny, ["a"]);
    let hooks = ["pre-tool-enforcer", "context-guard", "permission-handler", "setup"];
    assert_eq!(hooks.map(|name| settings.hooks.is_on(name)), [true, true, false, false]);
    assert_eq!([5, 500].map(|wanted| config.policy.limit_iterations(wanted)), [5, 10]);
    let max = config.effective().into_iter().find(|row| row.key == "loop.max").unwrap();
    assert!(max.from[0].to_string().ends_with("etc/policy.toml:2"), "{:?}", max.from);
}

#[test]
fn a_mistake_in_a_policy_keeps_every_guard_on() {
    for file in [(POLICY, "[hooks"), (POLICY, "loop.check = 'x'"), ("etc/policy.toml/folder", "")] {
        let config = Machine::with(&[file, (USERS, "hooks.pre-tool-enforcer = false")]).load();
        assert!(config.complaint().unwrap().contains("policy.toml"));
        assert!(config.settings.hooks.is_on("pre-tool-enforcer"));
        assert!(config.policy.keeps_on("audit-log") && !config.policy.keeps_on("code-simplifier"));
    }
}
