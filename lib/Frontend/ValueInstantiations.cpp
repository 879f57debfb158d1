//===- ValueInstantiations.cpp - Bodies that only a type asks for ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ValueInstantiations.h"
#include "movenext/Frontend/Values.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Sema/Sema.h"

using namespace clang;

namespace movenext {

static void findUnread(Decl *D, llvm::DenseSet<const Decl *> &Seen,
                       SmallVectorImpl<FunctionDecl *> &Into) {
  if (!Seen.insert(D).second || D->isInStdNamespace() || isInRuntime(*D))
    return;
  if (auto *F = dyn_cast<FunctionDecl>(D);
      F && F->isReferenced() && !F->isDefined() &&
      F->isImplicitlyInstantiable() && isValue(F->getReturnType()))
    Into.push_back(F);
  if (auto *Template = dyn_cast<FunctionTemplateDecl>(D))
    for (Decl *Each : Template->specializations())
      findUnread(Each, Seen, Into);
  if (auto *Template = dyn_cast<ClassTemplateDecl>(D))
    for (Decl *Each : Template->specializations())
      findUnread(Each, Seen, Into);
  if (auto *Context = dyn_cast<DeclContext>(D))
    for (Decl *Each : Context->decls())
      findUnread(Each, Seen, Into);
}

void instantiateValues(Sema &S) {
  if (!declaresValues(S.getASTContext()))
    return;
  llvm::DenseSet<const Decl *> Tried;
  for (size_t Before = ~size_t(); Before != Tried.size();) {
    Before = Tried.size();
    S.PerformPendingInstantiations();
    llvm::DenseSet<const Decl *> Seen;
    SmallVector<FunctionDecl *> Unread;
    findUnread(S.getASTContext().getTranslationUnitDecl(), Seen, Unread);
    for (FunctionDecl *Each : Unread)
      if (Tried.insert(Each).second && !S.getDiagnostics().hasErrorOccurred())
        S.InstantiateFunctionDefinition(Each->getLocation(), Each,
                                        /*Recursive=*/true);
  }
}

} // namespace movenext
