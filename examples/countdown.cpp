// A member function that awaits in a loop inside a `try`, and a fire-and-forget event handler.
#include <mn/async.h>

#include <chrono>
#include <iostream>

using namespace std::chrono_literals;

class Launcher {
 public:
  // An event handler returns nothing, so nobody can await it. If it throws, the exception comes out
  // of the event loop.
  MN_ASYNC void on_launch_clicked() {
    const bool launched = await(count_down(5));
    std::cout << (launched ? "lift-off\n" : "launch scrubbed\n");
    idle_.set_result();
  }

  mn::Task<> until_idle() const { return idle_.task(); }

 private:
  MN_ASYNC mn::Task<bool> count_down(int from) {
    try {
      for (int left = from; left > 0; --left) {
        std::cout << left << '\n';
        if (left == 3) abort_.cancel();  // Somebody presses the red button.
        await(mn::delay(10ms, abort_.token()));
      }
      return true;
    } catch (const mn::OperationCanceled&) {
      std::cout << "aborted: venting fuel\n";
      await(mn::delay(10ms));
      return false;
    }
  }

  mn::CancellationSource abort_;
  mn::TaskCompletionSource<> idle_;
};

int main() {
  Launcher launcher;  // It must outlive its async member functions.
  mn::EventLoop gui;
  gui.run([&] {
    launcher.on_launch_clicked();
    std::cout << "the handler has returned\n";
    return launcher.until_idle();
  });
}
