//! Edits the user's settings of Claude Code.

use std::fs;
use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};
use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstObject, CstRootNode};
use tenter_worktree::{read_text, resolve};

/// The user's settings file.
pub fn user_settings() -> Result<PathBuf> {
    let folder = tenter_runtime::user_folders().client.context("there is no home folder")?;
    Ok(tenter_client::settings::user_file(&folder))
}

/// Changes the user's settings in place: the rest of the file keeps its order and layout, and a
/// link to it stays a link.
pub fn edit_user_settings<T>(change: impl FnOnce(&CstObject) -> Result<T>) -> Result<T> {
    let path = resolve(&user_settings()?);
    let old = read_text(&path)?.unwrap_or_default();
    let unusable = || format!("{} is not a JSON object, so it is left as it is", path.display());
    let document = CstRootNode::parse(&old, &ParseOptions::default()).with_context(unusable)?;
    let settings = document.object_value_or_create().with_context(unusable)?;
    let before = document.to_string();
    let result = change(&settings)?;
    let new = document.to_string();
    if new != before {
        let folder = path.parent().context("the settings are in no folder")?;
        fs::create_dir_all(folder)?;
        let mut draft = tempfile::NamedTempFile::new_in(folder)?;
        draft.write_all(new.as_bytes())?;
        if let Ok(metadata) = fs::metadata(&path) {
            draft.as_file().set_permissions(metadata.permissions())?;
        }
        draft.as_file().sync_all()?;
        draft.persist(&path)?;
    }
    Ok(result)
}
