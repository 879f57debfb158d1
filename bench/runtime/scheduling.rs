//! scheduling.cpp on Tokio. A `JoinHandle` is its task, and a oneshot channel its completion source.
//! Each workload runs as a task of the pool, which is faster for Tokio than `block_on`.

use std::future::Future;
use std::pin::Pin;
use std::time::{Duration, Instant};
use tokio::runtime::Runtime;
use tokio::sync::{mpsc, oneshot};
use tokio::{spawn, task::JoinHandle};

const COUNT: u32 = 10000;
const DEPTH: u32 = 13;

fn mix(hash: u32, value: u32) -> u32 {
    hash.wrapping_mul(33) ^ value
}

async fn checksum_of<E: std::fmt::Debug>(tasks: Vec<impl Future<Output = Result<u32, E>>>) -> u32 {
    let mut hash = 1;
    for task in tasks {
        hash = mix(hash, task.await.unwrap());
    }
    hash
}

async fn run_in_turn() -> u32 {
    let mut hash = 1;
    for i in 0..COUNT {
        hash = spawn(async move { mix(hash, i) }).await.unwrap();
    }
    hash
}

async fn run_together() -> u32 {
    checksum_of((0..COUNT).map(|i| spawn(async move { i * i })).collect()).await
}

async fn when_all_of_sources() -> u32 {
    let (sources, tasks): (Vec<_>, Vec<_>) = (0..COUNT).map(|_| oneshot::channel()).unzip();
    let all = spawn(checksum_of(tasks));
    for (i, source) in (0..).zip(sources) {
        source.send(i).unwrap();
    }
    all.await.unwrap()
}

async fn after_a_millisecond(value: u32) -> u32 {
    tokio::time::sleep(Duration::from_millis(1)).await;
    value
}

async fn delay_together() -> u32 {
    checksum_of((0..COUNT).map(|i| spawn(after_a_millisecond(i))).collect()).await
}

fn tree(depth: u32) -> Pin<Box<dyn Future<Output = u32> + Send>> {
    Box::pin(async move {
        if depth == 0 {
            return 1;
        }
        let (left, right) = (spawn(tree(depth - 1)), spawn(tree(depth - 1)));
        mix(left.await.unwrap(), right.await.unwrap()).wrapping_add(depth)
    })
}

/// Tokio's channel has one receiver, so two consumers share it under a lock.
async fn through_a_channel() -> u32 {
    let (sender, receiver) = mpsc::channel(64);
    let receiver = std::sync::Arc::new(tokio::sync::Mutex::new(receiver));
    let consume = || -> JoinHandle<u32> {
        let receiver = receiver.clone();
        spawn(async move {
            let mut sum = 0;
            loop {
                let item = receiver.lock().await.recv().await;
                match item {
                    Some(item) => sum += item,
                    None => return sum,
                }
            }
        })
    };
    let (first, second) = (consume(), consume());
    for sender in [sender.clone(), sender] {
        spawn(async move {
            for i in 0..COUNT / 2 {
                sender.send(i).await.unwrap();
            }
        });
    }
    first.await.unwrap() + second.await.unwrap()
}

/// The best time in one second.
fn measure<F>(runtime: &Runtime, name: &str, ops: u32, workload: fn() -> F)
where
    F: Future<Output = u32> + Send + 'static,
{
    let run = || runtime.block_on(runtime.spawn(workload())).unwrap();
    let checksum = run();
    let mut best = Duration::MAX;
    let end = Instant::now() + Duration::from_secs(1);
    while Instant::now() < end {
        let start = Instant::now();
        assert_eq!(run(), checksum);
        best = best.min(start.elapsed());
    }
    let nanoseconds = best.as_nanos() as f64 / f64::from(ops);
    println!("{name} ns_per_op={nanoseconds:.3} checksum={checksum}");
}

fn main() {
    let runtime = tokio::runtime::Builder::new_multi_thread()
        .enable_time()
        .build()
        .unwrap();
    measure(&runtime, "run_in_turn", COUNT, run_in_turn);
    measure(&runtime, "run_together", COUNT, run_together);
    measure(&runtime, "when_all", COUNT, when_all_of_sources);
    measure(&runtime, "delay", COUNT, delay_together);
    measure(&runtime, "fork_join", (2 << DEPTH) - 2, || tree(DEPTH));
    measure(&runtime, "channel", COUNT, through_a_channel);
}
