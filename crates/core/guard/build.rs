//! Turns the files in `rules/` into static tables, so that a hook parses none of them.

#[path = "src/rules/choices.rs"]
mod choices;

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs};

use toml::de::{DeTable, DeValue};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

#[derive(Default)]
struct Tables {
    /// Each as a Rust expression.
    rules: Vec<String>,
    /// A program, the position of a rule, and one of that rule's patterns for the program.
    commands: Vec<(String, usize, String)>,
}

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed=rules");
    let mut files: Vec<_> = fs::read_dir("rules")?.flatten().map(|entry| entry.path()).collect();
    files.retain(|file| file.extension() == Some("toml".as_ref()));
    files.sort();
    let mut tables = Tables::default();
    for file in &files {
        tables.add_family(file).map_err(|error| format!("{}: {error}", file.display()))?;
    }
    let Tables { rules, mut commands } = tables;
    commands.sort();
    let code = format!(
        "const RULES: &[Rule] = &[{}];\nconst COMMANDS: &[(&str, usize, &str)] = &{commands:?};",
        rules.join(",\n")
    );
    Ok(fs::write(PathBuf::from(env::var("OUT_DIR")?).join("rules.rs"), code)?)
}

impl Tables {
    fn add_family(&mut self, file: &Path) -> Result<()> {
        let family_name = file.file_stem().unwrap_or_default().display();
        let source = fs::read_to_string(file)?;
        let family = DeTable::parse(&source).map_err(|error| error.to_string())?.into_inner();
        for rule in items(&family, "rule").filter_map(DeValue::as_table) {
            for pattern in texts(rule, "commands") {
                let programs = choices::of(pattern.split(' ').next().unwrap_or_default());
                let programs = programs.iter().filter(|program| !program.contains('{'));
                let row = |program: &String| {
                    (program.to_lowercase(), self.rules.len(), pattern.to_owned())
                };
                self.commands.extend(programs.map(row));
            }
            let name = format!("{family_name}.{}", text(rule, "name")?);
            let unless: Vec<_> = texts(rule, "unless").chain(texts(&family, "unless")).collect();
            let when =
                text(rule, "when").map_or("None".to_owned(), |it| format!("Some(Condition::{it})"));
            let reason = text(rule, "reason")?;
            let safer_way = text(rule, "safer_way")?;
            self.rules.push(format!(
                "Rule {{ name: {name:?}, unless: &{unless:?}, when: {when}, reason: {reason:?}, \
                 safer_way: {safer_way:?} }}"
            ));
        }
        Ok(())
    }
}

fn items<'a>(table: &'a DeTable, key: &str) -> impl Iterator<Item = &'a DeValue<'a>> {
    let array = table.get(key).and_then(|value| value.get_ref().as_array());
    array.into_iter().flatten().map(toml::Spanned::get_ref)
}

fn texts<'a>(table: &'a DeTable, key: &str) -> impl Iterator<Item = &'a str> {
    items(table, key).filter_map(DeValue::as_str)
}

fn text<'a>(table: &'a DeTable, key: &str) -> Result<&'a str> {
    let value = table.get(key).and_then(|value| value.get_ref().as_str());
    Ok(value.ok_or_else(|| format!("a rule has no `{key}`"))?)
}
