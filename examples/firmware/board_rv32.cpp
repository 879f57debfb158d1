// Start-up code, the tick and the serial port of QEMU's RISC-V board `virt`. It uses no library.
#include <stddef.h>  // NOLINT(modernize-deprecated-headers): there is no <cstddef>.

#include "board.h"

using Handler = void (*)();

// link_rv32.ld defines these.
extern "C" {
extern char bss_begin[], bss_end[];
extern const Handler constructors_begin[], constructors_end[];
extern volatile unsigned char uart_data, uart_interrupts, uart_status;
extern volatile unsigned plic_priority[], plic_enable, plic_claim, finisher;
extern volatile unsigned long long timer_alarm;
}

namespace board {
namespace {

constexpr unsigned uart_irq = 10;
constexpr unsigned char received = 1U << 0, sender_empty = 1U << 5;
constexpr unsigned timer_cause = 7, device_cause = 11, is_interrupt = 1U << 31;
constexpr unsigned millisecond = 10'000;

void (*volatile receiver)(char);

/// Asks the emulator to stop.
[[noreturn]] void halt(bool success) {
  finisher = success ? 0x5555 : 0x13333;
  for (;;) wait_for_interrupt();
}

[[gnu::interrupt("machine"), gnu::aligned(4)]] void on_trap() {
  unsigned cause = 0;
  asm volatile("csrr %0, mcause" : "=r"(cause));
  if (cause == (is_interrupt | timer_cause)) {
    timer_alarm = timer_alarm + millisecond;
    on_tick();
  } else if (cause == (is_interrupt | device_cause)) {
    const unsigned irq = plic_claim;
    while (uart_status & received) receiver(static_cast<char>(uart_data));
    plic_claim = irq;
  } else {
    halt(false);
  }
}

}  // namespace

extern "C" [[gnu::used]] void on_reset() {
  __builtin_memset(bss_begin, 0, bss_end - bss_begin);
  for (const Handler* construct = constructors_begin; construct != constructors_end; ++construct)
    (*construct)();
  timer_alarm = millisecond;
  asm volatile("csrw mtvec, %0" : : "r"(on_trap));
  asm volatile("csrw mie, %0" : : "r"(1U << timer_cause | 1U << device_cause));
  unmask_interrupts();
  halt(run() == 0);
}

void send(char byte) {
  while (!(uart_status & sender_empty)) {
  }
  uart_data = static_cast<unsigned char>(byte);
}

void on_receive(void (*handler)(char)) {
  receiver = handler;
  plic_priority[uart_irq] = 1;
  plic_enable = 1U << uart_irq;
  uart_interrupts = 1;  // For each byte that arrives.
}

void mask_interrupts() { asm volatile("csrci mstatus, 8" ::: "memory"); }
void unmask_interrupts() { asm volatile("csrsi mstatus, 8" ::: "memory"); }
void wait_for_interrupt() { asm volatile("wfi"); }

}  // namespace board

asm(R"(.pushsection .start, "ax"
       .global start
start: la sp, stack_top
       tail on_reset
       .popsection)");

// What GCC expects of even a freestanding program. `volatile` keeps each from becoming a call of
// itself.
extern "C" {

[[gnu::used]] void* memset(void* to, int value, size_t size) {
  for (size_t i = 0; i < size; ++i) static_cast<volatile char*>(to)[i] = static_cast<char>(value);
  return to;
}

[[gnu::used]] void* memcpy(void* to, const void* from, size_t size) {
  for (size_t i = 0; i < size; ++i)
    static_cast<volatile char*>(to)[i] = static_cast<const char*>(from)[i];
  return to;
}

// The program never exits, so static objects need not register their destructors.
int __cxa_atexit(void (*)(void*), void*, void*) { return 0; }
}
