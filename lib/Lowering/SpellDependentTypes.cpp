//===- SpellDependentTypes.cpp - One spelling for every instantiation
//----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A hidden temporary in a template may have another type in each
/// instantiation, declared long after the template. So it is spelled from what
/// the template can name:
///
///     generator<T> f() { co_yield 1; }    // a temporary T, for yield_value
///     mnx::argument<0, promise_type>
///
//===----------------------------------------------------------------------===//

#include "Spelling.h"
#include "movenext/Analysis/Objects.h"
#include "movenext/Frontend/Values.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace movenext {
namespace {

/// How far inside a known type the search goes.
constexpr unsigned MaxDepth = 3;

/// Whether two instantiations have these types from one local declaration.
bool isSameLocal(QualType A, QualType B) {
  const TagDecl *First = A->getAsTagDecl(), *Second = B->getAsTagDecl();
  return First && Second && First->getDeclContext()->isFunctionOrMethod() &&
         First->getLocation() == Second->getLocation();
}

/// Applies `Part` in each instantiation that matters. Fails if that fails in
/// any.
template <class F>
std::optional<InstantiatedTypes> partOf(const InstantiatedTypes &Whole,
                                        const InstantiatedTypes &Wanted,
                                        F Part) {
  InstantiatedTypes Result(Whole.size());
  for (auto [Instantiation, T] : llvm::enumerate(Whole)) {
    if (Wanted[Instantiation].isNull())
      continue;
    if (!T.isNull())
      Result[Instantiation] = Part(T);
    if (Result[Instantiation].isNull())
      return std::nullopt;
  }
  return Result;
}

const ClassTemplateSpecializationDecl *asSpecialization(QualType T) {
  return dyn_cast_or_null<ClassTemplateSpecializationDecl>(
      T->getAsCXXRecordDecl());
}

/// The arguments of a class template that takes only types.
SmallVector<QualType> typeArguments(QualType T) {
  SmallVector<QualType> Result;
  if (const auto *Class = asSpecialization(T))
    for (const TemplateArgument &Each : Class->getTemplateArgs().asArray())
      for (const TemplateArgument &Argument :
           Each.getKind() == TemplateArgument::Pack ? Each.getPackAsArray()
                                                    : ArrayRef(Each)) {
        if (Argument.getKind() != TemplateArgument::Type)
          return {};
        Result.push_back(Argument.getAsType());
      }
  return Result;
}

QualType argumentAt(QualType T, unsigned Position) {
  SmallVector<QualType> Arguments = typeArguments(T);
  return Position < Arguments.size() ? Arguments[Position] : QualType();
}

QualType memberType(QualType T, DeclarationName Name) {
  const CXXRecordDecl *Class = T->getAsCXXRecordDecl();
  if (!Class || !Class->hasDefinition())
    return {};
  for (const NamedDecl *Found : Class->lookup(Name))
    if (const auto *Member = dyn_cast<TypeDecl>(Found);
        Member && Member->getAccess() == AS_public)
      return Class->getASTContext().getTypeDeclType(Member);
  return {};
}

QualType firstWanted(const InstantiatedTypes &Types,
                     const InstantiatedTypes &Wanted) {
  auto First = llvm::find_if(Wanted, [](QualType T) { return !T.isNull(); });
  return Types[First - Wanted.begin()];
}

/// A value and its promise have other types in the output.
bool isOnlyInParse(QualType T) {
  const CXXRecordDecl *Class = T->getAsCXXRecordDecl();
  return Class && isInRuntime(*Class) && involvesValue(T);
}

/// The types that can be written in terms of `Outer`.
std::vector<KnownType> inside(const KnownType &Outer,
                              const InstantiatedTypes &Wanted, bool Members) {
  std::vector<KnownType> Result;
  auto Add = [&](const Code &Text, auto Part) {
    if (std::optional<InstantiatedTypes> Is = partOf(Outer.Is, Wanted, Part))
      Result.push_back({Text, std::move(*Is)});
  };
  QualType First = plainType(firstWanted(Outer.Is, Wanted));
  if (First.isNull() || isOnlyInParse(First))
    return Result;
  Code Bare = form::Bare(Outer.Text);
  Add(form::Pointee(Bare),
      [](QualType T) { return plainType(T)->getPointeeType(); });
  for (unsigned I = 0, Count = typeArguments(First).size(); I < Count; ++I)
    Add(form::ArgumentType(Code::number(I), Bare),
        [&](QualType T) { return argumentAt(plainType(T), I); });
  const CXXRecordDecl *Class = First->getAsCXXRecordDecl();
  if (Members && Class && Class->hasDefinition())
    for (const Decl *Each : Class->getDefinition()->decls())
      if (const auto *Member = dyn_cast<TypeDecl>(Each);
          Member && !Member->isImplicit() && Member->getIdentifier() &&
          !Member->getName().starts_with("_"))
        Add(form::MemberType(Bare, Member->getName()), [&](QualType T) {
          return memberType(plainType(T), Member->getDeclName());
        });
  return Result;
}

std::optional<Code> search(const InstantiatedTypes &Wanted,
                           std::vector<KnownType> Level) {
  for (unsigned Depth = 0; Depth <= MaxDepth; ++Depth) {
    std::vector<KnownType> Next;
    for (const KnownType &Known : Level) {
      if (llvm::all_of(llvm::zip(Wanted, Known.Is), [](auto Pair) {
            auto [Want, Is] = Pair;
            return Want.isNull() || plainType(Want) == plainType(Is);
          }))
        return form::Bare(Known.Text);
      if (Depth < MaxDepth)
        llvm::append_range(Next, inside(Known, Wanted, Depth == 0));
    }
    Level = std::move(Next);
  }
  return std::nullopt;
}

} // namespace

/// Spells `Template<A, B>` or `A *` from its parts.
std::optional<Code> Speller::compose(const InstantiatedTypes &Wanted,
                                     ArrayRef<KnownType> Known) const {
  QualType First = firstWanted(Wanted, Wanted);
  auto Spell = [&](auto Part) -> std::optional<Code> {
    std::optional<InstantiatedTypes> Parts = partOf(Wanted, Wanted, Part);
    return Parts ? type(*Parts, Known) : std::nullopt;
  };
  if (First->isPointerType()) {
    std::optional<Code> Target = Spell([](QualType T) {
      return T->isPointerType() ? T->getPointeeType() : QualType();
    });
    return Target ? std::optional(*Target + "*") : std::nullopt;
  }
  if (const auto *Array = dyn_cast<ConstantArrayType>(First)) {
    std::optional<Code> Element = Spell([&](QualType T) {
      const auto *Each = dyn_cast<ConstantArrayType>(T);
      return Each && Each->getZExtSize() == Array->getZExtSize()
                 ? Each->getElementType()
                 : QualType();
    });
    return Element
               ? std::optional(form::AsName(
                     *Element + "[" + Code::number(Array->getZExtSize()) + "]"))
               : std::nullopt;
  }
  if (const auto *Signature = First->getAs<FunctionProtoType>()) {
    unsigned Count = Signature->getNumParams();
    std::vector<Code> Parts;
    for (unsigned I = 0; I <= Count; ++I) {
      std::optional<Code> Part = Spell([&](QualType T) {
        const auto *Each = T->getAs<FunctionProtoType>();
        if (!Each || Each->getNumParams() != Count)
          return QualType();
        return I ? Each->getParamType(I - 1) : Each->getReturnType();
      });
      if (!Part)
        return std::nullopt;
      Parts.push_back(*Part);
    }
    return Parts[0] + "(" + commaSeparated(ArrayRef(Parts).drop_front()) + ")";
  }

  unsigned Count = typeArguments(First).size();
  if (Count == 0)
    return std::nullopt;
  const ClassTemplateDecl *Template =
      asSpecialization(First)->getSpecializedTemplate();
  std::optional<Code> Name = name(*Template);
  std::vector<Code> Arguments;
  for (unsigned I = 0; Name && I < Count; ++I) {
    std::optional<Code> Argument = Spell([&](QualType T) {
      return typeArguments(T).size() == Count &&
                     declaresSameEntity(
                         asSpecialization(T)->getSpecializedTemplate(),
                         Template)
                 ? argumentAt(T, I)
                 : QualType();
    });
    if (!Argument)
      return std::nullopt;
    Arguments.push_back(*Argument);
  }
  return Name ? std::optional(*Name + "<" + commaSeparated(Arguments) + ">")
              : std::nullopt;
}

std::optional<Code> Speller::type(const InstantiatedTypes &Wanted,
                                  ArrayRef<KnownType> Known) const {
  QualType First = firstWanted(Wanted, Wanted);
  auto Shape = [](QualType T) {
    return std::tuple(T->isLValueReferenceType(), T->isRValueReferenceType(),
                      T.getNonReferenceType().getCVRQualifiers());
  };
  bool AllSame = true;
  for (QualType T : Wanted) {
    if (T.isNull())
      continue;
    if (Shape(T) != Shape(First))
      return std::nullopt;
    AllSame &= plainType(T) == plainType(First) ||
               isSameLocal(plainType(T), plainType(First));
  }

  // In a template, a relative spelling may suit instantiations that are yet to
  // come.
  std::optional<Code> Name;
  if (Function.isDependentContext() || !type(First))
    Name = search(Wanted, Known.vec());
  if (!Name && AllSame)
    if (std::optional<Code> Plain = type(First))
      return Plain;
  if (!Name)
    if (std::optional<InstantiatedTypes> Bare =
            partOf(Wanted, Wanted, plainType))
      Name = compose(*Bare, Known);
  if (!Name)
    return std::nullopt;
  if (First.getNonReferenceType().isConstQualified())
    *Name += " const";
  if (First->isReferenceType())
    *Name += First->isLValueReferenceType() ? "&" : "&&";
  return Name;
}

} // namespace movenext
