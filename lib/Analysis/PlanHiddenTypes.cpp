//===- PlanHiddenTypes.cpp - The type that an argument becomes ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The temporary that a conversion makes needs a slot, and so a type, which may
/// be private, declared later, or another one in each instantiation. In order
/// of preference:
///
///     Message                                     its name
///     typename mnx::bare<decltype(s)>::message    a type that is in reach
///     mnx::converted<S, mnx::when<int, Message>>  a table of the instances
///     mnx::parameter<0, decltype(&S::send)>       the callee's signature
///
//===----------------------------------------------------------------------===//

#include "Planner.h"
#include "clang/AST/ASTContext.h"

using namespace clang;

namespace movenext {

/// Whether the text of `N` can stand in a decltype as well.
bool Planner::canRepeat(const Node &N) const {
  return !suspends(N) &&
         Closures.lower_bound(N.Range.Begin) ==
             Closures.lower_bound(N.Range.End) &&
         llvm::none_of(Found.Packs, [&](const Survey::PackUse &Each) {
           return N.Range.contains(Each.Token);
         });
}

/// The types of the other operands of what consumes `Operand`.
std::vector<KnownType> Planner::typesAround(TokenRange Operand) {
  std::vector<KnownType> Known = KnownTypes;
  auto Parent = Parents.find(Operand);
  if (Parent == Parents.end())
    return Known;
  for (const Node &Each : Parent->second->Operands) {
    const Node &N = isCallee(*Parent->second, Each) && !Each.Operands.empty()
                        ? Each.withoutParens().Operands[0]
                        : Each;
    if (!canRepeat(N) || N.Is == Node::Kind::List ||
        Instances.usesOf(N).empty() || anyUse(N, [](const Use &U) {
          return !U.Of->Written->getType()->isObjectType();
        }))
      continue;
    InstanceTypes Is(std::max<size_t>(1, Result.Instances.size()));
    for (const Use &U : Instances.usesOf(N))
      Is[U.Instance] = U.Of->Written->getType();
    Known.push_back({"decltype((" + Code(N.Range) + "))", std::move(Is)});
  }
  return Known;
}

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
  if (std::optional<Code> Type = Spell.type(Types, KnownTypes))
    return Type;
  return Spell.type(Types, typesAround(Uses[0].Of->Range));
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

  // Looks the target up by a type that tells the instances apart.
  auto TableBy = [&](const Code &Subject,
                     llvm::function_ref<QualType(const Use &)> TypeIn)
      -> std::optional<Code> {
    if (llvm::any_of(Uses, [&](const Use &U) { return TypeIn(U).isNull(); }))
      return std::nullopt;
    auto KeyOf = [&](const Use &U) {
      return Context.getAdjustedParameterType(TypeIn(U).getNonReferenceType())
          .getCanonicalType()
          .getUnqualifiedType();
    };
    std::vector<Code> Cases = {Source, Subject};
    SmallVector<QualType> Listed;
    for (const Use &U : Uses) {
      if (U.Conversions.empty() || llvm::is_contained(Listed, KeyOf(U)))
        continue;
      Listed.push_back(KeyOf(U));
      SmallVector<Use> Alike;
      llvm::copy_if(Uses, std::back_inserter(Alike),
                    [&](const Use &Other) { return KeyOf(Other) == KeyOf(U); });
      std::optional<Code> Key = Spell.type(KeyOf(U));
      std::optional<Code> Type = commonType(Alike, [&](const Use &Each) {
        return Each.Conversions.empty() ? QualType() : Target(Each);
      });
      // Every case is instantiated, whichever applies.
      if (Key && Alike.size() < Uses.size())
        if (std::optional<Code> Plain = Spell.type(Target(U));
            Plain &&
            llvm::all_of(Alike,
                         [&](const Use &Each) {
                           return Context.hasSameType(Target(Each), Target(U));
                         }) &&
            Type)
          Type = Plain;
      if (!Key || !Type)
        return std::nullopt;
      Cases.push_back("mnx::when<" + *Key + ", " + *Type + ">");
    }
    return "mnx::converted<" + commaSeparated(Cases) + ">";
  };
  if (std::optional<Code> Table = TableBy(
          Source, [](const Use &U) { return U.Of->Written->getType(); }))
    return Table;
  for (const KnownType &Known : typesAround(N.Range))
    if (std::optional<Code> Table = TableBy(
            Known.Text, [&](const Use &U) { return Known.Is[U.Instance]; }))
      return Table;
  return std::nullopt;
}

/// Whether the name that `Call` calls stands for one function, and no template.
static bool hasOneCandidate(const CallExpr *Call) {
  if (!Call)
    return false;
  const FunctionDecl *Callee = Call->getDirectCallee();
  // A closure's conversion to a pointer is a candidate too, but has no name.
  if (isa<CXXOperatorCallExpr>(Call) && Callee)
    return !Callee->getPrimaryTemplate() &&
           Callee->getParent()->lookup(Callee->getDeclName()).isSingleResult();
  const Expr *Name = Call->getCallee()->IgnoreParenImpCasts();
  const auto *Member = dyn_cast<MemberExpr>(Name);
  const auto *Plain = dyn_cast<DeclRefExpr>(Name);
  return !(Callee && Callee->getPrimaryTemplate()) &&
         !(Member && Member->hadMultipleCandidates()) &&
         !(Plain && Plain->hadMultipleCandidates());
}

/// The type of what `Call` calls: a function, a pointer to one, or an object.
std::optional<Code> Planner::calleeType(const Node &Call) {
  ArrayRef<Use> Uses = Instances.usesOf(Call);
  if (Call.Is == Node::Kind::Await || Call.Is == Node::Kind::Yield) {
    if (anyUse(Call,
               [](const Use &U) { return !hasOneCandidate(U.Of->Transform); }))
      return std::nullopt;
    return "decltype(&" + Result.PromiseType +
           (Call.Is == Node::Kind::Yield ? "::yield_value)"
                                         : "::await_transform)");
  }
  if (!isa_and_nonnull<CallExpr>(Call.Consumer) || Uses.empty())
    return std::nullopt;

  // An object with several call operators has no signature, and is taken to
  // convert nothing.
  if (anyUse(Call, [&](const Use &U) {
        return !hasOneCandidate(dyn_cast_or_null<CallExpr>(U.Of->Consumer)) &&
               (!isa<CXXOperatorCallExpr>(U.Of->Written) ||
                llvm::any_of(U.Of->Operands, [&](const Node &Operand) {
                  return anyUse(Operand, [&](const Use &Each) {
                    return Each.Instance == U.Instance &&
                           !Each.Conversions.empty();
                  });
                }));
      }))
    return std::nullopt;
  const Node &Callee = Call.Operands[0].withoutParens();
  if (!canRepeat(Callee))
    return std::nullopt;
  if (const auto *Lookup = dyn_cast<UnresolvedLookupExpr>(Callee.Written))
    if (Lookup->getNumDecls() != 1 || anyUse(Call, [&](const Use &U) {
          return cast<CallExpr>(U.Of->Consumer)->usesADL();
        }))
      return std::nullopt;
  if (!isCallee(Call, Call.Operands[0]) || isa<BinaryOperator>(Callee.Written))
    return "decltype((" + Code(Callee.Range) + "))";

  Code Object = "*this";
  TokenRange Name = Callee.Range;
  if (!Callee.Operands.empty()) {
    TokenRange Written = Callee.Operands[0].Range;
    Object = Stream.is(Written.End, tok::arrow) ? "*" + Code(Written)
                                                : Code(Written);
    Name.Begin = Written.End + 1;
  }
  return "decltype(&mnx::bare<decltype((" + Object + "))>::" + Name + ")";
}

/// The type of the parameter that the argument `N` is passed to.
std::optional<Code> Planner::parameterType(const Node &N) {
  auto Parent = Parents.find(N.Range);
  bool IsElement =
      Parent != Parents.end() && Parent->second->Is == Node::Kind::Expansion;
  TokenRange Argument = IsElement ? Parent->second->Range : N.Range;
  Parent = Parents.find(Argument);
  if (Parent == Parents.end())
    return std::nullopt;
  const Node &Call = *Parent->second;
  std::optional<Code> Callee = calleeType(Call);
  if (!Callee)
    return std::nullopt;

  Code Before = countOf(ArrayRef(Call.Operands)
                            .drop_front(Call.Consumer != nullptr)
                            .take_until([&](const Node &Each) {
                              return Each.Range == Argument;
                            }));
  if (IsElement)
    Before += " + decltype(" + Result.Expansions.back().Index + ")::value";
  return "mnx::parameter<" + Before + ", " + *Callee + ">";
}

} // namespace movenext
