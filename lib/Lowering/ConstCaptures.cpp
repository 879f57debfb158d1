//===- ConstCaptures.cpp - Copies in a closure that is const --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// move_next reaches a coroutine lambda's captures by reference to const. An
/// inner lambda's copy would keep that const, which it otherwise drops:
///
///     [n]() mutable { ++n; }   =>   [n(n)]() mutable { ++n; }
///
//===----------------------------------------------------------------------===//

#include "ConstCaptures.h"
#include "movenext/Analysis/Objects.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/Sequence.h"

using namespace clang;

namespace movenext {

/// Whether `Closure` would capture `Variable` by copy.
static bool copies(const CXXRecordDecl &Closure, const ValueDecl &Variable) {
  for (const LambdaCapture &Each : Closure.captures())
    if (Each.capturesVariable() && Each.getCapturedVar() == &Variable)
      return Each.getCaptureKind() == LCK_ByCopy;
  return Closure.getLambdaCaptureDefault() == LCD_ByCopy;
}

bool isConstCapture(const Subject &Lowered, const ValueDecl &Variable) {
  const auto *Method = dyn_cast<CXXMethodDecl>(Lowered.Result.Function);
  const VarDecl *Whole = Variable.getPotentiallyDecomposedVarDecl();
  if (!Method || !Method->isConst() || !Method->getParent()->isLambda() ||
      !Whole || !Whole->hasLocalStorage() ||
      Variable.getType().getNonReferenceType().isConstQualified())
    return false;
  bool IsOutside =
      (Whole->isInitCapture() && Whole->getDeclContext() == Method) ||
      !Method->Encloses(Variable.getDeclContext());
  return IsOutside && copies(*Method->getParent(), Variable);
}

bool asksForType(const Subject &Lowered, const LambdaExpr &Lambda,
                 const ValueDecl &Variable) {
  return llvm::any_of(
      Lowered.Found.mentionsOf(&Variable), [&](const Mention &Each) {
        return Lowered.Stream.of(&Lambda).contains(Each.Token) &&
               (Each.DeducesResult ||
                Lowered.Stream.is(Each.Token - 2, tok::kw_decltype));
      });
}

/// The `decltype` around `Token`, if it holds just that name in parentheses.
static TokenRange decltypeAround(unsigned Token, const Tokens &Stream) {
  unsigned Depth = 0;
  while (Stream.is(Token - Depth - 1, tok::l_paren) &&
         Stream.is(Token + Depth + 1, tok::r_paren))
    ++Depth;
  return Depth > 1 && Stream.is(Token - Depth - 1, tok::kw_decltype)
             ? TokenRange{Token - Depth - 1, Token + Depth + 1}
             : TokenRange();
}

TokenRange constTypeAt(const Subject &Lowered, const VarDecl &Variable,
                       unsigned Token) {
  TokenRange Asked = decltypeAround(Token, Lowered.Stream);
  bool IsConst =
      !Asked.empty() && Variable.hasLocalStorage() &&
      !Variable.getType()->isReferenceType() &&
      llvm::any_of(Lowered.Found.Lambdas, [&](const LambdaExpr *Each) {
        return Lowered.Stream.of(Each->getBody()).contains(Token) &&
               !Each->isMutable() && copies(*Each->getLambdaClass(), Variable);
      });
  return IsConst ? Asked : TokenRange();
}

namespace {

class CaptureRewriter : Part {
public:
  explicit CaptureRewriter(Subject &Lowered) : Part(Lowered) {}

  void run() {
    for (const auto &[Variable, Places] : Found.Mentions)
      if (isConstCapture(Lowered, *Variable)) {
        Constants[Variable->getLocation()] = Variable;
        for (const Mention &Each : Places)
          if (!Each.Nested && !Each.InConstant &&
              Each.Is != Mention::Access::Capture)
            rewriteMention(*Variable, Each.Token);
      }
    llvm::sort(Result.ConstCaptures);
    if (!Constants.empty())
      for (const LambdaExpr *Each : Found.Lambdas)
        copyAgain(*Each);
  }

private:
  void rewriteMention(const ValueDecl &Variable, unsigned Token) {
    if (!decltypeAround(Token, Stream).empty() && !Result.Mentions.count(Token))
      rewrite(TokenRange::at(Token), form::AsConst(Variable.getName()));
    else if (!Stream[Token - 2].isOneOf(tok::kw_decltype, tok::ellipsis))
      Result.ConstCaptures.push_back(Token);
  }

  /// A copy that an inner lambda makes, with its type in each instantiation.
  struct Copy {
    const LambdaCapture *Made = nullptr;
    SmallVector<QualType, 1> Types;
  };

  // In a template, only an instantiation knows what is captured implicitly.
  llvm::MapVector<const ValueDecl *, Copy> copiesOf(const LambdaExpr &Lambda) {
    SmallVector<const LambdaExpr *> Versions;
    for (const Evaluation &E : evaluationsOf(parse(&Lambda, Stream)))
      Versions.push_back(cast<LambdaExpr>(E.Of->Written));
    if (Versions.empty())
      Versions.push_back(&Lambda);
    llvm::MapVector<const ValueDecl *, Copy> All;
    for (const LambdaExpr *Version : Versions)
      for (const LambdaCapture &Each : Version->captures())
        if (const ValueDecl *Variable =
                Each.getCaptureKind() == LCK_ByCopy
                    ? Constants.lookup(Each.getCapturedVar()->getLocation())
                    : nullptr) {
          All[Variable].Made = &Each;
          All[Variable].Types.push_back(Each.getCapturedVar()->getType());
        }
    return All;
  }

  void copyAgain(const LambdaExpr &Lambda) {
    Code Added;
    bool MayChange = hasMutable(Lambda);
    for (const auto &[Variable, Each] : copiesOf(Lambda)) {
      auto Stays = [&](QualType Declared) {
        QualType T = Declared.getNonReferenceType();
        return T.isConstQualified() || (T->isScalarType() && !MayChange);
      };
      if (llvm::all_of(Each.Types, Stays))
        continue;
      bool Asks = asksForType(Lowered, Lambda, *Variable);
      auto WouldDiffer = [&](QualType Declared) {
        QualType T = Declared.getNonReferenceType();
        return T->isArrayType() || T.hasQualifiers() || cannotMove(T) ||
               (Asks && Declared->isReferenceType());
      };
      TokenRange Name = TokenRange::at(Stream.at(Each.Made->getLocation()));
      Code Again = form::Call(Variable->getName(), Variable->getName());
      if (Variable->isParameterPack() ||
          llvm::any_of(Each.Types, WouldDiffer)) {
        if (MayChange)
          refuse(Name.Begin, "this copy would be const; make the coroutine "
                             "lambda mutable too");
      } else if (Each.Made->isExplicit()) {
        rewrite(Name, Again);
      } else {
        Added += ", " + Again;
      }
    }
    TokenRange Close =
        TokenRange::at(Stream.of(Lambda.getIntroducerRange()).End - 1);
    if (!Added.empty())
      rewrite(Close, Added + Close);
  }

  /// Whether `Lambda`, or one inside it, may change its copies.
  bool hasMutable(const LambdaExpr &Lambda) const {
    TokenRange Range = Stream.of(&Lambda);
    return llvm::any_of(llvm::seq(Range.Begin, Range.End), [&](unsigned Token) {
      return Stream.is(Token, tok::kw_mutable) ||
             (Stream.is(Token, tok::kw_this) &&
              Stream.is(Token - 1, tok::l_paren));
    });
  }

  llvm::DenseMap<SourceLocation, const ValueDecl *> Constants;
};

} // namespace

void rewriteConstCaptures(Subject &Lowered) { CaptureRewriter(Lowered).run(); }

} // namespace movenext
