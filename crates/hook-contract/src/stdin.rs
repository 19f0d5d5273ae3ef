//! Reads the payload, within limits of size and time.

use std::io;
use std::time::Duration;

use crate::{InputError, mend_surrogates};

/// The largest payload that a hook reads, in bytes.
pub const MAX_INPUT: usize = 64 << 20;

/// How long a writer may keep a hook waiting before what it has sent is taken as the whole payload.
const READ_TIMEOUT: Duration = Duration::from_secs(2);

/// The JSON text on stdin, ready for `serde_json`.
pub fn read_stdin() -> Result<String, InputError> {
    let mut bytes = read_within_limits().map_err(InputError::Unreadable)?;
    if bytes.len() > MAX_INPUT {
        return Err(InputError::TooLarge);
    }
    if bytes.trim_ascii().is_empty() {
        return Err(InputError::Empty);
    }
    if bytes.starts_with("\u{feff}".as_bytes()) {
        bytes[..3].fill(b' ');
    }
    mend_surrogates(&mut bytes);
    String::from_utf8(bytes).map_err(|error| InputError::NotUtf8(error.utf8_error()))
}

/// Without a thread, which would cost every event more than the reading does.
#[cfg(unix)]
fn read_within_limits() -> io::Result<Vec<u8>> {
    use rustix::event::{PollFd, PollFlags, poll};

    let stdin = io::stdin();
    let mut bytes = Vec::new();
    let mut left = READ_TIMEOUT;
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
fn read_within_limits() -> io::Result<Vec<u8>> {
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
    Ok(std::iter::from_fn(|| chunks.recv_timeout(READ_TIMEOUT).ok())
        .flatten()
        .take(MAX_INPUT + 1)
        .collect())
}
