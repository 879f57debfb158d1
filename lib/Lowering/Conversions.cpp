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
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace movenext {

static constexpr StringRef NoName =
    "this argument is converted to a temporary whose type has no name here; "
    "convert it explicitly, or put it in a variable first";

/// Whether nothing could tell if the temporaries that `N` is converted to ended
/// early: the standard library makes a number of them, and their ends run none
/// of the user's code.
bool Conversions::isHarmless(const Node &N) const {
  const Node *Parent = Query.consumerOf(N.Range);
  if (!Parent || evaluationsOf(*Parent).empty())
    return false;
  const SourceManager &SM = Context.getSourceManager();
  return !anyEvaluation(*Parent, [&](const Evaluation &E) {
    const auto *Call = dyn_cast<CallExpr>(E.Of->Written);
    return !Call || !Call->isPRValue() ||
           !Call->getType()->isArithmeticType() || !Call->getDirectCallee() ||
           !SM.isInSystemHeader(Call->getDirectCallee()->getLocation());
  }) && !anyEvaluation(N, [](const Evaluation &E) {
    return llvm::any_of(E.Conversions, [](auto Each) {
      return Each.Type.isDestructedType() != QualType::DK_none;
    });
  });
}

Code Conversions::convert(const Node &N, Code Value, bool Required) {
  ArrayRef<Evaluation> All = evaluationsOf(N);
  size_t Count = 0;
  for (const Evaluation &E : All)
    Count = std::max(Count, E.Conversions.size());
  bool Uniform = llvm::all_of(
      All, [&](const Evaluation &E) { return E.Conversions.size() == Count; });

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
    if (!Type) {
      if (Required && !isHarmless(N))
        refuse(N.Range.Begin, NoName);
      return Required ? Value : Spill.saveConsumed(N, Value, false);
    }
    bool Bound = anyEvaluation(N, [&](const Evaluation &E) {
      return I < E.Conversions.size() && E.Conversions[I].Extended;
    });
    Value = {Piece::Taken, Temporaries.saveAs(*Type,
                                              Fixed && !Result.Templated
                                                  ? All[0].Conversions[I].Type
                                                  : QualType(),
                                              Value, N.Range.Begin,
                                              Temporaries.ownerOf(Bound))};
  }
  return Value;
}

} // namespace movenext
