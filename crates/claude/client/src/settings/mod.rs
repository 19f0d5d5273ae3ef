//! The client's settings: where it finds them, and how far it heeds each file.

mod added_folders;
mod command_line;
mod places;
mod workspace_trust;

use std::path::Path;

use serde_json::Value;

pub(crate) use command_line::CommandLine;
pub use places::user_file;
use places::{Place, Source};

/// Who a file speaks for. A later level wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Level {
    User,
    Project,
    Local,
    CommandLine,
    Managed,
}

/// How far the client heeds a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Standing {
    /// It may not read the file at all, so only what restricts counts.
    Doubtful,
    /// It reads the file, but the file grants nothing until the user trusts the folder.
    Untrusted,
    /// All of the file holds.
    Full,
}

/// One file, or one `--settings`.
#[derive(Clone, Debug)]
pub(crate) struct Layer {
    pub level: Level,
    pub standing: Standing,
    pub values: Value,
}

/// Settings whose content is unknown.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The named source is not the JSON that the client expects, so the client passes over it.
    Malformed(String),
    /// Tenter cannot read the named source, though the client may have.
    Unreadable(String),
}

/// The settings of every level, weakest first.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub(crate) layers: Vec<Layer>,
    pub(crate) faults: Vec<Fault>,
    pub(crate) command_line: CommandLine,
}

impl Settings {
    /// The settings of a client that began in `starting_folder`. On Linux they include the command
    /// line of the client that this process runs under.
    pub fn load(starting_folder: &Path, client_folder: Option<&Path>) -> Self {
        Self::with_command_line(starting_folder, client_folder, CommandLine::of_nearest_client())
    }

    /// The settings of a client that would be started in `starting_folder` with `arguments`.
    pub fn for_arguments(
        starting_folder: &Path,
        client_folder: Option<&Path>,
        arguments: &[String],
    ) -> Self {
        let command_line = CommandLine::parse(arguments, starting_folder);
        Self::with_command_line(starting_folder, client_folder, command_line)
    }

    fn with_command_line(
        starting_folder: &Path,
        client_folder: Option<&Path>,
        command_line: CommandLine,
    ) -> Self {
        let places = places::all(starting_folder, client_folder, &command_line);
        let mut settings = Self { command_line, ..Self::default() };
        for Place { level, standing, source } in places {
            match source.read() {
                Ok(None) => {}
                Ok(Some(values)) => {
                    let standing = match &source {
                        _ if !fits_schema(&values) => Standing::Doubtful,
                        Source::Usual(file)
                            if standing == Standing::Full
                                && grants_something(&values)
                                && workspace_trust::withholds(
                                    level,
                                    file,
                                    starting_folder,
                                    client_folder,
                                ) =>
                        {
                            Standing::Untrusted
                        }
                        _ => standing,
                    };
                    settings.layers.push(Layer { level, standing, values });
                }
                Err(fault) => settings.faults.push(fault),
            }
        }
        settings
    }

    /// Each value that the client reads at the JSON `pointer`, weakest first.
    pub fn values<'a>(&'a self, pointer: &'a str) -> impl Iterator<Item = &'a Value> {
        self.layers_from(Standing::Untrusted).filter_map(|layer| layer.values.pointer(pointer))
    }

    /// The value that wins at the JSON `pointer`.
    pub fn value<'a>(&'a self, pointer: &'a str) -> Option<&'a Value> {
        self.values(pointer).last()
    }

    pub(crate) fn layers_from(&self, least: Standing) -> impl Iterator<Item = &Layer> {
        self.layers.iter().filter(move |layer| layer.standing >= least)
    }
}

impl Layer {
    /// The strings in the list at the JSON `pointer`.
    pub fn strings(&self, pointer: &str) -> impl Iterator<Item = &str> + use<'_> {
        let list = self.values.pointer(pointer).and_then(Value::as_array);
        list.into_iter().flatten().filter_map(Value::as_str)
    }

    /// Whether the switch at the JSON `pointer` is on.
    pub fn is_on(&self, pointer: &str) -> bool {
        self.values.pointer(pointer) == Some(&Value::Bool(true))
    }
}

fn grants_something(values: &Value) -> bool {
    ["/permissions/allow", "/sandbox/excludedCommands"]
        .iter()
        .any(|pointer| values.pointer(pointer).is_some())
}

/// The client drops a whole file for one value of the wrong type. These are the common keys.
fn fits_schema(values: &Value) -> bool {
    let fit = |pointers: &str, fits: fn(&Value) -> bool| {
        pointers.split_whitespace().filter_map(|pointer| values.pointer(pointer)).all(fits)
    };
    let is_mode = |mode: &Value| {
        let modes = "default manual acceptEdits plan auto dontAsk bypassPermissions";
        mode.as_str().is_some_and(|mode| tenter_text::listed(modes, mode))
    };
    fit("/model /agent /apiKeyHelper /outputStyle /language", Value::is_string)
        && fit("/permissions /sandbox /env /enabledPlugins /statusLine", Value::is_object)
        && fit("/permissions/additionalDirectories /sandbox/excludedCommands", Value::is_array)
        && fit("/disableAllHooks /includeCoAuthoredBy /sandbox/enabled", Value::is_boolean)
        && fit("/cleanupPeriodDays", Value::is_u64)
        && fit("/permissions/defaultMode", is_mode)
}
