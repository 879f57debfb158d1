// Middleware behind a virtual function, so that no caller knows its callee.
// One operation: one request through three handlers. One request in 16 waits.
#include "library.h"
#include "measure.h"

constexpr uint32_t kRequests = 2000;

struct Handler {
    virtual ~Handler() = default;
    virtual Task<uint32_t> handle(uint32_t request) = 0;
};

struct Store : Handler {
    explicit Store(RunQueue& run_queue) : queue(run_queue) {}

    Task<uint32_t> handle(uint32_t request) override { co_return co_await fetch(request) + 1; }
    Task<uint32_t> fetch(uint32_t key) {
        if (key % 16 == 0) co_await queue.pause();
        co_return key * 5;
    }

    RunQueue& queue;
};

struct Check : Handler {
    explicit Check(Handler* inner) : next(inner) {}

    Task<uint32_t> handle(uint32_t request) override {
        if (request % 101 == 100) co_return 403;
        co_return co_await next->handle(request);
    }

    Handler* next;
};

struct Count : Handler {
    explicit Count(Handler* inner) : next(inner) {}

    Task<uint32_t> handle(uint32_t request) override {
        const uint32_t reply = co_await next->handle(request);
        co_return reply + ++served;
    }

    Handler* next;
    uint32_t served = 0;
};

Task<uint32_t> serve(Handler* handler, uint32_t requests) {
    uint32_t hash = 1;
    for (uint32_t request = 0; request < requests; ++request) {
        const uint32_t reply = co_await handler->handle(request);
        hash = bench::mix(hash, reply);
    }
    co_return hash;
}

int main() {
    return bench::run("handlers", kRequests, [] {
        RunQueue queue;
        Store store(queue);
        Check check(bench::opaque<Handler*>(&store));
        Count count(bench::opaque<Handler*>(&check));
        return sync_wait(queue, serve(bench::opaque<Handler*>(&count), bench::opaque(kRequests)));
    });
}
