//! Code that is run straight from the network, unread.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::PathBuf;

use tenter_bash::{Code, Command, UNKNOWN, Word};
use tenter_text::listed;

use super::changes::Change;
use crate::Objection;

const DOWNLOADERS: &str = "curl wget fetch http https xh aria2c lynx nc ncat";
/// What these print is as unread as a download.
const DECODERS: &str = "base64 xxd";

/// The downloads among the commands seen so far.
#[derive(Default)]
pub(super) struct Downloads {
    positions: BTreeSet<usize>,
    files: BTreeSet<PathBuf>,
}

impl Downloads {
    pub fn object(
        &mut self,
        position: usize,
        command: &Command,
        changes: &[Change],
    ) -> Option<Objection> {
        let is_download =
            listed(DOWNLOADERS, command.program()) || command.words().take(2).eq(["gh", "api"]);
        let prints_download = command.program() == "cat"
            && command.arguments.iter().any(|file| self.is_saved(file, command));
        if is_download || prints_download || listed(DECODERS, command.program()) {
            self.positions.insert(position);
        }
        if is_download {
            let addresses = command.words().filter(|word| word.contains("://"));
            let names =
                addresses.filter_map(|address| address.rsplit('/').next()).map(Word::literal);
            let saves_by_name = command.program() == "wget"
                || command.words().any(|word| word.starts_with('-') && word.contains('O'));
            let files =
                names.filter(|_| saves_by_name).chain(changes.iter().map(|it| it.path.clone()));
            self.files.extend(files.filter_map(|file| command.path(&file)));
        }
        (!self.positions.is_empty() && self.is_run_by(command)).then(|| {
            Objection::ask(
                "downloads.run-unread",
                "This runs downloaded or encoded code unread.",
                "Save it to a file, read that, then run it in a separate step.",
            )
        })
    }

    fn is_run_by(&self, command: &Command) -> bool {
        let is_saved = |file: &Word| self.is_saved(file, command);
        match command.code() {
            Some(Code::Input) => self.includes(&command.upstream),
            Some(Code::Text(code)) => self.fills(&code),
            Some(Code::File(file)) => self.fills(&file) || is_saved(&file),
            None => {
                let is_script = command.program().rsplit('.').next() == Some("sh");
                self.fills(&command.name) || (is_script && is_saved(&command.name))
            }
        }
    }

    fn is_saved(&self, file: &Word, command: &Command) -> bool {
        command.path(file).is_some_and(|path| self.files.contains(&path))
    }

    /// Whether `word` is a download, rather than text that only quotes one.
    fn fills(&self, word: &Word) -> bool {
        word.text.trim().chars().eq([UNKNOWN]) && self.includes(&word.producers)
    }

    fn includes(&self, positions: &Range<usize>) -> bool {
        self.positions.range(positions.clone()).next().is_some()
    }
}
