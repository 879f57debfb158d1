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

#include "Rivals.h"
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
  Implied Whole{{}, {}, &N};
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
  auto Keep = [&](const Implied &Part, const Code &Type, const Code &Value) {
    for (auto [E, Made] : llvm::zip(All, Part.Versions))
      Accounts.keep(*E.Of, *Made);
    const Temporary *First = Find(0, *Part.Versions[0]);
    Slot &S =
        Temporaries.saveAs(Type, {}, Value, N.Range.Begin,
                           Temporaries.ownerOf(First && First->isExtended()));
    return Code(Piece::Taken, S);
  };
  // Nothing gets a slot unless the text that uses it can be written too.
  Unwritten::Keeper Keeps{Needs, Keep};
  return Speak(Whole, Keeps.trial()) ? Speak(Whole, Keeps) : std::nullopt;
}

// s.read()  =>  ::new (m.temp_1) mnx::late<...>;
//               s.read(m.temp_1->mn_argument(mnx::index<0>()))
std::optional<Code> Defaults::appended(const Node &N, Picker CallOf) {
  std::vector<Appendix::Arguments> All;
  std::vector<std::pair<const Node *, const Expr *>> Kept;
  for (const Evaluation &E : evaluationsOf(N)) {
    ArrayRef<const Expr *> Omitted =
        argumentsOf(CallOf(E)).drop_until(llvm::IsaPred<CXXDefaultArgExpr>);
    Appendix::Arguments &Own =
        All.emplace_back(Appendix::Arguments{E.Instantiation, {}, {}});
    for (const Temporary &Each : Known.temporariesOf(*E.Of))
      for (auto [Position, Default] : llvm::enumerate(Omitted))
        if (Each.MustLast && anyPartIs(Default, [&](const Expr &Part) {
              return &Part == Each.Made;
            })) {
          Own.Defaults =
              Omitted.take_front(std::max(Own.Defaults.size(), Position + 1));
          Own.Lasting.insert(Each.Made);
          Kept.emplace_back(E.Of, Each.Made);
        }
    if (!Own.Defaults.empty() && rivalryOf(*CallOf(E), Own.Defaults.size(),
                                           *Result.Function) == Rivalry::Open)
      return std::nullopt;
  }
  bool Uniform = llvm::all_of(All, [&](const Appendix::Arguments &Each) {
    return Each.Defaults.size() == All[0].Defaults.size();
  });
  std::optional<Code> Class = Kept.empty() || (!Uniform && Build.element())
                                  ? std::nullopt
                                  : Types.Late.holder(All);
  if (!Class)
    return std::nullopt;
  for (auto [In, Made] : Kept)
    Accounts.keep(*In, *Made);

  Scope &Owner = Temporaries.current();
  Slot &Holder =
      Temporaries.newSlot(Slot::Role::Temporary, N.Range.Begin, Owner);
  Holder.Type = *Class;
  Build.construct(Holder, {Initializer::Style::Brackets}, Owner,
                  /*NeedsCleanup=*/true);
  Code Object(Piece::Member, Holder);
  std::vector<Code> Items;
  if (Uniform) {
    for (size_t I = 0; I < All[0].Defaults.size(); ++I)
      Items.push_back(form::LateArgument(Object, form::Index(Code::number(I))));
    return commaSeparated(Items);
  }
  // The arguments are a pack, which each instantiation has its own number of.
  Code Index =
      Spill.Expansions.indices(form::LateCount(*Class), N.Range.End - 1);
  return form::Expand(form::LateArgument(Object, Index));
}

Code Defaults::arguments(const Node &N, Picker CallOf) {
  // Only the appendix stops an instantiation whose callee has other defaults.
  bool PrefersAppendix = Lowered.isOpenTemplate() && Query.hasOpenCallee(N);
  std::optional<Code> Text =
      PrefersAppendix ? appended(N, CallOf) : std::nullopt;
  if (!Text)
    Text = keeping(
        N, CallOf, [&](const Implied &Calls, const Unwritten::Keeper &Keeps) {
          return Implicit.defaultArguments(Calls, N.Range.Begin, &Keeps);
        });
  if (!Text && !PrefersAppendix)
    Text = appended(N, CallOf);
  if (Text && !Text->empty())
    Lowered.WrittenOutCalls.insert(N.Range);
  return Text.value_or(Code());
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
  std::optional<Code> Type;
  std::optional<Code> More = keeping(
      N, ConstructorOf,
      [&](const Implied &Calls, const Unwritten::Keeper &Keeps) {
        Type = Implicit.typeOf(Calls, N.Range.Begin);
        return Type ? Implicit.defaultArguments(Calls, N.Range.Begin, &Keeps)
                    : std::nullopt;
      });
  if (!More && !evaluationsOf(N).empty() &&
      llvm::all_of(evaluationsOf(N), ConstructorOf)) {
    Type = Types.Late.type(
        evaluationsOf(N),
        [](const Evaluation &E) { return E.Constructor->getType(); },
        form::Bool());
    More = Type ? appended(N, ConstructorOf) : std::nullopt;
  }
  if (!More || More->empty())
    return Value;
  Lowered.WrittenOutConversions.insert(N.Range);
  return form::Call(form::Bare(*Type), commaSeparated({Value, *More}));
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
