//! Makes the ways to type one character equal: letter case, width, curly apostrophes.

const FULL_WIDTH_OFFSET: u32 = '！' as u32 - '!' as u32;

/// The one form of `character` that keywords and word classes are compared in.
pub fn fold(character: char) -> char {
    match character {
        '\n' | ' '..='~' => character.to_ascii_lowercase(),
        '！'..='～' => {
            char::from_u32(u32::from(character) - FULL_WIDTH_OFFSET).map_or(character, fold)
        }
        '。' => '.',
        '、' => ',',
        '’' => '\'',
        '–' => '—',
        _ if is_blank(character) => ' ',
        _ => character.to_lowercase().next().unwrap_or(character),
    }
}

/// White space, a byte order mark or a zero-width space.
pub fn is_blank(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{feff}' | '\u{200b}')
}

/// What follows `prefix` in `text`, however either is typed.
pub fn strip_folded<'t>(text: &'t str, prefix: &str) -> Option<&'t str> {
    let mut rest = text.chars();
    prefix
        .chars()
        .all(|wanted| rest.next().map(fold) == Some(fold(wanted)))
        .then_some(rest.as_str())
}

/// Korean, Japanese or Chinese script, where a word needs no space to end.
pub fn is_east_asian(character: char) -> bool {
    matches!(character, '\u{3040}'..='\u{9fff}') || is_hangul(character)
}

pub fn is_hangul(character: char) -> bool {
    matches!(character, '가'..='힣')
}

pub fn is_hiragana(character: char) -> bool {
    matches!(character, 'ぁ'..='ゖ')
}

/// Whether `left` and `right`, side by side, belong to one word, path or identifier.
pub fn are_joined(left: &str, right: &str) -> bool {
    let is_letter = |c: char| c == '_' || c.is_alphanumeric() && !is_east_asian(c);
    let joins = |near: Option<char>, far: Option<char>| match near {
        Some('-' | '.' | '/' | '\\' | '\'' | '@' | '=') => far.is_some_and(is_letter),
        _ => near.is_some_and(is_letter),
    };
    let (mut behind, mut ahead) = (left.chars().rev().map(fold), right.chars().map(fold));
    let (last, first) = (behind.next(), ahead.next());
    last.is_some_and(is_letter) && joins(first, ahead.next())
        || first.is_some_and(is_letter) && joins(last, behind.next())
}

/// The mark that closes a quotation or a code span opened by `opener`.
pub fn closing_quote(opener: char) -> Option<char> {
    match opener {
        '"' | '\'' | '`' | '＂' | '”' => Some(opener),
        '“' => Some('”'),
        '„' => Some('“'),
        '‘' => Some('’'),
        '«' => Some('»'),
        '「' => Some('」'),
        '『' => Some('』'),
        '《' => Some('》'),
        _ => None,
    }
}
