// The little that the example needs of its board, a Stellaris LM3S6965.
#ifndef BOARD_H
#define BOARD_H

namespace board {

void print(const char* text);
void print(unsigned number);
void wait_for_interrupt();

// The application defines these.

/// Called from the SysTick interrupt.
void on_tick();
/// Called once the board is ready. Zero is success.
int run();

}  // namespace board

#endif  // BOARD_H
