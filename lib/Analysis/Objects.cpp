//===- Objects.cpp - What a program can tell of an object -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "movenext/Analysis/Objects.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace movenext {

bool isStandard(const Decl &D) {
  for (const DeclContext *In = D.getDeclContext(); In; In = In->getParent())
    if (const auto *Space = dyn_cast<NamespaceDecl>(In))
      if (Space->isStdNamespace() || Space->getName() == "__gnu_cxx")
        return true;
  return false;
}

QualType plainType(QualType T) {
  return T.isNull()
             ? T
             : T.getNonReferenceType().getCanonicalType().getUnqualifiedType();
}

static const CXXRecordDecl *classOf(QualType T) {
  const CXXRecordDecl *Class =
      T->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  return Class ? Class->getDefinition() : nullptr;
}

static bool anyPart(const CXXRecordDecl &Class,
                    llvm::function_ref<bool(QualType)> Test) {
  return llvm::any_of(Class.bases(),
                      [&](auto &Base) { return Test(Base.getType()); }) ||
         llvm::any_of(Class.fields(),
                      [&](auto *Field) { return Test(Field->getType()); });
}

static bool anyTypeArgument(ArrayRef<TemplateArgument> Arguments,
                            llvm::function_ref<bool(QualType)> Test) {
  return llvm::any_of(Arguments, [&](const TemplateArgument &Each) {
    return Each.getKind() == TemplateArgument::Pack
               ? anyTypeArgument(Each.getPackAsArray(), Test)
               : Each.getKind() == TemplateArgument::Type &&
                     Test(Each.getAsType());
  });
}

static bool anyTypeArgument(const CXXRecordDecl &Class,
                            llvm::function_ref<bool(QualType)> Test) {
  const auto *Made = dyn_cast<ClassTemplateSpecializationDecl>(&Class);
  return Made && anyTypeArgument(Made->getTemplateArgs().asArray(), Test);
}

bool cannotMove(QualType T) {
  const CXXRecordDecl *Class = classOf(T);
  if (!Class || Class->hasSimpleMoveConstructor() ||
      (Class->hasSimpleCopyConstructor() &&
       !Class->hasUserDeclaredMoveConstructor()))
    return false;
  auto IsCallable = [](const CXXConstructorDecl *Each) {
    return !Each->isDeleted() && Each->getAccess() == AS_public;
  };
  // Overload resolution prefers any move to a copy, but for an explicit one and
  // a defaulted one that is deleted.
  return llvm::any_of(Class->ctors(),
                      [&](const CXXConstructorDecl *Each) {
                        return Each->isMoveConstructor() && !IsCallable(Each) &&
                               !(Each->isDefaulted() && Each->isDeleted());
                      }) ||
         llvm::none_of(Class->ctors(), [&](const CXXConstructorDecl *Each) {
           return Each->isCopyOrMoveConstructor() && IsCallable(Each) &&
                  !Each->isExplicit();
         });
}

bool needsCopyInitialization(QualType T) {
  return cannotMove(T) && !classOf(T)->getVisibleConversionFunctions().empty();
}

static bool hasOwnDestructor(const CXXRecordDecl &Class) {
  return Class.getDestructor() && Class.getDestructor()->isUserProvided();
}

static bool hasOwnMove(const CXXRecordDecl &Class) {
  return llvm::any_of(Class.ctors(), [&](const CXXConstructorDecl *Each) {
    return Each->isUserProvided() &&
           (Class.hasMoveConstructor() ? Each->isMoveConstructor()
                                       : Each->isCopyConstructor());
  });
}

bool moveRunsUsersCode(QualType T) {
  const CXXRecordDecl *Class = classOf(T);
  return Class && ((!isStandard(*Class) &&
                    (hasOwnMove(*Class) || hasOwnDestructor(*Class))) ||
                   anyPart(*Class, moveRunsUsersCode));
}

/// A class may hold a container of its own kind, so `Seen` ends the search.
static bool endRunsUsersCode(QualType T,
                             llvm::DenseSet<const CXXRecordDecl *> &Seen) {
  const CXXRecordDecl *Class = classOf(T);
  if (!Class || Class->hasTrivialDestructor() || !Seen.insert(Class).second)
    return false;
  auto Runs = [&](QualType Part) { return endRunsUsersCode(Part, Seen); };
  if (!isStandard(*Class))
    return hasOwnDestructor(*Class) || Class->isPolymorphic() ||
           anyPart(*Class, Runs);
  // These destroy objects whose types they do not name.
  return (Class->getIdentifier() &&
          llvm::is_contained({"any", "exception_ptr", "function", "shared_ptr",
                              "move_only_function", "packaged_task",
                              "lock_guard", "scoped_lock", "unique_lock",
                              "shared_lock", "future", "promise", "jthread"},
                             Class->getName())) ||
         anyTypeArgument(*Class, Runs);
}

bool endRunsUsersCode(QualType T) {
  llvm::DenseSet<const CXXRecordDecl *> Seen;
  return endRunsUsersCode(T, Seen);
}

bool outlivesDiscard(QualType T) {
  const CXXRecordDecl *Class = classOf(T);
  return Class &&
         (T.isDestructedType() || (!Class->isEmpty() && !isStandard(*Class)));
}

bool isSelfContained(QualType T) {
  const CXXRecordDecl *Class = classOf(T);
  if (!Class) {
    const Type *Element = T->getBaseElementTypeUnsafe();
    return Element->isArithmeticType() || Element->isEnumeralType();
  }
  auto Refers = [](QualType Part) { return !isSelfContained(Part); };
  if (Class->isEmpty() || !isStandard(*Class) || Class->hasTrivialDestructor())
    return !anyPart(*Class, Refers);
  // A standard class with a destructor owns what its pointers lead to.
  return !endRunsUsersCode(T) && !anyTypeArgument(*Class, [](QualType Each) {
    const CXXRecordDecl *Held = classOf(Each);
    return (Held && !Held->isEmpty() && !isStandard(*Held)) ||
           !isSelfContained(Each);
  });
}

bool isPacked(const FieldDecl &Field) {
  return Field.hasAttr<PackedAttr>() ||
         Field.getParent()->hasAttr<PackedAttr>();
}

} // namespace movenext
