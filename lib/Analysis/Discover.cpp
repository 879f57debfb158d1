//===- Discover.cpp - Finds the coroutines of a unit ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Walks declarations only. A closure's class is a member of the function that
/// it stands in, so no statement of the standard library needs a visit.
///
//===----------------------------------------------------------------------===//

#include "movenext/Analysis/Discover.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclFriend.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/StmtCXX.h"
#include "llvm/ADT/MapVector.h"

using namespace clang;

namespace movenext {
namespace {

class Finder {
public:
  void visit(const Decl *D) {
    if (const auto *Friend = dyn_cast<FriendDecl>(D)) {
      if (const Decl *Named = Friend->getFriendDecl())
        visit(Named);
    } else if (const auto *Template = dyn_cast<FunctionTemplateDecl>(D)) {
      visitTemplate(Template);
    } else if (const auto *Template = dyn_cast<ClassTemplateDecl>(D)) {
      visitTemplate(Template);
    } else if (const auto *Function = dyn_cast<FunctionDecl>(D)) {
      visitFunction(Function);
    } else if (const auto *Context = dyn_cast<DeclContext>(D)) {
      visitMembers(Context);
    }
  }

  std::vector<const FunctionDecl *> Found;

private:
  template <class Template> void visitTemplate(const Template *T) {
    visit(T->getTemplatedDecl());
    if (Seen.insert(T->getCanonicalDecl()).second)
      for (const auto *Specialization : T->specializations())
        for (const Decl *Declaration : Specialization->redecls())
          visit(Declaration);
  }

  void visitFunction(const FunctionDecl *F) {
    if (visitMembers(F) && F->doesThisDeclarationHaveABody() && F->getBody())
      Found.push_back(F);
  }

  bool visitMembers(const DeclContext *Context) {
    if (!Seen.insert(cast<Decl>(Context)).second)
      return false;
    for (const Decl *Member : Context->decls())
      visit(Member);
    return true;
  }

  llvm::DenseSet<const Decl *> Seen;
};

} // namespace

const CoroutineBodyStmt &coroutineBody(const FunctionDecl &F) {
  return *cast<CoroutineBodyStmt>(F.getBody());
}

const Stmt *writtenBody(const FunctionDecl &F) {
  const CompoundStmt *Body = coroutineBody(F).getBody();
  if (Body->size() == 1 && isa<CXXTryStmt>(Body->body_front()) &&
      (Body->getLBracLoc().isInvalid() ||
       Body->getLBracLoc() == Body->body_front()->getBeginLoc()))
    return Body->body_front();
  return Body;
}

std::vector<const FunctionDecl *> definedFunctions(ASTContext &Context) {
  Finder Search;
  Search.visit(Context.getTranslationUnitDecl());
  return std::move(Search.Found);
}

std::vector<WrittenCoroutine> discoverCoroutines(ASTContext &Context) {
  // By the first token of the body, which instantiations share.
  llvm::MapVector<SourceLocation, std::vector<const FunctionDecl *>> Found;
  for (const FunctionDecl *F : definedFunctions(Context))
    if (isa<CoroutineBodyStmt>(F->getBody()))
      Found[writtenBody(*F)->getBeginLoc()].push_back(F);

  std::vector<WrittenCoroutine> Result;
  for (auto &[Start, Functions] : Found) {
    // A pattern's body is older than any that was instantiated from it.
    llvm::sort(Functions, [&](const FunctionDecl *A, const FunctionDecl *B) {
      return A->getBody()->getID(Context) < B->getBody()->getID(Context);
    });
    WrittenCoroutine &Written = Result.emplace_back();
    Written.Pattern = Functions.front();
    for (const FunctionDecl *F : Functions)
      if (!F->isDependentContext())
        Written.Instantiations.push_back(F);
  }
  return Result;
}

} // namespace movenext
