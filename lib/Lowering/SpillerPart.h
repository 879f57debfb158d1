//===- SpillerPart.h - What the spiller's helpers share ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_LOWERING_SPILLERPART_H
#define MOVENEXT_LIB_LOWERING_SPILLERPART_H

#include "HiddenTypes.h"
#include "TemporarySlots.h"

namespace movenext {

class Spiller;

/// What a consumer needs of one operand.
struct Demand {
  bool Early = false;
  bool Spilled = false;
  /// The operand is sequenced before the steps that make it spill.
  bool Ordered = false;
  /// The consumer binds no reference to it, unless an instantiation says so.
  bool PassedOn = false;

  static Demand passedOn(bool Early) { return {Early, false, false, true}; }
};

/// Lowers one family of expressions, and hands their operands back.
class SpillerPart : protected Part {
public:
  SpillerPart(Subject &Lowered, Spiller &Spill, TemporarySlots &Temporaries,
              HiddenTypes &Types)
      : Part(Lowered), Spill(Spill), Temporaries(Temporaries), Types(Types) {}

protected:
  Spiller &Spill;
  TemporarySlots &Temporaries;
  HiddenTypes &Types;
};

} // namespace movenext

#endif // MOVENEXT_LIB_LOWERING_SPILLERPART_H
