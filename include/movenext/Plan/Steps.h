//===- Steps.h - The statements of a plan -----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_PLAN_STEPS_H
#define MOVENEXT_PLAN_STEPS_H

#include "movenext/Plan/Slot.h"
#include <variant>

namespace clang {
class Expr;
} // namespace clang

namespace movenext {

struct LocalDeclaration;

/// One await or yield.
struct Suspension {
  enum class Strategy : std::uint8_t {
    Standard,  ///< The calls that [expr.await] lists.
    Call,      ///< Runs the awaited callee by a call, and waits if it suspends.
    Complete,  ///< The same, for one that cannot suspend. It has no state.
    Resume,    ///< Shows await_suspend which body it resumes.
    MoveFrame, ///< Moves the frame from the stack to the heap first.
    Poll,      ///< In a value: asks the awaiter again at each resumption.
    Pause,     ///< In a value: ends the step, and has no awaiter.
  };

  /// From 1, in the order of the steps.
  unsigned State = 0;
  const clang::Expr *Expression = nullptr;
  TokenRange Range;
  /// The awaiter as an lvalue, and ready for a member's name.
  Code Awaiter;
  Code AwaiterMember;
  /// await_ready may give something that must be made a bool, or be consteval,
  /// and then cannot be called on an object in the frame.
  enum class Ready : std::uint8_t { Plain, Converted, Immediate };
  Ready Asks = Ready::Plain;
  /// What await_suspend returns, if its call must stand in the user's function
  /// and not in a support header.
  enum class Result : std::uint8_t { Void, Bool, Handle };
  std::optional<Result> InPlace;
  /// The await's field, if it has one.
  const Slot *Field = nullptr;

  Strategy Runs = Strategy::Standard;
  /// The variable in which the callee has said how to start it, if it has, and
  /// whether that runs a copy of its body.
  std::string Answer;
  bool CopiesCallee = false;

  bool cleansUp() const { return Field && Field->Await->CleansUp; }
};

/// What a guard does for one construction when its scope is left.
struct Cleanup {
  enum class Kind : std::uint8_t {
    Destroy,  ///< Ends the one slot.
    Release,  ///< Calls `Release`, if the one slot still holds its allocation.
    Elements, ///< Ends the slots of each element of a pack, the last first.
  };

  Kind Is = Kind::Destroy;
  llvm::SmallVector<const Slot *, 1> Slots;
  /// It is due in every state after this one.
  unsigned AfterState = 0;
  Code Release = {};
  /// A name for the type, if only the function may call the destructor.
  std::string PrivateType = {};
  /// Ends the frame in it instead, if the destructor would do nothing else.
  const Slot *Room = nullptr;
};

/// A stretch of a scope, and what must be declared each time it is entered. A
/// scope has more than one where a name cannot be bound from its top, and
/// after a label.
struct Segment {
  std::vector<const Slot *> Variables;
  /// Further declarations, such as a structured binding.
  std::vector<Code> Declarations;
  /// In the order of the constructions.
  std::vector<Cleanup> Cleanups;
  /// The name of the guard that runs them.
  std::string Guard;
  /// The guard has a switch instead of a list, so that entering it costs
  /// nothing.
  bool IsIndexed = false;

  bool empty() const {
    return Variables.empty() && Declarations.empty() && Cleanups.empty();
  }
};

/// How the life of a slot's object begins. T is the slot's type.
struct Initializer {
  enum class Style : std::uint8_t {
    Direct,    ///< As `T x(Value);`
    Copy,      ///< As `T x = Value;`, for a reference or an array too.
    Brackets,  ///< As `T x Value;`, where `Value` is brackets or nothing.
    Wrapped,   ///< The same, for a class whose only member is a T.
    Typed,     ///< `Value` is a type and its brackets.
    Bind,      ///< T is a reference to `Value`.
    MaybeVoid, ///< Like Direct, but T may be void.
    Deferred,  ///< Like Direct, but `Value` is not evaluated if it cannot move.
    Own,   ///< `Value` constructs an object elsewhere, and the slot owns it.
    Built, ///< Earlier steps have constructed each member.
    Await, ///< An await's field. `Value` is its operand, unless that is a part.
  };

  Style Is;
  Code Value = {};
  /// GCC does not allow the brackets directly in a new-expression: they make a
  /// vector, or a string literal in them fills an array.
  bool NeedsPrvalue = false;
  /// T is only what Clang takes the type of `Value` to be, so the user's
  /// compiler must check it.
  bool IsChecked = false;

  bool namesType() const {
    return Is <= Style::Wrapped || Is == Style::MaybeVoid;
  }
};

struct Step;
using Steps = std::vector<Step>;

namespace step {

/// The comments and directives before a statement.
struct Gap {
  TokenRange Before;
};
/// The user's statement, as it is.
struct Copy {
  TokenRange Statement;
};
/// Says which of the user's statements the next steps stand for.
struct Echo {
  TokenRange Statement;
};
/// The user's label with its colon, or else a generated one.
struct Label {
  TokenRange Written;
  std::string Name = {};
};
/// A type, constant or the like, unless it has been hoisted.
struct Declare {
  const LocalDeclaration *Local;
};
/// A variable that stays where it was declared.
struct Define {
  Code Declaration;
  bool IsStatic = false;
};
/// Has the compiler check what the next steps assume. It runs nothing.
struct Assume {
  Code Assertion;
};
struct Enter {
  const Segment *Entered;
};
/// The slots of a scope are dead from here. `Guard` runs its cleanups here if
/// it is given, and else at the end of its block.
struct Leave {
  unsigned Scope;
  const Segment *Guard = nullptr;
};
/// An expression, for its effects.
struct Evaluate {
  Code Value;
};
struct Assign {
  Code Target, Value;
};
/// If `Guard` is given, its next cleanup is due from here on.
struct Construct {
  Slot *Into;
  Initializer From;
  const Segment *Guard = nullptr;
};
/// Constructs a static when control first passes. `Tag` names a type that
/// tells it from others.
struct ConstructOnce {
  const Slot *Into;
  Initializer From;
  std::string Tag;
  bool PerThread = false;
};
/// Makes a cleanup due ahead of the branch that may construct its slots, and
/// marks them as empty.
struct Enlist {
  const Segment *Guard;
  unsigned Cleanup;
};
/// A part gives its member up to the finished aggregate.
struct Disown {
  const Slot *Part;
};
struct Await {
  Suspension *Point;
};
/// Ends the function. `Statement` calls the promise.
struct Return {
  Code Statement;
};
/// The end of the body.
struct FlowOff {};
struct BreakUnless {
  Code Condition;
};

// The rest have bodies.

struct Block {};
/// One body for each test, and perhaps one more for `else`.
struct If {
  struct Test {
    enum class Kind : std::uint8_t { Plain, Constexpr, Consteval } Is;
    /// For `if consteval`, all the tokens before the body.
    Code Condition;
  };
  std::vector<Test> Tests;
};
struct Switch {
  Code Value;
};
struct While {
  Code Condition;
};
struct For {
  Code Condition = {}, Increment = {};
};
struct Do {
  Code Condition;
};
struct RangeFor {
  unsigned Colon;
  const Slot *Iterator, *End;
  /// What tells the compiler which body the iterator resumes, if anything does.
  const Slot *Link = nullptr;
  /// What stands for the iterator, if not the slot itself.
  Code Position = {};
};
/// The try block, and then one body for each handler.
struct Try {
  struct Handler {
    /// `catch (...)` as written, unless `Type` is given.
    TokenRange Head;
    Code Type = {};
    std::string Name = {};
    /// Keeps the exception, if the handler suspends.
    const Slot *Exception = nullptr;
  };
  std::vector<Handler> Handlers;
};
/// Runs its body for each element of a pack.
struct EachElement {
  const Expansion *Pack;
  const Slot *Position;
};

} // namespace step

struct Step {
  std::variant<step::Gap, step::Copy, step::Echo, step::Label, step::Declare,
               step::Define, step::Assume, step::Enter, step::Leave,
               step::Evaluate, step::Assign, step::Construct,
               step::ConstructOnce, step::Enlist, step::Disown, step::Await,
               step::Return, step::FlowOff, step::BreakUnless, step::Block,
               step::If, step::Switch, step::While, step::For, step::Do,
               step::RangeFor, step::Try, step::EachElement>
      Does;
  std::vector<Steps> Bodies = {};
  /// The packs over whose spilled elements its code expands.
  llvm::SmallVector<const Expansion *, 0> Expands = {};

  template <class T> const T *as() const { return std::get_if<T>(&Does); }
  template <class T> T *as() { return std::get_if<T>(&Does); }
  template <class... Ts> bool is() const { return (as<Ts>() || ...); }

  /// Whether it runs nothing and declares nothing.
  bool isSilent() const;
  /// Visits what the step evaluates, but not its bodies.
  void forEachCode(llvm::function_ref<void(const Code &)> Visit) const;
};

/// Visits steps in the order of the text, each before its bodies.
void forEachStep(const Steps &Plan,
                 llvm::function_ref<void(const Step &)> Visit);

} // namespace movenext

#endif // MOVENEXT_PLAN_STEPS_H
