//! Reads the output of `cargo test`.

use super::project::{module_file, named_packages};
use crate::files::Folder;
use crate::report::{Counts, Parser, Run, number_before};
use crate::{Disk, Status, Test, TestReport};

/// A test binary, as Cargo announces it.
#[derive(Clone, Default)]
struct Target {
    name: String,
    /// Its root file within its package. Examples in documentation have none.
    root_file: String,
}

/// The output of one test binary.
#[derive(Default)]
struct Block {
    target: Target,
    /// How many tests it announced.
    planned: u32,
    tests: Vec<(String, Status)>,
    is_listing_failures: bool,
    summary: Option<Counts>,
    /// The blocks that began and ended within it: a test printed them, unless it never ends.
    inner: Vec<Block>,
}

#[derive(Default)]
pub(super) struct Libtest {
    target: Target,
    open: Vec<Block>,
    closed: Vec<Block>,
    /// The targets that could not be compiled.
    broken: Vec<String>,
    /// Whether the last binary that ended announced itself, and no other has since.
    follows_block: bool,
    stopped_early: bool,
}

/// Tests that print runs within runs go no deeper.
const MAX_OPEN_BLOCKS: usize = 64;

impl Parser for Libtest {
    fn line(&mut self, line: &str, _: &Run) {
        if let Some(summary) = line.strip_prefix("test result: ") {
            self.close(summary);
        } else if let Some(test) = line.strip_prefix("test ") {
            // A binary that exits within a test leaves that line open for Cargo's next one.
            let announcement =
                ["     Running ", "   Doc-tests "].iter().find_map(|it| test.find(it));
            match announcement {
                Some(position) => self.read_target(&test[position..]),
                None => self.note(test),
            }
        } else if let Some(count) = line.strip_prefix("running ") {
            self.begin(count);
        } else if line.starts_with("     Running ") || line.starts_with("   Doc-tests ") {
            self.read_target(line);
        } else if let Some(block) = self.open.last_mut() {
            block.read_failures(line);
        } else if let Some(error) = line.strip_prefix("error: ") {
            self.read_error(error);
        }
    }

    fn finish(&mut self, run: &Run) -> Vec<TestReport> {
        let mut blocks = std::mem::take(&mut self.closed);
        for mut unended in self.open.drain(..) {
            blocks.append(&mut unended.inner);
            blocks.push(unended);
        }
        let disk = Disk(&run.root);
        let known = if blocks.is_empty() { Vec::new() } else { named_packages(&disk, run) };
        let mut reports: Vec<_> = blocks.into_iter().map(|it| it.report(&known, run)).collect();
        if run.is_on_route() && !self.broken.is_empty() {
            let broken = self.broken.iter().map(|name| Test::new(name, name, Status::Failed));
            reports.push(TestReport::of(broken.collect()));
        }
        if let Some(last) = reports.last_mut() {
            last.stopped_early = self.stopped_early;
        }
        reports
    }
}

impl Libtest {
    fn read_target(&mut self, line: &str) {
        self.follows_block = false;
        let announced = line.trim_start().split_once(' ').map_or("", |(_, announced)| announced);
        let (file, binary) = announced.split_once(" (").unwrap_or(("", announced));
        let binary = binary.rsplit(['/', '\\']).next().unwrap_or(binary);
        self.target = Target {
            name: binary.rsplit_once('-').map_or(binary, |(name, _)| name).to_owned(),
            root_file: file.trim_start_matches("unittests ").replace('\\', "/"),
        };
    }

    fn begin(&mut self, count: &str) {
        let count = count.strip_suffix(" tests").or_else(|| count.strip_suffix(" test"));
        if let Some(planned) = count.and_then(|it| it.parse().ok())
            && self.open.len() < MAX_OPEN_BLOCKS
        {
            self.open.push(Block { target: self.target.clone(), planned, ..Block::default() });
        }
    }

    fn note(&mut self, line: &str) {
        let Some((name, outcome)) = line.split_once(" ...") else { return };
        let Some(block) = self.open.last_mut() else { return };
        // Without capture, a test's output comes before its outcome. The failures are listed later.
        let status = match outcome.trim_start() {
            "FAILED" => Status::Failed,
            outcome if outcome == "ignored" || outcome.starts_with("ignored, ") => Status::Skipped,
            _ => Status::Passed,
        };
        let suffixes = [" - should panic", " - compile fail", " - compile"];
        let name = suffixes.iter().find_map(|it| name.strip_suffix(it)).unwrap_or(name);
        block.tests.push((name.to_owned(), status));
    }

    fn close(&mut self, summary: &str) {
        let counts = Counts {
            passed: number_before(summary, "passed measured"),
            failed: number_before(summary, "failed"),
            skipped: number_before(summary, "ignored"),
            filtered: number_before(summary, "filtered"),
        };
        let total = number_before(summary, "passed measured failed ignored");
        if let Some(position) = self.open.iter().rposition(|block| block.planned == total) {
            let mut block = self.open.drain(position..).next().unwrap_or_default();
            block.summary = Some(counts);
            block.inner.clear();
            self.follows_block = true;
            self.open.last_mut().map_or(&mut self.closed, |outer| &mut outer.inner).push(block);
        } else if self.open.is_empty() {
            match self.closed.last_mut() {
                // The summary that closed it was printed by one of its tests.
                Some(block) if self.follows_block && block.planned == total => {
                    block.summary = Some(counts);
                }
                _ => self.closed.push(Block { summary: Some(counts), ..Block::default() }),
            }
        }
    }

    fn read_error(&mut self, error: &str) {
        if let Some(target) = error.strip_prefix("could not compile ") {
            self.broken.push(target.split(" due to ").next().unwrap_or(target).replace('`', ""));
        } else if error.starts_with("test failed, to rerun") {
            self.stopped_early = true;
        } else if error.ends_with(" targets failed:") || error.ends_with(" target failed:") {
            self.stopped_early = false;
        }
    }
}

impl Block {
    fn read_failures(&mut self, line: &str) {
        match line.strip_prefix("    ") {
            Some(name) if self.is_listing_failures => {
                match self.tests.iter_mut().find(|(known, _)| known == name) {
                    Some((_, status)) => *status = Status::Failed,
                    None => self.tests.push((name.to_owned(), Status::Failed)),
                }
            }
            _ => self.is_listing_failures = line == "failures:",
        }
    }

    fn report(mut self, packages: &[(Option<String>, Folder)], run: &Run) -> TestReport {
        let Target { name: target, root_file } = &self.target;
        let holders =
            || packages.iter().filter(|(_, it)| !root_file.is_empty() && it.holds(root_file));
        let named = holders().find(|(name, _)| name.as_ref() == Some(target));
        let only = if holders().count() == 1 { holders().next() } else { None };
        let package = named.or(only).map(|(_, package)| package);
        // The examples of one item are told apart by their order, since their lines move.
        self.tests.sort_by_cached_key(|(name, _)| {
            let (item, line) = name.split_once(" (line ").unwrap_or((name, ""));
            (item.to_owned(), crate::report::number_after(line, ""))
        });
        let tests = self.tests.iter().map(|(name, status)| {
            let (name, file) = match name.split_once(" (line ") {
                Some((item, _)) => (
                    item.trim_end_matches([' ', '-']),
                    item.split(" - ").next().and_then(|it| run.locate(it)),
                ),
                None => (name.as_str(), package.map(|it| module_file(it, root_file, name))),
            };
            let own_target = if root_file.starts_with("tests/") { "" } else { target };
            let id = [own_target, root_file, name].into_iter().filter(|it| !it.is_empty());
            let id = id.collect::<Vec<_>>().join(" ");
            Test { file, ..Test::new(id, name.rsplit([':', ' ']).next().unwrap_or(name), *status) }
        });
        match self.summary {
            Some(counts) => counts.report(tests.collect()),
            None => TestReport::cut_short(tests.collect()),
        }
    }
}
