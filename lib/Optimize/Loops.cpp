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
#include "llvm/ADT/StringExtras.h"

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
  const FunctionDecl &Body = *Generator.soleInstance();
  // A forced copy of a function inside itself is an error.
  auto IsInside = [&](const FunctionDecl *F) {
    return F == &Body || Known.Calls.reaches(Body, *F);
  };
  if (!Known.Enabled.has(Optimization::Direct) ||
      Generator.Planned.MayTransfer || Known.Calls.reaches(Body, Body) ||
      llvm::any_of(llvm::make_second_range(Each.Instances), IsInside) ||
      !Known.affords(Known.around(Each.Colon), Generator))
    return false;
  for (auto [For, In] : Each.Instances) {
    Known.Calls.add(*In, Body);
    for (const FunctionDecl *Step : {calledIn(For->getBeginStmt(), OO_None),
                                     calledIn(For->getInc(), OO_PlusPlus)})
      if (const FunctionDecl *Definition = Step->getDefinition())
        exposeResume(*Definition, Known);
  }
  Generator.Iterated = true;
  return true;
}

std::optional<PlannedLoop> PlannedLoop::find(const Loop &Each, Callees &Known) {
  Callee *Around = Known.around(Each.Colon);
  if (!Around)
    return std::nullopt;
  PlannedLoop Result;
  for (Slot &S : Around->Planned.Slots)
    if (S.Token == Each.Colon && S.Is == Slot::Role::Control)
      (Result.Iterator ? Result.End : Result.Iterator) = &S;
  if (!Result.End)
    return std::nullopt;
  forEachStep(Around->Planned.Plan, [&](Step &S) {
    if (!S.Arms.empty() && llvm::any_of(S.Arms[0].Head, [&](const Piece &P) {
          return P.Of == Result.End;
        }))
      Result.Header = &S;
  });
  return Result;
}

void PlannedLoop::incrementWith(const Code &Finder, bool Sure) const {
  Code Position(Piece::Value, *Iterator);
  Header->Arms[0].Head = "for (; " + Position +
                         " != " + Code(Piece::Value, *End) +
                         "; mnx::increment<" + llvm::toStringRef(Sure) + ">(" +
                         Position + ", " + Finder + "))";
}

static bool embedInMachine(const Loop &Each, const PlannedLoop &Steps,
                           const PlacedCall &Placed, const LoopProof &Proved,
                           Callee &Caller, Callee &Called, Callees &Known) {
  Step *Making = nullptr;
  forEachStep(Caller.Planned.Plan, [&](Step &S) {
    if (S.Is == Step::Kind::Statement && holds(S.Text, Placed.Name))
      Making = &S;
  });
  Slot *Range = Making ? filledBy(*Making) : nullptr;
  if (!Range || !Steps.Header)
    return false;
  Slot &Child =
      addChild(Caller.Planned, Known.publish(Called), *Making, Placed);
  if (Proved.OnlyDestroys)
    endInstead(Caller.Planned, *Range, Child);
  if (copyIntoLoop(Each, Called, Known))
    Steps.incrementWith({Piece::Room, Child}, Proved.AlwaysResumes);
  else
    Caller.Uncopied.push_back(&Child);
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
      !allocatesPlainly(*Called->soleInstance()))
    return false;
  LoopProof Proved = proveLoop(For, *Call, *Called->soleInstance());
  if (!Proved.Destroys)
    return false;

  Callee *Caller = Known.around(Placed->Name.Begin);
  if (std::optional<PlannedLoop> Steps = PlannedLoop::find(Each, Known)) {
    if (!embedInMachine(Each, *Steps, *Placed, Proved, *Caller, *Called, Known))
      return false;
  } else {
    // Recursion would pile the frames up on the stack.
    if (llvm::any_of(llvm::make_second_range(Each.Instances),
                     [&](auto *In) { return Known.Calls.reaches(*In, *In); }))
      return false;
    copyIntoLoop(Each, *Called, Known);
    Known.Coroutines.Rewrites.push_back(
        {Placed->Name, "mnx::local<" + Known.publish(*Called) + ", " +
                           llvm::toStringRef(Proved.OnlyDestroys).str() + ", " +
                           llvm::toStringRef(Proved.AlwaysResumes).str() +
                           ">::function(" + Placed->Arguments + ")"});
  }
  if (Caller)
    Caller->Shape += " " + Known.publish(*Called);
  return true;
}

} // namespace movenext
