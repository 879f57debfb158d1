//===- Loops.h - Restructures loops -----------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_LOWERING_LOOPS_H
#define MOVENEXT_LIB_LOWERING_LOOPS_H

#include "Variables.h"

namespace movenext {

class Statements;

class Loops : Part {
public:
  Loops(Subject &Lowered, Statements &Inner, Variables &Automatic,
        Spiller &Spill)
      : Part(Lowered), Inner(Inner), Automatic(Automatic), Spill(Spill),
        Temporaries(Spill.Temporaries) {}

  void lower(const clang::WhileStmt &While);
  void lower(const clang::ForStmt &For);
  void lower(const clang::DoStmt &Do);
  void lower(const clang::CXXForRangeStmt &For);

private:
  void lowerLoop(const clang::Stmt &Loop, const clang::Expr *Condition,
                 const clang::VarDecl *Variable, const clang::Expr *Increment,
                 const clang::Stmt *Body);
  void lowerBodyThenContinue(const clang::Stmt &Loop, const clang::Stmt *Body);
  void breakUnless(const Code &Condition, const clang::Expr *Test);
  std::string nameAfterVariable(const clang::CXXForRangeStmt &For,
                                llvm::StringRef Ending);
  bool keepWhole(const clang::CXXForRangeStmt &For);
  bool extendsAll(const Node &Range) const;
  Code lowerRange(const clang::CXXForRangeStmt &For, Scope &In);
  bool namesRangeAgain(const clang::CXXForRangeStmt &For);
  Slot &lowerIterator(const clang::DeclStmt *Declaration, const Code &Range,
                      bool IsEnd, const clang::CXXForRangeStmt &For, Scope &In);

  Statements &Inner;
  Variables &Automatic;
  Spiller &Spill;
  TemporarySlots &Temporaries;
};

} // namespace movenext

#endif // MOVENEXT_LIB_LOWERING_LOOPS_H
