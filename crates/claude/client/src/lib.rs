//! What Tenter knows of Claude Code beyond the wire format.

mod authorship;
pub mod compaction;
mod conversation;
mod envelope;
pub mod headless;
mod instance;
pub mod permissions;
mod project_files;
pub mod settings;
pub mod shell;
pub mod transcript;
pub mod variables;

pub use conversation::Conversation;
pub use envelope::{is_relayed, typed_text};
pub use instance::{ClientActivity, client_process};
pub use project_files::is_clients_own;
pub use variables::sandbox_temporary_folder;
