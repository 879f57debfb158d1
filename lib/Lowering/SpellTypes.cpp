//===- SpellTypes.cpp - Types by their names ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Spelling.h"
#include "movenext/Frontend/Values.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace movenext {

Speller::Speller(const FunctionDecl &Function, const Tokens &Stream)
    : Function(Function), Stream(Stream) {}

Speller Speller::atEndOfUnit() const {
  Speller Late = *this;
  Late.AtEnd = true;
  return Late;
}

bool Speller::isAccessible(const NamedDecl &D) const {
  const ASTContext &Context = Function.getASTContext();
  if (D.isReserved(Context.getLangOpts()) !=
          ReservedIdentifierStatus::NotReserved &&
      Context.getSourceManager().isInSystemHeader(D.getLocation()))
    return false;
  const DeclContext *Parent = D.getDeclContext();
  if (AtEnd)
    return D.getAccess() != AS_private && D.getAccess() != AS_protected;
  for (const DeclContext *Around = &Function; Around;
       Around = Around->getParent())
    if (Around->isRecord() && Around->Equals(Parent))
      return true; // A member's body sees the whole class.
  if (D.getAccess() == AS_private || D.getAccess() == AS_protected)
    return false;
  unsigned Declared = Stream.at(D.getCanonicalDecl()->getLocation());
  return Declared == Tokens::None ||
         Declared < Stream.at(Function.getBody()->getEndLoc());
}

/// Whether the plain name of a global could mean something else in the
/// function.
bool Speller::isHidden(const NamedDecl &Global) const {
  DeclarationName Name = Global.getDeclName();
  auto Differs = [&](const NamedDecl *D) {
    return D->getDeclName() == Name &&
           D->getUnderlyingDecl()->getCanonicalDecl() !=
               Global.getCanonicalDecl() &&
           (!isa<NamespaceDecl>(Global) || !isa<ValueDecl>(D));
  };
  auto Declares = [&](const DeclContext *Scope) {
    return llvm::any_of(Scope->getPrimaryContext()->lookup(Name), Differs);
  };
  for (const DeclContext *Scope = &Function; Scope;
       Scope = Scope->getParent()) {
    if (const TemplateParameterList *Parameters =
            cast<Decl>(Scope)->getDescribedTemplateParams())
      if (llvm::any_of(*Parameters, Differs))
        return true;
    if (Scope->isFunctionOrMethod()) {
      for (const Decl *Local : Scope->decls())
        if (isa<UsingDirectiveDecl>(Local) ||
            (isa<NamedDecl>(Local) && Differs(cast<NamedDecl>(Local))))
          return true;
    } else if (const auto *Class = dyn_cast<CXXRecordDecl>(Scope)) {
      if (Declares(Class) ||
          (!isa<NamespaceDecl>(Global) &&
           !Class->forallBases(
               [&](const CXXRecordDecl *Base) { return !Declares(Base); })))
        return true;
    } else if (Scope->isFileContext()) {
      if (!Scope->isTranslationUnit() && Declares(Scope))
        return true;
      for (const UsingDirectiveDecl *Using : Scope->using_directives())
        if (Declares(Using->getNominatedNamespace()))
          return true;
    }
  }
  return false;
}

/// Whether `Scope` is in a namespace that a library keeps to itself, and
/// `User` is not.
static bool isPrivateTo(const DeclContext *Scope, const DeclContext &User) {
  for (; Scope; Scope = Scope->getParent())
    if (const auto *Namespace = dyn_cast<NamespaceDecl>(Scope)) {
      StringRef Last = Namespace->getName().rtrim('_');
      Last = Last.substr(Last.rfind('_') + 1);
      if (llvm::is_contained({"detail", "details", "impl", "internal"}, Last) &&
          !Namespace->Encloses(&User))
        return true;
    }
  return false;
}

/// As its own token, a local name brings its declaration along.
std::optional<Code> Speller::localName(const NamedDecl &D) const {
  const auto *Owner = dyn_cast<FunctionDecl>(D.getParentFunctionOrMethod());
  if (AtEnd || !Owner || Owner->getLocation() != Function.getLocation())
    return std::nullopt;
  return Code(TokenRange::at(Stream.at(D.getLocation())));
}

std::optional<Code> Speller::name(const NamedDecl &D) const {
  if (!D.getIdentifier() || !isAccessible(D) ||
      (OnlyPublic && isPrivateTo(D.getDeclContext(), Function)))
    return std::nullopt;
  const DeclContext *Parent = D.getDeclContext();
  if (isa<TagDecl>(D) && !Parent->isFunctionOrMethod() &&
      llvm::any_of(Parent->getRedeclContext()->lookup(D.getDeclName()),
                   llvm::IsaPred<ValueDecl>))
    return std::nullopt; // Like `struct stat`.

  // As std::exception_ptr is, from a namespace with a reserved name.
  auto IsExported = [&](const NamespaceDecl &From) {
    return !isAccessible(From) &&
           llvm::any_of(From.getParent()->lookup(D.getDeclName()),
                        [&](const NamedDecl *Each) {
                          return declaresSameEntity(Each->getUnderlyingDecl(),
                                                    &D);
                        });
  };
  bool Anonymous = false;
  for (;; Parent = Parent->getParent()) {
    const auto *Namespace = dyn_cast<NamespaceDecl>(Parent);
    Anonymous |= Namespace && Namespace->isAnonymousNamespace();
    if (!Parent->isTransparentContext() &&
        !(Namespace && (Namespace->isAnonymousNamespace() ||
                        Namespace->isInline() || IsExported(*Namespace))))
      break;
  }
  if (Parent->isTranslationUnit()) {
    if (!AtEnd && !isHidden(D))
      return Code(D.getName());
    if (Anonymous && !Parent->lookup(D.getDeclName()).empty())
      return std::nullopt;
    return "::" + Code(D.getName());
  }
  if (Parent->isFunctionOrMethod())
    return localName(D);
  const auto *Class = dyn_cast<TagDecl>(Parent);
#if LLVM_VERSION_MAJOR >= 22
  auto TypeOf = [&] { return D.getASTContext().getCanonicalTagType(Class); };
#else
  auto TypeOf = [&] { return D.getASTContext().getTagDeclType(Class); };
#endif
  std::optional<Code> Scope =
      Class ? type(QualType(TypeOf())) : name(*cast<NamedDecl>(Parent));
  if (!Scope)
    return std::nullopt;
  return *Scope + "::" + D.getName();
}

std::optional<Code> Speller::qualifier(const NamedDecl &D) const {
  std::string Result = "::";
  for (const DeclContext *Scope = D.getDeclContext(); Scope;
       Scope = Scope->getParent()) {
    if (Scope->isFunctionOrMethod() || Scope->isRecord())
      return std::nullopt;
    if (const auto *Namespace = dyn_cast<NamespaceDecl>(Scope);
        Namespace && !Namespace->isAnonymousNamespace())
      Result.insert(0, "::" + Namespace->getName().str());
  }
  return Code(Result);
}

std::optional<Code> Speller::argument(const TemplateArgument &Argument,
                                      bool Portable) const {
  switch (Argument.getKind()) {
  case TemplateArgument::Type:
    return type(Argument.getAsType(), Portable);
  case TemplateArgument::Integral: {
    QualType T = Argument.getIntegralType();
    std::string Number = llvm::toString(Argument.getAsIntegral(), 10);
    if (Portable) // It may have been computed from a size.
      return std::nullopt;
    if (T->isBooleanType())
      return Code(Number == "0" ? "false" : "true");
    if (T->isSpecificBuiltinType(BuiltinType::Int))
      return Code(Number);
    std::optional<Code> Name = type(T);
    if (!Name)
      return std::nullopt;
    return "static_cast<" + *Name + ">(" + Number + ")";
  }
  case TemplateArgument::Expression:
    return Portable || Argument.getAsExpr()->isValueDependent()
               ? std::nullopt
               : expression(Argument.getAsExpr(), {});
  case TemplateArgument::Template:
    if (const TemplateDecl *Template =
            Argument.getAsTemplate().getAsTemplateDecl())
      return name(*Template);
    return std::nullopt;
  case TemplateArgument::Pack: {
    std::vector<Code> Items;
    for (const TemplateArgument &Element : Argument.pack_elements()) {
      std::optional<Code> Item = argument(Element, Portable);
      if (!Item)
        return std::nullopt;
      Items.push_back(*Item);
    }
    return commaSeparated(Items);
  }
  default:
    return std::nullopt;
  }
}

std::optional<Code>
Speller::specialization(const ClassTemplateSpecializationDecl &Class,
                        const Type *Sugar, bool Portable) const {
  const ClassTemplateDecl *Template = Class.getSpecializedTemplate();
  const TemplateParameterList &Parameters = *Template->getTemplateParameters();
  ArrayRef<TemplateArgument> All = Class.getTemplateArgs().asArray();
  ArrayRef<TemplateArgument> Shown = All;
  while (!Shown.empty() &&
         isSubstitutedDefaultArgument(Class.getASTContext(), Shown.back(),
                                      Parameters.getParam(Shown.size() - 1),
                                      All, Parameters.getDepth()))
    Shown = Shown.drop_back();

  if (Class.isInStdNamespace() && Shown.size() == 1 &&
      (Class.getName() == "basic_string" ||
       Class.getName() == "basic_string_view") &&
      Shown[0].getAsType()->isCharType() &&
      Shown[0].getAsType() == Class.getASTContext().CharTy)
    return "std::" + Code(Class.getName().drop_front(strlen("basic_")));

  std::optional<Code> Name = name(*Template);
  if (!Name)
    return std::nullopt;
  const auto *Written = dyn_cast<TemplateSpecializationType>(Sugar);
  std::vector<Code> Items;
  for (auto [Position, Argument] : llvm::enumerate(Shown)) {
    // The written argument may have a better name, such as std::size_t.
    bool HasSugar = Written && Argument.getKind() == TemplateArgument::Type &&
                    Position < Written->template_arguments().size() &&
                    Written->template_arguments()[Position].getKind() ==
                        TemplateArgument::Type;
    std::optional<Code> Item =
        argument(HasSugar ? Written->template_arguments()[Position] : Argument,
                 Portable);
    if (!Item)
      return std::nullopt;
    if (!Item->empty())
      Items.push_back(*Item);
  }
  return *Name + "<" + commaSeparated(Items) + ">";
}

std::optional<Code> Speller::unqualified(const Type *T, bool Portable) const {
  const ASTContext &Context = Function.getASTContext();
  if (const auto *Alias = dyn_cast<TypedefType>(T)) {
    const TypedefNameDecl &D = *Alias->getDecl();
    if (D.getDeclContext()->getRedeclContext()->isFileContext())
      if (std::optional<Code> Name = name(D))
        return Name;
    // Which integer a library's alias stands for is the library's business.
    if (Portable && T->isScalarType() &&
        Context.getSourceManager().isInSystemHeader(D.getLocation()))
      return std::nullopt;
  }
  const auto *Written = dyn_cast<TemplateSpecializationType>(T);
  QualType Next = T->getLocallyUnqualifiedSingleStepDesugaredType();
  if (Next.getTypePtr() != T && (!Written || Written->isTypeAlias()))
    return type(Next, Portable);

  if (const auto *Builtin = dyn_cast<BuiltinType>(T)) {
    if (T->isNullPtrType())
      return Code("decltype(nullptr)");
    if (T->isPlaceholderType() ||
        (Portable && T->isIntegerType() && Context.getTypeSize(T) > 32))
      return std::nullopt;
    return Code(Builtin->getName(Context.getPrintingPolicy()));
  }
  if (T->isPointerType() || T->isReferenceType()) {
    std::optional<Code> Target = type(T->getPointeeType(), Portable);
    if (!Target)
      return std::nullopt;
    StringRef Mark = T->isPointerType()           ? "*"
                     : T->isLValueReferenceType() ? "&"
                                                  : "&&";
    if (T->getPointeeType()->isFunctionType() ||
        T->getPointeeType()->isArrayType())
      return form::AsDeclarator(*Target) + Mark;
    return *Target + Mark;
  }
  if (const auto *Array = dyn_cast<ConstantArrayType>(T)) {
    std::optional<Code> Element = type(Array->getElementType(), Portable);
    if (!Element || Portable || Array->getElementType()->isArrayType())
      return std::nullopt;
    return *Element + "[" + std::to_string(Array->getZExtSize()) + "]";
  }
  if (const auto *Signature = dyn_cast<FunctionProtoType>(T)) {
    std::optional<Code> Result = type(Signature->getReturnType(), Portable);
    std::vector<Code> Parameters;
    for (QualType Parameter : Signature->param_types())
      if (std::optional<Code> Item = type(Parameter, Portable))
        Parameters.push_back(*Item);
    if (!Result || Parameters.size() != Signature->getNumParams() ||
        Signature->isVariadic() || Signature->getRefQualifier() != RQ_None)
      return std::nullopt;
    return *Result + "(" + commaSeparated(Parameters) + ")" +
           (Signature->isConst() ? " const" : "") +
           (Signature->isNothrow() ? " noexcept" : "");
  }
  const TagDecl *Tag = T->getAsTagDecl();
  if (const auto *Class =
          dyn_cast_or_null<ClassTemplateSpecializationDecl>(Tag))
    return specialization(*Class, T, Portable);
  if (Tag && Tag->getTypedefNameForAnonDecl())
    return name(*Tag->getTypedefNameForAnonDecl());
  return Tag ? name(*Tag) : std::nullopt;
}

std::optional<Code> Speller::type(QualType T, bool Portable) const {
  if (T->isInstantiationDependentType() || involvesValue(T))
    return std::nullopt;
  std::optional<Code> Name = unqualified(T.getTypePtr(), Portable);
  if (!Name || !T.hasLocalQualifiers())
    return Name;
  std::string Qualifiers = T.getLocalQualifiers().getAsString();
  return T->isPointerType() ? *Name + " " + Qualifiers
                            : Qualifiers + " " + *Name;
}

std::optional<Code> Speller::type(QualType T) const { return type(T, false); }

std::optional<Code> Speller::portableType(QualType T) const {
  return type(T, true);
}

std::optional<Code> Speller::publicType(QualType T) const {
  llvm::SaveAndRestore Only(OnlyPublic, true);
  return portableType(T);
}

} // namespace movenext
