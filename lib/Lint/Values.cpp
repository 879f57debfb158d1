//===- Values.cpp - Copies and containers of machines ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// This explains the copies that plain functions make. The user's compiler
/// refuses those that are not found here.
///
//===----------------------------------------------------------------------===//

#include "movenext/Frontend/Values.h"
#include "Checks.h"
#include "movenext/Analysis/Objects.h"
#include "movenext/Analysis/Tokens.h"
#include "movenext/Frontend/ParsedUnit.h"
#include "movenext/Plan/Plan.h"
#include "clang/AST/RecursiveASTVisitor.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace movenext::checks {
namespace {

/// What keeps a machine where it is, and so from being copied.
class Pins {
public:
  explicit Pins(const Program &Coroutines) : Stream(*Coroutines.Stream) {
    for (const auto &Each : Coroutines.Coroutines)
      if (Each->AsValue)
        for (const FunctionDecl *F : Each->Instantiations) {
          Plans[F] = Each.get();
          if (unsigned Number = numberOf(F->getReturnType()))
            Makers[Number] = F;
        }
  }

  /// The async function whose machine `T` is, if the parse can tell.
  const FunctionDecl *makerOf(QualType T) const {
    return Makers.lookup(numberOf(T));
  }

  /// That of a machine which a `T` is or has as a member, and which is pinned.
  const FunctionDecl *pinnedIn(QualType T) {
    const CXXRecordDecl *Class =
        T->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
    if (!Class || !Class->hasDefinition() || isValue(T))
      return of(makerOf(T)) ? makerOf(T) : nullptr;
    for (const CXXBaseSpecifier &Each : Class->bases())
      if (const FunctionDecl *Maker = pinnedIn(Each.getType()))
        return Maker;
    for (const FieldDecl *Each : Class->fields())
      if (const FunctionDecl *Maker = pinnedIn(Each->getType()))
        return Maker;
    return nullptr;
  }

  std::optional<Message> of(const FunctionDecl *F) {
    const Coroutine *Planned = Plans.lookup(F);
    if (!Planned)
      return std::nullopt;
    if (auto Found = Known.find(F); Found != Known.end())
      return Found->second;
    std::optional<Message> Found = inFields(*Planned);
    if (!Found)
      Found = inAwaits(*F);
    return Known[F] = Found;
  }

private:
  std::optional<Message> inFields(const Coroutine &Planned) const {
    for (const ValueType::Obstacle &Each : Planned.AsValue->Obstacles)
      if (Each.Tests.empty())
        return Message{Stream.location(Each.Token), describe(Each)};
    for (const Slot &Each : Planned.Slots)
      if (Each.inFrame() && Each.Declaration &&
          !Each.Declaration->getType()->isDependentType() &&
          cannotMove(Each.Declaration->getType()))
        return Message{Each.Declaration->getLocation(),
                       quoted(*Each.Declaration) + " cannot be moved"};
    return std::nullopt;
  }

  std::optional<Message> inAwaits(const FunctionDecl &F) {
    std::optional<Message> Found;
    forEachPart(ownBody(F), [&](const Stmt *S) {
      const auto *Await = dyn_cast<CoawaitExpr>(S);
      if (Found || !Await)
        return;
      QualType T = Await->getOperand()->getType();
      if (!involvesValue(T) && !isRuntime(T->getAsCXXRecordDecl(), "NextStep"))
        Found = {Await->getKeywordLoc(),
                 "a standard awaiter holds its address while it waits"};
      else if (!Await->getOperand()->IgnoreImplicit()->isLValue())
        Found = of(makerOf(Await->getOperand()->getType()));
    });
    return Found;
  }

  const Tokens &Stream;
  llvm::DenseMap<const FunctionDecl *, const Coroutine *> Plans;
  llvm::DenseMap<unsigned, const FunctionDecl *> Makers;
  llvm::DenseMap<const FunctionDecl *, std::optional<Message>> Known;
};

// NOLINTBEGIN(readability-identifier-naming, *-derived-method-shadowing-*)
class Uses : public RecursiveASTVisitor<Uses> {
public:
  Uses(const ASTContext &Context, const Program &Coroutines)
      : Context(Context), Pinned(Coroutines) {}

  bool TraverseDecl(Decl *D) {
    // What a template does may hang on the machine's traits.
    return !D || D->isTemplated() ||
           Context.getSourceManager().isInSystemHeader(D->getLocation()) ||
           RecursiveASTVisitor::TraverseDecl(D);
  }

  bool VisitFunctionDecl(FunctionDecl *F) {
    Function = F;
    HasStepped = false;
    return true;
  }

  bool VisitCXXConstructExpr(CXXConstructExpr *E) {
    if (E->getConstructor()->isCopyConstructor())
      copies(*E->getArg(0));
    return true;
  }

  bool VisitCallExpr(CallExpr *E) {
    const auto *Method = dyn_cast_or_null<CXXMethodDecl>(E->getDirectCallee());
    if (Method && Method->isCopyAssignmentOperator())
      copies(*E->getArg(E->getNumArgs() - 1));
    const auto *Member = dyn_cast<CXXMemberCallExpr>(E);
    const ValueDecl *Vector =
        Member && isNamed(Member->getRecordDecl(), "std", {"vector"})
            ? rootOf(Member->getImplicitObjectArgument())
            : nullptr;
    if (Vector && calleeName(*E) == "reserve")
      Reserved.insert(Vector);
    // An AnyMachine shows what it holds only here. A local vector may well be
    // full before anything starts.
    else if (Vector && E->getNumArgs() == 1 &&
             calleeName(*E).ends_with("_back") &&
             (HasStepped || Vector->getDeclContext() != Function))
      holds(*Vector, Pinned.makerOf(withoutMove(E->getArg(0))
                                        ->IgnoreUnlessSpelledInSource()
                                        ->getType()));
    HasStepped |= calleeName(*E) == "move_next";
    return true;
  }

  bool VisitDeclaratorDecl(DeclaratorDecl *D) {
    const auto *Made = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
        D->getType()->getAsCXXRecordDecl());
    if (isNamed(Made, "std", {"vector"}) && !isa<ParmVarDecl>(D))
      holds(*D, Pinned.pinnedIn(Made->getTemplateArgs()[0].getAsType()));
    return true;
  }

  std::vector<Finding> warnings() const {
    std::vector<Finding> Found;
    for (const auto &[Vector, Maker, Why] : Vectors)
      if (!Reserved.contains(Vector))
        Found.push_back(
            {Warning::MovedMachine,
             {{Vector->getLocation(),
               quoted(*Vector) +
                   " moves its elements when it grows, but the "
                   "machine of " +
                   quoted(*Maker) + " is not relocatable: " + Why.Text +
                   "; reserve room first, or use a std::deque"},
              {Why.Loc, Why.Text}}});
    return Found;
  }

private:
  void holds(const ValueDecl &Vector, const FunctionDecl *Maker) {
    if (std::optional<Message> Why = Pinned.of(Maker);
        Why && llvm::none_of(Vectors, [&](const auto &Each) {
          return std::get<0>(Each) == &Vector;
        }))
      Vectors.emplace_back(&Vector, Maker, *Why);
  }

  void copies(const Expr &Source) {
    const FunctionDecl *Maker =
        Pinned.makerOf(Source.IgnoreImpCasts()->getType());
    std::optional<Message> Why = Pinned.of(Maker);
    if (!Why)
      return;
    DiagnosticsEngine &Diags = Context.getDiagnostics();
    Diags.Report(
        Source.getExprLoc(),
        Diags.getCustomDiagID(DiagnosticsEngine::Error,
                              "the machine of %0 cannot be copied: %1"))
        << Maker << Why->Text;
    Diags.Report(Why->Loc, Diags.getCustomDiagID(
                               DiagnosticsEngine::Note,
                               "keep an index or a copy here, and lend nothing "
                               "of the machine's across a suspension"));
  }

  const ASTContext &Context;
  Pins Pinned;
  const FunctionDecl *Function = nullptr;
  bool HasStepped = false;
  std::vector<std::tuple<const ValueDecl *, const FunctionDecl *, Message>>
      Vectors;
  llvm::DenseSet<const ValueDecl *> Reserved;
};
// NOLINTEND(readability-identifier-naming, *-derived-method-shadowing-*)

} // namespace

std::vector<Finding> checkValues(const ParsedUnit &Unit,
                                 const Program &Coroutines) {
  if (!declaresValues(Unit.Context))
    return {};
  Uses Found(Unit.Context, Coroutines);
  for (Decl *Each : Unit.Context.getTranslationUnitDecl()->decls())
    Found.TraverseDecl(Each);
  return Found.warnings();
}

} // namespace movenext::checks
