// A board on which a signal's handler stands for the timer's interrupt.
#include <signal.h>
#include <stdio.h>
#include <sys/time.h>

#include "board.h"

static sigset_t alarm_only, none;

void board::send(char byte) { putchar(byte); }
void board::mask_interrupts() { sigprocmask(SIG_BLOCK, &alarm_only, nullptr); }
void board::unmask_interrupts() { sigprocmask(SIG_UNBLOCK, &alarm_only, nullptr); }
void board::wait_for_interrupt() { sigsuspend(&none); }

int main() {
  sigaddset(&alarm_only, SIGALRM);
  signal(SIGALRM, [](int) { board::on_tick(); });
  const itimerval often = {{0, 100}, {0, 100}};
  setitimer(ITIMER_REAL, &often, nullptr);
  const int status = board::run();
  board::mask_interrupts();
  return status;
}
