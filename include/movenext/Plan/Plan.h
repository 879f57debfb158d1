//===- Plan.h - What a coroutine becomes ------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The plain data between the lowering and the stages after it. A coroutine is
/// a tree of steps in which every suspension stands alone, and the slots that
/// those steps construct. Layout gives the slots storage; Emit adds the jumps
/// that resume a machine, and spells it all.
///
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_PLAN_PLAN_H
#define MOVENEXT_PLAN_PLAN_H

#include "movenext/Plan/Names.h"
#include "movenext/Plan/Steps.h"
#include "movenext/Plan/Thresholds.h"
#include <deque>
#include <map>
#include <optional>

namespace clang {
class FunctionDecl;
} // namespace clang

namespace movenext {

class Tokens;

/// A type, alias, constant, static or using-declaration in the body. The
/// machine's types may need it before the body begins.
struct LocalDeclaration {
  enum class Kind : std::uint8_t {
    Repeatable, ///< A second copy means the same.
    Unique,     ///< Defines a type, or holds a lambda.
    Lookup,     ///< Changes what other names mean.
  };

  Kind Is = Kind::Repeatable;
  Code Text;
  /// From the declaration to the end of its scope.
  TokenRange Scope;
  std::vector<std::string> Names = {};
  /// Those of `Names` that are enumerators.
  std::vector<std::string> Enumerators = {};
  /// Its last token, which no other declaration shares.
  unsigned Position = 0;
  /// Hoisting it to the top of the function changes no lookup.
  bool Movable = false;
  /// It is hoisted, if it can be, even though no type needs it.
  bool MustMove = false;
};

/// A lambda in the body. If the machine needs its type, it is written once, in
/// a factory that takes the variables that it uses.
struct Closure {
  const Coroutine *Owner = nullptr;
  TokenRange Range;
  Code Text;
  /// The variable that it initialises, if any.
  std::string Purpose;
};

/// An arm of `if constexpr` in a template.
struct Discardable {
  TokenRange Arm;
  Code Condition;
};

/// Other code for some tokens, wherever they are written out.
struct Rewrite {
  TokenRange Range;
  Code Text;
};

/// A declaration ahead of the machine, which belongs to the line of `Token` if
/// that is not 0.
struct Prelude {
  Code Text;
  unsigned Token = 0;
};

/// What the optimiser decided about a machine. <mn/lowered/tuning.h> says what
/// each flag means.
struct Tuning {
  enum class Start : std::uint8_t { Usual, Eager, OnStack };

  bool Pooled = false;
  bool NoTransfers = false;
  bool Jumps = false;
  bool EndsQuietly = false;
  bool Iterated = false;
  bool Copied = false;
  bool TakesOffers = false;
  Start Starts = Start::Usual;
  bool InlinesMoveNext = false;
  /// The id by which loops guess at the machine, if any does.
  std::string GuessedAs;
};

/// One member of a machine, or a union of members that are never alive
/// together.
struct Field {
  std::vector<const Slot *> Slots;
  /// The largest that is known of its slots. Nothing emitted depends on these.
  std::uint64_t Size = 0;
  std::uint64_t Alignment = 0;
};

/// What follows the parameters in a machine: the fields, and then the state.
struct Layout {
  std::vector<Field> Fields;
  unsigned StateSize = 1;
};

/// For a function that gives its caller the machine itself.
struct ValueType {
  /// A slot that may need more than a copy of its bytes, and when it is whole.
  struct Field {
    const Slot *Of;
    States Alive;
  };
  /// The names of what may point into the machine, or nothing if that is
  /// outside it, and of what it may point at. It counts wherever all of `Tests`
  /// hold.
  struct Obstacle {
    std::string Holder, Target;
    unsigned Token = 0;
    std::vector<Code> Tests = {};
  };

  std::vector<Field> Listed;
  std::vector<Obstacle> Obstacles;
  /// The body may write to what move_next has captured.
  bool ChangesClosure = false;
  bool InlinesMoveNext = false;

  /// For a template that other files may instantiate too: what its
  /// instantiations have decided.
  std::uint32_t Variety = 0;
  /// Its statics need the same linker's names whatever variants come before.
  bool HasOwnScope = false;
  /// Other plans for the same body, each with the constant that chooses it.
  /// This one is for the remaining instantiations.
  std::vector<std::pair<Code, const Coroutine *>> Variants;
};

/// In words, for the user.
std::string describe(const ValueType::Obstacle &Pointer);

struct Coroutine {
  /// What the function does with the object that starting the machine gives.
  enum class Launch : std::uint8_t { Return, Detach, RunAsMain };

  explicit Coroutine(Names Identifiers) : Identifiers(std::move(Identifiers)) {}

  /// The function as written, and its instantiations or else itself. For async
  /// void and main, the instantiations are the lambdas that wrap the body.
  const clang::FunctionDecl *Function = nullptr;
  std::vector<const clang::FunctionDecl *> Instantiations;
  std::string QualifiedName;
  TokenRange Body;
  bool Templated = false;
  bool InGenericLambda = false;
  /// GCC takes no pragma in a default argument or default member initialiser.
  bool AllowsPragmas = true;
  Thresholds Limits;

  Names Identifiers;
  /// The names of move_next's parameters, and of the promise's type.
  std::string MachineName, StepName, PromiseType;
  const Slot *Promise = nullptr;

  Code Result;
  /// The type of `*this` and its value, for a member or a lambda.
  Code ObjectType, Object;
  Launch Launches = Launch::Return;
  std::vector<const Slot *> Parameters;
  /// How each parameter is passed to its copy.
  std::vector<Code> Arguments;
  bool HasPack = false;
  bool PromiseMayTakeParameters = false;
  /// Some await_suspend may return a handle.
  bool MayTransfer = false;
  /// Declarations that come before the machine, and macros around it.
  std::vector<Prelude> Preamble;
  std::vector<std::pair<std::string, std::string>> Macros;
  /// What the steps assume of every instantiation.
  std::vector<Code> Assertions;
  /// A class that makes the promise's implied calls from the user's function,
  /// and its name.
  Code CallsClass;
  std::string CallsName;
  /// The function's attributes that move_next needs too, and what it captures
  /// by name.
  std::vector<Code> Attributes, Captures;
  /// A `#pragma pack` may be in force, and must not reach the fields.
  bool ResetsPacking = false;
  /// A warning is off from the start of the declaration to the body.
  bool HasExcusedHead = false;
  /// Other files may have the function too, and could tell their own statics or
  /// types in it from those of this one. Only machines of one name share them.
  bool SharesIdentity = false;

  std::optional<ValueType> AsValue;
  /// The variant of a value that this is, or is written in.
  const Coroutine *Variant = nullptr;
  std::optional<Tuning> Tuned;
  std::optional<Layout> Laid;

  Steps Plan;
  std::deque<Slot> Slots;
  std::deque<Suspension> Suspensions;
  std::deque<Segment> Segments;
  std::deque<Expansion> Expansions;
  std::deque<LocalDeclaration> Locals;
  std::deque<Closure> Closures;
  std::vector<Discardable> Discardables;
  std::vector<Rewrite> Rewrites;
  /// The slots whose types the steps or the rewrites mention.
  std::vector<const Slot *> NamedTypes;
  /// The tokens that name a variable of this function.
  std::map<unsigned, const Slot *> Mentions;
  /// The tokens that name a capture, which is const though GCC may not say so.
  std::vector<unsigned> ConstCaptures;

  bool isLong() const { return Suspensions.size() > Limits.Suspensions; }
};

/// All the coroutines of a unit, in the order of their bodies.
struct Program {
  const Tokens *Stream;
  Thresholds Limits = {};
  std::vector<std::unique_ptr<Coroutine>> Coroutines = {};
  /// What changes anywhere in the unit: return types, and optimised loops.
  std::deque<Rewrite> Rewrites = {};
};

} // namespace movenext

#endif // MOVENEXT_PLAN_PLAN_H
