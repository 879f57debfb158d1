// A generic retry helper, given two lambdas.
// One operation: one call of the helper. One attempt in 8 fails, and the helper then waits.
#include "machines.h"

namespace {

constexpr uint32_t kCalls = 4000;

struct Reply {
    uint32_t value;
    bool ok;
};

template <class Operation>
mn::Machine<uint32_t> retry(uint32_t attempts, Operation operation) {
    for (uint32_t attempt = 0; attempt < attempts; ++attempt) {
        const Reply reply = co_await operation(attempt);
        if (reply.ok) co_return reply.value;
        co_await mn::next_step();
    }
    co_return 0;
}

mn::Machine<Reply> send(uint32_t& sent, uint32_t payload) {
    ++sent;
    co_return Reply{payload + sent, sent % 8 != 0};
}

mn::Machine<uint32_t> client(uint32_t rounds) {
    uint32_t hash = 1;
    uint32_t sent = 0;
    for (uint32_t i = 0; i < rounds; ++i) {
        const auto read = [&](uint32_t attempt) -> mn::Machine<Reply> {
            co_return co_await send(sent, i + attempt);
        };
        const uint32_t value = co_await retry(3, read);
        const uint32_t written = co_await retry(3, [&](uint32_t) -> mn::Machine<Reply> {
            co_return co_await send(sent, value * 3);
        });
        hash = bench::mix(hash, written);
    }
    co_return hash;
}

}  // namespace

int main() {
    note_size<decltype(client(0))>();
    return run("retry", kCalls, [] {
        return sync_wait(client(bench::opaque(kCalls / 2)));
    });
}
