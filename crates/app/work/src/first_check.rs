//! The check in the first worktree, before any model is called.

use std::fs;
use std::path::Path;

use anyhow::{Result, bail, ensure};
use tenter_process::Job;
use tenter_toolchains::installation::{PRINT_MODULE_PATH, lacks_packages};
use tenter_toolchains::{Ecosystem, is_dependency_folder};
use tenter_verify::{Part, Run};
use tenter_worktree::{mentions_of, resolve};

use crate::assignment::name_of;
use crate::packages::packages;
use crate::shared::{Shared, Tip};
use crate::worktrees::{Worktree, entries};

const REMEDY: &str = "A worktree has the committed files and a copy of your installed packages; \
                      `work.setup` can give it more";

/// Runs the plan's check where the run starts. It is an error if the check cannot run, or would
/// test the user's checkout. `None` if the run stops meanwhile.
pub(crate) fn first_check(shared: &Shared) -> Result<Option<Tip>> {
    let assignment = shared.assignment;
    let commit = assignment.branch.start.clone();
    let Some(worktree) = Worktree::take(shared, &commit)? else { return Ok(None) };
    let root = &worktree.git.root;
    for part in assignment.parts.iter().chain(assignment.own_checks.iter().flatten()) {
        if let Some(place) = names_checkout(shared, root, part) {
            bail!(
                "{} would test your checkout and not a task's worktree: {place} names {}. Use a relative path",
                name_of(part),
                shared.checkout.display()
            );
        }
        let is_uncommitted =
            |script: &&String| shared.checkout.join(script).exists() && !root.join(script).exists();
        if let Some(script) = part.route.scripts.iter().find(is_uncommitted) {
            bail!("{} cannot run in a worktree, because {script} is not committed", name_of(part));
        }
    }
    if let Some(way) = way_into_checkout(shared, &worktree)? {
        bail!("the check would test your checkout and not a task's worktree: {way}. {REMEDY}");
    }
    let mut runs = Vec::new();
    for part in &assignment.parts {
        let run =
            shared.with_runner(&worktree.environment, |runner| runner.run_part(root, part))?;
        let Some(run) = run else { return Ok(None) };
        let failure = run.failure().unwrap_or_default();
        ensure!(
            has_started(root, part, &run),
            "{} cannot run in a worktree ({failure}). {REMEDY}. Its output:\n{}",
            name_of(part),
            run.output
        );
        runs.push(run);
    }
    worktree.put_away(shared)?;
    Ok(Some(Tip { commit, runs }))
}

/// Whether the check got as far as the project's own code.
fn has_started(root: &Path, part: &Part, run: &Run) -> bool {
    let lacks_packages =
        run.passed() == 0 && lacks_packages(&run.output, &part.command, &root.join(&part.folder));
    run.has_answered() && !lacks_packages
}

/// The command or the script that names the user's checkout, other than for its packages.
fn names_checkout(shared: &Shared, root: &Path, part: &Part) -> Option<String> {
    let checkout = shared.checkout.to_string_lossy();
    let names_it = |text: &str| {
        mentions_of(text, &checkout).any(|at| {
            let path = text[at..].split([':', '"', '\'', '\n']).next().unwrap_or_default();
            let inside = text[at + checkout.len()..]
                .split(|c: char| c.is_whitespace() || "\"':".contains(c))
                .next();
            !Path::new(path).starts_with(root)
                && !inside.unwrap_or_default().split('/').any(is_dependency_folder)
        })
    };
    let mut scripts = part.route.scripts.iter();
    let script = scripts
        .find(|script| fs::read_to_string(root.join(script)).is_ok_and(|text| names_it(&text)));
    if names_it(&part.command) { Some("the command".into()) } else { script.cloned() }
}

/// A link or a module path that leads from `worktree` to the user's own code.
fn way_into_checkout(shared: &Shared, worktree: &Worktree) -> Result<Option<String>> {
    let root = &worktree.git.root;
    let twin = |path: &Path| {
        let real = resolve(path);
        let inside = real.strip_prefix(&shared.checkout).ok()?;
        let is_package = inside.iter().any(|name| is_dependency_folder(&name.to_string_lossy()));
        let is_provided =
            is_package || shared.assignment.installed.ignores(&inside.to_string_lossy());
        (!real.starts_with(root) && !is_provided).then(|| root.join(inside))
    };
    let mut links = entries(root).chain(packages(shared, root)).filter(|path| path.is_symlink());
    if let Some(link) = links.find(|link| twin(link).is_some()) {
        return Ok(Some(format!(
            "{} leads to {}",
            link.strip_prefix(root)?.display(),
            resolve(&link).display()
        )));
    }

    let uses_python = |part: &&Part| {
        part.route.runners.contains(&Ecosystem::Python) && !part.route.programs.is_empty()
    };
    let Some(part) = shared.assignment.parts.iter().find(uses_python) else { return Ok(None) };
    let mut module_path = Vec::new();
    let job = Job {
        script: PRINT_MODULE_PATH,
        arguments: &[],
        folder: &root.join(&part.folder),
        limit: shared.check_limit,
    };
    job.run_with(
        &worktree.environment.added(),
        || shared.must_stop_checks(),
        |line| {
            module_path.push(resolve(Path::new(String::from_utf8_lossy(line).trim_end())));
            false
        },
    )?;
    let comes_first = |(index, path): &(usize, &std::path::PathBuf)| {
        twin(path).is_some_and(|own| !module_path[..*index].contains(&own))
    };
    Ok(module_path
        .iter()
        .enumerate()
        .find(comes_first)
        .map(|(_, path)| format!("Python imports from {}", path.display())))
}
