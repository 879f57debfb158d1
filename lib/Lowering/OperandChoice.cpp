//===- OperandChoice.cpp - What to do with one operand --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "OperandChoice.h"

namespace movenext {

OperandChoice chooseFor(const OperandFacts &Operand) {
  using First = OperandChoice::First;
  using Then = OperandChoice::Then;
  bool NeedsSlot = Operand.Spilled || Operand.Temporary;
  if (NeedsSlot && Operand.MayBeVoid)
    return {First::SaveMaybeVoid};
  if (Operand.Spilled && Operand.Immovable)
    return {First::SpillOperands};
  if (Operand.Temporary && Operand.SometimesImmovable)
    return {First::SaveIfMovable};
  if (NeedsSlot && Operand.List)
    return {First::SaveList, Then::Convert};

  First Own = Operand.Temporary ? First::Save : First::Lower;
  if (Operand.Arrows)
    return {Own, Then::FollowArrows};
  if (Operand.Converted && (Operand.Early || Operand.Spilled))
    return {Own, Then::Convert};
  if (!Operand.Spilled)
    return {Own};
  // Whatever consumes a plain prvalue may as well take it from its own slot.
  if (Operand.PlainValue)
    return {First::Save};
  return {Own, !Operand.Temporary || Operand.Consumed ? Then::SaveValue
                                                      : Then::Nothing};
}

} // namespace movenext
