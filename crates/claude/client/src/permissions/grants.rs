//! Whether allow rules, or the mode, surely let a line run. Every case was measured on the client.

use std::path::Path;

use hook_contract::PermissionMode;
use tenter_bash::{Command, Start, Word};
use tenter_text::{is_assignment, listed};
use tenter_worktree::resolve;

use super::Rule;
use super::files::{self, Access, NamedFile};
use super::plain_line::{self, Part, value_of, without_wrappers};

/// The client asks about any longer line.
const LONGEST_LINE: usize = 10_000;

/// Variables that an allow rule looks past.
const SAFE_VARIABLES: &str = "CI NODE_ENV RUST_BACKTRACE RUST_LOG NO_COLOR FORCE_COLOR TERM TZ \
    COLUMNS PYTHONUNBUFFERED PYTHONDONTWRITEBYTECODE PYTEST_DISABLE_PLUGIN_AUTOLOAD GOOS GOARCH \
    CGO_ENABLED GO111MODULE GOEXPERIMENT";

/// Filters that need no rule.
const FREE_FILTERS: &str = "head tail grep egrep fgrep wc sort uniq cut tr cat";

/// Keywords, and commands that the client may ask about even when a rule names them.
const EXAMINED: &str = "if then else elif fi for while until do done case esac select function \
    coproc ! [ [[ test source . eval exec command builtin trap alias bind enable hash fc let read \
    mapfile readarray printf export declare typeset local readonly unset wait pushd popd cd noglob \
    nocorrect time timeout nice nohup stdbuf env xargs parallel sudo doas su watch setsid ionice \
    flock strace ltrace taskset chrt script nsenter unshare find sed awk jq cp mv";

/// The allow rules that hold in one mode, and where they apply.
pub(super) struct Grants<'a> {
    pub rules: Vec<&'a Rule>,
    pub mode: PermissionMode,
    /// Without links.
    pub starting_folder: &'a Path,
    /// With a deny or ask rule for Bash, the client may ask about a line that it cannot follow.
    pub has_restrictions: bool,
}

impl Grants<'_> {
    pub fn cover(&self, line: &str, cwd: &Path) -> bool {
        if line.len() > LONGEST_LINE || line.contains("/proc/") {
            return false;
        }
        let cwd = &resolve(cwd);
        let Ok(script) = tenter_bash::read(line, Start::in_folder(cwd)) else { return false };
        let commands = &script.commands;
        let files: Vec<NamedFile> = commands.iter().flat_map(files::named_by).collect();
        if !commands.iter().all(|command| command.name.is_known())
            || !files.iter().all(|file| self.is_unguarded(file, cwd))
        {
            return false;
        }
        let parts = plain_line::split(line);
        if self.mode == PermissionMode::BypassPermissions
            || self.rules.iter().any(|rule| rule.is_for_whole_tool())
        {
            return parts.is_some() || !self.has_restrictions;
        }
        parts.is_some_and(|parts| {
            self.stays_in_bounds(commands, &files, cwd) && self.cover_parts(line, &parts)
        })
    }

    /// Whether `file` is none of those that the client asks about whatever the rules say.
    fn is_unguarded(&self, file: &NamedFile, cwd: &Path) -> bool {
        let is_open = self.mode == PermissionMode::BypassPermissions
            || !file.may_be_protected(self.starting_folder);
        let holds_a_working_folder =
            |path: &Path| cwd.starts_with(path) || self.starting_folder.starts_with(path);
        match file.access {
            Access::Read => true,
            Access::Write => is_open,
            Access::Remove => {
                is_open
                    && file.is_within(self.starting_folder)
                    && file.path.as_ref().is_some_and(|it| !holds_a_working_folder(&resolve(it)))
            }
        }
    }

    /// A rule for a command says nothing of the files and folders that the line names.
    fn stays_in_bounds(&self, commands: &[Command], files: &[NamedFile], cwd: &Path) -> bool {
        let is_inside = |folder: &Path| resolve(folder).starts_with(self.starting_folder);
        let may_redirect = self.mode == PermissionMode::AcceptEdits;
        let is_in_bounds = |file: &NamedFile| {
            file.is_within(self.starting_folder)
                && (file.access == Access::Read || !file.is_redirect || may_redirect)
        };
        let moves: Vec<&Command> = commands.iter().filter(|it| it.program() == "cd").collect();
        let moves_in_bounds = match moves[..] {
            [] => true,
            [cd] => {
                matches!(&cd.arguments[..], [folder] if folder.is_literal()
                    && !folder.text.starts_with('-')
                    && !folder.text.trim_start_matches(['.', '/']).contains("..")
                    && cd.path(folder).is_some_and(|path| is_inside(&path)))
                    && files.is_empty()
                    && !commands.iter().any(|command| command.program() == "git")
            }
            _ => false,
        };
        is_inside(cwd) && moves_in_bounds && files.iter().all(is_in_bounds)
    }

    fn cover_parts(&self, line: &str, parts: &[Part]) -> bool {
        let names_whole_line = self.rules.iter().any(|rule| rule.is_exactly(line.trim()));
        parts.iter().enumerate().all(|(position, part)| {
            let is_piped_into = position > 0 && parts[position - 1].is_piped_on();
            let has_rule =
                names_whole_line || self.rules.iter().any(|rule| covers_part(rule, part));
            let opens_with_redirect = part.redirects.iter().any(|it| part.text.starts_with(it));
            !opens_with_redirect
                && (needs_no_rule(part, is_piped_into) || (has_rule && is_ordinary(part)))
        })
    }
}

/// Whether the client surely matches `rule` to `part`, as typed or without its wrappers.
pub(super) fn covers_part(rule: &Rule, part: &Part) -> bool {
    let is_safe_assignment = |word: &&&str| {
        word.split_once('=').is_some_and(|(name, value)| {
            let is_plain = |it: char| it.is_ascii_alphanumeric() || "_-".contains(it);
            listed(SAFE_VARIABLES, name) && !value.is_empty() && value.chars().all(is_plain)
        })
    };
    let assignments = part.words.iter().take_while(is_safe_assignment).count();
    [&part.words[..], without_wrappers(&part.words[assignments..])].iter().any(|words| {
        let command = words.join(" ");
        part.text.contains(&command) && rule.matches(&command)
    })
}

/// Whether a matching rule is the end of the client's questions about `part`.
fn is_ordinary(part: &Part) -> bool {
    let assignments = part.words.iter().take_while(|word| is_assignment(word)).count();
    let words = without_wrappers(&part.words[assignments..]);
    let Some(name) = words.first().and_then(|word| value_of(word)) else { return false };
    let program = name.rsplit('/').next().unwrap_or_default();
    let steers_git = program == "git" && words.get(1).is_some_and(|word| word.starts_with('-'));
    !(listed(EXAMINED, program)
        || steers_git
        || name.starts_with('-')
        || is_assignment(&name)
        || part.text.contains("$?"))
}

fn needs_no_rule(part: &Part, is_piped_into: bool) -> bool {
    let words = part.words.iter().map(|word| value_of(word).map(Word::literal));
    let Some(mut arguments) = words.collect::<Option<Vec<Word>>>() else { return false };
    let name = arguments.remove(0);
    match (part.words[0], &arguments[..]) {
        ("true" | "pwd", []) | ("cd", [_]) => true,
        (_, words) if words.iter().any(|word| word.text.contains(['$', '`', '{'])) => false,
        ("echo", words) => !words.iter().any(|word| word.text.contains('\\')),
        ("grep", [count, ..]) if count.text.parse::<i32>().is_ok() => false,
        ("sort", words) if words.iter().any(|word| word.text.contains(['t', 'k'])) => false,
        (program, _) => {
            let upstream = 0..usize::from(is_piped_into);
            let filter = Command { name, arguments, upstream, ..Command::default() };
            listed(FREE_FILTERS, program) && tenter_guard::is_harmless_filter(&filter)
        }
    }
}
