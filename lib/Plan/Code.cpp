//===- Code.cpp - Expressions and types in a plan -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "movenext/Plan/Forms.h"
#include "movenext/Plan/Slot.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace movenext {

StringRef nameOf(Form Is) {
  static constexpr const char *All[] = {
#define FORM(Name, Operands) #Name,
#include "movenext/Plan/Forms.def"
  };
  return All[static_cast<unsigned>(Is)];
}

static Code generated(Term Made) {
  Piece P{Piece::Generated};
  P.Node = std::make_shared<const Term>(std::move(Made));
  return P;
}

Code makeTerm(Form Is, std::initializer_list<Code> Operands) {
  return generated({Is, Operands});
}

void Code::forEachPiece(function_ref<void(const Piece &)> Visit) const {
  for (const Piece &P : Pieces) {
    Visit(P);
    if (P.Node)
      for (const Code &Operand : P.Node->Operands)
        Operand.forEachPiece(Visit);
  }
}

bool Code::anyPiece(function_ref<bool(const Piece &)> Test) const {
  bool Found = false;
  forEachPiece([&](const Piece &P) { Found = Found || Test(P); });
  return Found;
}

bool Code::holds(TokenRange Range) const {
  return anyPiece([&](const Piece &P) {
    return P.Is == Piece::Source && P.Range.contains(Range);
  });
}

bool Code::overlaps(TokenRange Range) const {
  return anyPiece([&](const Piece &P) {
    return P.Is == Piece::Source && P.Range.Begin < Range.End &&
           Range.Begin < P.Range.End;
  });
}

bool Code::uses(const Slot &S) const {
  return anyPiece(
      [&](const Piece &P) { return P.Of == &S && P.Is != Piece::Type; });
}

SmallVector<const Expansion *>
Code::expansionsOutside(const Expansion *Current) const {
  SmallVector<const Expansion *> Found;
  forEachPiece([&](const Piece &P) {
    const Expansion *Pack = P.Of ? P.Of->Element : nullptr;
    if (Pack && Pack != Current && P.Is != Piece::AllStorage &&
        !is_contained(Found, Pack))
      Found.push_back(Pack);
  });
  return Found;
}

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

Code Code::replaced(TokenRange Range, const Code &New) const {
  Code Result;
  for (const Piece &P : Pieces) {
    if (P.Node) {
      Term Copy = *P.Node;
      for (Code &Operand : Copy.Operands)
        Operand = Operand.replaced(Range, New);
      Result += generated(std::move(Copy));
    } else if (P.Is == Piece::Source && P.Range.contains(Range)) {
      Result += splice(P.Range, {{Range, New}});
    } else {
      Result += P;
    }
  }
  return Result;
}

Code commaSeparated(ArrayRef<Code> Items) {
  Code Result;
  for (const Code &Item : Items)
    Result += Result.empty() || Item.empty() ? Item : ", " + Item;
  return Result;
}

Code splice(TokenRange Whole, Replacements Parts) {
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

} // namespace movenext
