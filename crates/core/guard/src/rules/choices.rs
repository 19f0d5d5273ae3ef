//! The braces in a word of a pattern.

/// Braces in one word stand for no more choices than this.
const MOST_CHOICES: usize = 1024;

/// What `word` stands for: each way to fill in its `{a,b}` groups, and itself as it is written.
pub(super) fn of(word: &str) -> Vec<String> {
    let mut filled = vec![String::new()];
    let mut rest = word;
    while let Some((before, group, after)) = next_group(rest) {
        if filled.len() * group.split(',').count() > MOST_CHOICES {
            break;
        }
        let longer = filled
            .iter()
            .flat_map(|start| group.split(',').map(move |it| [start, before, it].concat()));
        filled = longer.collect();
        rest = after;
    }
    for choice in &mut filled {
        choice.push_str(rest);
    }
    if rest != word {
        filled.push(word.to_owned());
    }
    filled
}

/// What comes before, within and after the first braces, if they hold a comma.
fn next_group(word: &str) -> Option<(&str, &str, &str)> {
    let (before, rest) = word.split_once('{')?;
    let (group, after) = rest.split_once('}')?;
    group.contains(',').then_some((before, group, after))
}
