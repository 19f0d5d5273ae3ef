//! A scratch home and project. Nothing started here sees the real environment.

use std::ffi::{OsStr, OsString};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::OnceLock;
use std::{env, fs, thread};

use serde_json::Value;
use tempfile::TempDir;

/// A home folder and a project, both under a path with a space.
pub struct Sandbox {
    root: TempDir,
    /// `HOME`.
    pub home: PathBuf,
    /// The project.
    pub project: PathBuf,
}

/// What a process left behind.
#[derive(Debug)]
pub struct Printed {
    /// Its exit code, unless a signal ended it.
    pub code: Option<i32>,
    /// Its output.
    pub stdout: String,
    /// Its errors.
    pub stderr: String,
}

impl Printed {
    /// Runs `command` with an empty stdin.
    pub fn of(command: &mut Command) -> Self {
        Self::fed(command, b"")
    }

    /// Runs `command` on `input`.
    pub fn fed(command: &mut Command, input: &[u8]) -> Self {
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let mut stdin = child.stdin.take().unwrap();
        let output = thread::scope(|scope| {
            scope.spawn(move || stdin.write_all(input));
            child.wait_with_output().unwrap()
        });
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self {
            code: output.status.code(),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }

    /// The output of a process that must have succeeded.
    #[track_caller]
    pub fn success(self) -> String {
        assert_eq!(self.code, Some(0), "{}\n{}", self.stdout, self.stderr);
        self.stdout
    }

    /// All that a process printed which must have failed.
    #[track_caller]
    pub fn failure(self) -> String {
        assert_eq!(self.code, Some(1), "{}\n{}", self.stdout, self.stderr);
        self.stdout + &self.stderr
    }
}

impl Sandbox {
    /// An empty project outside git.
    pub fn without_git() -> Self {
        let root = tempfile::Builder::new().prefix("tenter scratch ").tempdir().unwrap();
        let [home, project] =
            ["home", "project"].map(|name| root.path().canonicalize().unwrap().join(name));
        fs::create_dir(&home).and(fs::create_dir(&project)).unwrap();
        Self { root, home, project }
    }

    /// A repository on `main`, with `files` committed.
    pub fn new(files: &[(&str, &str)]) -> Self {
        let sandbox = Self::without_git();
        sandbox.write("README", "A scratch project.\n");
        for (path, text) in files {
            sandbox.write(path, text);
        }
        sandbox.shell("git init -q -b main && git add -A && git commit -qm start");
        sandbox
    }

    /// A Cargo project whose test `adds` fails until [`FIXED`](Self::FIXED) is its `src/lib.rs`.
    pub fn failing_crate() -> Self {
        Self::new(&[
            (
                "Cargo.toml",
                "[package]\nname = \"sum\"\nversion = \"0.1.0\"\nedition = \"2021\"\n[lib]\ndoctest = false\n",
            ),
            (".gitignore", "/target\nCargo.lock\n"),
            ("src/lib.rs", &Self::FIXED.replace('+', "-")),
        ])
    }

    /// The source in which the test passes.
    pub const FIXED: &str = "pub fn add(a: i32, b: i32) -> i32 { a + b }\n\
                             #[test]\nfn adds() { assert_eq!(add(2, 3), 5); }\n#[test]\nfn easy() {}\n";

    /// The folder that holds the home and the project.
    pub fn root(&self) -> &Path {
        self.root.path()
    }

    /// Tenter's state folder.
    pub fn state(&self) -> PathBuf {
        self.home.join(".local/share/tenter")
    }

    /// Writes a file; a relative path is the project's.
    pub fn write(&self, path: impl AsRef<Path>, text: &str) {
        let path = self.project.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    /// Reads a file; a relative path is the project's.
    pub fn read(&self, path: impl AsRef<Path>) -> String {
        fs::read_to_string(self.project.join(path)).unwrap()
    }

    /// Whether the project has this file.
    pub fn has(&self, path: &str) -> bool {
        self.project.join(path).exists()
    }

    /// Writes the user's configuration.
    pub fn configure(&self, text: &str) {
        self.write(self.home.join(".config/tenter/config.toml"), text);
    }

    /// Gives `command` the sandbox's environment, and nothing of the real one but its tools.
    pub fn isolate<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        command
            .env_clear()
            .current_dir(&self.project)
            .env("HOME", &self.home)
            .env("LANG", "C.UTF-8");
        // A mock or the pinned client in `bin` is found before any other.
        command.env(
            "PATH",
            env::join_paths([self.home.join("bin")].into_iter().chain(env::split_paths(tools())))
                .unwrap(),
        );
        command
            .env("XDG_DATA_HOME", self.home.join(".local/share"))
            .env("XDG_CONFIG_HOME", self.home.join(".config"));
        for role in ["AUTHOR", "COMMITTER"] {
            command
                .env(format!("GIT_{role}_NAME"), "test")
                .env(format!("GIT_{role}_EMAIL"), "test@example.com");
        }
        command
    }

    /// An isolated command.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        self.isolate(&mut command);
        command
    }

    /// Runs a line that must succeed, and gives its output.
    #[track_caller]
    pub fn shell(&self, line: &str) -> String {
        Printed::of(self.command("sh").args(["-c", line])).success()
    }

    /// Runs `tenter`.
    pub fn tenter(&self, arguments: &[&str]) -> Printed {
        Printed::of(self.command(crate::program("tenter")).args(arguments))
    }

    /// Runs `tenter --json`, which must succeed.
    #[track_caller]
    pub fn json(&self, arguments: &[&str]) -> Value {
        serde_json::from_str(&self.tenter(&[&["--json"], arguments].concat()).success()).unwrap()
    }

    /// A session's status.
    pub fn status(&self, session: &str) -> Value {
        self.json(&["status", "--session", session])
    }

    /// Puts a shell script called `name` first on the PATH.
    pub fn mock(&self, name: &str, script: &str) {
        self.write(self.home.join("bin").join(name), &format!("#!/bin/sh\n{script}\n"));
        self.shell(&format!("chmod +x \"$HOME/bin/{name}\""));
    }
}

/// The real PATH behind the toolchain's own folder, because rustup's stand-ins need the real home.
fn tools() -> &'static OsStr {
    static PATH: OnceLock<OsString> = OnceLock::new();
    PATH.get_or_init(|| {
        let sysroot = Printed::of(Command::new("rustc").args(["--print", "sysroot"])).success();
        let real = env::var_os("PATH").unwrap();
        env::join_paths(
            [Path::new(sysroot.trim()).join("bin")].into_iter().chain(env::split_paths(&real)),
        )
        .unwrap()
    })
}
