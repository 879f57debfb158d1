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

using namespace clang;

namespace movenext {

void Conversions::refuseBitField(const Node &N) const {
  refuse(N.Range.Begin,
         "this is a bit-field in only some instantiations, and would be held "
         "across a suspension; read it into a variable first");
}

Code Conversions::convert(const Node &N, Code Value, bool Required) {
  ArrayRef<Evaluation> All = evaluationsOf(N);
  size_t Count = 0;
  for (const Evaluation &E : All)
    Count = std::max(Count, E.Conversions.size());
  bool Uniform = llvm::all_of(
      All, [&](const Evaluation &E) { return E.Conversions.size() == Count; });

  // No type tells a bit-field from the member of another instantiation.
  auto IsBitField = [](const Evaluation &E) {
    return E.Of->Written->refersToBitField();
  };
  bool SomeBitFields = !Uniform && llvm::any_of(All, IsBitField) &&
                       !llvm::all_of(All, IsBitField);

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
    if (!Type && Count == 1 && !SomeBitFields)
      Type = Types.conversionTable(N, Source);
    if (!Type && I + 1 == Count && !SomeBitFields)
      if (std::optional<Code> Parameter = Types.parameterType(N))
        Type = form::PassedType(*Parameter, Source);
    if (!Type && (Required || SomeBitFields))
      Type = Types.Late.type(
          All,
          [&](const Evaluation &E) {
            return I < E.Conversions.size() ? E.Conversions[I].Type
                                            : QualType();
          },
          Source);
    if (!Type && SomeBitFields)
      refuseBitField(N);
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

} // namespace movenext
