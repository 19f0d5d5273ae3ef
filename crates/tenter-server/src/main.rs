//! Answers Claude Code's `http` hooks with a team's policy.
//!
//! It keeps nothing between requests but its audit log, so any replica can answer any request. The
//! client treats every status but 200 as a denial, so whatever goes wrong here lets nothing through.
#![expect(clippy::print_stdout, reason = "a command-line program")]

mod audit;
mod client_settings;
mod connections;
mod decision;
mod metrics;
mod policy;
mod requests;

use std::net::{Ipv4Addr, SocketAddr, ToSocketAddrs};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use clap::{Args, Parser, Subcommand};

use crate::audit::AuditLog;
use crate::metrics::Metrics;
use crate::policy::WatchedPolicy;

const TOKEN_VARIABLE: &str = "TENTER_POLICY_TOKEN";

/// Answer Claude Code's hooks with a team's policy
///
/// Clients must send the bearer token that is in the variable `TENTER_POLICY_TOKEN`.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true, subcommand_negates_reqs = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    options: Options,
}

#[derive(Args)]
struct Options {
    /// The policy; a change takes effect within a second
    #[arg(long, value_name = "FILE", required = true)]
    policy: Option<PathBuf>,
    /// HOST:PORT, or a port on loopback
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:8750", value_parser = address)]
    listen: SocketAddr,
    /// Append the audit log to this file in place of stdout
    #[arg(long, value_name = "FILE")]
    audit: Option<PathBuf>,
}

#[derive(Subcommand)]
enum Command {
    /// Print the settings with which Claude Code uses this server
    Settings {
        /// Where clients reach the server
        #[arg(long)]
        url: String,
    },
}

/// What all requests share.
struct Server {
    token: String,
    policy: WatchedPolicy,
    audit: AuditLog,
    metrics: Metrics,
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    let result = match cli.command {
        Some(Command::Settings { url }) => client_settings::print(&url),
        None => serve(cli.options),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            report(&format!("{error:#}"));
            ExitCode::FAILURE
        }
    }
}

fn serve(options: Options) -> Result<()> {
    let server = Arc::new(Server {
        token: token()?,
        policy: WatchedPolicy::load(options.policy.context("give --policy FILE")?)?,
        audit: AuditLog::open(options.audit)?,
        metrics: Metrics::default(),
    });
    let watching = Arc::clone(&server);
    std::thread::spawn(move || watching.policy.watch(&watching.metrics));
    let writing = Arc::clone(&server);
    std::thread::spawn(move || writing.audit.keep_writing());

    tokio::runtime::Runtime::new()?.block_on(connections::serve(options.listen, &server))?;
    server.audit.write_pending().context("the end of the audit log is lost")
}

fn token() -> Result<String> {
    let token = std::env::var(TOKEN_VARIABLE).unwrap_or_default().trim().to_owned();
    ensure!(
        !token.is_empty(),
        "set {TOKEN_VARIABLE} to the token that clients must send; `openssl rand -hex 32` makes one"
    );
    ensure!(
        token.bytes().all(|byte| byte.is_ascii_graphic()),
        "{TOKEN_VARIABLE} must be ASCII without blanks, as it travels in a header"
    );
    Ok(token)
}

fn address(text: &str) -> Result<SocketAddr, String> {
    if let Ok(port) = text.trim_start_matches(':').parse::<u16>() {
        return Ok((Ipv4Addr::LOCALHOST, port).into());
    }
    let mut addresses = text.to_socket_addrs().map_err(|error| error.to_string())?;
    addresses.next().ok_or_else(|| "the host has no address".into())
}

/// Tells the operator. A closed stderr is no reason to stop answering.
fn report(message: &str) {
    use std::io::Write;
    let _ = writeln!(std::io::stderr(), "tenter-server: {}", tenter_text::printable(message));
}
