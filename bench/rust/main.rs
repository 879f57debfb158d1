//! The programs of bench/programs as Rust's `async fn`, with the same checksums.

mod executor;
mod measure;

use executor::{count_from, filter, map, next, pause, run_queue, sync_wait, Out};
use measure::{mix, run, sizes};
use std::cell::Cell;
use std::future::Future;
use std::hint::black_box;
use std::pin::pin;

fn drain(mut hash: u32, generator: impl Future<Output = ()>, out: &Out) -> u32 {
    let mut generator = pin!(generator);
    while let Some(value) = next(generator.as_mut(), out) {
        hash = mix(hash, value);
    }
    hash
}

async fn child(hash: u32, value: u32) -> u32 {
    mix(hash, value)
}

async fn ready(mut hash: u32, count: u32) -> u32 {
    for i in 0..count {
        hash = child(hash, i).await;
    }
    hash
}

async fn level8(x: u32) -> u32 {
    pause().await;
    x + 8
}

macro_rules! level {
    ($name:ident, $below:ident, $step:literal) => {
        async fn $name(x: u32) -> u32 {
            mix($below(x + $step).await, x)
        }
    };
}
level!(level7, level8, 7);
level!(level6, level7, 6);
level!(level5, level6, 5);
level!(level4, level5, 4);
level!(level3, level4, 3);
level!(level2, level3, 2);
level!(level1, level2, 1);

async fn chain(mut hash: u32, count: u32) -> u32 {
    for i in 0..count {
        let value = level1(i).await;
        hash = mix(hash, value);
    }
    hash
}

fn pipeline(count: u32, mask: u32, factor: u32) -> u32 {
    let out = &Out::new(0);
    let kept = filter(out, count_from(out, 0, count), |value| value & mask != 0);
    drain(1, map(out, kept, |value| value * factor), out)
}

fn short_generators(count: u32, length: u32) -> u32 {
    let out = &Out::new(0);
    (0..count).fold(1, |hash, i| drain(hash, count_from(out, i, length), out))
}

/// Accumulates a sum, and records it in a shared log when dropped.
struct Tally<'a> {
    log: &'a Cell<u32>,
    sum: u32,
}

impl Drop for Tally<'_> {
    fn drop(&mut self) {
        self.log.set(mix(self.log.get(), self.sum));
    }
}

async fn player(ball: &Cell<u32>, seed: u32, rounds: u32) -> u32 {
    let mut first = Tally { log: ball, sum: 0 };
    let mut second = Tally { log: ball, sum: 0 };
    let (mut a, mut b, mut c, mut d, mut e) = (seed, seed + 1, seed + 2, seed + 3, seed + 4);
    for round in 0..rounds {
        pause().await;
        a = a.wrapping_add(ball.get());
        b ^= a;
        c = c.wrapping_add(b);
        d ^= c;
        e = e.wrapping_add(d);
        first.sum = first.sum.wrapping_add(c);
        second.sum = second.sum.wrapping_add(e);
        ball.set(mix(ball.get(), seed + round));
    }
    [b, c, d, e].into_iter().fold(a, u32::wrapping_add)
}

fn pingpong(seed: u32, rounds: u32) -> u32 {
    let ball = Cell::new(seed);
    let [ping, pong] = run_queue([
        pin!(player(&ball, seed, rounds)),
        pin!(player(&ball, seed + 100, rounds)),
    ]);
    mix(mix(ball.get(), ping), pong)
}

async fn fib(n: u32) -> u32 {
    if n < 2 {
        return n;
    }
    Box::pin(fib(n - 1)).await + Box::pin(fib(n - 2)).await
}

fn main() {
    let (out, n) = (&Out::new(0), 0);
    let kept = filter(out, count_from(out, 0, 0), |value| value & n != 0);
    sizes(&[
        ("ready", size_of_val(&ready(0, 0))),
        ("chain", size_of_val(&chain(0, 0))),
        ("pipeline", size_of_val(&map(out, kept, |value| value * n))),
        ("short_generators", size_of_val(&count_from(out, 0, 0))),
        ("pingpong", size_of_val(&player(&Cell::new(0), 0, 0))),
    ]);
    run("ready", 10000, || {
        sync_wait(ready(black_box(1), black_box(10000)))
    });
    run("chain", 1000, || {
        sync_wait(chain(black_box(1), black_box(1000)))
    });
    run("pipeline", 10000, || {
        pipeline(black_box(10000), black_box(3), black_box(7))
    });
    run("short_generators", 10000, || {
        short_generators(black_box(10000), black_box(4))
    });
    run("pingpong", 10000, || {
        pingpong(black_box(1), black_box(5000))
    });
    run("fib", 242785, || sync_wait(fib(black_box(25))));
}
