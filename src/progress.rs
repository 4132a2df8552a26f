//! Counts the work that the stages plan and finish, for whoever wants to show it.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

static PLANNED: AtomicU64 = AtomicU64::new(0);
static DONE: AtomicU64 = AtomicU64::new(0);

pub fn plan(steps: usize) {
    PLANNED.fetch_add(steps as u64, Relaxed);
}

/// Runs one of the steps that were planned.
pub fn step<T>(work: impl FnOnce() -> T) -> T {
    let result = work();
    DONE.fetch_add(1, Relaxed);
    result
}

/// The steps that are done, and all that are planned so far.
pub fn counts() -> (u64, u64) {
    (DONE.load(Relaxed), PLANNED.load(Relaxed))
}
