//===- Slot.h - What a machine keeps ----------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_PLAN_SLOT_H
#define MOVENEXT_PLAN_SLOT_H

#include "movenext/Plan/Code.h"
#include <optional>

namespace clang {
class ValueDecl;
} // namespace clang

namespace movenext {

struct Coroutine;

/// A pack expansion whose elements are run one by one, each with its own slots.
struct Expansion {
  TokenRange Element;
  /// How many elements there are.
  Code Size;
  /// The name of the constant that says which element this is.
  std::string Index;
};

/// Ticks of a clock that runs through the plan. Slots whose ranges do not
/// overlap may share storage.
struct LiveRange {
  unsigned Begin = 0;
  unsigned End = 0;
};

/// The states from First to Last. They are numbered in the order of the steps,
/// so those of any run of steps are consecutive.
struct States {
  unsigned First = 1, Last = 0;

  bool empty() const { return First > Last; }
  bool contains(unsigned State) const {
    return First <= State && State <= Last;
  }
  void add(States Later) {
    if (!Later.empty())
      *this = {empty() ? Later.First : First, Later.Last};
  }
};

/// What an await's field holds besides its awaiter. The field makes the calls
/// that the await implies.
struct AwaitField {
  /// What the promise is asked to do with the operand.
  enum class Call : std::uint8_t { None, TransformIfAny, Yield };

  Call Calls = Call::None;
  /// The slots that lie within it, in the order of their construction.
  std::vector<const Slot *> Temporaries = {};
  const Slot *Operand = nullptr;
  /// The operand may be a reference in some instantiation.
  bool BoxesOperand = false;
  /// With no `Operand`, the type of the reference that it is given.
  Code Reference = {};
  /// Ends the frame in it, in place of destructors that would only do that.
  const Slot *Room = nullptr;
  /// It ends all that it holds by itself, so its statement has no guard.
  bool CleansUp = false;
};

/// A named value: a hoisted variable, or something spilled on the way.
struct Slot {
  enum class Role : std::uint8_t {
    Promise,
    Parameter,
    Local,
    Temporary,
    Awaiter,
    Control, ///< A condition, a position, a caught exception.
  };
  enum class Storage : std::uint8_t {
    None,    ///< It stays where the user declared it, or only names a type.
    Plain,   ///< A member of its own type.
    Object,  ///< Raw bytes, in which an object is constructed and destroyed.
    Part,    ///< Owns a member of another slot until that is complete.
    Static,  ///< Like Object, with static duration.
    Support, ///< An object of the optimiser's, which needs no construction.
  };

  const Coroutine *Owner = nullptr;
  Role Is = Role::Temporary;
  Storage Stored = Storage::Object;
  /// The name of its storage.
  std::string Name;
  /// The name that the body uses, for a variable.
  std::string Variable;
  const clang::ValueDecl *Declaration = nullptr;
  /// Where it arises, which decides what its type may mention.
  unsigned Token = 0;
  /// The user's expression whose value it keeps, if it is no variable.
  TokenRange Expression;

  Code Type;
  /// The type of a constant's storage, which must be assignable.
  Code MutableType;
  /// A declaration that must be seen for `Type` to make sense.
  Code Probe;
  /// What goes before the storage's declaration: `alignas`, `thread_local`.
  Code Specifiers;
  /// In bytes, and 0 if a template leaves it open. These only guide the layout.
  std::uint64_t Size = 0;
  std::uint64_t Alignment = 0;

  bool IsPack = false;
  /// A parameter of the machine that is a capture of the lambda.
  bool IsCapture = false;
  bool IsConst = false;
  /// Its type is written as a reference. An instantiation may make others one.
  bool IsReference = false;
  bool IsLValueReference = false;
  /// It is in scope at a suspension, but not used after one.
  bool OnStack = false;
  /// Only some paths construct it, so it has a flag.
  bool Conditional = false;
  bool NeedsCleanup = false;
  /// Only the function itself may call its destructor.
  bool EndsPrivately = false;
  const Expansion *Element = nullptr;

  std::optional<AwaitField> Await;
  /// The await's field that it is a part of, if any.
  Slot *Within = nullptr;

  /// One of the coroutines whose frames it has room for, if it is a room.
  const Coroutine *Lodger = nullptr;

  /// The number of the scope or full expression that it lasts for, or 0.
  unsigned Scope = 0;
  LiveRange Live;
  /// The states in which it is alive. With none, it can live on the stack.
  States Spans;

  bool hasStorage() const {
    return Stored != Storage::None && Stored != Storage::Static;
  }
  bool inFrame() const { return hasStorage() && !OnStack && !Spans.empty(); }
};

/// Gives an await's field the type that its parts call for.
void retype(Slot &Field);
/// The member of an await's field that `Part` is.
std::string memberFor(const Slot &Part);

} // namespace movenext

#endif // MOVENEXT_PLAN_SLOT_H
