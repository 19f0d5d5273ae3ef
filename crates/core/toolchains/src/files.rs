//! A tree of files to look into, and paths within it.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use tenter_text::without_bom;

/// No manifest, script or test source is larger.
const MAX_FILE_BYTES: u64 = 16 << 20;
/// A folder with more entries holds data.
const MAX_LISTED_NAMES: usize = 2048;
/// How many folders a search for one file looks into.
const MAX_SEARCHED_FOLDERS: usize = 100;

/// A tree of files, on the disk or saved.
pub trait Files {
    /// The content of the file at `path`.
    fn read(&self, path: &str) -> Option<Vec<u8>>;
    /// Whether there is a file or a folder at `path`.
    fn exists(&self, path: &str) -> bool;
    /// The names in `folder`. A file has none.
    fn list(&self, folder: &str) -> Vec<String>;
}

/// The files under a root on the disk. It follows no link out of the root, reads no file over
/// 16 MiB and lists at most 2,048 names of a folder.
#[derive(Clone, Copy, Debug)]
pub struct Disk<'a>(pub &'a Path);

impl Disk<'_> {
    fn real_path(self, path: &str) -> Option<PathBuf> {
        let real = self.0.join(path).canonicalize().ok()?;
        real.starts_with(self.0.canonicalize().ok()?).then_some(real)
    }
}

impl Files for Disk<'_> {
    fn read(&self, path: &str) -> Option<Vec<u8>> {
        let metadata = self.0.join(path).metadata().ok()?;
        if !metadata.is_file() || metadata.len() > MAX_FILE_BYTES {
            return None;
        }
        std::fs::read(self.real_path(path)?).ok()
    }

    fn exists(&self, path: &str) -> bool {
        self.0.join(path).symlink_metadata().is_ok() && self.real_path(parent(path)).is_some()
    }

    fn list(&self, folder: &str) -> Vec<String> {
        let Ok(entries) = self.0.join(folder).read_dir() else { return Vec::new() };
        if self.real_path(folder).is_none() {
            return Vec::new();
        }
        let entries = entries.flatten().take(MAX_LISTED_NAMES);
        entries.filter_map(|entry| entry.file_name().into_string().ok()).collect()
    }
}

/// `relative` as seen from `folder`, without `.` and `..`.
pub(crate) fn join(folder: &str, relative: &str) -> String {
    let mut parts = Vec::new();
    for part in folder.split('/').chain(relative.split('/')) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

pub(crate) fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(parent, _)| parent)
}

/// `path`, then each folder above it, and the root last.
pub(crate) fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| (!path.is_empty()).then(|| parent(path)))
}

/// Whether `path` is `folder` or lies in it.
pub fn is_within(path: &str, folder: &str) -> bool {
    ancestors(path).any(|ancestor| ancestor == folder)
}

/// The path of `absolute` in the tree at `root`.
pub(crate) fn relative_to(root: &Path, absolute: &Path) -> Option<String> {
    Some(absolute.strip_prefix(root).ok()?.to_str()?.replace(std::path::MAIN_SEPARATOR, "/"))
}

/// Whether `name` fits `pattern`, in which one `*` may stand for any text.
pub(crate) fn fits(pattern: &str, name: &str) -> bool {
    match pattern.split_once('*') {
        Some((start, end)) => name.strip_prefix(start).is_some_and(|rest| rest.ends_with(end)),
        None => pattern == name,
    }
}

/// Whether `name` fits one of the blank-separated `patterns`.
pub(crate) fn fits_any(patterns: &str, name: &str) -> bool {
    patterns.split_ascii_whitespace().any(|pattern| fits(pattern, name))
}

/// A file's path, taken apart.
#[derive(Clone, Copy)]
pub(crate) struct FilePath<'a> {
    pub path: &'a str,
    pub folder: &'a str,
    pub name: &'a str,
    /// The name without its last extension.
    pub stem: &'a str,
    pub extension: &'a str,
}

impl<'a> FilePath<'a> {
    pub fn new(path: &'a str) -> Self {
        let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
        let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
        Self { path, folder, name, stem, extension }
    }

    /// The names of the folders above it, from the root down.
    pub fn folders(&self) -> impl DoubleEndedIterator<Item = &'a str> {
        self.folder.split_terminator('/')
    }

    pub fn is_under(&self, names: &[&str]) -> bool {
        let mut folders = self.folder.as_bytes().split(|byte| *byte == b'/');
        folders.any(|folder| names.iter().any(|name| name.as_bytes() == folder))
    }
}

/// One folder of a tree. Methods that take `names` take a blank-separated list.
#[derive(Clone)]
pub(crate) struct Folder<'a> {
    files: &'a dyn Files,
    is_installed: &'a dyn Fn(&str) -> bool,
    pub path: String,
    names: std::cell::OnceCell<Vec<String>>,
}

impl<'a> Folder<'a> {
    pub fn new(files: &'a dyn Files, path: &str) -> Self {
        Self::on_machine(files, path, &|_| false)
    }

    pub fn on_machine(
        files: &'a dyn Files,
        path: &str,
        is_installed: &'a dyn Fn(&str) -> bool,
    ) -> Self {
        Self { files, is_installed, path: join("", path), names: std::cell::OnceCell::new() }
    }

    pub fn is_installed(&self, program: &str) -> bool {
        (self.is_installed)(program)
    }

    pub fn name(&self) -> &str {
        FilePath::new(&self.path).name
    }

    pub fn child(&self, relative: &str) -> Self {
        Self::on_machine(self.files, &self.path_of(relative), self.is_installed)
    }

    /// This folder, then each one above it.
    pub fn ancestors(&self) -> impl Iterator<Item = Self> {
        ancestors(&self.path).map(|path| Self::on_machine(self.files, path, self.is_installed))
    }

    pub fn path_of(&self, relative: &str) -> String {
        join(&self.path, relative)
    }

    /// The names in it, sorted.
    pub fn names(&self) -> &[String] {
        self.names.get_or_init(|| {
            let mut names = self.files.list(&self.path);
            names.sort_unstable();
            names
        })
    }

    /// Whether there is anything at `relative`.
    pub fn holds(&self, relative: &str) -> bool {
        match self.names.get() {
            Some(names) if names.len() < MAX_LISTED_NAMES && !relative.contains('/') => {
                names.binary_search_by(|name| name.as_str().cmp(relative)).is_ok()
            }
            _ => self.files.exists(&self.path_of(relative)),
        }
    }

    /// The first of `names` that it has.
    pub fn first<'n>(&self, names: &'n str) -> Option<&'n str> {
        names.split_ascii_whitespace().find(|name| self.holds(name))
    }

    pub fn has(&self, names: &str) -> bool {
        self.first(names).is_some()
    }

    /// The names in it that fit one of `patterns`.
    pub fn matching(&self, patterns: &str) -> impl Iterator<Item = &str> {
        self.names().iter().map(String::as_str).filter(move |name| fits_any(patterns, name))
    }

    /// The text of the file at `relative`.
    pub fn read(&self, relative: &str) -> Option<String> {
        let content = self.files.read(&self.path_of(relative))?;
        Some(without_bom(&String::from_utf8_lossy(&content)).replace("\r\n", "\n"))
    }

    /// Whether one of the files `names` holds `text`.
    pub fn mentions(&self, names: &str, text: &str) -> bool {
        let present = names.split_ascii_whitespace().filter(|name| self.holds(name));
        present.filter_map(|name| self.read(name)).any(|content| content.contains(text))
    }

    /// The folders in it that may hold the project's own files. Those with a dot in their name are
    /// left out, since only the name tells a folder from a file.
    pub fn subfolders(&self) -> impl Iterator<Item = Self> {
        let is_generated = |name| crate::is_generated_folder(name, &|sibling| self.holds(sibling));
        let names = self.names().iter().filter(move |it| !it.contains('.') && !is_generated(it));
        names.map(|name| self.child(name))
    }

    /// The folders that a workspace's `pattern`, such as `crates/*`, stands for.
    pub fn expand(&self, pattern: &str) -> Vec<Self> {
        let mut folders = vec![self.child("")];
        for part in pattern.split('/') {
            let children = |folder: &Self| -> Vec<Self> {
                let all = || folder.names().iter().filter(|it| *it != "node_modules");
                match part {
                    "**" => all().map(|name| folder.child(name)).collect(),
                    _ if part.contains('*') => {
                        all().filter(|it| fits(part, it)).map(|name| folder.child(name)).collect()
                    }
                    _ => vec![folder.child(part)],
                }
            };
            folders = folders.iter().flat_map(children).take(MAX_LISTED_NAMES).collect();
        }
        folders
    }

    /// The paths of the files in and under it, as far as a quick search gets. Folders that are
    /// named for tests come first, and projects of their own, which hold `marker`, are left out.
    pub fn search(&self, marker: &'static str) -> impl Iterator<Item = String> {
        let mut waiting = VecDeque::from([self.clone()]);
        let folders = std::iter::from_fn(move || {
            let folder = waiting.pop_front()?;
            if !folder.names().is_empty() && folder.path != self.path && folder.has(marker) {
                return Some(Vec::new());
            }
            for child in folder.subfolders() {
                if crate::roles::is_test_folder(child.name()) {
                    waiting.push_front(child);
                } else {
                    waiting.push_back(child);
                }
            }
            Some(folder.names().iter().map(|name| folder.path_of(name)).collect())
        });
        folders.take(MAX_SEARCHED_FOLDERS).flatten()
    }

    /// The text of the file at `path` from the tree's root.
    pub fn read_from_root(&self, path: &str) -> Option<String> {
        Self::new(self.files, "").read(path)
    }
}
