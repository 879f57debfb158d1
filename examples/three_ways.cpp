// Reads a file that names a second file, then reads that one. The same function, three ways.
#include <mn/async.h>

#include <iostream>
#include <memory>
#include <string>

std::string first_line(const std::string& text) { return text.substr(0, text.find('\n')); }

// 1. As an async function.
MN_ASYNC mn::Task<std::size_t> with_await(std::string link) {
  const std::string path = first_line(await(mn::read_all_text(link)));
  return await(mn::read_all_text(path)).size();
}

// 2. With callbacks.
mn::Task<std::size_t> with_then(const std::string& link) {
  return mn::read_all_text(link)
      .then([](mn::Task<std::string> done) { return mn::read_all_text(first_line(done.get())); })
      .then([](mn::Task<std::string> done) { return done.get().size(); });
}

// 3. As a state machine, which is in essence what movenext makes of the first.
struct Machine : std::enable_shared_from_this<Machine> {
  int state = 0;
  std::string link;
  mn::Task<std::string> awaited;
  mn::TaskCompletionSource<std::size_t> result;

  void move_next() {
    try {
      switch (state) {
        case 0:
          awaited = mn::read_all_text(link);
          if (suspend(1)) return;
          [[fallthrough]];
        case 1:
          awaited = mn::read_all_text(first_line(awaited.get()));
          if (suspend(2)) return;
          [[fallthrough]];
        default:
          result.set_result(awaited.get().size());
      }
    } catch (...) {
      result.set_exception(std::current_exception());
    }
  }

  // Arranges to go on at `next_state`, unless there is no need to wait.
  bool suspend(int next_state) {
    if (awaited.is_completed()) return false;
    state = next_state;
    auto resume = [self = shared_from_this()](mn::Task<std::string> done) {
      self->awaited = std::move(done);
      self->move_next();
    };
    awaited.then(resume).detach();
    return true;
  }
};

mn::Task<std::size_t> by_hand(const std::string& link) {
  const auto machine = std::make_shared<Machine>();
  machine->link = link;
  machine->move_next();
  return machine->result.task();
}

MN_ASYNC int main(int argc, char** argv) {
  if (argc != 2) {
    std::cerr << "usage: three_ways FILE, where FILE holds the name of another file\n";
    return 2;
  }
  try {
    const auto [first, second, third] =
        await(mn::when_all(with_await(argv[1]), with_then(argv[1]), by_hand(argv[1])));
    std::cout << "with await: " << first << " bytes\n"
              << "with then:  " << second << " bytes\n"
              << "by hand:    " << third << " bytes\n";
    return 0;
  } catch (const std::system_error& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
