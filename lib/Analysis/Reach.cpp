//===- Reach.cpp - What a type can point at, and contain ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A class of the standard library is judged by its template arguments, since
/// its members differ between libraries.
///
//===----------------------------------------------------------------------===//

#include "Reach.h"
#include "movenext/Analysis/Objects.h"
#include "movenext/Frontend/Values.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace movenext {
namespace {

using TypeSet = llvm::SmallPtrSet<const Type *, 16>;

const Type *bare(QualType T) {
  return T.getCanonicalType()
      ->getBaseElementTypeUnsafe()
      ->getCanonicalTypeUnqualified()
      .getTypePtr();
}

bool isNamed(const CXXRecordDecl &Class,
             std::initializer_list<StringRef> Names) {
  return Class.getIdentifier() && llvm::is_contained(Names, Class.getName());
}

void addTypes(ArrayRef<TemplateArgument> Arguments,
              SmallVectorImpl<QualType> &Into) {
  for (const TemplateArgument &Each : Arguments)
    if (Each.getKind() == TemplateArgument::Pack)
      addTypes(Each.getPackAsArray(), Into);
    else if (Each.getKind() == TemplateArgument::Type)
      Into.push_back(Each.getAsType());
}

SmallVector<QualType> argumentsOf(const CXXRecordDecl *Class) {
  SmallVector<QualType> Result;
  if (const auto *Made =
          dyn_cast_or_null<ClassTemplateSpecializationDecl>(Class))
    addTypes(Made->getTemplateArgs().asArray(), Result);
  // Its second only tells the iterators of different containers apart.
  if (Class && isNamed(*Class, {"__normal_iterator"}))
    Result.truncate(1);
  // What std::bind gives lists its parts as a signature does.
  if (const auto *Listed = Result.empty()
                               ? nullptr
                               : Result.back()->getAs<FunctionProtoType>()) {
    Result.back() = Listed->getReturnType();
    llvm::append_range(Result, Listed->param_types());
  }
  return Result;
}

SmallVector<QualType> partsOf(const CXXRecordDecl &Class) {
  SmallVector<QualType> Result;
  for (const CXXBaseSpecifier &Base : Class.bases())
    Result.push_back(Base.getType());
  for (const FieldDecl *Field : Class.fields())
    Result.push_back(Field->getType());
  return Result;
}

bool hasPointer(QualType T) {
  const CXXRecordDecl *Class = bare(T)->getAsCXXRecordDecl();
  return Class ? Class->hasDefinition() &&
                     llvm::any_of(partsOf(*Class), hasPointer)
               : !bare(T)->getPointeeType().isNull();
}

/// What a class is to the objects that its template arguments or members name.
enum class Kind : std::uint8_t {
  Members, ///< It is the sum of its members.
  Owner,   ///< A container, a tuple or the like.
  View,    ///< An iterator, a span, a lock.
  Closed,  ///< It leads to nothing of the user's.
  Erased,  ///< Its type does not tell.
};

Kind kindOf(const CXXRecordDecl &Class) {
  if (!Class.hasDefinition())
    return isStandard(Class) ? Kind::Closed : Kind::Erased;
  if (Class.hasMemberName(&Class.getASTContext().Idents.get("promise_type")))
    return Kind::Erased;
  if (isInRuntime(Class))
    return isNamed(Class, {"Joined", "Raced"}) ? Kind::Owner
           : isPartOfValue(&Class)             ? Kind::Erased
                                               : Kind::Members;
  if (!isStandard(Class))
    return Kind::Members;
  if (isNamed(Class,
              {"any", "coroutine_handle", "copyable_function", "function",
               "function_ref", "future", "jthread", "move_only_function",
               "packaged_task", "reference", "shared_future", "thread"}))
    return Kind::Erased;
  if (isNamed(Class, {"error_code", "error_condition", "source_location"}))
    return Kind::Closed;
  if (isNamed(Class,
              {"array", "expected", "optional", "pair", "tuple", "variant"}))
    return Kind::Owner;
  // Copies of a shared_ptr lead to the same object, which outlives each.
  bool Borrows =
      Class.hasTrivialDestructor() ||
              isNamed(Class, {"_Iterator", "__iterator"})
          ? llvm::any_of(partsOf(Class), hasPointer)
          : isNamed(Class,
                    {"lock_guard", "match_results", "scoped_lock",
                     "shared_lock", "shared_ptr", "unique_lock", "weak_ptr"});
  return !Borrows                      ? Kind::Owner
         : argumentsOf(&Class).empty() ? Kind::Erased
                                       : Kind::View;
}

class Collector {
public:
  void addReferent(QualType T) {
    const Type *Target = bare(T);
    if (Target->isVoidType() || Target->isStdByteType() ||
        Target->isSpecificBuiltinType(BuiltinType::UChar))
      Found.Any = true;
    else if (!Target->isFunctionType())
      Found.Types.insert(Target);
  }

  void add(QualType T) {
    const Type *Own = bare(T);
    if (!Seen.insert(Own).second)
      return;
    if (Own->isPointerType() || Own->isReferenceType())
      return addReferent(Own->getPointeeType());
    const CXXRecordDecl *Class = Own->getAsCXXRecordDecl();
    if (!Class)
      return;
    Kind Is = kindOf(*Class);
    Found.Any |= Is == Kind::Erased;
    if (Is == Kind::Members)
      for (QualType Part : partsOf(*Class))
        add(Part);
    if (Is == Kind::Owner || Is == Kind::View)
      for (QualType Argument : argumentsOf(Class))
        Is == Kind::View ? addViewed(Argument) : add(Argument);
  }

  Pointees Found;

private:
  void addViewed(QualType T) {
    add(T);
    addReferent(T.getNonReferenceType());
    for (QualType Argument : argumentsOf(bare(T)->getAsCXXRecordDecl()))
      addViewed(Argument);
  }

  TypeSet Seen;
};

bool isIn(const Pointees &Wanted, QualType Whole, TypeSet &Seen) {
  const Type *Own = bare(Whole);
  if (!Seen.insert(Own).second)
    return false;
  const CXXRecordDecl *Class = Own->getAsCXXRecordDecl();
  if (!Class || !Class->hasDefinition())
    return Wanted.Types.contains(Own);
  if (llvm::any_of(Wanted.Types, [&](const Type *Each) {
        const CXXRecordDecl *Other = Each->getAsCXXRecordDecl();
        return Each == Own ||
               (Other && Other->hasDefinition() &&
                (Other->isDerivedFrom(Class) || Class->isDerivedFrom(Other)));
      }))
    return true;
  Kind Is = kindOf(*Class);
  auto Holds = [&](QualType Part) {
    // A class that copies itself may own what its pointers lead to.
    return isIn(Wanted, Part, Seen) ||
           (Is == Kind::Members && Part->isPointerType() &&
            copiesItself(Class) && isIn(Wanted, Part->getPointeeType(), Seen));
  };
  // A machine that gives out more than its result cannot be copied itself.
  if (isPartOfValue(Class))
    return llvm::any_of(argumentsOf(Class), Holds);
  return (Is == Kind::Erased && !Class->hasTrivialDestructor()) ||
         (Is == Kind::Members && llvm::any_of(partsOf(*Class), Holds)) ||
         (Is == Kind::Owner && llvm::any_of(argumentsOf(Class), Holds));
}

bool borrows(QualType Made, QualType Source, TypeSet &Seen) {
  const Type *Own = bare(Made);
  if (Own == bare(Source) || !Seen.insert(Own).second)
    return false;
  const CXXRecordDecl *Class = Own->getAsCXXRecordDecl();
  bool MayRefer = pointeesOf(Made).mayBeIn(Source);
  if (!Class || !MayRefer)
    return MayRefer && (Own->isReferenceType() || Source->isArrayType());
  auto Borrows = [&](QualType Part) { return borrows(Part, Source, Seen); };
  switch (kindOf(*Class)) {
  case Kind::Owner:
    return llvm::any_of(argumentsOf(Class), Borrows);
  case Kind::Members:
    if (Class->isAggregate())
      return llvm::any_of(partsOf(*Class), Borrows);
    return Class->hasInheritedConstructor() ||
           llvm::any_of(Class->decls(), [&](const Decl *Each) {
             const auto *Maker =
                 dyn_cast_or_null<CXXConstructorDecl>(Each->getAsFunction());
             return Maker && !Maker->isCopyOrMoveConstructor() &&
                    (Maker != Each ||
                     llvm::any_of(Maker->parameters(), [&](auto *Parameter) {
                       return Borrows(Parameter->getType());
                     }));
           });
  case Kind::View:
    return !isNamed(*Class, {"shared_ptr", "weak_ptr"});
  default:
    return false;
  }
}

} // namespace

bool mayBorrow(QualType Made, QualType Source) {
  TypeSet Seen;
  return borrows(Made, Source, Seen);
}

bool Pointees::mayBeIn(QualType Whole) const {
  TypeSet Seen;
  return Any || (!Types.empty() && isIn(*this, Whole, Seen));
}

Pointees pointeesOf(QualType T) {
  Collector All;
  All.add(T);
  return All.Found;
}

Pointees assignedThrough(QualType T) {
  Collector All;
  for (QualType Argument : argumentsOf(T->getAsCXXRecordDecl()))
    if (Argument->isReferenceType())
      All.add(Argument.getNonReferenceType());
  return All.Found;
}

Pointees referentsOf(QualType T) { return {false, {bare(T)}}; }

SmallVector<QualType> elementsOf(QualType T) {
  SmallVector<QualType> Result;
  const CXXRecordDecl *Class = bare(T)->getAsCXXRecordDecl();
  if (!Class || !isStandard(*Class) || kindOf(*Class) != Kind::Owner)
    return Result;
  for (QualType Argument : argumentsOf(Class))
    if (const CXXRecordDecl *Held = Argument->getAsCXXRecordDecl();
        Held && Held->hasDefinition() && !isStandard(*Held))
      Result.push_back(Argument);
    else
      Result.append(elementsOf(Argument));
  return Result;
}

bool copiesItself(const CXXRecordDecl *Class) {
  return Class && Class->hasDefinition() && !isStandard(*Class) &&
         !isInRuntime(*Class) &&
         llvm::any_of(Class->ctors(), [](const CXXConstructorDecl *Each) {
           return Each->isCopyConstructor() && Each->isUserProvided();
         });
}

} // namespace movenext
