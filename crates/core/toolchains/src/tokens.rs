//! Cuts source code into tokens, so that text in a string or a comment is never taken for code.
//!
//! The tokens are one flat list in which each opening bracket knows its length, so no depth of
//! nesting costs any stack.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// A name, a keyword or a number.
    Word,
    /// A string, a character or a regular expression.
    Literal,
    /// A comment that may hold tests.
    Documentation,
    /// Any other comment. These are dropped.
    Comment,
    /// Any other single character.
    Mark,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    /// Its offset in the source.
    pub start: usize,
    /// How many tokens it spans: for an opening bracket, all up to the closing one.
    pub span: usize,
}

impl<'a> Token<'a> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    /// What is between the quotes of a plain string.
    pub fn unquoted(&self) -> Option<&'a str> {
        let quote = self.text.chars().next().filter(|it| matches!(it, '"' | '\'' | '`'))?;
        self.text.strip_prefix(quote)?.strip_suffix(quote)
    }
}

/// The kind and the length of a token.
pub(crate) type Scanned = (Kind, usize);

/// How one language writes comments and literals, beyond `"…"` and `'…'`.
pub(crate) struct Syntax {
    pub line_comment: &'static str,
    /// The token at the start of the text, if it has a form of the language's own. It is given the
    /// token before.
    pub special: fn(&str, Option<&Token>) -> Option<Scanned>,
}

/// Java, C#, Swift, PHP, Go and their like.
pub(crate) const BRACED: Syntax = Syntax {
    line_comment: "//",
    special: |text, _| {
        block_comment(text)
            .or_else(|| quoted(text, "\"\"\""))
            .or_else(|| text.strip_prefix('`').map(|it| (Kind::Literal, 1 + past(it, "`"))))
    },
};

/// The length of `text` up to and with the first `end`, or all of it.
pub(crate) fn past(text: &str, end: &str) -> usize {
    text.find(end).map_or(text.len(), |position| position + end.len())
}

pub(crate) fn block_comment(text: &str) -> Option<Scanned> {
    text.strip_prefix("/*").map(|rest| (Kind::Comment, 2 + past(rest, "*/")))
}

/// The literal between two of `quote` that starts `text`. It may span lines.
pub(crate) fn quoted(text: &str, quote: &str) -> Option<Scanned> {
    text.starts_with(quote).then(|| (Kind::Literal, quoted_length(text, quote, true)))
}

pub(crate) fn quoted_length(text: &str, quote: &str, spans_lines: bool) -> usize {
    let bytes = text.as_bytes();
    let mut position = quote.len();
    while let Some(&byte) = bytes.get(position) {
        if byte == quote.as_bytes()[0] && bytes[position..].starts_with(quote.as_bytes()) {
            return position + quote.len();
        } else if byte == b'\n' && !spans_lines {
            return position;
        }
        position += if byte == b'\\' { 2 } else { 1 };
    }
    text.len()
}

fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || character == '_' || character == '$'
}

pub(crate) fn tokenize<'a>(source: &'a str, syntax: &Syntax) -> Vec<Token<'a>> {
    let mut tokens: Vec<Token> = Vec::new();
    let mut open = Vec::new();
    let mut rest = source.trim_start();
    while let Some(first) = rest.chars().next() {
        let (kind, length) = (syntax.special)(rest, tokens.last()).unwrap_or_else(|| match first {
            _ if rest.starts_with(syntax.line_comment) => (Kind::Comment, past(rest, "\n")),
            '"' | '\'' => (Kind::Literal, quoted_length(rest, &rest[..1], false)),
            _ if is_word_character(first) => {
                (Kind::Word, rest.find(|it| !is_word_character(it)).unwrap_or(rest.len()))
            }
            _ => (Kind::Mark, first.len_utf8()),
        });
        let start = source.len() - rest.len();
        let (text, after) = rest.split_at(length);
        rest = after.trim_start();
        match text {
            _ if kind == Kind::Comment => continue,
            "(" | "[" | "{" => open.push(tokens.len()),
            ")" | "]" | "}" => {
                if let Some(opening) = open.pop() {
                    tokens[opening].span = tokens.len() - opening + 1;
                }
            }
            _ => {}
        }
        tokens.push(Token { kind, text, start, span: 1 });
    }
    tokens
}

/// The tokens that the first one spans.
pub(crate) fn group<'t, 'a>(tokens: &'t [Token<'a>]) -> &'t [Token<'a>] {
    &tokens[..tokens.first().map_or(0, |first| first.span.min(tokens.len()))]
}

/// The tokens between the bracket that comes first and its partner.
pub(crate) fn inside<'t, 'a>(tokens: &'t [Token<'a>]) -> &'t [Token<'a>] {
    match group(tokens) {
        [_, inner @ .., _] => inner,
        _ => &[],
    }
}

/// `tokens` from each position that is in no brackets.
pub(crate) fn outermost<'t, 'a>(tokens: &'t [Token<'a>]) -> impl Iterator<Item = &'t [Token<'a>]> {
    std::iter::successors(Some(tokens), |rest| Some(&rest[group(rest).len()..]))
        .take_while(|rest| !rest.is_empty())
}

/// `tokens` from the first `text` that is in no brackets.
pub(crate) fn from_first<'t, 'a>(tokens: &'t [Token<'a>], text: &str) -> &'t [Token<'a>] {
    outermost(tokens).find(|rest| rest[0].text == text).unwrap_or_default()
}

/// Whether `tokens` start with the blank-separated `texts`.
pub(crate) fn begins(tokens: &[Token], texts: &str) -> bool {
    let mut tokens = tokens.iter();
    texts.split(' ').all(|text| tokens.next().is_some_and(|token| token.text == text))
}

/// Whether the blank-separated `texts` follow each other anywhere in `tokens`.
pub(crate) fn holds(tokens: &[Token], texts: &str) -> bool {
    (0..tokens.len()).any(|position| begins(&tokens[position..], texts))
}

/// Where in the source `tokens` are.
pub(crate) fn extent(tokens: &[Token]) -> Range<usize> {
    tokens.first().map_or(0, |first| first.start)..tokens.last().map_or(0, Token::end)
}

/// The texts of `tokens`, without the layout and the comments.
pub(crate) fn spelling(tokens: &[Token]) -> String {
    let code = tokens.iter().filter(|token| token.kind != Kind::Documentation);
    code.map(|token| token.text).collect::<Vec<_>>().join(" ")
}

/// A number for the spelling of `tokens` that is the same in every release.
pub(crate) fn digest(tokens: &[Token]) -> u64 {
    u64::from_str_radix(&tenter_text::digest(spelling(tokens))[..16], 16).unwrap_or_default()
}

/// A line, with the lines that brackets or a backslash join to it.
pub(crate) struct Line<'t, 'a> {
    pub indent: usize,
    /// Its tokens, and all that follow them.
    pub rest: &'t [Token<'a>],
    pub length: usize,
}

impl<'t, 'a> Line<'t, 'a> {
    pub fn tokens(&self) -> &'t [Token<'a>] {
        &self.rest[..self.length]
    }

    pub fn has_any(&self, words: &str) -> bool {
        self.tokens().iter().any(|token| tenter_text::listed(words, token.text))
    }
}

pub(crate) fn lines<'t, 'a>(source: &str, tokens: &'t [Token<'a>]) -> Vec<Line<'t, 'a>> {
    let mut lines: Vec<Line> = Vec::new();
    let mut previous: Option<&Token> = None;
    for rest in outermost(tokens) {
        let gap = &source[previous.map_or(0, Token::end)..rest[0].start];
        let group = group(rest);
        match lines.last_mut() {
            Some(line) if !gap.contains('\n') || previous.is_some_and(|it| it.text == "\\") => {
                line.length += group.len();
            }
            _ => {
                let indent = gap.rsplit('\n').next().map_or(0, str::len);
                lines.push(Line { indent, rest, length: group.len() });
            }
        }
        previous = group.last();
    }
    lines
}

/// The tokens of the first of `lines` and of those that are indented under it.
pub(crate) fn block<'t, 'a>(lines: &[Line<'t, 'a>]) -> &'t [Token<'a>] {
    let [first, others @ ..] = lines else { return &[] };
    let inner = others.iter().take_while(|line| line.indent > first.indent);
    &first.rest[..first.length + inner.map(|line| line.length).sum::<usize>()]
}
