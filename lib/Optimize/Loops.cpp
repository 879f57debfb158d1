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

#include "Functions.h"
#include "Passes.h"
#include "PlanEdits.h"
#include "Proofs.h"
#include "Resumers.h"
#include "movenext/Walk/Walk.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"

using namespace clang;

namespace movenext {

/// The outermost call in `E` of `Operator`, or of any member for OO_None.
static const CallExpr *callIn(const Stmt *E, OverloadedOperatorKind Operator) {
  return cast_or_null<CallExpr>(findPart(E, [&](const Stmt *Part) {
    const auto *Call = dyn_cast<CallExpr>(Part);
    return Call && Call->getDirectCallee() &&
           Call->getDirectCallee()->getOverloadedOperator() == Operator;
  }));
}

bool hasPlainIterator(const CXXForRangeStmt &For) {
  auto Variable = [](const DeclStmt *S) {
    return cast<VarDecl>(S->getSingleDecl());
  };
  const VarDecl *Begin = Variable(For.getBeginStmt());
  const CXXRecordDecl *Class = Begin->getType()->getAsCXXRecordDecl();
  if (!Class)
    return false;
  auto IsMember = [](const CallExpr *Call) {
    return Call && isa<CXXMethodDecl>(Call->getDirectCallee()) &&
           meansTheSameAnywhere(*Call);
  };
  // The support finds an operator only through its operands.
  auto IsFound = [&](const CallExpr *Call) {
    return IsMember(Call) ||
           (Call && meansTheSameAnywhere(*Call) &&
            Call->getDirectCallee()->getEnclosingNamespaceContext()->Equals(
                Class->getEnclosingNamespaceContext()));
  };
  const CallExpr *Element = callIn(For.getLoopVariable()->getInit(), OO_Star);
  return IsMember(callIn(Begin->getInit(), OO_None)) &&
         IsMember(callIn(Variable(For.getEndStmt())->getInit(), OO_None)) &&
         (IsFound(callIn(For.getCond(), OO_ExclaimEqual)) ||
          IsFound(callIn(For.getCond(), OO_EqualEqual))) &&
         IsFound(callIn(For.getInc(), OO_PlusPlus)) && IsFound(Element) &&
         // A copy of the iterator would end before the element is read.
         isa<DeclRefExpr>(Element->getArg(0)->IgnoreImpCasts());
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
    for (const CallExpr *Step : {callIn(For->getBeginStmt(), OO_None),
                                 callIn(For->getInc(), OO_PlusPlus)})
      exposeResume(*Step->getDirectCallee(), Known);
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
  LoopProof Proved = proveLoop(For, *Call, *Called->soleInstantiation(),
                               Known.Enabled.Symbols);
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
