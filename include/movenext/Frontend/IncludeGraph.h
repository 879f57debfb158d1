//===- IncludeGraph.h - Which file included which ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_FRONTEND_INCLUDEGRAPH_H
#define MOVENEXT_FRONTEND_INCLUDEGRAPH_H

#include "clang/Basic/SourceLocation.h"
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace movenext {

/// Bytes of a file.
struct Span {
  unsigned Offset = 0;
  unsigned Length = 0;
};

/// An `#include` that the preprocessor acted on.
struct IncludeDirective {
  /// From the `#` to the end of the last token.
  Span Text;
  /// The file's name, without its quotes or angle brackets.
  std::string Name;
  /// The inclusion that it began. If a guard or `#pragma once` kept the file
  /// out, the latest inclusion of that file.
  unsigned Target = 0;
  bool Entered = false;
  /// Whether it found the file beside the includer, or is `#include_next`.
  /// Either would find another file, or none, if the includer moved.
  bool IsSibling = false;
  bool IsNext = false;
  /// The path that it found. A link may make it differ from the target's.
  std::string Path;
  /// Where the directive ends, as `__FILE__` and `__LINE__` would say.
  std::string PresumedFile;
  unsigned PresumedLine = 0;
  /// If it leads from the user's code into the runtime's headers, the macros
  /// that must be undefined meanwhile.
  std::vector<std::string> Shielded;
};

/// An `#include` of a file beside the includer, in a branch that the parse
/// skipped. The user's compiler may yet take it.
struct SkippedSibling {
  Span Text;
  std::string RealPath;
};

/// An `#if`, or one of its kin, that the parse evaluated.
struct Condition {
  /// From the directive's name to the end of its last token.
  Span Text;
  bool Holds = false;
};

/// A part of a directive that looks for a file beside this one, and what to
/// write in its place so that the directive means the same anywhere.
struct Probe {
  Span Text;
  std::string Pinned;
};

enum class Author : std::uint8_t {
  User,
  /// Whatever else is installed in the system's directories.
  Library,
  /// The compiler, its C and C++ libraries, and movenext.
  Toolchain,
};

/// One reading of a file. A file with no guard may have many.
struct Inclusion {
  clang::FileID File;
  /// As the user's compiler would name it.
  std::string Path;
  std::string RealPath;
  std::string Text;
  Author By = Author::User;
  bool InSystemDir = false;
  /// Whether only an `import` leads here, so that the compiler never reads it.
  bool IsImported = false;
  /// Whether its warnings are off, as they also are if its includer's are.
  bool IsSystem = false;
  std::vector<IncludeDirective> Includes;
  /// The branches that the parse did not take, and their includes.
  std::vector<Span> Unread;
  std::vector<SkippedSibling> Skipped;
  std::vector<Condition> Conditions;
  /// From `__has_include`, `__has_embed` and `#embed`.
  std::vector<Probe> Probes;
  /// `#pragma once` and `#pragma GCC system_header`.
  std::vector<Span> HeaderPragmas;
};

struct IncludeGraph {
  /// In the order in which they began. The main file is the first.
  std::vector<Inclusion> Inclusions;
  /// The files that `-include` named.
  std::vector<IncludeDirective> Forced;
};

} // namespace movenext

#endif // MOVENEXT_FRONTEND_INCLUDEGRAPH_H
