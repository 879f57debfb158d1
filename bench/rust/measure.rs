//! Timing and allocation counting, by the method of measure.h.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::hint::black_box;
use std::time::{Duration, Instant};

thread_local! {
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
    static BYTES: Cell<usize> = const { Cell::new(0) };
}

struct Counting;

unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        BYTES.set(BYTES.get() + layout.size());
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        unsafe { System.dealloc(memory, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

pub fn mix(hash: u32, value: u32) -> u32 {
    hash.wrapping_mul(33) ^ value
}

/// Measures `workload`, which performs `ops` operations and returns their checksum.
pub fn run(name: &str, ops: u32, workload: fn() -> u32) {
    ALLOCATIONS.set(0);
    BYTES.set(0);
    let checksum = black_box(workload)();
    let (allocations, bytes) = (ALLOCATIONS.get(), BYTES.get());

    let deadline = Instant::now() + Duration::from_millis(300);
    let mut best = Duration::MAX;
    while Instant::now() < deadline {
        let start = Instant::now();
        let result = black_box(workload)();
        best = best.min(start.elapsed());
        assert_eq!(
            result, checksum,
            "{name}: the checksum changed between repetitions"
        );
    }

    let per_op = |total: f64| total / f64::from(ops);
    println!(
        "{name} ns_per_op={:.3} allocs_per_op={:.4} bytes_per_op={:.3} checksum={checksum}",
        per_op(best.as_nanos() as f64),
        per_op(allocations as f64),
        per_op(bytes as f64),
    );
}

/// With BENCH_SIZES in the environment, prints the sizes of some futures and ends the program.
pub fn sizes(futures: &[(&str, usize)]) {
    if std::env::var_os("BENCH_SIZES").is_some() {
        for (name, bytes) in futures {
            println!("{name} {bytes}");
        }
        std::process::exit(0);
    }
}
