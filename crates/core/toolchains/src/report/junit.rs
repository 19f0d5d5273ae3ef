//! Reads reports in the XML format of `JUnit`.

use std::path::Path;

use quick_xml::events::{BytesStart, Event};

use crate::Status;

/// One report file.
#[derive(Default)]
pub(crate) struct Suite {
    /// When it began, in a form that sorts by time.
    pub timestamp: String,
    pub cases: Vec<Case>,
    /// Whether the file is whole.
    pub is_complete: bool,
}

pub(crate) struct Case {
    pub class: String,
    pub name: String,
    pub status: Status,
}

pub(crate) fn read(path: &Path) -> Option<Suite> {
    if !path.is_file() {
        return None;
    }
    let mut reader = quick_xml::Reader::from_file(path).ok()?;
    reader.config_mut().expand_empty_elements = true;
    let mut suite = Suite::default();
    let mut buffer = Vec::new();
    let mut depth = 0_usize;
    let mut is_in_case = false;
    loop {
        buffer.clear();
        match reader.read_event_into(&mut buffer) {
            Ok(Event::Start(tag)) => {
                depth += 1;
                is_in_case |= tag.name().as_ref() == b"testcase";
                suite.enter(&tag, is_in_case);
            }
            Ok(Event::End(tag)) => {
                depth = depth.saturating_sub(1);
                is_in_case &= tag.name().as_ref() != b"testcase";
                suite.is_complete = depth == 0;
            }
            Ok(Event::Eof) | Err(_) => return Some(suite),
            Ok(_) => {}
        }
    }
}

impl Suite {
    fn enter(&mut self, tag: &BytesStart, is_in_case: bool) {
        let attribute = |name: &str| {
            let value = tag.try_get_attribute(name).ok().flatten();
            value.and_then(|it| Some(it.unescape_value().ok()?.into_owned())).unwrap_or_default()
        };
        match (tag.name().as_ref(), self.cases.last_mut()) {
            (b"testsuite", _) => self.timestamp = attribute("timestamp"),
            (b"testcase", _) => self.cases.push(Case {
                class: attribute("classname"),
                name: attribute("name"),
                status: Status::Passed,
            }),
            (b"failure" | b"error", Some(case)) if is_in_case => case.status = Status::Failed,
            (b"skipped", Some(case)) if is_in_case && case.status == Status::Passed => {
                case.status = Status::Skipped;
            }
            _ => {}
        }
    }
}
