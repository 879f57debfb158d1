// A long job with progress, a timeout, retries and cancellation.
#include <mn/async.h>

#include <chrono>
#include <iostream>
#include <stdexcept>

using namespace std::chrono_literals;

// Stands for a flaky server: the first attempt fails, the second stalls, and the third succeeds.
MN_ASYNC mn::Task<int> transfer(int attempt, mn::Progress<int> progress,
                                mn::CancellationToken token) {
  if (attempt == 1) throw std::runtime_error("connection refused");
  for (int percent = 25; percent <= 100; percent += 25) {
    progress.report(percent);
    await(mn::delay(attempt == 2 ? 1h : 1ms, token));
  }
  return 4096;
}

MN_ASYNC mn::Task<int> transfer_with_retries(mn::Progress<int> progress,
                                             mn::CancellationToken token) {
  for (int attempt = 1;; ++attempt) {
    const auto once = [&](const mn::CancellationToken& in_time) {
      return transfer(attempt, progress, in_time);
    };
    try {
      return await(mn::with_timeout(1s, once, token));
    } catch (const mn::OperationCanceled&) {
      throw;  // The user's wish is not a fault to retry.
    } catch (const std::runtime_error& error) {
      if (attempt == 3) throw;
      std::cout << "attempt " << attempt << ": " << error.what() << '\n';
      await(mn::delay(attempt * 10ms, token));
    }
  }
}

MN_ASYNC mn::Task<> run_job(bool impatient) {
  const mn::CancellationSource cancel_button;
  const mn::Progress<int> progress([=](int percent) {
    std::cout << percent << "%\n";
    if (impatient) cancel_button.cancel();
  });
  try {
    const int bytes = await(transfer_with_retries(progress, cancel_button.token()));
    std::cout << "received " << bytes << " bytes\n";
  } catch (const mn::OperationCanceled&) {
    std::cout << "canceled\n";
  }
}

int main() {
  mn::EventLoop gui;
  gui.run([] { return run_job(false); });
  gui.run([] { return run_job(true); });
}
