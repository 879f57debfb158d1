//===- PlanConversions.cpp - Temporaries that nobody wrote ----------------===//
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

#include "Planner.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace movenext {

static constexpr StringRef NoName =
    "this argument is converted to a temporary whose type has no name here; "
    "convert it explicitly, or put it in a variable first";

/// Whether nothing could tell if the temporaries that `N` is converted to ended
/// early: the standard library makes a number of them, and their ends run none
/// of the user's code.
bool Planner::isHarmless(const Node &N) const {
  auto Parent = Parents.find(N.Range);
  if (Parent == Parents.end() || Instances.usesOf(*Parent->second).empty())
    return false;
  const SourceManager &SM = Context.getSourceManager();
  return !anyUse(*Parent->second, [&](const Use &U) {
    const auto *Call = dyn_cast<CallExpr>(U.Of->Written);
    return !Call || !Call->isPRValue() ||
           !Call->getType()->isArithmeticType() || !Call->getDirectCallee() ||
           !SM.isInSystemHeader(Call->getDirectCallee()->getLocation());
  }) && !anyUse(N, [](const Use &U) {
    return llvm::any_of(U.Conversions, [](auto Each) {
      return Each.Type.isDestructedType() != QualType::DK_none;
    });
  });
}

/// Makes the conversions of `N` explicit. If they are not `Required`, and
/// cannot be spelled, they are left to the consumer.
Code Planner::convert(const Node &N, Code Value, bool Required) {
  ArrayRef<Use> Uses = Instances.usesOf(N);
  size_t Count = 0;
  for (const Use &U : Uses)
    Count = std::max(Count, U.Conversions.size());
  bool Uniform = llvm::all_of(
      Uses, [&](const Use &U) { return U.Conversions.size() == Count; });

  for (size_t I = 0; I < Count; ++I) {
    Code Source = "decltype((" + Value + "))";
    std::optional<Code> Type;
    if (Uniform)
      Type =
          commonType(Uses, [&](const Use &U) { return U.Conversions[I].Type; });
    bool Fixed = Type && llvm::all_of(Uses, [&](const Use &U) {
                   return Context.hasSameType(U.Conversions[I].Type,
                                              Uses[0].Conversions[I].Type);
                 });
    if (!Type && Count == 1)
      Type = conversionTable(N, Source);
    if (!Type && I + 1 == Count)
      if (std::optional<Code> Parameter = parameterType(N))
        Type = "mnx::passed<" + *Parameter + ", " + Source + ">";
    if (!Type) {
      if (Required && !isHarmless(N))
        refuse(N.Range.Begin, NoName);
      return Required ? Value : closeOperand(N, Value, {});
    }
    bool Bound = anyUse(N, [&](const Use &U) {
      return I < U.Conversions.size() && U.Conversions[I].Extended;
    });
    Value = {Piece::Taken,
             saveAs(*Type,
                    Fixed && !Result.Templated ? Uses[0].Conversions[I].Type
                                               : QualType(),
                    Value, N.Range.Begin, ownerOf(Bound))};
  }
  return Value;
}

} // namespace movenext
