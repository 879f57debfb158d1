//===- ProbeSharing.cpp - Which types one probe can tell ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ProbeSharing.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace movenext {

static std::vector<unsigned> keyOf(const Surroundings &Around) {
  std::vector<unsigned> Key;
  append_range(Key, make_first_range(Around.Arms));
  append_range(Key, make_first_range(Around.Declarations));
  Key.push_back(Around.Arms.size());
  return Key;
}

/// Whether the probe of `S` declares only variables of the user's.
static bool isPlainProbe(const Slot &S) {
  return S.Probe.empty() || !S.Variable.empty();
}

ProbeSharing::ProbeSharing(const Coroutine &Planned) {
  for (const Slot &Each : Planned.Slots)
    if (!Each.Probe.empty() && !Each.Variable.empty())
      Variables[Each.Token] = Each.Variable;
}

std::map<unsigned, std::string> ProbeSharing::declaredBy(const Slot &S) const {
  std::map<unsigned, std::string> Found;
  S.Probe.forEachPiece([&](const Piece &P) {
    if (P.Is == Piece::Source)
      Found.insert(Variables.lower_bound(P.Range.Begin),
                   Variables.lower_bound(P.Range.End));
  });
  return Found;
}

void ProbeSharing::offer(TypeProbe &Shared, size_t Position) {
  const Slot &First = *Shared.Slots.front();
  if (isPlainProbe(First))
    Offers[keyOf(Shared.Around)] = {&Shared, Position, declaredBy(First)};
}

const ProbeSharing::Offer *ProbeSharing::join(const Slot &S,
                                              const Surroundings &Around,
                                              const Needs &Mentioned) {
  auto Found = Offers.find(keyOf(Around));
  if (Found == Offers.end() || !isPlainProbe(S) ||
      Found->second.Position < Mentioned.Declarations)
    return nullptr;
  Offer &Open = Found->second;
  std::map<unsigned, std::string> Own = declaredBy(S);
  for (const auto &[Token, Name] : Open.Declared)
    if (Mentioned.Words.contains(Name) && !Own.count(Token))
      return nullptr;
  Open.Declared.merge(Own);
  Open.Shared->Slots.push_back(&S);
  if (std::optional<std::uint32_t> &Tag = Open.Shared->Around.Tag)
    *Tag = *Tag * 31 + Around.Tag.value_or(0);
  return &Open;
}

} // namespace movenext
