// A GUI-like thread that stays responsive, the classic deadlock, and its cure.
#include <mn/async.h>

#include <chrono>
#include <iostream>
#include <thread>

using namespace std::chrono_literals;

MN_ASYNC mn::Task<int> download() {
  await(mn::delay(200ms));  // Resumes on the caller's context.
  return 42;
}

MN_ASYNC mn::Task<int> download_anywhere() {
  await(mn::delay(20ms).configure_await(false));  // Resumes on the pool.
  return 42;
}

MN_ASYNC mn::Task<> on_click(mn::EventLoop& gui) {
  const auto gui_thread = std::this_thread::get_id();

  // Awaiting gives the thread back to the loop, which handles other events meanwhile.
  gui.post([] { std::cout << "repainted during the download\n"; });
  const int answer = await(download());
  if (std::this_thread::get_id() == gui_thread)
    std::cout << "got " << answer << " on the GUI thread\n";

  // Blocking keeps the thread, which download() needs in order to finish.
  mn::Task<int> stuck = download();
  try {
    stuck.wait();  // mn-allow(async-blocking-wait)
  } catch (const mn::DeadlockError& error) {
    std::cout << error.what() << '\n';
  }
  await(stuck);

  // A library that never returns to its caller's context is safe to block on.
  const auto got = download_anywhere().get();  // mn-allow(async-blocking-wait)
  std::cout << "got " << got << " by blocking\n";
}

int main() {
  mn::EventLoop gui;
  gui.run([&] { return on_click(gui); });
}
