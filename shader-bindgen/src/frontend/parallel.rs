//! Spreading work over threads.

use crate::collections::IntoVec;
use std::{
    env,
    sync::{
        Mutex, PoisonError,
        atomic::{AtomicUsize, Ordering},
    },
    thread,
};

/// Calls `work` for each index on as many threads as cargo allows, and keeps the order.
pub(super) fn parallel<T: Send>(count: usize, work: &(dyn Fn(usize) -> T + Sync)) -> Vec<T> {
    let results: Mutex<Vec<Option<T>>> = Mutex::new((0..count).map(|_| None).into_vec());
    spread(count, &|index| {
        let result = work(index);
        results.lock().unwrap_or_else(PoisonError::into_inner)[index] = Some(result);
    });
    results.into_inner().unwrap_or_else(PoisonError::into_inner).into_iter().flatten().into_vec()
}

fn spread(count: usize, work: &(dyn Fn(usize) + Sync)) {
    let allowed = env::var("NUM_JOBS").ok().and_then(|jobs| jobs.parse().ok());
    let threads: usize =
        allowed.or_else(|| thread::available_parallelism().ok().map(usize::from)).unwrap_or(1);
    let next = AtomicUsize::new(0);
    let worker = || {
        while let Some(index) =
            Some(next.fetch_add(1, Ordering::Relaxed)).filter(|index| *index < count)
        {
            work(index);
        }
    };
    thread::scope(|scope| {
        for _ in 1..threads.min(count) {
            // A thread that cannot start leaves its share to the others.
            let _ = thread::Builder::new().stack_size(8 << 20).spawn_scoped(scope, worker);
        }
        worker();
    });
}
