// A protocol session of member functions.
// One operation: one request of five awaits. One read in 16 waits for more input.
#include "machines.h"

constexpr uint32_t kRequests = 2000;

class Session {
    mn::Machine<uint32_t> look_up(uint32_t key) const { co_return key ^ buffered_; }

    mn::Machine<uint32_t> read_word() {
        if (buffered_ == 0) {
            co_await mn::next_step();
            buffered_ = 16;
        }
        --buffered_;
        co_return next_ += 0x9e3779b9;
    }

    mn::Machine<uint32_t> read_header() { co_return co_await read_word() >> 8; }

    mn::Machine<uint32_t> handle_request() {
        const uint32_t header = co_await read_header();
        const uint32_t key = co_await read_word();
        co_return header + co_await look_up(key);
    }

public:
    explicit Session(uint32_t seed) : next_(seed) {}

    mn::Machine<uint32_t> serve(uint32_t requests) {
        uint32_t hash = 1;
        for (uint32_t i = 0; i < requests; ++i) {
            const uint32_t reply = co_await handle_request();
            hash = bench::mix(hash, reply);
        }
        co_return hash;
    }

private:
    uint32_t next_;
    uint32_t buffered_ = 0;
};

int main() {
    note_size<decltype(std::declval<Session&>().serve(0))>();
    return run("members", kRequests, [] {
        Session session(bench::opaque(1u));
        return sync_wait(session.serve(bench::opaque(kRequests)));
    });
}
