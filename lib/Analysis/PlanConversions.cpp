//===- PlanConversions.cpp - Temporaries that nobody wrote ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Conversions and default arguments make temporaries too, and a coroutine that
/// is called with one relies on its living to the end of the statement:
///
///     Task greet(const std::string &Name, const Options &O = {});
///     co_await greet("you");
///
///     ::new (m.temp_1) mnx::box<std::string>{"you"};
///     ::new (m.temp_2) mnx::box<Options>{{}};
///     ::new (m.awaiter_1) Task(greet(m.temp_1.take(), m.temp_2.take()));
///
//===----------------------------------------------------------------------===//

#include "Planner.h"
#include "clang/AST/ASTContext.h"

using namespace clang;

namespace movenext {

static constexpr StringRef NoName =
    "this argument is converted to a temporary whose type has no name here; "
    "convert it explicitly, or put it in a variable first";

std::optional<Code>
Planner::commonType(ArrayRef<Use> Uses,
                    llvm::function_ref<QualType(const Use &)> Wanted) {
  InstanceTypes Types(std::max<size_t>(1, Result.Instances.size()));
  for (const Use &U : Uses) {
    QualType T = Wanted(U);
    // The elements of a pack share an instance.
    if (T.isNull() || (!Types[U.Instance].isNull() &&
                       !Context.hasSameType(Types[U.Instance], T)))
      return std::nullopt;
    Types[U.Instance] = T;
  }
  return Spell.type(Types, KnownTypes);
}

/// For instances that differ in whether they convert, and to what.
std::optional<Code> Planner::conversionTable(const Node &N,
                                             const Code &Source) {
  ArrayRef<Use> Uses = Instances.usesOf(N);
  auto Target = [](const Use &U) {
    return U.Conversions.empty() ? U.Of->Written->getType()
                                 : U.Conversions.back().Type;
  };
  if (std::optional<Code> Type = commonType(
          Uses, [&](const Use &U) { return Target(U).getUnqualifiedType(); }))
    return "mnx::bound<" + *Type + "&&, " + Source + ">";

  auto From = [&](const Use &U) {
    return Context.getAdjustedParameterType(U.Of->Written->getType())
        .getCanonicalType()
        .getUnqualifiedType();
  };
  std::vector<Code> Cases = {Source};
  SmallVector<QualType> Listed;
  for (const Use &U : Uses) {
    if (U.Conversions.empty() || llvm::is_contained(Listed, From(U)))
      continue;
    Listed.push_back(From(U));
    SmallVector<Use> Alike;
    llvm::copy_if(Uses, std::back_inserter(Alike),
                  [&](const Use &Other) { return From(Other) == From(U); });
    std::optional<Code> Key = Spell.type(From(U));
    std::optional<Code> Type = commonType(Alike, [&](const Use &Each) {
      return Each.Conversions.empty() ? QualType() : Target(Each);
    });
    if (!Key || !Type)
      return std::nullopt;
    Cases.push_back("mnx::when<" + *Key + ", " + *Type + ">");
  }
  return "mnx::converted<" + commaSeparated(Cases) + ">";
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
    if (!Type) {
      if (Required)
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

static ArrayRef<const Expr *> argumentsOf(const Expr *Call) {
  if (const auto *Function = dyn_cast_or_null<CallExpr>(Call))
    return {Function->getArgs(), Function->getNumArgs()};
  if (const auto *Construct = dyn_cast_or_null<CXXConstructExpr>(Call))
    // The standard library's constructors keep no reference to an allocator.
    if (!Construct->getConstructor()->getParent()->isInStdNamespace())
      return {Construct->getArgs(), Construct->getNumArgs()};
  return {};
}

/// The temporary that a default argument binds its parameter to, if that
/// matters.
static const Expr *defaultTemporary(const Expr *Argument) {
  const auto *Default = dyn_cast<CXXDefaultArgExpr>(Argument);
  if (!Default)
    return nullptr;
  for (const Expr *E = Default->getExpr(); E; E = unwrap(E))
    if (isa<MaterializeTemporaryExpr>(E) && Default->isGLValue()) {
      const CXXRecordDecl *Class = E->getType()->getAsCXXRecordDecl();
      bool Inert = Class && Class->isEmpty() &&
                   (Class->hasTrivialDestructor() || Class->isInStdNamespace());
      return Inert ? nullptr : E;
    }
  return nullptr;
}

bool Planner::hasDefaultTemporaries(const Expr *Call) const {
  return llvm::any_of(argumentsOf(Call), defaultTemporary);
}

/// The default arguments of the call that `CallOf` picks, up to the last one
/// that makes a temporary.
Code Planner::defaultArguments(const Node &N,
                               const Expr *(*CallOf)(const Node &)) {
  auto DefaultsOf = [&](const Use &U) {
    ArrayRef<const Expr *> Defaults =
        argumentsOf(CallOf(*U.Of)).drop_until(llvm::IsaPred<CXXDefaultArgExpr>);
    while (!Defaults.empty() && !defaultTemporary(Defaults.back()))
      Defaults = Defaults.drop_back();
    return Defaults;
  };
  ArrayRef<Use> Uses = Instances.usesOf(N);
  if (llvm::all_of(Uses, [&](const Use &U) { return DefaultsOf(U).empty(); }))
    return {};

  std::vector<Code> Items;
  ArrayRef<const Expr *> First = DefaultsOf(Uses[0]);
  bool Spelled = llvm::all_of(
      Uses, [&](const Use &U) { return DefaultsOf(U).size() == First.size(); });
  for (size_t I = 0; Spelled && I < First.size(); ++I) {
    auto Default = [&](const Use &U) {
      return cast<CXXDefaultArgExpr>(DefaultsOf(U)[I])->getExpr();
    };
    // `T()` and `{}` differ between instances in nothing but their type.
    auto IsEmpty = [&](const Use &U) {
      Node Written = parse(Default(U), Stream);
      return Written.Operands.empty() &&
             (Written.Consumer ||
              isa<CXXScalarValueInitExpr>(Written.Written)) &&
             !isa<CallExpr>(Written.Written);
    };
    std::optional<Code> Value;
    if (llvm::all_of(Uses, IsEmpty))
      Value = "{}";
    else if (llvm::all_of(Uses, [&](const Use &U) {
               return Default(U)->getBeginLoc() ==
                      Default(Uses[0])->getBeginLoc();
             }))
      Value = Spell.expression(Default(Uses[0]));

    const Expr *Temporary = defaultTemporary(First[I]);
    std::optional<Code> Type = commonType(Uses, [&](const Use &U) {
      const Expr *Each = defaultTemporary(DefaultsOf(U)[I]);
      return (Each ? Each : Default(U))->getType();
    });
    Spelled = Value && (Type || !Temporary);
    if (!Spelled)
      break;
    if (!Temporary) {
      Items.push_back(*Value);
      continue;
    }
    Items.emplace_back(Piece::Taken,
                       saveAs(*Type, {}, *Value, N.Range.Begin, *Temporaries));
  }
  if (!Spelled)
    refuse(N.Range.Begin,
           "a default argument of this call makes a temporary that cannot be "
           "written here; pass the argument explicitly");
  return commaSeparated(Items);
}

} // namespace movenext
