//! A command and all that it starts, killed together when dropped.

pub(crate) use platform::ProcessGroup;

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

    pub(crate) struct ProcessGroup {
        /// Leads the process group, and kills it if its stdin closes: that is, if this process
        /// dies in a way that runs no destructor.
        leader: Child,
        signals: &'static Signals,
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
                for signal in [SIGTERM, SIGINT, SIGHUP] {
                    flag::register_conditional_default(signal, signals.is_fatal.clone())
                        .and_then(|_| flag::register(signal, signals.has_arrived.clone()))
                        .expect("these signals can be caught");
                }
                signals
            })
        }
    }

    impl ProcessGroup {
        pub fn new() -> io::Result<Self> {
            #[cfg(target_os = "linux")]
            rustix::process::set_child_subreaper(Some(rustix::process::getpid()))?;
            let mut leader = Command::new("/bin/sh");
            leader.args(["-c", "read -r _; kill -KILL 0"]).process_group(0);
            let leader =
                leader.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
            let signals = Signals::watch();
            signals.is_fatal.store(false, Ordering::SeqCst);
            Ok(Self { leader, signals })
        }

        pub fn spawn(&mut self, mut command: Command) -> io::Result<Child> {
            command.process_group(self.leader.id().cast_signed()).spawn()
        }

        pub fn was_told_to_end(&self) -> bool {
            self.signals.has_arrived.load(Ordering::SeqCst)
        }
    }

    impl Drop for ProcessGroup {
        fn drop(&mut self) {
            let _ = kill_process_group(Pid::from_child(&self.leader), Signal::KILL);
            let _ = self.leader.wait();
            #[cfg(target_os = "linux")]
            kill_orphans();
            self.signals.is_fatal.store(true, Ordering::SeqCst);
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

    pub(crate) struct ProcessGroup {
        root: Option<u32>,
    }

    #[expect(
        clippy::unnecessary_wraps,
        clippy::unused_self,
        reason = "the same interface as on Unix"
    )]
    impl ProcessGroup {
        pub fn new() -> io::Result<Self> {
            Ok(Self { root: None })
        }

        pub fn spawn(&mut self, mut command: Command) -> io::Result<Child> {
            command.spawn().inspect(|child| self.root = Some(child.id()))
        }

        pub fn was_told_to_end(&self) -> bool {
            false
        }
    }

    impl Drop for ProcessGroup {
        fn drop(&mut self) {
            if let Some(root) = self.root {
                let _ =
                    Command::new("taskkill").args(["/T", "/F", "/PID", &root.to_string()]).output();
            }
        }
    }
}
