//===- Model.h - What a coroutine becomes -----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The plain data between the analysis and the stages after it. A coroutine is
/// a tree of steps in which every suspension stands alone, and the slots that
/// those steps fill. Layout gives the slots room; Emit adds the jumps that
/// resume a machine, and writes it out.
///
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_ANALYSIS_MODEL_H
#define MOVENEXT_ANALYSIS_MODEL_H

#include "movenext/Analysis/Code.h"
#include "movenext/Analysis/Names.h"
#include "movenext/Analysis/Tokens.h"
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <vector>

namespace clang {
class Expr;
class FunctionDecl;
class ValueDecl;
} // namespace clang

namespace movenext {

struct Coroutine;

/// A pack expansion whose elements are run one by one, each with its own slots.
struct Expansion {
  TokenRange Element;
  /// `sizeof...(pack)`.
  Code Size;
  /// The constant that says which element this is.
  std::string Index;
};

/// A named value: a variable of the user's, or something saved on the way.
struct Slot {
  enum class Role : std::uint8_t {
    Promise,
    Parameter,
    Local,
    Temporary,
    Awaiter,
    Control, ///< A condition, a position, a caught exception.
  };
  enum class Form : std::uint8_t {
    None,   ///< Needs no room: it stays where the user declared it.
    Plain,  ///< A member of its own type.
    Object, ///< An `mnx::slot`, begun and ended explicitly.
    Part,   ///< An `mnx::part`, which owns a member of another slot.
    Static, ///< An `mnx::slot` with static storage.
  };

  const Coroutine *Owner = nullptr;
  Role Is = Role::Temporary;
  Form Holds = Form::Object;
  /// The name of its room.
  std::string Name;
  /// The name that the body uses, for a variable.
  std::string Variable;
  const clang::ValueDecl *Declaration = nullptr;
  /// Where it arises, which decides what its type may mention.
  unsigned Token = 0;

  Code Type;
  /// A declaration that must be seen for `Type` to make sense.
  Code Probe;
  /// What goes before the room's declaration: `alignas`, `thread_local`.
  Code Specifiers;
  /// In bytes, and 0 if a template leaves it open. These only guide the layout.
  std::uint64_t Size = 0;
  std::uint64_t Alignment = 0;

  bool IsPack = false;
  bool IsConst = false;
  /// A variable that is in scope at a suspension, but not used after one.
  bool OnStack = false;
  /// Only some paths fill it, so it has a flag.
  bool Conditional = false;
  /// Only the function itself may call its destructor.
  bool EndsPrivately = false;
  const Expansion *Element = nullptr;

  /// Slots whose [Born, Dies] do not meet may share room.
  unsigned Born = 0;
  unsigned Dies = 0;
  /// The states in which it is alive. With none, it can live on the stack.
  unsigned FirstState = 1;
  unsigned LastState = 0;

  bool hasRoom() const { return Holds != Form::None && Holds != Form::Static; }
  bool inFrame() const {
    return hasRoom() && !OnStack && FirstState <= LastState;
  }
};

/// One await or yield.
struct Suspension {
  /// What await_suspend returns.
  enum class Form : std::uint8_t { Void, Bool, Handle, Dependent };

  /// From 1, in the order of the steps.
  unsigned State = 0;
  const clang::Expr *Expression = nullptr;
  TokenRange Range;
  Form Returns = Form::Dependent;
  /// The awaiter as an lvalue, and the same followed by `.`.
  Code Awaiter;
  Code AwaiterMember;
  /// Makes the result of await_ready a bool, if it is something else.
  bool ConvertsReady = false;
  /// What the optimiser puts for the call of await_suspend: a condition on
  /// which move_next returns.
  Code Leaves;
};

/// A stretch of a scope, and what must be declared each time it is entered. A
/// scope has more than one where a name cannot be bound from its top, and
/// after a label.
struct Segment {
  struct Entry {
    /// Something with an end().
    Code Slot;
    /// It has been made in every state after this one.
    unsigned AfterState;
  };

  std::vector<const Slot *> Variables;
  /// Further declarations, such as a structured binding.
  std::vector<Code> Declarations;
  /// What the guard ends, in the order in which it is made.
  std::vector<Entry> Guarded;
  std::string Guard;

  bool empty() const {
    return Variables.empty() && Declarations.empty() && Guarded.empty();
  }
};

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
  std::vector<std::string> Names;
  /// Those of `Names` that are enumerators.
  std::vector<std::string> Enumerators;
  /// Its last token, which no other declaration shares.
  unsigned Position = 0;
  /// Moving it to the top of the function changes no lookup.
  bool Movable = false;
  /// It moves, if it can, even though no type needs it.
  bool MustMove = false;
};

struct Step;
using Steps = std::vector<Step>;

/// `Head { Body }`.
struct Arm {
  Code Head;
  Steps Body;
  /// For a handler that suspends: how the try block gets back into it.
  Code Reentry = {};
};

struct Step {
  enum class Kind : std::uint8_t {
    Gap,       ///< The comments and directives before `Range`.
    Copy,      ///< The user's statement `Range`, as it is.
    Echo,      ///< Says which statement, `Range`, the next steps stand for.
    Statement, ///< `Text`.
    Label,     ///< `Text`, with its colon.
    Declare,   ///< `Local`, unless it has moved.
    Enter,     ///< What `Entered` declares.
    Suspend,   ///< `Suspended`.
    Compound,  ///< `Arms`, and then `Text`.
  };

  Kind Is;
  TokenRange Range = {};
  Code Text = {};
  std::vector<Arm> Arms = {};
  /// No jump may pass this statement, or enter this compound.
  bool Barrier = false;
  const LocalDeclaration *Local = nullptr;
  const Segment *Entered = nullptr;
  const Suspension *Suspended = nullptr;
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

/// Other text for some tokens, wherever they are written out.
struct Rewrite {
  TokenRange Range;
  Code Text;
};

/// What the optimiser decided about a machine.
struct Tuning {
  /// Enumerators of `mnx::tuning`.
  std::vector<llvm::StringRef> Flags;
  bool InlinesMoveNext = false;
  /// The ids by which callers name the machine, or guess at it, if any does.
  std::string PublishedAs, GuessedAs;
};

struct Coroutine {
  Coroutine(const Tokens &Stream, TokenRange Function)
      : Identifiers(Stream, Function) {}

  /// The function as written, and its instantiations or else itself. For async
  /// void and main, the instances are the lambdas that wrap the body.
  const clang::FunctionDecl *Function = nullptr;
  std::vector<const clang::FunctionDecl *> Instances;
  std::string QualifiedName;
  TokenRange Body;
  bool Templated = false;
  bool InGenericLambda = false;
  /// GCC takes no pragma in a default argument or default member initialiser.
  bool AllowsPragmas = true;

  Names Identifiers;
  /// The parameters of move_next, and the promise's type.
  std::string Machine, Run, PromiseType;
  const Slot *Promise = nullptr;

  Code Result;
  /// The type of `*this` and its value, for a member or a lambda.
  Code ObjectType, Object;
  /// What surrounds the call that starts the machine.
  Code BeforeStart, AfterStart;
  std::vector<const Slot *> Parameters;
  /// How each parameter is passed to its copy.
  std::vector<Code> Arguments;
  bool HasPack = false;
  bool PromiseMayTakeParameters = false;
  /// Some await_suspend may return a handle.
  bool MayTransfer = false;
  /// Declarations that come before the machine, and directives around it.
  std::vector<Code> Preamble;
  std::vector<std::pair<std::string, std::string>> Macros;
  /// What the steps assume of every instantiation.
  std::vector<Code> Assertions;

  std::optional<Tuning> Tuned;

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

  /// The qualified name, as a string literal.
  std::string quotedName() const;
  /// Such a machine is written with fewer calls. GCC's time grows with the
  /// number that it inlines, times that of the resume labels.
  bool isLong() const { return Suspensions.size() > 100; }
};

/// All the coroutines of a unit, in the order of their bodies.
struct Program {
  std::unique_ptr<Tokens> Stream;
  std::vector<std::unique_ptr<Coroutine>> Coroutines = {};
  /// What the optimiser changes anywhere in the unit.
  std::deque<Rewrite> Rewrites = {};
};

} // namespace movenext

#endif // MOVENEXT_ANALYSIS_MODEL_H
