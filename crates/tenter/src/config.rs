//! `tenter config` and `tenter trust`.

use anyhow::{Result, bail, ensure};
use clap::Args;
use serde_json::{Map, Value, json};
use tenter_config::{Config, Effective, PROJECT_FILE, PolicyFile};
use tenter_runtime::Context;
use tenter_text::count;

use crate::output::{BAD, NOTE, Output, redact_strings};

const GRANT: &str = "\
Claude can now run this project's tests, builds and lints without asking. Claude can also edit
them, so it can run any code here. The project's Tenter configuration may run commands, raise limits
and switch off guards. A change to any of its values revokes this; so does `tenter trust --revoke`.";

/// Trust this project and its configuration as it is now
#[derive(Args)]
#[command(after_help = format!("{GRANT}\n\nExamples:\n  tenter trust\n  tenter trust --revoke"))]
pub struct Trust {
    /// Withdraw trust
    #[arg(long)]
    revoke: bool,
}

pub fn show(context: &Context) -> Output {
    let config = &context.config;
    let user_file = context.folders.settings.as_ref().map(|folder| folder.join("config.toml"));
    let project_file = context.project.root.join(PROJECT_FILE);
    let values = masked_values(config);
    let modes: Vec<&str> = config.modes.iter().map(|mode| &*mode.name).collect();
    let policies = config.policy.files.iter();
    let policies: Vec<Value> = policies
        .map(|file| json!({"file": file.path, "values": Map::from_iter(masked_policy(file))}))
        .collect();
    let mut output = Output::new(json!({
        "user_file": user_file,
        "project_file": project_file,
        "state_folder": context.store.root().ok(),
        "trust": config.trust,
        "modes": modes,
        "values": values,
        "policies": policies,
        "needs_trust": config.needs_trust,
        "mistakes": config.mistakes,
    }));
    let files = user_file.iter().map(|file| ("user", file)).chain([("project", &project_file)]);
    for (label, file) in files {
        let absence = if file.exists() { "" } else { " (not there)" };
        output.line(format!("{label:8} {}{absence}", file.display()));
    }
    for file in &config.policy.files {
        output.line(format!("policy   {}", describe_policy(file)));
    }
    output.line(format!(
        "state    {}",
        context
            .store
            .root()
            .map_or_else(|error| error.to_string(), |root| root.display().to_string())
    ));
    output.line(format!("trust    {}", format!("{:?}", config.trust).to_lowercase()));
    output.line(format!("modes    {}", modes.join(", "))).line("");

    let rows = values.iter().map(|row| {
        let places: Vec<String> = row.from.iter().map(ToString::to_string).collect();
        let value = if row.value.is_null() { "(none)".into() } else { row.value.to_string() };
        [
            row.key.clone(),
            value,
            if places.is_empty() { "default".into() } else { places.join(", ") },
        ]
    });
    output.table(
        &[["KEY", "VALUE", "FROM"].map(String::from)].into_iter().chain(rows).collect::<Vec<_>>(),
    );
    if let Some(notice) = config.trust_notice() {
        output.line("").styled(NOTE, "note: ", notice);
    }
    for mistake in &config.mistakes {
        output.styled(BAD, "mistake: ", mistake);
    }
    output.exit_with((!config.mistakes.is_empty()).into())
}

/// One line on a policy: where it is, how many command rules it has, and its other values.
pub fn describe_policy(file: &PolicyFile) -> String {
    let rules = count(file.rules.deny.len() + file.rules.ask.len(), "command rule");
    let others = masked_policy(file).into_iter().filter_map(|(key, value)| match key.as_str() {
        "instructions" => Some(", instructions (only tenter-server gives them)".to_owned()),
        _ if key.starts_with("commands.") => None,
        _ => Some(format!(", {key} = {value}")),
    });
    format!("{}: {rules}{}", file.path.display(), others.collect::<String>())
}

fn masked_policy(file: &PolicyFile) -> Vec<(String, Value)> {
    let mut values = file.values();
    for (_, value) in &mut values {
        redact_strings(value);
    }
    values
}

/// People paste this output into bug reports.
fn masked_values(config: &Config) -> Vec<Effective> {
    let mut values = config.effective();
    for row in &mut values {
        redact_strings(&mut row.value);
    }
    values
}

impl Trust {
    pub fn run(self, context: &Context) -> Result<Output> {
        let (config, project) = (&context.config, &context.project);
        let output = Output::new(json!({"project": project.repository, "trusted": !self.revoke}));
        if self.revoke {
            config.set_trust(project, &context.store, false)?;
            return Ok(
                output.with_line(format!("{} is not trusted.", project.repository.display()))
            );
        }
        if let Some(complaint) = config.complaint() {
            bail!("mend the configuration first: {complaint}");
        }
        config.set_trust(project, &context.store, true)?;
        let trusted = Config::load(&context.folders, project, &context.store);
        ensure!(
            trusted.trust == tenter_config::Trust::Granted,
            "the configuration changed just now; try again"
        );

        let mut output = output.with_line(format!(
            "Trusted {}, with its worktrees.\n\n{GRANT}",
            project.repository.display()
        ));
        if !config.needs_trust.is_empty() {
            output.line("").line("Now in effect:");
        }
        let values = masked_values(&trusted);
        for key in &config.needs_trust {
            let value =
                values.iter().find(|row| row.key == *key).map(|row| format!(" = {}", row.value));
            output.line(format!("  {key}{}", value.unwrap_or_default()));
        }
        Ok(output)
    }
}
