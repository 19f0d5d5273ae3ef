//! Times a plugin's hooks as its registry starts them.

use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use hook_contract::registry::Registry;
use serde_json::{Map, Value};
use tenter_simulator::Dispatcher;
use testkit::Sandbox;

/// The processes of one event, and the file that they read it from.
pub struct Volley {
    commands: Vec<Command>,
    input: tempfile::NamedTempFile,
}

impl Volley {
    /// Every hook of `plugin` that matches. `if` filters are ignored and async hooks are waited
    /// for, so the time is an upper bound on what the client waits.
    pub fn of(plugin: &Path, sandbox: &Sandbox, payload: &Map<String, Value>) -> Self {
        let text = fs::read(plugin.join("hooks.json"))
            .or_else(|_| fs::read(plugin.join("hooks/hooks.json")))
            .unwrap();
        let mut registry: Registry = serde_json::from_slice(&text).unwrap();
        for hook in registry.hooks.values_mut().flatten().flat_map(|group| &mut group.hooks) {
            hook.condition = None;
        }
        let (data, prepare) =
            (sandbox.home.join("plugin-data"), |command: &mut _| _ = sandbox.isolate(command));
        let dispatcher = Dispatcher {
            plugin_root: plugin,
            plugin_data: &data,
            project: &sandbox.project,
            prepare: &prepare,
        };
        Self::new(
            tenter_simulator::matching(&registry, payload)
                .into_iter()
                .filter_map(|hook| dispatcher.command(hook))
                .collect(),
            payload,
        )
    }

    /// `cat`, fed the same bytes: the cost of starting one process.
    pub fn cat(sandbox: &Sandbox, payload: &Map<String, Value>) -> Self {
        Self::new(vec![sandbox.command("/bin/cat")], payload)
    }

    pub fn new(commands: Vec<Command>, payload: &Map<String, Value>) -> Self {
        let input = tempfile::NamedTempFile::new().unwrap();
        fs::write(&input, serde_json::to_vec(payload).unwrap()).unwrap();
        Self { commands, input }
    }

    pub fn processes(&self) -> usize {
        self.commands.len()
    }

    /// Milliseconds until all have exited.
    pub fn time(&mut self) -> f64 {
        for command in &mut self.commands {
            command
                .stdin(File::open(&self.input).unwrap())
                .stdout(Stdio::piped())
                .stderr(Stdio::piped());
        }
        let start = Instant::now();
        let children: Vec<_> =
            self.commands.iter_mut().map(|command| command.spawn().unwrap()).collect();
        for output in children.into_iter().map(|child| child.wait_with_output().unwrap()) {
            assert!(output.status.success(), "{output:?}");
        }
        start.elapsed().as_secs_f64() * 1000.0
    }

    /// The largest peak memory among them in megabytes, where GNU `time` is there to tell.
    pub fn peak_memory(&self) -> Option<f64> {
        let peak = |command: &Command| {
            let mut time = Command::new("/usr/bin/time");
            time.args(["-f", "%M"])
                .arg(command.get_program())
                .args(command.get_args())
                .current_dir(command.get_current_dir()?);
            time.env_clear()
                .envs(command.get_envs().filter_map(|(name, value)| Some((name, value?))));
            let report = time.stdin(File::open(&self.input).ok()?).output().ok()?.stderr;
            String::from_utf8_lossy(&report).lines().last()?.parse::<f64>().ok()
        };
        self.commands.iter().filter_map(peak).reduce(f64::max).map(|kilobytes| kilobytes / 1024.0)
    }
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// The median of each column, over `runs` rounds in which the contenders take turns.
pub fn medians<const N: usize>(runs: usize, round: impl FnMut(usize) -> [f64; N]) -> [f64; N] {
    let rounds: Vec<[f64; N]> = (0..runs).map(round).collect();
    std::array::from_fn(|column| median(rounds.iter().map(|round| round[column]).collect()))
}
