//! The `gh` commands that only read.

use tenter_bash::{Command, recognise};
use tenter_text::listed;

use super::filters::is_harmless_jq;
use super::{Doubt, require};

/// Topics, and their actions.
const QUERIES: [(&str, &str); 7] = [
    ("pr", "view list ls status diff checks"),
    ("issue", "view list ls status"),
    ("run", "view list ls watch"),
    ("workflow", "view list ls"),
    ("repo release", "view list ls"),
    ("label cache", "list ls"),
    ("search", "issues prs repos code commits"),
];

/// A letter takes a value here only if it does in every query that has it. Otherwise the `w` of
/// `-aw`, which opens a browser, could pass for a value.
const FLAGS: &str = "--json= --jq= -q= --repo= -R= --limit= -L=# --state= -s= --status= --author= \
    --assignee= --label= --milestone= --search= --base= --head= --branch= --commit= --event= \
    --workflow= --user= --job= --attempt= --owner= --language= --sort= --order= --color= \
    --interval= -A= -B= -H= -S= -b= -j= -l= -u= --comments -c --all --draft --name-only --patch \
    --required --watch --fail-fast --log --log-failed --exit-status --verbose -v --yaml";

pub(super) fn check(command: &Command) -> Result<(), Doubt> {
    let is_query = match &command.arguments[..] {
        [topic, action, ..] => QUERIES
            .iter()
            .any(|(topics, actions)| listed(topics, &topic.text) && listed(actions, &action.text)),
        [topic] => topic.text == "status",
        [] => false,
    };
    require(is_query, || Doubt::Command(command.words().take(3).collect::<Vec<_>>().join(" ")))?;
    let words = recognise(&command.arguments, &[FLAGS]);
    let values = |entries| {
        words.flags.iter().filter(move |flag| listed(entries, flag.entry)).map(|flag| flag.value)
    };
    let mut places = words.operands.iter().copied().chain(values("--repo= -R="));
    let doubtful = (words.unknown)
        .or_else(|| words.forwarded.first().map(|word| word.text.as_str()))
        .or_else(|| values("--jq= -q=").find(|program| !is_harmless_jq(program)))
        .or_else(|| places.find(|place| names_another_host(place)));
    doubtful.map_or(Ok(()), |argument| Err(Doubt::Argument(argument.to_owned())))
}

/// Whether `place` is a URL or a `HOST/OWNER/REPO` that would send a request elsewhere.
fn names_another_host(place: &str) -> bool {
    let has_host = place.matches('/').count() > 1
        || place.split_once('/').is_some_and(|(first, _)| first.contains([':', '@']));
    has_host && !place.starts_with("https://github.com/")
}
