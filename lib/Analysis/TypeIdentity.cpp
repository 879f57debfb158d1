//===- TypeIdentity.cpp - Local types that a program tells apart ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "movenext/Analysis/TypeIdentity.h"
#include "movenext/Analysis/Discover.h"
#include "movenext/Analysis/Tokens.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"

using namespace clang;

namespace movenext {

/// Whether two copies of it would show. A constant number whose address is
/// taken serves as the id of a type, but a constant table is only read.
static bool hasIdentity(const VarDecl &Static) {
  QualType T = Static.getType();
  return !T.isConstQualified() || T->isIntegerType() ||
         !Static.hasConstantInitialization();
}

namespace {

class Observers {
public:
  void read(const Stmt *Body) {
    for (SmallVector<const Stmt *, 32> Left = {Body}; !Left.empty();)
      if (const Stmt *S = Left.pop_back_val(); S && Seen.insert(S).second) {
        visit(*S);
        llvm::append_range(Left, S->children());
      }
  }

  std::vector<const TagDecl *> Found;

private:
  void visit(const Stmt &S) {
    if (const auto *Name = dyn_cast<DeclRefExpr>(&S);
        Name && !Name->isNonOdrUse())
      addVariable(*Name->getDecl());
    if (const auto *Member = dyn_cast<MemberExpr>(&S);
        Member && !Member->isNonOdrUse())
      addVariable(*Member->getMemberDecl());
    if (const auto *Id = dyn_cast<CXXTypeidExpr>(&S))
      add(Id->isTypeOperand() ? Id->getTypeOperandSourceInfo()->getType()
                              : Id->getExprOperand()->getType());
    if (const auto *Cast = dyn_cast<CXXDynamicCastExpr>(&S))
      add(Cast->getType());
    if (const auto *Handler = dyn_cast<CXXCatchStmt>(&S);
        Handler && Handler->getExceptionDecl())
      add(Handler->getCaughtType());
  }

  void addVariable(const ValueDecl &Named) {
    if (const auto *Static = dyn_cast<VarDecl>(&Named);
        Static && Static->hasGlobalStorage() && hasIdentity(*Static))
      addArgumentsAround(Static);
  }

  void addArgumentsAround(const Decl *D) {
    for (; D; D = cast_or_null<Decl>(D->getDeclContext()))
      if (const auto *Class = dyn_cast<ClassTemplateSpecializationDecl>(D))
        add(Class->getTemplateArgs().asArray());
      else if (const auto *Variable =
                   dyn_cast<VarTemplateSpecializationDecl>(D))
        add(Variable->getTemplateArgs().asArray());
      else if (const auto *F = dyn_cast<FunctionDecl>(D);
               F && F->getTemplateSpecializationArgs())
        add(F->getTemplateSpecializationArgs()->asArray());
  }

  void add(ArrayRef<TemplateArgument> Arguments) {
    for (const TemplateArgument &Each : Arguments)
      if (Each.getKind() == TemplateArgument::Pack)
        add(Each.getPackAsArray());
      else if (Each.getKind() == TemplateArgument::Type)
        add(Each.getAsType());
  }

  void add(QualType T) {
    if (!T->getPointeeType().isNull())
      return add(T->getPointeeType());
    const TagDecl *Tag = T->getBaseElementTypeUnsafe()->getAsTagDecl();
    if (!Tag || !Seen.insert(Tag).second)
      return;
    if (Tag->getParentFunctionOrMethod())
      Found.push_back(Tag);
    addArgumentsAround(Tag);
  }

  llvm::DenseSet<const void *> Seen;
};

} // namespace

/// The standard library's own typeid, as in std::function, serves one object.
static bool isInLibrary(const FunctionDecl &F) {
  const DeclContext *Scope = &F;
  while (Scope && !Scope->isStdNamespace())
    Scope = Scope->getParent();
  return Scope;
}

std::vector<unsigned> TypeIdentity::observedIn(const FunctionDecl &F,
                                               TokenRange Body) {
  if (llvm::none_of(F.decls(), llvm::IsaPred<TagDecl>))
    return {};
  if (!All) {
    Observers Search;
    for (const FunctionDecl *Each : definedFunctions(Context))
      if (!Each->isDependentContext() && !isInLibrary(*Each))
        Search.read(Each->getBody());
    All.emplace();
    for (const TagDecl *Each : Search.Found)
      All->push_back(Stream.at(Each->getLocation()));
    llvm::sort(*All);
    All->erase(llvm::unique(*All), All->end());
  }
  return {llvm::lower_bound(*All, Body.Begin),
          llvm::lower_bound(*All, Body.End)};
}

} // namespace movenext
