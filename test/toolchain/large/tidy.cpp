// clang-tidy does not advise `const&` for an async function's parameter, which would dangle.
// RUN: clang-tidy-22 '--config={Checks: "-*,performance-unnecessary-value-param"}' %s -- \
// RUN:   -std=c++17 -DMN_EDITOR $(%movenext --cxxflags) | FileCheck %s --implicit-check-not=warning:
#include <mn/async.h>

#include <cstdio>
#include <string>

// CHECK: warning: the parameter 'label'
void plain(std::string label) { std::puts(label.c_str()); }

MN_ASYNC mn::Task<> greet(std::string name) {
  await(mn::yield_now());
  std::puts(name.c_str());
}

auto later = [](std::string name) mutable MN_ASYNC -> mn::Task<> { await(greet(name)); };
