//===- Parse.h - From flags and source to an AST ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_FRONTEND_PARSE_H
#define MOVENEXT_FRONTEND_PARSE_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"
#include <functional>
#include <string>
#include <vector>

namespace movenext {

struct CompilerProfile;
struct IncludeGraph;
struct ParsedUnit;

struct ParseRequest {
  std::string File;
  /// The flags of the user's compiler, one word each. Those that cannot change
  /// the parse are ignored.
  std::vector<std::string> Flags;
  const CompilerProfile &Compiler;
  /// Whether to stop after preprocessing if that shows no coroutine.
  bool OnlyIfAsync = false;
  /// Where the runtime's and the support's headers are, with a final slash.
  std::string SupportDir = {};
  /// The groups of Clang's warnings to note in `ParsedUnit::Warnings`.
  std::vector<std::string> NotedWarnings = {};
  /// Gives the source of a module's interface. Empty if the compiler has no
  /// modules.
  std::function<llvm::Expected<std::string>(llvm::StringRef)> FindModule = {};
};

/// Parses a file as the user's compiler would, with coroutines switched on.
/// Fills `Includes`, and then calls `Consume` unless there was an error or
/// nothing to parse. Returns false if either step printed an error.
bool parse(const ParseRequest &Request, IncludeGraph &Includes,
           llvm::function_ref<void(const ParsedUnit &)> Consume);

/// The file from which Clang made a precompiled header or module. Empty if
/// `Path` is neither.
std::string sourceOfPrecompiled(const std::string &Path);

} // namespace movenext

#endif // MOVENEXT_FRONTEND_PARSE_H
