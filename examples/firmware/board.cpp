// Start-up code, the tick and the serial port.
#include "board.h"

#include <cstdint>

using Handler = void (*)();

// link.ld defines these.
extern "C" {
extern char stack_top[], data_image[], data_begin[], data_end[], bss_begin[], bss_end[];
extern const Handler constructors_begin[], constructors_end[];
extern volatile std::uint32_t uart_data, systick_control, systick_reload;
}

namespace board {
namespace {

/// Asks the debugger or emulator to stop, by semihosting.
[[noreturn]] void halt(bool success) {
  const std::uint32_t reason = success ? 0x20026 : 0x20023;
  asm volatile("mov r1, %0\n mov r0, #0x18\n bkpt 0xab" : : "r"(reason) : "r0", "r1");
  for (;;) wait_for_interrupt();
}

void on_fault() { halt(false); }

void on_reset() {
  __builtin_memcpy(data_begin, data_image, data_end - data_begin);
  __builtin_memset(bss_begin, 0, bss_end - bss_begin);
  for (const Handler* construct = constructors_begin; construct != constructors_end; ++construct)
    (*construct)();
  systick_reload = 12'000 - 1;  // A millisecond.
  systick_control = 0b111;      // The processor's clock, an interrupt, and on.
  halt(run() == 0);
}

struct VectorTable {
  const void* stack;
  Handler reset;
  Handler faults[13];
  Handler tick;
};

[[gnu::section(".vectors"), gnu::used]] const VectorTable vectors = {
    stack_top, on_reset, {on_fault, on_fault}, on_tick};

}  // namespace

void print(const char* text) {
  while (*text) uart_data = static_cast<unsigned char>(*text++);
}

void print(unsigned number) {
  if (number >= 10) print(number / 10);
  uart_data = '0' + number % 10;
}

void wait_for_interrupt() { asm volatile("wfi"); }

}  // namespace board

// The program never exits, so static objects need not register their destructors.
extern "C" int __aeabi_atexit(void*, void (*)(void*), void*) { return 0; }
