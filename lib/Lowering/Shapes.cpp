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

/// mnx::outline_of.
std::uint32_t outlineOf(QualType T) {
  if (T->isPointerType() || T->isReferenceType())
    return mixed(1 + T->isReferenceType(), outlineOf(T->getPointeeType()));
  const CXXRecordDecl *Class = T->getAsCXXRecordDecl();
  if (!Class || isValue(T))
    return 0;
  std::uint32_t Hash = 0;
  if (Class->getIdentifier())
    for (char Each : llvm::reverse(Class->getName()))
      Hash = mixed(Hash, static_cast<unsigned char>(Each));
  const auto *Made = dyn_cast<ClassTemplateSpecializationDecl>(Class);
  if (!Made)
    return Hash;
  std::uint32_t Whole = Hash;
  for (const TemplateArgument &Given : Made->getTemplateArgs().asArray())
    for (const TemplateArgument &Each :
         Given.getKind() == TemplateArgument::Pack ? Given.getPackAsArray()
                                                   : ArrayRef(Given)) {
      if (Each.getKind() != TemplateArgument::Type)
        return Hash;
      Whole = mixed(Whole, outlineOf(Each.getAsType()));
    }
  return Whole;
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
    if (const auto *Template = Pattern.getDescribedFunctionTemplate())
      addParameters(*Template, [](const FunctionDecl &F) {
        return F.getTemplateSpecializationArgs();
      });
    if (const auto *Class = dyn_cast<CXXRecordDecl>(Pattern.getLexicalParent());
        Class && Class == Pattern.getParent() &&
        Class->getDescribedClassTemplate())
      addParameters(
          *Class->getDescribedClassTemplate(), [](const FunctionDecl &F) {
            const auto *Made =
                dyn_cast<ClassTemplateSpecializationDecl>(F.getParent());
            return Made ? &Made->getTemplateArgs() : nullptr;
          });
    return std::move(All);
  }

private:
  QualType typeIn(const Slot &Variable, unsigned Instantiation) const {
    if (const auto *Parameter = dyn_cast<ParmVarDecl>(Variable.Declaration)) {
      for (const ParmVarDecl *Each :
           Result.Instantiations[Instantiation]->parameters())
        if (Each->getLocation() == Parameter->getLocation())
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

  template <class Arguments>
  void addParameters(const TemplateDecl &Template, Arguments ArgumentsOf) {
    for (auto [Position, Parameter] :
         llvm::enumerate(*Template.getTemplateParameters())) {
      if (!Parameter->getIdentifier() || Parameter->isImplicit())
        continue;
      All.push_back({Parameter->getName()});
      for (const FunctionDecl *Each : Result.Instantiations) {
        const TemplateArgumentList *Given = ArgumentsOf(*Each);
        All.back().Is.push_back(Given ? Given->get(Position)
                                      : TemplateArgument());
      }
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
        [](const TemplateArgument &Is) {
          return involvesValue(Is.getAsType())
                     ? std::nullopt
                     : Number(outlineOf(Is.getAsType()));
        },
        [](const Code &Name, const Code &Own) {
          return form::HasOtherOutline(Name, Own);
        });
  return Test;
}

} // namespace movenext
