//===- Rivals.cpp - Overloads that more arguments let in ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Rivals.h"
#include "movenext/Analysis/Syntax.h"
#include "movenext/Analysis/Temporaries.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace movenext {

static QualType bare(QualType T) {
  return T.getNonReferenceType().getCanonicalType().getUnqualifiedType();
}

/// Whether `Rival`, which was short of arguments, may now be chosen. It must
/// suit the new ones as well as `Callee` does, and one of the others better.
static bool mayWin(const FunctionDecl &Rival, const FunctionDecl &Callee,
                   ArrayRef<const Expr *> Arguments) {
  bool IsBetter = Callee.getPrimaryTemplate() && !Rival.isTemplated();
  for (auto [Argument, Own, Other] :
       llvm::zip(Arguments, Callee.parameters(), Rival.parameters())) {
    QualType Taken = Own->getType(), Wanted = Other->getType();
    // A parameter that is deduced suits anything.
    bool IsOpen = isa<TemplateTypeParmType>(
        bare(Wanted.getNonPackExpansionType()).getTypePtr());
    if (Argument->isDefaultArgument()) {
      if (!IsOpen && bare(Wanted) != bare(Taken))
        return false;
      continue;
    }
    const Expr *Written = Argument;
    while (const Expr *Inner = unwrap(Written))
      Written = Inner;
    QualType Given = bare(Written->getType());
    IsBetter |=
        Wanted.getCanonicalType() != Taken.getCanonicalType() &&
        (IsOpen ? Given != bare(Taken) && !Given->isArrayType()
                : Given == bare(Wanted) ||
                      (Given != bare(Taken) && Given->isArithmeticType() &&
                       Wanted->isArithmeticType()));
  }
  return IsBetter;
}

Rivalry rivalryOf(const Expr &Call, unsigned Count) {
  const auto *Made = dyn_cast<CXXConstructExpr>(&Call);
  const auto *Plain = dyn_cast<CallExpr>(&Call);
  const FunctionDecl *Callee = Made    ? Made->getConstructor()
                               : Plain ? Plain->getDirectCallee()
                                       : nullptr;
  if (!Callee)
    return Rivalry::None;
  ArrayRef<const Expr *> Arguments = argumentsOf(&Call);
  Arguments = Arguments.take_back(Callee->getNumParams());
  size_t Written =
      Arguments.take_until(llvm::IsaPred<CXXDefaultArgExpr>).size();
  Arguments = Arguments.take_front(Written + Count);
  const FunctionDecl *Pattern =
      Callee->getPrimaryTemplate()
          ? Callee->getPrimaryTemplate()->getTemplatedDecl()
          : Callee;

  Rivalry Result = Rivalry::None;
  for (const NamedDecl *Each :
       Callee->getDeclContext()->getRedeclContext()->lookup(
           Callee->getDeclName())) {
    const FunctionDecl *Rival = Each->getUnderlyingDecl()->getAsFunction();
    if (!Rival || Rival->isImplicit() || declaresSameEntity(Rival, Pattern) ||
        Rival->getMinRequiredArguments() > Arguments.size() ||
        (Rival->getNumParams() < Arguments.size() &&
         llvm::none_of(Rival->parameters(),
                       std::mem_fn(&Decl::isParameterPack))))
      continue;
    if (Rival->getMinRequiredArguments() > Written &&
        mayWin(*Rival, *Callee, Arguments))
      return Rivalry::Open;
    Result = Rivalry::Beaten;
  }
  return Result;
}

} // namespace movenext
