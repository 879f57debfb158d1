//===- Shapes.cpp - Telling instantiations apart --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A template cannot always name the types that it is given, so it knows them
/// by the numbers of <mn/lowered/shapes.h>. This works out the same numbers.
///
//===----------------------------------------------------------------------===//

#include "Shapes.h"
#include "movenext/Frontend/Values.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace movenext {
namespace {

using Number = std::optional<std::uint64_t>;

/// mnx::shape_of, or nothing if the parse cannot tell it.
Number shapeOf(QualType T, const ASTContext &Context) {
  if (T->isReferenceType())
    return 0;
  if (involvesValue(T) || T->isIncompleteType() || T->isFunctionType())
    return std::nullopt;
  TypeInfoChars Laid = Context.getTypeInfoInChars(T.getCanonicalType());
  return (Laid.Width + Laid.Align / 2).getQuantity() * 16 +
         (T->isPointerType() ? 8 : 0) + (T->isRecordType() ? 4 : 0) +
         (T->isAggregateType() ? 2 : 0) + bool(T.isDestructedType());
}

std::uint32_t mixed(std::uint32_t Hash, std::uint32_t More) {
  return (Hash ^ More) * 16777619 + 1;
}

/// mnx::hash_of_name.
std::uint32_t hashOfName(const TagDecl &Tag) {
  const NamedDecl *Named = Tag.getTypedefNameForAnonDecl();
  for (const auto *Preferred : Tag.specific_attrs<PreferredNameAttr>())
    if (const auto *Alias = Preferred->getTypedefType()->getAs<TypedefType>();
        Alias && declaresSameEntity(Alias->getAsTagDecl(), &Tag))
      Named = Alias->getDecl();
  std::uint32_t Hash = 0;
  if (Named || Tag.getIdentifier())
    for (char Each : llvm::reverse((Named ? *Named : Tag).getName()))
      Hash = mixed(Hash, static_cast<unsigned char>(Each));
  return Hash;
}

QualType firstArgumentOf(QualType Made) {
  return cast<ClassTemplateSpecializationDecl>(Made->getAsCXXRecordDecl())
      ->getTemplateArgs()[0]
      .getAsType();
}

ArrayRef<TemplateArgument> elementsOf(const TemplateArgument &Given) {
  return Given.getKind() == TemplateArgument::Pack ? Given.getPackAsArray()
                                                   : ArrayRef(Given);
}

std::uint32_t outlineOf(QualType T, const ASTContext &Context);

/// mnx::outline.
std::uint32_t unqualifiedOutlineOf(QualType T, const ASTContext &Context) {
  if (T->isPointerType() || T->isReferenceType())
    return mixed(1 + T->isReferenceType() + T->isRValueReferenceType(),
                 outlineOf(T->getPointeeType(), Context));
  if (const auto *Array = Context.getAsConstantArrayType(T))
    return mixed(
        mixed(4,
              outlineOf(Array->getElementType().getUnqualifiedType(), Context)),
        Array->getZExtSize());
  const TagDecl *Tag = T->getAsTagDecl();
  if (!Tag)
    return T->isIntegerType() || T->isRealFloatingType()
               ? mixed(mixed(Context.getTypeSizeInChars(T).getQuantity(),
                             T->isRealFloatingType()),
                       !T->isUnsignedIntegerType())
               : 0;
  if (isValue(T))
    return mixed(mixed(6, isSequence(T)),
                 outlineOf(firstArgumentOf(T), Context));
  // What join and race give.
  if (isInRuntime(*Tag) && Tag->getName() == "machine_value")
    return mixed(mixed(6, false),
                 outlineOf(firstArgumentOf(firstArgumentOf(firstArgumentOf(T))),
                           Context));
  std::uint32_t Hash = hashOfName(*Tag), Whole = Hash;
  if (const auto *Made = dyn_cast<ClassTemplateSpecializationDecl>(Tag))
    for (const TemplateArgument &Given : Made->getTemplateArgs().asArray())
      for (const TemplateArgument &Each : elementsOf(Given)) {
        if (Each.getKind() != TemplateArgument::Type)
          return Hash;
        Whole = mixed(Whole, outlineOf(Each.getAsType(), Context));
      }
  return Whole;
}

/// mnx::outline_of.
std::uint32_t outlineOf(QualType T, const ASTContext &Context) {
  return mixed(unqualifiedOutlineOf(T.getCanonicalType(), Context),
               T.isConstQualified());
}

/// The parameters of the templates around `Pattern`, from the outermost.
SmallVector<const TemplateParameterList *>
parametersAround(const FunctionDecl &Pattern) {
  std::map<unsigned, const TemplateParameterList *> ByDepth;
  auto Add = [&](const TemplateParameterList *List) {
    if (List && !List->empty())
      ByDepth.try_emplace(List->getDepth(), List);
  };
  auto AddOuter = [&](const auto *OutOfLine) {
    for (unsigned I = 0;
         OutOfLine && I < OutOfLine->getNumTemplateParameterLists(); ++I)
      Add(OutOfLine->getTemplateParameterList(I));
  };
  for (const DeclContext *In = &Pattern; In; In = In->getLexicalParent()) {
    Add(cast<Decl>(In)->getDescribedTemplateParams());
    AddOuter(dyn_cast<FunctionDecl>(In));
    AddOuter(dyn_cast<TagDecl>(In));
  }
  return llvm::to_vector(llvm::make_second_range(ByDepth));
}

/// The same of an instantiation's arguments.
SmallVector<const TemplateArgumentList *>
argumentsAround(const FunctionDecl &F) {
  SmallVector<const TemplateArgumentList *> Lists;
  for (const DeclContext *In = &F; In;
       In = cast<Decl>(In)->getFriendObjectKind() ? In->getLexicalParent()
                                                  : In->getParent())
    if (const auto *Function = dyn_cast<FunctionDecl>(In);
        Function && Function->getPrimaryTemplate() &&
        Function->isTemplateInstantiation())
      Lists.push_back(Function->getTemplateSpecializationArgs());
    else if (const auto *Class = dyn_cast<ClassTemplateSpecializationDecl>(In);
             Class && !Class->isExplicitSpecialization())
      Lists.push_back(&Class->getTemplateInstantiationArgs());
  std::reverse(Lists.begin(), Lists.end());
  return Lists;
}

/// An instantiation may have its parameters from any declaration.
bool isMadeFrom(const ParmVarDecl &Made, const ParmVarDecl &Written) {
  return llvm::any_of(cast<FunctionDecl>(Written.getDeclContext())->redecls(),
                      [&](const FunctionDecl *Each) {
                        return Each->getParamDecl(
                                       Written.getFunctionScopeIndex())
                                   ->getLocation() == Made.getLocation();
                      });
}

/// A template's parameter that the body can name, and its arguments.
struct Parameter {
  const NamedDecl *Declared;
  SmallVector<TemplateArgument> Is = {};
};

std::vector<Parameter>
templateParameters(const FunctionDecl &Pattern,
                   ArrayRef<const FunctionDecl *> Instantiations) {
  SmallVector<const TemplateParameterList *> Lists = parametersAround(Pattern);
  std::vector<Parameter> All;
  for (const TemplateParameterList *List : Lists)
    for (const NamedDecl *Each : *List)
      All.push_back({Each});
  for (const FunctionDecl *F : Instantiations) {
    SmallVector<TemplateArgument> Given;
    for (const TemplateArgumentList *List : argumentsAround(*F))
      llvm::append_range(Given, List->asArray());
    if (Given.size() != All.size())
      return {};
    for (auto [Each, Argument] : llvm::zip_equal(All, Given))
      Each.Is.push_back(Argument);
  }
  llvm::erase_if(All, [](const Parameter &Each) {
    return !Each.Declared->getIdentifier() || Each.Declared->isImplicit();
  });
  return All;
}

/// Something that the body can name, and what it is in each instantiation.
struct Feature {
  Code Name;
  SmallVector<TemplateArgument> Is = {};
};

class Features : Part {
public:
  explicit Features(Subject &Lowered) : Part(Lowered) {}

  std::vector<Feature> list() && {
    for (const Slot &Each : Result.Slots)
      addVariable(Each);
    for (Parameter &Each : templateParameters(Pattern, Result.Instantiations))
      All.push_back({Each.Declared->getName(), std::move(Each.Is)});
    return std::move(All);
  }

private:
  QualType typeIn(const Slot &Variable, unsigned Instantiation) const {
    if (const auto *Parameter = dyn_cast<ParmVarDecl>(Variable.Declaration)) {
      for (const ParmVarDecl *Each :
           Result.Instantiations[Instantiation]->parameters())
        if (isMadeFrom(*Each, *Parameter))
          return Each->getType();
    } else {
      for (auto Each : Known.variablesAt(Variable.Token))
        if (Each.Instantiation == Instantiation)
          return Each.Found->getType();
    }
    return {};
  }

  void addVariable(const Slot &S) {
    if (!S.Declaration || (!S.inFrame() && S.Is != Slot::Role::Parameter) ||
        S.IsPack || S.IsCapture || S.Variable.empty() ||
        llvm::any_of(Result.Discardables, [&](const Discardable &Branch) {
          return Branch.Arm.contains(S.Token);
        }))
      return;
    All.push_back({Build.typeOf(S)});
    for (unsigned Each = 0; Each < Result.Instantiations.size(); ++Each) {
      QualType T = typeIn(S, Each);
      All.back().Is.push_back(T.isNull() ? TemplateArgument() : T);
    }
  }

  std::vector<Feature> All;
};

} // namespace

Code differsFrom(Subject &Lowered, unsigned One,
                 const std::set<unsigned> &Others) {
  std::vector<Feature> All = Features(Lowered).list();
  auto Tell = [&](TemplateArgument::ArgKind Kind, auto Measure, auto Test) {
    for (const Feature &Each : All) {
      auto In = [&](unsigned Instantiation) -> Number {
        const TemplateArgument &Is = Each.Is[Instantiation];
        return Is.getKind() == Kind ? Number(Measure(Is)) : std::nullopt;
      };
      if (In(One) && llvm::all_of(Others, [&](unsigned Other) {
            return In(Other) && In(Other) != In(One);
          }))
        return Test(Each.Name, Code::number(*In(One)));
    }
    return Code();
  };

  // Compilers agree best on the first of these.
  Code Test = Tell(
      TemplateArgument::Integral,
      [](const TemplateArgument &Is) {
        return Is.getAsIntegral().extOrTrunc(32).getZExtValue();
      },
      [](const Code &Name, const Code &Own) {
        return form::HasOtherValue(Name, Own);
      });
  if (Test.empty())
    Test = Tell(
        TemplateArgument::Type,
        [&](const TemplateArgument &Is) {
          return shapeOf(Is.getAsType(), Lowered.Unit.Context);
        },
        [](const Code &Name, const Code &Own) {
          return form::HasOtherShape(Name, Own);
        });
  if (Test.empty())
    Test = Tell(
        TemplateArgument::Type,
        [&](const TemplateArgument &Is) {
          return outlineOf(Is.getAsType(), Lowered.Unit.Context);
        },
        [](const Code &Name, const Code &Own) {
          return form::HasOtherOutline(Name, Own);
        });
  return Test;
}

Identities identitiesOf(const WrittenCoroutine &Written, const Code &Value) {
  const ASTContext &Context = Written.Pattern->getASTContext();
  Identities Result{{}, {Written.Instantiations.size(), Identities::Entry()}};
  auto Add = [&](Identities::Entry &To, const TemplateArgument &Is) {
    Number Shape;
    if (Is.getKind() == TemplateArgument::Type) {
      To.Outlines = mixed(To.Outlines, outlineOf(Is.getAsType(), Context));
      Shape = shapeOf(Is.getAsType(), Context);
    } else {
      To.Outlines = mixed(
          To.Outlines,
          mixed(mixed(5, Is.getAsIntegral().extOrTrunc(32).getZExtValue()), 0));
      Shape = 1;
    }
    To.Shapes = To.Shapes && Shape ? std::optional(mixed(*To.Shapes, *Shape))
                                   : std::nullopt;
  };

  std::vector<Code> Types;
  for (const auto &[Declared, Is] :
       templateParameters(*Written.Pattern, Written.Instantiations)) {
    bool IsType = isa<TemplateTypeParmDecl>(Declared);
    bool IsValue = isa<NonTypeTemplateParmDecl>(Declared);
    if (!IsType &&
        !(IsValue && llvm::all_of(Is, [](const auto &Given) {
            return llvm::all_of(elementsOf(Given), [](const auto &Each) {
              return Each.getKind() == TemplateArgument::Integral;
            });
          })))
      continue;
    Code Type = IsType ? Code(Declared->getName())
                       : form::NumberKey(Declared->getName());
    Types.push_back(Declared->isParameterPack() ? form::Expand(Type) : Type);
    for (auto [To, Given] : llvm::zip_equal(Result.Entries, Is))
      for (const TemplateArgument &Each : elementsOf(Given))
        Add(To, Each);
  }
  // These stand in for a template's parameters that have no names.
  for (const ParmVarDecl *Declared : Written.Pattern->parameters()) {
    if (!Declared->getIdentifier() || !Declared->getType()->isDependentType())
      continue;
    Code Type = "std::remove_cv_t<" + form::Decltype(Declared->getName()) + ">";
    Types.push_back(Declared->isParameterPack() ? form::Expand(Type) : Type);
    for (auto [To, F] : llvm::zip_equal(Result.Entries, Written.Instantiations))
      for (const ParmVarDecl *Each : F->parameters())
        if (isMadeFrom(*Each, *Declared))
          Add(To, Each->getType().getUnqualifiedType());
  }
  // Closures may differ in nothing but what they make of the result.
  if (!Value.empty()) {
    Types.push_back(form::MemberType(form::AsName(Value), "value_type"));
    for (auto [To, F] : llvm::zip_equal(Result.Entries, Written.Instantiations))
      Add(To, firstArgumentOf(F->getReturnType()));
  }
  Result.Types = commaSeparated(Types);
  return Result;
}

} // namespace movenext
