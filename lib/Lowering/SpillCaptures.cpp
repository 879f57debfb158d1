//===- SpillCaptures.cpp - A lambda whose captures have steps -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Compilers make the captures from left to right:
///
///     [name, size = co_await read()] { ... }
///
///     ::new (m.temp_1) Text(name);
///     ...suspend...
///     [name = m.temp_1.take(), size = m.awaiter_1->await_resume()] { ... }
///
//===----------------------------------------------------------------------===//

#include "ConstCaptures.h"
#include "Spiller.h"
#include "movenext/Analysis/Objects.h"

using namespace clang;

namespace movenext {

/// Whether `Test` holds for what `Capture` copies, in any instantiation.
static bool
copiesAny(const Node &Lambda, const LambdaCapture &Capture, const Traits &Query,
          llvm::function_ref<bool(const ValueDecl &, QualType)> Test) {
  return Query.anyEvaluation(Lambda, [&](const Evaluation &E) {
    return llvm::any_of(
        cast<LambdaExpr>(E.Of->Written)->explicit_captures(),
        [&](const LambdaCapture &Each) {
          return Each.getLocation() == Capture.getLocation() &&
                 Test(*Each.getCapturedVar(),
                      Each.getCapturedVar()->getType().getNonReferenceType());
        });
  });
}

/// Makes the copy for a capture that has no initialiser, unless nothing could
/// tell if that is done later.
std::optional<Code> Spiller::saveCapture(const Node &Lambda,
                                         const LambdaCapture &Capture) {
  const auto &Written = *cast<LambdaExpr>(Lambda.Written);
  TokenRange Name = TokenRange::at(Stream.at(Capture.getLocation()));
  auto Refuse = [&] {
    refuse(Name.Begin, "this capture must be copied before the suspension that "
                       "follows it; await into a variable first");
    return std::nullopt;
  };
  if (Capture.getCaptureKind() == LCK_StarThis)
    return Refuse();
  if (Capture.getCaptureKind() != LCK_ByCopy || Written.isInitCapture(&Capture))
    return std::nullopt;
  const ValueDecl &Variable = *Capture.getCapturedVar();
  auto Any = [&](llvm::function_ref<bool(const ValueDecl &, QualType)> Test) {
    return copiesAny(Lambda, Capture, Query, Test);
  };
  if (Any([](const ValueDecl &, QualType T) {
        return cannotMove(T) || pointsIntoItself(T) || moveRunsUsersCode(T);
      }))
    return Refuse();
  bool MayChange = Any([&](const ValueDecl &Made, QualType T) {
    return !Made.getType().isConstQualified() && !T->isFunctionType();
  });
  if (!MayChange || isConstCapture(Lowered, Variable) ||
      Query.isUndisturbed(&Variable, Temporaries.current().Range))
    return std::nullopt;
  // An initialiser would give these another type.
  if (Variable.isParameterPack() || Any([&](const ValueDecl &Made, QualType T) {
        return T->isArrayType() || T.isVolatileQualified() ||
               (T.isConstQualified() && Written.isMutable()) ||
               (Made.getType()->isReferenceType() &&
                asksForType(Lowered, Written, Variable));
      }))
    return Refuse();
  return form::InitCapture(
      Name, Code(Piece::Taken,
                 Temporaries.saveAs(form::Bare(form::TypeAndCategory(Name)), {},
                                    Name, Name.Begin, Temporaries.current())));
}

Code Spiller::lowerLambda(const Node &N, bool Early) {
  unsigned Sequenced = 0;
  for (auto [Position, Capture] : llvm::enumerate(N.Operands)) {
    if (!suspends(Capture))
      continue;
    Sequenced = Position;
    if (Capture.Written->containsUnexpandedParameterPack())
      refuse(Capture.Range.Begin,
             "cannot suspend in the capture of a pack; capture a std::tuple");
  }

  auto Left = cast<LambdaExpr>(N.Written)->explicit_captures();
  const LambdaCapture *Next = Left.begin();
  Replacements Saved;
  auto SaveBefore = [&](const Node &Operand) {
    for (; Next != Left.end(); ++Next) {
      unsigned Token = Stream.at(Next->getLocation());
      if (Token >= Operand.Range.Begin ||
          !Found.suspendsIn({Token, N.Range.End}))
        return;
      if (std::optional<Code> Copy = saveCapture(N, *Next))
        Saved.emplace_back(TokenRange::at(Token), *Copy);
    }
  };
  Replacements Residuals =
      operands(N, Sequenced, Early, /*SpillAll=*/false, SaveBefore);
  llvm::append_range(Residuals, Saved);
  Lowered.Closures.at(N.Range.Begin)->Text = splice(N.Range, Residuals);
  return N.Range;
}

} // namespace movenext
