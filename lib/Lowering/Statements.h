//===- Statements.h - Restructures statements -------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A statement is taken apart only if it contains a suspension, or declares
/// something that lives across one.
///
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_LOWERING_STATEMENTS_H
#define MOVENEXT_LIB_LOWERING_STATEMENTS_H

#include "Declarations.h"
#include "Loops.h"
#include "Returns.h"

namespace movenext {

class Statements : Part {
public:
  Statements(Subject &Lowered, Locals &Hoisted, TemporarySlots &Temporaries,
             Spiller &Spill, Returns &Exits);

  /// `DeclareParameters` runs once the outermost scope has begun.
  void lowerBody(llvm::function_ref<void(Scope &)> DeclareParameters);

  void lower(const clang::Stmt *S, Scope &In);
  /// Lowers a statement, or what it holds if it is a block, as part of `In`.
  void lowerInside(const clang::Stmt *Body, Scope &In);
  /// The same in a scope of its own.
  Steps scopeOf(const clang::Stmt *Body);
  /// Adds `Inner`, in a block if that declares anything.
  void addScoped(Steps Inner);
  /// With `Declares`, the scope ends in the text too.
  void inScope(TokenRange Range, bool Declares,
               llvm::function_ref<void(Scope &)> Fill);
  /// Adds the steps for a condition, and gives what to test. Its temporaries
  /// have ended by then.
  Code lowerCondition(const clang::Expr *Condition,
                      const clang::VarDecl *Variable, Scope &In,
                      bool AsBool = true);
  void echo(TokenRange Range);

private:
  void lowerAll(llvm::ArrayRef<const clang::Stmt *> List, Scope &In);
  void lowerIf(const clang::IfStmt &If, Scope &In);
  void lowerSwitch(const clang::SwitchStmt &Switch, Scope &In);
  void lowerTry(const clang::CXXTryStmt &Try);
  void lowerHandler(const clang::CXXCatchStmt &Catch,
                    step::Try::Handler &Handler, Scope &In);
  void lowerReturn(const clang::CoreturnStmt &Return);
  void lowerBlock(const Node &N, Spiller::Taker Take);

  Locals &Hoisted;
  TemporarySlots &Temporaries;
  Spiller &Spill;
  Returns &Exits;
  Variables Automatic;
  Declarations Declared;
  Loops Repeated;
};

} // namespace movenext

#endif // MOVENEXT_LIB_LOWERING_STATEMENTS_H
