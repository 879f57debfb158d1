//===- Names.cpp - Names that capture none of the user's ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "movenext/Plan/Names.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace movenext {

bool Names::claim(StringRef Name) {
  return !Written.contains(Name) && !IsMacro(Name) && Taken.insert(Name).second;
}

std::string Names::firstFree(StringRef Stem, unsigned From) {
  unsigned &Number = LastNumber.try_emplace(Stem, From - 1).first->second;
  // A double underscore would make the name a reserved one.
  std::string Prefix = Stem.str() + (Stem.ends_with("_") ? "" : "_");
  for (;;)
    if (std::string Name = Prefix + std::to_string(++Number); claim(Name))
      return Name;
}

std::string Names::fresh(StringRef Wanted) {
  return claim(Wanted) ? Wanted.str() : firstFree(Wanted, 2);
}

std::string Names::numbered(StringRef Stem) { return firstFree(Stem, 1); }

std::string Names::member(StringRef Wanted) {
  bool Reserved = Wanted == "state" || Wanted == "arguments" ||
                  Wanted == "all" || IsMacro(Wanted);
  return !Reserved && Taken.insert(Wanted).second ? Wanted.str()
                                                  : firstFree(Wanted, 2);
}

bool Names::occursIn(StringRef Name, TokenRange Range) const {
  auto Found = Written.find(Name);
  if (Found == Written.end())
    return false;
  auto First = lower_bound(Found->second, Range.Begin);
  return First != Found->second.end() && *First < Range.End;
}

} // namespace movenext
