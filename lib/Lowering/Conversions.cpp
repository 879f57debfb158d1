//===- Conversions.cpp - The temporaries of conversions -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A conversion makes a temporary too, and a coroutine that is called with one
/// relies on its living to the end of the statement:
///
///     Task greet(const std::string &Name);
///     co_await greet("you");
///
///     ::new (m.temp_1) mnx::box<std::string>{"you"};
///     ::new (m.awaiter_1) Task(greet(m.temp_1.take()));
///
//===----------------------------------------------------------------------===//

#include "Spiller.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace movenext {

Code Conversions::convert(const Node &N, Code Value, bool Required) {
  ArrayRef<Evaluation> All = evaluationsOf(N);
  size_t Count = 0;
  for (const Evaluation &E : All)
    Count = std::max(Count, E.Conversions.size());
  bool Uniform = llvm::all_of(
      All, [&](const Evaluation &E) { return E.Conversions.size() == Count; });

  auto IsBitField = [](const Evaluation &E) {
    return E.Of->Written->refersToBitField();
  };
  if (!Uniform && llvm::any_of(All, IsBitField) &&
      !llvm::all_of(All, IsBitField))
    refuse(N.Range.Begin,
           "this is a bit-field in only some instantiations, and would be "
           "held across a suspension; read it into a variable first");

  for (size_t I = 0; I < Count; ++I) {
    Code Source = form::TypeAndCategory(Value);
    std::optional<Code> Type;
    if (Uniform)
      Type = Types.commonType(
          All, [&](const Evaluation &E) { return E.Conversions[I].Type; });
    bool Fixed = Type && llvm::all_of(All, [&](const Evaluation &E) {
                   return Context.hasSameType(E.Conversions[I].Type,
                                              All[0].Conversions[I].Type);
                 });
    if (!Type && Count == 1)
      Type = Types.conversionTable(N, Source);
    if (!Type && I + 1 == Count)
      if (std::optional<Code> Parameter = Types.parameterType(N))
        Type = form::PassedType(*Parameter, Source);
    if (!Type)
      return Required ? Value : Spill.saveConsumed(N, Value, false);
    Accounts.noteConvertedEarly(N);
    bool Bound = anyEvaluation(N, [&](const Evaluation &E) {
      return I < E.Conversions.size() && E.Conversions[I].Extended;
    });
    Value = {Piece::Taken, Temporaries.saveAs(*Type,
                                              Fixed && !Result.Templated
                                                  ? All[0].Conversions[I].Type
                                                  : QualType(),
                                              Value, N.Range.Begin,
                                              Temporaries.ownerOf(Bound))};
    if ((Required || I + 1 < Count) &&
        Query.hasUnwritten(N, /*InConversion=*/true))
      Value = Spill.Omitted.construction(N, Value, I + 1);
  }
  Accounts.keep(N, Temporary::Role::Conversion);
  return Value;
}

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
std::optional<Code> Conversions::referenceParameter(const Node &N) {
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

void Conversions::assumeUnconverted(const Node &N, const Code &Value) {
  if (!isDependent(N) || N.Is == Node::Kind::List ||
      Found.hasLambdaIn(N.Range) || anyEvaluation(N, [](const Evaluation &E) {
        return !E.Of->Written->getType()->isObjectType();
      }))
    return;
  std::optional<Code> Parameter = referenceParameter(N);
  if (!Parameter)
    return;
  std::string Message = "movenext did not expect a conversion of '";
  for (unsigned Token = N.Range.Begin; Token < N.Range.End; ++Token)
    Message += Lowered.Unit.Preprocessor.getSpelling(Stream[Token]);
  Build.add(step::Assume{form::AssertNoConversion(
      *Parameter, form::TypeAndCategory(Value),
      form::StringLiteral(Message + "'; lower this instantiation too"))});
}

void Conversions::assumeNoneConverted(const Node &N) {
  using Kind = Node::Kind;
  if (!Result.Templated ||
      llvm::is_contained(
          {Kind::Expansion, Kind::Fold, Kind::Lambda, Kind::Block}, N.Is))
    return;
  for (const Node &Operand : N.Operands) {
    assumeNoneConverted(Operand);
    if (Operand.Is != Kind::Expansion && !Query.isConverted(Operand))
      assumeUnconverted(Operand, Operand.Range);
  }
}

} // namespace movenext
