// Two machines resumed in turn. Each keeps eight locals
// alive across the suspension, two of them with destructors.
// One operation: one resumption.
#include "machines.h"

namespace {

constexpr uint32_t kRounds = 5000;

// Accumulates a sum and records it in a shared log when destroyed, so the
// checksum depends on each destructor running once and in the right order.
class Tally {
public:
    explicit Tally(uint32_t& log) : log_(log) {}
    Tally(const Tally&) = delete;
    Tally& operator=(const Tally&) = delete;
    ~Tally() { log_ = bench::mix(log_, sum_); }

    void add(uint32_t value) { sum_ += value; }

private:
    uint32_t& log_;
    uint32_t sum_ = 0;
};

// `ball` is shared, so the checksum also depends on the two players alternating.
mn::Machine<uint32_t> player(uint32_t& ball, uint32_t seed, uint32_t rounds) {
    Tally first(ball);
    Tally second(ball);
    uint32_t a = seed, b = seed + 1, c = seed + 2, d = seed + 3, e = seed + 4;
    for (uint32_t round = 0; round < rounds; ++round) {
        co_await mn::next_step();
        a += ball;
        b ^= a;
        c += b;
        d ^= c;
        e += d;
        first.add(c);
        second.add(e);
        ball = bench::mix(ball, seed + round);
    }
    co_return a + b + c + d + e;
}

uint32_t play(uint32_t seed, uint32_t rounds) {
    uint32_t ball = seed;
    auto ping = player(ball, seed, rounds);
    auto pong = player(ball, seed + 100, rounds);
    while (!ping.done() || !pong.done()) {
        ping.move_next();
        pong.move_next();
    }
    return bench::mix(bench::mix(ball, ping.result()), pong.result());
}

}  // namespace

int main() {
    note_size<decltype(player(std::declval<uint32_t&>(), 0, 0))>();
    return run("pingpong", 2 * kRounds, [] {
        return play(bench::opaque(1u), bench::opaque(kRounds));
    });
}
