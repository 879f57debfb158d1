// Three tasks with their frames in an arena: one blinks, one samples a sensor, and one reports the
// samples.
#include <mn/bare.h>

#include "board.h"

using mn::bare::Arena;
using mn::bare::Generator;
using mn::bare::Status;
using mn::bare::Task;

namespace {

mn::bare::Scheduler scheduler;
mn::bare::Storage<768> frames;

// Holds one sample, on its way from the sensor's task to the reporter's.
struct Mailbox {
  bool full = false;
  unsigned sample = 0;
};

void log(const char* event, unsigned value) {
  board::print("tick ");
  board::print(scheduler.now());
  board::print(event);
  board::print(value);
  board::print("\n");
}

MN_ASYNC Task<> blink(Arena& /*arena*/, unsigned times) {
  for (unsigned step = 1; step <= 2 * times; ++step) {
    log(": led ", step % 2);
    await(scheduler.sleep(10));
  }
}

MN_ASYNC Generator<unsigned> channels(Arena& /*arena*/) {
  for (unsigned channel = 1; channel <= 3; ++channel) yield(channel);
}

MN_ASYNC Task<unsigned> convert(Arena& /*arena*/, unsigned channel) {
  await(scheduler.sleep(7));  // Stands for the converter's settling time.
  return 100 * channel;
}

MN_ASYNC Task<> sample(Arena& arena, Mailbox& mailbox) {
  for (const unsigned channel : channels(arena)) {
    const unsigned value = await(convert(arena, channel));
    await(scheduler.until([&] { return !mailbox.full; }));
    mailbox = {true, value};
  }
}

MN_ASYNC Task<> report(Arena& /*arena*/, Mailbox& mailbox) {
  for (;;) {
    await(scheduler.until([&] { return mailbox.full; }));
    log(": sample ", mailbox.sample);
    mailbox.full = false;
  }
}

}  // namespace

void board::on_tick() { scheduler.tick(); }

int board::run() {
  Mailbox mailbox;
  Task<> tasks[] = {blink(frames, 2), sample(frames, mailbox), report(frames, mailbox)};
  for (Task<>& task : tasks) task.start();
  while (tasks[0].status() == Status::running || tasks[1].status() == Status::running)
    if (!scheduler.poll()) wait_for_interrupt();
  log(": bytes of storage used: ", frames.high_water());

  // Running out of storage is an error like any other.
  mn::bare::Storage<16> too_small;
  if (!blink(too_small, 1)) print("no room for a fourth task\n");
  return frames.failures() == 0 ? 0 : 1;
}
