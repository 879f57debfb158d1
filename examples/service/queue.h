// A queue of jobs, and the requests that it answers. It knows nothing of sockets.
//
//   put JOB   waits for room, and answers "ok"
//   take      waits for a job, and answers with it
#pragma once

#include <mn/async.h>

#include <chrono>
#include <iostream>
#include <stdexcept>
#include <string>

inline mn::AsyncLocal<int> request_id;

inline void log(const std::string& message) {
  std::cout << "[request " << request_id.get() << "] " << message << '\n';
}

class JobQueue {
 public:
  static constexpr std::chrono::hours patience{1};

  explicit JobQueue(std::size_t capacity) : jobs_(capacity) {}

  MN_ASYNC mn::Task<std::string> answer(std::string request) {
    request_id.set(++requests_);
    try {
      return await(mn::with_timeout(
          patience, [&](mn::CancellationToken token) { return carry_out(request, token); }));
    } catch (const mn::TimeoutError&) {
      log("gave up");
      return "timeout";
    } catch (const mn::ChannelClosed&) {
      return "closed";
    }
  }

  // Ends the requests that wait. The jobs that are queued can still be taken.
  void close() { jobs_.close(); }

 private:
  MN_ASYNC mn::Task<std::string> carry_out(std::string request, mn::CancellationToken token) {
    if (request.rfind("put ", 0) == 0) {
      await(jobs_.write(request.substr(4), token));
      log("queued " + request.substr(4));
      return "ok";
    }
    if (request != "take") throw std::invalid_argument("unknown request '" + request + "'");
    const auto job = await(jobs_.read(token));
    if (!job) return "closed";
    log("handed out " + *job);
    return *job;
  }

  mn::Channel<std::string> jobs_;
  int requests_ = 0;
};
