// Generic adaptors that take their sequences by value, with two uses of one of them.
// One operation: one element leaving the source. Three in four pass the filter.
#include "machines.h"

namespace {

constexpr uint32_t kElements = 10000;

template <class T>
mn::Sequence<T> count_up(T first, T last) {
    for (T value = first; value < last; ++value) co_yield value;
}

template <class Source, class Predicate, class T = typename Source::value_type>
mn::Sequence<T> filter(Source source, Predicate keep) {
    for (T value : source) {
        if (keep(value)) co_yield value;
    }
}

template <class Source, class Function, class T = typename Source::value_type>
mn::Sequence<T> map(Source source, Function function) {
    for (T value : source) co_yield function(value);
}

uint32_t drain(uint32_t count, uint32_t mask, uint32_t factor) {
    const auto scale = [factor](uint32_t value) { return value * factor; };
    const auto keep = [mask](uint32_t value) { return (value & mask) != 0; };
    const auto fold = [](uint32_t value) { return value ^ (value >> 3); };

    note_size<decltype(map(filter(map(count_up(0u, count), scale), keep), fold))>();
    uint32_t sum = 0;
    for (uint32_t value : map(filter(map(count_up(0u, count), scale), keep), fold)) sum += value;
    return sum;
}

}  // namespace

int main() {
    return run("adaptors", kElements, [] {
        return drain(bench::opaque(kElements), bench::opaque(3u), bench::opaque(7u));
    });
}
