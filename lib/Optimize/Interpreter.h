//===- Interpreter.h - One path through a library's code --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Runs the small functions of a task library on symbolic values, to see what
/// they do with a frame. A call that it cannot follow is opaque: it may do
/// anything to what its arguments lead to, and may throw. So the interpreter
/// can fail to prove something true, but proves nothing false.
///
/// A branch on an unknown value is a choice. explore() starts again until it
/// has made every sequence of choices.
///
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_OPTIMIZE_INTERPRETER_H
#define MOVENEXT_LIB_OPTIMIZE_INTERPRETER_H

#include "Memory.h"
#include "movenext/Optimize/Optimize.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include <functional>

namespace movenext::symbolic {

bool isHandle(clang::QualType T);

class Interpreter {
public:
  using Action = llvm::function_ref<void()>;

  /// Whether `Holds` on every path. False too if the paths are too long, or if
  /// one holds something that cannot be followed.
  static bool explore(clang::ASTContext &Context, Interposable Symbols,
                      llvm::function_ref<bool(Interpreter &)> Holds);

  enum class Flow : std::uint8_t {
    Running,
    Returned,
    Threw,
    /// The program has ended, or the path says nothing new.
    Ended,
    Lost,
  };

  /// What a call that is given up on takes back.
  struct State {
    Memory Store;
    Flow Is = Flow::Running;
    bool ChildFinished = false;
    bool ChildDestroyed = false;
    /// For each resumption of the callee, what `OpaqueCalls` was before it.
    llvm::SmallVector<unsigned> Resumptions;
    /// How often code ran that was not followed.
    unsigned OpaqueCalls = 0;
    /// The objects written to. 0 stands for any that has escaped.
    llvm::SmallVector<unsigned> Written;
  } Now;

  /// The variables of one call.
  struct Activation {
    llvm::DenseMap<const clang::ValueDecl *, Value> Variables;
    Value This, Result;
    /// What a constructor passes on to the one that it inherits.
    llvm::SmallVector<Value, 4> Arguments;
    /// What __builtin_coro_frame() gives.
    Value Frame;
  } Here;

  /// Stands in for one expression, and is told where its object goes.
  const clang::Expr *Replaced = nullptr;
  std::function<void(const Value &)> Replacement;
  /// Is told of each destructor that ends a scope or a full expression.
  std::function<void(const Value &, Action)> Watcher;
  llvm::DenseMap<const clang::OpaqueValueExpr *, Value> Bound;
  clang::QualType ChildPromiseType;
  /// Follows the standard library even where no frame is involved.
  bool Thorough = false;

  bool running() const { return Now.Is == Flow::Running; }
  void giveUp() { lose(); }
  bool choose();
  bool truth(const Value &Tested);
  /// Runs `Round` until it returns false, or leaves nothing new to see.
  void repeat(llvm::function_ref<bool()> Round);

  /// Gives a scalar or handle, or the address of a glvalue or object. A prvalue
  /// object is made at `Into`, or else is a temporary.
  Value evaluate(const clang::Expr *E, const Value *Into = nullptr);
  void initialize(const Value &Target, const clang::Expr *E);
  /// Evaluates a full expression.
  Value evaluateFully(const clang::Expr *E);
  void execute(const clang::Stmt *S);
  /// Calls a member with arguments of which nothing is known.
  void callBlindly(const clang::CXXMethodDecl &Method, const Value &Object);

  /// Runs `Body`, and then the destructors of what it left.
  void scope(Action Body);
  /// An object that the innermost scope destroys, once `Make` has made it.
  Value temporary(clang::QualType T,
                  llvm::function_ref<void(const Value &)> Make);

private:
  struct Choices {
    llvm::SmallVector<bool> Made;
    unsigned Next = 0;
  };
  struct Cleanup {
    Value Object;
    clang::QualType Type;
  };
  using Values = llvm::SmallVector<Value, 4>;

  Interpreter(clang::ASTContext &Context, Interposable Symbols,
              Choices &Branches)
      : Context(Context), Symbols(Symbols), Branches(Branches) {}

  Value lose();
  void store(const Value &To, const Value &Stored);
  static bool isObject(const clang::Expr *E);

  // Expressions.
  Value evaluateObject(const clang::Expr *E, const Value &Into);
  Value evaluateOperation(const clang::Expr *E, const Value *Into);
  Value variable(const clang::DeclRefExpr &Name);
  Value member(const clang::MemberExpr &Access);
  Value cast(const clang::CastExpr &Cast, const Value *Into);
  Value unary(const clang::UnaryOperator &Operator);
  Value binary(const clang::BinaryOperator &Operator, const Value *Into);
  Value materialize(const clang::MaterializeTemporaryExpr &Temporary);
  Value constant(const clang::Expr &E);

  // Calls.
  Values arguments(llvm::ArrayRef<const clang::Expr *> Written);
  Value call(const clang::CallExpr &Call, const Value *Into);
  std::optional<Value> intrinsic(const clang::FunctionDecl &Callee,
                                 const Value &Object, const Values &Arguments);
  Value handleMember(const clang::FunctionDecl &Callee, const Value &Object,
                     const Values &Arguments);
  Value invoke(const clang::FunctionDecl &Callee, const Value &Object,
               const Values &Arguments, const Value *Into);
  bool isWorthFollowing(const clang::FunctionDecl &Callee, const Value &Object,
                        const Values &Arguments) const;
  Value follow(const clang::FunctionDecl &Definition, const Value &Object,
               const Values &Arguments, const Value *Into);
  void opaque(bool MayThrow);

  // Objects.
  void construct(const clang::CXXConstructExpr &Construction,
                 const Value &Into);
  void aggregate(const clang::InitListExpr &List, const Value &Into);
  void initializePart(const Value &Part, clang::QualType T,
                      const clang::Expr *E);
  void buildParts(Action Build);
  void initializeMembers(const clang::CXXConstructorDecl &Constructor);
  void copy(const Value &To, const Value &From, clang::QualType T);
  void destroy(const Value &Object, clang::QualType T);
  void destroyMembers(const clang::CXXRecordDecl &Class);
  void destroyChild();
  void declare(const clang::VarDecl &Variable);

  clang::ASTContext &Context;
  Interposable Symbols;
  Choices &Branches;
  llvm::SmallVector<Cleanup> Cleanups;
  unsigned Depth = 0, Steps = 0;
};

} // namespace movenext::symbolic

#endif // MOVENEXT_LIB_OPTIMIZE_INTERPRETER_H
