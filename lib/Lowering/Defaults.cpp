//===- Defaults.cpp - The temporaries of unwritten code -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
///     Task greet(const Options &O = {});
///     co_await greet();
///
///     ::new (m.temp_1) mnx::box<Options>{{}};
///     ::new (m.awaiter_1) Task(greet(m.temp_1.take()));
///
//===----------------------------------------------------------------------===//

#include "Spiller.h"

using namespace clang;

namespace movenext {

Code withArguments(unsigned Close, const Code &More, const Tokens &Stream) {
  bool First = Stream[Close - 1].isOneOf(tok::l_paren, tok::l_brace,
                                         tok::l_square, tok::comma);
  return (First ? "" : ", ") + More + TokenRange::at(Close);
}

std::optional<Code> Defaults::keeping(const Node &N, Picker PartOf,
                                      Speaker Speak) {
  ArrayRef<Evaluation> All = evaluationsOf(N);
  Implied Whole;
  for (const Evaluation &E : All) {
    Whole.Instantiations.push_back(E.Instantiation);
    Whole.Versions.push_back(PartOf(E));
  }
  if (All.empty() || llvm::is_contained(Whole.Versions, nullptr))
    return std::nullopt;

  auto Find = [&](unsigned Position, const Expr &Made) -> const Temporary * {
    for (const Temporary &Each : Known.temporariesOf(*All[Position].Of))
      if (Each.Made == &Made && (Each.MustLast || Each.isExtended()))
        return &Each;
    return nullptr;
  };
  auto Needs = [&](unsigned Position, const Expr &Made) {
    return Find(Position, Made) != nullptr;
  };
  // They count only if the text that uses them can be written too.
  std::vector<Implied> Kept;
  auto Keep = [&](const Implied &Part, const Code &Type, const Code &Value) {
    Kept.push_back(Part);
    const Temporary *First = Find(0, *Part.Versions[0]);
    Slot &S =
        Temporaries.saveAs(Type, {}, Value, N.Range.Begin,
                           Temporaries.ownerOf(First && First->isExtended()));
    return Code(Piece::Taken, S);
  };
  std::optional<Code> Text = Speak(Whole, {Needs, Keep});
  if (Text)
    for (const Implied &Part : Kept)
      for (auto [E, Made] : llvm::zip(All, Part.Versions))
        Accounts.keep(*E.Of, *Made);
  return Text;
}

Code Defaults::arguments(const Node &N, Picker CallOf) {
  Code Text =
      keeping(N, CallOf,
              [&](const Implied &Calls, const Unwritten::Keeper &Keeps) {
                return Implicit.defaultArguments(Calls, N.Range.Begin, &Keeps);
              })
          .value_or(Code());
  if (!Text.empty())
    Lowered.WrittenOutCalls.insert(N.Range);
  return Text;
}

std::optional<Code> Defaults::expression(const Node &N, Picker PartOf,
                                         const Code &Object) {
  return keeping(N, PartOf,
                 [&](const Implied &Whole, const Unwritten::Keeper &Keeps) {
                   return Implicit.spell(Whole, N.Range.Begin, &Keeps, Object);
                 });
}

// send("/index")  =>  send(Request("/index", m.temp_1.take()))
Code Defaults::construction(const Node &N, const Code &Value,
                            unsigned Conversions) {
  auto ConstructorOf = [&](const Evaluation &E) -> const Expr * {
    return E.ConversionsBefore == Conversions ? E.Constructor : nullptr;
  };
  return keeping(N, ConstructorOf,
                 [&](const Implied &Calls,
                     const Unwritten::Keeper &Keeps) -> std::optional<Code> {
                   std::optional<Code> Type =
                       Implicit.typeOf(Calls, N.Range.Begin);
                   std::optional<Code> More =
                       Type ? Implicit.defaultArguments(Calls, N.Range.Begin,
                                                        &Keeps)
                            : std::nullopt;
                   if (!More || More->empty())
                     return std::nullopt;
                   Lowered.WrittenOutConversions.insert(N.Range);
                   return form::Call(form::Bare(*Type),
                                     commaSeparated({Value, *More}));
                 })
      .value_or(Value);
}

// a < b  =>  ::new (m.temp_1) Order((a) <=> (b));  (m.temp_1.take() < 0)
std::optional<Code> Defaults::comparison(const Node &N) {
  ArrayRef<Evaluation> All = evaluationsOf(N);
  auto FormOf = [](const Evaluation &E) {
    return cast<CXXRewrittenBinaryOperator>(E.Of->Written)->getDecomposedForm();
  };
  auto IsReversed = [](const Evaluation &E) {
    return cast<CXXRewrittenBinaryOperator>(E.Of->Written)->isReversed();
  };
  if (!Query.hasUnwritten(N) || !llvm::all_of(All, [&](const Evaluation &E) {
        return isa<CXXRewrittenBinaryOperator>(E.Of->Written) &&
               IsReversed(E) == IsReversed(All[0]) &&
               !BinaryOperator::isEqualityOp(FormOf(E).Opcode);
      }))
    return std::nullopt;

  Replacements Operands = Spill.operands(N, 0, /*Early=*/true);
  llvm::sort(Operands, llvm::less_first());
  bool Reversed = IsReversed(All[0]);
  Code Order = Temporaries.saveValue(
      form::ThreeWay(Operands[Reversed].second, Operands[!Reversed].second),
      N.Range.Begin);
  for (const Evaluation &E : All)
    for (const Temporary &Each : Known.temporariesOf(*E.Of))
      if (Each.Made->IgnoreImplicit() == FormOf(E).InnerBinOp->IgnoreImplicit())
        Accounts.keep(*E.Of, *Each.Made);
  Code Zero = Code::number(0);
  return form::Paren(
      form::Binary(Reversed ? Zero : Order,
                   BinaryOperator::getOpcodeStr(FormOf(All[0]).Opcode),
                   Reversed ? Order : Zero));
}

} // namespace movenext
