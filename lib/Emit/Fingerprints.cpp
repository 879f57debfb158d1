//===- Fingerprints.cpp - Telling generated lambdas apart -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Fingerprints.h"
#include "llvm/Support/raw_ostream.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace movenext {

uint32_t Fingerprints::of(const Code &Text) {
  std::string Description;
  raw_string_ostream OS(Description);
  Text.forEachPiece([&](const Piece &P) {
    OS << unsigned(P.Is) << ' ' << P.Spelling << ' '
       << P.Range.End - P.Range.Begin << ' ';
    if (Body.contains(P.Range))
      OS << P.Range.Begin - Body.Begin;
    if (P.Of)
      OS << of(*P.Of);
    if (P.Node)
      OS << unsigned(P.Node->Is);
    OS << ';';
  });
  return xxh3_64bits(Description);
}

uint32_t Fingerprints::of(const Slot &S) {
  if (auto [Known, IsNew] = Slots.try_emplace(&S); !IsNew)
    return Known->second;
  uint32_t Result = of(TokenRange::at(S.Token) + S.Probe + S.Type);
  return Slots[&S] = Result;
}

} // namespace movenext
