//===- SemaHooks.cpp - Telling Sema what C++ cannot say -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SemaHooks.h"
#include "clang/Basic/Version.h"
#include "clang/Sema/ExternalSemaSource.h"
#include "clang/Sema/Lookup.h"
#include "clang/Sema/Scope.h"
#include "clang/Sema/Sema.h"

using namespace clang;

namespace movenext {
namespace {

class Hooks : public ExternalSemaSource {
public:
  explicit Hooks(Sema &S) : S(S), Context(S.getASTContext()) {}

  bool LookupUnqualified(LookupResult &Result, Scope *Where) override {
    IdentifierInfo *Name = Result.getLookupName().getAsIdentifierInfo();
    if (!Name || !Where)
      return false;
    NamedDecl *Found = run(Name, Result.getNameLoc(), Where);
    if (Found)
      Result.addDecl(Found);
    return Found;
  }

private:
  NamedDecl *run(IdentifierInfo *Name, SourceLocation Loc, Scope *Where) {
    StringRef Word = Name->getName();
    if (Word == BeginCoroutineHook) {
      if (Begun.insert(S.CurContext).second)
        S.ActOnCoroutineBodyStart(Where, Loc, "co_return");
      return variable(Name);
    }
    if (Word == AllowAwaitHook) {
      for (; Where && !Where->isFunctionScope(); Where = Where->getParent())
        if (Where->isCatchScope())
          Where->setFlags(Where->getFlags() & ~Scope::CatchScope);
      return variable(Name);
    }
    if (Word == VoidTypeHook)
      return alias(Name, asyncVoid(), "an async function that returns void",
                   Loc);
    if (Word == MainTypeHook)
      return alias(Name, taskOfInt(Loc), "an async 'main'", Loc);
    return nullptr;
  }

  VarDecl *variable(IdentifierInfo *Name) {
    return VarDecl::Create(Context, Context.getTranslationUnitDecl(), {}, {},
                           Name, Context.IntTy, nullptr, SC_Extern);
  }

  TypedefDecl *alias(IdentifierInfo *Name, QualType Type, StringRef User,
                     SourceLocation Loc) {
    if (Type.isNull()) {
      // Fatal, because every await in the body would be reported next.
      DiagnosticsEngine &Diags = S.getDiagnostics();
      Diags.Report(Loc, Diags.getCustomDiagID(DiagnosticsEngine::Fatal,
                                              "%0 needs the runtime; add "
                                              "'#include <mn/async.h>'"))
          << User;
      Type = Context.IntTy;
    }
    return Context.buildImplicitTypedef(Type, Name->getName());
  }

  template <typename T> T *member(DeclContext *Parent, StringRef Name) {
    return Parent ? Parent->lookup(&Context.Idents.get(Name)).find_first<T>()
                  : nullptr;
  }

  NamespaceDecl *runtime() {
    return member<NamespaceDecl>(Context.getTranslationUnitDecl(), "mn");
  }

  QualType asyncVoid() {
    const auto *Type = member<TypeDecl>(
        member<NamespaceDecl>(runtime(), "detail"), "AsyncVoid");
    return Type ? Context.getTypeDeclType(Type) : QualType();
  }

  QualType taskOfInt(SourceLocation Loc) {
    auto *Task = member<ClassTemplateDecl>(runtime(), "Task");
    if (!Task)
      return {};
    TemplateArgumentListInfo Args(Loc, Loc);
    Args.addArgument(S.getTrivialTemplateArgumentLoc(
        TemplateArgument(QualType(Context.IntTy)), {}, Loc));
    return specialize(S, *Task, Args);
  }

  Sema &S;
  ASTContext &Context;
  /// The parser may look a name up more than once.
  llvm::DenseSet<const DeclContext *> Begun;
};

} // namespace

QualType specialize(Sema &S, ClassTemplateDecl &Template,
                    TemplateArgumentListInfo &Arguments) {
#if CLANG_VERSION_MAJOR >= 22
  return S.CheckTemplateIdType(
      ElaboratedTypeKeyword::None, TemplateName(&Template),
      Arguments.getLAngleLoc(), Arguments, nullptr, false);
#else
  return S.CheckTemplateIdType(TemplateName(&Template),
                               Arguments.getLAngleLoc(), Arguments);
#endif
}

void installHooks(Sema &S) {
  S.addExternalSource(new Hooks(S)); // Sema counts references to it.
}

} // namespace movenext
