//! What a rule may require beyond its patterns, such as what the SQL in a command does.

mod redis;
mod scripts;
mod sql;

use tenter_bash::Arguments;

use super::Invocation;
use crate::hazards::RSYNC_VALUED;
use crate::{disposable, shown};

/// The `when` of a rule.
#[derive(Clone, Copy, Debug)]
pub(super) enum Condition {
    SqlLosesData,
    MongodbLosesData,
    RedisLosesData,
    OrmLosesData,
    /// Something is piped to it, which answers its prompt.
    InputIsGiven,
    /// Its last operand is neither a temporary nor a generated folder.
    DestinationIsKept,
}

impl Condition {
    /// What makes it hold, for the `{found}` in the rule's reason. `input` is what the command reads.
    pub fn find(self, invocation: &Invocation, input: &[String]) -> Option<String> {
        let arguments = invocation.words.iter().map(|word| without_flag(&word.text));
        let mut texts = arguments.chain(input.iter().map(String::as_str));
        let found = match self {
            Self::SqlLosesData => sql::first_loss(&invocation.program, texts),
            Self::MongodbLosesData => texts.find_map(scripts::mongodb_loss).map(str::to_owned),
            Self::OrmLosesData => texts.find_map(scripts::orm_loss).map(str::to_owned),
            Self::RedisLosesData => redis::first_loss(invocation.words, input),
            Self::InputIsGiven => input.first().cloned(),
            Self::DestinationIsKept => {
                let operands = Arguments::parse(invocation.words, RSYNC_VALUED).operands;
                let destination = &operands.last()?.text;
                let path = destination.rsplit(':').next().unwrap_or_default();
                let is_remote = path != destination;
                // On a server, a folder named `build` or `dist` is what it serves.
                let is_free = disposable::is_temporary(path.as_ref())
                    || (!is_remote && disposable::is_named_as_generated(path.as_ref()));
                (!is_free).then(|| destination.clone())
            }
        };
        found.map(|text| shown(&text))
    }
}

/// The value in `--execute=VALUE` and `-NeVALUE`, or else all of `word`.
fn without_flag(word: &str) -> &str {
    match word.split_once('=') {
        Some((name, value)) if name.starts_with("--") && !name.contains(char::is_whitespace) => {
            value
        }
        _ if word.starts_with('-') && !word.starts_with("--") => {
            word.split_once(['c', 'e', 'q', 'Q']).map_or(word, |(_, value)| value)
        }
        _ => word,
    }
}
