//! Reads a Makefile or a justfile into rules and variables.

use std::ops::Range;

use tenter_text::listed;

const DIRECTIVES: &str = "include -include sinclude ifeq ifneq ifdef ifndef else endif unexport \
    vpath set import import? mod";
/// How many variables one line may use, with those that they use.
const MAX_EXPANSIONS: usize = 200;
const MAX_EXPANDED_BYTES: usize = 64 << 10;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Dialect {
    Make,
    Just,
}

#[derive(Clone, PartialEq, Eq)]
pub(super) enum Statement {
    Rule { targets: Vec<String>, prerequisites: String, recipe: Vec<String> },
    Variable { name: String, operator: char, value: String },
    Directive(String),
}

/// A statement and where it is.
pub(super) struct Entry {
    pub statement: Statement,
    pub range: Range<usize>,
}

/// The lines of `text`, each with those that continue it, and where they are.
fn logical_lines(text: &str) -> Vec<(String, Range<usize>)> {
    let mut lines: Vec<(String, Range<usize>)> = Vec::new();
    let mut end = 0;
    for line in text.split_inclusive('\n') {
        let start = end;
        end += line.len();
        match lines.last_mut() {
            Some((last, range)) if last.ends_with('\\') => {
                last.pop();
                last.push(' ');
                last.push_str(line.trim());
                range.end = end;
            }
            _ => lines.push((line.trim_end().to_owned(), start..end)),
        }
    }
    lines
}

pub(super) fn parse(text: &str, dialect: Dialect) -> Vec<Entry> {
    let mut entries: Vec<Entry> = Vec::new();
    let mut open_rule: Option<usize> = None;
    let mut lines = logical_lines(text).into_iter();
    while let Some((line, mut range)) = lines.next() {
        let is_indented =
            line.starts_with('\t') || (dialect == Dialect::Just && line.starts_with(' '));
        if let Some(position) = open_rule
            && is_indented
        {
            // A rule takes in the conditions within its recipe.
            entries.truncate(position + 1);
            entries[position].range.end = range.end;
            if let Statement::Rule { recipe, .. } = &mut entries[position].statement {
                recipe.push(line.trim().to_owned());
            }
            continue;
        }
        let line = line.split('#').next().unwrap_or_default().trim();
        let statement = if let Some(name) = line.strip_prefix("define ") {
            let mut value = String::new();
            for (inner, inner_range) in lines.by_ref() {
                range.end = inner_range.end;
                if inner.trim() == "endef" {
                    break;
                }
                value = value + inner.trim_start_matches(['\t', '@']) + "\n";
            }
            Statement::Variable { name: name.trim_matches([' ', '=']).into(), operator: '=', value }
        } else if line.is_empty() {
            continue;
        } else {
            statement(line, dialect)
        };
        match statement {
            Statement::Rule { .. } => open_rule = Some(entries.len()),
            Statement::Variable { .. } => open_rule = None,
            Statement::Directive(_) => {}
        }
        entries.push(Entry { statement, range });
    }
    entries
}

fn statement(line: &str, dialect: Dialect) -> Statement {
    let separator = if dialect == Dialect::Just { line.find(':') } else { separator(line) };
    let is_directive = listed(DIRECTIVES, line.split([' ', '(']).next().unwrap_or_default());
    let (Some(separator), false) = (separator, is_directive) else {
        return Statement::Directive(line.to_owned());
    };
    let (left, right) = line.split_at(separator);
    let right = right.trim_start_matches(':');
    if let Some(value) = right.strip_prefix('=') {
        let operator = left.chars().next_back().filter(|it| matches!(it, '+' | '?')).unwrap_or('=');
        let name = left.trim_end_matches(['+', '?', '!']).split_whitespace().next_back();
        let value = value.trim();
        let value = if dialect == Dialect::Just { value.trim_matches(['"', '\'']) } else { value };
        return Statement::Variable {
            name: name.unwrap_or_default().to_owned(),
            operator,
            value: value.to_owned(),
        };
    }
    let (prerequisites, inline) = right.split_once(';').unzip();
    let names = left.trim_start_matches('@').split_whitespace().map(str::to_owned);
    Statement::Rule {
        // The other words before a recipe's colon are its parameters.
        targets: names.take(if dialect == Dialect::Just { 1 } else { usize::MAX }).collect(),
        prerequisites: prerequisites.unwrap_or(right).trim().to_owned(),
        recipe: inline.map(|it| it.trim().to_owned()).into_iter().collect(),
    }
}

/// The position of the first `:` or `=` that is in no reference to a variable.
fn separator(line: &str) -> Option<usize> {
    let mut depth = 0_usize;
    line.bytes().position(|byte| {
        match byte {
            b'(' | b'{' => depth += 1,
            b')' | b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth == 0 && matches!(byte, b':' | b'=')
    })
}

/// The rules and variables of a file and of those that it includes.
pub(super) struct Recipes {
    pub dialect: Dialect,
    pub entries: Vec<Entry>,
}

impl Recipes {
    pub fn new(text: &str, dialect: Dialect) -> Self {
        Self { dialect, entries: parse(text, dialect) }
    }

    /// Each rule's targets, prerequisites and recipe.
    pub fn rules(&self) -> impl Iterator<Item = (&[String], &str, &[String])> {
        self.entries.iter().filter_map(|entry| match &entry.statement {
            Statement::Rule { targets, prerequisites, recipe } => {
                Some((&targets[..], prerequisites.as_str(), &recipe[..]))
            }
            _ => None,
        })
    }

    pub fn has_target(&self, target: &str) -> bool {
        self.rules().any(|(targets, ..)| targets.iter().any(|it| it == target))
    }

    pub fn default_target(&self) -> Option<String> {
        let mut targets = self.rules().flat_map(|(targets, ..)| targets);
        let first = targets.find(|it| !it.starts_with('.') && !it.contains('%'));
        self.value(".DEFAULT_GOAL").or_else(|| first.map(|it| self.expand(it)))
    }

    fn value(&self, wanted: &str) -> Option<String> {
        self.entries.iter().fold(None, |known, entry| match &entry.statement {
            Statement::Variable { name, operator, value } if name == wanted => {
                match (known, operator) {
                    (Some(known), '+') => Some(format!("{known} {value}")),
                    (Some(known), '?') => Some(known),
                    _ => Some(value.clone()),
                }
            }
            _ => known,
        })
    }

    /// `text` with the values of its variables. What only a run can tell becomes a shell variable.
    pub fn expand(&self, text: &str) -> String {
        let mut expanded = String::new();
        let mut rest = text.to_owned();
        for _ in 0..MAX_EXPANSIONS {
            let Some((reference, name)) = self.first_reference(&rest) else { break };
            expanded += &rest[..reference.start];
            let value = match name {
                "$" => Err("$"),
                "MAKE" => Err("make"),
                "CURDIR" | "justfile_directory()" => Err("$PWD"),
                _ if name.contains([' ', '(', ':']) || name.len() == 1 => {
                    self.value(name).ok_or("${UNKNOWN}")
                }
                "CC" | "CXX" => self.value(name).ok_or("cc"),
                "RM" => Err("rm"),
                _ => self.value(name).ok_or(""),
            };
            expanded += value.as_ref().err().unwrap_or(&"");
            rest.replace_range(..reference.end, &value.unwrap_or_default());
            if rest.len() > MAX_EXPANDED_BYTES {
                break;
            }
        }
        expanded + &rest
    }

    /// Where the first reference to a variable is in `text`, and the variable's name.
    fn first_reference<'t>(&self, text: &'t str) -> Option<(Range<usize>, &'t str)> {
        if self.dialect == Dialect::Just {
            let start = text.find("{{")?;
            let end = start + text[start..].find("}}")?;
            return Some((start..end + 2, text[start + 2..end].trim()));
        }
        let start = text.find('$')?;
        let rest = &text[start + 1..];
        let first = rest.chars().next()?;
        if !matches!(first, '(' | '{') {
            return Some((start..start + 1 + first.len_utf8(), &rest[..first.len_utf8()]));
        }
        let mut depth = 0;
        let end = rest.bytes().position(|byte| {
            depth +=
                i32::from(matches!(byte, b'(' | b'{')) - i32::from(matches!(byte, b')' | b'}'));
            depth == 0
        })?;
        Some((start..start + end + 2, &rest[1..end]))
    }
}
