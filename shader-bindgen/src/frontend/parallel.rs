//! Spreading work over threads.

use std::{
    env, iter, panic,
    sync::{
        Mutex, OnceLock,
        atomic::{AtomicUsize, Ordering},
        mpsc,
    },
    thread,
};

/// Compilers that are built in recurse as deeply as they would on the main thread.
const STACK_BYTES: usize = 8 << 20;

/// Maps the items on as many threads as cargo allows, and keeps their order.
pub(crate) fn parallel_map<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let next = AtomicUsize::new(0);
    let take_items = || -> Vec<(usize, R)> {
        let indices = iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        indices.map_while(|index| Some((index, work(items.get(index)?)))).collect()
    };

    // This thread has the job that cargo gave the build script. Each helper waits for another.
    let helper_count = thread_count().min(items.len()).saturating_sub(1);
    let (sender, tokens) = mpsc::channel();
    let tokens = Mutex::new(tokens);
    let requests = jobserver().filter(|_| helper_count > 0).and_then(|client| {
        client.clone().into_helper_thread(move |token| drop(sender.send(token))).ok()
    });
    let needs_token = requests.is_some();
    let help = || {
        let token = tokens.lock().ok().and_then(|tokens| tokens.recv().ok());
        if needs_token && token.is_none() { Vec::new() } else { take_items() }
    };

    let mut results = thread::scope(|scope| {
        let mut helpers = Vec::new();
        for _ in 0..helper_count {
            if let Some(requests) = &requests {
                requests.request_token();
            }
            // A thread that cannot start leaves its share to the others.
            helpers
                .extend(thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, help));
        }
        let mut results = take_items();
        // This closes the channel, which sends away the helpers that still wait.
        drop(requests);
        results.extend(helpers.into_iter().flat_map(result_of));
        results
    });
    results.sort_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
}

/// Does `first` on this thread and `second` on another, if one can be had.
pub(super) fn side_by_side<A, B: Send>(
    first: impl FnOnce() -> A,
    second: impl FnOnce() -> B + Send,
) -> (A, Option<B>) {
    thread::scope(|scope| {
        let helper = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, second);
        (first(), helper.ok().map(result_of))
    })
}

fn result_of<R>(helper: thread::ScopedJoinHandle<'_, R>) -> R {
    helper.join().unwrap_or_else(|cause| panic::resume_unwind(cause))
}

fn thread_count() -> usize {
    let allowed = env::var("NUM_JOBS").ok().and_then(|jobs| jobs.parse().ok());
    allowed.or_else(|| thread::available_parallelism().ok().map(usize::from)).unwrap_or(1)
}

/// Cargo's jobserver, in a build script.
#[allow(unsafe_code)]
fn jobserver() -> Option<&'static jobserver::Client> {
    static CLIENT: OnceLock<Option<jobserver::Client>> = OnceLock::new();
    env::var_os("CARGO_MAKEFLAGS")?;
    // SAFETY: cargo leaves the descriptors that this variable names open for this use. They are
    // checked to be pipes, and the client is made once and never dropped.
    CLIENT.get_or_init(|| unsafe { jobserver::Client::from_env_ext(true) }.client.ok()).as_ref()
}

#[cfg(test)]
mod tests {
    use super::{super::memo::Memo, *};

    #[test]
    fn results_keep_their_order_and_shared_work_is_done_once() {
        let memo = Memo::default();
        let runs = AtomicUsize::new(0);
        let numbers: Vec<usize> = (0..500).collect();
        let results = parallel_map(&numbers, |number| {
            number + memo.get("shared", || runs.fetch_add(1, Ordering::Relaxed))
        });
        assert_eq!((results, runs.into_inner()), (numbers, 1));
    }
}
