// A chain of eight distinct machines whose leaf suspends once.
// One operation: down the chain, one suspension and resumption, and back up.
#include "machines.h"

namespace {

constexpr uint32_t kTrips = 1000;

mn::Machine<uint32_t> level8(uint32_t x) {
    co_await mn::next_step();
    co_return x + 8;
}

mn::Machine<uint32_t> level7(uint32_t x) {
    const uint32_t below = co_await level8(x + 7);
    co_return bench::mix(below, x);
}

mn::Machine<uint32_t> level6(uint32_t x) {
    const uint32_t below = co_await level7(x + 6);
    co_return bench::mix(below, x);
}

mn::Machine<uint32_t> level5(uint32_t x) {
    const uint32_t below = co_await level6(x + 5);
    co_return bench::mix(below, x);
}

mn::Machine<uint32_t> level4(uint32_t x) {
    const uint32_t below = co_await level5(x + 4);
    co_return bench::mix(below, x);
}

mn::Machine<uint32_t> level3(uint32_t x) {
    const uint32_t below = co_await level4(x + 3);
    co_return bench::mix(below, x);
}

mn::Machine<uint32_t> level2(uint32_t x) {
    const uint32_t below = co_await level3(x + 2);
    co_return bench::mix(below, x);
}

mn::Machine<uint32_t> level1(uint32_t x) {
    const uint32_t below = co_await level2(x + 1);
    co_return bench::mix(below, x);
}

mn::Machine<uint32_t> driver(uint32_t seed, uint32_t count) {
    uint32_t hash = seed;
    for (uint32_t i = 0; i < count; ++i) {
        const uint32_t value = co_await level1(i);
        hash = bench::mix(hash, value);
    }
    co_return hash;
}

}  // namespace

int main() {
    note_size<decltype(driver(0, 0))>();
    return run("chain", kTrips, [] {
        return sync_wait(driver(bench::opaque(1u), bench::opaque(kTrips)));
    });
}
