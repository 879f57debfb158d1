//===- Declarations.h - Hoists types, constants and statics -----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_LOWERING_DECLARATIONS_H
#define MOVENEXT_LIB_LOWERING_DECLARATIONS_H

#include "Variables.h"

namespace movenext {

class Declarations : Part {
public:
  Declarations(Subject &Lowered, Locals &Hoisted, Variables &Automatic)
      : Part(Lowered), Hoisted(Hoisted), Automatic(Automatic) {}

  void lower(const clang::DeclStmt &Declaration, Scope &In);
  void lower(const Declarator &D, Scope &In);

private:
  void lowerTag(const clang::TagDecl &Tag, std::vector<Declarator> &Users,
                Scope &In);
  void renameLabels(const clang::DeclStmt &Declaration);
  void constructOnce(Slot &Room, Initializer From,
                     const clang::VarDecl &Variable, llvm::StringRef Name);
  void lowerStatic(const Declarator &D, Scope &In);
  void lowerConstant(const Declarator &D, Scope &In);
  void lowerAnonymousUnion(const clang::DeclStmt &Declaration,
                           const clang::VarDecl &Object, Scope &In);
  bool isConstant(const Declarator &D) const;
  bool needsOwnObject(const Declarator &D) const;
  const Slot *giveOwnAddress(const Declarator &D, Scope &In);
  void markConstant(const Declarator &D);
  bool isMovable(const LocalDeclaration &Local, TokenRange Written) const;
  LocalDeclaration &record(LocalDeclaration Local, TokenRange Written);
  void declare(LocalDeclaration Local, TokenRange Written);

  Locals &Hoisted;
  Variables &Automatic;
};

} // namespace movenext

#endif // MOVENEXT_LIB_LOWERING_DECLARATIONS_H
