//! Puts the parts of a TOML, INI or XML manifest that steer tests back as they were.

use std::ops::Range;

use quick_xml::events::Event;
use toml::{Table, Value};

use crate::Version;
use crate::files::fits_any;
use crate::versions::Change;

/// A TOML file at the start and now.
pub(crate) struct TomlChange {
    pub start: Table,
    pub now: Table,
    original: Table,
}

impl TomlChange {
    /// The starting version that `restore` makes. A file that does not parse goes back whole.
    pub fn version(change: &Change, restore: impl FnOnce(&mut Self)) -> Version {
        let (Ok(start), Ok(now)) = (change.start.parse(), change.now.parse::<Table>()) else {
            return change.undone();
        };
        let mut toml = Self { start, original: now.clone(), now };
        restore(&mut toml);
        if toml.now == toml.original {
            return Version::Current;
        }
        toml::to_string(&toml.now)
            .map_or_else(|_| change.undone(), |it| Version::Content(it.into()))
    }

    /// Puts back the blank-separated, dotted `keys`. A part `*` stands for every key.
    pub fn restore(&mut self, keys: &str) {
        for key in keys.split_ascii_whitespace() {
            restore_key(&self.start, &mut self.now, key);
        }
    }
}

fn restore_key(start: &Table, now: &mut Table, key: &str) {
    let Some((first, rest)) = key.split_once('.') else {
        match start.get(key) {
            Some(value) => now.insert(key.to_owned(), value.clone()),
            None => now.remove(key),
        };
        return;
    };
    let all = start.keys().chain(now.keys());
    let names: Vec<_> = all.filter(|name| first == "*" || *name == first).cloned().collect();
    for name in names {
        let table = |outer: &Table| outer.get(&name).and_then(Value::as_table).cloned();
        let before = table(now).unwrap_or_default();
        let mut after = before.clone();
        restore_key(&table(start).unwrap_or_default(), &mut after, rest);
        if after != before {
            now.insert(name, Value::Table(after));
        }
    }
}

/// The value at the dotted `key`.
pub(crate) fn toml_value<'a>(table: &'a Table, key: &str) -> Option<&'a Value> {
    let (first, rest) = key.split_once('.').unwrap_or((key, ""));
    rest.split_terminator('.').try_fold(table.get(first)?, |value, part| value.get(part))
}

/// The strings in the array at the dotted `key`.
pub(crate) fn toml_strings<'a>(table: &'a Table, key: &str) -> Vec<&'a str> {
    let items = toml_value(table, key).and_then(Value::as_array).into_iter().flatten();
    items.filter_map(Value::as_str).collect()
}

/// The sections of an INI file: their names, and where they are.
pub(crate) fn ini_sections(text: &str) -> Vec<(&str, Range<usize>)> {
    let mut sections: Vec<(&str, Range<usize>)> = Vec::new();
    let mut end = 0;
    for line in text.split_inclusive('\n') {
        if let Some((name, _)) = line.strip_prefix('[').and_then(|it| it.split_once(']')) {
            sections.push((name.trim(), end..end));
        }
        end += line.len();
        if let Some((_, range)) = sections.last_mut() {
            range.end = end;
        }
    }
    sections
}

/// The INI file with its sections that fit `patterns` put back.
pub(crate) fn with_starting_sections(change: &Change, patterns: &str) -> Version {
    change.with_starting_pieces(|text| {
        let sections = ini_sections(text).into_iter().filter(|(name, _)| fits_any(patterns, name));
        let words =
            |range: &Range<usize>| text[range.clone()].split_whitespace().collect::<Vec<_>>();
        sections.map(|(_, range)| (words(&range).join(" "), range)).collect()
    })
}

/// An element of an XML file.
pub(crate) struct Element<'a> {
    /// Its name, after those of the elements around it, as in `project/build/plugins`.
    pub path: String,
    pub text: &'a str,
    pub range: Range<usize>,
}

impl Element<'_> {
    pub fn name(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or_default()
    }
}

/// The elements of `text`, in the order in which they end.
fn xml_elements(text: &str) -> Option<Vec<Element<'_>>> {
    const MAX_DEPTH: usize = 40;
    let mut reader = quick_xml::Reader::from_str(text);
    let mut open: Vec<(String, usize)> = Vec::new();
    let mut elements = Vec::new();
    while open.len() < MAX_DEPTH {
        let before = usize::try_from(reader.buffer_position()).ok()?;
        let event = reader.read_event().ok()?;
        if let Event::Start(tag) | Event::Empty(tag) = &event {
            let outer = open.last().map_or("", |(path, _)| path);
            let path = crate::files::join(outer, &String::from_utf8_lossy(tag.name().as_ref()));
            open.push((path, before));
        }
        match event {
            Event::End(_) | Event::Empty(_) => {
                let (path, start) = open.pop()?;
                let range = start..usize::try_from(reader.buffer_position()).ok()?;
                elements.push(Element { path, text: text.get(range.clone())?, range });
            }
            Event::Eof => return Some(elements),
            _ => {}
        }
    }
    None
}

/// The XML file with the elements for which `steers` holds put back. They must not nest.
pub(crate) fn with_starting_elements(change: &Change, steers: fn(&Element) -> bool) -> Version {
    let (Some(start), Some(now)) = (xml_elements(&change.start), xml_elements(&change.now)) else {
        return change.undone();
    };
    let words = |all: &[Element]| -> Vec<String> {
        let steering = all.iter().filter(|it| steers(it));
        steering
            .map(|it| it.path.clone() + &it.text.split_whitespace().collect::<String>())
            .collect()
    };
    if words(&start) == words(&now) {
        return Version::Current;
    }
    let removed = now.iter().filter(|it| steers(it)).map(|it| (it.range.clone(), String::new()));
    let mut edits: Vec<_> = removed.collect();
    for element in start.iter().filter(|it| steers(it)) {
        // An element can go back only where it is plain which one held it.
        let is_parent = |it: &&Element| it.path == crate::files::parent(&element.path);
        let parents: Vec<_> = now.iter().filter(is_parent).take(2).collect();
        let [parent] = parents[..] else { return change.undone() };
        let Some(end_tag) = parent.text.rfind("</") else { return change.undone() };
        let position = parent.range.start + end_tag;
        edits.push((position..position, element.text.to_owned()));
    }
    change.edited(edits)
}
