//===- Warnings.cpp - The warnings' names and switches --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "movenext/Lint/Lint.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace movenext {

/// In the order of the enumerators. docs/warnings.md says why some are off.
static constexpr struct {
  StringLiteral Name;
  bool On;
} Known[Warnings::Count] = {
    {"async-blocking-wait", true},    {"async-dropped-task", true},
    {"async-without-await", false},   {"async-redundant-await", false},
    {"async-dangling-capture", true}, {"async-dangling-argument", true},
    {"async-held-lock", true},        {"async-void-throws", true},
    {"async-loop-capture", true},     {"async-dangling-local", true},
    {"async-consumed-task", true},    {"async-moved-machine", true}};

StringRef nameOf(Warning Which) { return Known[size_t(Which)].Name; }

Warnings::Warnings() {
  for (auto [Own, Default] : zip_equal(Settings, Known))
    Own.On = Default.On;
}

Error Warnings::apply(StringRef Switch) {
  StringRef Name = Switch;
  bool Yes = !Name.consume_front("no-");
  if (Name == "error") {
    AllErrors = Yes;
    return Error::success();
  }
  bool IsLevel = Name.consume_front("error=");
  bool Found = false;
  std::string Names;
  for (auto [Own, Each] : zip_equal(Settings, Known)) {
    Names += "\n  " + Each.Name.str();
    if (Name != Each.Name && Name != "all")
      continue;
    Found = true;
    if (IsLevel)
      Own.Error = Yes;
    if (Yes || !IsLevel)
      Own.On = Yes;
  }
  if (Found)
    return Error::success();
  return createStringError(
      "'-W" + Switch + "' names no warning; the names are 'all' and" + Names);
}

} // namespace movenext
