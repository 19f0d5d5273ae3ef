//! Any line is judged without a panic, and none is both objected to and approved. Nothing is run.
#![no_main]

use std::path::Path;

use tenter_guard::{AskRules, RuleSet, Surroundings, UnknownRepository, approve, object};

libfuzzer_sys::fuzz_target!(|line: &str| {
    let (root, home) = (Path::new("/home/user/project"), Some(Path::new("/home/user")));
    let around = Surroundings {
        cwd: root,
        project_root: root,
        home,
        protected: &[],
        rules: &RuleSet::default(),
        repository: &UnknownRepository,
    };
    let (objection, approval) =
        (object(line, &around), approve(line, &around, &AskRules::default()));
    assert!(objection.is_none() || approval.is_err());
    let _ = tenter_toolchains::proves(line, root, "cargo test", root);
});
