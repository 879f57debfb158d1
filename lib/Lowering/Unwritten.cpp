//===- Unwritten.cpp - Writes out what the user did not -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Unwritten.h"
#include "Rivals.h"
#include "movenext/Analysis/Objects.h"

using namespace clang;

namespace movenext {
namespace {

/// From each part of the first version to the same part in all of them.
using Correspondence = llvm::DenseMap<const Expr *, Implied>;

const Decl *namedBy(const Expr *E) {
  if (const auto *Name = dyn_cast<DeclRefExpr>(E))
    return Name->getDecl()->getCanonicalDecl();
  return nullptr;
}

/// The type in `Class<T>::name` or `function<T>`, which is all that tells the
/// instantiations of such a name apart. Null for any other name.
QualType typeInName(const DeclRefExpr &Name) {
  const ValueDecl *Named = Name.getDecl();
  const auto *Class = dyn_cast<CXXRecordDecl>(Named->getDeclContext());
  if (!Named->getIdentifier() || Named->isCXXInstanceMember())
    return {};
  if (Class)
    return Named->getAccess() == AS_public && !Name.hasExplicitTemplateArgs()
               ? Named->getASTContext().getTypeDeclType(cast<TypeDecl>(Class))
               : QualType();
  if (!isa<FunctionDecl>(Named) || Name.getNumTemplateArgs() != 1 ||
      Name.getTemplateArgs()->getArgument().getKind() != TemplateArgument::Type)
    return {};
  return Name.getTemplateArgs()->getArgument().getAsType();
}

/// Whether one text, with a type of each instantiation, can stand for both.
bool namesAlike(const Expr *A, const Expr *B) {
  if (namedBy(A) == namedBy(B))
    return true;
  const auto &First = *cast<DeclRefExpr>(A), &Second = *cast<DeclRefExpr>(B);
  return !typeInName(First).isNull() && !typeInName(Second).isNull() &&
         (First.getDecl()->isCXXClassMember()
              ? Second.getDecl()->isCXXClassMember() &&
                    First.getDecl()->getDeclName() ==
                        Second.getDecl()->getDeclName()
              : First.getFoundDecl() == Second.getFoundDecl());
}

/// The type that the text of `E` has to name, as instantiations may differ in
/// it.
QualType openTypeIn(const Expr &E) {
  const auto *Name = dyn_cast<DeclRefExpr>(&E);
  return Name && !typeInName(*Name).isNull() ? typeInName(*Name) : typeIn(E);
}

/// False if the versions differ in more than their types.
bool match(Implied All, Correspondence &Into, const ASTContext &Context) {
  // The text implies each version's own conversions again.
  for (const Expr *&Each : All.Versions)
    while (const auto *Cast = dyn_cast<ImplicitCastExpr>(Each))
      Each = Cast->getSubExpr();
  const Expr *First = All.Versions[0];
  std::vector<SmallVector<const Expr *>> Parts;
  for (const Expr *Each : All.Versions) {
    Parts.push_back(evaluatedParts(Each));
    if (Each->getStmtClass() != First->getStmtClass() ||
        !namesAlike(Each, First) || Parts.back().size() != Parts[0].size() ||
        (Parts[0].empty() && Each->getExprLoc() != First->getExprLoc()))
      return false;
    // A template's argument is a literal at the place of its parameter.
    if (isLiteral(*Each) &&
        literalText(*Each, Context) != literalText(*First, Context))
      return false;
    if (Each != First && (isAnswer(*Each) || isa<LambdaExpr>(Each)))
      return false;
  }
  Into[First] = All;
  for (size_t I = 0; I < Parts[0].size(); ++I) {
    Implied Part{All.Instantiations, {}};
    for (const auto &Each : Parts)
      Part.Versions.push_back(Each[I]);
    if (!match(Part, Into, Context))
      return false;
  }
  return true;
}

/// The name of what `E` calls, if that is std::source_location::current.
std::optional<Code> callerCallee(const Expr &E, const Speller &Spell) {
  const auto *Call = dyn_cast<CallExpr>(&E);
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  if (!Callee || !isStandard(*Callee) || !Callee->isConstexpr() ||
      isa<CXXMemberCallExpr>(Call) ||
      llvm::none_of(Call->arguments(), namesCaller) ||
      !llvm::all_of(Call->arguments(), llvm::IsaPred<CXXDefaultArgExpr>))
    return std::nullopt;
  return Spell.name(*Callee);
}

} // namespace

std::optional<Code> Unwritten::typeOf(const Implied &Part, unsigned Token) {
  SmallVector<std::pair<unsigned, QualType>> Wanted;
  for (auto [Number, E] : llvm::zip(Part.Instantiations, Part.Versions))
    Wanted.emplace_back(Number, openTypeIn(*E));
  return Types.commonType(Wanted, TokenRange::at(Token));
}

// In move_next these would name the lambda, so they are asked for ahead of it:
//
//   static constexpr auto here_1 = std::source_location::current();
std::optional<Code> Unwritten::callerName(const Expr &E, unsigned Token) {
  if (const auto *Place = dyn_cast<SourceLocExpr>(&E);
      Place && Place->getIdentKind() == SourceLocIdentKind::Function) {
    if (FunctionName.empty()) {
      FunctionName = Result.Identifiers.fresh("caller_name");
      Result.Preamble.push_back({form::CallerName(FunctionName)});
    }
    return Code(FunctionName);
  }
  std::optional<Code> Name = callerCallee(E, Spell);
  if (!Name)
    return std::nullopt;
  std::string Here = Result.Identifiers.numbered("here");
  Result.Preamble.push_back(
      {form::Constant(Here, form::Call(*Name, Code())), Token});
  return form::CopyOf(Here);
}

// std::numeric_limits<T>::max, std::make_shared<T>
std::optional<Code> Unwritten::dependentName(const Implied &Name,
                                             unsigned Token) {
  const ValueDecl &Named = *cast<DeclRefExpr>(Name.Versions[0])->getDecl();
  std::optional<Code> Type = typeOf(Name, Token);
  if (Type && Named.isCXXClassMember())
    return form::AsName(*Type) + "::" + Named.getName();
  std::optional<Code> Template = Spell.name(Named);
  if (!Type || !Template)
    return std::nullopt;
  return *Template + "<" + *Type + ">";
}

std::optional<Code> Unwritten::spell(const Implied &Whole, unsigned Token,
                                     const Keeper *Keeps, const Code &Object) {
  Correspondence Same;
  if (!match(Whole, Same, Context))
    return std::nullopt;
  llvm::DenseMap<const Expr *, Code> Names;
  for (const auto &[First, All] : Same)
    if (llvm::any_of(All.Versions, [&, Own = namedBy(First)](const Expr *Each) {
          return namedBy(Each) != Own;
        })) {
      std::optional<Code> Name = dependentName(All, Token);
      if (!Name)
        return std::nullopt;
      Names[First] = *Name;
    }
  auto Needs = [&](const Expr &E) {
    auto All = Same.find(&E);
    return Keeps && All != Same.end() &&
           llvm::any_of(llvm::enumerate(All->second.Versions), [&](auto Each) {
             return Keeps->Needs(Each.index(), *Each.value());
           });
  };
  auto TypeOf = [&](const Expr &E) -> std::optional<Code> {
    if (auto All = Same.find(&E); All != Same.end())
      return typeOf(All->second, Token);
    return llvm::all_equal(Whole.Versions) ? Spell.type(openTypeIn(E))
                                           : std::nullopt;
  };
  auto Keep = [&](const Expr &E, const Code &Value) -> std::optional<Code> {
    std::optional<Code> Type = TypeOf(E);
    if (!Type)
      return std::nullopt;
    return Keeps->Keep(Same.lookup(&E), *Type, Value);
  };
  auto IsWrittenOut = [&](const Expr &E) {
    return anyPartIs(&E, Needs) || namesCaller(&E);
  };
  auto Instead = [&](const Expr &E) {
    if (Keeps && Keeps->IsTrial &&
        (isa<SourceLocExpr>(E) || callerCallee(E, Spell)))
      return std::optional(Code("here"));
    return Names.contains(&E) ? Names[&E] : callerName(E, Token);
  };
  return Spell.expression(Whole.Versions[0],
                          {Object, TypeOf, Instead, IsWrittenOut, Needs, Keep,
                           /*IsEvaluated=*/!Object.empty()});
}

bool Unwritten::canSpell(const Implied &Whole, unsigned Token,
                         const Keeper *Keeps) {
  if (!Keeps)
    return true;
  Keeper Trial = Keeps->trial();
  return spell(Whole, Token, &Trial).has_value();
}

Unwritten::Keeper Unwritten::Keeper::trial() const {
  static constexpr auto Pretend = [](const Implied &, const Code &,
                                     const Code &Value) { return Value; };
  return {Needs, Pretend, true};
}

/// The call may stand in a `decltype`, where no lambda can. So a by-value
/// argument that is made from one waits in a slot.
std::optional<Code> Unwritten::spellInSlot(const Implied &Argument,
                                           unsigned Token,
                                           const Keeper &Keeps) {
  if (llvm::any_of(Argument.Versions, [](const Expr *Each) {
        return !Each->isPRValue() || cannotMove(Each->getType()) ||
               pointsIntoItself(Each->getType());
      }))
    return std::nullopt;
  auto Needs = [&](unsigned Position, const Expr &E) {
    const Expr *Whole = Argument.Versions[Position];
    while (const auto *Cast = dyn_cast<ImplicitCastExpr>(Whole))
      Whole = Cast->getSubExpr();
    return &E == Whole || Keeps.Needs(Position, E);
  };
  Keeper Wider{Needs, Keeps.Keep, Keeps.IsTrial};
  return spell(Argument, Token, &Wider);
}

/// Whether `Call` is on a promise that mnx::start gives the coroutine's name.
static bool isToldTheName(const Expr *Call) {
  const auto *Member = dyn_cast_or_null<CXXMemberCallExpr>(Call);
  const CXXMethodDecl *Method = Member ? Member->getMethodDecl() : nullptr;
  return Method && !Method->getParent()
                        ->lookup(&Method->getASTContext().Idents.get(
                            "mn_set_function_name"))
                        .empty();
}

/// The type that `N` constructs, as it was written. With no `N`, that of the
/// variable whose name is `Token`.
const TypeSourceInfo *Unwritten::constructedType(const Node *N,
                                                 unsigned Token) const {
  if (N && N->Is != Node::Kind::List) {
    if (const auto *Object = dyn_cast<CXXTemporaryObjectExpr>(N->Written))
      return Object->getTypeSourceInfo();
    if (const auto *Open = dyn_cast<CXXUnresolvedConstructExpr>(N->Written))
      return Open->getTypeSourceInfo();
    const auto *Cast = dyn_cast<ExplicitCastExpr>(N->Written);
    return Cast ? Cast->getTypeInfoAsWritten() : nullptr;
  }
  if (const Node *Consumer = N ? Query.consumerOf(N->Range) : nullptr) {
    const auto *New = dyn_cast<CXXNewExpr>(Consumer->Written);
    return New ? New->getAllocatedTypeSourceInfo() : nullptr;
  }
  auto Variables = Known.variablesAt(N ? N->Range.Begin - 1 : Token);
  return Variables.empty() ? nullptr : Variables[0].Found->getTypeSourceInfo();
}

// One more argument could change what is deduced for a class:
//
//   Log(1, 2)  =>  Log<int, int>(1, 2, here_1)
bool Unwritten::keepDeducedClass(const Implied &Calls, unsigned Token) {
  const TypeSourceInfo *Written = constructedType(Calls.Call, Token);
  if (!Written || !isa<CXXConstructExpr>(Calls.Versions[0]) ||
      !isa_and_nonnull<DeducedTemplateSpecializationType>(
          Written->getType()->getContainedDeducedType()))
    return true;
  TokenRange Name = Stream.of(Written->getTypeLoc().getSourceRange());
  std::optional<Code> Type = typeOf(Calls, Token);
  if (Type && DeducedClasses.insert(Name).second)
    rewrite(Name, form::Bare(*Type));
  return Type.has_value();
}

/// `Value`, the spelling of a default argument, with its parameter's type.
Code Unwritten::asParameter(const Implied &Argument, const Code &Value,
                            unsigned Token) {
  SmallVector<std::pair<unsigned, QualType>> Wanted;
  bool Differs = false;
  for (auto [Number, E] :
       llvm::zip(Argument.Instantiations, Argument.Versions)) {
    Node Written = parse(E, Stream);
    if (Written.Is == Node::Kind::List && !Value.slot())
      return Value;
    Differs |= E->isGLValue() || !Context.hasSameUnqualifiedType(
                                     Written.Written->getType(), E->getType());
    Wanted.emplace_back(Number, Context.getReferenceQualifiedType(E));
  }
  std::optional<Code> Type =
      Differs ? Types.commonType(Wanted, TokenRange::at(Token)) : std::nullopt;
  return Type ? form::Cast(*Type, Value) : Value;
}

std::optional<Code> Unwritten::defaultArguments(const Implied &Calls,
                                                unsigned Token,
                                                const Keeper *Keeps) {
  std::vector<ArrayRef<const Expr *>> Defaults;
  size_t Count = 0;
  for (auto [Position, Call] : llvm::enumerate(Calls.Versions)) {
    Defaults.push_back(
        argumentsOf(Call).drop_until(llvm::IsaPred<CXXDefaultArgExpr>));
    auto Needs = [&, At = Position](const Expr &E) {
      return Keeps && Keeps->Needs(At, E);
    };
    for (auto [I, Each] : llvm::enumerate(Defaults.back()))
      if (anyPartIs(Each, Needs) || (namesCaller(Each) && !isToldTheName(Call)))
        Count = std::max(Count, I + 1);
  }

  Rivalry Rivals = Rivalry::None;
  for (const Expr *Call : Calls.Versions)
    Rivals = Count ? std::max(Rivals, rivalryOf(*Call, Count, *Result.Function))
                   : Rivals;
  if (Rivals == Rivalry::Open || (Count && !keepDeducedClass(Calls, Token)))
    return std::nullopt;

  std::vector<Code> Items;
  for (size_t I = 0; I < Count; ++I) {
    Implied Argument{Calls.Instantiations, {}}, Bound = Argument;
    // `T()` and `{}` differ between instantiations in nothing but their type.
    bool IsEmpty = true, IsExact = true;
    for (ArrayRef<const Expr *> Each : Defaults) {
      if (I >= Each.size())
        return std::nullopt;
      const Expr *E = cast<CXXDefaultArgExpr>(Each[I])->getExpr();
      Argument.Versions.push_back(E);
      Bound.Versions.push_back(boundTemporary(E));
      Node Written = parse(E, Stream);
      IsExact &= Context.hasSameUnqualifiedType(Written.Written->getType(),
                                                E->getType());
      IsEmpty &=
          Written.Operands.empty() && !isa<CallExpr>(Written.Written) &&
          (Written.Consumer || isa<CXXScalarValueInitExpr>(Written.Written));
    }
    std::optional<Code> Item = canSpell(Argument, Token, Keeps)
                                   ? spell(Argument, Token, Keeps)
                                   : std::nullopt;
    if (!Item && Keeps && !IsEmpty)
      Item = spellInSlot(Argument, Token, *Keeps);
    if (Item && Rivals == Rivalry::Beaten)
      Item = asParameter(Argument, *Item, Token);
    if (!Item && IsEmpty && IsExact) {
      bool IsBound = Keeps && !llvm::is_contained(Bound.Versions, nullptr);
      std::optional<Code> Type = IsBound ? typeOf(Bound, Token) : std::nullopt;
      if (IsBound && !Type && Calls.Call)
        if (std::optional<Code> Parameter =
                Types.defaultedParameter(*Calls.Call, I))
          Type = form::Referent(*Parameter);
      if (Type)
        Item = Keeps->Keep(Bound, *Type, form::Braces(Code()));
      else if (!IsBound)
        Item = form::Braces(Code());
    }
    if (!Item)
      return std::nullopt;
    Items.push_back(*Item);
  }
  return commaSeparated(Items);
}

Code Unwritten::callerArguments(unsigned Name) {
  Implied Calls;
  for (auto [Variable, Instantiation] : Known.variablesAt(Name)) {
    if (!Variable->getInit() || Variable->getType()->isArrayType() ||
        (Lowered.isOpenTemplate() &&
         Variable->getType()->getAs<SubstTemplateTypeParmType>()))
      return {};
    Calls.Instantiations.push_back(Instantiation);
    Calls.Versions.push_back(Variable->getInit()->IgnoreImplicit());
  }
  Code More = defaultArguments(Calls, Name).value_or(Code());
  return More.empty() ? More : form::Paren(More);
}

} // namespace movenext
