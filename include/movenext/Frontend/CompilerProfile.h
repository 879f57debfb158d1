//===- CompilerProfile.h - The user's compiler ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_FRONTEND_COMPILERPROFILE_H
#define MOVENEXT_FRONTEND_COMPILERPROFILE_H

#include "llvm/ADT/StringMap.h"
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace movenext {

/// What the user's compiler says about itself, given the user's flags.
struct CompilerProfile {
  std::string Target;
  /// The directories that it searches for `<...>` unasked, in order.
  std::vector<std::string> IncludeDirs;
  /// Its predefined macros. Maps each name to the rest of the definition, such
  /// as ` 1` or `(c) c ## L`.
  llvm::StringMap<std::string> Macros;
  /// Those of `FeatureOperators` that it lacks.
  std::vector<std::string> MissingOperators;
  /// Its value for a test such as `__has_builtin(__builtin_trap)`, or nothing
  /// if it rejects the test.
  std::function<std::optional<std::string>(llvm::StringRef)> Evaluate;
  /// What it prints when it compiles a few lines, under the user's warning
  /// flags too.
  std::function<std::string(llvm::StringRef)> Diagnose;

  bool defines(llvm::StringRef Name) const { return Macros.contains(Name); }
  bool isClang() const { return defines("__clang__"); }
  /// The number with which a macro begins, or 0.
  unsigned number(llvm::StringRef Name) const {
    unsigned Value = 0;
    if (auto Found = Macros.find(Name); Found != Macros.end())
      llvm::StringRef(Found->second).ltrim().consumeInteger(10, Value);
    return Value;
  }
};

/// The preprocessor's operators that code tests for with `#ifdef`.
inline constexpr llvm::StringLiteral FeatureOperators[] = {
    "__building_module", "__has_attribute",
    "__has_builtin",     "__has_c_attribute",
    "__has_embed",       "__has_constexpr_builtin",
    "__has_extension",   "__has_declspec_attribute",
    "__has_feature",     "__has_warning",
    "__is_identifier",   "__is_target_arch",
    "__is_target_os",    "__is_target_environment",
    "__FILE_NAME__",     "__is_target_vendor"};

} // namespace movenext

#endif // MOVENEXT_FRONTEND_COMPILERPROFILE_H
