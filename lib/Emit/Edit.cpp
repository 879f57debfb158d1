//===- Edit.cpp - Text that knows where it came from ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "movenext/Emit/Edit.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/ErrorHandling.h"

using namespace llvm;

namespace movenext {

void TracedText::append(StringRef More, ArrayRef<Origin> OfMore) {
  for (const Origin &Each : OfMore)
    Origins.emplace_back(Each).At += Text.size();
  Text += More;
}

/// Where a copy ends. Tokens are known by their first byte alone.
static unsigned endOf(const Origin &Copy) {
  return Copy.At + (Copy.Of == Origin::Bytes ? Copy.End - Copy.Begin : 1);
}

TracedText TracedText::edited(ArrayRef<Edit> Changes) const {
  TracedText Result;
  ArrayRef<Origin> Rest = Origins;
  auto Keep = [&](unsigned From, unsigned To) {
    if (From == To)
      return;
    Rest = Rest.drop_while([&](const Origin &O) { return endOf(O) <= From; });
    std::vector<Origin> Kept(
        Rest.take_while([&](const Origin &O) { return O.At < To; }));
    for (Origin &Each : Kept) {
      unsigned First = std::max(Each.At, From);
      if (Each.Of == Origin::Bytes) {
        Each.End -= endOf(Each) - std::min(endOf(Each), To);
        Each.Begin += First - Each.At;
      }
      Each.At = First - From;
    }
    Result.append(StringRef(Text).slice(From, To), Kept);
  };

  unsigned Done = 0;
  for (const Edit &Each : Changes) {
    if (Each.Offset < Done)
      report_fatal_error("two edits overlap at byte " + Twine(Each.Offset));
    Keep(Done, Each.Offset);
    Result.append(Each.Text, Each.Origins);
    Done = Each.Offset + Each.Length;
  }
  Keep(Done, Text.size());
  return Result;
}

StringRef lineEndAt(StringRef Text, size_t Offset) {
  size_t End = Text.find_first_of("\r\n", Offset);
  StringRef Rest =
      Text.substr(End == StringRef::npos ? Text.find_first_of("\r\n") : End);
  return Rest.starts_with("\r\n") ? "\r\n"
         : Rest.starts_with("\r") ? "\r"
                                  : "\n";
}

} // namespace movenext
