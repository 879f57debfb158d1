// A driver for a serial port, whose interrupt feeds a channel.
#ifndef UART_H
#define UART_H

#include <mn/bare.h>

struct Line {
  char text[32];
  unsigned length;
};

class Uart {
 public:
  /// For the interrupt handler. It wakes the task that reads, and no other.
  void receive(char byte) {
    if (!received_.try_write(byte)) overrun.set();
  }

  /// Adds to `line` until its end comes, or it is full. What has come stays there if this is
  /// stopped.
  MN_ASYNC mn::Machine<> read_line(Line& line) {
    while (line.length + 1 < sizeof line.text) {
      const char byte = await(received_.read());
      if (byte == '\n' || byte == '\r') break;
      line.text[line.length++] = byte;
    }
  }

  /// Set when a byte has been dropped.
  mn::bare::Signal overrun;

 private:
  mn::bare::Channel<char, 16> received_;
};

#endif  // UART_H
