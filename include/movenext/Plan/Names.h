//===- Names.h - Names that capture none of the user's ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_PLAN_NAMES_H
#define MOVENEXT_PLAN_NAMES_H

#include "movenext/Plan/TokenRange.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include <functional>
#include <vector>

namespace movenext {

/// Knows every identifier in one function, and makes up new ones.
class Names {
public:
  explicit Names(std::function<bool(llvm::StringRef)> IsMacro)
      : IsMacro(std::move(IsMacro)) {}

  /// Notes that the user wrote `Name` at `Token`. Tokens come in order.
  void noteWritten(llvm::StringRef Name, unsigned Token) {
    Written[Name].push_back(Token);
  }

  /// `Wanted` if that is free, and else `Wanted_2`, `Wanted_3`, ...
  std::string fresh(llvm::StringRef Wanted);
  /// The first that is free of `Stem_1`, `Stem_2`, ...
  std::string numbered(llvm::StringRef Stem);
  /// Like fresh(), for a member, which may have a name of the user's.
  std::string member(llvm::StringRef Wanted);

  /// Whether the user wrote `Name` in `Range`, other than after `.` or `->`.
  bool occursIn(llvm::StringRef Name, TokenRange Range) const;
  /// Whether the user wrote `Name` in the function, or it was made up for it.
  bool isOwn(llvm::StringRef Name) const {
    return Written.contains(Name) || Taken.contains(Name);
  }

private:
  bool claim(llvm::StringRef Name);
  std::string firstFree(llvm::StringRef Stem, unsigned From);

  std::function<bool(llvm::StringRef)> IsMacro;
  llvm::StringMap<std::vector<unsigned>> Written;
  llvm::StringSet<> Taken;
  llvm::StringMap<unsigned> LastNumber;
};

} // namespace movenext

#endif // MOVENEXT_PLAN_NAMES_H
