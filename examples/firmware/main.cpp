// Three tasks share one processor, with no heap and no stack of their own. One answers the lines
// that come from a serial port, one reports overruns, and one blinks. The linker knows all their
// memory.
#include <mn/bare.h>

#include "board.h"
#include "uart.h"

namespace {

mn::bare::Scheduler scheduler;
Uart uart;
volatile bool led;

MN_ASYNC mn::Machine<> blink(volatile bool& light, unsigned period) {
  for (;;) {
    light = !light;
    await(scheduler.sleep(period));
  }
}

MN_ASYNC mn::Machine<> report_overruns() {
  for (;;) {
    await(uart.overrun.wait());
    board::print("some input was lost\n");
  }
}

/// Gives the number of lines before an empty one.
MN_ASYNC mn::Machine<unsigned> answer() {
  for (unsigned lines = 0;; ++lines) {
    Line line = {};
    while (await(mn::race(uart.read_line(line), scheduler.sleep(1000))).index() == 1)
      board::print("no line for a second\n");
    if (line.length == 0) return lines;
    board::print("you said: ");
    board::print(line.text);
    board::print("\n");
  }
}

auto blinker = scheduler.spawn(blink(led, 250));
auto reporter = scheduler.spawn(report_overruns());
auto console = scheduler.spawn(answer());

/// An interrupt that comes after the test stays pending, so it ends the sleep.
void sleep_until_due() {
  board::mask_interrupts();
  while (scheduler.next_deadline() != 0) {
    board::wait_for_interrupt();
    board::unmask_interrupts();
    board::mask_interrupts();
  }
  board::unmask_interrupts();
}

}  // namespace

void board::on_tick() { scheduler.tick(); }

int board::run() {
  on_receive([](char byte) { uart.receive(byte); });
  print("type some lines, and then an empty one\n");
  while (!console.done()) {
    sleep_until_due();
    scheduler.poll();
  }
  print("lines: ");
  print(console.result());
  print("\n");
  return 0;
}
