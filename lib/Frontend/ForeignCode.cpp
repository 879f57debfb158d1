//===- ForeignCode.cpp - Errors that need not stop lowering ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ForeignCode.h"
#include "SemaHooks.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Sema/Sema.h"

using namespace clang;

namespace movenext {

const FunctionDecl *ForeignCode::confine(const Diagnostic &Error) const {
  SourceLocation Loc = Error.getLocation();
  const FunctionDecl *Outermost = nullptr;
  for (const DeclContext *In = S.CurContext; In; In = In->getLexicalParent())
    if (const auto *Function = dyn_cast<FunctionDecl>(In))
      Outermost = Function;
  // A lambda has no type until its parameters have been read.
  if (Loc.isInvalid() || !Outermost || Outermost->getType().isNull() ||
      Outermost->isConstexpr() ||
      Outermost->getDeclaredReturnType()->getContainedDeducedType())
    return nullptr;

  // In an instantiation, the fault is more likely in the user's arguments.
  const SourceManager &SM = S.getSourceManager();
  bool IsLibrarys = SM.isInSystemHeader(Outermost->getLocation()) &&
                    !S.inTemplateInstantiation();
  StringRef Text = SM.getCharacterData(SM.getSpellingLoc(Loc));
  return IsLibrarys || Text.starts_with("__builtin_") ? Outermost : nullptr;
}

void ForeignCode::stopIfAstray(const Diagnostic &Error) const {
  SourceLocation Loc = Error.getLocation();
  if (S.inTemplateInstantiation() && Loc.isValid() &&
      !S.getSourceManager().isInMainFile(Loc))
    const_cast<LangOptions &>(S.getLangOpts()).InstantiationDepth = 0;
}

bool ForeignCode::hasStopped() const {
  return S.getLangOpts().InstantiationDepth == 0;
}

void ForeignCode::findCoroutines(ArrayRef<Token> Tokens) {
  for (const Token &Tok : Tokens)
    if (Tok.isOneOf(tok::kw_co_await, tok::kw_co_yield, tok::kw_co_return) ||
        (Tok.is(tok::identifier) &&
         Tok.getIdentifierInfo()->getName() == BeginCoroutineHook))
      Keywords.push_back(Tok.getLocation());
}

bool ForeignCode::hasCoroutine(const FunctionDecl &Function) const {
  const FunctionDecl *Pattern = Function.getTemplateInstantiationPattern();
  const Stmt *Body = (Pattern ? *Pattern : Function).getBody();
  if (!Body || Function.isInvalidDecl())
    return true;
  const SourceManager &SM = S.getSourceManager();
  CharSourceRange Range = SM.getExpansionRange(Body->getSourceRange());
  return llvm::any_of(Keywords, [&](SourceLocation Keyword) {
    return SM.isPointWithin(SM.getExpansionLoc(Keyword), Range.getBegin(),
                            Range.getEnd());
  });
}

} // namespace movenext
