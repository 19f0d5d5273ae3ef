//! Lets notes follow a project whose folder is renamed. Nothing else follows, least of all trust.
//!
//! A project's state is filed under a digest of its path, so the paths of those with notes are
//! listed here.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::{Deserialize, Serialize};
use tenter_config::Workspace;
use tenter_store::Record;
use tenter_text::{count, quote};

use super::Memory;
use super::folder_id::FolderId;

#[derive(Default, Serialize, Deserialize)]
struct NotedFolders(Vec<NotedFolder>);

impl Record for NotedFolders {
    const NAME: &'static str = "noted-folders";
}

#[derive(Clone, Serialize, Deserialize)]
struct NotedFolder {
    path: String,
    id: Option<FolderId>,
    /// Whether the user has been told that it is gone.
    is_reported: bool,
}

/// Notes whose folder no longer exists.
#[derive(Debug, PartialEq, Eq, Serialize)]
pub struct StrandedNotes {
    /// Where the folder was.
    pub folder: String,
    /// How many there are.
    pub notes: usize,
}

impl StrandedNotes {
    /// Where they are, and how to bring them here.
    pub fn describe(&self) -> String {
        let Self { folder, notes } = self;
        format!(
            "{folder} is gone and had {}. If it is this project, run: tenter memory import --from {}",
            count(*notes, "note"),
            quote(folder)
        )
    }
}

/// Lists this project's folder, so that its notes can follow it.
pub(super) fn register(workspace: &Workspace) -> Result<()> {
    let repository = &workspace.project.repository;
    let Some(path) = repository.to_str() else { return Ok(()) };
    let id = FolderId::of(repository);
    let shared = workspace.store.shared()?;
    let NotedFolders(listed) = shared.read()?;
    if listed.iter().any(|folder| folder.path == path && folder.id == id) {
        return Ok(());
    }
    shared.update(|NotedFolders(listed)| {
        listed.push(NotedFolder { path: path.into(), id, is_reported: false });
    })
}

/// If this project's folder has been renamed, brings its notes here. Gives what the user should
/// know of that, or of notes that may be this project's.
pub fn follow_rename(workspace: &Workspace) -> Result<Option<String>> {
    let repository = &workspace.project.repository;
    let shared = workspace.store.shared()?;
    let NotedFolders(mut others) = shared.read()?;
    others.retain(|folder| Path::new(&folder.path) != repository);
    if others.is_empty() {
        return Ok(None);
    }
    let id = FolderId::of(repository);
    // A folder that is mounted in two places has not been renamed.
    let is_renamed =
        |old: &&NotedFolder| id.is_some() && old.id == id && FolderId::of(old.path.as_ref()) != id;
    if let Some(old) = others.iter().find(is_renamed) {
        let import = import_from(workspace, old.path.as_ref())?;
        shared.update(|NotedFolders(listed)| {
            listed.retain(|folder| folder.path != old.path || folder.id != id);
        })?;
        let mut news =
            format!("{} followed this project from {}.", count(import.added, "note"), old.path);
        if !import.refused.is_empty() {
            let command = format!("tenter memory import --from {}", quote(&old.path));
            news = format!("{news} The rest found no room; see `{command}`.");
        }
        return Ok((import.added + import.refused.len() > 0).then_some(news));
    }

    // A move to another disk, or a new clone, is another folder. Only the user can tell.
    let namesakes = others.iter().filter(|folder| {
        !folder.is_reported && Path::new(&folder.path).file_name() == repository.file_name()
    });
    let Some(stranded) =
        namesakes.filter_map(|folder| stranded_in(workspace, &folder.path)).next_back()
    else {
        return Ok(None);
    };
    shared.update(|NotedFolders(listed)| {
        for folder in listed {
            folder.is_reported |= folder.path == stranded.folder;
        }
    })?;
    Ok(Some(stranded.describe()))
}

/// Brings here the notes of the project that is or was at `folder`. They stay there too if it
/// still exists, or if any finds no room.
pub fn import_from(workspace: &Workspace, folder: &Path) -> Result<super::Import> {
    let source = workspace.store.project(folder)?;
    let old: Memory = source.read()?;
    let texts: Vec<&str> = old.notes.iter().map(|note| &*note.text).collect();
    let import = Memory::update(workspace, |memory| memory.import(&texts))?;
    if import.refused.is_empty() && !folder.exists() {
        source.remove::<Memory>()?;
    }
    Ok(import)
}

/// The notes of folders that are gone, among the listed ones and `more_folders`.
pub fn stranded_notes(
    workspace: &Workspace,
    more_folders: &[PathBuf],
) -> Result<Vec<StrandedNotes>> {
    let NotedFolders(listed) = workspace.store.shared()?.read()?;
    let mut paths: Vec<&str> = listed.iter().map(|folder| folder.path.as_str()).collect();
    paths.extend(more_folders.iter().filter_map(|folder| folder.to_str()));
    paths.sort_unstable();
    paths.dedup();
    Ok(paths.into_iter().filter_map(|path| stranded_in(workspace, path)).collect())
}

fn stranded_in(workspace: &Workspace, folder: &str) -> Option<StrandedNotes> {
    if Path::new(folder).exists() {
        return None;
    }
    let memory: Memory = workspace.store.project(folder.as_ref()).ok()?.read().ok()?;
    let notes = memory.notes.len();
    (notes > 0).then(|| StrandedNotes { folder: folder.into(), notes })
}
