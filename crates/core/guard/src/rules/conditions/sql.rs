//! The SQL statements that lose data.
//!
//! `sqlparser` cuts the text into tokens, so that strings, quoted names and comments are only that.
//! Statements are then told by their keywords. Its grammar is left out: it refuses a whole
//! statement for one clause of a dialect that it does not know, and a refusal would hide the loss.

use sqlparser::dialect::Dialect;
use sqlparser::tokenizer::{Token, Tokenizer};
use tenter_bash::UNKNOWN;
use tenter_text::listed;

const MYSQL_CLIENTS: &str = "mysql mariadb mycli mysqlsh wp dolt pscale";
/// Text with none of these is not worth cutting into tokens.
const VERBS: [&str; 4] = ["drop", "truncate", "delete", "update"];
/// After these, a statement can start within another.
const OPENERS: &str = "BEGIN THEN ELSE LOOP ANALYZE";
const HOLDS_DATA: &str = "TABLE TABLES DATABASE SCHEMA KEYSPACE TABLESPACE OWNED";
/// What `ALTER TABLE` can drop that is no column and no partition.
const HOLDS_NO_DATA: &str =
    "CONSTRAINT INDEX KEY PRIMARY FOREIGN CHECK DEFAULT NOT IDENTITY EXPRESSION";
/// Strings that are run as SQL are followed this deep.
const DEEPEST_STRING: usize = 3;
/// Each costs a pass over the statement that it is in.
const MOST_INNER_STATEMENTS: usize = 32;

/// What the common clients accept between them.
#[derive(Debug)]
struct AnyDialect {
    is_mysql: bool,
}

impl Dialect for AnyDialect {
    fn is_identifier_start(&self, character: char) -> bool {
        character.is_alphabetic() || matches!(character, '_' | UNKNOWN)
    }

    fn is_identifier_part(&self, character: char) -> bool {
        self.is_identifier_start(character) || character.is_ascii_digit()
    }

    fn supports_hash_comment(&self) -> bool {
        self.is_mysql
    }

    fn supports_string_literal_backslash_escape(&self) -> bool {
        self.is_mysql
    }

    fn supports_string_escape_constant(&self) -> bool {
        true
    }
}

/// The start of the first statement in `texts` that loses data for good, if `client` runs them.
pub(super) fn first_loss<'a>(client: &str, texts: impl Iterator<Item = &'a str>) -> Option<String> {
    let texts: Vec<_> = texts.filter(|text| !text.is_empty()).collect();
    let has_verb = |text: &&str| {
        let lowercase = text.to_ascii_lowercase();
        VERBS.iter().any(|verb| lowercase.contains(verb))
    };
    if !texts.iter().any(has_verb) {
        return None;
    }
    let mut session = Session {
        dialect: AnyDialect { is_mysql: listed(MYSQL_CLIENTS, client) },
        new_tables: Vec::new(),
        is_in_definition: false,
        is_in_transaction: false,
        uncommitted_loss: None,
    };
    // Some clients commit a transaction that is left open.
    texts.iter().find_map(|text| session.run(text, 0)).or(session.uncommitted_loss)
}

struct Session {
    dialect: AnyDialect,
    /// Those that it has created, and so may drop.
    new_tables: Vec<Token>,
    /// Whether the statements are the body of a trigger or a procedure, which do not run now.
    is_in_definition: bool,
    is_in_transaction: bool,
    uncommitted_loss: Option<String>,
}

impl Session {
    fn run(&mut self, text: &str, depth: usize) -> Option<String> {
        let runs_strings = depth > 0 || text.contains("\\gexec");
        let tokens = self.tokens(text);
        let mut statements = tokens.split(|token| *token == Token::SemiColon);
        statements.find_map(|statement| self.run_statement(statement, depth, runs_strings))
    }

    /// As far as `text` is legible, and without the client's own commands such as `\c` and `GO`.
    fn tokens(&self, text: &str) -> Vec<Token> {
        let is_for_client =
            |line: &str| line.starts_with(['\\', '.']) || line.eq_ignore_ascii_case("go");
        let lines = text.lines().map(|line| if is_for_client(line.trim()) { ";" } else { line });
        let sql = lines.collect::<Vec<_>>().join("\n").replace("\\G", ";").replace("\\gexec", ";");
        let mut tokens = Vec::new();
        let _ = Tokenizer::new(&self.dialect, &sql).tokenize_with_location_into_buf(&mut tokens);
        tokens
            .into_iter()
            .map(|it| it.token)
            .filter(|it| !matches!(it, Token::Whitespace(_)))
            .collect()
    }

    fn run_statement(
        &mut self,
        statement: &[Token],
        depth: usize,
        runs_strings: bool,
    ) -> Option<String> {
        let (first, rest) = statement.split_first()?;
        if self.is_in_definition {
            self.is_in_definition =
                !is(first, "END") || rest.first().is_some_and(|it| is(it, "IF LOOP CASE WHILE"));
        } else if depth == 0 && is(first, "BEGIN START") && rest.iter().all(is_transaction_mode) {
            self.is_in_transaction = true;
        } else if is(first, "ROLLBACK ABORT") && !has(rest, "TO") {
            self.is_in_transaction = false;
            self.uncommitted_loss = None;
        } else if is(first, "COMMIT END") {
            self.is_in_transaction = false;
            return self.uncommitted_loss.take();
        } else if is(first, "CREATE") {
            self.note_creation(rest);
        } else if !is(first, "GRANT REVOKE MERGE EXPLAIN") || has(rest, "ANALYZE") {
            return self.loss_by(statement, depth, runs_strings || is(first, "DO EXEC EXECUTE"));
        }
        None
    }

    fn note_creation(&mut self, definition: &[Token]) {
        self.is_in_definition = has(definition, "TRIGGER PROCEDURE FUNCTION")
            && has(definition, "BEGIN")
            && !has(definition, "END");
        let keyword = definition.iter().take(2).position(|it| is(it, "TABLE"));
        let name = keyword.and_then(|position| unqualified_name(&definition[position + 1..]));
        self.new_tables.extend(name.filter(|it| !is(it, "IF")).cloned());
    }

    fn loss_by(&mut self, statement: &[Token], depth: usize, runs_strings: bool) -> Option<String> {
        if runs_strings && depth < DEEPEST_STRING {
            let loss =
                statement.iter().filter_map(string).find_map(|code| self.run(code, depth + 1));
            if loss.is_some() {
                return loss;
            }
        }
        let loss = inner_statements(statement).find(|it| self.loses_data(it))?;
        // MySQL commits before it changes a table's definition.
        let commits = self.dialect.is_mysql && !is(&loss[0], "DELETE UPDATE");
        let shown = loss.iter().take(8).map(Token::to_string).collect::<Vec<_>>().join(" ");
        let shown = shown.replace(" . ", ".").replace(" ,", ",");
        if self.is_in_transaction && !commits {
            self.uncommitted_loss.get_or_insert(shown);
            return None;
        }
        Some(shown)
    }

    fn loses_data(&self, statement: &[Token]) -> bool {
        let [verb, object, rest @ ..] = statement else { return false };
        let is_new = |names: &[Token]| {
            let name = unqualified_name(names).filter(|_| !names.contains(&Token::Comma));
            name.is_some_and(|name| self.new_tables.iter().rev().take(64).any(|it| it == name))
        };
        if is(object, "TABLE FROM") && is_new(rest) {
            false
        } else if is(verb, "DROP") {
            is(object, HOLDS_DATA)
                || (is(object, "TYPE DOMAIN EXTENSION USER") && has(rest, "CASCADE"))
        } else if is(verb, "TRUNCATE") {
            *object != Token::LParen
        } else if is(verb, "ALTER") {
            let drops_data =
                |pair: &[Token]| is(&pair[0], "DROP TRUNCATE") && !is(&pair[1], HOLDS_NO_DATA);
            is(object, "TABLE") && rest.windows(2).any(drops_data)
        } else if is(verb, "DELETE") {
            (is(object, "FROM") || has(rest, "FROM")) && takes_every_row(rest)
        } else {
            has(rest, "SET") && takes_every_row(rest)
        }
    }
}

/// The statement from each of its verbs on: `WITH` and blocks hold statements too.
fn inner_statements(statement: &[Token]) -> impl Iterator<Item = &[Token]> {
    let may_start = |position: usize| {
        position.checked_sub(1).map(|before| &statement[before]).is_none_or(|before| {
            matches!(before, Token::LParen | Token::RParen)
                || is(before, OPENERS)
                || string(before).is_some()
        })
    };
    let is_verb = |position: usize| is(&statement[position], "DROP TRUNCATE ALTER DELETE UPDATE");
    let starts = (0..statement.len()).filter(move |at| is_verb(*at) && may_start(*at));
    starts.take(MOST_INNER_STATEMENTS).map(|start| &statement[start..])
}

/// Whether no `WHERE`, join or `LIMIT` narrows a `DELETE` or an `UPDATE`.
fn takes_every_row(statement: &[Token]) -> bool {
    let mut depth = 0_usize;
    for (position, token) in statement.iter().enumerate() {
        match token {
            Token::LParen => depth += 1,
            Token::RParen if depth == 0 => break,
            Token::RParen => depth -= 1,
            _ if depth > 0 => {}
            _ if is(token, "JOIN LIMIT") => return false,
            _ if is(token, "WHERE") => return is_always_true(&statement[position + 1..]),
            _ => {}
        }
    }
    true
}

fn is_always_true(condition: &[Token]) -> bool {
    let condition = condition.split(|it| is(it, "RETURNING")).next().unwrap_or_default();
    let holds = |test: &[Token]| match without_parentheses(test) {
        [only] => is(only, "TRUE") || only.to_string() == "1",
        [left, Token::Eq, right] => left == right,
        [key, Token::Gt | Token::GtEq, Token::Number(bound, _)] => is(key, "ID") && bound == "0",
        [_, like, pattern] => is(like, "LIKE") && string(pattern) == Some("%"),
        [key, _, not, null] => is(key, "ID") && is(not, "NOT") && is(null, "NULL"),
        _ => false,
    };
    condition.split(|it| is(it, "OR")).any(|tests| tests.split(|it| is(it, "AND")).all(holds))
}

fn without_parentheses(tokens: &[Token]) -> &[Token] {
    match tokens {
        [Token::LParen, inner @ .., Token::RParen] => inner,
        _ => tokens,
    }
}

fn is_transaction_mode(token: &Token) -> bool {
    is(token, "TRANSACTION TRAN WORK IMMEDIATE EXCLUSIVE DEFERRED")
}

fn unqualified_name(tokens: &[Token]) -> Option<&Token> {
    tokens.first().filter(|_| tokens.get(1) != Some(&Token::Period))
}

fn string(token: &Token) -> Option<&str> {
    match token {
        Token::SingleQuotedString(text) => Some(text),
        Token::DollarQuotedString(text) => Some(&text.value),
        _ => None,
    }
}

/// Whether `token` is one of the blank-separated `keywords`.
fn is(token: &Token, keywords: &str) -> bool {
    let Token::Word(word) = token else { return false };
    word.quote_style.is_none() && keywords.split(' ').any(|it| it.eq_ignore_ascii_case(&word.value))
}

fn has(tokens: &[Token], keywords: &str) -> bool {
    tokens.iter().any(|token| is(token, keywords))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_loss_is_found_in_any_dialect_and_any_company() {
        for (client, sql, expected) in [
            ("psql", "/* a */ drop  table\nif exists public.a", "drop table if exists public.a"),
            ("psql", "DROP DATABASE a WITH (FORCE)", "DROP DATABASE a WITH ( FORCE )"),
            ("psql", "\\echo don't\nTRUNCATE a", "TRUNCATE a"),
            (
                "psql",
                "with b as (delete from a) select 1 where true",
                "delete from a ) select 1 where true",
            ),
            ("psql", "update a set b = (select c from d where e)", "update a set b = ( select c"),
            ("psql", "delete from a where b or 1 = 1", "delete from a where b or 1 ="),
            ("psql", "explain analyze delete from a", "delete from a"),
            ("psql", "begin; delete from a; commit; rollback", "delete from a"),
            ("psql", "alter table a drop b", "alter table a drop b"),
            ("psql", "DO $$ BEGIN EXECUTE 'DROP TABLE ' || b; END $$", "DROP TABLE"),
            ("psql", "select 'truncate a' from b \\gexec", "truncate a"),
            ("psql", "create table if not exists a (b int); drop table a", "drop table a"),
            ("psql", "drop table a; select 'unclosed", "drop table a"),
            ("mysql", "select 'it\\'s'; # don't\ndrop table `a`", "drop table `a`"),
            (
                "sqlite3",
                "create trigger a after insert on b begin select 1; end; drop table b",
                "drop table b",
            ),
            ("mysql", "begin; truncate a; rollback", "truncate a"),
            ("sqlcmd", "use a\nGO\ndelete from b", "delete from b"),
        ] {
            assert_eq!(first_loss(client, [sql].into_iter()).as_deref(), Some(expected), "{sql}");
        }
    }

    #[test]
    fn what_keeps_the_data_passes() {
        for sql in [
            "select \"drop\", truncate(1.5, 0) from a for update -- drop table a",
            "drop index a; drop view b; drop function c; drop temporary table d",
            "alter table a drop constraint b, alter c drop not null, alter d drop default",
            "alter table a add foreign key (b) references c (d) on delete cascade on update set null",
            "insert into a values (1) on conflict (b) do update set c = 1",
            "create or replace function a() returns void as $$ delete from b $$ language sql",
            "create temp table a (b int); delete from a; drop table a",
            "create trigger a after insert on b begin select 1; update c set d = 1; end",
            "grant delete, truncate on a to b",
            "explain delete from a",
            "begin; drop table a; rollback",
            "update a set b = 1 where c = 2 and 1 = 1",
        ] {
            assert_eq!(first_loss("psql", [sql].into_iter()), None, "{sql}");
        }
    }
}
