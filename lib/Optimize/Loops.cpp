//===- Loops.cpp - Loops over a call of a generator -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The frame lives beside the loop, where the compiler can see all of it:
///
///     for (int x : count(n))
///     for (int x : mnx::local<id, ...>::function("count")(n))
///
/// In a loop that suspends, it is one more field of the machine.
///
//===----------------------------------------------------------------------===//

#include "Passes.h"
#include "Proofs.h"
#include "Run.h"
#include "Surgery.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"

using namespace clang;

namespace movenext {

/// The outermost call in `E` of `Operator`, or of any member for OO_None.
static const FunctionDecl *calledIn(const Stmt *E,
                                    OverloadedOperatorKind Operator) {
  if (!E)
    return nullptr;
  if (const auto *Call = dyn_cast<CallExpr>(E))
    if (const FunctionDecl *Callee = Call->getDirectCallee();
        Callee && Callee->getOverloadedOperator() == Operator)
      return Callee;
  for (const Stmt *Child : E->children())
    if (const FunctionDecl *Found = calledIn(Child, Operator))
      return Found;
  return nullptr;
}

bool hasPlainIterator(const CXXForRangeStmt &For) {
  const auto *Iterator = cast<VarDecl>(For.getBeginStmt()->getSingleDecl());
  const CXXRecordDecl *Class = Iterator->getType()->getAsCXXRecordDecl();
  if (!Class)
    return false;
  auto IsPublicMember = [](const FunctionDecl *F) {
    return isa_and_nonnull<CXXMethodDecl>(F) && F->getAccess() == AS_public;
  };
  // The support finds an operator only through its operands.
  auto IsFound = [&](const FunctionDecl *F) {
    return IsPublicMember(F) || (F && !isa<CXXMethodDecl>(F) &&
                                 F->getEnclosingNamespaceContext()->Equals(
                                     Class->getEnclosingNamespaceContext()));
  };
  return IsPublicMember(calledIn(For.getBeginStmt(), OO_None)) &&
         IsPublicMember(calledIn(For.getEndStmt(), OO_None)) &&
         (IsFound(calledIn(For.getCond(), OO_ExclaimEqual)) ||
          IsFound(calledIn(For.getCond(), OO_EqualEqual))) &&
         IsFound(calledIn(For.getInc(), OO_PlusPlus)) &&
         IsFound(calledIn(For.getLoopVariable()->getInit(), OO_Star));
}

/// A compiler inlines a function that is called through a pointer only if it
/// sees the pointer early. So this marks the library's functions from `F` down
/// to the call of resume() to be inlined first, and says whether there is such
/// a call.
static bool exposeResume(const FunctionDecl &F, Callees &Known,
                         unsigned Depth = 0) {
  constexpr unsigned MaxDepth = 4, MaxTokens = 200;
  if (const auto *Method = dyn_cast<CXXMethodDecl>(&F);
      Method && symbolic::isHandle(Method->getFunctionObjectParameterType()))
    return F.getOverloadedOperator() == OO_Call ||
           (F.getIdentifier() && F.getName() == "resume");
  if (Depth == MaxDepth || !F.isInlined() || F.isInStdNamespace() ||
      isa<CoroutineBodyStmt>(F.getBody()))
    return false;
  bool Resumes = false;
  for (const FunctionDecl *Each : Known.Calls.calledBy(F))
    Resumes |= exposeResume(*Each, Known, Depth + 1);
  const FunctionDecl *Written = F.getTemplateInstantiationPattern();
  Written = Written ? Written : &F;
  TokenRange Whole = Known.Stream.of(
      SourceRange(Written->getInnerLocStart(), Written->getEndLoc()));
  if (Resumes && !Whole.empty() && Whole.End - Whole.Begin <= MaxTokens &&
      Written->getInnerLocStart().isFileID() && Written->isFirstDecl() &&
      !isLambdaCallOperator(&F) && isOrdinary(F) && !Known.Calls.reaches(F, F))
    Known.mark(Whole.Begin, "__always_inline__");
  return Resumes;
}

bool copyIntoLoop(const Loop &Each, Callee &Generator, Callees &Known) {
  const FunctionDecl &Body = *Generator.soleInstantiation();
  // A forced copy of a function inside itself is an error.
  auto IsInside = [&](const FunctionDecl *F) {
    return F == &Body || Known.Calls.reaches(Body, *F);
  };
  if (!Known.Enabled.has(Optimization::Direct) ||
      Generator.Planned.MayTransfer || Known.Calls.reaches(Body, Body) ||
      llvm::any_of(llvm::make_second_range(Each.Instantiations), IsInside) ||
      !Known.affords(Known.around(Each.Colon), Generator))
    return false;
  for (auto [For, In] : Each.Instantiations) {
    Known.Calls.add(*In, Body);
    for (const FunctionDecl *Step : {calledIn(For->getBeginStmt(), OO_None),
                                     calledIn(For->getInc(), OO_PlusPlus)})
      if (const FunctionDecl *Definition = Step->getDefinition())
        exposeResume(*Definition, Known);
  }
  Generator.Tuned.Iterated = true;
  return true;
}

std::optional<step::RangeFor *> findSteps(const Loop &Each, Callees &Known) {
  Callee *Around = Known.around(Each.Colon);
  if (!Around || llvm::none_of(Around->Planned.Slots, [&](const Slot &S) {
        return S.Token == Each.Colon && S.Is == Slot::Role::Control;
      }))
    return std::nullopt;
  step::RangeFor *Found = nullptr;
  forEachOptimizable(Around->Planned.Plan, [&](Step &S) {
    if (auto *For = S.as<step::RangeFor>(); For && For->Colon == Each.Colon)
      Found = For;
  });
  return Found;
}

static bool embedInMachine(const Loop &Each, step::RangeFor &For,
                           const PlacedCall &Placed, const LoopProof &Proved,
                           Callee &Caller, Callee &Called, Callees &Known) {
  step::Construct *Making = nullptr;
  forEachOptimizable(Caller.Planned.Plan, [&](Step &S) {
    if (auto *Made = S.as<step::Construct>();
        Made && Made->From.Value.holds(Placed.Name))
      Making = Made;
  });
  if (!Making)
    return false;
  Slot &Child =
      addChild(Caller.Planned, Known.publish(Called), *Making, Placed);
  if (Proved.OnlyDestroys)
    endInstead(Caller.Planned, *Making->Into, Child);
  if (copyIntoLoop(Each, Called, Known)) {
    For.Finder = {Piece::Storage, Child};
    For.IsSure = Proved.AlwaysResumes;
  } else {
    Caller.Uncopied.push_back(&Child);
  }
  return true;
}

bool embedGenerator(const Loop &Each, Callees &Known) {
  const CXXForRangeStmt &For = *Each.Written;
  if (!For.getBeginStmt() || For.getRangeInit()->isInstantiationDependent() ||
      For.getLoopVariable()->getType()->isDependentType() ||
      !hasPlainIterator(For))
    return false;
  const CallExpr *Call = asCall(For.getRangeInit());
  Callee *Called = Call ? Known.of(*Call) : nullptr;
  std::optional<PlacedCall> Placed =
      Called ? Known.place(*Call, *Called, *Each.In) : std::nullopt;
  if (!Placed || Called->Planned.MayTransfer ||
      !allocatesPlainly(*Called->soleInstantiation()))
    return false;
  LoopProof Proved = proveLoop(For, *Call, *Called->soleInstantiation());
  if (!Proved.Destroys)
    return false;

  Callee *Caller = Known.around(Placed->Name.Begin);
  if (std::optional<step::RangeFor *> Steps = findSteps(Each, Known)) {
    if (!*Steps || !embedInMachine(Each, **Steps, *Placed, Proved, *Caller,
                                   *Called, Known))
      return false;
  } else {
    // Recursion would pile the frames up on the stack.
    if (llvm::any_of(llvm::make_second_range(Each.Instantiations),
                     [&](auto *In) { return Known.Calls.reaches(*In, *In); }))
      return false;
    copyIntoLoop(Each, *Called, Known);
    Known.Coroutines.Rewrites.push_back(
        {Placed->Name, form::LocalRange(Known.publish(*Called),
                                        form::boolean(Proved.OnlyDestroys),
                                        form::boolean(Proved.AlwaysResumes),
                                        Placed->Arguments)});
  }
  if (Caller)
    Caller->Shape += " " + Known.publish(*Called);
  return true;
}

} // namespace movenext
