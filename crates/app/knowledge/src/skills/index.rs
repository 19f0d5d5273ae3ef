//! All skills that apply to a project. Their headers are cached, and read again when any file's
//! size or time changes.

use std::collections::HashMap;
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use tenter_config::PROJECT_FOLDER;
use tenter_config::Workspace;
use tenter_store::Record;
use tenter_worktree::Stamp;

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
    /// The skills as they are on disk now. Only `with_cache` may anything be stored.
    pub fn load(workspace: &Workspace, with_cache: bool) -> Self {
        let mut search =
            Search { is_settled: true, entries_left: MAX_ENTRIES, ..Search::default() };
        for origin in skill_folders(workspace) {
            search.enter(&origin.path, &origin, 0);
        }
        if search.files.is_empty() {
            return Self { mistakes: search.mistakes, ..Self::default() };
        }
        search.mistakes.hash(&mut search.stamp);
        let stamp = search.stamp.finish();
        let cache = if with_cache { workspace.project_state().ok() } else { None };
        if let Some(cached) = cache
            .as_ref()
            .and_then(|folder| folder.read::<Self>().ok())
            .filter(|cached| cached.stamp == stamp)
        {
            return cached;
        }

        let mut index = Self { skills: Vec::new(), mistakes: search.mistakes, stamp };
        let mut names = HashMap::new();
        search.files.sort();
        for (rank, file, is_shared) in search.files {
            match tenter_worktree::read_text(&file)
                .map(|text| front_matter::parse(&file, &text.unwrap_or_default()))
            {
                Ok(Ok(skill)) => {
                    let first_rank = *names.entry(skill.name.to_lowercase()).or_insert(rank);
                    if first_rank == rank {
                        index.skills.push(skill);
                    }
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
        if search.is_settled
            && let Some(folder) = cache
        {
            // A cache that cannot be written costs only time.
            let _ = folder.write(&index);
        }
        index
    }
}

/// A folder of skills.
struct SkillFolder {
    rank: usize,
    path: PathBuf,
    /// Links may not lead out of this.
    boundary: Option<PathBuf>,
    /// Other tools keep Markdown here too, so a file that is no skill is no mistake.
    is_shared: bool,
}

fn skill_folders(workspace: &Workspace) -> Vec<SkillFolder> {
    let Workspace { project, folders, .. } = workspace;
    let in_project = |root: &PathBuf, path: &str, is_shared| {
        Some((root.join(path), Some(root.clone()), is_shared))
    };

    let skill_folders = [
        in_project(&project.root, &format!("{PROJECT_FOLDER}/skills"), false),
        in_project(&project.root, ".omc/skills", true),
        in_project(&project.root, ".agents/skills", true),
        folders.settings.as_ref().map(|folder| (folder.join("skills"), None, false)),
        folders.home.as_ref().map(|home| (home.join(".omc/skills"), None, true)),
        folders.client.as_ref().map(|client| (client.join("skills/omc-learned"), None, true)),
    ];
    let skill_folders = skill_folders.into_iter().flatten().enumerate();
    skill_folders
        .map(|(rank, (path, boundary, is_shared))| SkillFolder { rank, path, boundary, is_shared })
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
    fn enter(&mut self, folder: &Path, origin: &SkillFolder, depth: usize) {
        let Ok(entries) = fs::read_dir(folder) else { return };
        if depth == 0 && !self.may_follow(folder, origin) {
            return;
        }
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
                Ok(link) if link.is_symlink() => match fs::metadata(&path) {
                    Ok(target) if self.may_follow(&path, origin) => Some(target),
                    _ => None,
                },
                metadata => metadata.ok(),
            };
            match metadata {
                Some(metadata) if metadata.is_dir() && depth < MAX_DEPTH => {
                    self.enter(&path, origin, depth + 1);
                }
                Some(metadata)
                    if metadata.is_file()
                        && path.extension().is_some_and(|end| end.eq_ignore_ascii_case("md")) =>
                {
                    let stamp = Stamp::of(&metadata);
                    (path.as_os_str(), stamp.value).hash(&mut self.stamp);
                    self.is_settled &= stamp.is_settled;
                    self.files.push((origin.rank, path, origin.is_shared));
                }
                _ => {}
            }
        }
    }

    fn may_follow(&mut self, path: &Path, origin: &SkillFolder) -> bool {
        let stays_inside = origin
            .boundary
            .as_ref()
            .is_none_or(|root| tenter_worktree::resolve(path).starts_with(root));
        if !stays_inside && !origin.is_shared {
            self.mistakes
                .push(format!("{} leads out of the project, so it is not read", path.display()));
        }
        stays_inside
    }
}
