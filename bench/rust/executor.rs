//! A run queue, and generators. Stable Rust has none, so those are async functions that suspend
//! after each value.

use std::cell::Cell;
use std::future::{poll_fn, Future};
use std::hint::black_box;
use std::pin::{pin, Pin};
use std::task::{Context, Poll, Waker};

pub fn poll<T>(future: Pin<&mut (impl Future<Output = T> + ?Sized)>) -> Poll<T> {
    future.poll(&mut Context::from_waker(Waker::noop()))
}

/// Suspends once.
pub fn pause() -> impl Future<Output = ()> {
    let mut paused = false;
    poll_fn(move |_| {
        if std::mem::replace(&mut paused, true) {
            Poll::Ready(())
        } else {
            Poll::Pending
        }
    })
}

/// Resumes the tasks in turn until all have ended. As in C++, the queue does not know their types.
pub fn run_queue<const N: usize>(tasks: [Pin<&mut dyn Future<Output = u32>>; N]) -> [u32; N] {
    let mut tasks = black_box(tasks);
    let mut results = [None; N];
    while results.contains(&None) {
        for (task, result) in tasks.iter_mut().zip(&mut results) {
            if result.is_none() {
                if let Poll::Ready(value) = poll(task.as_mut()) {
                    *result = Some(value);
                }
            }
        }
    }
    results.map(Option::unwrap)
}

pub fn sync_wait(task: impl Future<Output = u32>) -> u32 {
    run_queue([pin!(task)])[0]
}

/// Where a generator leaves each value.
pub type Out = Cell<u32>;

pub fn give(out: &Out, value: u32) -> impl Future<Output = ()> {
    out.set(value);
    pause()
}

pub fn next(generator: Pin<&mut impl Future<Output = ()>>, out: &Out) -> Option<u32> {
    poll(generator).is_pending().then(|| out.get())
}

pub async fn count_from(out: &Out, first: u32, length: u32) {
    for i in 0..length {
        give(out, first + i).await;
    }
}

pub async fn filter(out: &Out, source: impl Future<Output = ()>, keep: impl Fn(u32) -> bool) {
    let mut source = pin!(source);
    while let Some(value) = next(source.as_mut(), out) {
        if keep(value) {
            give(out, value).await;
        }
    }
}

pub async fn map(out: &Out, source: impl Future<Output = ()>, transform: impl Fn(u32) -> u32) {
    let mut source = pin!(source);
    while let Some(value) = next(source.as_mut(), out) {
        give(out, transform(value)).await;
    }
}
