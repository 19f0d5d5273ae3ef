//! Parses the one line that `cmd /c` is given.

use super::{
    Cursor, Findings, Item, List, Piece, Pipeline, Redirection, Runs, Stage, Statement, push_text,
};
use crate::word::is_name;

pub(crate) fn parse(text: &str) -> (List, Findings) {
    let mut cursor = Cursor::new(text);
    let mut list = Vec::new();
    while !cursor.rest.is_empty() {
        list.push(statement(&mut cursor));
        // Groups are not kept, so a parenthesis only ends a statement, as `&` does.
        cursor.take_character();
    }
    (list, cursor.findings)
}

fn statement(cursor: &mut Cursor) -> Statement {
    let mut pipelines = vec![pipeline(cursor, Runs::First)];
    while let Some(runs) = Runs::read(|operator| cursor.eat(operator)) {
        pipelines.push(pipeline(cursor, runs));
    }
    Statement { pipelines, is_background: false }
}

fn pipeline(cursor: &mut Cursor, runs: Runs) -> Pipeline {
    let mut stages = vec![command(cursor)];
    while !cursor.rest.starts_with("||") && cursor.eat("|") {
        stages.push(command(cursor));
    }
    Pipeline { runs, is_negated: false, stages }
}

fn command(cursor: &mut Cursor) -> Stage {
    let mut items = Vec::new();
    loop {
        cursor.count_token();
        skip_blanks(cursor);
        let after_stream = cursor.rest.strip_prefix(['1', '2']).unwrap_or(cursor.rest);
        let operator = [">>", ">&", ">", "<"].into_iter().find(|it| after_stream.starts_with(it));
        if let Some(operator) = operator {
            cursor.rest = &after_stream[operator.len()..];
            skip_blanks(cursor);
        } else if cursor.rest.chars().next().is_none_or(ends_word) {
            return Stage::Simple(items);
        }
        let word = word(cursor);
        items.push(match operator {
            _ if cursor.is_stopped => continue,
            None => Item::Word(word),
            Some(">>") => Item::Redirection(Redirection::Append(word)),
            Some(">&") => Item::Redirection(Redirection::DuplicateOutput(word)),
            Some(">") => Item::Redirection(Redirection::Write(word)),
            Some(_) => Item::Redirection(Redirection::Read(word)),
        });
    }
}

fn skip_blanks(cursor: &mut Cursor) {
    cursor.take_until(|c| !matches!(c, ' ' | '\t' | '\r' | '@'));
}

fn ends_word(character: char) -> bool {
    " \t\r\n&|()<>".contains(character)
}

fn word(cursor: &mut Cursor) -> Vec<Piece> {
    let mut pieces = Vec::new();
    let mut is_quoted = false;
    loop {
        let is_special = |c| c == '"' || c == '%' || (!is_quoted && (c == '^' || ends_word(c)));
        push_text(&mut pieces, cursor.take_until(is_special), true);
        if cursor.eat("\"") {
            is_quoted = !is_quoted;
        } else if cursor.eat("^") {
            pieces
                .extend(cursor.take_character().map(|escaped| Piece::Quoted(escaped.to_string())));
        } else if cursor.eat("%") {
            pieces.push(match cursor.rest.split_once('%') {
                Some((name, after)) if is_name(name) => {
                    cursor.rest = after;
                    Piece::variable(&name.to_uppercase())
                }
                // The variable of a `for` loop.
                _ => Piece::Opaque(Vec::new()),
            });
        } else {
            return pieces;
        }
        cursor.count_token();
    }
}
