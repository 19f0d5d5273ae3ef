//! Files and branches that exist nowhere else, in a real repository. No line is ever run.

use std::fs;
use std::thread::sleep;
use std::time::{Duration, SystemTime};

use tenter_guard::{
    Activity, FileEdit, Fingerprint, Git, ShellCall, StartingStatus, Surroundings, object,
    object_to_replacing,
};

use crate::scratch::Scratch;

/// Longer than a tick of the clock that stamps files.
const TICK: Duration = Duration::from_millis(25);

const DELETE: &str = "files.delete-only-copy";
const OVERWRITE: &str = "files.overwrite-only-copy";
const DISCARD: &str = "git.discard-work";
const REPOSITORY: &str = "files.repository";
const BRANCH: &str = "git.delete-unmerged-branch";

struct Session {
    scratch: Scratch,
    activity: Activity,
}

impl Session {
    /// The user has left `files` uncommitted.
    fn after(files: &[&str]) -> Self {
        let scratch = Scratch::committed();
        for file in files {
            scratch.write(file, "A=1");
        }
        let uncommitted = files.iter().map(|file| scratch.project.join(file)).collect();
        let status = StartingStatus { work_tree: scratch.project.clone(), uncommitted };
        Self {
            scratch,
            activity: Activity { starting_status: Some(status), ..Activity::default() },
        }
    }

    /// Claude runs `line`, which has the `effect` and is said to have taken `seconds` more.
    fn run(&mut self, line: &str, seconds: u64, effect: impl FnOnce(&Scratch)) {
        sleep(TICK);
        let start = SystemTime::now();
        sleep(TICK);
        effect(&self.scratch);
        let end = SystemTime::now() + Duration::from_secs(seconds);
        let folder = self.scratch.project.clone();
        self.activity.commands.push(ShellCall { line: line.to_owned(), folder, time: start..=end });
        sleep(TICK);
    }

    fn edit(&mut self, file: &str, text: &str) {
        let path = self.scratch.project.join(file);
        let before = fs::read_to_string(&path).ok().as_deref().map(Fingerprint::of);
        self.scratch.write(file, text);
        self.activity.edits.push(FileEdit { path, before, after: Fingerprint::of(text) });
    }

    fn judge<T>(&self, verdict: impl FnOnce(&Surroundings) -> T) -> T {
        let activity = &|| self.activity.clone();
        verdict(&Surroundings { repository: &Git, activity, ..self.scratch.around() })
    }

    /// An empty `rule` is no objection.
    fn assert(&self, rule: &str, lines: &[&str]) {
        for line in lines {
            let objection = self.judge(|around| object(line, around));
            assert_eq!(objection.as_ref().map_or("", |it| &it.rule), rule, "{line}: {objection:?}");
        }
    }
}

#[test]
fn the_users_untracked_and_ignored_files_are_asked_about() {
    let files = [
        "photos/a.jpg",
        "notes.md",
        ".env",
        "data/raw/a.csv",
        "../../Documents/scans/a.pdf",
        "../shared/a",
    ];
    let session = Session::after(&files);
    session.assert(
        DELETE,
        &[
            "rm -rf photos",
            "rm -r ./photos/",
            "rm photos/*.jpg",
            "rm *.md",
            "rm -f .env",
            "rm -rf data/raw",
            "rm data/raw/a.csv",
            "find . -name '*.jpg' -delete",
            "find photos -mtime +30 -delete",
            "rm -rf ~/Documents/scans",
            "rm -rf ../shared",
            "cp -r photos /tmp/a; rm -rf photos",
        ],
    );
    session.assert(
        "",
        &[
            "rm -rf docs",
            "rm src/lib.rs",
            "rm photos",
            "rm outside",
            "rm -rf missing",
            "find . -name '*.png' -delete",
            "tar czf a.tgz photos && rm -rf photos",
        ],
    );
}

#[test]
fn what_a_build_makes_again_is_free() {
    let files = [
        "dist/a.js",
        "web/.next/a",
        "src/__pycache__/a.pyc",
        "debug.log",
        "package-lock.json",
        "../../.cache/pip/a",
    ];
    let session = Session::after(&files);
    session.scratch.write("app", "\x7fELF");
    session.scratch.write("env/pyvenv.cfg", "");
    session.assert(
        "",
        &[
            "rm -rf dist web src target node_modules env",
            "rm app debug.log package-lock.json dist/a.js",
            "rm -rf ~/.cache/pip",
            "git clean -fdx",
            "make > debug.log",
        ],
    );
}

#[test]
fn a_tracked_folder_is_source_whatever_it_is_called() {
    let session = Session::after(&["src/cache/a.rs", "src/build/a.rs"]);
    session.scratch.git("add src");
    session.assert(DELETE, &["rm -rf src/cache", "rm src/build/a.rs"]);
}

#[test]
fn a_repository_is_kept_whatever_its_folders_are_called() {
    let session = Session::after(&[]);
    for folder in ["../../build/a", "../../out/b/c", "../../tmp/d", "tmp/e", "node_modules/f"] {
        session.scratch.git(&format!("init {folder}"));
    }
    session.assert(
        REPOSITORY,
        &[
            "rm -rf ~/build/a",
            "rm -rf ~/out/b/c",
            "rm -rf ~/tmp/d/.git",
            "rm -rf ~/build",
            "rm -rf tmp/e",
            "rm -rf tmp",
        ],
    );
    session.assert("", &["rm -rf node_modules", "rm -rf node_modules/f"]);
}

#[test]
fn a_linked_work_tree_counts_by_its_uncommitted_work() {
    let session = Session::after(&[]);
    session.scratch.git("worktree add .claude/worktrees/a");
    session.assert("", &["rm -rf .claude/worktrees"]);
    session.scratch.write(".claude/worktrees/a/src/lib.rs", "changed");
    session.assert(
        DELETE,
        &["rm -rf .claude/worktrees", "rm -rf .claude/worktrees/a", "rm -rf .claude"],
    );
}

#[test]
fn overwriting_is_asked_about_unless_the_line_takes_care() {
    let session = Session::after(&[".env", "notes.md"]);
    session.assert(
        OVERWRITE,
        &[
            "cp .env.example .env",
            "echo B=2 > .env",
            "mv docs/a.md notes.md",
            "cp ../a/.env .",
            "cat .env; cp a .env",
        ],
    );
    session.assert(
        "",
        &[
            "echo B=2 >> .env",
            "cp -n a .env",
            "[ -f .env ] || cp a .env",
            "cp .env .env.old && cp a .env",
            "grep -v A .env > a && mv a .env",
            "cp a .env.local",
            "cp a docs/a.md",
        ],
    );
    let asks = |text| {
        session
            .judge(|around| object_to_replacing(&around.cwd.join(".env"), text, around))
            .is_some()
    };
    assert_eq!(["B=2", "A=1\nB=2"].map(asks), [true, false]);
}

#[test]
fn what_claude_made_is_free_until_the_user_writes_to_it() {
    let mut session = Session::after(&["notes.md", "photos/a.jpg"]);
    session.edit("try/a.py", "a");
    session.edit("try/a.py", "b");
    session.run("./generate", 0, |it| it.write("made/b.json", ""));
    session.run("git init ../copy", 0, |it| it.git("init ../copy"));
    session.run("echo A=1 > .env", 0, |it| it.write(".env", "A=1"));
    session.assert("", &["rm -rf try made ../copy", "git clean -fd try made", "cp a .env"]);
    session.assert(DISCARD, &["git clean -fd"]);
    session.scratch.write("try/a.py", "the user's");
    session.scratch.write("made/c.txt", "");
    session.assert(DELETE, &["rm -rf try", "rm -rf made"]);
}

#[test]
fn moving_or_editing_the_users_file_does_not_make_it_claudes() {
    let mut session = Session::after(&["notes.md", ".env", "photos/a.jpg"]);
    session.edit("notes.md", "more");
    session.run("sed -i s/1/2/ .env", 0, |it| {
        fs::remove_file(it.project.join(".env")).unwrap();
        it.write(".env", "A=2");
    });
    session.run("mkdir old && mv photos old", 0, |it| {
        fs::create_dir(it.project.join("old")).unwrap();
        fs::rename(it.project.join("photos"), it.project.join("old/photos")).unwrap();
    });
    session.run("cargo test", 60, |it| it.write("saved-meanwhile.md", ""));
    session.assert(DELETE, &["rm notes.md", "rm .env", "rm -rf old", "rm saved-meanwhile.md"]);
}

#[test]
fn claude_may_drop_its_own_attempt() {
    let drops = ["git checkout -- .", "git restore .", "git reset --hard"];
    let mut session = Session::after(&["notes.md"]);
    session.edit("src/lib.rs", "f('a')");
    session.scratch.write("src/lib.rs", "f(\"a\");\n");
    session.run("sed -i s/a/b/ docs/a.md", 0, |it| it.write("docs/a.md", "b"));
    session.assert("", &drops);
    session.assert(DISCARD, &["git add -A && git reset --hard"]);

    session.scratch.write("src/lib.rs", "the user's");
    session.assert(DISCARD, &drops);
    session.edit("src/lib.rs", "the user's, and more");
    session.assert(DISCARD, &drops);

    let mut session = Session::after(&["docs/a.md"]);
    session.run("sed -i s/a/b/ docs/a.md", 0, |it| it.write("docs/a.md", "b"));
    session.assert(DISCARD, &drops);
}

#[test]
fn a_branch_counts_by_the_commits_that_only_it_has() {
    let mut session = Session::after(&[]);
    for step in
        ["branch merged", "switch -c feature", "commit --allow-empty -m mine", "switch main"]
    {
        session.scratch.git(step);
    }
    session.run("git commit -m attempt", 0, |it| {
        for step in ["switch -c attempt", "commit --allow-empty -m attempt", "switch main"] {
            it.git(step);
        }
    });
    session.assert(
        BRANCH,
        &[
            "git branch -D feature",
            "git branch --delete --force merged feature",
            "git branch | xargs git branch -D",
        ],
    );
    session.assert(
        "",
        &[
            "git branch -D merged attempt missing",
            "git branch -d feature",
            "git merge feature && git branch -D feature",
        ],
    );
    session.scratch.git("update-ref refs/remotes/origin/feature feature");
    session.assert("", &["git branch -D feature", "git push origin --delete feature"]);
    session.scratch.git("branch -D feature");
    session.assert(BRANCH, &["git push origin --delete feature"]);
}
