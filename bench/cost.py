#!/usr/bin/env python3
"""Measures what movenext-cc adds to a compilation, side by side with the compiler alone."""

import argparse
import tempfile
from collections.abc import Iterator
from pathlib import Path

from harness import MOVENEXT_CC, Command, Limits, least_usage, table

STANDARDS = ["c++17", "c++20"]
HEADERS = ["algorithm", "functional", "iostream", "map", "memory", "string", "vector"]

TASK = """
#include <coroutine>
struct Task {
  struct promise_type {
    int value;
    std::exception_ptr error;
    std::coroutine_handle<> next = std::noop_coroutine();
    struct Final : std::suspend_always {
      auto await_suspend(std::coroutine_handle<promise_type> self) noexcept {
        return self.promise().next;
      }
    };
    Task get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    std::suspend_always initial_suspend() { return {}; }
    Final final_suspend() noexcept { return {}; }
    void return_value(int result) { value = result; }
    void unhandled_exception() { error = std::current_exception(); }
  };
  ~Task() { frame.destroy(); }
  bool await_ready() { return false; }
  auto await_suspend(std::coroutine_handle<> next) { return frame.promise().next = next, frame; }
  int await_resume() {
    if (frame.promise().error) std::rethrow_exception(frame.promise().error);
    return frame.promise().value;
  }
  std::coroutine_handle<promise_type> frame;
};
"""

FUNCTION = """
RESULT stepNUMBER(std::string key, int count) {
  std::vector<int> values;
  for (int i = 0; i < count; ++i) values.push_back(AWAIT fetch(key, i + NUMBER));
  if (values.empty()) RETURN AWAIT fetch(key, -1);
  RETURN *std::max_element(values.begin(), values.end());
}
"""


def source(coroutines: bool) -> str:
    """The same 20 functions, as coroutines or as plain functions."""
    text = "".join(f"#include <{header}>\n" for header in HEADERS)
    text += TASK if coroutines else ""
    text += "RESULT fetch(const std::string& key, int index);\n"
    text += "".join(FUNCTION.replace("NUMBER", str(n)) for n in range(20))
    words = ("Task", "co_await", "co_return") if coroutines else ("int", "", "return")
    for placeholder, word in zip(("RESULT", "AWAIT", "RETURN"), words):
        text = text.replace(placeholder, word)
    return text


def rows(file: Path, compiler: str, rounds: int, limits: Limits) -> Iterator[list[str]]:
    for name, coroutines, most in ("no coroutine", False, 1.15), ("20 coroutines", True, 1.6):
        file.write_text(source(coroutines))
        cells = [name]
        for standard in STANDARDS:
            output = file.with_suffix(".o")
            command: Command = [compiler, f"-std={standard}", "-O2", "-c", file, "-o", output]
            native = [*command, "-fcoroutines"] if coroutines else command
            alone, through = least_usage([native, [MOVENEXT_CC, *command]], rounds)
            cells.append(limits.ratio(f"{name}, {standard}", through.seconds, alone.seconds, most))
        yield cells


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--compiler", default="g++", help="a GCC that has coroutines")
    parser.add_argument("--rounds", type=int, default=9)
    options = parser.parse_args()
    limits = Limits()
    with tempfile.TemporaryDirectory() as scratch:
        measured = rows(Path(scratch, "file.cpp"), options.compiler, options.rounds, limits)
        table("Seconds, through `movenext-cc` / alone", STANDARDS, measured)
    limits.finish()


if __name__ == "__main__":
    main()
