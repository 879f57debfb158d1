//===- Unwritten.cpp - Writes out what the user did not -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Unwritten.h"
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

std::string spelling(const Expr &E, const ASTContext &Context) {
  std::string Text;
  llvm::raw_string_ostream Out(Text);
  E.printPretty(Out, nullptr, Context.getPrintingPolicy());
  return Text;
}

/// The type that the text of `E` has to name.
QualType typeIn(const Expr &E) {
  if (const auto *Size = dyn_cast<UnaryExprOrTypeTraitExpr>(&E))
    return Size->getTypeOfArgument();
  if (const auto *Name = dyn_cast<DeclRefExpr>(&E);
      Name && !typeInName(*Name).isNull())
    return typeInName(*Name);
  const auto *Cast = dyn_cast<ExplicitCastExpr>(&E);
  return Cast && E.isGLValue() ? Cast->getTypeAsWritten() : E.getType();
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
        spelling(*Each, Context) != spelling(*First, Context))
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

bool holdsKept(const Expr *E, llvm::function_ref<bool(const Expr &)> Needs) {
  return Needs(*E) || llvm::any_of(evaluatedParts(E), [&](const Expr *Part) {
           return holdsKept(Part, Needs);
         });
}

/// The temporary that the reference parameter for `Argument` is bound to.
const Expr *boundTemporary(const Expr *Argument) {
  for (const Expr *E = Argument; E && E->isGLValue(); E = unwrap(E))
    if (isa<MaterializeTemporaryExpr>(E))
      return E;
  return nullptr;
}

} // namespace

std::optional<Code> Unwritten::typeOf(const Implied &Part, unsigned Token) {
  InstantiatedTypes Wanted(std::max<size_t>(1, Result.Instantiations.size()));
  for (auto [Number, E] : llvm::zip(Part.Instantiations, Part.Versions)) {
    // The elements of a pack share an instantiation.
    if (!Wanted[Number].isNull() &&
        !Context.hasSameType(Wanted[Number], typeIn(*E)))
      return std::nullopt;
    Wanted[Number] = typeIn(*E);
  }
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
  const auto *Call = dyn_cast<CallExpr>(&E);
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  std::optional<Code> Name =
      Callee && isStandard(*Callee) && Callee->isConstexpr() && namesCaller(&E)
          ? Spell.name(*Callee)
          : std::nullopt;
  if (!Name ||
      !llvm::all_of(Call->arguments(), llvm::IsaPred<CXXDefaultArgExpr>))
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
    return llvm::all_equal(Whole.Versions) ? Spell.type(typeIn(E))
                                           : std::nullopt;
  };
  auto Keep = [&](const Expr &E, const Code &Value) -> std::optional<Code> {
    std::optional<Code> Type = TypeOf(E);
    if (!Type)
      return std::nullopt;
    return Keeps->Keep(Same.lookup(&E), *Type, Value);
  };
  auto IsWrittenOut = [&](const Expr &E) {
    return holdsKept(&E, Needs) || namesCaller(&E);
  };
  auto Instead = [&](const Expr &E) {
    return Names.contains(&E) ? Names[&E] : callerName(E, Token);
  };
  return Spell.expression(Whole.Versions[0],
                          {Object, TypeOf, Instead, IsWrittenOut, Needs, Keep});
}

/// Whether `Call` is on a promise that mnx::start gives the coroutine's name.
static bool isToldTheName(const Expr *Call) {
  const auto *Member = dyn_cast_or_null<CXXMemberCallExpr>(Call);
  const CXXMethodDecl *Method = Member ? Member->getMethodDecl() : nullptr;
  return Method &&
         !Method->getParent()
              ->lookup(&Method->getASTContext().Idents.get("set_function_name"))
              .empty();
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
      if (holdsKept(Each, Needs) || (namesCaller(Each) && !isToldTheName(Call)))
        Count = std::max(Count, I + 1);
  }

  std::vector<Code> Items;
  for (size_t I = 0; I < Count; ++I) {
    Implied Argument{Calls.Instantiations, {}}, Bound = Argument;
    // `T()` and `{}` differ between instantiations in nothing but their type.
    bool IsEmpty = true;
    for (ArrayRef<const Expr *> Each : Defaults) {
      if (I >= Each.size())
        return std::nullopt;
      const Expr *E = cast<CXXDefaultArgExpr>(Each[I])->getExpr();
      Argument.Versions.push_back(E);
      Bound.Versions.push_back(boundTemporary(E));
      Node Written = parse(E, Stream);
      IsEmpty &=
          Written.Operands.empty() && !isa<CallExpr>(Written.Written) &&
          (Written.Consumer || isa<CXXScalarValueInitExpr>(Written.Written));
    }
    std::optional<Code> Item = spell(Argument, Token, Keeps);
    if (!Item && IsEmpty) {
      bool IsBound = Keeps && !llvm::is_contained(Bound.Versions, nullptr);
      std::optional<Code> Type = IsBound ? typeOf(Bound, Token) : std::nullopt;
      Item = Type ? Keeps->Keep(Bound, *Type, form::Braces(Code()))
                  : form::Braces(Code());
    }
    if (!Item)
      return std::nullopt;
    Items.push_back(*Item);
  }
  return commaSeparated(Items);
}

} // namespace movenext
