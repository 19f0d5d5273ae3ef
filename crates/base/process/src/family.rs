//! A command and all that it starts, killed together when dropped.

pub(crate) use platform::Family;

#[cfg(unix)]
mod platform {
    use std::io;
    use std::os::unix::process::CommandExt;
    use std::process::{Child, Command, Stdio};
    use std::sync::Arc;
    use std::sync::atomic::{AtomicBool, Ordering};

    use rustix::process::{Pid, Signal, kill_process_group};
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

    pub(crate) struct Family {
        /// Leads the process group, and kills it if its stdin closes: that is, if this process
        /// dies in a way that runs no destructor.
        leader: Child,
        told_to_end: Arc<AtomicBool>,
    }

    impl Family {
        pub fn found() -> io::Result<Self> {
            let told_to_end = Arc::new(AtomicBool::new(false));
            for signal in [SIGTERM, SIGINT, SIGHUP] {
                signal_hook::flag::register(signal, told_to_end.clone())?;
            }
            #[cfg(target_os = "linux")]
            rustix::process::set_child_subreaper(Some(rustix::process::getpid()))?;
            let mut leader = Command::new("/bin/sh");
            leader.args(["-c", "read -r _; kill -KILL 0"]).process_group(0);
            let leader =
                leader.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
            Ok(Self { leader, told_to_end })
        }

        pub fn spawn(&mut self, mut command: Command) -> io::Result<Child> {
            command.process_group(self.leader.id().cast_signed()).spawn()
        }

        pub fn was_told_to_end(&self) -> bool {
            self.told_to_end.load(Ordering::Relaxed)
        }
    }

    impl Drop for Family {
        fn drop(&mut self) {
            let _ = kill_process_group(Pid::from_child(&self.leader), Signal::KILL);
            let _ = self.leader.wait();
            #[cfg(target_os = "linux")]
            kill_orphans();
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
            for child in children() {
                let _ = kill_process(child, Signal::KILL);
            }
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
    }

    #[cfg(target_os = "linux")]
    fn children() -> impl Iterator<Item = Pid> {
        std::fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(|entry| {
            let id = Pid::from_raw(entry.file_name().to_str()?.parse().ok()?)?;
            let stat = std::fs::read(entry.path().join("stat")).ok()?;
            // "id (name) state parent …", where the name may hold anything.
            let parent =
                String::from_utf8_lossy(&stat).rsplit_once(") ")?.1.split(' ').nth(1)?.parse();
            (parent == Ok(std::process::id())).then_some(id)
        })
    }
}

#[cfg(not(unix))]
mod platform {
    use std::io;
    use std::process::{Child, Command};

    pub(crate) struct Family {
        root: Option<u32>,
    }

    #[expect(
        clippy::unnecessary_wraps,
        clippy::unused_self,
        reason = "the same interface as on Unix"
    )]
    impl Family {
        pub fn found() -> io::Result<Self> {
            Ok(Self { root: None })
        }

        pub fn spawn(&mut self, mut command: Command) -> io::Result<Child> {
            command.spawn().inspect(|child| self.root = Some(child.id()))
        }

        pub fn was_told_to_end(&self) -> bool {
            false
        }
    }

    impl Drop for Family {
        fn drop(&mut self) {
            if let Some(root) = self.root {
                let _ =
                    Command::new("taskkill").args(["/T", "/F", "/PID", &root.to_string()]).output();
            }
        }
    }
}
