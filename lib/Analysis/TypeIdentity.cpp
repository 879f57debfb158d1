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

/// Whether two copies of it would show. The address of a constant may serve as
/// the id of a type, but a table of functions is only read.
static bool hasIdentity(const VarDecl &Static, bool IsPointedTo) {
  QualType T = Static.getType();
  const CXXRecordDecl *Class = T->getAsCXXRecordDecl();
  return !T.isConstQualified() || !Static.hasConstantInitialization() ||
         (IsPointedTo && (T->isScalarType() || (Class && Class->isEmpty())));
}

namespace {

class Observers {
public:
  explicit Observers(bool CountsPointers) : CountsPointers(CountsPointers) {}

  void read(const FunctionDecl &F) {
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

  std::vector<const TagDecl *> Found;

private:
  void visit(const Stmt &S) {
    addVariable(S, /*IsPointedTo=*/false);
    if (const auto *Address = dyn_cast<UnaryOperator>(&S);
        Address && Address->getOpcode() == UO_AddrOf)
      addVariable(*Address->getSubExpr()->IgnoreParens(), /*IsPointedTo=*/true);
    if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(&S))
      Left.push_back(Default->getExpr());
    if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(&S))
      Left.push_back(Default->getExpr());
    if (const auto *Conversion = dyn_cast<CXXMemberCallExpr>(&S);
        Conversion && CountsPointers &&
        isa_and_nonnull<CXXConversionDecl>(Conversion->getMethodDecl()) &&
        Conversion->getRecordDecl()->isLambda())
      add(Conversion->getObjectType());
    if (const auto *Id = dyn_cast<CXXTypeidExpr>(&S))
      add(Id->isTypeOperand() ? Id->getTypeOperandSourceInfo()->getType()
                              : Id->getExprOperand()->getType());
    if (const auto *Cast = dyn_cast<CXXDynamicCastExpr>(&S))
      add(Cast->getType());
    if (const auto *Handler = dyn_cast<CXXCatchStmt>(&S);
        Handler && Handler->getExceptionDecl())
      add(Handler->getCaughtType());
  }

  void addVariable(const Stmt &S, bool IsPointedTo) {
    const auto *Name = dyn_cast<DeclRefExpr>(&S);
    const auto *Member = dyn_cast<MemberExpr>(&S);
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
    // A constant that only decltype names has not been instantiated.
    if ((Value || !Static->getType().isConstQualified()) &&
        hasIdentity(Value ? *Definition : *Static, IsPointedTo))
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

  bool CountsPointers;
  SmallVector<const Stmt *, 32> Left;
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
    Observers Search(CountsPointers);
    for (const FunctionDecl *Each : definedFunctions(Context))
      if (!Each->isDependentContext() && !isInLibrary(*Each))
        Search.read(*Each);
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
