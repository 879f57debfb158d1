//===- Rivals.cpp - Overloads that more arguments let in ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Rivals.h"
#include "movenext/Analysis/Objects.h"
#include "movenext/Analysis/Syntax.h"
#include "movenext/Analysis/Temporaries.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;

namespace movenext {

namespace {

/// The scopes in which a call may have found its overloads.
struct Scopes {
  void add(const DeclContext *Scope) {
    if (!All.insert(Scope->getRedeclContext()->getPrimaryContext()))
      return;
    if (const auto *Class = dyn_cast<CXXRecordDecl>(Scope))
      return addBases(*Class, [&](auto &Base) { add(&Base); });
    // A function has no table of its names.
    if (!Scope->isFunctionOrMethod())
      for (const UsingDirectiveDecl *Each : Scope->using_directives())
        add(Each->getNominatedNamespace());
  }

  void addAround(const FunctionDecl &Caller) {
    for (const DeclContext *In = &Caller; In; In = In->getParent())
      if (In->isFileContext())
        add(In);
      else if (In->isFunctionOrMethod())
        addUsedIn(*In);
  }

  void addAssociated(QualType T) {
    if (!T->getPointeeType().isNull())
      return addAssociated(T->getPointeeType());
    const TagDecl *Tag = T->getAsTagDecl();
    if (!Tag || !Associated.insert(Tag).second)
      return;
    add(Tag->getEnclosingNamespaceContext());
    if (const auto *Class = dyn_cast<CXXRecordDecl>(Tag))
      addBases(*Class, [&](auto &Base) {
        addAssociated(
            Base.getASTContext().getTypeDeclType(cast<TypeDecl>(&Base)));
      });
  }

  llvm::SetVector<const DeclContext *> All;

private:
  static void addBases(const CXXRecordDecl &Class,
                       llvm::function_ref<void(const CXXRecordDecl &)> Add) {
    if (Class.hasDefinition())
      for (const CXXBaseSpecifier &Base : Class.bases())
        if (const CXXRecordDecl *Each = Base.getType()->getAsCXXRecordDecl())
          Add(*Each);
  }

  void addUsedIn(const DeclContext &Function) {
    for (const Decl *Each : Function.decls())
      if (const auto *Using = dyn_cast<UsingDirectiveDecl>(Each))
        add(Using->getNominatedNamespace());
      else if (const auto *Shadow = dyn_cast<UsingShadowDecl>(Each))
        add(Shadow->getTargetDecl()->getDeclContext());
  }

  llvm::DenseSet<const TagDecl *> Associated;
};

} // namespace

/// The overloads of `Callee`, and perhaps some that `Call` cannot see.
static SmallVector<const NamedDecl *> namesakesOf(const Expr &Call,
                                                  const FunctionDecl &Callee,
                                                  const FunctionDecl &Caller) {
  Scopes Searched;
  const auto *Plain = dyn_cast<CallExpr>(&Call);
  const Expr *Named = Plain ? Plain->getCallee()->IgnoreImpCasts() : nullptr;
  const auto *Name = dyn_cast_or_null<DeclRefExpr>(Named);
  if (const auto *Member = dyn_cast_or_null<MemberExpr>(Named)) {
    QualType Object = Member->getBase()->IgnoreParenImpCasts()->getType();
    if (const CXXRecordDecl *Class = Member->isArrow()
                                         ? Object->getPointeeCXXRecordDecl()
                                         : Object->getAsCXXRecordDecl())
      Searched.add(Class);
  } else if (Name && !isa<CXXMethodDecl>(Callee)) {
    Searched.add(Name->getFoundDecl()->getDeclContext());
    if (!Name->hasQualifier()) {
      Searched.addAround(Caller);
      for (const Expr *Each : Plain->arguments())
        Searched.addAssociated(Each->getType());
    }
  }
  Searched.All.insert(Callee.getDeclContext()->getRedeclContext());

  SmallVector<const NamedDecl *> Found;
  for (const DeclContext *Scope : Searched.All)
    if (!Scope->isFunctionOrMethod())
      llvm::append_range(Found, Scope->lookup(Callee.getDeclName()));
  return Found;
}

/// Whether the object of a member call may suit one of the two better.
static bool takeObjectsApart(const FunctionDecl &A, const FunctionDecl &B) {
  const auto *First = dyn_cast<CXXMethodDecl>(&A);
  const auto *Second = dyn_cast<CXXMethodDecl>(&B);
  return First && Second &&
         (First->getMethodQualifiers() != Second->getMethodQualifiers() ||
          First->getRefQualifier() != Second->getRefQualifier());
}

/// Whether `Rival`, which was short of arguments, may now be chosen, or tie. It
/// must suit the new ones as well as `Callee` does, and the others no worse.
static bool mayWin(const FunctionDecl &Rival, const FunctionDecl &Callee,
                   ArrayRef<const Expr *> Arguments) {
  bool IsBetter = (Callee.getPrimaryTemplate() && !Rival.isTemplated()) ||
                  takeObjectsApart(Rival, Callee);
  bool Ties = !Rival.isTemplated();
  for (auto [Argument, Own, Other] :
       llvm::zip(Arguments, Callee.parameters(), Rival.parameters())) {
    QualType Taken = Own->getType(), Wanted = Other->getType();
    // A parameter that is deduced suits anything.
    bool IsOpen = isa<TemplateTypeParmType>(
        plainType(Wanted.getNonPackExpansionType()).getTypePtr());
    if (Argument->isDefaultArgument()) {
      if (!IsOpen && plainType(Wanted) != plainType(Taken))
        return false;
      continue;
    }
    const Expr *Written = Argument;
    while (const Expr *Inner = unwrap(Written))
      Written = Inner;
    QualType Given = plainType(Written->getType());
    Ties &= Wanted.getCanonicalType() == Taken.getCanonicalType();
    IsBetter |=
        Wanted.getCanonicalType() != Taken.getCanonicalType() &&
        (IsOpen ? Given != plainType(Taken) && !Given->isArrayType()
                : Given == plainType(Wanted) ||
                      (Given != plainType(Taken) && Given->isArithmeticType() &&
                       Wanted->isArithmeticType()));
  }
  return IsBetter || Ties;
}

Rivalry rivalryOf(const Expr &Call, unsigned Count,
                  const FunctionDecl &Caller) {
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
  for (const NamedDecl *Each : namesakesOf(Call, *Callee, Caller)) {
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
