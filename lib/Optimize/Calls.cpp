//===- Calls.cpp - Calls of known coroutines ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Each step has a proof of its own. The frame moves into the caller, by an
/// offer. The two transfers become a call:
///
///     if (step.suspend(m.awaiter_1, promise)) return;
///     if (mnx::waits_for(callee_1.call(mnx::hand_over(...), step), ...))
///     return;
///
/// If the callee never suspends, the await has no state, and the frame and the
/// awaiter move to the stack:
///
///     if (!awaiter_1.await_ready()) callee_1.run(mnx::hand_over(...), step);
///
/// An await_suspend that resumes the callee itself is shown which body that is.
///
//===----------------------------------------------------------------------===//

#include "Functions.h"
#include "Passes.h"
#include "movenext/Analysis/Discover.h"
#include "movenext/Walk/Walk.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Basic/Version.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace movenext {

using Strategy = Suspension::Strategy;

/// What a call takes of the stack besides its large objects.
static constexpr uint64_t StackPerCall = 192;
static constexpr unsigned MaxTakers = 16;

/// A type that promises, as Clang lets it, that an await ends the callee.
static bool isElidable([[maybe_unused]] QualType T) {
#if CLANG_VERSION_MAJOR >= 20
  const CXXRecordDecl *Class = T->getAsCXXRecordDecl();
  return Class && Class->hasAttr<CoroAwaitElidableAttr>();
#else
  return false;
#endif
}

static bool isElidable(const Journey &Path, const Callees &Known) {
  return Path.Await && asCall(Path.Await->getOperand()) == Path.Call &&
         isElidable(Path.Callee->getReturnType()) &&
         isElidable(Path.Caller->getReturnType()) &&
         Known.endsQuietly(*Known.of(*Path.Callee));
}

const FunctionDecl *suspenderOf(const CoawaitExpr &Await) {
  const CallExpr *Call = asCall(Await.getSuspendExpr());
  // For a handle, Sema adds a call of address().
  if (Call && Call->getType()->isPointerType()) {
    const auto *Address = dyn_cast<CXXMemberCallExpr>(Call);
    Call = Address ? asCall(Address->getImplicitObjectArgument()) : nullptr;
  }
  return Call && meansTheSameAnywhere(*Call) ? Call->getDirectCallee()
                                             : nullptr;
}

Suspension *suspensionOf(const CoawaitExpr &Await, const Callee &In,
                         const Callees &Known) {
  Suspension *Point = In.Index.suspensionIn(Known.Stream.of(&Await));
  return Point && Point->Expression->getBeginLoc() == Await.getKeywordLoc()
             ? Point
             : nullptr;
}

Fate CallOptimizer::fateOf(const Journey &Path) {
  auto [Entry, IsNew] = Fates.try_emplace({Path.Call, Path.Caller});
  if (IsNew && Path.Lost.empty())
    Entry->second = proveFate(Path, Known.Enabled.Symbols);
  return Entry->second;
}

/// Whether the frame is destroyed within the journey's extent.
bool CallOptimizer::isConfined(const Journey &Path) {
  Key Own = {Path.Call, Path.Caller};
  if (auto [Entry, IsNew] = Confined.try_emplace(Own, false); !IsNew)
    return Entry->second;
  llvm::SaveAndRestore Deeper(Depth, Depth + 1);
  bool Holds = Depth < MaxTakers && fateOf(Path).Destroys;
  const FunctionDecl *Giver = Path.Caller;
  for (const Handover &Each : Path.Handovers) {
    Holds = Holds && (!Known.of(*Each.Call) ||
                      isConfined(Paths.trace(*Each.Call, *Giver)));
    Giver = Each.Taker;
  }
  return Confined[Own] = Holds;
}

StringRef CallOptimizer::obstacleToRoom(const CallSite &Site) {
  if (!Known.Enabled.has(Optimization::Embed))
    return "that is switched off";
  for (const Journey &Path : Site.Journeys) {
    if (isElidable(Path, Known))
      continue;
    if (!allocatesPlainly(*Path.Callee))
      return "its promise has an allocator";
    if (!isConfined(Path))
      return "its frame may outlive this use";
  }
  StringRef Why = Offered.obstacleFor(Site);
  return Why.empty() ? Offered.obstacleToRoom(Site) : Why;
}

/// The caller's await at which all the journeys end, if there is one.
Suspension *CallOptimizer::awaitOf(const CallSite &Site) const {
  const CoawaitExpr *First = Site.Journeys[0].Await;
  if (!Site.Caller || llvm::any_of(Site.Journeys, [&](const Journey &Path) {
        return !Path.Await || !Path.Handovers.empty() ||
               Path.Await->getKeywordLoc() != First->getKeywordLoc();
      }))
    return nullptr;
  return suspensionOf(*First, *Site.Caller, Known);
}

bool CallOptimizer::neverSuspends(const CallSite &Site) const {
  return llvm::all_of(Site.Called,
                      [&](const Callee *Each) {
                        return Each->Suspensions == 0 && Each->CanCall &&
                               Each->Stack + Each->StackBelow + StackPerCall <=
                                   Known.Coroutines.Limits.StackBytes;
                      }) &&
         llvm::all_of(Site.Journeys, [&](const Journey &Path) {
           return !coroutineBody(*Path.Callee).getReturnStmtOnAllocFailure() &&
                  comesStraightBack(Path, Known.Enabled.Symbols);
         });
}

/// How an await runs its callee.
struct CallOptimizer::Run {
  Strategy How = Strategy::Standard;
  /// Why that is the standard way, if it is.
  StringRef Why = {};
  bool Copies = false;
};

CallOptimizer::Run CallOptimizer::planRun(const CallSite &Site,
                                          const Suspension &Point,
                                          Fate Proved) {
  auto No = [](StringRef Why) { return Run{Strategy::Standard, Why}; };
  auto All = [&](auto Test) { return llvm::all_of(Site.Journeys, Test); };
  if (!Known.Enabled.has(Optimization::Direct))
    return No("that is switched off");
  if (!Site.Caller->CanCall)
    return No("its caller takes much stack, or has its own options");
  if (Site.Caller->Index.isInHandler(Point))
    return No("the await is in a handler");
  if (!All([](const Journey &Path) { return suspenderOf(*Path.Await); }))
    return No("await_suspend is private, or has a default argument");
  if (!Proved.Destroys)
    return No("its frame may outlive this use");

  ArrayRef<Callee *> Called = Site.Called.getArrayRef();
  StringRef NoOffer = Offered.obstacleFor(Site);
  bool Copies = NoOffer.empty() && Known.affords(Site.Caller, Called);
  if (Proved.ResumesCallee) {
    if (!NoOffer.empty())
      return No(NoOffer);
    if (llvm::any_of(Called,
                     [](Callee *Each) { return Each->Planned.MayTransfer; }))
      return No("it is resumed by await_suspend, and may then transfer");
    if (!All([&](const Journey &Path) {
          return Calls.isSmall(*suspenderOf(*Path.Await));
        }))
      return No("await_suspend is too long");
    return {Strategy::Resume, {}, Copies};
  }
  if (!Proved.StartsCallee)
    return No("await_suspend may do more than start it");
  if (!llvm::all_of(Called,
                    [&](Callee *Each) { return Known.endsQuietly(*Each); }))
    return No("its end may throw, or call unknown code");
  return {NoOffer.empty() && neverSuspends(Site) ? Strategy::Complete
                                                 : Strategy::Call,
          {},
          Copies};
}

/// An await whose field has the room takes in the library's await_resume.
static bool canInlineResumption(const CallSite &Site, const Callees &Known) {
  return llvm::all_of(Site.Journeys, [&](const Journey &Path) {
    const CallExpr *Call = asCall(Path.Await->getResumeExpr());
    const FunctionDecl *F = Call ? Call->getDirectCallee() : nullptr;
    return F && !F->hasAttr<NoInlineAttr>() &&
           isCompiledAsUsual(*F, Known.Unit, Known.Stream);
  });
}

void CallOptimizer::optimize(CallSite &Site) {
  Suspension *Point = awaitOf(Site);
  Site.WhyNotEmbedded = Site.Obstacle;
  if (!Site.Obstacle.empty()) {
    if (Point)
      Said.noteAwait(*Point, Site, Site.Obstacle);
    return;
  }

  Fate Proved{true, true, true, true};
  for (const Journey &Path : Site.Journeys)
    Proved &= fateOf(Path);
  Site.WhyNotEmbedded = obstacleToRoom(Site);
  Site.IsEmbedded = Site.WhyNotEmbedded.empty();
  Run Chosen = Point ? planRun(Site, *Point, Proved) : Run();
  bool Asks =
      Chosen.How != Strategy::Standard && Offered.obstacleFor(Site).empty();
  std::string Answer;
  if (Site.IsEmbedded || Asks)
    Answer = Offered.make(Site, {Site.IsEmbedded, Asks, Chosen.Copies,
                                 Point && Proved.OnlyDestroys &&
                                     canInlineResumption(Site, Known)});
  if (!Point)
    return;

  Callee &Caller = *Site.Caller;
  Point->Runs = Chosen.How;
  Point->Answer = Answer;
  Point->CopiesCallee = Chosen.Copies;
  if (Chosen.Copies)
    Known.pay(&Caller, Site.Called.getArrayRef());
  for (Callee *Each : Site.Called) {
    Each->Tuned.Copied |= Chosen.Copies;
    if (Chosen.How == Strategy::Complete && !Chosen.Copies)
      Caller.StackBelow = std::max(
          Caller.StackBelow, Each->Stack + Each->StackBelow + StackPerCall);
  }
  if (Chosen.How == Strategy::Complete) {
    Caller.Completed.push_back(Point->State);
    --Caller.Suspensions;
  }
  Said.noteAwait(*Point, Site, Chosen.Why);
}

void CallOptimizer::optimize(ArrayRef<CallSite *> All) {
  for (CallSite *Each : All)
    optimize(*Each);
  Offered.finish();
}

void moveToStack(Callee &Each) {
  Coroutine &Planned = Each.Planned;
  llvm::sort(Each.Completed);
  for (Slot &Moved : Planned.Slots) {
    auto First = llvm::lower_bound(Each.Completed, Moved.Spans.First);
    auto Last = llvm::upper_bound(Each.Completed, Moved.Spans.Last);
    // Slots on the stack share no storage.
    if (Moved.Is == Slot::Role::Parameter || !Moved.inFrame() ||
        Moved.Element || Moved.Within ||
        isa_and_nonnull<DecompositionDecl>(Moved.Declaration) ||
        Last - First != Moved.Spans.Last - Moved.Spans.First + 1 ||
        Each.Stack + Moved.Size > Planned.Limits.StackBytes)
      continue;
    Moved.OnStack = true;
    Each.Stack += Moved.Size;
    if (Moved.Is == Slot::Role::Local || !Moved.Variable.empty())
      Moved.Name = Planned.Identifiers.fresh(Moved.Name + "_storage");
  }
}

} // namespace movenext
