//! The few questions that only `git` can answer.

use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use crate::MAX_FILE;

/// How a work tree differs from its last commit. Paths are from its top.
#[derive(Debug, Default)]
pub struct Status {
    /// The commit, unless there is none yet.
    pub head: Option<String>,
    /// Tracked files that are changed or deleted.
    pub changed: Vec<PathBuf>,
    /// Files that are neither tracked nor ignored.
    pub untracked: Vec<PathBuf>,
    /// Ignored files, if they were asked for.
    pub ignored: Vec<PathBuf>,
}

/// `git status` in `folder`, with more `arguments` such as `--untracked-files=all` or paths.
pub fn status(folder: &Path, arguments: &[&str]) -> Result<Status> {
    let format = ["--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames"];
    let printed = output(git(folder).arg("status").args(format).args(arguments))?;
    let mut status = Status::default();
    for row in printed.split(|&byte| byte == 0) {
        let (fields_before_path, paths) = match row {
            [b'1', ..] => (8, &mut status.changed),
            [b'u', ..] => (10, &mut status.changed),
            [b'?', ..] => (1, &mut status.untracked),
            [b'!', ..] => (1, &mut status.ignored),
            _ => {
                if let Some(id) = row.strip_prefix(b"# branch.oid ")
                    && id != b"(initial)"
                {
                    status.head = Some(String::from_utf8_lossy(id).into());
                }
                continue;
            }
        };
        paths.extend(row.splitn(fields_before_path + 1, |&byte| byte == b' ').last().map(path));
    }
    Ok(status)
}

/// What `git` prints for `arguments` in `folder`, if it succeeds.
pub fn ask_git(folder: &Path, arguments: &[&str]) -> Option<String> {
    let printed = output(git(folder).args(arguments)).ok()?;
    Some(String::from_utf8_lossy(&printed).trim_end().into())
}

/// Whether git would overlook a new file in `folder`.
pub(crate) fn ignores(folder: &Path) -> bool {
    ask_git(folder, &["check-ignore", "--quiet", "--no-index", "a-new-file"]).is_some()
}

/// The files that differ between two commits.
pub(crate) fn diff(root: &Path, from: &str, to: &str) -> Result<Vec<String>> {
    let names = output(git(root).args(["diff-tree", "-r", "-z", "--name-only", from, to]))?;
    Ok(String::from_utf8_lossy(&names).split_terminator('\0').map(String::from).collect())
}

/// Calls `visit` with the path and text of each of `paths` that `commit` holds.
pub(crate) fn each_file(
    root: &Path,
    commit: &str,
    paths: &[&str],
    mut visit: impl FnMut(&str, &str),
) -> Result<()> {
    let mut batch = git(root)
        .args(["cat-file", "--batch"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()?;
    let (mut questions, answers) =
        batch.stdin.take().zip(batch.stdout.take()).context("git has no pipes")?;
    let mut answers = BufReader::new(answers);
    for path in paths.iter().filter(|path| !path.contains('\n')) {
        questions.write_all(format!("{commit}:{path}\n").as_bytes())?;
        let mut header = String::new();
        answers.read_line(&mut header)?;
        let Some(Ok(size)) = header.split_whitespace().last().map(str::parse::<u64>) else {
            continue;
        };
        let (mut file, mut content) = (answers.by_ref().take(size + 1), Vec::new());
        if size <= MAX_FILE {
            file.read_to_end(&mut content)?;
            visit(path, &String::from_utf8_lossy(&content));
        }
        std::io::copy(&mut file, &mut std::io::sink())?;
    }
    drop(questions);
    batch.wait()?;
    Ok(())
}

/// Takes no lock that the user's own git could trip over, and starts no file monitor.
fn git(root: &Path) -> Command {
    let mut git = Command::new("git");
    git.args(["--no-optional-locks", "-c", "core.fsmonitor=false", "-C"])
        .arg(root)
        .stderr(Stdio::null());
    git
}

fn output(git: &mut Command) -> Result<Vec<u8>> {
    let output = git.output().context("cannot run git")?;
    ensure!(output.status.success(), "git failed with {}", output.status);
    Ok(output.stdout)
}

fn path(bytes: &[u8]) -> PathBuf {
    #[cfg(unix)]
    return <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(bytes).into();
    #[cfg(not(unix))]
    String::from_utf8_lossy(bytes).into_owned().into()
}
