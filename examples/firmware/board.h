// The little that the examples need of a board.
#ifndef BOARD_H
#define BOARD_H

namespace board {

void send(char byte);
/// Has the serial port's interrupt call `handler` with each byte that arrives.
void on_receive(void (*handler)(char));

void mask_interrupts();
void unmask_interrupts();
/// Sleeps until an interrupt is pending, even one that is masked.
void wait_for_interrupt();

inline void print(const char* text) {
  while (*text) send(*text++);
}

inline void print(unsigned number) {
  if (number >= 10) print(number / 10);
  send(static_cast<char>('0' + number % 10));
}

// The application defines these.

/// Called from the timer's interrupt, each millisecond.
void on_tick();
/// Called once the board is ready. Zero is success.
int run();

}  // namespace board

#endif  // BOARD_H
