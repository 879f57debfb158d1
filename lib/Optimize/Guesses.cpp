//===- Guesses.cpp - Loops over a likely generator ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A range that is a parameter or a variable, or that comes from a template,
/// keeps its own frame. But the calls in the unit show which machine it is
/// likely to be, and the loop checks for that one on each round:
///
///     for (int x : source)
///     for (int x : mnx::guessed{mnx::guess<id>(), source})
///
//===----------------------------------------------------------------------===//

#include "Interpreter.h"
#include "Passes.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/Builtins.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace movenext {

static bool isOneHandle(QualType T) {
  if (symbolic::isHandle(T))
    return true;
  const CXXRecordDecl *Class = T->getAsCXXRecordDecl();
  return Class && !Class->isUnion() && !Class->isDynamicClass() &&
         !Class->hasAttr<AlignedAttr>() &&
         llvm::all_of(Class->bases(),
                      [](const CXXBaseSpecifier &Base) {
                        return Base.getType()->getAsCXXRecordDecl()->isEmpty();
                      }) &&
         llvm::hasSingleElement(Class->fields()) &&
         isOneHandle(Class->field_begin()->getType());
}

namespace {

class Guesser {
public:
  Guesser(const Sites &Found, Callees &Known) : Found(Found), Known(Known) {}

  void add(const Loop &Each) {
    const SourceManager &SM = Each.In->getASTContext().getSourceManager();
    // Another unit may instantiate a header's template with any range.
    if (!Each.In->getASTContext().getLangOpts().CPlusPlus17 ||
        (Each.Written->getRangeInit()->isTypeDependent() &&
         !SM.isWrittenInMainFile(Each.Written->getColonLoc())))
      return;
    Callee *Likely = nullptr;
    for (auto [For, In] : Each.Instantiations) {
      if (!isOneHandle(
              cast<VarDecl>(For->getBeginStmt()->getSingleDecl())->getType()) ||
          !hasPlainIterator(*For))
        return;
      if (!Likely)
        Likely = source(For->getRangeInit(), 0);
    }
    if (Likely && Likely->soleInstantiation())
      Guesses[Known.around(Each.Colon)].emplace_back(&Each, Likely);
  }

  void applyAll() {
    for (const auto &[Caller, Own] : Guesses)
      apply(Caller);
  }

private:
  /// The coroutine whose result `E` seems to be.
  Callee *source(const Expr *E, unsigned Depth) const {
    constexpr unsigned MaxDepth = 8;
    E = E->IgnoreImplicit()->IgnoreParens()->IgnoreImplicit();
    if (Depth == MaxDepth)
      return nullptr;
    if (const auto *Call = dyn_cast<CallExpr>(E))
      return Call->getBuiltinCallee() == Builtin::BImove ||
                     Call->getBuiltinCallee() == Builtin::BIforward
                 ? source(Call->getArg(0), Depth + 1)
                 : Known.of(*Call);
    if (const auto *Moved = dyn_cast<CXXConstructExpr>(E))
      return Moved->getConstructor()->isCopyOrMoveConstructor()
                 ? source(Moved->getArg(0), Depth + 1)
                 : nullptr;
    const auto *Name = dyn_cast<DeclRefExpr>(E);
    const auto *Variable = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
    const auto *Parameter = dyn_cast_or_null<ParmVarDecl>(Variable);
    if (!Parameter)
      return Variable && Variable->hasInit()
                 ? source(Variable->getInit(), Depth + 1)
                 : nullptr;
    const auto *F = dyn_cast<FunctionDecl>(Parameter->getDeclContext());
    auto Calls = Found.Calls.find(F ? F->getCanonicalDecl() : nullptr);
    if (Calls == Found.Calls.end())
      return nullptr;
    const CallExpr *First = Calls->second.front();
    unsigned Position = Parameter->getFunctionScopeIndex() +
                        (First->getNumArgs() > F->getNumParams() &&
                         isa<CXXOperatorCallExpr>(First));
    return Position < First->getNumArgs()
               ? source(First->getArg(Position), Depth + 1)
               : nullptr;
  }

  /// A generator's own loops come first, since they add to its weight.
  void apply(Callee *Caller) {
    auto Own = Guesses.find(Caller);
    if (Own == Guesses.end() || !Begun.insert(Caller).second)
      return;
    for (auto [Each, Likely] : Own->second) {
      apply(Likely);
      rewrite(*Each, *Likely);
    }
  }

  void rewrite(const Loop &Each, Callee &Likely) {
    std::optional<step::RangeFor *> Steps = findSteps(Each, Known);
    // Anything else may be an xvalue, which the wrapper would move from.
    const Expr *Init = Each.Written->getRangeInit();
    bool Wraps = (asCall(Init) && asCall(Init)->isPRValue() &&
                  !Init->isTypeDependent()) ||
                 isa<DeclRefExpr>(Init->IgnoreParenImpCasts());
    if ((Steps ? !*Steps : !Wraps) || !copyIntoLoop(Each, Likely, Known))
      return;
    Likely.Tuned.GuessedAs = Known.idOf(Likely);
    Code Guess = form::Guess(Likely.Tuned.GuessedAs);
    if (Steps) {
      (*Steps)->Finder = Guess;
      return;
    }
    TokenRange Range = Known.Stream.of(Init);
    Known.Coroutines.Rewrites.push_back(
        {Range, form::GuessedRange(Guess, Range)});
  }

  const Sites &Found;
  Callees &Known;
  llvm::MapVector<Callee *, SmallVector<std::pair<const Loop *, Callee *>, 1>>
      Guesses;
  llvm::DenseSet<Callee *> Begun;
};

} // namespace

void guessGenerators(ArrayRef<const Loop *> Rest, const Sites &Found,
                     Callees &Known) {
  Guesser Likely(Found, Known);
  for (const Loop *Each : Rest)
    Likely.add(*Each);
  Likely.applyAll();
}

} // namespace movenext
