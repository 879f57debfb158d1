// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "trial.h"

#include <cstdio>
#include <cstdlib>
#include <exception>
#include <utility>

#include "objects.h"

namespace {

constexpr unsigned choices_per_case = 6;
constexpr unsigned faults_per_choice = 3;
constexpr unsigned never = ~0U;

// <random> would take longer to compile than a short run takes.
struct Random {
  unsigned operator()() noexcept {
    state = state * 6364136223846793005U + 1442695040888963407U;
    return unsigned(state >> 33);
  }
  unsigned long long state = 0;
};

struct Trial {
  Random choices;
  unsigned throw_at = never;
  unsigned destroy_at = never;
  unsigned steps = 0;
  unsigned resumptions = 0;
  unsigned repeats_left = 5;
  void (*resume)(void*) = nullptr;
  void* frame = nullptr;
  bool stopped = false;
};

Trial trial;
unsigned alive = 0;
bool finished = false;
const Case* first_case = nullptr;
const Case** end_of_cases = &first_case;

void run_trial(void (*start)(), unsigned choice, unsigned throw_at, unsigned destroy_at) {
  std::printf("trial %u, throw at %d, destroy at %d\n", choice, int(throw_at), int(destroy_at));
  trial = {Random{choice * 7919ULL}, throw_at, destroy_at};
  reset_globals();
  const unsigned alive_before = alive;
  try {
    start();
  } catch (const Error& error) {
    note("escaped", error.code);
  }
  note("left alive", alive - alive_before);
}

void run_case(void (*start)()) {
  Random faults;
  for (unsigned choice = 0; choice < choices_per_case; ++choice) {
    run_trial(start, choice, never, never);
    const unsigned steps = trial.steps + 1;
    const unsigned resumptions = trial.resumptions + 1;
    for (unsigned fault = 0; fault < faults_per_choice; ++fault) {
      run_trial(start, choice, faults() % steps, never);
      run_trial(start, choice, never, faults() % resumptions);
    }
  }
}

}  // namespace

Case::Case(unsigned long seed, void (*start)()) noexcept : seed(seed), start(start) {
  *std::exchange(end_of_cases, &next) = this;
}

void note(const char* event, unsigned value) noexcept { std::printf("%s %u\n", event, value); }

void note_end(const char* object, unsigned value) noexcept {
  if (finished) return;
  const bool unwinding = trial.stopped || std::uncaught_exceptions() > 0;
  std::printf("%s%s %u\n", unwinding ? "~~" : "~", object, value);
}

void step(const char* event, unsigned value) {
  note(event, value);
  if (trial.steps++ == trial.throw_at) throw Error{value};
}

bool stopped() noexcept { return trial.stopped; }

bool flip() noexcept { return trial.choices() % 2 == 0; }

bool again() noexcept {
  if (trial.repeats_left == 0 || trial.choices() % 4 == 0) return false;
  --trial.repeats_left;
  return true;
}

void schedule(void (*resume)(void*), void* frame) noexcept {
  trial.resume = resume;
  trial.frame = frame;
}

void* unschedule() noexcept { return std::exchange(trial.frame, nullptr); }

void play() {
  while (trial.frame && trial.resumptions != trial.destroy_at) {
    note("resumption", trial.resumptions++);
    trial.resume(std::exchange(trial.frame, nullptr));
  }
  trial.stopped = true;
  note("stopped", trial.resumptions);
}

Canary::Canary() noexcept : self_(this) { ++alive; }
Canary::Canary(const Canary& other) noexcept : Canary() { other.check(); }

Canary& Canary::operator=(const Canary& other) noexcept {
  check();
  other.check();
  return *this;
}

Canary::~Canary() {
  check();
  self_ = nullptr;
  --alive;
}

void Canary::check() const noexcept {
  if (self_ == this) return;
  std::fflush(stdout);
  std::fputs("error: an object is used outside its lifetime\n", stderr);
  std::abort();
}

int main(int argc, char** argv) {
  const unsigned long first = argc > 1 ? std::strtoul(argv[1], nullptr, 10) : 0;
  for (const Case* each = first_case; each; each = each->next) {
    if (each->seed < first) continue;
    std::printf("case %lu\n", each->seed);
    std::fflush(stdout);  // So that a crash is blamed on the right case.
    run_case(each->start);
  }
  finished = true;
}
