//! Where the client's settings come from.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::{fmt, fs};

const MANAGED_FOLDER: &str = if cfg!(target_os = "macos") {
    "/Library/Application Support/ClaudeCode"
} else if cfg!(windows) {
    r"C:\Program Files\ClaudeCode"
} else {
    "/etc/claude-code"
};
/// Not JSON, so that where it exists the rules count as unknown.
const MANAGED_PREFERENCES: &str = "/Library/Managed Preferences/com.anthropic.claudecode.plist";

const OWN_FILES: [&str; 2] = ["settings.json", "settings.local.json"];
const LARGEST_FILE: u64 = 8 << 20;

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Source {
    /// A file that need not exist.
    Usual(PathBuf),
    /// A file that the client was told to read, and may have read before it went away.
    Named(PathBuf),
    Inline(String),
}

impl Source {
    /// The text, which is empty if there are no settings here and `None` if they are unknown.
    pub fn read(&self) -> Option<String> {
        let path = match self {
            Source::Inline(text) => return Some(text.clone()),
            Source::Usual(path) | Source::Named(path) => path,
        };
        match fs::metadata(path) {
            Ok(file) if file.is_file() && file.len() <= LARGEST_FILE => {
                fs::read_to_string(path).ok()
            }
            Err(error) if is_absence(&error) && matches!(self, Source::Usual(_)) => {
                Some(String::new())
            }
            _ => None,
        }
    }
}

impl fmt::Display for Source {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Source::Usual(path) | Source::Named(path) => path.display().fmt(formatter),
            Source::Inline(_) => formatter.write_str("--settings"),
        }
    }
}

fn is_absence(error: &std::io::Error) -> bool {
    matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
}

pub(super) fn sources(project_dir: &Path, user_folder: Option<&Path>) -> Vec<Source> {
    let mut files = managed_files(Path::new(MANAGED_FOLDER));
    files.extend(cfg!(target_os = "macos").then(|| MANAGED_PREFERENCES.into()));
    files.extend(user_folder.map(|folder| folder.join("remote-settings.json")));
    let project_folders = project_folders(project_dir).map(|folder| folder.join(".claude"));
    for folder in project_folders.chain(user_folder.map(Path::to_owned)) {
        files.extend(OWN_FILES.map(|name| folder.join(name)));
    }
    files.into_iter().map(Source::Usual).chain(given_to_ancestors()).collect()
}

fn managed_files(folder: &Path) -> Vec<PathBuf> {
    let drop_ins = folder.join("managed-settings.d");
    let mut files = vec![folder.join("managed-settings.json")];
    match fs::read_dir(&drop_ins) {
        Ok(entries) => {
            let paths = entries.flatten().map(|entry| entry.path());
            files.extend(paths.filter(|path| path.extension().is_some_and(|it| it == "json")));
        }
        // Reading the folder as a file fails in turn, which marks the rules as unknown.
        Err(error) if !is_absence(&error) => files.push(drop_ins),
        Err(_) => {}
    }
    files
}

/// The project, the top of its work tree, and the main work tree, whose settings may be shared.
fn project_folders(project_dir: &Path) -> impl Iterator<Item = PathBuf> {
    let top = project_dir.ancestors().find(|folder| folder.join(".git").exists());
    let main = top.and_then(|top| {
        let link = Source::Named(top.join(".git")).read()?;
        let git_folder = top.join(link.strip_prefix("gitdir:")?.trim());
        Some(git_folder.ancestors().find(|it| it.ends_with(".git"))?.parent()?.to_owned())
    });
    let top = top.filter(|top| *top != project_dir).map(Path::to_owned);
    [project_dir.to_owned()].into_iter().chain(top).chain(main)
}

/// Finds nothing where there is no `/proc`.
fn given_to_ancestors() -> Vec<Source> {
    let parent = |process: &PathBuf| {
        let status = fs::read(process.join("stat")).ok()?;
        let after_name = status.rsplit(|byte| *byte == b')').next()?;
        let id = str::from_utf8(after_name).ok()?.split_whitespace().nth(1)?;
        Some(Path::new("/proc").join(id))
    };
    let ancestors = std::iter::successors(parent(&"/proc/self".into()), parent).take(32);
    let given = ancestors.filter_map(|process| {
        let arguments = fs::read(process.join("cmdline")).ok()?;
        Some(given_in(&String::from_utf8_lossy(&arguments), &process.join("cwd")))
    });
    given.flatten().collect()
}

/// The settings in the NUL-separated `arguments` of a process that runs in `folder`.
fn given_in(arguments: &str, folder: &Path) -> Vec<Source> {
    let mut arguments = arguments.split('\0');
    let mut sources = Vec::new();
    while let Some(argument) = arguments.next() {
        let (flag, attached) =
            argument.split_once('=').map_or((argument, None), |(a, b)| (a, Some(b)));
        if matches!(flag, "--settings" | "--managed-settings")
            && let Some(value) = attached.or_else(|| arguments.next())
        {
            sources.push(if value.trim_start().starts_with('{') {
                Source::Inline(value.to_owned())
            } else {
                Source::Named(folder.join(value))
            });
        }
    }
    sources
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn settings_are_found_among_arguments() {
        assert_eq!(
            given_in(
                "client\0--settings\0a.json\0-p\0--settings={\"a\":\"=\"}\0",
                Path::new("/at")
            ),
            [Source::Named("/at/a.json".into()), Source::Inline("{\"a\":\"=\"}".into())]
        );
    }

    #[test]
    fn managed_settings_include_drop_ins() {
        let folder = tempfile::tempdir().unwrap();
        let drop_in = folder.path().join("managed-settings.d/10-team.json");
        fs::create_dir(drop_in.parent().unwrap()).unwrap();
        fs::write(&drop_in, "{}").unwrap();
        assert_eq!(
            managed_files(folder.path()),
            [folder.path().join("managed-settings.json"), drop_in]
        );
    }

    #[test]
    fn only_a_usual_file_may_be_missing() {
        assert_eq!(Source::Usual("/no/such.json".into()).read(), Some(String::new()));
        assert_eq!(Source::Named("/no/such.json".into()).read(), None);
    }
}
