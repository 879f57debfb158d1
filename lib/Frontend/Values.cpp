//===- Values.cpp - Functions that return their own struct ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "movenext/Frontend/Values.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace movenext {

bool isInRuntime(const Decl &D) {
  const NamespaceDecl *Outermost = nullptr;
  for (const DeclContext *In = D.getDeclContext(); In; In = In->getParent())
    if (const auto *Space = dyn_cast<NamespaceDecl>(In))
      Outermost = Space;
  return Outermost &&
         (Outermost->getName() == "mn" || Outermost->getName() == "mnx");
}

bool isRuntime(const NamedDecl *D, StringRef Name) {
  return D && D->getIdentifier() && D->getName() == Name &&
         D->getDeclContext()->isNamespace() &&
         D->getDeclContext()->getParent()->isTranslationUnit() &&
         isInRuntime(*D);
}

bool isLibraryNamespace(const Decl *D) {
  const auto *Space = dyn_cast_or_null<NamespaceDecl>(D);
  return Space && (Space->isStdNamespace() || Space->getName() == "mnx" ||
                   (Space->getName() == "mn" &&
                    D->getASTContext().getSourceManager().isInSystemHeader(
                        Space->getLocation())));
}

bool declaresValues(ASTContext &Context) {
  const auto *Runtime = Context.getTranslationUnitDecl()
                            ->lookup(&Context.Idents.get("mn"))
                            .find_first<NamespaceDecl>();
  return Runtime && !Runtime->lookup(&Context.Idents.get("Machine")).empty();
}

void noteUnfollowedCode(ASTContext &Context) {
  Context.getTranslationUnitDecl()->addAttr(
      AnnotateAttr::CreateImplicit(Context, "unfollowed", nullptr, 0));
}

bool hasUnfollowedCode(const ASTContext &Context) {
  return Context.getTranslationUnitDecl()->hasAttr<AnnotateAttr>();
}

/// The class template of which `T` is a specialisation, perhaps a dependent
/// one.
static const NamedDecl *templateOf(QualType T) {
  if (const auto *Open =
          dyn_cast<TemplateSpecializationType>(T.getCanonicalType()))
    return Open->getTemplateName().getAsTemplateDecl();
  const auto *Made = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
      T->getAsCXXRecordDecl());
  return Made ? Made->getSpecializedTemplate() : nullptr;
}

bool isSequence(QualType T) { return isRuntime(templateOf(T), "Sequence"); }

bool isValue(QualType T) {
  return isRuntime(templateOf(T), "Machine") || isSequence(T);
}

static bool involvesValue(ArrayRef<TemplateArgument> Arguments) {
  return llvm::any_of(Arguments, [](const TemplateArgument &Each) {
    return Each.getKind() == TemplateArgument::Pack
               ? involvesValue(Each.getPackAsArray())
               : Each.getKind() == TemplateArgument::Type &&
                     involvesValue(Each.getAsType());
  });
}

bool involvesValue(QualType T) {
  if (!T->getPointeeType().isNull())
    return involvesValue(T->getPointeeType());
  if (const auto *Signature = T->getAs<FunctionProtoType>())
    return involvesValue(Signature->getReturnType()) ||
           llvm::any_of(Signature->param_types(),
                        [](QualType Each) { return involvesValue(Each); });
  const Type *Element = T->getBaseElementTypeUnsafe();
  return isValue(QualType(Element, 0)) ||
         involvesValue(Element->getAsCXXRecordDecl());
}

bool involvesValue(const Decl *D) {
  if (const auto *Named = dyn_cast_or_null<ValueDecl>(D);
      Named && involvesValue(Named->getType()))
    return true;
  for (; D; D = dyn_cast<CXXRecordDecl>(D->getDeclContext()))
    if (const auto *Made = dyn_cast<ClassTemplateSpecializationDecl>(D);
        Made && (isPartOfValue(Made) ||
                 involvesValue(Made->getTemplateArgs().asArray())))
      return true;
  return false;
}

bool isPartOfValue(const CXXRecordDecl *Class) {
  return Class && Class->getIdentifier() &&
         llvm::is_contained({"Any", "AnyMachine", "AnyCopyableMachine",
                             "Machine", "Sequence", "OnHeap", "machine_value",
                             "value_core"},
                            Class->getName()) &&
         isInRuntime(*Class);
}

unsigned numberOf(QualType Value) {
  const auto *Made = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
      Value->getAsCXXRecordDecl());
  return Made && isValue(Value) && Made->getTemplateArgs().size() > 1
             ? Made->getTemplateArgs()[1].getAsIntegral().getZExtValue()
             : 0;
}

bool namesValue(QualType T) {
  if (!isValue(T))
    return false;
  for (const Type *Sugar = T.getTypePtr();;) {
    if (const auto *Passed = dyn_cast<SubstTemplateTypeParmType>(Sugar))
      if (const auto *By = dyn_cast<CXXRecordDecl>(Passed->getAssociatedDecl());
          By && By->getIdentifier() && By->getName() == "enable_if")
        return !numberOf(T);
    if (isa<DecltypeType, DeducedType, SubstTemplateTypeParmType,
            TypeOfExprType>(Sugar))
      return false;
    if (const auto *Written = dyn_cast<TemplateSpecializationType>(Sugar);
        Written && !Written->isTypeAlias())
      return true;
    const Type *Next =
        Sugar->getLocallyUnqualifiedSingleStepDesugaredType().getTypePtr();
    if (Next == Sugar)
      return false;
    Sugar = Next;
  }
}

} // namespace movenext
