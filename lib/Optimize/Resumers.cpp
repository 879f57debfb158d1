//===- Resumers.cpp - A library's functions that resume a frame -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Resumers.h"
#include "Functions.h"
#include "Interpreter.h"
#include "movenext/Walk/Walk.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ASTLambda.h"
#include "llvm/ADT/SetOperations.h"

using namespace clang;

namespace movenext {

static constexpr unsigned MaxDepth = 4, MaxTokens = 200;

/// The twin of resume() in the support's <coroutine>.
static constexpr StringRef ForcedResume = "__resume_inline";

static bool isResume(const Decl &Member) {
  const auto *Method = dyn_cast<CXXMethodDecl>(&Member);
  return Method &&
         symbolic::isHandle(Method->getFunctionObjectParameterType()) &&
         Method->getIdentifier() && Method->getName() == "resume" &&
         Method->getParent()->hasMemberName(
             &Member.getASTContext().Idents.get(ForcedResume));
}

/// Whether `F` can be inlined into all that call it. Each unit has its own copy
/// of an inline function, so this one shows every caller that matters.
static bool canForce(const FunctionDecl &F, Callees &Known) {
  const auto *Method = dyn_cast<CXXMethodDecl>(&F);
  auto IsUsual = [&](const FunctionDecl *Each) {
    return isCompiledAsUsual(*Each, Known.Unit, Known.Stream);
  };
  return !(Method && Method->isVirtual()) && !isLambdaCallOperator(&F) &&
         !F.isVariadic() && isOrdinary(F) && !resistsInlining(F) &&
         IsUsual(&F) && !Known.Calls.reaches(F, F) &&
         llvm::all_of(Known.Calls.callersOf(F), IsUsual);
}

/// The tokens of `F` that name a handle's resume().
static llvm::SmallDenseSet<unsigned> resumptions(const FunctionDecl &F,
                                                 const Tokens &Stream) {
  llvm::SmallDenseSet<unsigned> Found;
  forEachPart(F.getBody(), [&](const Stmt *S) {
    if (const auto *Access = dyn_cast<MemberExpr>(S);
        Access && Access->getMemberLoc().isFileID() &&
        isResume(*Access->getMemberDecl()))
      Found.insert(Stream.at(Access->getMemberLoc()));
  });
  return Found;
}

/// GCC inlines only forced functions into a forced one.
static void forceResumptions(CallGraph::Functions Instantiations,
                             Callees &Known) {
  llvm::SmallDenseSet<unsigned> InAll =
      resumptions(*Instantiations.front(), Known.Stream);
  for (const FunctionDecl *Each : Instantiations.drop_front())
    llvm::set_intersect(InAll, resumptions(*Each, Known.Stream));
  for (unsigned Token : InAll)
    Known.Coroutines.Rewrites.push_back({TokenRange::at(Token), ForcedResume});
}

static void force(const FunctionDecl &F, Callees &Known) {
  const FunctionDecl &Written = *patternOf(&F);
  if (!Known.ConsideredForInlining.insert(&Written).second)
    return;
  TokenRange Whole = Known.Stream.of(
      SourceRange(Written.getInnerLocStart(), Written.getEndLoc()));
  // What is written here holds for every instantiation.
  CallGraph::Functions All = Known.Calls.instantiationsOf(Written);
  if (All.empty() || Whole.empty() || Whole.End - Whole.Begin > MaxTokens ||
      !Written.getInnerLocStart().isFileID() || !Written.isFirstDecl() ||
      !llvm::all_of(All, [&](auto *Each) { return canForce(*Each, Known); }))
    return;
  // Standard attributes must come first.
  while (Known.Stream.is(Whole.Begin, tok::l_square))
    Whole.Begin = Known.Stream.brackets(Whole.Begin).End;
  TokenRange First = TokenRange::at(Whole.Begin);
  Known.Coroutines.Rewrites.push_back(
      {First, form::WithAttribute("__always_inline__", First)});
  forceResumptions(All, Known);
}

/// Returns whether `F` leads to a call of resume().
static bool expose(const FunctionDecl &F, Callees &Known, unsigned Depth) {
  if (const auto *Method = dyn_cast<CXXMethodDecl>(&F);
      Method && symbolic::isHandle(Method->getFunctionObjectParameterType()))
    return F.getOverloadedOperator() == OO_Call || isResume(F);
  if (Depth == MaxDepth || !F.isInlined() || F.isInStdNamespace() ||
      isa<CoroutineBodyStmt>(F.getBody()))
    return false;
  bool Resumes = false;
  for (const FunctionDecl *Each : Known.Calls.calledBy(F))
    Resumes |= expose(*Each, Known, Depth + 1);
  if (Resumes)
    force(F, Known);
  return Resumes;
}

void exposeResume(const FunctionDecl &F, Callees &Known) {
  if (const FunctionDecl *Definition = F.getDefinition())
    expose(*Definition, Known, 0);
}

} // namespace movenext
