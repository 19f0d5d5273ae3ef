//! Matches the patterns of rules and of file names.

/// Whether all of `text` fits `pattern`, in which `*` stands for any text.
pub(crate) fn matches(pattern: &str, text: &str) -> bool {
    let Some((first, others)) = pattern.split_once('*') else { return pattern == text };
    let (middle, last) = others.rsplit_once('*').unwrap_or(("", others));
    let between = text.strip_prefix(first).and_then(|rest| rest.strip_suffix(last));
    between.is_some_and(|between| {
        middle.split('*').try_fold(between, |rest, part| Some(rest.split_once(part)?.1)).is_some()
    })
}

/// Whether `text` fits `pattern`, alone or with further words.
pub(crate) fn matches_start(pattern: &str, text: &str) -> bool {
    let first = pattern.split('*').next().unwrap_or_default();
    text.starts_with(first) && (matches(pattern, text) || matches(&format!("{pattern} *"), text))
}

/// Whether the shell would expand `pattern` to the file `name`.
pub(crate) fn matches_file(pattern: &str, name: &str) -> bool {
    if name.starts_with('.') && !pattern.starts_with('.') {
        return false;
    }
    // The lengths of the beginnings of `name` that fit the pattern so far.
    let name = name.as_bytes();
    let mut lengths = vec![0];
    let mut rest = pattern.as_bytes();
    while let (Some(&symbol), Some(&shortest)) = (rest.split_off_first(), lengths.first()) {
        if symbol == b'*' {
            lengths = (shortest..=name.len()).collect();
            continue;
        }
        let class_length = (symbol == b'[').then(|| rest.iter().position(|it| *it == b']'));
        let class = class_length.flatten().and_then(|length| rest.split_off(..=length));
        let fits = |byte: u8| match class {
            Some([b'!' | b'^', members @ .., _]) => !is_in_class(members, byte),
            Some([members @ .., _]) => is_in_class(members, byte),
            _ => symbol == b'?' || symbol == byte,
        };
        let fitting =
            lengths.into_iter().filter(|it| name.get(*it).is_some_and(|byte| fits(*byte)));
        lengths = fitting.map(|length| length + 1).collect();
    }
    lengths.contains(&name.len())
}

fn is_in_class(members: &[u8], byte: u8) -> bool {
    members.contains(&byte)
        || members.windows(3).any(|it| it[1] == b'-' && (it[0]..=it[2]).contains(&byte))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_star_stands_for_any_text() {
        assert!(matches("a*c*e", "abcde") && matches("*", "") && matches("a**", "a"));
        assert!(!matches("a*a", "a") && !matches("a*c*e", "abe") && !matches("a", "ab"));
        assert!(matches_start("a b", "a b c") && !matches_start("a b", "a bc"));
    }

    #[test]
    fn file_patterns_follow_the_shell() {
        for pattern in [".*", ".[!.]*", ".??*", ".g[a-z]t"] {
            assert!(matches_file(pattern, ".git"), "{pattern}");
        }
        for pattern in ["*", "?git", ".git?", ".[0-9]*", ".git["] {
            assert!(!matches_file(pattern, ".git"), "{pattern}");
        }
    }
}
