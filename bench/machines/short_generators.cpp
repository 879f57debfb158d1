// Many short-lived sequences.
// One operation: create, drain and destroy one four-element sequence.
#include "machines.h"

namespace {

constexpr uint32_t kGenerators = 10000;

mn::Sequence<uint32_t> count_from(uint32_t first, uint32_t length) {
    for (uint32_t i = 0; i < length; ++i) {
        co_yield first + i;
    }
}

uint32_t drain_all(uint32_t count, uint32_t length) {
    uint32_t hash = 1;
    for (uint32_t i = 0; i < count; ++i) {
        for (uint32_t value : count_from(i, length)) {
            hash = bench::mix(hash, value);
        }
    }
    return hash;
}

}  // namespace

int main() {
    note_size<decltype(count_from(0, 0))>();
    return run("short_generators", kGenerators, [] {
        return drain_all(bench::opaque(kGenerators), bench::opaque(4u));
    });
}
