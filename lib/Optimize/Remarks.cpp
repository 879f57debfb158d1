//===- Remarks.cpp - Says what was done, or why not -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Remarks.h"
#include "Functions.h"
#include "movenext/Frontend/ParsedUnit.h"
#include "movenext/Walk/Walk.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace movenext {

using Strategy = Suspension::Strategy;

static std::string nameOf(const FunctionDecl &F) {
  return isLambdaCallOperator(&F) ? "a lambda"
                                  : "'" + F.getNameAsString() + "'";
}

namespace {

/// `embedded, inlined`, and `not called directly: ...` after it.
struct Verdict {
  void add(StringRef Deed, StringRef WhyNot) {
    if (WhyNot.empty())
      Done.push_back(Deed);
    else if (!Undone.empty() && Undone.back().second == WhyNot)
      Undone.back().first += " or " + Deed.str();
    else
      Undone.emplace_back(Deed, WhyNot);
  }

  std::string text() const {
    std::vector<std::string> Parts = {Done.empty() ? "not optimised"
                                                   : llvm::join(Done, ", ")};
    if (Done.empty() && Undone.size() == 1)
      return Parts[0] + ": " + Undone[0].second.str();
    for (const auto &[Deed, Why] : Undone)
      Parts.push_back("not " + Deed + ": " + Why.str());
    return llvm::join(Parts, "; ");
  }

  SmallVector<StringRef> Done;
  SmallVector<std::pair<std::string, StringRef>> Undone;
};

} // namespace

static constexpr llvm::StringLiteral IfAllowed =
    "called directly if the callee allows";

static std::string describeCall(const Suspension &Point, const CallSite &Site,
                                StringRef WhyNotCalled) {
  Verdict Said;
  Said.add("embedded", Site.WhyNotEmbedded);
  if (!Site.Obstacle.empty() && Point.Runs == Strategy::Call)
    Said.add(IfAllowed, {});
  else
    Said.add("called directly", WhyNotCalled);
  if (Point.CopiesCallee)
    Said.add("inlined", {});
  if (Point.Runs == Strategy::Complete)
    Said.add("never suspends", {});
  return "await of " + nameOf(*Site.Journeys[0].Callee) + ": " + Said.text();
}

void Remarks::noteAwait(const Suspension &Point, const CallSite &Site,
                        StringRef WhyNotCalled) {
  Awaits.push_back({&Point, &Site, WhyNotCalled});
}

void Remarks::noteLoop(const LoopSite &Loop, StringRef WhyNotLinked) {
  Loops[Loop.Colon] = WhyNotLinked;
}

static bool isCoroutineType(QualType T) {
  const CXXRecordDecl *Class = T->getAsCXXRecordDecl();
  return Class && Class->hasDefinition() &&
         Class->hasMemberName(
             &Class->getASTContext().Idents.get("promise_type"));
}

/// Why nothing is known of what `Operand` gives.
std::string Remarks::describe(const Expr *Operand) const {
  const CallExpr *Call = asCall(Operand);
  const FunctionDecl *Called = Call ? Call->getDirectCallee() : nullptr;
  if (Call && !Called)
    return "it calls through a pointer";
  if (!Called || Called->getBuiltinID())
    return isCoroutineType(Operand->getType())
               ? "it is not the sole use of a known coroutine's result"
               : "its operand is no coroutine";
  const auto *Method = dyn_cast<CXXMethodDecl>(Called);
  StringRef Why = Method && Method->isVirtual() ? "is virtual"
                  : !Called->isDefined()        ? "is defined in another file"
                  : !coroutineOf(*Called)       ? "is not a coroutine"
                  : mayBeReplaced(*Called, Known.Enabled.Symbols)
                      ? "may be replaced by the dynamic linker"
                  : Known.of(*Called)
                      ? "is not what every instantiation awaits"
                      : "shares a static or a type with other files";
  return nameOf(*Called) + " " + Why.str();
}

void Remarks::print(const Sites &Found) {
  std::map<unsigned, std::string> All;
  for (const auto &[Point, Site, WhyNotCalled] : Awaits)
    All[Point->Range.Begin] = describeCall(*Point, *Site, WhyNotCalled);
  for (const Callee &Each : Known.all()) {
    auto Add = [&](const Stmt *Await, const std::string &Why) {
      if (Suspension *Point = Each.Index.suspensionIn(Known.Stream.of(Await)))
        All.try_emplace(
            Point->Range.Begin,
            Each.Tuned.Starts == Tuning::Start::OnStack
                ? "await: the frame stays on the stack unless this suspends"
            : Point->Runs == Strategy::Call
                ? "await: " + IfAllowed.str() + "; not embedded: " + Why
                : "await: not optimised: " + Why);
    };
    for (const FunctionDecl *F : Each.Planned.Instantiations)
      forEachPart(ownBody(*F), [&](const Stmt *S) {
        if (const auto *Await = dyn_cast<CoawaitExpr>(S))
          Add(Await, describe(Await->getOperand()));
      });
  }
  for (const auto &Each : Known.Coroutines.Coroutines)
    for (const Suspension &Point : Each->Suspensions)
      if (!isa<CoyieldExpr>(Point.Expression))
        All.try_emplace(
            Point.Range.Begin,
            Each->Instantiations.empty()
                ? "await: not optimised: its template is not used"
            : Each->AsValue
                ? "await: its function is a value, which needs no optimising"
            : Each->Tuned ? "await: not optimised: it is never compiled"
                          : "await: not optimised: its function shares a "
                            "static or a type with other files");

  for (const auto &[Colon, Loop] : Found.Loops) {
    const Expr *Range = Loop.Instantiations[0]->getRangeInit();
    if (Loop.Sources.empty()) {
      if (isCoroutineType(Range->getType()))
        All[Colon] = "loop: not optimised: " + describe(Range);
      continue;
    }
    const CallSite &First = *Loop.Sources.front();
    Verdict Said;
    Said.add("embedded", First.WhyNotEmbedded);
    Said.add("inlined", Loops.lookup(Colon));
    All[Colon] =
        "loop over " + nameOf(*First.Journeys[0].Callee) + ": " + Said.text();
  }

  DiagnosticsEngine &Diags = Known.Unit.Context.getDiagnostics();
  unsigned Id = Diags.getCustomDiagID(DiagnosticsEngine::Remark, "%0");
  for (const auto &[Token, Text] : All)
    Diags.Report(Known.Stream.location(Token), Id) << Text;
}

} // namespace movenext
