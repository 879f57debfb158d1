// ../wide/members.cpp as function templates.
#include "../wide/library.h"
#include "measure.h"

constexpr uint32_t kRequests = 2000;

struct Session {
  RunQueue& queue;
  uint32_t next;
  uint32_t buffered = 0;
};

template <class S>
Task<uint32_t> read_word(S& session) {
  if (session.buffered == 0) {
    co_await session.queue.pause();
    session.buffered = 16;
  }
  --session.buffered;
  co_return session.next += 0x9e3779b9;
}

template <class S>
Task<uint32_t> read_header(S& session) {
  co_return co_await read_word(session) >> 8;
}

template <class S>
Task<uint32_t> look_up(const S& session, uint32_t key) {
  co_return key ^ session.buffered;
}

template <class S>
Task<uint32_t> handle_request(S& session) {
  const uint32_t header = co_await read_header(session);
  const uint32_t key = co_await read_word(session);
  co_return header + co_await look_up(session, key);
}

template <class S>
Task<uint32_t> serve(S& session, uint32_t requests) {
  uint32_t hash = 1;
  for (uint32_t i = 0; i < requests; ++i) {
    const uint32_t reply = co_await handle_request(session);
    hash = bench::mix(hash, reply);
  }
  co_return hash;
}

int main() {
  return bench::run("members", kRequests, [] {
    RunQueue queue;
    Session session{queue, bench::opaque(1u)};
    return sync_wait(queue, serve(session, bench::opaque(kRequests)));
  });
}
