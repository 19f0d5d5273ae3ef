//! Hands each line of a run to the parsers of the runners that it may start.

use std::borrow::Cow;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::ecosystems::TOOLCHAINS;
use crate::files::{ancestors, join, relative_to};
use crate::scratch::Inherited;
use crate::{Disk, Ecosystem, Files, Route, TestReport};

/// No line of a report is longer.
const MAX_LINE_BYTES: usize = 16 << 10;
const ESCAPE: u8 = 0x1b;

/// The way in which one runner reports.
pub(crate) struct Format {
    /// The name by which routes and reports know the runner.
    pub runner: &'static str,
    pub parser: fn() -> Box<dyn Parser>,
    /// Variables, with values, that make the runner list each test, unless the user sets them.
    pub defaults: &'static [(&'static str, &'static str)],
    /// Whether a line only says that a test began or passed.
    pub is_routine: fn(&str) -> bool,
}

impl Format {
    pub const fn new(runner: &'static str, parser: fn() -> Box<dyn Parser>) -> Self {
        Self { runner, parser, defaults: &[], is_routine: |_| false }
    }
}

/// Reads what one runner reports during one run of a check.
pub(crate) trait Parser: Send {
    /// The variables that make the runner report each test.
    fn environment(&self, _run: &Run, _inherited: Inherited) -> Vec<(String, String)> {
        Vec::new()
    }

    /// Takes a line without colours and without its end.
    fn line(&mut self, line: &str, run: &Run);

    /// One report for each time that the runner began.
    fn finish(&mut self, run: &Run) -> Vec<TestReport>;
}

/// One run of a check, as the parser of one runner sees it.
#[derive(Clone)]
pub(crate) struct Run {
    pub runner: &'static str,
    pub temporary: PathBuf,
    pub root: PathBuf,
    pub folder: String,
    pub route: Route,
    pub started: SystemTime,
}

impl Run {
    /// How often the route starts the runner, if it does, and never in a loop.
    pub fn start_count(&self) -> Option<usize> {
        let starts: Vec<_> = self.route.starts_of(self.runner).collect();
        (!starts.is_empty() && starts.iter().all(|start| !start.repeats)).then_some(starts.len())
    }

    /// Whether the runner starts just once, so that any summary but the last was printed by a test.
    pub fn is_single(&self) -> bool {
        self.start_count() == Some(1) && !self.route.details.is_opaque
    }

    /// Whether the route is known to start the runner.
    pub fn is_on_route(&self) -> bool {
        self.route.starts_of(self.runner).next().is_some()
    }

    /// Whether `matches` holds for an argument that the route gives the runner.
    pub fn has_argument(&self, matches: impl Fn(&str) -> bool) -> bool {
        self.route.starts_of(self.runner).flat_map(|start| &start.arguments).any(|it| matches(it))
    }

    /// The path of the Python module or other file that the longest start of `dotted` names, and
    /// the rest of `dotted`.
    pub fn locate_module<'d>(&self, dotted: &'d str, extension: &str) -> Option<(String, &'d str)> {
        let ends = [dotted.len()].into_iter().chain(dotted.rmatch_indices('.').map(|(end, _)| end));
        let mut candidates = ends.map(|end| dotted.split_at(end));
        candidates.find_map(|(module, rest)| {
            Some((self.locate(&format!("{}.{extension}", module.replace('.', "/")))?, rest))
        })
    }

    pub fn is_piped(&self) -> bool {
        self.route.starts_of(self.runner).any(|start| start.is_piped)
    }

    /// The folders in which the runner may start.
    pub fn folders(&self) -> Vec<&str> {
        let starts = self.route.starts_of(self.runner).map(|start| start.folder.as_str());
        let mut folders: Vec<_> = starts.chain([self.folder.as_str()]).collect();
        folders.dedup();
        folders
    }

    /// The files that the route names as the value of one of the runner's `flags`.
    pub fn files_named_by(&self, flags: &[&str]) -> Vec<PathBuf> {
        let named = self.route.starts_of(self.runner).filter_map(|start| {
            let mut words = start.arguments.iter().flat_map(|word| word.splitn(2, '='));
            words.find(|word| flags.contains(word))?;
            Some(self.root.join(&start.folder).join(words.next()?))
        });
        named.collect()
    }

    /// Whether the file at `path` was written during this run.
    pub fn is_fresh(&self, path: &Path) -> bool {
        path.metadata().and_then(|it| it.modified()).is_ok_and(|time| time >= self.started)
    }

    /// The path in the tree of a file that the runner names, from its folder or one above.
    pub fn locate(&self, named: &str) -> Option<String> {
        let path = Path::new(named);
        if path.is_absolute() {
            let real_root = || self.root.canonicalize().ok();
            return relative_to(&self.root, path).or_else(|| relative_to(&real_root()?, path));
        }
        let folders = self.folders().into_iter().flat_map(ancestors);
        folders.map(|folder| join(folder, named)).find(|path| Disk(&self.root).exists(path))
    }

    /// Writes a file that the runner is to load, and gives its path.
    pub fn provide(&self, name: &str, content: &str) -> Option<String> {
        let path = self.temporary.join(name);
        std::fs::write(&path, content).ok()?;
        path.into_os_string().into_string().ok()
    }
}

struct Listener {
    ecosystem: Option<Ecosystem>,
    format: &'static Format,
    parser: Box<dyn Parser>,
    run: Run,
}

/// Reads which tests ran during one run of a check.
///
/// Make it before the run, add its [`environment`](Self::environment) to the command's, give it
/// every [`line`](Self::line) of the merged output, and [`finish`](Self::finish) after the end.
pub struct Reader {
    listeners: Vec<Listener>,
}

impl Reader {
    /// A reader for `route`, which runs in `folder` of the tree at `root`. Runners may write their
    /// reports into `temporary`, an empty folder outside the tree that is this run's alone.
    pub fn new(temporary: &Path, root: &Path, folder: &str, route: &Route) -> Self {
        let run = Run {
            runner: "",
            temporary: temporary.to_owned(),
            root: root.to_owned(),
            folder: join("", folder),
            route: route.clone(),
            started: SystemTime::now(),
        };
        // What looks like the report of a runner that cannot have started is a test's own output.
        let may_start = |format: &&Format| {
            route.details.is_opaque
                || route.details.starts.is_empty()
                || route.starts_of(format.runner).next().is_some()
        };
        let listeners = TOOLCHAINS.iter().flat_map(|toolchain| {
            toolchain.formats.iter().filter(may_start).map(|format| Listener {
                ecosystem: toolchain.ecosystem,
                format,
                parser: (format.parser)(),
                run: Run { runner: format.runner, ..run.clone() },
            })
        });
        Self { listeners: listeners.collect() }
    }

    /// The variables that ask runners to report each test. They extend the `inherited` ones.
    pub fn environment(&self, inherited: &dyn Fn(&str) -> Option<String>) -> Vec<(String, String)> {
        let each = self.listeners.iter().flat_map(|it| it.parser.environment(&it.run, inherited));
        let mut variables: Vec<_> = each.collect();
        variables.dedup();
        let started = self.listeners.iter().filter(|it| it.run.is_on_route());
        let defaults =
            started.flat_map(|it| it.format.defaults).filter(|(name, _)| inherited(name).is_none());
        variables.extend(defaults.map(|&(name, value)| (name.to_owned(), value.to_owned())));
        variables
    }

    /// Takes one line of the run's output, with or without its end.
    pub fn line(&mut self, line: &[u8]) {
        if line.len() > MAX_LINE_BYTES {
            return;
        }
        let line = without_control_codes(line);
        let Ok(line) = str::from_utf8(&line) else { return };
        for listener in &mut self.listeners {
            listener.parser.line(line, &listener.run);
        }
    }

    /// One report for each runner that began.
    pub fn finish(self) -> Vec<TestReport> {
        let mut uses: HashMap<String, u32> = HashMap::new();
        let reports = self.listeners.into_iter().filter_map(|mut listener| {
            let Listener { ecosystem, parser, run, .. } = &mut listener;
            let mut report = parser.finish(run).into_iter().reduce(TestReport::merged)?;
            report.ecosystem = *ecosystem;
            run.runner.clone_into(&mut report.runner);
            let root = run.root.to_string_lossy();
            for test in &mut report.tests {
                if run.root.is_absolute() && run.root.parent().is_some() {
                    test.id = test.id.replace(&*root, ".");
                }
                let count = uses.entry(test.id.clone()).or_default();
                *count += 1;
                if *count > 1 {
                    test.id = format!("{} #{count}", test.id);
                }
            }
            Some(report)
        });
        reports.collect()
    }
}

/// Whether a line of output only says that a test began or passed, and so is not worth showing.
pub fn is_routine_line(line: &str) -> bool {
    TOOLCHAINS.iter().flat_map(|it| it.formats).any(|format| (format.is_routine)(line))
}

/// What a terminal would leave of `line`.
fn without_control_codes(line: &[u8]) -> Cow<'_, [u8]> {
    let line = line.trim_ascii_end();
    if memchr::memchr2(ESCAPE, b'\r', line).is_none() {
        return Cow::Borrowed(line);
    }
    let mut plain = Vec::with_capacity(line.len());
    let mut bytes = line.iter().copied();
    while let Some(byte) = bytes.next() {
        match byte {
            b'\r' => plain.clear(),
            ESCAPE => match bytes.next() {
                Some(b'[') => drop(bytes.find(|it| (b'@'..=b'~').contains(it))),
                Some(b']') => drop(bytes.find(|it| matches!(it, b'\x07' | b'\\'))),
                Some(b'(') => drop(bytes.next()),
                _ => {}
            },
            _ => plain.push(byte),
        }
    }
    plain.truncate(plain.trim_ascii_end().len());
    Cow::Owned(plain)
}
