//===- Views.cpp - Choosing functions, and a view of them -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Views.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace movenext {

static Error noSuchFunction(StringRef Name, ArrayRef<FunctionReport> All) {
  std::string Candidates;
  for (const FunctionReport &F : All)
    if (!F.IsInSystemHeader)
      Candidates += "\n  " + F.Name + " at " + F.File + ":" + utostr(F.Line);
  return createStringError(
      "no async function is named '" + Name + "'; " +
      (Candidates.empty() ? "the input has none" : "there are:" + Candidates));
}

Expected<std::string> view(std::vector<FunctionReport> Functions,
                           const LoweringOptions &Options) {
  for (const std::string &Name : Options.Functions)
    if (none_of(Functions, [&](auto &F) { return F.isNamed(Name); }))
      return noSuchFunction(Name, Functions);
  erase_if(Functions, [&](const FunctionReport &F) {
    return Options.Functions.empty()
               ? F.IsInSystemHeader
               : none_of(Options.Functions,
                         [&](StringRef Name) { return F.isNamed(Name); });
  });

  std::string Text;
  raw_string_ostream OS(Text);
  if (Options.Kind == OutputKind::Dot) {
    writeDot(Functions, OS);
  } else if (Options.Kind == OutputKind::Json) {
    writeJson(Functions, OS);
  } else if (Options.Kind == OutputKind::Layout) {
    writeLayout(Functions, OS);
  } else {
    // One function's text may hold another's.
    for (const FunctionReport &F : Functions)
      if (!StringRef(Text).contains(F.Lowered))
        Text += (Text.empty() ? "" : "\n") + F.Lowered;
  }
  return Text;
}

} // namespace movenext
