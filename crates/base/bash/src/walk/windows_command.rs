//! Commands, variables and output in PowerShell and `cmd`.

use tenter_text::listed;

use super::{Place, Walker};
use crate::syntax::{ARGUMENT_SEPARATOR, ELEMENT_SEPARATOR, Item, Piece, READ_ONLY_HOME};
use crate::windows::{self, Paths};
use crate::{Command, Redirect, UNKNOWN, Word};

/// Variables that are always set, and their usual values. `~` is the home folder.
const USUAL_VALUES: [(&str, &str); 16] = [
    (READ_ONLY_HOME, "~"),
    ("NULL", ""),
    ("TRUE", "True"),
    ("FALSE", "False"),
    ("USERPROFILE", "~"),
    ("HOMEPATH", "~"),
    ("APPDATA", "~/AppData/Roaming"),
    ("LOCALAPPDATA", "~/AppData/Local"),
    ("PROFILE", "~/Documents/PowerShell/Microsoft.PowerShell_profile.ps1"),
    ("TEMP", "/tmp"),
    ("TMP", "/tmp"),
    ("SYSTEMDRIVE", "C:"),
    ("SYSTEMROOT", "C:/Windows"),
    ("WINDIR", "C:/Windows"),
    ("PROGRAMFILES", "C:/Program Files"),
    ("PROGRAMDATA", "C:/ProgramData"),
];

impl Walker<'_> {
    pub(super) fn windows_command(&mut self, items: &[Item], place: Place) {
        let paths = self.windows_paths();
        let mut command = self.blank_command(place);
        let mut words = Vec::new();
        for item in items {
            match item {
                Item::Word(pieces) => {
                    let value = self.expand_array(pieces, place);
                    match value.text.strip_prefix(ARGUMENT_SEPARATOR) {
                        Some(table) => words.extend(
                            table.split(ARGUMENT_SEPARATOR).map(|entry| value.with_text(entry)),
                        ),
                        None => words.push(value),
                    }
                }
                Item::Redirection(redirection) => {
                    command.redirects.extend(self.redirect(redirection, place).map(
                        |it| match it {
                            Redirect::Write(file) => Redirect::Write(paths.resolve_output(&file)),
                            Redirect::Append(file) => Redirect::Append(paths.resolve_output(&file)),
                            other => other,
                        },
                    ));
                }
            }
        }
        command.set_words(windows::translate(place.shell, &words, place.input, &paths));
        let preference = self.variable("ERRORACTIONPREFERENCE");
        let stops_on_error = listed("cd pushd", command.program())
            && (windows::stops_on_error(&words)
                || preference.is_some_and(|action| action.text.eq_ignore_ascii_case("stop")));
        let earlier_failure = self.scope.failure.clone();
        self.invoke(command, place);
        if stops_on_error {
            self.scope.failure = earlier_failure;
        }
    }

    /// The value of `pieces`, once the budget has paid for each of its elements.
    pub(super) fn expand_array(&mut self, pieces: &[Piece], place: Place) -> Word {
        let array = self.expand_whole(pieces, place);
        let elements = array.text.matches([ELEMENT_SEPARATOR, ARGUMENT_SEPARATOR]).count();
        if self.spend(elements * size_of::<Word>()) { array } else { Word::unknown() }
    }

    fn windows_paths(&self) -> Paths {
        Paths { home: Word::from_path(self.start.variable("HOME")) }
    }

    /// The value of a variable that the line has not set.
    pub(super) fn windows_variable(&self, name: &str, place: Place) -> Option<Word> {
        match name {
            "INPUT" => Some(place.input.clone()),
            "CD" => self.variable("PWD"),
            "_" | "PSSCRIPTROOT" => Some(Word::unknown()),
            _ => {
                let (_, value) = USUAL_VALUES.into_iter().find(|(known, _)| *known == name)?;
                Some(self.windows_paths().resolve(&Word::literal(value)))
            }
        }
    }
}

/// What `command` hands to the next stage, where that is an array and not text.
pub(super) fn windows_output(command: &Command, input: &Word) -> Option<Word> {
    match (command.program(), &command.arguments[..]) {
        ("echo", values) => Some(windows::array(values)),
        ("ls", [flag, paths @ ..]) if flag.text == "-d" => Some(windows::array(paths)),
        ("grep", []) => {
            let selected = windows::elements(input).into_iter().map(|path| {
                match path.text.strip_suffix("/*") {
                    Some(folder) => path.with_text(format!("{folder}/**/{UNKNOWN}")),
                    None => path,
                }
            });
            Some(windows::array(&selected.collect::<Vec<_>>()))
        }
        _ => None,
    }
}
