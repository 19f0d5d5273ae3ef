//! Reads the payload, within limits of size and time.

use std::io::{self, Read};
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use crate::mend_surrogates;

/// The largest payload that a hook reads, in bytes.
pub const MAX_INPUT: u64 = 64 << 20;

/// How long a writer may keep stdin open before what it has sent is taken as the whole payload.
const PATIENCE: Duration = Duration::from_secs(2);

/// The JSON text on stdin, ready for `serde_json`.
pub fn read_stdin() -> Result<String> {
    let mut bytes = Vec::new();
    patient_stdin().take(MAX_INPUT + 1).read_to_end(&mut bytes).context("cannot read stdin")?;
    ensure!(
        bytes.len() as u64 <= MAX_INPUT,
        "the input is over the limit of {} MiB",
        MAX_INPUT >> 20
    );
    ensure!(!bytes.trim_ascii().is_empty(), "no input: expected a JSON event on stdin");
    if bytes.starts_with("\u{feff}".as_bytes()) {
        bytes[..3].fill(b' ');
    }
    mend_surrogates(&mut bytes);
    String::from_utf8(bytes).context("the input is not UTF-8")
}

/// A reader made of a function.
struct ReadWith<F>(F);

impl<F: FnMut(&mut [u8]) -> io::Result<usize>> Read for ReadWith<F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0(buffer)
    }
}

#[cfg(unix)]
fn patient_stdin() -> impl Read {
    use rustix::event::{PollFd, PollFlags, poll};

    let (stdin, mut waited) = (io::stdin(), Duration::ZERO);
    ReadWith(move |buffer: &mut [u8]| {
        let (since, left) = (std::time::Instant::now(), PATIENCE.saturating_sub(waited));
        let ready = poll(&mut [PollFd::new(&stdin, PollFlags::IN)], left.try_into().ok().as_ref())?;
        waited += since.elapsed();
        if ready == 0 { Ok(0) } else { Ok(rustix::io::read(&stdin, buffer)?) }
    })
}

#[cfg(not(unix))]
fn patient_stdin() -> impl Read {
    use std::io::BufRead;

    let (sender, chunks) = std::sync::mpsc::sync_channel(1);
    std::thread::spawn(move || {
        let mut stdin = io::stdin().lock();
        while let Ok(chunk @ [_, ..]) = stdin.fill_buf() {
            let size = chunk.len();
            let _ = sender.send(io::Cursor::new(chunk.to_vec()));
            stdin.consume(size);
        }
    });
    let mut chunk = io::Cursor::new(Vec::new());
    ReadWith(move |buffer: &mut [u8]| {
        if chunk.fill_buf()?.is_empty() {
            chunk = chunks.recv_timeout(PATIENCE).unwrap_or_default();
        }
        chunk.read(buffer)
    })
}
