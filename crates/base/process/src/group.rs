//! A command and all that it starts, killed together when dropped.

use std::ffi::OsStr;
use std::process::Command;

pub use platform::{ProcessGroup, was_told_to_end};

use crate::supervisor::supervisor;

impl ProcessGroup {
    /// The command with which to [`spawn`](Self::spawn) `program`.
    pub fn command(program: impl AsRef<OsStr>) -> Command {
        let Some([supervisor, arguments @ ..]) = supervisor() else { return Command::new(program) };
        let mut command = Command::new(supervisor);
        command.args(arguments).arg(program);
        command
    }
}

#[cfg(unix)]
mod platform {
    use std::io;
    use std::os::unix::process::CommandExt;
    use std::process::{Child, Command, Stdio};
    use std::sync::atomic::{AtomicBool, Ordering};
    use std::sync::{Arc, OnceLock};

    use rustix::process::{Pid, Signal, kill_process_group};
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
    use signal_hook::flag;

    use super::supervisor;

    /// A command and all that it starts. Under a supervisor they are gone once the command has been
    /// waited for after the drop; otherwise the drop kills every child of this process.
    pub struct ProcessGroup {
        /// Leads the process group, and ends it if its stdin closes: that is, if this process
        /// dies in a way that runs no destructor.
        leader: Child,
    }

    /// While a group lives, a signal to end is only noted, so that the group can be cleared away.
    /// At any other time it ends this process as usual.
    struct Signals {
        has_arrived: Arc<AtomicBool>,
        is_fatal: Arc<AtomicBool>,
    }

    impl Signals {
        fn watch() -> &'static Self {
            static SIGNALS: OnceLock<Signals> = OnceLock::new();
            SIGNALS.get_or_init(|| {
                let signals = Self { has_arrived: Arc::default(), is_fatal: Arc::default() };
                let hang_up = (supervisor().is_none() || !ignores_hang_up()).then_some(SIGHUP);
                for signal in [SIGTERM, SIGINT].into_iter().chain(hang_up) {
                    flag::register_conditional_default(signal, signals.is_fatal.clone())
                        .and_then(|_| flag::register(signal, signals.has_arrived.clone()))
                        .expect("these signals can be caught");
                }
                signals
            })
        }
    }

    /// Whether this process runs under `nohup`. A child inherits that, and can safely try it out.
    fn ignores_hang_up() -> bool {
        Command::new("/bin/sh").args(["-c", "kill -HUP $$"]).status().is_ok_and(|it| it.success())
    }

    /// Whether a signal to end has arrived while a group lived, or while commands run side by side.
    pub fn was_told_to_end() -> bool {
        Signals::watch().has_arrived.load(Ordering::SeqCst)
    }

    impl ProcessGroup {
        /// A group that has no command yet.
        pub fn new() -> io::Result<Self> {
            let script = if supervisor().is_some() {
                "read -r _; kill -TERM 0"
            } else {
                #[cfg(target_os = "linux")]
                rustix::process::set_child_subreaper(Some(rustix::process::getpid()))?;
                "read -r _; kill -KILL 0"
            };
            let mut leader = Command::new("/bin/sh");
            leader.args(["-c", script]).process_group(0);
            let leader =
                leader.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
            Signals::watch().is_fatal.store(false, Ordering::SeqCst);
            Ok(Self { leader })
        }

        /// Starts `command` in the group.
        pub fn spawn(&mut self, mut command: Command) -> io::Result<Child> {
            command.process_group(self.leader.id().cast_signed()).spawn()
        }

        pub(crate) fn ask_to_end(&self) {
            let _ = kill_process_group(Pid::from_child(&self.leader), Signal::TERM);
        }
    }

    impl Drop for ProcessGroup {
        fn drop(&mut self) {
            if supervisor().is_some() {
                self.ask_to_end();
                let _ = self.leader.wait();
                return;
            }
            let _ = kill_process_group(Pid::from_child(&self.leader), Signal::KILL);
            let _ = self.leader.wait();
            #[cfg(target_os = "linux")]
            kill_orphans();
            Signals::watch().is_fatal.store(true, Ordering::SeqCst);
        }
    }

    /// A daemon leaves the process group, but as a subreaper this process inherits it.
    #[cfg(target_os = "linux")]
    fn kill_orphans() {
        use rustix::process::{WaitOptions, kill_process, wait};

        // `wait` fails once there is no child left, which usually spares the look at /proc.
        for _ in 0..200 {
            while let Ok(Some(_)) = wait(WaitOptions::NOHANG) {}
            if wait(WaitOptions::NOHANG).is_err() {
                return;
            }
            let orphans: Vec<Pid> = children().collect();
            if orphans.is_empty() {
                return;
            }
            for child in orphans {
                let _ = kill_process(child, Signal::KILL);
            }
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
    }

    #[cfg(target_os = "linux")]
    fn children() -> impl Iterator<Item = Pid> {
        std::fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(|entry| {
            let id: u32 = entry.file_name().to_str()?.parse().ok()?;
            let is_child = crate::parent::parent_of(id) == Some(std::process::id())
                && !crate::scratch::is_cleaner(id);
            if is_child { Pid::from_raw(id.cast_signed()) } else { None }
        })
    }
}

#[cfg(not(unix))]
mod platform {
    use std::io;
    use std::process::{Child, Command};

    /// Here a signal ends this process at once.
    pub fn was_told_to_end() -> bool {
        false
    }

    /// A command and all that it starts.
    pub struct ProcessGroup {
        root: Option<u32>,
    }

    impl ProcessGroup {
        /// A group that has no command yet.
        pub fn new() -> io::Result<Self> {
            Ok(Self { root: None })
        }

        /// Starts `command` in the group.
        pub fn spawn(&mut self, mut command: Command) -> io::Result<Child> {
            command.spawn().inspect(|child| self.root = Some(child.id()))
        }

        pub(crate) fn ask_to_end(&self) {
            if let Some(root) = self.root {
                let _ =
                    Command::new("taskkill").args(["/T", "/F", "/PID", &root.to_string()]).output();
            }
        }
    }

    impl Drop for ProcessGroup {
        fn drop(&mut self) {
            self.ask_to_end();
        }
    }
}
