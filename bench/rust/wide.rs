//! The programs of bench/wide as Rust's `async fn`, with the same checksums.

mod executor;
mod measure;

use executor::{count_from, filter, map, next, pause, sync_wait, Out};
use measure::{mix, run, sizes};
use std::cell::Cell;
use std::future::Future;
use std::hint::black_box;
use std::pin::{pin, Pin};

struct Session {
    next: u32,
    buffered: u32,
}

impl Session {
    async fn serve(mut self, requests: u32) -> u32 {
        let mut hash = 1;
        for _ in 0..requests {
            let reply = self.handle_request().await;
            hash = mix(hash, reply);
        }
        hash
    }

    async fn handle_request(&mut self) -> u32 {
        let header = self.read_header().await;
        let key = self.read_word().await;
        header.wrapping_add(self.look_up(key).await)
    }

    async fn read_header(&mut self) -> u32 {
        self.read_word().await >> 8
    }

    async fn read_word(&mut self) -> u32 {
        if self.buffered == 0 {
            pause().await;
            self.buffered = 16;
        }
        self.buffered -= 1;
        self.next = self.next.wrapping_add(0x9e37_79b9);
        self.next
    }

    async fn look_up(&self, key: u32) -> u32 {
        key ^ self.buffered
    }
}

struct Input {
    text: &'static [u8],
    position: usize,
    taken: u32,
}

impl Input {
    fn peek(&self) -> u8 {
        self.text[self.position]
    }
}

trait Rules {
    fn add(a: u32, b: u32) -> u32;
    fn multiply(a: u32, b: u32) -> u32;
}

struct Wrapping;
impl Rules for Wrapping {
    fn add(a: u32, b: u32) -> u32 {
        a.wrapping_add(b)
    }
    fn multiply(a: u32, b: u32) -> u32 {
        a.wrapping_mul(b)
    }
}

struct Bitwise;
impl Rules for Bitwise {
    fn add(a: u32, b: u32) -> u32 {
        a ^ b
    }
    fn multiply(a: u32, b: u32) -> u32 {
        a << (b & 7)
    }
}

async fn take(input: &mut Input) -> u8 {
    input.taken += 1;
    if input.taken % 64 == 0 {
        pause().await;
    }
    input.position += 1;
    input.text[input.position - 1]
}

async fn number(input: &mut Input) -> u32 {
    let mut value = 0;
    while input.peek().is_ascii_digit() {
        value = 10 * value + u32::from(take(input).await - b'0');
    }
    value
}

async fn factor<R: Rules>(input: &mut Input) -> u32 {
    if input.peek() != b'(' {
        return number(input).await;
    }
    take(input).await;
    let value = Box::pin(sum::<R>(input)).await;
    take(input).await;
    value
}

async fn product<R: Rules>(input: &mut Input) -> u32 {
    let mut value = factor::<R>(input).await;
    while input.peek() == b'*' {
        take(input).await;
        value = R::multiply(value, factor::<R>(input).await);
    }
    value
}

async fn sum<R: Rules>(input: &mut Input) -> u32 {
    let mut value = product::<R>(input).await;
    while input.peek() == b'+' {
        take(input).await;
        value = R::add(value, product::<R>(input).await);
    }
    value
}

async fn parse_all<R: Rules>(input: &mut Input, count: u32) -> u32 {
    let mut hash = 1;
    for _ in 0..count {
        input.position = 0;
        hash = mix(hash, sum::<R>(input).await);
    }
    hash
}

fn parser(half: u32) -> u32 {
    let mut input = Input {
        text: black_box(b"12*(3+45)+6\0"),
        position: 0,
        taken: 0,
    };
    let first = sync_wait(parse_all::<Wrapping>(&mut input, half));
    mix(first, sync_wait(parse_all::<Bitwise>(&mut input, half)))
}

async fn retry(attempts: u32, mut operation: impl AsyncFnMut(u32) -> Option<u32>) -> u32 {
    for attempt in 0..attempts {
        if let Some(value) = operation(attempt).await {
            return value;
        }
        pause().await;
    }
    0
}

async fn send(sent: &mut u32, payload: u32) -> Option<u32> {
    *sent += 1;
    (*sent % 8 != 0).then_some(payload + *sent)
}

async fn client(rounds: u32) -> u32 {
    let (mut hash, mut sent) = (1, 0);
    for i in 0..rounds {
        let value = retry(3, async |attempt| send(&mut sent, i + attempt).await).await;
        let written = retry(3, async |_| send(&mut sent, value * 3).await).await;
        hash = mix(hash, written);
    }
    hash
}

async fn price(item: u32) -> u32 {
    if item % 32 == 0 {
        pause().await;
    }
    item * 7 + 3
}

async fn quantity(item: u32) -> u32 {
    (item & 3) + 1
}

async fn total(item: u32) -> u32 {
    let (asked_price, asked_quantity) = (price(item), quantity(item));
    let each = asked_price.await;
    asked_quantity.await * each
}

async fn orders(count: u32) -> u32 {
    let mut hash = 1;
    for item in 0..count {
        let order = total(item);
        hash = mix(hash, item);
        hash = hash.wrapping_add(order.await);
    }
    hash
}

fn adaptors(count: u32, mask: u32, factor: u32) -> u32 {
    let out = &Out::new(0);
    let scaled = map(out, count_from(out, 0, count), |value| value * factor);
    let kept = filter(out, scaled, |value| value & mask != 0);
    let mut folded = pin!(map(out, kept, |value| value ^ (value >> 3)));
    let mut sum = 0u32;
    while let Some(value) = next(folded.as_mut(), out) {
        sum = sum.wrapping_add(value);
    }
    sum
}

type Reply<'a> = Pin<Box<dyn Future<Output = u32> + 'a>>;

trait Handler {
    fn handle(&self, request: u32) -> Reply<'_>;
}

struct Store;
impl Store {
    async fn fetch(&self, key: u32) -> u32 {
        if key % 16 == 0 {
            pause().await;
        }
        key * 5
    }
}
impl Handler for Store {
    fn handle(&self, request: u32) -> Reply<'_> {
        Box::pin(async move { self.fetch(request).await + 1 })
    }
}

struct Check<'a>(&'a dyn Handler);
impl Handler for Check<'_> {
    fn handle(&self, request: u32) -> Reply<'_> {
        Box::pin(async move {
            if request % 101 == 100 {
                return 403;
            }
            self.0.handle(request).await
        })
    }
}

struct Count<'a>(&'a dyn Handler, Cell<u32>);
impl Handler for Count<'_> {
    fn handle(&self, request: u32) -> Reply<'_> {
        Box::pin(async move {
            let reply = self.0.handle(request).await;
            self.1.set(self.1.get() + 1);
            reply + self.1.get()
        })
    }
}

async fn handlers(requests: u32) -> u32 {
    let check = Check(black_box(&Store));
    let count = Count(black_box(&check), Cell::new(0));
    let handler: &dyn Handler = black_box(&count);
    let mut hash = 1;
    for request in 0..requests {
        hash = mix(hash, handler.handle(request).await);
    }
    hash
}

/// A caller in Rust sees its callee's type, whichever file that is in.
mod table {
    pub type Table = [u32; 64];

    async fn locate(key: u32) -> usize {
        if key % 32 == 0 {
            super::pause().await;
        }
        (key * 11 % 64) as usize
    }

    pub async fn load(table: &Table, key: u32) -> u32 {
        table[locate(key).await]
    }

    pub async fn store(table: &mut Table, key: u32, value: u32) -> u32 {
        std::mem::replace(&mut table[locate(key).await], value)
    }
}

async fn update_all(count: u32) -> u32 {
    let (mut hash, mut cells) = (1, [0; 64]);
    for key in 0..count {
        let value = table::load(&cells, key).await;
        hash = mix(hash, table::store(&mut cells, key + 1, value + key).await);
    }
    hash
}

fn main() {
    let (out, n) = (&Out::new(0), 0);
    let scaled = map(out, count_from(out, 0, 0), |value| value * n);
    let kept = filter(out, scaled, |value| value & n != 0);
    let session = Session {
        next: 0,
        buffered: 0,
    };
    sizes(&[
        ("members", size_of_val(&session.serve(0))),
        ("retry", size_of_val(&client(0))),
        ("named", size_of_val(&orders(0))),
        ("adaptors", size_of_val(&map(out, kept, |value| value))),
    ]);
    run("members", 2000, || {
        let session = Session {
            next: black_box(1),
            buffered: 0,
        };
        sync_wait(session.serve(black_box(2000)))
    });
    run("parser", 500, || parser(black_box(250)));
    run("retry", 4000, || sync_wait(client(black_box(2000))));
    run("named", 3000, || sync_wait(orders(black_box(3000))));
    run("adaptors", 10000, || {
        adaptors(black_box(10000), black_box(3), black_box(7))
    });
    run("handlers", 2000, || sync_wait(handlers(black_box(2000))));
    run("files", 2000, || sync_wait(update_all(black_box(2000))));
}
