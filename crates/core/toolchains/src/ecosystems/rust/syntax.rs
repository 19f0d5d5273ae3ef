//! Cuts Rust source into items.

use tenter_text::listed;

use crate::tokens::{
    Kind, Scanned, Syntax, Token, begins, from_first, group, inside, outermost, past,
    quoted_length, spelling,
};

pub(super) const SYNTAX: Syntax = Syntax { line_comment: "//", special };
/// Modules that are nested deeper are taken as they are.
pub(super) const MAX_DEPTH: usize = 32;
pub(super) const TEST_ATTRIBUTES: &str =
    "test rstest test_case quickcheck proptest wasm_bindgen_test";
const QUALIFIERS: &str = "pub async unsafe default";

fn special(text: &str, _: Option<&Token>) -> Option<Scanned> {
    let literal = |length| Some((Kind::Literal, length));
    match text.as_bytes() {
        [b'/', b'/', b'/', b'/', ..] | [b'\'', b'\\', ..] => None,
        [b'/', b'/', b'/' | b'!', ..] => Some((Kind::Documentation, past(text, "\n"))),
        [b'/', b'*', ..] => Some((Kind::Comment, nested_comment_length(text))),
        [b'"', ..] => literal(quoted_length(text, "\"", true)),

        [b'\'', ..] if text.chars().nth(2) != Some('\'') => Some((Kind::Mark, 1)),
        [b'r', ..] | [b'b' | b'c', b'r', ..] => {
            let rest = &text[past(text, "r")..];
            let hashes = &rest[..rest.len() - rest.trim_start_matches('#').len()];
            let content = rest[hashes.len()..].strip_prefix('"')?;
            literal(text.len() - content.len() + past(content, &format!("\"{hashes}")))
        }
        _ => None,
    }
}

fn nested_comment_length(text: &str) -> usize {
    let mut depth = 0;
    let mut position = 0;
    while let Some(pair) = text.as_bytes().get(position..position + 2) {
        let step = i32::from(pair == b"/*") - i32::from(pair == b"*/");
        depth += step;
        position += if step == 0 { 1 } else { 2 };
        if depth == 0 {
            return position;
        }
    }
    text.len()
}

/// A function, module, `impl` or other item.
pub(super) struct Item<'t, 'a> {
    /// All of it, with its attributes and documentation.
    pub whole: &'t [Token<'a>],
    /// What is within the brackets of each attribute.
    pub attributes: Vec<&'t [Token<'a>]>,
    /// From its keyword on.
    pub code: &'t [Token<'a>],
}

/// The items that make up `tokens`.
pub(super) fn items<'t, 'a>(mut tokens: &'t [Token<'a>]) -> Vec<Item<'t, 'a>> {
    let mut items = Vec::new();
    while !tokens.is_empty() {
        let mut attributes = Vec::new();
        let mut code = tokens;
        while let Some(first) = code.first() {
            if begins(code, "# [") {
                attributes.push(inside(&code[1..]));
                code = &code[1 + group(&code[1..]).len()..];
            } else if first.text.starts_with("///")
                || first.text == "("
                || listed(QUALIFIERS, first.text)
            {
                code = &code[group(code).len()..];
            } else {
                break;
            }
        }
        let ends_at_brace = !["use", "static", "type"].iter().any(|it| begins(code, it))
            && (!begins(code, "const") || code.iter().take(3).any(|it| it.text == "fn"));
        let is_last = |token: &Token| match token.text {
            "{" => ends_at_brace,
            "[" => begins(code, "# !"),
            text => text == ";" || text.starts_with("//!"),
        };
        let last = outermost(code).find(|rest| is_last(&rest[0])).unwrap_or_default();
        let after = &last[group(last).len()..];
        let whole = &tokens[..tokens.len() - after.len()];
        items.push(Item { whole, attributes, code: &code[..code.len() - after.len()] });
        tokens = after;
    }
    items
}

impl<'t, 'a> Item<'t, 'a> {
    pub fn name(&self) -> &'a str {
        self.code.get(1).map_or("", |token| token.text)
    }

    /// Its code up to its body, such as `mod tests`.
    pub fn header(&self) -> String {
        spelling(&self.code[..self.code.len() - from_first(self.code, "{").len()])
    }

    /// The tokens of the items within it, if it is a module, a trait or an `impl`.
    pub fn members(&self) -> Option<&'t [Token<'a>]> {
        let body = from_first(self.code, "{");
        let holds_items = ["mod", "impl", "trait"].iter().any(|it| begins(self.code, it));
        (holds_items && !body.is_empty()).then(|| inside(body))
    }

    /// The last name of each attribute's path.
    pub fn attribute_names(&self) -> impl Iterator<Item = &'a str> {
        self.attributes.iter().filter_map(|attribute| {
            let path = attribute.iter().take_while(|it| it.kind == Kind::Word || it.text == ":");
            Some(path.last()?.text)
        })
    }

    /// The attributes that decide whether and from where it is compiled.
    pub fn conditions(&self) -> impl Iterator<Item = String> {
        let attributes = self.attributes.iter();
        attributes.filter(|it| begins(it, "cfg (") || begins(it, "path")).map(|it| spelling(it))
    }

    /// Whether it exists only for tests, or stands in for what they assert with.
    pub fn is_for_tests(&self) -> bool {
        let needs_test = |attribute: &&[Token]| {
            begins(attribute, "cfg ( test )")
                || begins(attribute, "cfg ( doctest )")
                || (begins(attribute, "cfg ( all (")
                    && outermost(inside(&attribute[3..])).any(|it| it[0].text == "test"))
        };
        let is_assertion = |it: &Token| it.text.starts_with("assert") || it.text == "panic";
        let shadows_assertion = begins(self.code, "macro_rules !")
            && self.code.get(2).is_some_and(|it| is_assertion(it) && it.text.len() <= 9);
        self.attributes.iter().any(needs_test)
            || self.attribute_names().any(|name| listed(TEST_ATTRIBUTES, name))
            || begins(self.code, "mod tests")
            || begins(self.code, "proptest !")
            || shadows_assertion
    }
}
