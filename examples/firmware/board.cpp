// Start-up code, the tick and the serial port of a Stellaris LM3S6965, which is a Cortex-M3.
#include "board.h"

#include <cstdint>

using Handler = void (*)();

// link.ld defines these.
extern "C" {
extern char stack_top[], data_image[], data_begin[], data_end[], bss_begin[], bss_end[];
extern const Handler constructors_begin[], constructors_end[];
extern volatile std::uint32_t uart_data, uart_flags, uart_interrupts, nvic_enable;
extern volatile std::uint32_t systick_control, systick_reload;
}

namespace board {
namespace {

constexpr unsigned uart_irq = 5;
constexpr std::uint32_t nothing_received = 1U << 4, sender_full = 1U << 5;

void (*volatile receiver)(char);

/// Asks the debugger or emulator to stop, by semihosting.
[[noreturn]] void halt(bool success) {
  const std::uint32_t reason = success ? 0x20026 : 0x20023;
  asm volatile("mov r1, %0\n mov r0, %1\n bkpt 0xab" : : "r"(reason), "r"(0x18) : "r0", "r1");
  for (;;) wait_for_interrupt();
}

void on_fault() { halt(false); }

void on_uart() {
  while (!(uart_flags & nothing_received)) receiver(static_cast<char>(uart_data));
}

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
  Handler unused[uart_irq];
  Handler uart;
};

[[gnu::section(".vectors"), gnu::used]] const VectorTable vectors = {
    stack_top, on_reset, {on_fault, on_fault}, on_tick, {}, on_uart};

}  // namespace

void send(char byte) {
  while (uart_flags & sender_full) {
  }
  uart_data = static_cast<unsigned char>(byte);
}

void on_receive(void (*handler)(char)) {
  receiver = handler;
  uart_interrupts = 1U << 4;  // For each byte that arrives.
  nvic_enable = 1U << uart_irq;
}

void mask_interrupts() { asm volatile("cpsid i" ::: "memory"); }
void unmask_interrupts() { asm volatile("cpsie i" ::: "memory"); }
void wait_for_interrupt() { asm volatile("wfi"); }

}  // namespace board

// The program never exits, so static objects need not register their destructors.
extern "C" int __aeabi_atexit(void*, void (*)(void*), void*) { return 0; }
