//===- Lowering.cpp - From the AST to plans -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "movenext/Lowering/Lowering.h"
#include "CallerNames.h"
#include "ConstCaptures.h"
#include "FunctionTraits.h"
#include "ImpliedCalls.h"
#include "OpenMP.h"
#include "Rewrites.h"
#include "SharedStatics.h"
#include "SharedTypes.h"
#include "Signature.h"
#include "SlotNames.h"
#include "Statements.h"
#include "StaticsInTypes.h"
#include "ValueMachines.h"
#include "Variants.h"
#include "movenext/Analysis/Limits.h"
#include "movenext/Analysis/TypeIdentity.h"
#include "movenext/Frontend/CrashReport.h"

using namespace clang;

namespace movenext {

static void lowerOne(Subject &Lowered, TypeIdentity &Identities) {
  Locals Hoisted(Lowered);
  HiddenTypes Types(Lowered);
  TemporarySlots Temporaries(Lowered);
  Unwritten Implicit(Lowered, Types);
  Spiller Spill(Lowered, Temporaries, Types, Implicit);
  Returns Exits(Lowered, Hoisted);
  Statements Body(Lowered, Hoisted, Temporaries, Spill, Exits);
  Signature Head(Lowered, Hoisted);

  Head.lowerResult();
  carryOverAttributes(Lowered);
  Body.lowerBody([&](Scope &In) {
    Head.lowerParameters();
    bindOwnCaptures(Lowered, Hoisted, In);
    Types.findKnownTypes();
    copyCaptures(Lowered, Hoisted);
  });
  lowerImpliedCalls(Lowered, Implicit);
  rewriteCallerNames(Lowered, Implicit);
  shareRemainingStatics(Lowered, Hoisted);
  checkStaticsInTypes(Lowered);
  shareLocalTypes(Lowered, Identities, Hoisted.isSharedWithOtherFiles());
  rewriteOpenMPLoops(Lowered);
  rewriteConstCaptures(Lowered);
  rewriteCopiedCode(Lowered, Hoisted, Exits);
  checkBranchesOnValues(Lowered);
  checkInstantiationIsSeen(Lowered);
  nameSlots(Lowered.Result);
  describeValue(Lowered);
  auto Suspends = [&](TokenRange Range) {
    return Lowered.Found.suspendsIn(Range);
  };
  for (auto [Token, Message] : Lowered.Accounts.audit(Suspends))
    Lowered.refuse(Token, Message);
}

bool lowerCoroutines(const ParsedUnit &Unit, Program &Into, bool IsClosed) {
  std::vector<WrittenCoroutine> Found = discoverCoroutines(Unit.Context);
  if (!checkLimits(Found) || !rewriteValueTypes(Unit, Into))
    return false;
  llvm::stable_sort(Found, [&](const auto &A, const auto &B) {
    return Into.Stream->of(writtenBody(*A.Pattern)) <
           Into.Stream->of(writtenBody(*B.Pattern));
  });
  LastCalls Calls(Unit.Context);
  TypeIdentity Identities(Unit.Context, *Into.Stream);
  UnitState Shared{Into, IsClosed, Calls};
  auto Plan = [&](const WrittenCoroutine &Written,
                  UnitState &In) -> Coroutine & {
    CrashReport Site(Unit.Context.getSourceManager(),
                     Written.Pattern->getLocation());
    Coroutine &Result = *In.Plans.Coroutines.emplace_back(
        emptyPlan(Written, Unit, *Into.Stream, Into.Limits));
    Subject Lowered(Result, Written, Unit, In);
    lowerOne(Lowered, Identities);
    return Result;
  };
  for (const auto *Next = Found.data(), *End = Next + Found.size();
       Next != End;) {
    const WrittenCoroutine *First = Next++;
    const Coroutine &Planned = Plan(*First, Shared);
    if (!mayNeedVariants(Planned, Unit))
      continue;
    for (; Next != End &&
           Planned.Body.contains(Into.Stream->of(writtenBody(*Next->Pattern)));
         ++Next)
      Plan(*Next, Shared);
    if (!Unit.Context.getDiagnostics().hasErrorOccurred())
      addVariants({First, Next}, Shared, Plan);
  }
  return !Unit.Context.getDiagnostics().hasErrorOccurred();
}

} // namespace movenext
