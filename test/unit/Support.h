//===- Support.h - What the unit tests share --------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_TEST_UNIT_SUPPORT_H
#define MOVENEXT_TEST_UNIT_SUPPORT_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace movenext {

struct IncludeGraph;
struct ParsedUnit;
struct ParseRequest;

namespace test {

/// Defines `Job`, a coroutine type that returns nothing, and `Park`, an awaiter
/// that suspends and gives an int. What follows it is on line 1.
extern const std::string Prelude;

struct Parsed {
  const ParsedUnit &Unit;
  const ParseRequest &Request;
  const IncludeGraph &Graph;
};

/// Parses `Source` as C++17, and calls `Use`. The test fails if Clang rejects
/// the source, or if `Use` reports an error outside of diagnosticsOf().
void parseSource(llvm::StringRef Source,
                 llvm::function_ref<void(const Parsed &)> Use);

/// What `Run` reports to the unit's diagnostics, each as `3: error: text`.
std::vector<std::string> diagnosticsOf(const ParsedUnit &Unit,
                                       llvm::function_ref<void()> Run);

} // namespace test
} // namespace movenext

#endif // MOVENEXT_TEST_UNIT_SUPPORT_H
