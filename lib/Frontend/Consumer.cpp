//===- Consumer.cpp - Steering Sema as it reads declarations --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Consumer.h"
#include "DeducedValues.h"
#include "Identity.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/AST/ASTMutationListener.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/DeclContextInternals.h"
#include "clang/Basic/Version.h"

using namespace clang;

namespace movenext {
namespace {

/// Clang 21 and 22 crash when a promise has `using Base::operator new;`: they
/// take whatever the lookup finds for a function. So let it find the function.
/// The user's compiler still checks the access.
void resolveUsingOfAllocators(CXXRecordDecl &Class) {
  for (Decl *Member : Class.decls()) {
    auto *Shadow = dyn_cast<UsingShadowDecl>(Member);
    if (!Shadow)
      continue;
    DeclarationName Name = Shadow->getDeclName();
    if (Name.getCXXOverloadedOperator() != OO_New &&
        Name.getCXXOverloadedOperator() != OO_Delete)
      continue;
    if (!llvm::is_contained(Class.lookup(Name), Shadow))
      continue;
    NamedDecl *Function = Shadow->getTargetDecl();
    Function->setAccess(std::min(Function->getAccess(), Shadow->getAccess()));
    StoredDeclsList &Found = (*Class.getLookupPtr())[Name];
    Found.prependDeclNoReplace(Function);
    Found.remove(Shadow);
  }
}

class Consumer : public ASTConsumer, ASTMutationListener {
public:
  Consumer(const Identity &Files, std::optional<ValueNumbers> &Values)
      : Files(Files), Values(Values) {}

  /// Templates stay, because they may instantiate the user's coroutines.
  bool shouldSkipFunctionBody(Decl *D) override {
    FunctionDecl *Function = D->getAsFunction();
    if (Function && Values)
      Values->beforeBody(*Function);
    return Function && !Function->isTemplated() &&
           !Function->isTemplateInstantiation() &&
           Files.isInToolchain(
               D->getASTContext().getSourceManager().getExpansionLoc(
                   D->getLocation()));
  }

  void HandleTagDeclDefinition(TagDecl *Tag) override {
    auto *Class = dyn_cast<CXXRecordDecl>(Tag);
    if (CLANG_VERSION_MAJOR >= 21 && Class && !Class->isDependentContext())
      resolveUsingOfAllocators(*Class);
  }

  ASTMutationListener *GetASTMutationListener() override { return this; }

private:
  using ASTMutationListener::AddedCXXTemplateSpecialization;
  void AddedCXXTemplateSpecialization(const FunctionTemplateDecl *,
                                      const FunctionDecl *Made) override {
    if (Values)
      Values->afterSpecializing(*const_cast<FunctionDecl *>(Made));
  }

  void CompletedTagDefinition(const TagDecl *Tag) override {
    if (const auto *Class = dyn_cast<CXXRecordDecl>(Tag); Class && Values)
      Values->afterDefining(*Class);
  }

  const Identity &Files;
  std::optional<ValueNumbers> &Values;
};

} // namespace

std::unique_ptr<ASTConsumer>
createConsumer(const Identity &Files, std::optional<ValueNumbers> &Values) {
  return std::make_unique<Consumer>(Files, Values);
}

} // namespace movenext
