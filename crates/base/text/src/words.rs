//! Word lists, and where a word begins and ends.

/// Whether `word` is one of the blank-separated `words`.
pub fn listed(words: &str, word: &str) -> bool {
    words.split_ascii_whitespace().any(|candidate| candidate == word)
}

/// `word` as one word of a POSIX shell's command line, whatever it holds.
pub fn quote(word: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || "-_./:=,+@".contains(c);
    if !word.is_empty() && word.chars().all(is_plain) {
        word.to_owned()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}

/// Like [`quote`], but `NAME=value` stays a word that can set a variable.
pub fn quote_argument(word: &str) -> String {
    match word.split_once('=') {
        Some((name, value)) if is_assignment(word) => format!("{name}={}", quote(value)),
        _ => quote(word),
    }
}

/// Whether `word` has the shape `NAME=value`.
pub fn is_assignment(word: &str) -> bool {
    word.split_once('=').is_some_and(|(name, _)| {
        name.starts_with(|it: char| !it.is_ascii_digit())
            && name.chars().all(|it| it.is_ascii_alphanumeric() || it == '_')
    })
}

#[derive(PartialEq)]
enum Script {
    /// Words stand apart.
    Spaced,
    /// Words take endings and join in compounds, but begin where the script does.
    Hangul,
    Katakana,
    /// Nothing marks a word's edge.
    Unbounded,
}

fn script(character: char) -> Script {
    match character {
        '\u{ac00}'..='\u{d7a3}' => Script::Hangul,
        '\u{30a1}'..='\u{30fa}' | 'ー' => Script::Katakana,
        '\u{2e80}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'.. => Script::Unbounded,
        _ if character.is_alphanumeric() || character == '_' => Script::Spaced,
        _ => Script::Unbounded,
    }
}

/// Whether `text` holds `word` as a whole word, by the rules of the word's script.
pub fn holds_word(text: &str, word: &str) -> bool {
    let first = word.chars().next().map(script);
    let last = word.chars().next_back().map(script);
    text.contains(word)
        && text.match_indices(word).any(|(at, _)| {
            let before = text[..at].chars().next_back().map(script);
            let after = text[at + word.len()..].chars().next().map(script);
            (first == Some(Script::Unbounded) || before != first)
                && (last != Some(Script::Spaced) || after != last)
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_a_shell_would_act_on_is_quoted() {
        assert_eq!(["a/b.rs", "", "it's $HOME"].map(quote), ["a/b.rs", "''", r"'it'\''s $HOME'"]);
    }

    #[test]
    fn a_trigger_is_a_whole_word_in_every_script() {
        for (text, word, expected) in [
            ("fix ci.", "ci", true),
            ("be specific about ci_cd", "ci", false),
            ("ci를 고쳐줘", "ci", true),
            ("port it to c++17", "c++", true),
            ("배포해줘", "배포", true),
            ("재배포", "배포", false),
            ("本番にデプロイして", "デプロイ", true),
            ("コンテストに出る", "テスト", false),
            ("请部署服务", "部署", true),
        ] {
            assert_eq!(holds_word(text, word), expected, "{word} in {text}");
        }
    }
}
