// What the programs share. Each is one of bench/programs or bench/wide, with its functions
// returning machines.
#pragma once

#include <mn/machine.h>

#include <utility>

#include "measure.h"

using std::uint32_t;

inline std::size_t machine_bytes = 0;

template <class Machine>
void note_size() {
    machine_bytes = sizeof(Machine);
}

// Steps a machine that the optimiser cannot see into, as Rust's executor polls its future.
template <class Machine>
uint32_t sync_wait(Machine machine) {
    while (bench::opaque(&machine)->move_next()) {
    }
    return machine.result();
}

// Measures a workload. With BENCH_SIZES in the environment, prints the size of its machine instead.
template <class Workload>
int run(const char* name, double ops, Workload workload) {
    if (!std::getenv("BENCH_SIZES")) return bench::run(name, ops, workload);
    workload();
    std::printf("%s %zu\n", name, machine_bytes);
    return 0;
}
