//===- Appendix.cpp - Text for each instantiation -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A function template is instantiated at the end of the unit, where all that
/// is public has a name:
///
///     template <class S> Task load(S &s) { co_await s.read(); }
///     struct File { Task read(const Options &O = Options(4)); };
///
///     using instantiation = mnx::key<S>;                    // in load
///     ::new (m.temp_1) mnx::late<0x5eed, instantiation>;
///     s.read(m.temp_1->mn_argument(mnx::index<0>()))
///
///     template <> struct mnx::late<0x5eed, mnx::key<::File>> {    // at the
///     end
///       mnx::box<const ::Options> mn_held_0{::Options(4)};
///       const ::Options &mn_argument(mnx::index<0>) { ... }
///     };
///
/// An instantiation that the unit does not have finds no such class, and does
/// not compile.
///
//===----------------------------------------------------------------------===//

#include "Appendix.h"
#include "movenext/Frontend/Values.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/TypeOrdering.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using namespace clang;

namespace movenext {
namespace {

/// Whether compilers wait for the end of the unit to instantiate `F`. They
/// cannot if it might be a constant or has a deduced result, as a lambda may
/// and a value has.
bool isInstantiatedLast(const FunctionDecl &F) {
  const FunctionDecl *Outer = &F;
  while (const auto *Around = dyn_cast_or_null<FunctionDecl>(
             Outer->getParentFunctionOrMethod())) {
    if (Outer->getPrimaryTemplate())
      return false;
    Outer = Around;
  }
  return !isLambdaCallOperator(Outer) && !Outer->isConstexpr() &&
         !Outer->getDeclaredReturnType()->getContainedDeducedType() &&
         !isValue(Outer->getDeclaredReturnType()) &&
         Outer->getTemplateSpecializationKind() == TSK_ImplicitInstantiation;
}

const FunctionDecl &outermostFunction(const FunctionDecl &F) {
  const FunctionDecl *Outermost = &F;
  while (const auto *Around = dyn_cast_or_null<FunctionDecl>(
             Outermost->getParentFunctionOrMethod()))
    Outermost = Around;
  return *Outermost;
}

const CXXRecordDecl *classAround(const FunctionDecl &F) {
  return dyn_cast<CXXRecordDecl>(isa<CXXMethodDecl>(F) ? F.getParent()
                                                       : F.getLexicalParent());
}

/// Spells what tells the instantiations of a function apart: its class and its
/// template's arguments.
class KeyWriter {
public:
  KeyWriter(const FunctionDecl &Pattern, const Speller &Late) : Late(Late) {
    if (const CXXRecordDecl *Class = classAround(Pattern);
        Class && Class->isDependentContext() && Class->getIdentifier()) {
      HasClass = true;
      Own.emplace_back(Class->getName());
    }
    if (const FunctionTemplateDecl *Template =
            Pattern.getDescribedFunctionTemplate())
      for (const NamedDecl *Each : *Template->getTemplateParameters())
        add(*Each, Pattern);
  }

  /// As the template writes it. Empty if nothing would be dependent.
  Code inTemplate() const {
    return Own.empty() ? Code() : form::Key(commaSeparated(Own));
  }

  /// As a specialisation for `F` does. It has a parameter for each type that
  /// has no name.
  Code of(const FunctionDecl &F, std::vector<Code> &Parameters) const {
    std::vector<Code> Items;
    if (HasClass)
      Items.push_back(type(
          F.getASTContext().getTypeDeclType(cast<TypeDecl>(classAround(F))),
          Parameters));
    for (auto [Position, IsBare] : Arguments)
      Items.push_back(argument(F.getTemplateSpecializationArgs()->get(Position),
                               IsBare, Parameters));
    return form::Key(commaSeparated(Items));
  }

private:
  void add(const NamedDecl &Parameter, const FunctionDecl &Pattern) {
    const auto *Type = dyn_cast<TemplateTypeParmDecl>(&Parameter);
    const auto *Value = dyn_cast<NonTypeTemplateParmDecl>(&Parameter);
    Code Text;
    if (Type && Type->isImplicit()) {
      for (const ParmVarDecl *Each : Pattern.parameters())
        if (const auto *Invented = Each->getType()
                                       .getNonPackExpansionType()
                                       .getNonReferenceType()
                                       ->getAs<TemplateTypeParmType>();
            Invented && Invented->getDecl() == Type && Each->getIdentifier())
          Text = form::Bare(form::Decltype(Each->getName()));
    } else if (Type && Type->getIdentifier()) {
      Text = Type->getName();
    } else if (Value && Value->getIdentifier() &&
               Value->getType()
                   .getNonPackExpansionType()
                   ->isIntegralOrEnumerationType()) {
      Text = form::NumberKey(Value->getName());
    }
    if (Text.empty())
      return;
    Own.push_back(Parameter.isParameterPack() ? form::Key(form::Expand(Text))
                                              : Text);
    Arguments.emplace_back(Type ? Type->getIndex() : Value->getIndex(),
                           Parameter.isImplicit());
  }

  Code type(QualType T, std::vector<Code> &Parameters) const {
    if (std::optional<Code> Name = Late.type(T))
      return *Name;
    Code Any = "mn_any_" + Code::number(Parameters.size());
    Parameters.push_back(form::TypeParameter(Any));
    return Any;
  }

  Code argument(const TemplateArgument &Argument, bool IsBare,
                std::vector<Code> &Parameters) const {
    if (Argument.getKind() == TemplateArgument::Integral)
      return form::NumberKey(llvm::toString(Argument.getAsIntegral(), 10) +
                             (Argument.getAsIntegral().isSigned() ? "" : "u"));
    if (Argument.getKind() == TemplateArgument::Type) {
      QualType T = Argument.getAsType();
      return type(IsBare ? T.getNonReferenceType().getUnqualifiedType() : T,
                  Parameters);
    }
    std::vector<Code> Items;
    for (const TemplateArgument &Each : Argument.pack_elements())
      Items.push_back(argument(Each, IsBare, Parameters));
    return form::Key(commaSeparated(Items));
  }

  const Speller &Late;
  bool HasClass = false;
  std::vector<Code> Own;
  /// The position of each argument, and whether only its bare type counts.
  std::vector<std::pair<unsigned, bool>> Arguments;
};

std::string fingerprint(const Code &Text) {
  std::string Result;
  Text.forEachPiece([&](const Piece &P) {
    Result += (P.Node ? nameOf(P.Node->Is).str() : P.Spelling) + '\n';
  });
  return Result;
}

/// Whether `E` would give another answer at the end of the unit.
bool asksWhereItIs(const Expr *E) {
  return isa<SourceLocExpr>(E) ||
         llvm::any_of(evaluatedParts(E), asksWhereItIs);
}

} // namespace

std::optional<Code> Appendix::table(ArrayRef<Row> Rows) {
  KeyWriter Keys(outermostFunction(Pattern), Late);
  // What a module's interface has appended is already there for its importers.
  if (Keys.inTemplate().empty() || Result.Instantiations.empty() ||
      Lowered.Unit.Module.FirstImport.isValid())
    return std::nullopt;

  struct Specialization {
    Code Parameters, Key, Members;
  };
  std::map<std::string, Specialization> ByKey;
  for (const Row &Each : Rows) {
    const FunctionDecl &F = *Result.Instantiations[Each.Instantiation];
    if (!isInstantiatedLast(F))
      return std::nullopt;
    std::vector<Code> Parameters;
    Code Key = Keys.of(outermostFunction(F), Parameters);
    const Specialization &Listed =
        ByKey
            .try_emplace(
                fingerprint(Key),
                Specialization{commaSeparated(Parameters), Key, Each.Members})
            .first->second;
    if (fingerprint(Listed.Members) != fingerprint(Each.Members))
      return std::nullopt;
  }

  // Units that write other things must not share a class.
  std::string All;
  for (const auto &[Key, Each] : ByKey)
    All += Key + fingerprint(Each.Members);
  std::string Id = "0x" + llvm::utohexstr(llvm::xxh3_64bits(All), true);
  if (Lowered.Shared.Appended.insert(Id).second) {
    unsigned Last = Stream.size() - 1;
    Last -= Stream.is(Last, tok::eof);
    Code Text = TokenRange::at(Last);
    for (const auto &[Key, Each] : ByKey)
      Text += form::LateClass(Each.Parameters, form::LateName(Id, Each.Key),
                              Each.Members);
    rewrite(TokenRange::at(Last), Text);
  }
  if (KeyName.empty()) {
    KeyName = Result.Identifiers.fresh("instantiation");
    Result.Preamble.push_back({form::TypeAlias(KeyName, Keys.inTemplate())});
  }
  return form::LateName(Id, KeyName);
}

/// The elements of a pack share an instantiation, and their own types tell them
/// apart.
std::optional<Code> Appendix::typeFor(ArrayRef<const Evaluation *> Elements,
                                      Picker Wanted) const {
  QualType First = Wanted(*Elements[0]);
  auto Agree = [&](const Evaluation *A, const Evaluation *B) {
    return Wanted(*A).isNull() || Wanted(*B).isNull()
               ? Wanted(*A) == Wanted(*B)
               : Context.hasSameType(Wanted(*A), Wanted(*B));
  };
  if (llvm::all_of(Elements,
                   [&](auto *Each) { return Agree(Each, Elements[0]); }))
    return First.isNull() ? form::LateOtherwise() : Late.type(First);

  llvm::MapVector<QualType, const Evaluation *> BySource;
  for (const Evaluation *Each : Elements) {
    QualType Source =
        Context.getAdjustedParameterType(Each->Of->Written->getType())
            .getCanonicalType()
            .getUnqualifiedType();
    if (!Agree(BySource.try_emplace(Source, Each).first->second, Each) ||
        Each->Of->Is == Node::Kind::List)
      return std::nullopt;
  }
  std::vector<Code> Cases;
  for (auto [Source, Each] : BySource) {
    if (Wanted(*Each).isNull())
      continue;
    std::optional<Code> From = Late.type(Source), To = Late.type(Wanted(*Each));
    if (!From || !To)
      return std::nullopt;
    Cases.push_back(form::ConversionCase(*From, *To));
  }
  return form::ConvertedType(form::LateOtherwise(), form::LateOtherwise(),
                             commaSeparated(Cases));
}

std::optional<Code> Appendix::type(ArrayRef<Evaluation> All, Picker Wanted,
                                   const Code &Otherwise) {
  std::map<unsigned, SmallVector<const Evaluation *, 1>> ByInstantiation;
  for (const Evaluation &E : All)
    ByInstantiation[E.Instantiation].push_back(&E);
  std::vector<Row> Rows;
  for (const auto &[Number, Elements] : ByInstantiation) {
    std::optional<Code> Name = typeFor(Elements, Wanted);
    if (!Name)
      return std::nullopt;
    Rows.push_back({Number, form::LateTypeMember(*Name)});
  }
  std::optional<Code> Class = table(Rows);
  return Class ? std::optional(form::LateType(*Class, Otherwise))
               : std::nullopt;
}

std::optional<Code> Appendix::members(Arguments &Given) const {
  Code Text = form::LateCountMember(Code::number(Given.Defaults.size()));
  unsigned Held = 0;
  for (auto [Position, Default] : llvm::enumerate(Given.Defaults)) {
    // The argument outlives the function that gives it.
    const Expr *Value = evaluatedParts(Default)[0];
    const Expr *Bound = boundTemporary(Value);
    auto IsKept = [&](const Expr &E) {
      return &E == Bound || Given.Lasting.contains(&E);
    };
    SmallVector<const Expr *> Kept;
    auto Keep = [&](const Expr &E, const Code &From) -> std::optional<Code> {
      std::optional<Code> Type = Late.type(E.getType());
      if (!Type)
        return std::nullopt;
      Code Name = "mn_held_" + Code::number(Held++);
      Text += form::LateHeldMember(*Type, Name, From);
      Kept.push_back(&E);
      return form::HeldValue(Name);
    };
    auto IsWrittenOut = [&](const Expr &E) { return anyPartIs(&E, IsKept); };
    std::optional<Code> Type =
        Late.type(Context.getReferenceQualifiedType(Value));
    std::optional<Code> Argument = Late.expression(
        Value, {{}, nullptr, nullptr, IsWrittenOut, IsKept, Keep, true});
    if (!Type || !Argument || asksWhereItIs(Value))
      return std::nullopt;
    Text += form::LateArgumentMember(*Type, Code::number(Position), *Argument);
    for (const Expr *Each : Kept)
      Given.Lasting.erase(Each);
  }
  return Text;
}

std::optional<Code> Appendix::holder(MutableArrayRef<Arguments> All) {
  std::vector<Row> Rows;
  for (Arguments &Each : All) {
    std::optional<Code> Members = members(Each);
    if (!Members || !Each.Lasting.empty())
      return std::nullopt;
    Rows.push_back({Each.Instantiation, *Members});
  }
  return table(Rows);
}

} // namespace movenext
