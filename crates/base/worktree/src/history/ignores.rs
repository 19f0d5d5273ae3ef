//! Git's ignore rules. They are compiled only when a name turns up that the start did not have.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use ignore::gitignore::{Gitignore, GitignoreBuilder};

/// The rules that apply in one folder.
pub(crate) struct Ignores {
    folder: PathBuf,
    parent: Option<Arc<Self>>,
    rules: OnceLock<Vec<Gitignore>>,
    is_ignored_itself: OnceLock<bool>,
}

impl Ignores {
    /// The rules in `folder`. Without a `parent`, it is the top of a work tree.
    pub fn new(folder: PathBuf, parent: Option<Arc<Self>>) -> Arc<Self> {
        Arc::new(Self {
            folder,
            parent,
            rules: OnceLock::new(),
            is_ignored_itself: OnceLock::new(),
        })
    }

    /// Whether `path`, which is directly in this folder, is ignored.
    pub fn ignores(&self, path: &Path, is_folder: bool) -> bool {
        let is_ignored_itself = self.is_ignored_itself.get_or_init(|| {
            self.parent.as_ref().is_some_and(|parent| parent.ignores(&self.folder, true))
        });
        let nearest_first = std::iter::successors(Some(self), |level| level.parent.as_deref());
        let mut matches =
            nearest_first.flat_map(Self::rules).map(|rules| rules.matched(path, is_folder));
        *is_ignored_itself
            || matches.find(|found| !found.is_none()).is_some_and(|it| it.is_ignore())
    }

    /// The strongest first.
    fn rules(&self) -> &[Gitignore] {
        self.rules.get_or_init(|| {
            let mut files = vec![self.folder.join(".gitignore")];
            if self.parent.is_none() {
                let repository = crate::Project::discover(&self.folder).repository;
                files.push(repository.join(".git/info/exclude"));
                files.extend(ignore::gitignore::gitconfig_excludes_path());
            }
            let compile = |file: &PathBuf| {
                let mut builder = GitignoreBuilder::new(&self.folder);
                builder.add(file);
                builder.build().ok()
            };
            files.iter().filter(|file| file.is_file()).filter_map(compile).collect()
        })
    }
}
