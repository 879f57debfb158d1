// A recursive-descent parser in templates, used with two kinds of arithmetic.
// One operation: one expression of 11 characters. The input waits once in 64 characters.
#include "library.h"
#include "measure.h"

namespace {

constexpr uint32_t kExpressions = 500;

struct Input {
    char peek() const { return text[position]; }

    RunQueue& queue;
    const char* text;
    uint32_t position = 0;
    uint32_t taken = 0;
};

struct Wrapping {
    static uint32_t add(uint32_t a, uint32_t b) { return a + b; }
    static uint32_t multiply(uint32_t a, uint32_t b) { return a * b; }
};

struct Bitwise {
    static uint32_t add(uint32_t a, uint32_t b) { return a ^ b; }
    static uint32_t multiply(uint32_t a, uint32_t b) { return a << (b & 7); }
};

template <class Source>
Task<char> take(Source& in) {
    if (++in.taken % 64 == 0) co_await in.queue.pause();
    co_return in.text[in.position++];
}

template <class Rules, class Source>
Task<uint32_t> sum(Source& in);

template <class Source>
Task<uint32_t> number(Source& in) {
    uint32_t value = 0;
    while (in.peek() >= '0' && in.peek() <= '9') {
        const char digit = co_await take(in);
        value = 10 * value + static_cast<uint32_t>(digit - '0');
    }
    co_return value;
}

template <class Rules, class Source>
Task<uint32_t> factor(Source& in) {
    if (in.peek() != '(') co_return co_await number(in);
    co_await take(in);
    const uint32_t value = co_await sum<Rules>(in);
    co_await take(in);
    co_return value;
}

template <class Rules, class Source>
Task<uint32_t> product(Source& in) {
    uint32_t value = co_await factor<Rules>(in);
    while (in.peek() == '*') {
        co_await take(in);
        const uint32_t right = co_await factor<Rules>(in);
        value = Rules::multiply(value, right);
    }
    co_return value;
}

template <class Rules, class Source>
Task<uint32_t> sum(Source& in) {
    uint32_t value = co_await product<Rules>(in);
    while (in.peek() == '+') {
        co_await take(in);
        const uint32_t right = co_await product<Rules>(in);
        value = Rules::add(value, right);
    }
    co_return value;
}

template <class Rules>
Task<uint32_t> parse_all(Input& in, uint32_t count) {
    uint32_t hash = 1;
    for (uint32_t i = 0; i < count; ++i) {
        in.position = 0;
        const uint32_t value = co_await sum<Rules>(in);
        hash = bench::mix(hash, value);
    }
    co_return hash;
}

}  // namespace

int main() {
    return bench::run("parser", kExpressions, [] {
        RunQueue queue;
        Input in{queue, bench::opaque("12*(3+45)+6")};
        const uint32_t half = bench::opaque(kExpressions / 2);
        const uint32_t first = sync_wait(queue, parse_all<Wrapping>(in, half));
        return bench::mix(first, sync_wait(queue, parse_all<Bitwise>(in, half)));
    });
}
