//===- Options.h - Options that both programs take --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_DRIVER_OPTIONS_H
#define MOVENEXT_DRIVER_OPTIONS_H

#include "movenext/Lint/Lint.h"
#include "movenext/Optimize/Optimize.h"
#include "movenext/Plan/Thresholds.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Error.h"
#include <cstdint>

namespace movenext {

enum ExitStatus : std::uint8_t { Success = 0, InputError = 1, UsageError = 2 };

enum class OutputKind : std::uint8_t {
  Machines,
  Standard,
  Dot,
  Json,
  Layout,
  Plan
};

struct LoweringOptions {
  OutputKind Kind = OutputKind::Machines;
  bool LineDirectives = false;
  /// People will read the machines, so their fields are not packed.
  bool ForReading = false;
  bool Optimize = false;
  Optimizations Passes = {};
  Thresholds Limits = {};
  bool Verify = false;
  /// The output goes straight to the compiler, and is not kept.
  bool CompilesAtOnce = false;
  std::optional<std::uint64_t> MaxFrameSize;
  Warnings Checks;
  /// The names of the functions to show, if not all are wanted.
  std::vector<std::string> Functions;

  /// Whether the output is to be read, and is no file that compiles.
  bool wantsView() const {
    return Kind > OutputKind::Standard || !Functions.empty();
  }
};

/// The category of every option that `--help` lists.
llvm::cl::OptionCategory &optionCategory();

/// Reads the options of this header and of the program's own main file. Prints
/// what is wrong, if anything, and then returns false.
bool parseOptions(llvm::ArrayRef<const char *> Args, llvm::StringRef Overview);

/// `Defaults`, but for what the command line said.
LoweringOptions loweringOptions(LoweringOptions Defaults);

/// Prints an error that belongs to no line of the input, and returns `Status`.
int fail(const llvm::Twine &Message, ExitStatus Status = InputError);
int fail(llvm::Error Error);

} // namespace movenext

#endif // MOVENEXT_DRIVER_OPTIONS_H
