// Three sequences in a row: iota -> filter -> map.
// One operation: one element leaving iota. Three in four pass the filter.
#include "machines.h"

namespace {

constexpr uint32_t kElements = 10000;

mn::Sequence<uint32_t> iota(uint32_t count) {
    for (uint32_t i = 0; i < count; ++i) {
        co_yield i;
    }
}

template <class Source, class Predicate>
mn::Sequence<uint32_t> filter(Source source, Predicate keep) {
    for (uint32_t value : source) {
        if (keep(value)) co_yield value;
    }
}

template <class Source, class Function>
mn::Sequence<uint32_t> map(Source source, Function transform) {
    for (uint32_t value : source) {
        co_yield transform(value);
    }
}

uint32_t drain(uint32_t count, uint32_t mask, uint32_t factor) {
    const auto keep = [mask](uint32_t value) { return (value & mask) != 0; };
    const auto scale = [factor](uint32_t value) { return value * factor; };

    note_size<decltype(map(filter(iota(count), keep), scale))>();
    uint32_t hash = 1;
    for (uint32_t value : map(filter(iota(count), keep), scale)) {
        hash = bench::mix(hash, value);
    }
    return hash;
}

}  // namespace

int main() {
    return run("pipeline", kElements, [] {
        return drain(bench::opaque(kElements), bench::opaque(3u), bench::opaque(7u));
    });
}
