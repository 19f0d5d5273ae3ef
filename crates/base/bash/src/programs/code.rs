//! Where shells and other interpreters get the code that they run.

use tenter_text::listed;

use crate::syntax::ELEMENT_SEPARATOR;
use crate::{Arguments, Command, Shell, UNKNOWN, Word};

const SHELLS: &str = "sh bash zsh dash ksh ash mksh fish csh tcsh";
/// Other commands whose code is Bash.
const RUN_BASH: &str = "trap watch su script sudo git source .";

/// The source of an interpreter's code.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Code {
    /// An argument, as with `sh -c`.
    Text(Word),
    /// The file that an argument names.
    File(Word),
    /// Standard input.
    Input,
}

/// Shell code that a command runs.
pub(crate) struct ShellCode {
    /// Its language. For `eval`, that is whichever the line is in.
    pub shell: Option<Shell>,
    pub text: String,
    /// `$1` and those after it.
    pub parameters: Vec<Word>,
}

struct Interpreter {
    names: &'static str,
    /// Flags whose value is the code.
    inline: &'static str,
    /// All flags that take a value.
    valued: &'static str,
}

const INTERPRETERS: &[Interpreter] = &[
    Interpreter { names: "python pypy", inline: "-c -m", valued: "-c -m -W -X" },
    Interpreter { names: "perl ruby lua", inline: "-e -E", valued: "-e -E -I -M -r" },
    Interpreter { names: "deno bun", inline: "-e --eval", valued: "-e -c --eval --config" },
    Interpreter { names: "php", inline: "-r", valued: "-r -d" },
    Interpreter { names: "source .", inline: "", valued: "" },
    Interpreter {
        names: "node nodejs",
        inline: "-e -p --eval --print",
        valued: "-e -p -r --eval --print --require",
    },
];

impl Command {
    /// Where its code comes from, if it is a shell or another interpreter.
    pub fn code(&self) -> Option<Code> {
        match self.windows_shell() {
            Some(Shell::Cmd) => return Some(self.code_of_cmd()),
            Some(_) => return Some(self.code_of_powershell()),
            None => {}
        }
        let program = self.program();
        let arguments = &self.arguments[..];
        let text = |word: Option<&Word>| word.cloned().map(Code::Text);
        match program {
            "eval" => Some(Code::Text(Word::join(arguments))),
            "trap" => text(Arguments::parse_leading(arguments, "").1.first()),
            "watch" => {
                Some(Code::Text(Word::join(Arguments::parse_leading(arguments, "-n --interval").1)))
            }
            "su" | "script" => {
                let flags = Arguments::parse(arguments, "-c --command -s");
                text(flags.values("-c --command").next()).or(Some(Code::Input))
            }
            "git" => self.run_in_submodules().map(Code::Text),
            "sudo" if Arguments::parse(arguments, "-u").has("-s -i") => Some(Code::Input),
            _ if listed(SHELLS, program) => match self.shell_arguments() {
                (flags, _) if flags.has("-n --help --version") => None,
                (flags, operands) if flags.has("-c") => text(operands.first()),
                (flags, _) if flags.has("-s") => Some(Code::Input),
                (_, operands) => Some(script_or_input(operands)),
            },
            _ => self.code_of_interpreter(),
        }
    }

    fn code_of_interpreter(&self) -> Option<Code> {
        let unversioned = self.program().trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
        let name = if unversioned.is_empty() { self.program() } else { unversioned };
        let interpreter = INTERPRETERS.iter().find(|it| listed(it.names, name))?;
        let arguments = match &self.arguments[..] {
            [first, rest @ ..] if first.text == "run" && listed("deno bun", name) => rest,
            all => all,
        };
        let (flags, operands) = Arguments::parse_leading(arguments, interpreter.valued);
        let inline = flags.values(interpreter.inline).next().cloned();
        Some(inline.map_or_else(|| script_or_input(operands), Code::Text))
    }

    fn run_in_submodules(&self) -> Option<Word> {
        let mut rest = &self.arguments[..];
        for subcommand in ["submodule", "foreach"] {
            rest = Arguments::parse_leading(rest, "-C -c").1;
            rest.split_off_first().filter(|word| word.text == subcommand)?;
        }
        Some(Word::join(Arguments::parse_leading(rest, "").1))
    }

    fn shell_arguments(&self) -> (Arguments<'_>, &[Word]) {
        let mut arguments = &self.arguments[..];
        while let Some(switch) = arguments.first().filter(|it| it.text.starts_with('+')) {
            let length = if listed("+o +O", &switch.text) { 2 } else { 1 };
            arguments = arguments.get(length..).unwrap_or_default();
        }
        Arguments::parse_leading(arguments, "-o -O --rcfile --init-file")
    }

    /// The shell code that it runs, if any of that is known.
    pub(crate) fn shell_code(&self, input: &Word) -> Option<ShellCode> {
        if let Some(code) = self.encoded_code() {
            return Some(code);
        }
        let is_shell = listed(SHELLS, self.program());
        let shell = match self.program() {
            "eval" => None,
            program if is_shell || listed(RUN_BASH, program) => Some(Shell::Bash),
            _ => Some(self.windows_shell()?),
        };
        let (text, parameters) = match self.code()? {
            Code::Text(word) if is_shell => (word.text, self.shell_arguments().1.get(2..)),
            Code::Text(word) => (word.text, None),
            Code::Input => (input.text.replace(ELEMENT_SEPARATOR, "\n"), None),
            Code::File(_) => return None,
        };
        let parameters = parameters.unwrap_or_default().to_vec();
        text.contains(|c| c != UNKNOWN).then_some(ShellCode { shell, text, parameters })
    }
}

pub(super) fn script_or_input(operands: &[Word]) -> Code {
    match operands.first() {
        Some(file) if !listed("- /dev/stdin /dev/fd/0", &file.text) => Code::File(file.clone()),
        _ => Code::Input,
    }
}
