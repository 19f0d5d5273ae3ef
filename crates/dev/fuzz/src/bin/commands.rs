//! Any line is read in every shell's language and judged without a panic, and none is both
//! objected to and approved. Nothing is run.
#![no_main]

use std::path::Path;

use tenter_bash::{Shell, Start};
use tenter_guard::{RuleSet, Surroundings, UnknownRepository, approve, object};

libfuzzer_sys::fuzz_target!(|line: &str| {
    let (root, home) = (Path::new("/home/user/project"), Some(Path::new("/home/user")));
    let around = Surroundings {
        cwd: root,
        project_root: root,
        home,
        protected: &[],
        rules: &RuleSet::default(),
        repository: &UnknownRepository,
        activity: &tenter_guard::Activity::default,
        is_saved: &|_| false,
    };
    let (objection, approval) = (object(line, &around), approve(line, &around, &|_| None));
    assert!(objection.is_none() || approval.is_err());
    let _ = tenter_toolchains::succeeded(line, root);
    for shell in [Shell::Bash, Shell::PowerShell, Shell::Cmd] {
        let start = Start::in_folder(root);
        let script = shell.read(line, start).unwrap_or_else(|unreadable| unreadable.legible);
        // Callers index the script by these positions.
        for (position, command) in script.commands.iter().enumerate() {
            assert!(command.upstream.end <= position);
        }
        shell.read_if_cd_fails(line, start, &|_| false);
    }
});
