//! The few questions that only `git` can answer.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use crate::{ContentId, FileKind, FileVersion};

const SUBMODULE: &[u8] = b"160000";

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

/// Each tracked file, with the id of its contents where git vouches that it is unchanged.
pub(crate) fn tracked(work_tree: &Path) -> Result<Vec<(Vec<u8>, Option<ContentId>)>> {
    ensure!(work_tree.join(".git").exists(), "it is no repository");
    let listed =
        output(git(work_tree).args(["ls-files", "-z", "-v", "--stage", "--cached", "--modified"]))?;
    let mut files: Vec<(Vec<u8>, Option<ContentId>)> = Vec::new();
    for ([tag, mode, id, _stage], path) in rows(&listed) {
        match files.last_mut() {
            // A modified or conflicted file is listed again.
            Some(last) if last.0 == path => last.1 = None,
            _ if mode == SUBMODULE => {}
            _ if tag == b"H" => files.push((path.into(), ContentId::parse(id))),
            _ => files.push((path.into(), None)),
        }
    }
    Ok(files)
}

/// Each file of `commit`.
pub(crate) fn files_of(root: &Path, commit: &str) -> Result<Vec<(Vec<u8>, FileVersion)>> {
    let listed =
        output(git(root).args(["ls-tree", "-r", "-z", "--long", "--end-of-options", commit]))?;
    let files = rows(&listed).filter_map(|([mode, _, id, size], path)| {
        let kind = match mode {
            b"120000" => FileKind::Link,
            b"100755" => FileKind::Regular(0o755),
            _ => FileKind::Regular(0o644),
        };
        let size = str::from_utf8(size).ok()?.parse().ok()?;
        Some((path.into(), FileVersion { id: ContentId::parse(id)?, kind, size }))
    });
    Ok(files.collect())
}

/// Rows of four fields, a tab and a path.
fn rows(listed: &[u8]) -> impl Iterator<Item = ([&[u8]; 4], &[u8])> {
    listed.split(|&byte| byte == 0).filter_map(|row| {
        let (fields, path) = row.split_at(row.iter().position(|&byte| byte == b'\t')?);
        let mut fields = fields.split(|&byte| byte == b' ').filter(|field| !field.is_empty());
        Some(([fields.next()?, fields.next()?, fields.next()?, fields.next()?], &path[1..]))
    })
}

/// Visits those of `files` that git has, each as a checkout would write it.
pub(crate) fn each_checked_out(
    work_tree: &Path,
    files: &[(PathBuf, FileVersion)],
    visit: &mut dyn FnMut(FileVersion, &[u8]) -> Result<()>,
) -> Result<()> {
    let mut batch = git(work_tree);
    batch.args(["cat-file", "--batch"]).stdin(Stdio::piped()).stdout(Stdio::piped());
    let Ok(mut batch) = batch.spawn() else { return Ok(()) };
    let mut questions = batch.stdin.take().context("git has no input")?;
    let mut answers = BufReader::new(batch.stdout.take().context("git has no output")?);
    for (path, version) in files {
        let mut header = String::new();
        if questions.write_all(format!("{}\n", version.id).as_bytes()).is_ok() {
            answers.read_line(&mut header)?;
        }
        let Some(Ok(size)) = header.split_whitespace().nth(2).map(str::parse::<usize>) else {
            continue;
        };
        let mut content = vec![0; size + 1];
        answers.read_exact(&mut content)?;
        content.pop();
        if size as u64 != version.size {
            let mut filtered = git(work_tree);
            filtered
                .args(["cat-file", "--filters", "--path"])
                .arg(path)
                .arg(version.id.to_string());
            content = output(&mut filtered).unwrap_or_default();
        }
        if content.len() as u64 == version.size {
            visit(*version, &content)?;
        }
    }
    drop(questions);
    batch.wait()?;
    Ok(())
}

/// Makes `copy` a repository of its own, with the history and the index of the one at `root`.
pub(crate) fn share_repository(root: &Path, copy: &Path) -> Result<()> {
    let own = copy.join(".git");
    let mut clone = git(root);
    clone.args(["clone", "--quiet", "--bare", "--shared", "--template=", "."]).arg(&own);
    output(&mut clone)?;
    // Without a remote, nothing that runs in the copy can push to the user's repository.
    fs::write(own.join("config"), "[core]\n\trepositoryformatversion = 0\n")?;
    let index = ask_git(root, &["rev-parse", "--git-path", "index"]).context("git has no index")?;
    fs::copy(root.join(index), own.join("index"))?;
    Ok(())
}

/// Takes no lock that the user's own git could trip over, and starts no file monitor.
pub(crate) fn git(root: &Path) -> Command {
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

pub(crate) fn path(bytes: &[u8]) -> PathBuf {
    #[cfg(unix)]
    return <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(bytes).into();
    #[cfg(not(unix))]
    String::from_utf8_lossy(bytes).into_owned().into()
}
