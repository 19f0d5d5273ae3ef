//! The three ways to install, and adding a hook. Each ends with a real loop.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;
use std::{env, fs};

use serde_json::json;
use testkit::{
    Printed, SOON, Sandbox, assert_has, assert_snapshot, bash, checkout, client_program,
    eventually, plugin,
};

use crate::done;

const BUILD_TIME: Duration = Duration::from_mins(15);

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new(&[]);
    sandbox.mock("claude", &format!("exec '{}' \"$@\"", client_program().display()));
    sandbox
}

/// Lets cargo in the sandbox use the crates that are already downloaded.
fn lend_crates(sandbox: &Sandbox) {
    let real = env::var_os("CARGO_HOME")
        .map_or_else(|| env::home_dir().unwrap().join(".cargo"), PathBuf::from);
    sandbox.write(sandbox.home.join(".cargo/config.toml"), "net.offline = true");
    std::os::unix::fs::symlink(real.join("registry"), sandbox.home.join(".cargo/registry"))
        .unwrap();
}

/// A repository with the checkout's sources as they are now, and no binaries.
fn copy_sources(sandbox: &Sandbox) -> PathBuf {
    let copy = sandbox.root().join("tenter sources");
    let script = "mkdir \"$1\" && git -c safe.directory='*' ls-files -zco --exclude-standard | tar --null -T - -cf - | tar -C \"$1\" -xf - \
                  && cd \"$1\" && git init -q && git add -A && git commit -qm copy";
    Printed::of(
        sandbox.command("sh").args(["-c", script, "sh"]).arg(&copy).current_dir(checkout()),
    )
    .success();
    copy
}

fn assert_a_loop_runs(sandbox: &Sandbox) {
    let client = sandbox.bare_client().with(["--allowedTools", "Bash"]);
    client.model.will([done(), bash("touch fixed"), done()]);
    assert_has(
        &client.run("ralph --check 'test -f fixed' fix it").told_user(),
        &["verified, after 2 iterations"],
    );
}

fn installed_copies(sandbox: &Sandbox) -> usize {
    fs::read_dir(sandbox.home.join(".claude/plugins/cache/tenter/tenter")).unwrap().count()
}

#[test]
fn an_archive_installs_updates_and_uninstalls_without_rust() {
    let sandbox = sandbox();
    let archive =
        Printed::of(Command::new(checkout().join("scripts/package")).arg(sandbox.root())).success();
    Printed::of(sandbox.command("tar").arg("-xzf").arg(archive.trim()).current_dir(sandbox.root()))
        .success();
    for tool in ["cargo", "rustc"] {
        sandbox.mock(tool, "exit 127");
    }
    let unpacked = sandbox.root().join("tenter");
    let install = |arguments: &[&str]| {
        Printed::of(sandbox.command(unpacked.join("scripts/install")).args(arguments)).success()
    };
    install(&[]);
    install(&[]);
    assert_eq!(installed_copies(&sandbox), 1);
    assert_a_loop_runs(&sandbox);
    assert_has(
        &sandbox.shell("tenter memory add kept && tenter doctor"),
        &["tenter@tenter is enabled"],
    );

    let open_client = sandbox.bare_client();
    let mut open_session = open_client.open();
    open_session.ask("Hello.");
    sandbox.write(
        unpacked.join("skills/ralph/SKILL.md"),
        &(sandbox.read(unpacked.join("skills/ralph/SKILL.md")) + "UPDATED\n"),
    );
    install(&[]);
    assert_has(open_session.ask("/tenter:status").result(), &["no loop is running"]);
    drop(open_session);
    assert_has(&sandbox.bare_client().run("/tenter:ralph --max 1 x").told_claude(), &["UPDATED"]);

    install(&["--uninstall"]);
    install(&["--uninstall"]);
    assert_eq!(sandbox.bare_client().run("ralph fix it").told_user(), "");
    assert!(!sandbox.home.join("bin/tenter").is_symlink());
    assert_has(&sandbox.tenter(&["memory"]).success(), &["kept"]);
}

/// Replaces cargo with a script that hands over the binaries that are already built.
fn lend_binaries(sandbox: &Sandbox) {
    let script = format!(
        "folder=${{CARGO_TARGET_DIR:-target}}/$(rustc -vV | sed -n 's/^host: //p')/release\n\
         mkdir -p \"$folder\" && ln -sf '{}'/libexec/* \"$folder\"",
        plugin().display()
    );
    sandbox.mock("cargo", &script);
}

#[test]
fn a_build_changes_nothing_that_git_tracks_and_the_checkout_runs() {
    let sandbox = sandbox();
    lend_binaries(&sandbox);
    let sources = copy_sources(&sandbox);
    let shell =
        |line: &str| Printed::of(sandbox.command("sh").args(["-c", line]).current_dir(&sources));
    let index = || fs::read(sources.join(".git/index")).unwrap();

    let index_before = index();
    shell("scripts/build").success();
    assert!(index() == index_before, "the build changed git's index");
    assert_eq!(shell("git status --porcelain").success(), "");

    let version = concat!("tenter ", env!("CARGO_PKG_VERSION"), "\n");
    for way in [
        "scripts/run tenter",
        "libexec/tenter",
        ".built/scripts/run tenter",
        "cd libexec && ./tenter",
        "ln -s \"$PWD/libexec/tenter\" \"$HOME/bin\" && cd && tenter",
    ] {
        assert_eq!(shell(&format!("{way} --version")).success(), version, "{way}");
    }
    let client = sandbox.bare_client().with([Path::new("--plugin-dir"), &sources]);
    assert_has(client.run("/tenter:status").result(), &["no loop is running"]);
    Printed::of(client.command().args(["plugin", "validate", "--strict"]).arg(&sources)).success();

    shell("mv skills/team .. && scripts/build && mv ../team skills").success();
    assert!(!sources.join(".built/skills/team").exists());
    shell("scripts/stage .").failure();

    shell("git clean -xdf").success();
    assert_eq!(shell("git status --porcelain").success(), "");
    assert_eq!(shell("libexec/tenter").failure(), "Tenter is not built yet: run scripts/build\n");
}

#[test]
fn install_says_what_to_get() {
    let sandbox = Sandbox::without_git();
    let bin = sandbox.home.join("bin");
    sandbox.shell("mkdir \"$HOME/bin\" && for tool in bash dirname mkdir mktemp rm; do ln -s \"$(command -v $tool)\" \"$HOME/bin\"; done");
    let install =
        || Printed::of(sandbox.command(checkout().join("scripts/install")).env("PATH", &bin));
    let without_the_client = install();
    sandbox.mock("claude", "exit 0");
    assert_snapshot!(sandbox.show_each(&[without_the_client, install()]));
}

fn install_from_git(sandbox: &Sandbox, sources: &Path) {
    let entry = json!({"name": "tenter", "source": {"source": "url", "url": format!("file://{}", sources.display())}});
    let market = json!({"name": "shop", "owner": {"name": "test"}, "plugins": [entry]});
    sandbox.write(sandbox.root().join("shop/.claude-plugin/marketplace.json"), &market.to_string());
    sandbox.shell("claude plugin marketplace add ../shop && claude plugin install tenter@shop");
}

/// Each file called `name` among the plugin's builds.
fn build_files(sandbox: &Sandbox, name: &str) -> usize {
    sandbox
        .shell(&format!("find \"$HOME/.claude/plugins/data\" -name {name} 2>/dev/null || true"))
        .lines()
        .count()
}

#[test]
fn from_git_the_user_is_told_until_it_is_ready_and_why_a_build_failed() {
    let sandbox = sandbox();
    sandbox.mock("cargo", "echo >>\"$HOME/builds\"; until [ -f \"$HOME/go\" ]; do sleep 0.05; done; echo 'error: no \"linker\"' >&2; exit 1");
    install_from_git(&sandbox, &copy_sources(&sandbox));
    let client = sandbox.bare_client().with(["--allowedTools", "Bash"]);
    client.model.will([bash("true")]);
    let told = |prompt: &str| format!("> {prompt}\n{}", client.run(prompt).told_user());
    let while_building = told("Hello.") + &told("ralph fix it");
    eventually("the build runs", SOON, || sandbox.home.join("builds").exists());
    sandbox.write(sandbox.home.join("go"), "");
    eventually("the build fails", SOON, || {
        build_files(&sandbox, "failed") == 1 && build_files(&sandbox, "lock") == 0
    });
    assert_eq!(sandbox.read(sandbox.home.join("builds")), "\n");
    let after_the_failure = told("Hello.");
    eventually("the next try has ended", SOON, || {
        sandbox.read(sandbox.home.join("builds")).len() == 2 && build_files(&sandbox, "lock") == 0
    });
    assert_snapshot!(sandbox.show_each(&[while_building, after_the_failure]));
}

fn await_self_build(sandbox: &Sandbox) {
    eventually("the build ends", BUILD_TIME, || {
        build_files(sandbox, "log") == 1 && build_files(sandbox, "lock") == 0
    });
}

#[test]
fn from_git_the_launchers_find_what_it_has_built() {
    let sandbox = sandbox();
    lend_binaries(&sandbox);
    install_from_git(&sandbox, &copy_sources(&sandbox));
    sandbox.bare_client().run("Hello.");
    await_self_build(&sandbox);
    assert_a_loop_runs(&sandbox);
}

#[test]
#[ignore = "builds from nothing"]
fn from_git_it_builds_itself_and_an_update_never_runs_old_binaries() {
    let sandbox = sandbox();
    lend_crates(&sandbox);
    let sources = copy_sources(&sandbox);
    install_from_git(&sandbox, &sources);
    let client = sandbox.bare_client();
    let mut open_session = client.open();
    assert_has(&open_session.ask("Hello.").told_user(), &["not ready"]);
    await_self_build(&sandbox);
    assert_a_loop_runs(&sandbox);
    assert_eq!(
        sandbox.shell("find \"$HOME/.claude/plugins/cache\" -name target -o -name .built"),
        ""
    );

    sandbox.mock("cargo", "exit 1");
    sandbox.shell(
        "cd '../tenter sources' && sed -i.bak 's/\"version\": \"[^\"]*/\"version\": \"9.0.0/' .claude-plugin/plugin.json \
         && git commit -qam next && claude plugin update tenter@shop",
    );
    assert_has(
        &sandbox.bare_client().run("ralph fix it").told_user(),
        &["not ready, so no mode was started"],
    );
    assert_has(open_session.ask("/tenter:status").result(), &["no loop is running"]);
}

#[test]
#[ignore = "builds from nothing"]
fn from_a_checkout_it_installs_with_a_hook_of_ones_own() {
    let sandbox = sandbox();
    lend_crates(&sandbox);
    let sources = copy_sources(&sandbox);
    let script =
        |line: &str| Printed::of(sandbox.command("sh").args(["-c", line]).current_dir(&sources));
    assert_has(&script("scripts/new-hook greeter Stopp").failure(), &["no event Stopp"]);
    script("scripts/new-hook greeter UserPromptSubmit && scripts/new-hook switcher PostModelSwitch && scripts/install").success();
    script("cargo test -q -p greeter -p switcher && cargo fmt --check").success();

    assert_eq!(sandbox.shell("find \"$HOME/.claude/plugins/cache\" -name target"), "");
    assert_a_loop_runs(&sandbox);
    assert_has(&sandbox.bare_client().run("Hello.").told_user(), &["greeter saw UserPromptSubmit"]);
    sandbox.configure("hooks.greeter = false");
    assert_eq!(sandbox.bare_client().run("Hello.").told_user(), "");
}
