//! The variables of a run.

use std::collections::BTreeMap;
use std::path::Path;

use tenter_toolchains::{Disk, Reader, route, scratch_environment, steers_tests};

#[cfg(unix)]
#[test]
fn a_copy_comes_before_an_editable_install() {
    let real = tempfile::tempdir().unwrap();
    let real = real.path();
    let packages = real.join(".venv/lib/python3.12/site-packages");
    std::fs::create_dir_all(&packages).unwrap();
    std::fs::create_dir(real.join("src")).unwrap();
    std::fs::write(real.join("pyproject.toml"), "").unwrap();
    std::fs::write(packages.join("shop.pth"), real.join("libs/shop").to_str().unwrap()).unwrap();
    let inherited = |name: &str| match name {
        "PYTHONPATH" => Some(format!("{}/tools:/opt/lib", real.display())),
        "CARGO_TARGET_DIR" => Some("/shared".to_owned()),
        _ => None,
    };
    let variables: BTreeMap<_, _> =
        scratch_environment(real, Path::new("/copy"), "", &inherited).into_iter().collect();
    assert_eq!(variables["PYTHONPATH"], "/copy/tools:/opt/lib:/copy/libs/shop:/copy/src:/copy/");
    assert_eq!(variables["CARGO_TARGET_DIR"], "/copy/target");
    assert_eq!(variables["UV_NO_SYNC"], "1");
}

#[test]
fn asking_for_reports_keeps_the_users_options() {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path();
    let asked = |command: &str, inherited: &'static str| {
        let reader = Reader::new(root, root, "", &route(command, "", &Disk(root)));
        let variables = reader.environment(&|_| Some(inherited.to_owned()));
        variables
            .into_iter()
            .map(|(name, value)| format!("{name}={value}"))
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert!(asked("pytest", "-x").starts_with("PYTEST_ADDOPTS=-x "));
    assert_eq!(asked("go test ./...", "-mod=vendor"), "GOFLAGS=-mod=vendor -test.v");
    assert!(asked("jest", "--inspect").starts_with("NODE_OPTIONS=--inspect --require "));
    assert_eq!(asked("pytest", "--junitxml=own.xml"), "");
    std::fs::write(root.join("pytest.ini"), "[pytest]\naddopts = --junitxml=own.xml").unwrap();
    assert_eq!(asked("pytest", "-x"), "");
}

#[test]
fn only_some_variables_steer_tests() {
    assert!(
        ["PYTEST_ADDOPTS", "CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_RUNNER", "MAKEFLAGS"]
            .into_iter()
            .all(steers_tests)
    );
    assert!(!["PATH", "PYTHONPATH", "CARGO_TARGET_DIR", "CI"].into_iter().any(steers_tests));
}
