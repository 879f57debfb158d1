// ../wide/members.cpp as plain functions, each defined above its callers.
#include "../wide/library.h"
#include "measure.h"

constexpr uint32_t kRequests = 2000;

struct Session {
  RunQueue& queue;
  uint32_t next;
  uint32_t buffered = 0;
};

Task<uint32_t> read_word(Session& session) {
  if (session.buffered == 0) {
    co_await session.queue.pause();
    session.buffered = 16;
  }
  --session.buffered;
  co_return session.next += 0x9e3779b9;
}

Task<uint32_t> read_header(Session& session) { co_return co_await read_word(session) >> 8; }

Task<uint32_t> look_up(const Session& session, uint32_t key) { co_return key ^ session.buffered; }

Task<uint32_t> handle_request(Session& session) {
  const uint32_t header = co_await read_header(session);
  const uint32_t key = co_await read_word(session);
  co_return header + co_await look_up(session, key);
}

Task<uint32_t> serve(Session& session, uint32_t requests) {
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
