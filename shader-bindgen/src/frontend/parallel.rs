//! Spreading work over threads.

use std::{
    env, iter, panic,
    sync::atomic::{AtomicUsize, Ordering},
    thread,
};

/// Maps the items on as many threads as cargo allows, and keeps their order.
pub(crate) fn parallel_map<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let next = AtomicUsize::new(0);
    let worker = || -> Vec<(usize, R)> {
        let indices = iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        indices.map_while(|index| Some((index, work(items.get(index)?)))).collect()
    };
    let mut results = thread::scope(|scope| {
        // A thread that cannot start leaves its share to the others.
        let spawn = |_| thread::Builder::new().stack_size(8 << 20).spawn_scoped(scope, worker).ok();
        let helpers: Vec<_> = (1..thread_count().min(items.len())).filter_map(spawn).collect();
        let mut results = worker();
        for helper in helpers {
            results.extend(helper.join().unwrap_or_else(|cause| panic::resume_unwind(cause)));
        }
        results
    });
    results.sort_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
}

fn thread_count() -> usize {
    let allowed = env::var("NUM_JOBS").ok().and_then(|jobs| jobs.parse().ok());
    allowed.or_else(|| thread::available_parallelism().ok().map(usize::from)).unwrap_or(1)
}

#[cfg(test)]
mod tests {
    use super::{super::memo::Memo, *};

    #[test]
    fn results_keep_their_order_and_shared_work_is_done_once() {
        let (memo, runs) = (Memo::default(), AtomicUsize::new(0));
        let numbers: Vec<usize> = (0..500).collect();
        let results = parallel_map(&numbers, |number| {
            number + memo.get("shared", || runs.fetch_add(1, Ordering::Relaxed))
        });
        assert_eq!((results, runs.into_inner()), (numbers, 1));
    }
}
