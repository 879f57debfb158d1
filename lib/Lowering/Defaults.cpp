//===- Defaults.cpp - The temporaries of default arguments ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Such an argument is written out at the call, so that its temporaries can
/// have slots:
///
///     Task greet(const Options &O = {});
///     co_await greet();
///
///     ::new (m.temp_1) mnx::box<Options>{{}};
///     ::new (m.awaiter_1) Task(greet(m.temp_1.take()));
///
//===----------------------------------------------------------------------===//

#include "Spiller.h"
#include "movenext/Analysis/Temporaries.h"

using namespace clang;

namespace movenext {

Code Defaults::arguments(const Node &N, const Expr *(*CallOf)(const Node &)) {
  auto DefaultsOf = [&](const Evaluation &E) {
    ArrayRef<const Expr *> Rest =
        argumentsOf(CallOf(*E.Of)).drop_until(llvm::IsaPred<CXXDefaultArgExpr>);
    while (!Rest.empty() && !makesTemporaries(Rest.back()))
      Rest = Rest.drop_back();
    return Rest;
  };
  ArrayRef<Evaluation> All = evaluationsOf(N);
  if (llvm::all_of(All,
                   [&](const Evaluation &E) { return DefaultsOf(E).empty(); }))
    return {};

  std::vector<Code> Items;
  ArrayRef<const Expr *> First = DefaultsOf(All[0]);
  bool Spelled = llvm::all_of(All, [&](const Evaluation &E) {
    return DefaultsOf(E).size() == First.size();
  });
  for (size_t I = 0; Spelled && I < First.size(); ++I) {
    auto Default = [&](const Evaluation &E) {
      return cast<CXXDefaultArgExpr>(DefaultsOf(E)[I])->getExpr();
    };
    // `T()` and `{}` differ between instantiations in nothing but their type.
    auto IsEmpty = [&](const Evaluation &E) {
      Node Written = parse(Default(E), Stream);
      return Written.Operands.empty() &&
             (Written.Consumer ||
              isa<CXXScalarValueInitExpr>(Written.Written)) &&
             !isa<CallExpr>(Written.Written);
    };
    const Expr *Temporary = defaultTemporary(First[I]);
    auto Keep = [&](const Expr &Part, const Code &Text) -> std::optional<Code> {
      if (&Part == Temporary || !mustLast(&Part, First[I]->getType()))
        return Text;
      std::optional<Code> Type = Spell.type(Part.getType());
      if (!Type)
        return std::nullopt;
      return Code(Piece::Taken,
                  Temporaries.saveAs(*Type, {}, Text, N.Range.Begin,
                                     Temporaries.current()));
    };
    std::optional<Code> Value;
    if (llvm::all_of(All, IsEmpty))
      Value = form::Braces(Code());
    else if (llvm::all_of(All, [&](const Evaluation &E) {
               return Default(E)->getBeginLoc() ==
                      Default(All[0])->getBeginLoc();
             }))
      Value = Spell.expression(Default(All[0]), {{}, Keep});
    std::optional<Code> Type = Types.commonType(All, [&](const Evaluation &E) {
      const Expr *Each = defaultTemporary(DefaultsOf(E)[I]);
      return (Each ? Each : Default(E))->getType();
    });
    Spelled = Value && (Type || !Temporary);
    if (!Spelled)
      break;
    if (!Temporary) {
      Items.push_back(*Value);
      continue;
    }
    Items.emplace_back(Piece::Taken,
                       Temporaries.saveAs(*Type, {}, *Value, N.Range.Begin,
                                          Temporaries.current()));
  }
  if (!Spelled)
    refuse(N.Range.Begin,
           "a default argument of this call makes a temporary that cannot be "
           "written here; pass the argument explicitly");
  return commaSeparated(Items);
}

} // namespace movenext
