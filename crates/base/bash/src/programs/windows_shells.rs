//! Where `pwsh`, `powershell` and `cmd` get their code.

use tenter_text::listed;

use super::code::{ShellCode, script_or_input};
use crate::{Code, Command, Shell, Word};

/// Options of PowerShell that take a value. All options may be abbreviated.
const VALUED: &str = "executionpolicy ep workingdirectory wd windowstyle version inputformat \
    outputformat configurationname settingsfile";

enum PowerShellSource {
    Plain(Code),
    Encoded,
}

impl Command {
    /// The language of its code, if it is one of these shells.
    pub(super) fn windows_shell(&self) -> Option<Shell> {
        let is = |name: &str| self.program().eq_ignore_ascii_case(name);
        if is("cmd") {
            Some(Shell::Cmd)
        } else {
            (is("pwsh") || is("powershell")).then_some(Shell::PowerShell)
        }
    }

    pub(super) fn code_of_powershell(&self) -> Code {
        match self.powershell_source() {
            PowerShellSource::Plain(code) => code,
            PowerShellSource::Encoded => Code::Text(Word::unknown()),
        }
    }

    /// What `-EncodedCommand` amounts to.
    pub(super) fn encoded_code(&self) -> Option<ShellCode> {
        let is_encoded = self.windows_shell() == Some(Shell::PowerShell)
            && matches!(self.powershell_source(), PowerShellSource::Encoded);
        is_encoded.then(|| ShellCode {
            shell: Some(Shell::Bash),
            text: "base64 -d | sh".to_owned(),
            parameters: Vec::new(),
        })
    }

    fn powershell_source(&self) -> PowerShellSource {
        // `powershell` takes an operand for code, `pwsh` for a file.
        let mut takes_code = !self.program().eq_ignore_ascii_case("pwsh");
        let mut rest = &self.arguments[..];
        while let Some((first, after)) = rest.split_first()
            && let Some(option) = first.text.strip_prefix('-').filter(|it| !it.is_empty())
        {
            let option = option.trim_start_matches('-').to_lowercase();
            rest = after;
            if "command".starts_with(&option) || "file".starts_with(&option) {
                takes_code = option.starts_with('c');
                break;
            } else if "encodedcommand".starts_with(&option) || option == "ec" {
                return PowerShellSource::Encoded;
            } else if VALUED.split_ascii_whitespace().any(|name| name.starts_with(&option)) {
                rest.split_off_first();
            }
        }
        PowerShellSource::Plain(match script_or_input(rest) {
            Code::File(_) if takes_code => Code::Text(Word::join(rest)),
            code => code,
        })
    }

    /// Git Bash needs `//c` for `/c`, and so for the switches after it.
    pub(super) fn code_of_cmd(&self) -> Code {
        let is_switch = |word: &Word| listed("/c /k //c //k", &word.text.to_lowercase());
        let Some(switch) = self.arguments.iter().position(is_switch) else { return Code::Input };
        let words = &self.arguments[switch + 1..];
        let as_received = words.iter().map(|word| match word.text.strip_prefix("//") {
            Some(switch) => word.with_text(format!("/{switch}")),
            None if words.len() > 1 && word.text.contains(' ') => {
                word.with_text(format!("\"{}\"", word.text))
            }
            None => word.clone(),
        });
        Code::Text(Word::join(&as_received.collect::<Vec<_>>()))
    }
}
