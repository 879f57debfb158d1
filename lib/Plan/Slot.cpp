//===- Slot.cpp - What a machine keeps ------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "movenext/Plan/Forms.h"
#include "movenext/Plan/Plan.h"
#include "llvm/ADT/STLExtras.h"

namespace movenext {

void retype(Slot &Field) {
  const AwaitField &Parts = *Field.Await;
  Code Types = Parts.Reference;
  if (Parts.Operand)
    Types = {Piece::Type, *Parts.Operand};
  if (Parts.Room)
    Types = form::HousedType(Types, Parts.Room->Type);
  else if (Parts.BoxesOperand)
    Types = form::BoxType(Types);
  for (const Slot *Each : Parts.Temporaries)
    Types = commaSeparated({Types, {Piece::Type, *Each}});

  const std::string &Promise = Field.Owner->PromiseType;
  switch (Parts.Calls) {
  case AwaitField::Call::None:
    Field.Type = form::AwaitableType(Types);
    break;
  case AwaitField::Call::TransformIfAny:
    Field.Type = form::AwaitedType(Promise, Types);
    break;
  case AwaitField::Call::Yield:
    Field.Type = form::YieldedType(Promise, Types);
    break;
  }
}

std::string memberFor(const Slot &Part) {
  const AwaitField &Parts = *Part.Within->Await;
  if (&Part == Parts.Operand)
    return "operand";
  if (&Part == Parts.Room)
    return "room";
  return "temp_" + std::to_string(llvm::find(Parts.Temporaries, &Part) -
                                  Parts.Temporaries.begin() + 1);
}

} // namespace movenext
