//! Events about a session's surroundings: models, teammates, files and folders.

use std::path::PathBuf;

use crate::payload::{choice, payload};

payload! {
    /// The model is about to change.
    PreModelSwitch {
        /// The change that is asked for.
        #[serde(flatten)]
        switch: ModelSwitch,
    }
    /// The model has changed.
    PostModelSwitch {
        /// The change that was made.
        #[serde(flatten)]
        switch: ModelSwitch,
    }
    /// A change of model, and what it costs in cache.
    ModelSwitch {
        /// The full id of the model before.
        from_model: String,
        /// The full id of the model after.
        to_model: String,
        /// The name as it was given, such as `opus`. Absent for the default.
        requested_model: Option<String>,
        /// What asked for the change.
        source: SwitchSource,
        /// The size of the conversation, which the next request sends again.
        context_tokens: u64,
        /// Whether the old model probably still has it cached. A switch gives that up.
        prompt_cache_warm: bool,
        /// How long the cache lasts: `5m` or `1h`.
        cache_ttl: String,
        /// What caching the conversation for the new model would cost, in US dollars.
        estimated_cache_write_usd: f64,
        /// The prices behind that estimate: `configured`, `catalog`, or `default` for a guess.
        pricing: String,
    }
    /// A teammate has run out of work.
    TeammateIdle {
        /// Its name in the team.
        teammate_name: String,
    }
    /// A task is being added to the task list.
    TaskCreated {
        /// Its id in that list.
        task_id: String,
        /// Its title.
        task_subject: String,
        /// What is to be done.
        task_description: Option<String>,
        /// The teammate that adds it, if any.
        teammate_name: Option<String>,
    }
    /// A task is being marked as done.
    TaskCompleted {
        /// Its id in the task list.
        task_id: String,
        /// Its title.
        task_subject: String,
        /// What was to be done.
        task_description: Option<String>,
        /// The teammate that marks it, if any.
        teammate_name: Option<String>,
    }
    /// A settings file or a skill changed.
    ConfigChange {
        /// Which kind. A matcher is held against this.
        source: ConfigSource,
        /// The file that changed.
        file_path: Option<PathBuf>,
    }
    /// A `CLAUDE.md` or rule file was loaded.
    InstructionsLoaded {
        /// The file that was loaded.
        file_path: PathBuf,
        /// Whose it is.
        memory_type: MemoryType,
        /// Why now. A matcher is held against this.
        load_reason: LoadReason,
        /// For a rule file, the paths that it applies to.
        globs: Vec<String>,
        /// The file whose use made the client load this one.
        trigger_file_path: Option<PathBuf>,
        /// The instructions that include this file.
        parent_file_path: Option<PathBuf>,
    }
    /// Claude changed its working folder.
    CwdChanged {
        /// The folder that it left.
        old_cwd: PathBuf,
        /// The folder that it is in.
        new_cwd: PathBuf,
    }
    /// A file changed that a hook asked to [`watch`](crate::Reply::watch).
    FileChanged {
        /// The watched file.
        file_path: PathBuf,
        /// What happened to it.
        event: FileEvent,
    }
    /// A folder was added to the session.
    DirectoryAdded {
        /// Its absolute path.
        directory: PathBuf,
        /// What added it. A matcher is held against this.
        source: DirectorySource,
    }
    /// A worktree is needed. Registering a hook here replaces the client's own `git worktree add`.
    WorktreeCreate {
        /// What to call it. The hook chooses the place, and answers with
        /// [`created`](crate::Reply::created).
        name: String,
    }
    /// A worktree is no longer needed.
    WorktreeRemove {
        /// The folder to remove.
        worktree_path: PathBuf,
    }
}

choice! {
    /// What changed the model.
    SwitchSource as "snake_case" {
        /// `/model NAME`, or a setting.
        Command,
        /// A choice from the list of models.
        Picker,
        /// A program, such as an editor.
        Sdk,
        /// The client, as when it falls back. Only [`PostModelSwitch`] has this.
        Auto,
        /// A resumed session got its model back. Only [`PostModelSwitch`] has this.
        Resume,
    }
    /// Which settings changed.
    ConfigSource as "snake_case" {
        /// `~/.claude/settings.json`.
        UserSettings,
        /// The project's `.claude/settings.json`.
        ProjectSettings,
        /// The project's `.claude/settings.local.json`.
        LocalSettings,
        /// Those that an organisation manages.
        PolicySettings,
        /// A skill's file.
        Skills,
    }
    /// Whose instructions were loaded.
    MemoryType as "PascalCase" {
        /// The user's, for all projects.
        User,
        /// The project's shared ones.
        Project,
        /// The user's, for this project.
        Local,
        /// An organisation's.
        Managed,
    }
    /// Why instructions were loaded.
    LoadReason as "snake_case" {
        /// The session began.
        SessionStart,
        /// Claude went into a folder that has its own.
        NestedTraversal,
        /// Claude used a file that a rule applies to.
        PathGlobMatch,
        /// Other instructions include them.
        Include,
        /// The conversation was compacted.
        Compact,
    }
    /// What happened to a file.
    FileEvent as "snake_case" {
        /// It was written to.
        Change,
        /// It was created.
        Add,
        /// It was deleted.
        Unlink,
    }
    /// What added a folder.
    DirectorySource as "snake_case" {
        /// `/add-dir`.
        SlashCommand,
        /// A request through the Agent SDK.
        RegisterRepoRoot,
    }
}
