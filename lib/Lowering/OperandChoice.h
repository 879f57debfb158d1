//===- OperandChoice.h - What to do with one operand ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_LOWERING_OPERANDCHOICE_H
#define MOVENEXT_LIB_LOWERING_OPERANDCHOICE_H

#include <cstdint>

namespace movenext {

/// What is known of an operand and of the way that it is consumed.
struct OperandFacts {
  /// Its consumer is evaluated early, so its temporaries must outlast a step.
  bool Early = false;
  /// Other steps come between it and its consumer, and could change it.
  bool Spilled = false;
  /// Its result is a temporary that needs a slot.
  bool Temporary = false;
  bool MayBeVoid = false;
  /// It initialises a parameter or member of a type that cannot be moved.
  bool Immovable = false;
  /// Some instantiations bind a reference to it, and in others it is immovable
  /// and passed by value.
  bool SometimesImmovable = false;
  /// It is braces with no type before them.
  bool List = false;
  /// Calls of operator-> follow, and must come before the next step.
  bool Arrows = false;
  /// It is converted to a temporary.
  bool Converted = false;
  /// It is a prvalue of known type, and no user code converts it.
  bool PlainValue = false;
  /// Its consumer copies it, or converts it to a value.
  bool Consumed = false;
};

struct OperandChoice {
  enum class First : std::uint8_t {
    Lower,         ///< Take it apart as far as it needs, and leave the rest.
    Save,          ///< Give its result a slot.
    SaveMaybeVoid, ///< The same, where there may be no result.
    SaveIfMovable, ///< The same, but its consumer evaluates an immovable one.
    SaveList,      ///< Give a slot to the object that the braces make.
    SpillOperands, ///< Save its own operands, and evaluate it in its consumer.
  };
  enum class Then : std::uint8_t {
    Nothing,
    FollowArrows,
    Convert,   ///< Give each converted temporary a slot.
    SaveValue, ///< Save what the consumer would make of it.
  };

  First Begins;
  Then Ends = Then::Nothing;

  friend bool operator==(OperandChoice A, OperandChoice B) {
    return A.Begins == B.Begins && A.Ends == B.Ends;
  }
};

OperandChoice chooseFor(const OperandFacts &Operand);

} // namespace movenext

#endif // MOVENEXT_LIB_LOWERING_OPERANDCHOICE_H
