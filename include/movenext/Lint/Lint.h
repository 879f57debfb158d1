//===- Lint.h - Warnings about async code -----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LINT_LINT_H
#define MOVENEXT_LINT_LINT_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <array>
#include <cstdint>
#include <optional>

namespace movenext {

struct ParsedUnit;
struct Program;

enum class Warning : std::uint8_t {
  BlockingWait,
  DroppedTask,
  WithoutAwait,
  RedundantAwait,
  DanglingCapture,
  DanglingArgument,
  HeldLock,
  VoidThrows,
  LoopCapture,
  DanglingLocal,
  ConsumedTask,
  MovedMachine,
};

llvm::StringRef nameOf(Warning Which);

/// Which warnings are on, and which are errors.
class Warnings {
public:
  Warnings();

  /// Takes what follows `-W`, with the meaning that it has for a compiler.
  llvm::Error apply(llvm::StringRef Switch);
  void silence() { Silent = true; }

  bool isOn(Warning Which) const { return !Silent && of(Which).On; }
  bool isError(Warning Which) const {
    return of(Which).Error.value_or(AllErrors);
  }

  static constexpr size_t Count = size_t(Warning::MovedMachine) + 1;

private:
  struct Setting {
    bool On = false;
    std::optional<bool> Error;
  };
  const Setting &of(Warning Which) const { return Settings[size_t(Which)]; }

  std::array<Setting, Count> Settings;
  bool AllErrors = false;
  bool Silent = false;
};

/// Checks every function outside the system headers, async or not, and reports
/// to the unit's diagnostics.
void lint(const ParsedUnit &Unit, const Warnings &Wanted);
/// The same for the copies and containers of machines, which need the plans.
void lintValues(const ParsedUnit &Unit, const Program &Coroutines,
                const Warnings &Wanted);

} // namespace movenext

#endif // MOVENEXT_LINT_LINT_H
