//! Spreads work on files over the machine's cores.

use std::num::NonZero;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{iter, panic, thread};

use anyhow::Result;

/// Fewer items are done before a thread has started.
const WORTH_A_THREAD: usize = 8;
const MAX_THREADS: usize = 8;

/// `work` on each of `items`, with the results in no order.
pub(crate) fn map<T: Sync, R: Send>(
    items: &[T],
    work: impl Fn(&T) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    if items.len() < WORTH_A_THREAD {
        return items.iter().map(work).collect();
    }
    let next = AtomicUsize::new(0);
    let take_share = || -> Result<Vec<R>> {
        iter::from_fn(|| items.get(next.fetch_add(1, Ordering::Relaxed))).map(&work).collect()
    };
    let threads = thread::available_parallelism().map_or(1, NonZero::get).min(MAX_THREADS);
    thread::scope(|scope| {
        let others: Vec<_> = (1..threads).map(|_| scope.spawn(take_share)).collect();
        let mut results = take_share()?;
        for other in others {
            results.extend(other.join().unwrap_or_else(|cause| panic::resume_unwind(cause))?);
        }
        Ok(results)
    })
}
