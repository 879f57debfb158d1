// Runs each case many times: with other choices, with an exception from a random step, and with
// destroy() at a random suspension. What happens goes to the standard output.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

struct Error {
  unsigned code;
};

// Registers a case, after those with lower seeds. The program runs those whose seed is at least its
// argument.
struct Case {
  Case(unsigned long seed, void (*start)()) noexcept;

  unsigned long seed;
  void (*start)();
  const Case* next = nullptr;
};

void note(const char* event, unsigned value) noexcept;
// The end of an object. It is marked if an exception or destroy() is the cause.
void note_end(const char* object, unsigned value) noexcept;
// Like note(), but this may be the step that throws.
void step(const char* event, unsigned value);
// A random choice.
bool flip() noexcept;
// Like flip(), but true only a few times in a trial, so that loops end.
bool again() noexcept;

// Says what play() resumes next.
void schedule(void (*resume)(void*), void* frame) noexcept;
// Takes back the frame that play() has left suspended, if any.
void* unschedule() noexcept;
// Resumes until nothing is left to resume, or until it is time to destroy the coroutine.
void play();
// Whether play() has returned.
bool stopped() noexcept;

// Stops the program if its owner is used or destroyed while it is not alive, or was copied as
// bytes. The sanitizers cannot see that inside a frame. Each trial reports how many are left alive.
class Canary {
 public:
  Canary() noexcept;
  Canary(const Canary& other) noexcept;
  Canary& operator=(const Canary& other) noexcept;
  ~Canary();
  void check() const noexcept;

 private:
  const Canary* volatile self_;
};
