//===- PointsTo.h - Which objects an expression may lead to -----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Follows addresses through one function, whatever the order of its
/// statements, and with one set for all the members of an object. It reads the
/// bodies of the user's callees, and judges the others by their types.
///
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_ANALYSIS_POINTSTO_H
#define MOVENEXT_LIB_ANALYSIS_POINTSTO_H

#include "Reach.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "llvm/ADT/SparseBitVector.h"
#include <deque>

namespace movenext {

/// Numbers of objects.
using Targets = llvm::SparseBitVector<>;

class PointsTo {
public:
  /// A variable or a temporary, with all that it owns.
  struct Object {
    clang::QualType Type;
    /// One of these is given, except for a lambda's copy of `*this`.
    const clang::ValueDecl *Variable = nullptr;
    const clang::Expr *Temporary = nullptr;
    /// How many calls down it lives. The function's own are at 0.
    unsigned Depth = 0;
    /// What it may point at.
    Targets Holds = {};
    /// Its address is stored outside the function.
    bool Escapes = false;
    /// It is used as memory for some other type, so its own tells nothing.
    bool IsPunned = false;
  };

  explicit PointsTo(const clang::FunctionDecl &Function);

  /// For one of the function's own expressions: what a glvalue may be a part
  /// of, or what a prvalue may point at.
  Targets of(const clang::Expr &E) const { return Values.lookup(&E); }
  /// What a `T` that lies in one of `Places` may point at.
  Targets load(const Targets &Places, clang::QualType T) const;
  /// Whether `Each` is the copy of `*this` that a lambda has captured.
  bool isCapturedThis(const Object &Each) const {
    return Top.This.test(Followed) && &Each == &Objects[Followed];
  }
  const Object &operator[](unsigned Number) const { return Objects[Number]; }
  const std::deque<Object> &objects() const { return Objects; }

private:
  /// The first stands for everything that is not followed. A new object points
  /// at the second if its constructor has stored its address there.
  enum : std::uint8_t { Outside, Registered, Followed };

  struct Activation {
    const clang::FunctionDecl &Function;
    Activation *Caller = nullptr;
    unsigned Depth = 0;
    Targets This = {}, Result = {};
    llvm::DenseMap<const void *, unsigned> Objects{0};
    bool Changed = false, Loops = false;
  };
  /// An argument, or the object of a member function.
  struct Input {
    clang::QualType Type;
    Targets Value;
    /// It is passed by reference, so `Value` is the object itself.
    bool IsLent;
    bool IsLValue = false, IsObject = false;
  };
  struct Call {
    const clang::Expr &Whole;
    const clang::FunctionDecl *Callee;
    llvm::SmallVector<Input, 4> Inputs = {};
    bool Constructs = false;
  };

  static Targets only(unsigned Number);
  unsigned object(const clang::ValueDecl *Variable,
                  const clang::Expr *Temporary);
  void store(const Targets &Places, Targets Value);
  Targets beyond(Targets From) const;
  void useAs(const Targets &Places, clang::QualType T);
  Targets among(const Targets &Candidates, const Pointees &Wanted) const;

  void run(Activation &Called);
  void statement(const clang::Stmt *S);
  void declare(const clang::VarDecl &Variable);
  Targets evaluate(const clang::Expr *E);
  Targets valueOf(const clang::Expr &E);
  Targets name(const clang::ValueDecl &Named);
  Targets member(const clang::MemberExpr &E);
  Targets cast(const clang::CastExpr &E);
  Targets unary(const clang::UnaryOperator &E);
  Targets binary(const clang::BinaryOperator &E);
  Targets lambda(const clang::LambdaExpr &E);
  Targets list(const clang::Expr &E);
  Targets await(const clang::CoroutineSuspendExpr &E);

  // In PointsToCalls.cpp.
  Input input(const clang::Expr &Argument);
  Targets call(const clang::CallExpr &E);
  Targets construct(const clang::CXXConstructExpr &E);
  Targets constructElements(const clang::CXXConstructExpr &E);
  Targets resultOf(const Call &Made);
  const clang::FunctionDecl *bodyToRead(const Call &Made) const;
  Targets read(const Call &Made, const clang::FunctionDecl &Definition);
  Targets guess(Call Made);
  void callBack(Call &Made);
  void link(const Call &Made, const Input &Changed);
  Targets flow(const Call &Made, const Input &From, clang::QualType Into,
               bool AsReference) const;
  Targets carriedBy(const Input &From) const;

  std::deque<Object> Objects;
  llvm::DenseMap<const clang::Expr *, Targets> Values;
  Activation Top;
  Activation *Current = &Top;
  /// Those whose own member functions are running, and that copy themselves.
  Targets Trusted;
  /// What any exception may point at.
  Targets Thrown;
  /// What is given to a std::function or the like, and so perhaps to a lambda.
  Targets Passed;
  /// How many more expressions of callees may be read in this pass.
  unsigned Budget = 0;
};

} // namespace movenext

#endif // MOVENEXT_LIB_ANALYSIS_POINTSTO_H
