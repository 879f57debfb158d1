//===- Loops.cpp - Range-for over a known generator -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The library's own iterator still does the work. A link shows the compiler
/// where its resume() goes:
///
///     for (int x : count(n))
///     for (int x : mnx::linked{mnx::link<true, false>(), ..., count(n)})
///
/// In a loop that suspends, the link is one more field of the machine.
///
//===----------------------------------------------------------------------===//

#include "Functions.h"
#include "Passes.h"
#include "movenext/Plan/Forms.h"
#include "movenext/Walk/Walk.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ASTLambda.h"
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

/// Whether the support's iterator can stand in for the one of `For`.
static bool hasPlainIterator(const CXXForRangeStmt &For) {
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

/// Whether a round may end without a yield.
static bool searches(const CXXForRangeStmt &For) {
  auto Yields = [](const Stmt *S) {
    return isa<Expr>(S) && isa<CoyieldExpr>(cast<Expr>(S)->IgnoreImplicit());
  };
  const auto *Block = dyn_cast<CompoundStmt>(For.getBody());
  return Block ? llvm::none_of(Block->body(), Yields) ||
                     findPart(Block, llvm::IsaPred<ContinueStmt>)
               : !Yields(For.getBody());
}

namespace {

class LoopOptimizer {
public:
  LoopOptimizer(const LoopSite &Loop, Callees &Known, const CallGraph &Calls)
      : Loop(Loop), Known(Known), Calls(Calls) {}

  /// Says why it has left the loop as it is, if it has.
  StringRef optimize() {
    if (StringRef Why = findObstacle(); !Why.empty())
      return Why;
    if (StringRef Why = chooseBodies(); !Why.empty())
      return Why;
    Code Link = form::LinkType(commaSeparated(
        {form::boolean(IsSure),
         form::boolean(Steps && searches(*Loop.Instantiations[0])), guess()}));
    if (Steps)
      linkInMachine(Link);
    else
      wrapRange(Link);
    return {};
  }

private:
  StringRef findObstacle() {
    const FunctionDecl &In = *Loop.In;
    if (!Known.Enabled.has(Optimization::Direct) ||
        !Known.Enabled.has(Optimization::Inline))
      return "that is switched off";
    if (!In.getASTContext().getLangOpts().CPlusPlus17)
      return "that needs C++17";
    if (!Known.owns(Loop.Colon))
      return "other files share this lowered text";
    if ((In.isConstexpr() && !isLambdaCallOperator(&In)) ||
        !isCompiledAsUsual(In, Known.Unit, Known.Stream))
      return "its function is constexpr, or has its own options";
    if (Steps && !Steps->Position.empty())
      return "it may run a value";
    for (const CXXForRangeStmt *For : Loop.Instantiations) {
      LoopProof Proved = proveLoop(*For, Known.Enabled.Symbols);
      if (!hasPlainIterator(*For))
        return "a function of its iterator is private, or is hard to find";
      if (!Proved.ResumesAtOnce)
        return "its iterator is more than a handle that resumes";
      for (const CallExpr *Each : {callIn(For->getBeginStmt(), OO_None),
                                   callIn(For->getInc(), OO_PlusPlus)})
        if (!Calls.isSmall(*Each->getDirectCallee()))
          return "its iterator has too much code";
      IsSure &= Proved.AlwaysResumes;
      // The wrapper would move from an xvalue.
      const Expr *Range = For->getRangeInit();
      if (!Steps && !(asCall(Range) && asCall(Range)->isPRValue()) &&
          !isa<DeclRefExpr>(Range->IgnoreParenImpCasts()))
        return "its range is neither a call nor a variable";
    }
    return {};
  }

  /// Has the generators that come here offer copies of their bodies.
  StringRef chooseBodies() {
    StringRef Why;
    bool HasAny = false;
    for (const CallSite *Source : Loop.Sources)
      for (Callee *Each : Source->Called) {
        // A body that comes as an argument is copied where it was called.
        bool IsOwn = Source->Journeys[0].Handovers.empty();
        if (Each->Planned.MayTransfer) {
          Why = "it may transfer";
        } else if (llvm::any_of(Each->Planned.Instantiations, [&](auto *F) {
                     return Calls.isRecursive(*F);
                   })) {
          Why = "it is recursive";
        } else if (!Known.affords(IsOwn ? Loop.Around : nullptr, Each)) {
          Why = "its body is too long";
        } else {
          Each->Tuned.Iterated = HasAny = true;
          consider(*Each, IsOwn);
        }
      }
    return HasAny ? "" : Why;
  }

  /// The loop names the body if it can. Otherwise a compiler may find it, in
  /// the function that has called the generator.
  void consider(Callee &Generator, bool IsOwn) {
    bool Names = !Likely && Generator.Frame &&
                 Generator.Planned.Instantiations.size() == 1 &&
                 Known.owns(Generator.Planned.Body.Begin) &&
                 Known.affords(Loop.Around, &Generator);
    if (Names)
      Likely = &Generator;
    if (Names || IsOwn)
      Known.pay(Loop.Around, &Generator);
  }

  Code guess() const {
    if (!Likely)
      return {};
    return Likely->Tuned.GuessedAs = std::to_string(Likely->Planned.Body.Begin);
  }

  void linkInMachine(const Code &Type) {
    const ASTContext &Context = Loop.In->getASTContext();
    uint64_t Word = Context.getTypeSizeInChars(Context.VoidPtrTy).getQuantity();
    Slot &Link = addSupport(Loop.Around->Planned, "link", Type, {Word, Word},
                            Steps->Iterator);
    Steps->Link = &Link;
    Code &Begin =
        Loop.Around->Index.constructionOf(*Steps->Iterator)->From.Value;
    Begin = form::LinkedBegin(Code(Piece::Member, Link),
                              Begin.begin()->Node->Operands[0]);
  }

  /// Adds the rooms on this function's stack of the frames that `Site` gives.
  static void addRooms(const CallSite &Site, std::vector<Code> &Rooms) {
    if (Site.RoomOnStack.empty())
      return;
    Rooms.push_back(Site.RoomOnStack);
    for (const CallSite *Each : Site.Given)
      addRooms(*Each, Rooms);
  }

  void wrapRange(const Code &Link) {
    std::vector<Code> Rooms;
    for (const CallSite *Each : Loop.Sources)
      if (Each->Journeys[0].Handovers.empty())
        addRooms(*Each, Rooms);
    TokenRange Range = Known.Stream.of(Loop.Instantiations[0]->getRangeInit());
    // It goes around an offer of the same tokens.
    Known.Coroutines.Rewrites.push_front(
        {Range, form::LinkedRange(Link, commaSeparated(Rooms), Range)});
  }

  const LoopSite &Loop;
  Callees &Known;
  const CallGraph &Calls;
  /// Null unless the loop suspends.
  step::RangeFor *Steps =
      Loop.Around ? Loop.Around->Index.loopAt(Loop.Colon) : nullptr;
  Callee *Likely = nullptr;
  bool IsSure = true;
};

} // namespace

void optimizeLoop(const LoopSite &Loop, Callees &Known, const CallGraph &Calls,
                  Remarks &Said) {
  if (!Loop.Sources.empty())
    Said.noteLoop(Loop, LoopOptimizer(Loop, Known, Calls).optimize());
}

} // namespace movenext
