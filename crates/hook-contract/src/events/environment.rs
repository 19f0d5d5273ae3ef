//! Events about a session's surroundings: models, teammates, files and folders.

use std::path::PathBuf;

use super::{choice, payload};

payload! {
    /// The model is about to change.
    PreModelSwitch { #[serde(flatten)] switch: ModelSwitch }
    /// The model has changed.
    PostModelSwitch { #[serde(flatten)] switch: ModelSwitch }
    /// A change of model, and what it costs in cache.
    ModelSwitch {
        from_model: String,
        to_model: String,
        requested_model: Option<String>,
        source: SwitchSource,
        context_tokens: u64,
        prompt_cache_warm: bool,
        cache_ttl: String,
        estimated_cache_write_usd: f64,
        pricing: String,
    }
    /// A teammate has run out of work.
    TeammateIdle { teammate_name: String }
    /// A task is being added to the task list.
    TaskCreated {
        task_id: String,
        task_subject: String,
        task_description: Option<String>,
        teammate_name: Option<String>,
    }
    /// A task is being marked as done.
    TaskCompleted {
        task_id: String,
        task_subject: String,
        task_description: Option<String>,
        teammate_name: Option<String>,
    }
    /// A settings file or a skill changed.
    ConfigChange { source: ConfigSource, file_path: Option<PathBuf> }
    /// A `CLAUDE.md` or rule file was loaded.
    InstructionsLoaded {
        file_path: PathBuf,
        memory_type: MemoryType,
        load_reason: LoadReason,
        globs: Vec<String>,
        trigger_file_path: Option<PathBuf>,
        parent_file_path: Option<PathBuf>,
    }
    /// Claude changed its working folder.
    CwdChanged { old_cwd: PathBuf, new_cwd: PathBuf }
    /// A watched file changed.
    FileChanged { file_path: PathBuf, event: FileEvent }
    /// A folder was added to the session.
    DirectoryAdded { directory: PathBuf, source: DirectorySource }
    /// A worktree is needed. Registering a hook here replaces the client's own `git worktree add`.
    WorktreeCreate { name: String }
    /// A worktree is no longer needed.
    WorktreeRemove { worktree_path: PathBuf }
}

choice! {
    /// What changed the model.
    SwitchSource as "snake_case": Command, Picker, Sdk, Auto, Resume;
    /// Which settings changed.
    ConfigSource as "snake_case": UserSettings, ProjectSettings, LocalSettings, PolicySettings, Skills;
    /// Whose instructions were loaded.
    MemoryType as "PascalCase": User, Project, Local, Managed;
    /// Why instructions were loaded.
    LoadReason as "snake_case": SessionStart, NestedTraversal, PathGlobMatch, Include, Compact;
    /// What happened to a file.
    FileEvent as "snake_case": Change, Add, Unlink;
    /// What added a folder.
    DirectorySource as "snake_case": SlashCommand, RegisterRepoRoot;
}
