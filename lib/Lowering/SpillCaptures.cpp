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

/// Copies a variable that is captured by its name, unless it cannot change or
/// must be built in place. The standard lets that be done later.
std::optional<Code> Spiller::saveCapture(const Node &Lambda,
                                         const LambdaCapture &Capture) {
  const auto &Written = *cast<LambdaExpr>(Lambda.Written);
  if (Capture.getCaptureKind() != LCK_ByCopy || Written.isInitCapture(&Capture))
    return std::nullopt;
  const ValueDecl &Variable = *Capture.getCapturedVar();
  if (Variable.isParameterPack() || isConstCapture(Lowered, Variable) ||
      Variable.getType().hasQualifiers() ||
      asksForType(Lowered, Written, Variable) ||
      Query.isUndisturbed(&Variable, Temporaries.current().Range))
    return std::nullopt;
  auto MustStay = [&](const Evaluation &E) {
    return llvm::any_of(
        cast<LambdaExpr>(E.Of->Written)->explicit_captures(),
        [&](const LambdaCapture &Each) {
          if (Each.getLocation() != Capture.getLocation())
            return false;
          const ValueDecl *Made = Each.getCapturedVar();
          QualType T = Made->getType().getNonReferenceType();
          const auto *Plain = dyn_cast<VarDecl>(Made);
          return T->isArrayType() || T->isFunctionType() || cannotMove(T) ||
                 pointsIntoItself(T) || moveRunsUsersCode(T) ||
                 T.isVolatileQualified() ||
                 (T.isConstQualified() && Written.isMutable()) ||
                 (Plain && Plain->isUsableInConstantExpressions(Context));
        });
  };
  if (evaluationsOf(Lambda).empty() || anyEvaluation(Lambda, MustStay))
    return std::nullopt;
  TokenRange Name = TokenRange::at(Stream.at(Capture.getLocation()));
  return form::InitCapture(
      Name, Code(Piece::Taken,
                 Temporaries.saveAs(form::Bare(form::TypeAndCategory(Name)), {},
                                    Name, Name.Begin, Temporaries.current())));
}

Code Spiller::lowerLambda(const Node &N, bool Early) {
  for (const Node &Capture : N.Operands)
    if (Capture.Written->containsUnexpandedParameterPack() && suspends(Capture))
      refuse(Capture.Range.Begin,
             "cannot suspend in the capture of a pack; capture a std::tuple");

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
      operands(N, 0, Early, /*SpillAll=*/false, SaveBefore);
  llvm::append_range(Residuals, Saved);
  Lowered.Closures.at(N.Range.Begin)->Text = splice(N.Range, Residuals);
  return N.Range;
}

} // namespace movenext
