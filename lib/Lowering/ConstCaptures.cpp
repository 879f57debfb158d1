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
///     [n]() mutable { ++n; }   =>   [n = n]() mutable { ++n; }
///
//===----------------------------------------------------------------------===//

#include "ConstCaptures.h"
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
  return Method && Method->isConst() && Method->getParent()->isLambda() &&
         isa<VarDecl, BindingDecl>(Variable) && Whole &&
         Whole->hasLocalStorage() &&
         !Variable.getType().getNonReferenceType().isConstQualified() &&
         !Method->Encloses(Variable.getDeclContext()) &&
         copies(*Method->getParent(), Variable);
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

  void copyAgain(const LambdaExpr &Lambda) {
    // In a template, only an instantiation knows what is captured implicitly.
    SmallVector<const LambdaExpr *> Versions = {&Lambda};
    for (const Evaluation &E : evaluationsOf(parse(&Lambda, Stream)))
      Versions.push_back(cast<LambdaExpr>(E.Of->Written));
    llvm::DenseSet<const ValueDecl *> Done;
    Code Added;
    for (const LambdaExpr *Version : Versions)
      for (const LambdaCapture &Each : Version->captures()) {
        const ValueDecl *Variable =
            Each.getCaptureKind() == LCK_ByCopy
                ? Constants.lookup(Each.getCapturedVar()->getLocation())
                : nullptr;
        QualType T =
            Variable ? Each.getCapturedVar()->getType().getNonReferenceType()
                     : QualType();
        if (!Variable || T.isConstQualified() ||
            (T->isDependentType() && Versions.size() > 1 &&
             Version == &Lambda) ||
            (T->isScalarType() && !hasMutable(Lambda)) ||
            !Done.insert(Variable).second)
          continue;
        unsigned Token = Stream.at(Each.getLocation());
        Code Copy = form::InitCapture(Variable->getName(), Variable->getName());
        if (T->isArrayType() || Variable->isParameterPack())
          refuseIfMutable(Lambda, Token);
        else if (Each.isExplicit())
          rewrite(TokenRange::at(Token), Copy);
        else
          Added += ", " + Copy;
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

  void refuseIfMutable(const LambdaExpr &Lambda, unsigned Token) const {
    if (Lambda.isMutable())
      refuse(Token, "this copy of an array or a pack would be const; make the "
                    "coroutine lambda mutable too");
  }

  llvm::DenseMap<SourceLocation, const ValueDecl *> Constants;
};

} // namespace

void rewriteConstCaptures(Subject &Lowered) { CaptureRewriter(Lowered).run(); }

} // namespace movenext
