//! Reads the payload, within limits of size and time.

use std::io;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use crate::mend_surrogates;

/// The largest payload that a hook reads, in bytes.
pub const MAX_INPUT: usize = 64 << 20;

/// How long a writer may keep a hook waiting before what it has sent is taken as the whole payload.
const PATIENCE: Duration = Duration::from_secs(2);

/// The JSON text on stdin, ready for `serde_json`.
pub fn read_stdin() -> Result<String> {
    let mut bytes = read_patiently().context("cannot read stdin")?;
    ensure!(bytes.len() <= MAX_INPUT, "the input is over the limit of {} MiB", MAX_INPUT >> 20);
    ensure!(!bytes.trim_ascii().is_empty(), "no input: expected a JSON event on stdin");
    if bytes.starts_with("\u{feff}".as_bytes()) {
        bytes[..3].fill(b' ');
    }
    mend_surrogates(&mut bytes);
    String::from_utf8(bytes).context("the input is not UTF-8")
}

/// Without a thread, which would cost every event more than the reading does.
#[cfg(unix)]
fn read_patiently() -> io::Result<Vec<u8>> {
    use rustix::event::{PollFd, PollFlags, poll};

    let (stdin, mut bytes, mut left) = (io::stdin(), Vec::new(), PATIENCE);
    while bytes.len() <= MAX_INPUT {
        let since = std::time::Instant::now();
        let ready = poll(&mut [PollFd::new(&stdin, PollFlags::IN)], left.try_into().ok().as_ref())?;
        left = left.saturating_sub(since.elapsed());
        if bytes.len() == bytes.capacity() {
            bytes.reserve_exact(bytes.len().clamp(16 << 10, 4 << 20));
        }
        if ready == 0 || rustix::io::read(&stdin, rustix::buffer::spare_capacity(&mut bytes))? == 0
        {
            break;
        }
    }
    Ok(bytes)
}

#[cfg(not(unix))]
fn read_patiently() -> io::Result<Vec<u8>> {
    use std::io::BufRead;

    let (sender, chunks) = std::sync::mpsc::sync_channel(1);
    std::thread::Builder::new().spawn(move || {
        let mut stdin = io::stdin().lock();
        while let Ok(chunk @ [_, ..]) = stdin.fill_buf() {
            let size = chunk.len();
            let _ = sender.send(chunk.to_vec());
            stdin.consume(size);
        }
    })?;
    Ok(std::iter::from_fn(|| chunks.recv_timeout(PATIENCE).ok())
        .flatten()
        .take(MAX_INPUT + 1)
        .collect())
}
