//===- HiddenTypes.cpp - Types for temporaries that nobody wrote ----------===//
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
///     mnx::converted<S, mnx::when<int, Message>>  a table of instantiations
///     mnx::parameter<0, decltype(&S::send)>       the callee's signature
///     mnx::late_type<...>                         the appendix
///
//===----------------------------------------------------------------------===//

#include "HiddenTypes.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace movenext {

void HiddenTypes::findKnownTypes() {
  if (Result.Instantiations.empty())
    return;
  auto Add = [&](const Code &Text, auto Of) {
    KnownTypes.push_back({Text, {}});
    for (const FunctionDecl *Each : Result.Instantiations)
      KnownTypes.back().Is.push_back(Of(*Each, hostOf(*Each)));
  };
  using F = const FunctionDecl &;
  if (const FunctionTemplateDecl *Template =
          Result.Function->getDescribedFunctionTemplate())
    for (auto [Position, Parameter] :
         llvm::enumerate(*Template->getTemplateParameters()))
      if (isa<TemplateTypeParmDecl>(Parameter) &&
          !Parameter->isParameterPack() && !Parameter->isImplicit() &&
          Parameter->getIdentifier())
        Add(Parameter->getName(), [I = Position](F, F Host) {
          return Host.getTemplateSpecializationArgs()->get(I).getAsType();
        });
  for (auto [Position, Parameter] : llvm::enumerate(Result.Parameters)) {
    if (Parameter->IsPack)
      break;
    Add({Piece::Type, *Parameter},
        [I = Position](F, F Host) { return Host.getParamDecl(I)->getType(); });
  }
  Add(Result.Result, [](F Each, F) { return Each.getReturnType(); });
  Add(Result.PromiseType, [](F Each, F) {
    return coroutineBody(Each).getPromiseDecl()->getType();
  });
  if (const auto *Method = dyn_cast<CXXMethodDecl>(Result.Function);
      Method && Method->getParent()->getIdentifier())
    Add(Method->getParent()->getName(), [&](F, F Host) {
      return Context.getTypeDeclType(
          cast<TypeDecl>(cast<CXXMethodDecl>(Host).getParent()));
    });
}

bool HiddenTypes::canRepeat(const Node &N) const {
  return !suspends(N) && !Found.hasLambdaIn(N.Range) &&
         llvm::none_of(Found.Packs, [&](const Survey::PackUse &Each) {
           return N.Range.contains(Each.Token);
         });
}

/// The types of the other operands of what consumes `Operand`.
std::vector<KnownType> HiddenTypes::typesAround(TokenRange Operand) {
  std::vector<KnownType> Around = KnownTypes;
  const Node *Parent = Query.consumerOf(Operand);
  if (!Parent)
    return Around;
  for (const Node &Each : Parent->Operands) {
    const Node &N = Query.isCallee(*Parent, Each) && !Each.Operands.empty()
                        ? Each.withoutParens().Operands[0]
                        : Each;
    if (!canRepeat(N) || N.Is == Node::Kind::List || evaluationsOf(N).empty() ||
        anyEvaluation(N, [](const Evaluation &E) {
          return !E.Of->Written->getType()->isObjectType();
        }))
      continue;
    InstantiatedTypes Is(std::max<size_t>(1, Result.Instantiations.size()));
    for (const Evaluation &E : evaluationsOf(N))
      Is[E.Instantiation] = E.Of->Written->getType();
    Around.push_back({form::TypeAndCategory(N.Range), std::move(Is)});
  }
  return Around;
}

std::optional<Code> HiddenTypes::commonType(
    ArrayRef<Evaluation> All,
    llvm::function_ref<QualType(const Evaluation &)> Wanted) {
  SmallVector<std::pair<unsigned, QualType>> Types;
  for (const Evaluation &E : All)
    Types.emplace_back(E.Instantiation, Wanted(E));
  return commonType(Types, All[0].Of->Range);
}

std::optional<Code>
HiddenTypes::commonType(ArrayRef<std::pair<unsigned, QualType>> Wanted,
                        TokenRange Near) {
  InstantiatedTypes Types(std::max<size_t>(1, Result.Instantiations.size()));
  for (auto [Number, T] : Wanted) {
    // The elements of a pack share an instantiation.
    if (T.isNull() ||
        (!Types[Number].isNull() && !Context.hasSameType(Types[Number], T)))
      return std::nullopt;
    Types[Number] = T;
  }
  return commonType(Types, Near);
}

std::optional<Code> HiddenTypes::commonType(const InstantiatedTypes &Wanted,
                                            TokenRange Near) {
  if (std::optional<Code> Type = Spell.type(Wanted, KnownTypes))
    return Type;
  return Spell.type(Wanted, typesAround(Near));
}

std::optional<Code> HiddenTypes::conversionTable(const Node &N,
                                                 const Code &Source) {
  ArrayRef<Evaluation> All = evaluationsOf(N);
  auto Target = [](const Evaluation &E) {
    return E.Conversions.empty() ? E.Of->Written->getType()
                                 : E.Conversions.back().Type;
  };
  if (std::optional<Code> Type = commonType(All, [&](const Evaluation &E) {
        return Target(E).getUnqualifiedType();
      }))
    return form::BoundType(form::RValueReference(*Type), Source);

  // Looks the target up by a type that tells the instantiations apart.
  auto TableBy = [&](const Code &By,
                     llvm::function_ref<QualType(const Evaluation &)> TypeIn)
      -> std::optional<Code> {
    if (llvm::any_of(All,
                     [&](const Evaluation &E) { return TypeIn(E).isNull(); }))
      return std::nullopt;
    auto KeyOf = [&](const Evaluation &E) {
      return Context.getAdjustedParameterType(TypeIn(E).getNonReferenceType())
          .getCanonicalType()
          .getUnqualifiedType();
    };
    std::vector<Code> Cases;
    SmallVector<QualType> Listed;
    for (const Evaluation &E : All) {
      if (E.Conversions.empty() || llvm::is_contained(Listed, KeyOf(E)))
        continue;
      Listed.push_back(KeyOf(E));
      SmallVector<Evaluation> Alike;
      llvm::copy_if(
          All, std::back_inserter(Alike),
          [&](const Evaluation &Other) { return KeyOf(Other) == KeyOf(E); });
      std::optional<Code> Key = Spell.type(KeyOf(E));
      std::optional<Code> Type = commonType(Alike, [&](const Evaluation &Each) {
        return Each.Conversions.empty() ? QualType() : Target(Each);
      });
      // Every case is instantiated, whichever applies.
      if (Key && Alike.size() < All.size())
        if (std::optional<Code> Plain = Spell.type(Target(E));
            Plain &&
            llvm::all_of(Alike,
                         [&](const Evaluation &Each) {
                           return Context.hasSameType(Target(Each), Target(E));
                         }) &&
            Type)
          Type = Plain;
      if (!Key || !Type)
        return std::nullopt;
      Cases.push_back(form::ConversionCase(*Key, *Type));
    }
    return form::ConvertedType(Source, By, commaSeparated(Cases));
  };
  if (std::optional<Code> Table = TableBy(
          Source, [](const Evaluation &E) { return E.Of->Written->getType(); }))
    return Table;
  for (const KnownType &Each : typesAround(N.Range))
    if (std::optional<Code> Table =
            TableBy(Each.Text, [&](const Evaluation &E) {
              return Each.Is[E.Instantiation];
            }))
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
std::optional<Code> HiddenTypes::calleeType(const Node &Call) {
  ArrayRef<Evaluation> All = evaluationsOf(Call);
  if (Call.Is == Node::Kind::Await || Call.Is == Node::Kind::Yield) {
    if (anyEvaluation(Call, [](const Evaluation &E) {
          return !hasOneCandidate(E.Of->Transform);
        }))
      return std::nullopt;
    return form::MemberPointerType(Result.PromiseType,
                                   Call.Is == Node::Kind::Yield
                                       ? form::YieldValueName()
                                       : form::AwaitTransformName());
  }
  if (!isa_and_nonnull<CallExpr>(Call.Consumer) || All.empty())
    return std::nullopt;

  // An object with several call operators has no signature, and is taken to
  // convert nothing.
  if (anyEvaluation(Call, [&](const Evaluation &E) {
        return !hasOneCandidate(dyn_cast_or_null<CallExpr>(E.Of->Consumer)) &&
               (!isa<CXXOperatorCallExpr>(E.Of->Written) ||
                llvm::any_of(E.Of->Operands, [&](const Node &Operand) {
                  return anyEvaluation(Operand, [&](const Evaluation &Each) {
                    return Each.Instantiation == E.Instantiation &&
                           !Each.Conversions.empty();
                  });
                }));
      }))
    return std::nullopt;
  const Node &Callee = Call.Operands[0].withoutParens();
  if (!canRepeat(Callee))
    return std::nullopt;
  if (const auto *Lookup = dyn_cast<UnresolvedLookupExpr>(Callee.Written))
    if (Lookup->getNumDecls() != 1 ||
        anyEvaluation(Call, [&](const Evaluation &E) {
          return cast<CallExpr>(E.Of->Consumer)->usesADL();
        }))
      return std::nullopt;
  // `Base::read` may turn out to be a member, which only its heir may name.
  if (isa<DependentScopeDeclRefExpr>(Callee.Written) &&
      anyEvaluation(Callee, [](const Evaluation &E) {
        return isa<MemberExpr>(E.Of->Written);
      }))
    return anyEvaluation(
               Callee,
               [](const Evaluation &E) {
                 const auto *Member = dyn_cast<MemberExpr>(E.Of->Written);
                 return !Member || !Member->getMemberDecl()->getIdentifier() ||
                        !Member->getBase()
                             ->IgnoreImpCasts()
                             ->getBestDynamicClassType()
                             ->lookup(Member->getMemberDecl()->getDeclName())
                             .empty();
               })
               ? std::nullopt
               : std::optional(form::MemberPointerType(
                     form::Bare(form::TypeAndCategory(form::ThisObject())),
                     TokenRange::at(Callee.Range.End - 1)));
  if (!Query.isCallee(Call, Call.Operands[0]) ||
      isa<BinaryOperator>(Callee.Written))
    return form::TypeAndCategory(Callee.Range);

  Code Object = form::ThisObject();
  TokenRange Name = Callee.Range;
  if (!Callee.Operands.empty()) {
    TokenRange Written = Callee.Operands[0].Range;
    Object = Stream.is(Written.End, tok::arrow) ? form::Dereference(Written)
                                                : Code(Written);
    Name.Begin = Written.End + 1;
  }
  return form::MemberPointerType(form::Bare(form::TypeAndCategory(Object)),
                                 Name);
}

std::optional<Code> HiddenTypes::parameterType(const Node &N) {
  const Node *Parent = Query.consumerOf(N.Range);
  bool IsElement = Parent && Parent->Is == Node::Kind::Expansion;
  TokenRange Argument = IsElement ? Parent->Range : N.Range;
  Parent = Query.consumerOf(Argument);
  if (!Parent)
    return std::nullopt;
  const Node &Call = *Parent;
  std::optional<Code> Callee = calleeType(Call);
  if (!Callee)
    return std::nullopt;

  Code Before = countOf(ArrayRef(Call.Operands)
                            .drop_front(Call.Consumer != nullptr)
                            .take_until([&](const Node &Each) {
                              return Each.Range == Argument;
                            }));
  if (IsElement)
    Before =
        form::Sum(Before, form::IndexValue(Result.Expansions.back().Index));
  return form::ParameterType(Before, *Callee);
}

std::optional<Code> HiddenTypes::defaultedParameter(const Node &Call,
                                                    unsigned Position) {
  std::optional<Code> Callee = calleeType(Call);
  if (!Callee)
    return std::nullopt;
  Code Written =
      countOf(ArrayRef(Call.Operands).drop_front(Call.Consumer != nullptr));
  return form::ParameterType(
      Position ? form::Sum(Written, Code::number(Position)) : Written, *Callee);
}

} // namespace movenext
