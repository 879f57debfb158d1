// A loop awaiting a child machine that returns at once.
// One operation: create, await and destroy one child.
#include "machines.h"

namespace {

constexpr uint32_t kAwaits = 10000;

mn::Machine<uint32_t> child(uint32_t hash, uint32_t value) { co_return bench::mix(hash, value); }

mn::Machine<uint32_t> parent(uint32_t seed, uint32_t count) {
    uint32_t hash = seed;
    for (uint32_t i = 0; i < count; ++i) {
        hash = co_await child(hash, i);
    }
    co_return hash;
}

}  // namespace

int main() {
    note_size<decltype(parent(0, 0))>();
    return run("ready", kAwaits, [] {
        return sync_wait(parent(bench::opaque(1u), bench::opaque(kAwaits)));
    });
}
