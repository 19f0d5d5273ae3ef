//! The Redis commands that delete keys wholesale.

use tenter_bash::{Arguments, UNKNOWN, Word};
use tenter_text::listed;

const VALUED: &str = "-a -d -h -i -n -p -r -s -t -u --cacert --cacertdir --cert --cluster --key \
    --pass --pattern --sni --url --user";

/// The first such command, in the arguments of `redis-cli` or in a line of its `input`.
pub(super) fn first_loss(words: &[Word], input: &[String]) -> Option<String> {
    let (flags, operands) = Arguments::parse_leading(words, VALUED);
    // `--cluster call NODE COMMAND`
    let command = operands.get(flags.values("--cluster").count()..)?;
    let mut lines = input.iter().flat_map(|text| text.lines());
    let words_of = |line: &str| line.split_whitespace().map(Word::literal).collect::<Vec<_>>();
    loss(command).or_else(|| lines.find_map(|line| loss(&words_of(line))))
}

fn loss(command: &[Word]) -> Option<String> {
    let (name, arguments) = command.split_first()?;
    let name = name.text.to_ascii_uppercase();
    let text = arguments.iter().map(|word| word.text.to_ascii_lowercase().replace('"', "'"));
    let text = text.collect::<Vec<_>>().join(" ");
    let mentions = |words: &str| words.split(' ').any(|word| text.contains(&format!("'{word}'")));
    let is_listed_by_a_command = |key: &Word| key.text.chars().eq([UNKNOWN]) && !key.starts_unset;
    let loses = match name.as_str() {
        "DEL" | "UNLINK" => arguments.iter().any(is_listed_by_a_command),
        "EVAL" => mentions("flushall flushdb") || (mentions("del unlink") && mentions("keys scan")),
        "SHUTDOWN" => text.starts_with("nosave"),
        "CLUSTER" => text.starts_with("reset"),
        _ => listed("FLUSHALL FLUSHDB", &name),
    };
    loses.then_some(name)
}
