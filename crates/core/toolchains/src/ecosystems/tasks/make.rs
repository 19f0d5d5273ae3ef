//! make.

use tenter_text::listed;

use super::recipes::{Dialect, Recipes, Statement, parse};
use super::restore::starting_version;
use crate::commands::table::{Commands, Flags, NO_COMMANDS, Operands, PLAIN, Runner};
use crate::commands::tasks::is_usual_test_task;
use crate::files::{FilePath, Folder};
use crate::route::{Call, Manner, Walk};
use crate::toolchain::{BLANK, Toolchain};
use crate::{Detected, Role};

pub(crate) const TOOLCHAIN: Toolchain = Toolchain {
    variables: "MAKEFLAGS GNUMAKEFLAGS MAKEFILES",
    detect,
    follow,
    role: |file| is_makefile(file).then_some(Role::Manifest),
    starting_version: |change| {
        is_makefile(&change.file).then(|| starting_version(change, Dialect::Make))
    },
    ..BLANK
};

pub(crate) const COMMANDS: Commands = Commands {
    runners: &[Runner {
        programs: "make gmake",
        flags: Flags {
            whole: &["-j=# --jobs=# -s --silent -k --keep-going -B --no-print-directory"],
            partial: "-n --dry-run -i --ignore-errors",
        },
        operands: Operands::Tasks,
        ..PLAIN
    }],
    ..NO_COMMANDS
};

/// In the order in which make looks for them.
const MAKEFILES: &str = "GNUmakefile makefile Makefile";
const MAX_INCLUDES: usize = 30;
const MAX_TARGETS: usize = 200;

fn is_makefile(file: &FilePath) -> bool {
    matches!(file.name, "GNUmakefile" | "makefile" | "Makefile") || file.extension == "mk"
}

fn detect(folder: &Folder) -> Vec<Detected> {
    let Some(name) = folder.first(MAKEFILES) else { return Vec::new() };
    let (recipes, _) = load(folder, name, Dialect::Make);
    let target = ["test", "check", "tests"].into_iter().find(|it| recipes.has_target(it));
    target.map(|target| folder.tested_by(None, &format!("make {target}"))).unwrap_or_default()
}

/// The recipes of the file `name` with those that it includes, and the paths of all those files.
pub(super) fn load(folder: &Folder, name: &str, dialect: Dialect) -> (Recipes, Vec<String>) {
    let mut recipes = Recipes::new(&folder.read(name).unwrap_or_default(), dialect);
    let mut paths = vec![folder.path_of(name)];
    let mut position = 0;
    while let Some(entry) = recipes.entries.get(position) {
        position += 1;
        let Statement::Directive(line) = &entry.statement else { continue };
        let Some((keyword, names)) = line.split_once(' ') else { continue };
        if !listed("include -include sinclude import import?", keyword) {
            continue;
        }
        let names = recipes.expand(names);
        let names = names.split_whitespace().map(|name| name.trim_matches(['"', '\'']));
        for path in names.flat_map(|name| folder.expand(name)).map(|file| file.path) {
            let is_wanted = paths.len() < MAX_INCLUDES
                && !paths.contains(&path)
                && FilePath::new(&path).extension != "d";
            if is_wanted && let Some(text) = folder.read_from_root(&path) {
                recipes.entries.splice(position..position, parse(&text, dialect));
                paths.push(path);
            }
        }
    }
    (recipes, paths)
}

fn follow(call: &Call, walk: &mut Walk) -> bool {
    if !call.is("make gmake") {
        return false;
    }
    let call = &call.moved_by("-C --directory");
    let arguments = call.arguments("-C --directory -f --file -I -o -W");
    let named = arguments.values("-f --file").last().map(|word| word.text.as_str());
    let Some(name) = named.or_else(|| call.folder.first(MAKEFILES)) else { return false };
    let (mut recipes, paths) = load(&call.folder, name, Dialect::Make);
    let mut targets = Vec::new();
    for operand in arguments.operands.iter().filter(|it| it.text.parse::<u32>().is_err()) {
        if operand.as_assignment().is_some() {
            walk.narrow_if(call, true);
            walk.alter_build_if(call, true);
            recipes.entries.extend(parse(&operand.text, Dialect::Make));
        } else {
            targets.push(operand.text.clone());
        }
    }
    walk.narrow_if(call, arguments.has("-n --dry-run -i --ignore-errors -q -t"));
    follow_targets(call, &recipes, &paths, targets, walk);
    true
}

/// Follows the recipes of `targets`, or of the default one, and of all that they need.
pub(super) fn follow_targets(
    call: &Call,
    recipes: &Recipes,
    paths: &[String],
    mut targets: Vec<String>,
    walk: &mut Walk,
) {
    if targets.is_empty() {
        targets.extend(recipes.default_target());
    }
    let is_usual = targets.iter().any(|target| is_usual_test_task(target));
    let is_conditional = recipes.entries.iter().any(
        |entry| matches!(&entry.statement, Statement::Directive(line) if line.starts_with("else")),
    );
    let manner = Manner {
        is_usual: call.manner.is_usual || is_usual,
        is_sure: call.manner.is_sure && !is_conditional,
        ..call.manner
    };
    let rules: Vec<_> = recipes
        .rules()
        .map(|(names, prerequisites, recipe)| {
            (recipes.expand(&names.join(" ")), prerequisites, recipe)
        })
        .collect();
    let mut position = 0;
    while let Some(target) = targets.get(position).cloned() {
        position += 1;
        for (_, prerequisites, recipe) in rules.iter().filter(|(names, ..)| listed(names, &target))
        {
            for path in paths {
                walk.part(path, &target);
            }
            for prerequisite in recipes.expand(prerequisites).split([' ', '(', ')']) {
                if targets.len() < MAX_TARGETS && !targets.iter().any(|it| it == prerequisite) {
                    targets.push(prerequisite.to_owned());
                }
            }
            let is_one_script = recipe.first().is_some_and(|line| line.starts_with("#!"));
            let lines = if is_one_script { &[recipe.join("\n")] } else { *recipe };
            for line in lines {
                let line = recipes.expand(&line.replace("$@", &target));
                walk.line(line.trim_start_matches(['@', '-', '+', ' ']), &call.folder.path, manner);
            }
        }
    }
}
