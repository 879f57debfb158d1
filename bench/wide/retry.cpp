// A generic retry helper, given two coroutine lambdas.
// One operation: one call of the helper. One attempt in 8 fails, and the helper then waits.
#include "library.h"
#include "measure.h"

namespace {

constexpr uint32_t kCalls = 4000;

struct Reply {
    uint32_t value;
    bool ok;
};

template <class Operation>
Task<uint32_t> retry(RunQueue& queue, uint32_t attempts, Operation operation) {
    for (uint32_t attempt = 0; attempt < attempts; ++attempt) {
        const Reply reply = co_await operation(attempt);
        if (reply.ok) co_return reply.value;
        co_await queue.pause();
    }
    co_return 0;
}

Task<Reply> send(uint32_t& sent, uint32_t payload) {
    ++sent;
    co_return Reply{payload + sent, sent % 8 != 0};
}

Task<uint32_t> client(RunQueue& queue, uint32_t rounds) {
    uint32_t hash = 1;
    uint32_t sent = 0;
    for (uint32_t i = 0; i < rounds; ++i) {
        const auto read = [&](uint32_t attempt) -> Task<Reply> {
            co_return co_await send(sent, i + attempt);
        };
        const uint32_t value = co_await retry(queue, 3, read);
        const uint32_t written = co_await retry(queue, 3, [&](uint32_t) -> Task<Reply> {
            co_return co_await send(sent, value * 3);
        });
        hash = bench::mix(hash, written);
    }
    co_return hash;
}

}  // namespace

int main() {
    return bench::run("retry", kCalls, [] {
        RunQueue queue;
        return sync_wait(queue, client(queue, bench::opaque(kCalls / 2)));
    });
}
