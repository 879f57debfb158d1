//===- Assumptions.cpp - Checks on later instantiations -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Assumptions.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace movenext {

/// The parameter for the argument at `Position` of a call to `Callee`, as its
/// template has it.
static QualType writtenParameter(const FunctionDecl *Callee,
                                 unsigned Position) {
  if (Callee && Callee->getTemplateInstantiationPattern())
    Callee = Callee->getTemplateInstantiationPattern();
  return Callee && Position < Callee->getNumParams()
             ? Callee->getParamDecl(Position)->getType()
             : QualType();
}

/// The type of the parameter that `N` is passed to, if that could bind a
/// temporary and is not deduced from `N`.
std::optional<Code> Assumptions::referenceParameter(const Node &N) {
  const Node *Call = Query.consumerOf(N.Range);
  const auto *Written =
      Call ? dyn_cast_or_null<CallExpr>(Call->Consumer) : nullptr;
  if (!Written || &N == Call->Operands.data() || hasExpansion(*Call))
    return std::nullopt;
  unsigned Position = &N - Call->Operands.data() - 1;

  SmallVector<const FunctionDecl *> Callees;
  for (const Evaluation &E : evaluationsOf(*Call))
    if (const auto *Made = dyn_cast_or_null<CallExpr>(E.Of->Consumer))
      Callees.push_back(Made->getDirectCallee());
  if (const auto *Lookup = dyn_cast<OverloadExpr>(Written->getCallee());
      Lookup && Callees.empty() && Lookup->getNumDecls() == 1)
    Callees.push_back(
        Lookup->decls_begin()->getUnderlyingDecl()->getAsFunction());
  if (Callees.empty())
    return std::nullopt;
  QualType T = writtenParameter(Callees[0], Position);
  if (T.isNull() || !T->isReferenceType() ||
      (T->isLValueReferenceType() &&
       !T.getNonReferenceType().isConstQualified()) ||
      llvm::any_of(Callees, [&](const FunctionDecl *Each) {
        return writtenParameter(Each, Position) != T;
      }))
    return std::nullopt;
  return T->isDependentType() ? Types.parameterType(N) : Spell.type(T);
}

void Assumptions::assumeUnconverted(const Node &N, const Code &Value) {
  if (!isDependent(N) || N.Is == Node::Kind::List ||
      Found.hasLambdaIn(N.Range) || anyEvaluation(N, [](const Evaluation &E) {
        return !E.Of->Written->getType()->isObjectType();
      }))
    return;
  std::optional<Code> Parameter = referenceParameter(N);
  if (!Parameter)
    return;
  Build.add(step::Assume{
      form::AssertNoConversion(*Parameter, form::TypeAndCategory(Value))});
}

void Assumptions::assumeNoneConverted(const Node &N) {
  using Kind = Node::Kind;
  if (!Result.Templated ||
      llvm::is_contained(
          {Kind::Expansion, Kind::Fold, Kind::Lambda, Kind::Block}, N.Is))
    return;
  assumePlainCall(N, {});
  for (const Node &Operand : N.Operands) {
    assumeNoneConverted(Operand);
    if (Operand.Is != Kind::Expansion && !Query.isConverted(Operand))
      assumeUnconverted(Operand, Operand.Range);
  }
}

/// The check for `Call`, if its callee can be named. `Residual` is that of the
/// callee.
std::optional<Code> Assumptions::plainCall(const Node &Call,
                                           const Code &Residual,
                                           const Code &Defaults,
                                           const Code &Arguments) {
  const Node &Callee = Call.Operands[0].withoutParens();
  const auto *Member = dyn_cast<CXXDependentScopeMemberExpr>(Callee.Written);
  if (Callee.Is != Node::Kind::Member &&
      !isa<DependentScopeDeclRefExpr>(Callee.Written))
    return form::AssertPlainCall(form::TypeAndCategory(Residual), Defaults,
                                 Arguments);
  if (!Member || Member->hasExplicitTemplateArgs() || Member->getQualifier() ||
      !Member->getMember().isIdentifier() || Callee.Operands.empty() ||
      !Types.canRepeat(Callee.Operands[0]))
    return std::nullopt;

  Code Object = Callee.Operands[0].Range;
  if (Member->isArrow())
    Object = form::Pointee(form::Decltype(form::Arrow(Object)));
  else
    Object = form::TypeAndCategory(Object);
  return form::AssertPlainMemberCall(Object, Defaults, Arguments,
                                     Member->getMember().getAsString());
}

void Assumptions::assumePlainCall(const Node &N,
                                  const Replacements &Residuals) {
  if (!Lowered.isOpenTemplate() || !Query.hasOpenCallee(N) ||
      Found.hasLambdaIn(N.Range) || Build.element())
    return;
  auto ResidualOf = [&](const Node &Operand) {
    auto Listed = llvm::find_if(Residuals, [&](const auto &Each) {
      return Each.first == Operand.Range;
    });
    return Listed == Residuals.end() ? Code(Operand.Range) : Listed->second;
  };
  std::vector<Code> Arguments;
  for (const Node &Each : ArrayRef(N.Operands).drop_front()) {
    bool IsPack = Each.Is == Node::Kind::Expansion;
    const Node &Element = IsPack ? Each.Operands[0] : Each;
    // Braces and the names of overloads have no type.
    bool HasType =
        Element.Is != Node::Kind::List && !isa<OverloadExpr>(Element.Written) &&
        !Element.Written->hasPlaceholderType() && !Query.isConverted(Each);
    if (IsPack && !HasType)
      return;
    Arguments.push_back(IsPack
                            ? form::Expand(form::TypeAndCategory(Element.Range))
                        : HasType ? form::TypeAndCategory(ResidualOf(Each))
                                  : form::UnknownArgument());
    if (IsPack && suspends(Element))
      return;
  }
  bool HasDefaults = anyEvaluation(N, [](const Evaluation &E) {
    return llvm::any_of(argumentsOf(E.Of->Consumer),
                        llvm::IsaPred<CXXDefaultArgExpr>);
  });
  if (std::optional<Code> Check =
          plainCall(N, ResidualOf(N.Operands[0]), form::boolean(!HasDefaults),
                    commaSeparated(Arguments)))
    Build.add(step::Assume{*Check});
}

} // namespace movenext
