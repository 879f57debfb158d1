// A protocol session whose member functions are written from the top down.
// One operation: one request of five awaits. One read in 16 waits for more input.
#include "library.h"
#include "measure.h"

constexpr uint32_t kRequests = 2000;

class Session {
public:
    Session(RunQueue& queue, uint32_t seed) : queue_(queue), next_(seed) {}

    Task<uint32_t> serve(uint32_t requests) {
        uint32_t hash = 1;
        for (uint32_t i = 0; i < requests; ++i) {
            const uint32_t reply = co_await handle_request();
            hash = bench::mix(hash, reply);
        }
        co_return hash;
    }

private:
    Task<uint32_t> handle_request();
    Task<uint32_t> read_header();
    Task<uint32_t> read_word();
    Task<uint32_t> look_up(uint32_t key) const;

    RunQueue& queue_;
    uint32_t next_;
    uint32_t buffered_ = 0;
};

Task<uint32_t> Session::handle_request() {
    const uint32_t header = co_await read_header();
    const uint32_t key = co_await read_word();
    co_return header + co_await look_up(key);
}

Task<uint32_t> Session::read_header() { co_return co_await read_word() >> 8; }

Task<uint32_t> Session::read_word() {
    if (buffered_ == 0) {
        co_await queue_.pause();
        buffered_ = 16;
    }
    --buffered_;
    co_return next_ += 0x9e3779b9;
}

Task<uint32_t> Session::look_up(uint32_t key) const { co_return key ^ buffered_; }

int main() {
    return bench::run("members", kRequests, [] {
        RunQueue queue;
        Session session(queue, bench::opaque(1u));
        return sync_wait(queue, session.serve(bench::opaque(kRequests)));
    });
}
