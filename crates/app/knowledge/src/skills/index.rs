//! All skills that apply to a project. Their headers are cached, and read again when any file's
//! size or time changes.

use std::collections::HashMap;
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use tenter_config::PROJECT_FOLDER;
use tenter_runtime::Context;
use tenter_store::Record;
use tenter_worktree::{Project, Stamp};

use crate::skills::{Skill, front_matter};

const MAX_ENTRIES: usize = 10_000;
const MAX_DEPTH: usize = 12;

/// The skills, the project's before the user's. A name hides the same name in later folders.
#[derive(Default, Serialize, Deserialize)]
pub struct Index {
    /// The skills.
    pub skills: Vec<Skill>,
    /// Files that were meant as skills and cannot be used, each with the reason.
    pub mistakes: Vec<String>,
    stamp: u64,
}

impl Record for Index {
    const NAME: &'static str = "skills";
}

impl Index {
    /// The skills as they are on disk now.
    pub fn load(context: &Context) -> Self {
        let mut search =
            Search { is_settled: true, entries_left: MAX_ENTRIES, ..Search::default() };
        for shelf in shelves(&context.project) {
            search.enter(&shelf.folder, &shelf, 0);
        }
        if search.files.is_empty() {
            return Self { mistakes: search.mistakes, ..Self::default() };
        }
        search.mistakes.hash(&mut search.stamp);
        let stamp = search.stamp.finish();
        let cache = context.project_state().ok().filter(|_| context.session.id.is_some());
        if let Some(cached) = cache
            .as_ref()
            .and_then(|folder| folder.read::<Self>().ok())
            .filter(|cached| cached.stamp == stamp)
        {
            return cached;
        }

        let (mut index, mut names) =
            (Self { skills: Vec::new(), mistakes: search.mistakes, stamp }, HashMap::new());
        search.files.sort();
        for (rank, file, is_shared) in search.files {
            match tenter_worktree::read_text(&file)
                .map(|text| front_matter::parse(&file, &text.unwrap_or_default()))
            {
                Ok(Ok(skill)) => {
                    let first_shelf = *names.entry(skill.name.to_lowercase()).or_insert(rank);
                    index.skills.extend((first_shelf == rank).then_some(skill));
                }
                Ok(Err(_))
                    if is_shared
                        || file
                            .file_stem()
                            .is_some_and(|stem| stem.eq_ignore_ascii_case("readme")) => {}
                Ok(Err(error)) => index.mistakes.push(format!("{}: {error}", file.display())),
                Err(error) => index.mistakes.push(format!("{error:#}")),
            }
        }
        if let Some(folder) = cache.filter(|_| search.is_settled) {
            // A cache that cannot be written costs only time.
            let _ = folder.write(&index);
        }
        index
    }
}

/// A folder of skills.
struct Shelf {
    rank: usize,
    folder: PathBuf,
    /// Links may not lead out of this.
    fence: Option<PathBuf>,
    /// Other tools keep Markdown here too, so a file that is no skill is no mistake.
    is_shared: bool,
}

fn shelves(project: &Project) -> Vec<Shelf> {
    let in_project = |root: &PathBuf, path: &str, is_shared| {
        Some((root.join(path), Some(root.clone()), is_shared))
    };

    let shelves = [
        in_project(&project.root, &format!("{PROJECT_FOLDER}/skills"), false),
        in_project(&project.root, ".omc/skills", true),
        in_project(&project.root, ".agents/skills", true),
        tenter_config::user_folder().map(|folder| (folder.join("skills"), None, false)),
        dirs::home_dir().map(|home| (home.join(".omc/skills"), None, true)),
        tenter_config::client_folder()
            .map(|client| (client.join("skills/omc-learned"), None, true)),
    ];
    let shelves = shelves.into_iter().flatten().enumerate();
    shelves
        .map(|(rank, (folder, fence, is_shared))| Shelf { rank, folder, fence, is_shared })
        .collect()
}

#[derive(Default)]
struct Search {
    files: Vec<(usize, PathBuf, bool)>,
    mistakes: Vec<String>,
    stamp: DefaultHasher,
    is_settled: bool,
    entries_left: usize,
}

impl Search {
    fn enter(&mut self, folder: &Path, shelf: &Shelf, depth: usize) {
        let Some(entries) =
            fs::read_dir(folder).ok().filter(|_| depth > 0 || self.may_follow(folder, shelf))
        else {
            return;
        };
        for entry in entries.flatten() {
            match self.entries_left.checked_sub(1) {
                Some(0) => self.mistakes.push(format!(
                    "the skill folders hold over {MAX_ENTRIES} files; the rest are not read"
                )),
                None => return,
                Some(_) => {}
            }
            self.entries_left -= 1;
            let path = entry.path();
            let metadata = match entry.metadata() {
                Ok(link) if link.is_symlink() => {
                    fs::metadata(&path).ok().filter(|_| self.may_follow(&path, shelf))
                }
                metadata => metadata.ok(),
            };
            match metadata {
                Some(metadata) if metadata.is_dir() && depth < MAX_DEPTH => {
                    self.enter(&path, shelf, depth + 1);
                }
                Some(metadata)
                    if metadata.is_file()
                        && path.extension().is_some_and(|end| end.eq_ignore_ascii_case("md")) =>
                {
                    let stamp = Stamp::of(&metadata);
                    (path.as_os_str(), stamp.value).hash(&mut self.stamp);
                    self.is_settled &= stamp.is_settled;
                    self.files.push((shelf.rank, path, shelf.is_shared));
                }
                _ => {}
            }
        }
    }

    fn may_follow(&mut self, path: &Path, shelf: &Shelf) -> bool {
        let stays_inside = shelf
            .fence
            .as_ref()
            .is_none_or(|root| tenter_worktree::resolve(path).starts_with(root));
        if !stays_inside && !shelf.is_shared {
            self.mistakes
                .push(format!("{} leads out of the project, so it is not read", path.display()));
        }
        stays_inside
    }
}
