//===- Identities.cpp - One number for the same thing in two ASTs ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Identities.h"
#include "Provenance.h"
#include "movenext/Frontend/Values.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace movenext::verification {

Identity Identities::of(const Twine &Description) {
  return Descriptions.try_emplace(Description.str(), Descriptions.size() + 1)
      .first->second;
}

template <class T> Identity Identities::remember(const T &Thing) {
  // A function may have a parameter whose type is one of its own closures.
  if (auto [Found, IsNew] = Known.try_emplace(&Thing, 0); !IsNew)
    return Found->second;
  std::string Description;
  llvm::raw_string_ostream OS(Description);
  describe(Thing, OS);
  return Known[&Thing] = of(Description);
}

Identity Identities::of(QualType Type) {
  auto [Bare, Qualifiers] = Type.getCanonicalType().split();
  Identity Unqualified = remember(*Bare);
  return Qualifiers.empty() ? Unqualified
                            : of(Qualifiers.getAsString() + Twine(Unqualified));
}

Identity Identities::of(const Decl *D) {
  const auto *Named =
      dyn_cast_or_null<NamedDecl>(D ? D->getCanonicalDecl() : D);
  return Named ? remember(*Named) : 0;
}

const Decl *Identities::writtenScope(const DeclContext *Context) const {
  for (;; Context = Context->getParent()) {
    const auto *Class = dyn_cast<CXXRecordDecl>(
        isLambdaCallOperator(Context) ? Context->getParent() : Context);
    // The frontend's own lambdas stand at a brace, or at `try`.
    if (Class && Class->isLambda() &&
        !(Text.is(Class->getLocation(), tok::l_square) &&
          Text.place(Class->getLocation())))
      continue;
    if (isa<NamedDecl, TranslationUnitDecl>(cast<Decl>(Context)))
      return cast<Decl>(Context);
  }
}

void Identities::describe(const Type &Type, raw_ostream &OS) {
  OS << Type.getTypeClassName() << ' ';
  if (const TagDecl *Tag = Type.getAsTagDecl()) {
    OS << of(Tag);
  } else if (const auto *Member = dyn_cast<MemberPointerType>(&Type)) {
    OS << of(Member->getMostRecentCXXRecordDecl()) << ' '
       << of(Member->getPointeeType());
  } else if (QualType Pointee = Type.getPointeeType(); !Pointee.isNull()) {
    OS << of(Pointee);
  } else if (const auto *Array = dyn_cast<ArrayType>(&Type)) {
    OS << of(Array->getElementType());
    if (const auto *Bounded = dyn_cast<ConstantArrayType>(Array))
      OS << ' ' << Bounded->getZExtSize();
  } else if (const auto *Function = dyn_cast<FunctionProtoType>(&Type)) {
    OS << of(Function->getReturnType());
    for (QualType Parameter : Function->param_types())
      OS << ' ' << of(Parameter);
    OS << Function->getMethodQuals().getAsString() << ' '
       << Function->getRefQualifier() << Function->isVariadic();
  } else {
    OS << QualType(&Type, 0).getAsString();
  }
}

void Identities::describe(ArrayRef<TemplateArgument> Arguments,
                          raw_ostream &OS) {
  OS << '<';
  for (const TemplateArgument &Each : Arguments) {
    if (Each.getKind() == TemplateArgument::Type)
      OS << of(Each.getAsType());
    else if (Each.getKind() == TemplateArgument::Integral)
      OS << of(Each.getIntegralType()) << '=' << Each.getAsIntegral();
    else if (Each.getKind() == TemplateArgument::Declaration)
      OS << of(Each.getAsDecl());
    else if (Each.getKind() == TemplateArgument::Template)
      OS << of(Each.getAsTemplate().getAsTemplateDecl());
    else if (Each.getKind() == TemplateArgument::Pack)
      describe(Each.getPackAsArray(), OS);
    OS << ',';
  }
  OS << '>';
}

/// Whether its last parameter stands for a return type that became `auto`.
static bool hasAddedParameter(const FunctionTemplateDecl &Template) {
  const auto *Last = dyn_cast<NonTypeTemplateParmDecl>(
      Template.getTemplateParameters()->asArray().back());
  return Last && !Last->getIdentifier() &&
         StringRef(Last->getType().getAsString())
             .starts_with("typename mnx::if_valid<");
}

void Identities::describe(const NamedDecl &D, raw_ostream &OS) {
  // Each function's own struct has one stand-in in the input.
  if (isPartOfValue(dyn_cast<CXXRecordDecl>(&D))) {
    OS << "value";
    return;
  }
  OS << of(writtenScope(D.getDeclContext())) << "::";
  DeclarationName Name = D.getDeclName();
  // The lowering may give a local class a name, or another one.
  if (const auto *Tag = dyn_cast<TagDecl>(&D);
      Tag && Tag->getDefinition() &&
      (!Name || Tag->getDeclContext()->isFunctionOrMethod())) {
    OS << Text.place(Tag->getDefinition()->getInnerLocStart())
              .value_or(Name.getAsString());
  } else if (isa<CXXConstructorDecl, CXXDestructorDecl>(D)) {
    OS << D.getDeclKindName();
  } else if (isa<CXXConversionDecl>(D)) {
    OS << of(cast<CXXConversionDecl>(D).getConversionType());
  } else if (Name.getCXXOverloadedOperator() == OO_Coawait) {
    OS << "operator_co_await";
  } else {
    OS << Name;
  }

  if (const auto *Class = dyn_cast<ClassTemplateSpecializationDecl>(&D))
    describe(Class->getTemplateArgs().asArray(), OS);
  if (const auto *Variable = dyn_cast<VarTemplateSpecializationDecl>(&D))
    describe(Variable->getTemplateArgs().asArray(), OS);
  if (const auto *Function = dyn_cast<FunctionDecl>(&D)) {
    if (const auto *Arguments = Function->getTemplateSpecializationArgs())
      describe(Arguments->asArray().drop_back(
                   hasAddedParameter(*Function->getPrimaryTemplate())),
               OS);
    // Not its type: it may return one of its own classes.
    const auto *Signature = Function->getType()->castAs<FunctionProtoType>();
    for (QualType Parameter : Signature->param_types())
      OS << ' ' << of(Parameter);
    OS << Signature->getMethodQuals().getAsString() << ' '
       << Signature->getRefQualifier();
  }
}

} // namespace movenext::verification
