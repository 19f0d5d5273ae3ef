//! Runs a check's command once, and reads what its test runners report.

use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use tenter_client::shell::ShellEnvironment;
use tenter_process::{Ending, Job, ScratchFolder};
use tenter_text::{Redacted, redact_lightly};
use tenter_toolchains::{Disk, Reader, is_routine_line, route};
use tenter_verify::Run;

/// Leaves room for the rest of a message of 2 KB.
const OUTPUT_BYTES: usize = 1600;

/// How runs of the check are made, and who watches them.
pub struct Runner<'a> {
    /// The variables that the commands get.
    pub environment: &'a ShellEnvironment,
    /// The longest that one run may take.
    pub limit: Duration,
    /// Asked many times a second whether to give the run up.
    pub is_cancelled: &'a mut dyn FnMut() -> bool,
    /// Shown each line of a run on the user's own files.
    pub show: &'a mut dyn FnMut(&[u8]),
}

/// A command and where it runs.
#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    pub command: &'a str,
    pub root: &'a Path,
    pub folder: &'a str,
    /// The user's work tree, if `root` is a scratch copy of it.
    pub copied_from: Option<&'a Path>,
}

impl Runner<'_> {
    /// `None` if the run was given up.
    pub(super) fn run(
        &mut self,
        Place { command, root, folder, copied_from }: Place,
    ) -> Result<Option<Run>> {
        let mut variables = self.environment.added();
        if let Some(real_root) = copied_from {
            let inherited = |name: &str| self.environment.get(name);
            variables.extend(tenter_toolchains::scratch_environment(
                real_root, root, folder, &inherited,
            ));
        }
        let reports =
            if copied_from.is_some() { ScratchFolder::new() } else { ScratchFolder::small() }?;
        let mut reader =
            Reader::new(reports.path(), root, folder, &route(command, folder, &Disk(root)));
        let inherited = |name: &str| {
            let set = variables.iter().rfind(|(set, _)| set == name);
            set.map(|(_, value)| value.clone()).or_else(|| self.environment.get(name))
        };
        let for_reports = reader.environment(&inherited);
        variables.extend(for_reports);

        let reports_path = reports.path().to_string_lossy();
        let job =
            Job { script: command, arguments: &[], folder: &root.join(folder), limit: self.limit };
        let (ending, output) = job.run_with(&variables, &mut *self.is_cancelled, |line| {
            reader.line(line);
            let text = String::from_utf8_lossy(line);
            // A runner says where it has written the report that Tenter asked for.
            let is_for_tenter = text.contains(&*reports_path);
            if copied_from.is_none() && !is_for_tenter {
                (self.show)(line);
            }
            !is_for_tenter && !is_routine_line(&text)
        })?;
        let mut run = Run {
            exit_code: match ending {
                Ending::Abandoned => return Ok(None),
                Ending::Exited(status) => status.code(),
                Ending::TimedOut(_) => None,
            },
            error: ending.failure().map(|failure| Redacted::new(&failure, 60)),
            output: Redacted::default(),
            reports: reader.finish(),
        };
        // A test's parameters are part of its id, and may hold anything.
        let tests = run.reports.iter_mut().flat_map(|report| &mut report.tests);
        for test in tests.filter(|test| !test.id.ends_with(&test.name) || test.id.contains(' ')) {
            test.id = redact_lightly(&test.id).into_owned();
        }
        if !run.is_pass() {
            run.output = Redacted::lightly(&output.excerpt(OUTPUT_BYTES), OUTPUT_BYTES);
        }
        Ok(Some(run))
    }
}
