//===- Code.cpp - C++ text in the making ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "movenext/Analysis/Model.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace movenext {

Code Code::withoutBrackets(TokenRange Range) const {
  if (Pieces.front().Is != Piece::Source || Pieces.back().Is != Piece::Source ||
      Pieces.front().Range.Begin != Range.Begin ||
      Pieces.back().Range.End != Range.End)
    return *this;
  Code Inner = *this;
  ++Inner.Pieces.front().Range.Begin;
  --Inner.Pieces.back().Range.End;
  return Inner;
}

SmallVector<const Expansion *>
Code::expansionsOutside(const Expansion *Current) const {
  SmallVector<const Expansion *> Found;
  for (const Piece &P : Pieces)
    if (const Expansion *Pack = P.Of ? P.Of->Element : nullptr)
      if (Pack != Current && P.Is != Piece::Rooms && !is_contained(Found, Pack))
        Found.push_back(Pack);
  return Found;
}

Code commaSeparated(ArrayRef<Code> Items) {
  Code Result;
  for (const Code &Item : Items)
    Result += Result.empty() ? Item : ", " + Item;
  return Result;
}

Code splice(TokenRange Whole, std::vector<std::pair<TokenRange, Code>> Parts) {
  // Text that is not cut keeps its macros.
  erase_if(Parts, [](const auto &Part) { return Part.second.is(Part.first); });
  stable_sort(Parts, less_first());
  Code Result;
  unsigned Next = Whole.Begin;
  for (const auto &[Range, Text] : Parts) {
    Result += TokenRange{Next, Range.Begin};
    if (Next < Range.Begin)
      Result += Code::gap(Range.Begin);
    Result += Text;
    Next = Range.End;
    if (Next < Whole.End)
      Result += Code::gap(Next);
  }
  return Result + TokenRange{Next, Whole.End};
}

std::string Coroutine::quotedName() const {
  std::string Text;
  raw_string_ostream(Text).write_escaped(QualifiedName);
  return '"' + Text + '"';
}

} // namespace movenext
