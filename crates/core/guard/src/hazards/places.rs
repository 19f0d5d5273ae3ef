//! The places that matter, and whether a path or a pattern reaches them.

use std::fs;
use std::path::{Path, PathBuf};

use tenter_bash::UNKNOWN;
use tenter_text::listed;

use crate::{Activity, RuleSet, Surroundings, UnknownRepository, disposable, wildcard};

pub(super) const SYSTEM_FOLDERS: &str = "/bin /boot /dev /etc /home /lib /lib32 /lib64 /media /mnt \
    /opt /proc /root /run /sbin /srv /sys /tmp /usr/bin /usr/include /usr/lib /usr/lib64 \
    /usr/local/bin /usr/local/lib /usr/sbin /usr/share /var/lib /var/log /var/www /Applications \
    /Library /System /Users /Volumes /private";
/// Folders whose every subfolder the system needs.
pub(super) const SYSTEM_TREES: &str = "/bin /boot /etc /lib /lib64 /sbin /usr/bin /usr/lib \
    /usr/sbin /var/lib /System /Windows";
pub(super) const SYSTEM_FILES: &str = "/etc/passwd /etc/shadow /etc/group /etc/sudoers /etc/fstab \
    /etc/hosts /bin/sh /bin/bash /proc/sysrq-trigger";
/// Within the home folder.
pub(super) const PERSONAL_FOLDERS: &str = ".ssh .gnupg .aws .kube .claude .config .local/share \
    Desktop Documents Downloads Library Movies Music Pictures Videos Projects projects code dev \
    repos src work workspace";
/// Those of them in which nothing is made by a build.
pub(super) const DOCUMENT_FOLDERS: &str = "Desktop Documents Movies Music Pictures Videos";
pub(super) const PERSONAL_FILES: &str = ".bashrc .bash_profile .profile .zshrc .gitconfig \
    .ssh/config .ssh/authorized_keys .ssh/id_rsa .ssh/id_ed25519 .aws/credentials";
/// Within `.git`: what cannot be rebuilt.
pub(super) const GIT_ESSENTIALS: &str =
    "HEAD config index logs packed-refs refs/heads refs/stash objects/pack";

/// Stands for the home folder of a machine that cannot be looked at.
const UNSEEN_HOME: &str = "/~";
/// Stands for the working folder there. It is deep, so that `..` does not lead to the home folder.
pub(super) const UNSEEN_FOLDER: &str = "/~/…/…/…/…/…/…";

/// The most files that one pattern is taken to stand for.
const MOST_MATCHES: usize = 5_000;

const DISK_PREFIXES: &str = "sd hd vd xvd nvme mmcblk md dm- disk rdisk mapper mem root";

/// An absolute path that may be a pattern.
pub(super) struct Target {
    pub path: PathBuf,
    pub is_pattern: bool,
}

impl Target {
    /// Whether it is `place` or a folder above it.
    pub fn covers(&self, place: &Path) -> bool {
        self.is_on_the_way(place) && self.path.iter().nth(place.iter().count()).is_none()
    }

    /// Whether it is `place` or something inside.
    pub fn is_within(&self, place: &Path) -> bool {
        self.is_on_the_way(place) && place.iter().nth(self.path.iter().count()).is_none()
    }

    pub fn is(&self, place: &Path) -> bool {
        self.covers(place) && self.is_within(place)
    }

    fn is_on_the_way(&self, place: &Path) -> bool {
        self.path.iter().zip(place).all(|(own, name)| {
            own == name
                || (self.is_pattern
                    && wildcard::matches_file(&own.to_string_lossy(), &name.to_string_lossy()))
        })
    }

    /// The folder, if this stands for all that is in it, as `folder/*` does.
    pub fn emptied_folder(&self) -> Option<Target> {
        let is_everything = |path: &Path| {
            path.file_name()
                .and_then(|it| it.to_str())
                .is_some_and(|it| listed("* ** *.* ?* .*", it))
        };
        let folder = self.path.ancestors().find(|path| !is_everything(path))?;
        (self.is_pattern && folder != self.path)
            .then(|| Target { path: folder.to_owned(), is_pattern: true })
    }

    /// The paths on this machine that it stands for.
    pub fn existing(&self) -> Vec<PathBuf> {
        let mut paths = vec![PathBuf::new()];
        for component in &self.path {
            let pattern = component.to_string_lossy();
            if self.is_pattern && pattern.contains(['*', '?', '[']) {
                let entries = paths.iter().flat_map(fs::read_dir).flatten().flatten();
                let matching = entries.filter(|it| {
                    wildcard::matches_file(&pattern, &it.file_name().to_string_lossy())
                });
                paths = matching.take(MOST_MATCHES).map(|entry| entry.path()).collect();
            } else {
                for path in &mut paths {
                    path.push(component);
                }
            }
        }
        paths.retain(|path| path.symlink_metadata().is_ok());
        paths
    }

    /// The folder and the pattern for names, if this is a search, as `folder/**/name` is.
    pub fn as_search(&self) -> Option<(Target, &str)> {
        let (folder, name) = self.path.to_str().filter(|_| self.is_pattern)?.split_once("/**/")?;
        let path = PathBuf::from(if folder.is_empty() { "/" } else { folder });
        Some((Target { path, is_pattern: true }, name))
    }
}

/// The blank-separated `paths`, from `base`.
pub(super) fn each(base: &Path, paths: &'static str) -> impl Iterator<Item = PathBuf> {
    paths.split_ascii_whitespace().map(|path| base.join(path))
}

/// The surroundings on a machine that cannot be looked at.
pub(super) fn unseen_surroundings(rules: &RuleSet) -> Surroundings<'_> {
    Surroundings {
        cwd: Path::new(UNSEEN_FOLDER),
        project_root: Path::new(UNSEEN_FOLDER),
        home: Some(Path::new(UNSEEN_HOME)),
        protected: &[],
        rules,
        repository: &UnknownRepository,
        activity: &Activity::default,
        is_saved: &|_| false,
    }
}

/// `path` as a reason shows it, without the stand-ins for folders that are not known.
pub(super) fn display(path: &Path) -> String {
    let text = path.to_string_lossy();
    let relative = path.strip_prefix(UNSEEN_FOLDER).ok().map(|it| Path::new(".").join(it));
    let start = usize::from(path.starts_with(UNSEEN_HOME));
    crate::shown(&relative.map_or_else(|| text[start..].to_owned(), |it| it.display().to_string()))
}

pub(super) fn is_temporary_folder(path: &Path) -> bool {
    disposable::temporary_folder_of(path) == Some(path)
}

pub(super) fn is_disk(path: &Path) -> bool {
    path.strip_prefix("/dev").ok().and_then(Path::to_str).is_some_and(|device| {
        device.starts_with(['*', UNKNOWN])
            || DISK_PREFIXES.split(' ').any(|it| device.starts_with(it))
    })
}
