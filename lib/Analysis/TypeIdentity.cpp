//===- TypeIdentity.cpp - Local types that a program tells apart ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "movenext/Analysis/TypeIdentity.h"
#include "movenext/Analysis/Discover.h"
#include "movenext/Analysis/Objects.h"
#include "movenext/Analysis/Tokens.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"

using namespace clang;

namespace movenext {

namespace {

using Sign = TypeIdentity::Sign;

/// How two copies of `Static` would show, if they would. The address of a small
/// constant may serve as the id of a type.
std::optional<Sign> signOf(const VarDecl &Static, bool IsOnlyRead) {
  QualType T = Static.getType();
  const CXXRecordDecl *Class = T->getAsCXXRecordDecl();
  bool IsKnown = Static.getInit() && Static.hasConstantInitialization();
  if (!Static.isStaticLocal() && Static.getInit() &&
      (!IsKnown || endRunsUsersCode(T)))
    return Sign::Startup;
  if (!T.isConstQualified() || !IsKnown || (Class && Class->hasMutableFields()))
    return Sign::Type;
  if (IsOnlyRead)
    return std::nullopt;
  return T->isScalarType() || (Class && Class->isEmpty()) ? Sign::Type
                                                          : Sign::Address;
}

/// Whether `F` keeps to itself the statics and the functions that it names.
/// std::any compares them.
bool isDiscreet(const FunctionDecl &F) {
  const auto *Class = dyn_cast<CXXRecordDecl>(F.getParent());
  return isStandard(F) && !(Class && Class->getName() == "any");
}

/// The object of which `E` is a part.
const Expr *wholeOf(const Expr *E) {
  E = E->IgnoreParenImpCasts();
  if (const auto *Member = dyn_cast<MemberExpr>(E);
      Member && isa<FieldDecl>(Member->getMemberDecl()))
    return wholeOf(Member->getBase());
  const auto *Element = dyn_cast<ArraySubscriptExpr>(E);
  return Element ? wholeOf(Element->getBase()) : E;
}

class Observers {
public:
  void read(const FunctionDecl &F) {
    InLibrary = isDiscreet(F);
    Left.push_back(F.getBody());
    if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&F))
      for (const CXXCtorInitializer *Each : Constructor->inits())
        Left.push_back(Each->getInit());
    while (!Left.empty())
      if (const Stmt *S = Left.pop_back_val(); S && Seen.insert(S).second) {
        visit(*S);
        llvm::append_range(Left, S->children());
      }
  }

  /// Types, and constants that are static locals.
  llvm::DenseMap<const Decl *, Sign> Found;

private:
  void visit(const Stmt &S) {
    if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(&S))
      Left.push_back(Default->getExpr());
    if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(&S))
      Left.push_back(Default->getExpr());
    if (const auto *Conversion = dyn_cast<CXXMemberCallExpr>(&S);
        Conversion &&
        isa_and_nonnull<CXXConversionDecl>(Conversion->getMethodDecl()) &&
        Conversion->getRecordDecl()->isLambda())
      add(Conversion->getObjectType(), Sign::Address);
    if (const auto *Id = dyn_cast<CXXTypeidExpr>(&S))
      add(Id->isTypeOperand() ? Id->getTypeOperandSourceInfo()->getType()
                              : Id->getExprOperand()->getType(),
          InLibrary ? Sign::Address : Sign::Type);
    if (InLibrary)
      return;
    addName(S);
    if (const auto *Read = dyn_cast<ImplicitCastExpr>(&S);
        Read && Read->getCastKind() == CK_LValueToRValue)
      OnlyUsed.insert(wholeOf(Read));
    if (const auto *Call = dyn_cast<CallExpr>(&S))
      OnlyUsed.insert(Call->getCallee()->IgnoreParenImpCasts());
    if (const auto *Made = dyn_cast<CXXConstructExpr>(&S);
        Made && Made->getConstructor()->getParent()->isPolymorphic())
      add(Made->getType(), Sign::Address);
    if (const auto *Cast = dyn_cast<CXXDynamicCastExpr>(&S))
      add(Cast->getType(), Sign::Type);
    if (const auto *Handler = dyn_cast<CXXCatchStmt>(&S);
        Handler && Handler->getExceptionDecl())
      add(Handler->getCaughtType(), Sign::Type);
  }

  void addName(const Stmt &S) {
    const auto *Name = dyn_cast<DeclRefExpr>(&S);
    const auto *Member = dyn_cast<MemberExpr>(&S);
    if (Name && isa<FunctionDecl>(Name->getDecl()) && !OnlyUsed.contains(Name))
      return addAround(Name->getDecl(), Sign::Address);
    const auto *Static =
        dyn_cast_or_null<VarDecl>(Name     ? Name->getDecl()
                                  : Member ? Member->getMemberDecl()
                                           : nullptr);
    if (!Static || !Static->hasGlobalStorage())
      return;
    const VarDecl *Definition = nullptr;
    const Expr *Value = Static->getAnyInitializer(Definition);
    if (Value)
      Left.push_back(Value);
    std::optional<Sign> By =
        signOf(Value ? *Definition : *Static, OnlyUsed.contains(&S));
    if (!By || (Name ? Name->isNonOdrUse() : Member->isNonOdrUse()))
      return;
    addAround(Static, *By);
    // The lowering shares the other statics of a body by itself.
    if (Static->isStaticLocal() && Static->getType().isConstQualified() &&
        Value && Definition->hasConstantInitialization())
      Found.try_emplace(Static, Sign::Address);
  }

  /// Adds the classes and the template arguments that `D` is named by.
  void addAround(const Decl *D, Sign By) {
    if (const auto *Class = dyn_cast<TagDecl>(D->getDeclContext());
        Class && isa<FunctionDecl>(D))
      add(*Class, By);
    for (; D; D = cast_or_null<Decl>(D->getDeclContext()))
      if (const auto *Class = dyn_cast<ClassTemplateSpecializationDecl>(D))
        add(Class->getTemplateArgs().asArray(), By);
      else if (const auto *Variable =
                   dyn_cast<VarTemplateSpecializationDecl>(D))
        add(Variable->getTemplateArgs().asArray(), By);
      else if (const auto *F = dyn_cast<FunctionDecl>(D);
               F && F->getTemplateSpecializationArgs())
        add(F->getTemplateSpecializationArgs()->asArray(), By);
  }

  void add(ArrayRef<TemplateArgument> Arguments, Sign By) {
    for (const TemplateArgument &Each : Arguments)
      if (Each.getKind() == TemplateArgument::Pack)
        add(Each.getPackAsArray(), By);
      else if (Each.getKind() == TemplateArgument::Type)
        add(Each.getAsType(), By);
      else if (QualType T = Each.getNonTypeTemplateArgumentType();
               !T.isNull()) {
        add(T, By);
        if (Each.getKind() == TemplateArgument::Declaration)
          addAround(Each.getAsDecl(), By);
      }
  }

  void add(QualType T, Sign By) {
    const Type *Element = T->getBaseElementTypeUnsafe();
    if (const auto *Member = Element->getAs<MemberPointerType>())
      add(*Member->getMostRecentCXXRecordDecl(), By);
    if (const auto *Function = Element->getAs<FunctionProtoType>()) {
      add(Function->getReturnType(), By);
      for (QualType Each : Function->param_types())
        add(Each, By);
    }
    if (!Element->getPointeeType().isNull())
      add(Element->getPointeeType(), By);
    else if (const TagDecl *Tag = Element->getAsTagDecl())
      add(*Tag, By);
  }

  void add(const TagDecl &Tag, Sign By) {
    auto [Known, IsNew] = Found.try_emplace(&Tag, By);
    if (!IsNew && Known->second >= By)
      return;
    Known->second = By;
    addAround(&Tag, By);
  }

  bool InLibrary = false;
  SmallVector<const Stmt *, 32> Left;
  llvm::DenseSet<const Stmt *> Seen;
  /// The names that are called or read, and whose address is not kept.
  llvm::DenseSet<const Stmt *> OnlyUsed;
};

} // namespace

std::vector<TypeIdentity::Observed>
TypeIdentity::observedIn(const FunctionDecl &F, TokenRange Body) {
  if (llvm::none_of(F.decls(), [](const Decl *Each) {
        const auto *Variable = dyn_cast<VarDecl>(Each);
        return isa<TagDecl>(Each) || (Variable && Variable->isStaticLocal());
      }))
    return {};
  if (!All) {
    Observers Search;
    for (const FunctionDecl *Each : definedFunctions(Context))
      if (!Each->isDependentContext())
        Search.read(*Each);
    All.emplace();
    for (auto [Local, By] : Search.Found)
      if (Local->getParentFunctionOrMethod()) {
        Sign &Worst = (*All)[Stream.at(Local->getLocation())];
        Worst = std::max(Worst, By);
      }
  }
  return {All->lower_bound(Body.Begin), All->lower_bound(Body.End)};
}

} // namespace movenext
