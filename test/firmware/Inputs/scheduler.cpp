// What the scheduler of mn::bare does, on any board.
#include <mn/bare.h>

#include "board.h"

using mn::Machine;
using mn::bare::Arena;
using mn::bare::Channel;
using mn::bare::Mutex;
using mn::bare::Scheduler;
using mn::bare::Signal;
using mn::bare::Status;
using mn::bare::Task;

namespace {

unsigned failures;
void expect(bool holds, unsigned line = __builtin_LINE()) {
  if (holds) return;
  ++failures;
  board::print("failed at line "), board::print(line), board::print("\n");
}

Scheduler scheduler;
mn::bare::Storage<4096> frames;

unsigned notes;
void note(unsigned digit) { notes = 10 * notes + digit; }
unsigned noted() { return std::exchange(notes, 0); }

void settle() {
  while (scheduler.poll()) {
  }
}
void advance(unsigned ticks) { scheduler.tick(ticks), settle(); }

template <class Operand>
Machine<> machine_notes(Operand operand, unsigned digit) {
  co_await std::move(operand);
  note(digit);
}
template <class Operand>
Task<> task_notes(Arena&, Operand operand, unsigned digit) {
  co_await std::move(operand);
  note(digit);
}

Machine<> blink(unsigned times) {
  for (unsigned step = 1; step <= 2 * times; ++step) {
    note(step);
    co_await scheduler.sleep(10);
  }
}

void sleeping() {
  expect(scheduler.next_deadline() == Scheduler::forever);
  auto blinker = scheduler.spawn(blink(1));
  expect(sizeof blinker <= 32 || sizeof(void*) > 4);
  expect(noted() == 0 && scheduler.next_deadline() == 0);
  expect(scheduler.poll() && noted() == 1 && blinker.waiting());
  scheduler.tick(3);
  expect(!scheduler.poll() && scheduler.next_deadline() == 7);
  scheduler.tick(8);
  expect(scheduler.next_deadline() == 0);
  expect(scheduler.poll() && noted() == 2 && scheduler.next_deadline() == 10);
  blinker = scheduler.spawn(blink(1));
  expect(scheduler.poll() && noted() == 1);
  advance(10), advance(10);
  expect(noted() == 2 && blinker.done());

  // Machines and tasks go on in the order in which they began to wait.
  auto first = scheduler.spawn(machine_notes(scheduler.sleep(5), 1));
  settle();
  auto second = task_notes(frames, scheduler.sleep(2), 2);
  second.start();
  auto third = scheduler.spawn(machine_notes(scheduler.sleep(3), 3));
  advance(1), advance(9);
  expect(noted() == 123);

  // A sleep may take the whole range of the clock, however long ago the last poll was.
  scheduler.tick(0xF0000000);
  auto longest = task_notes(frames, scheduler.sleep(0xFFFFFFFF), 4);
  longest.start();
  advance(0x90000000), advance(0x6FFFFFFE);
  expect(noted() == 0 && scheduler.next_deadline() == 1);
  advance(1);
  expect(noted() == 4);
}

Machine<> count(unsigned digit) {
  for (;;) {
    note(digit);
    co_await mn::next_step();
  }
}

void taking_turns() {
  auto one = scheduler.spawn(count(1));
  {
    auto two = scheduler.spawn(count(2));
    auto three = scheduler.spawn(mn::AnyMachine<void, 32>(count(3)));
    auto asleep = scheduler.spawn(machine_notes(scheduler.sleep(1), 9));
    scheduler.poll(), scheduler.poll();
  }
  scheduler.tick();
  scheduler.poll();
  expect(noted() == 1231231);
}

void statics() {
  static auto a = blink(1), b = blink(1);
  scheduler.spawn(a, b);
  settle(), advance(10), advance(10);
  expect(noted() == 1122 && a.done() && b.done());
}

bool full;
Machine<> empty_it(unsigned digit) {
  co_await scheduler.until([] { return full; });
  full = false;
  note(digit);
}

void conditions() {
  auto one = scheduler.spawn(empty_it(1)), two = scheduler.spawn(empty_it(2));
  settle();
  expect(scheduler.next_deadline() == 1);
  full = true, settle();
  expect(noted() == 1);
  full = true, settle();
  expect(noted() == 2);
}

template <class Operand>
Machine<> borrow(Operand& operand, unsigned digit) {
  co_await operand;
  note(digit);
}
Task<> borrow_signal(Arena&, Signal& signal) {
  co_await signal;
  note(2);
}

void signals() {
  Signal signal, other;
  auto one = scheduler.spawn(borrow(signal, 1));
  auto bystander = scheduler.spawn(machine_notes(other.wait(), 9));
  settle();
  auto two = borrow_signal(frames, signal);
  two.start();
  signal.set(), signal.set();
  expect(!one.waiting() && bystander.waiting() && scheduler.next_deadline() == 0);
  expect(scheduler.poll() && noted() == 1 && !scheduler.poll());
  signal.set();
  expect(scheduler.poll() && noted() == 2 && !signal.is_set());

  signal.set();
  expect(scheduler.next_deadline() == Scheduler::forever && !scheduler.poll());
  expect(task_notes(frames, signal.wait(), 3).start() == Status::done && noted() == 3);

  // A waiter that is destroyed passes its turn on.
  auto gone = task_notes(frames, signal.wait(), 9), heir = task_notes(frames, signal.wait(), 4);
  gone.start(), heir.start();
  signal.set();
  gone = {};
  expect(scheduler.poll() && noted() == 4);

  // A machine that has no owner finds out when it is stepped.
  auto wait = signal.wait();
  auto alone = borrow(wait, 5);
  expect(alone.move_next() && alone.waiting());
  signal.set();
  expect(!alone.move_next() && noted() == 5);
}

struct Item {
  explicit Item(unsigned number) : digit(number) { ++alive; }
  Item(Item&& other) noexcept : Item(std::exchange(other.digit, 0)) {}
  ~Item() { --alive; }
  unsigned digit;
  static int alive;
};
int Item::alive;
using Items = Channel<Item, 3>;

Machine<> produce(Items& items) {
  for (unsigned digit = 1; digit <= 8; ++digit) co_await items.write(Item(digit));
}
Task<> consume(Arena&, Items& items) {
  for (int i = 0; i < 6; ++i) note((co_await items.read()).digit);
}

void channels() {
  {
    Items items;
    auto producer = scheduler.spawn(produce(items));
    settle();
    Item extra(9);
    expect(items.full() && !items.try_write(std::move(extra)) && extra.digit == 9);
    auto consumer = scheduler.spawn(consume(frames, items));
    settle();
    expect(noted() == 123456 && producer.done() && consumer.done() && items.size() == 2);
    expect(items.try_read()->digit == 7);
  }
  expect(Item::alive == 0);
}

Machine<unsigned> read_within(Channel<unsigned, 1>& channel, unsigned ticks) {
  auto first = co_await mn::race(scheduler.sleep(ticks), channel.read());
  co_return first.index() == 1 ? first.get<1>() : 0;
}
Task<unsigned> task_reads_within(Arena&, Channel<unsigned, 1>& channel) {
  co_return co_await read_within(channel, 5);
}
Machine<> two_naps() {
  co_await scheduler.sleep(1);
  co_await scheduler.sleep(1);
}

void timeouts() {
  Channel<unsigned, 1> channel;
  auto in_time = scheduler.spawn(read_within(channel, 5));
  settle();
  channel.try_write(7);
  expect(scheduler.poll() && in_time.result() == 7);
  expect(scheduler.next_deadline() == Scheduler::forever);

  // The leftmost wins a tie, and the loser takes nothing.
  auto late = task_reads_within(frames, channel);
  late.start();
  channel.try_write(8), advance(5);
  unsigned left = 0;
  expect(late.result() == 0 && channel.try_read(left) && left == 8 && !channel.try_read());

  auto tie = scheduler.spawn(mn::race(two_naps(), scheduler.sleep(2)));
  settle(), advance(1), advance(1);
  expect(tie.result().index() == 0);
}

Machine<> hold(Mutex& mutex, unsigned digit) {
  for (int i = 0; i < 2; ++i) {
    auto guard = co_await mutex.lock();
    note(digit);
    co_await scheduler.sleep(1);
  }
}

void mutexes() {
  Mutex mutex;
  auto guard = mutex.try_lock();
  auto impatient = scheduler.spawn(mn::race(mutex.lock(), scheduler.sleep(1)));
  auto one = scheduler.spawn(hold(mutex, 1)), two = scheduler.spawn(hold(mutex, 2));
  settle(), advance(1);
  expect(guard && impatient.result().index() == 1 && noted() == 0);
  guard.release();
  expect(!mutex.try_lock());
  for (int i = 0; i < 5; ++i) advance(1);
  expect(noted() == 1212 && mutex.try_lock());
}

Task<unsigned> depth(Arena& arena, unsigned levels) {
  if (levels == 0) co_return 0;
  co_await scheduler.sleep(1);
  co_return 1 + co_await depth(arena, levels - 1);
}
Machine<unsigned> recurse(Task<unsigned>& slow) {
  const unsigned levels = co_await depth(frames, 2);
  co_await mn::race(slow, scheduler.sleep(1));
  co_return levels;
}

void mixing() {
  auto slow = depth(frames, 3);
  {
    auto machine = scheduler.spawn(recurse(slow));
    for (int i = 0; i < 4; ++i) advance(1);
    expect(machine.result() == 2);
  }
  advance(1), advance(1);
  expect(slow.result() == 3);
}

// The timer's interrupt and a task write to one channel, and the interrupt sets a signal whenever the
// last one has been seen. A wake-up that was lost would leave the processor asleep for good.
constexpr unsigned rounds = 1000;
Channel<unsigned, 3> shared;
Signal ping;
volatile bool interrupting;
volatile unsigned sent, pings, pongs;

void dawdle(unsigned seed) {
  for (volatile unsigned i = seed * 37 % 600; i != 0;) i = i - 1;
}
Machine<> write_odd() {
  for (unsigned i = 0; i < rounds; ++i) dawdle(i), co_await shared.write(2 * i + 1);
}
Machine<> read_both() {
  unsigned next[2] = {};
  for (unsigned i = 0; i < 2 * rounds; ++i) {
    const unsigned item = co_await shared.read();
    expect(item / 2 == next[item % 2]++);
  }
}
Task<> answer_pings(Arena&) {
  for (unsigned i = 1; i <= rounds; ++i) {
    co_await ping;
    pongs = i;
    dawdle(i);
  }
}

void interrupts() {
  auto writer = scheduler.spawn(write_odd());
  auto rest = scheduler.spawn(mn::join(read_both(), answer_pings(frames)));
  interrupting = true;
  while (!rest.done()) {
    board::mask_interrupts();
    if (scheduler.next_deadline() != 0) board::wait_for_interrupt();
    board::unmask_interrupts();
    scheduler.poll();
  }
  expect(writer.done() && shared.empty() && pings == rounds);
}

}  // namespace

void board::on_tick() {
  if (!interrupting) return;
  if (sent < rounds && shared.try_write(2 * sent)) sent = sent + 1;
  if (pings == pongs && pings < rounds) {
    pings = pings + 1;
    ping.set();
  }
}

int board::run() {
  sleeping(), taking_turns(), statics(), conditions(), signals(), channels(), timeouts();
  mutexes(), mixing(), interrupts();
  return failures != 0;
}
