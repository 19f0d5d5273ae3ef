//! Programs that only reshape what is piped into them.

use tenter_bash::{Command, Word, recognise};
use tenter_text::listed;

struct Filter {
    programs: &'static str,
    /// In the notation of [`recognise`].
    flags: &'static str,
    /// How many operands come before those that would name files.
    operands: usize,
}

const fn filter(programs: &'static str, flags: &'static str, operands: usize) -> Filter {
    Filter { programs, flags, operands }
}

const SEARCH_FLAGS: &str = "-i -v -c -w -x -o -n -q -F -P -e= -m=# -A=# -B=# -C=# --line-buffered \
    --color=never --color=always --color=auto --ignore-case --invert-match --count --line-number \
    --only-matching --fixed-strings --max-count=# --context=# --after-context=# --before-context=#";

const FILTERS: &[Filter] = &[
    filter("head tail", "-n= -c= --lines= --bytes=", 0),
    filter("grep egrep fgrep rg", SEARCH_FLAGS, 1),
    filter("wc", "-l -w -c -m", 0),
    filter("sort", "-n -r -u -h -V -f -k= -t=", 0),
    filter("uniq", "-c -d -u -i", 0),
    filter("cut", "-d= -f= -c=", 0),
    filter("tr", "-d -s -c", 2),
    filter("cat nl tac column", "-n -t", 0),
    filter("jq", "-r -c -s -S -e -M --raw-output --compact-output", 1),
    filter("sed", "-n", 1),
];

/// Whether `command` reads nothing but what is piped into it, and only prints.
pub fn is_harmless_filter(command: &Command) -> bool {
    let program = command.program();
    let Some(filter) = FILTERS.iter().find(|it| listed(it.programs, program)) else { return false };
    let arguments = match &command.arguments[..] {
        [count, rest @ ..] if listed("head tail grep", program) && is_count(count) => rest,
        all => all,
    };
    // To `rg`, `-E` names an encoding and takes a value.
    let own_flags = if program == "grep" { "-E -a --extended-regexp" } else { "" };
    let words = recognise(arguments, &[filter.flags, own_flags]);
    let has_pattern_flag = words.flags.iter().any(|flag| flag.entry == "-e=");
    let script_is_harmless = |script: &&str| match program {
        "jq" => is_harmless_jq(script),
        "sed" => script.strip_suffix('p').is_some_and(is_line_range),
        _ => true,
    };
    !command.upstream.is_empty()
        && words.unknown.is_none()
        && words.forwarded.is_empty()
        && words.operands.len() <= if has_pattern_flag { 0 } else { filter.operands }
        && words.operands.iter().all(script_is_harmless)
}

/// Whether a jq program sees only its input: no environment and no modules.
pub(super) fn is_harmless_jq(program: &str) -> bool {
    let mut names = program.split(|it: char| !it.is_ascii_alphanumeric());
    !names.any(|name| listed("env ENV import include modulemeta", name))
}

fn is_count(word: &Word) -> bool {
    word.text.strip_prefix('-').is_some_and(|count| count.parse::<u32>().is_ok())
}

fn is_line_range(range: &str) -> bool {
    // Without these, nothing can hide or move the slash that ends a pattern.
    let is_pattern = |address: &str| {
        let inside = address.strip_prefix('/').and_then(|rest| rest.strip_suffix('/'));
        inside.is_some_and(|inside| !inside.contains(['/', '\\', '[', '\n']))
    };
    range.split(',').all(|line| line == "$" || line.parse::<u32>().is_ok() || is_pattern(line))
}
