//! What a script, target or task is for, going by its conventional name.

use tenter_text::listed;

use crate::Purpose;

const NAMES: [(Purpose, &str); 3] = [
    (Purpose::Test, "test tests t check verify"),
    (Purpose::Build, "build all compile assemble package"),
    (
        Purpose::Lint,
        "lint clippy vet typecheck type-check check-types check:types fmt-check \
        fmt:check format-check format:check",
    ),
];

/// What may follow a name, as in `test:unit`. Others, such as `lint:fix`, may do anything.
const VARIANTS: &str = "unit integration e2e all ci coverage cov check types js ts css prod";

/// A task that may accompany others.
pub(crate) const PREPARATION: &str = "clean";

pub(crate) fn purpose(task: &str) -> Option<Purpose> {
    let named = |name| NAMES.iter().find(|(_, names)| listed(names, name)).map(|(it, _)| *it);
    named(task).or_else(|| {
        let (name, variant) = task.split_once([':', '-', '_'])?;
        named(name).filter(|_| listed(VARIANTS, variant))
    })
}

/// Whether `task` is what a project calls the task that runs all its tests.
pub(crate) fn is_usual_test_task(task: &str) -> bool {
    listed("test tests check", task)
}

/// Whether `task` is named as one that a check may go through.
pub(crate) fn is_checking(task: &str) -> bool {
    let first_word = task.split([':', '-', '_']).next().unwrap_or(task);
    listed("test tests check verify validate ci e2e spec coverage lint typecheck", first_word)
}
