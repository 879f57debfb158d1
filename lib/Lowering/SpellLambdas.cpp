//===- SpellLambdas.cpp - A default argument's lambda, at the call --------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The lambda keeps its tokens, but for the names that it does not declare:
///
///     void f(const Callback &Done = [] { trace(Fast); });  // in namespace net
///     f([] { net::trace(net::Fast); })
///
//===----------------------------------------------------------------------===//

#include "Spelling.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringSet.h"

using namespace clang;

namespace movenext {
namespace {

void addOwnNames(const DeclContext &Scope, llvm::StringSet<> &Into) {
  for (const Decl *Each : Scope.decls()) {
    if (const auto *Template = dyn_cast<TemplateDecl>(Each))
      Each = Template->getTemplatedDecl();
    if (const auto *Named = dyn_cast_or_null<NamedDecl>(Each);
        Named && Named->getIdentifier())
      Into.insert(Named->getName());
    if (const auto *Inner = dyn_cast_or_null<DeclContext>(Each))
      addOwnNames(*Inner, Into);
  }
}

using References = llvm::DenseMap<SourceLocation, const DeclRefExpr *>;

void addReferences(const Stmt *S, References &Into) {
  if (!S)
    return;
  if (const auto *Name = dyn_cast<DeclRefExpr>(S);
      Name && !Name->getDecl()->getParentFunctionOrMethod())
    Into[Name->getLocation()] = Name;
  for (const Stmt *Child : S->children())
    addReferences(Child, Into);
}

/// What `Name` means in `Scope`. Null unless that is plain to see.
const NamedDecl *lookUp(DeclarationName Name, const DeclContext *Scope) {
  for (; Scope; Scope = Scope->getParent()) {
    if (Scope->isFunctionOrMethod() || Scope->isTransparentContext())
      continue;
    if (auto Found = Scope->lookup(Name); !Found.empty())
      return Found.front()->getUnderlyingDecl();
    if (const auto *Class = dyn_cast<CXXRecordDecl>(Scope);
        Class && Class->hasMemberName(Name))
      return nullptr;
    if (Scope->isFileContext())
      for (const UsingDirectiveDecl *Using : Scope->using_directives())
        if (auto Found = Using->getNominatedNamespace()->lookup(Name);
            !Found.empty())
          return Found.front()->getUnderlyingDecl();
  }
  return nullptr;
}

bool isInTemplate(const DeclContext *Scope) {
  const auto *F = dyn_cast_or_null<FunctionDecl>(Scope);
  return Scope &&
         (isa<ClassTemplateSpecializationDecl>(Scope) ||
          Scope->isDependentContext() || (F && F->isTemplateInstantiation()) ||
          isInTemplate(Scope->getParent()));
}

} // namespace

std::optional<Code> Speller::nameAt(unsigned Token,
                                    const DeclContext &Scope) const {
  const NamedDecl *Meant = lookUp(Stream[Token].getIdentifierInfo(), &Scope);
  const auto *Class =
      Meant ? dyn_cast<CXXRecordDecl>(Meant->getDeclContext()) : nullptr;
  if (Class && Class->isDependentContext())
    return form::MemberType(Class->getName(),
                            isa<TemplateDecl>(Meant)
                                ? form::TemplateName(Meant->getName())
                                : Meant->getName());
  return Meant ? name(*Meant) : std::nullopt;
}

std::optional<Code> Speller::lambda(const LambdaExpr &Lambda) const {
  const ASTContext &Context = Function.getASTContext();
  const CXXRecordDecl &Closure = *Lambda.getLambdaClass();
  if (isInTemplate(Closure.getParent()) || Lambda.capture_size() != 0)
    return std::nullopt;
  llvm::StringSet<> Own;
  addOwnNames(Closure, Own);
  References Named;
  addReferences(Lambda.getBody(), Named);

  Code Text;
  TokenRange Range = Stream.of(&Lambda);
  for (unsigned At = Range.Begin; At < Range.End; ++At) {
    // A copy would have statics of its own, and would not be lowered.
    if (Stream[At].isOneOf(tok::kw_static, tok::kw_thread_local,
                           tok::kw_co_await, tok::kw_co_yield,
                           tok::kw_co_return, tok::kw_using))
      return std::nullopt;
    std::optional<Code> Word = Code(Lexer::getSpelling(
        Stream[At], Context.getSourceManager(), Context.getLangOpts()));
    const DeclRefExpr *Reference = Named.lookup(Stream.location(At));
    if (Stream.is(At, tok::identifier) &&
        !Stream[At - 1].isOneOf(tok::period, tok::arrow, tok::coloncolon) &&
        (Reference || !Own.contains(Stream.word(At)))) {
      Word = !Reference                     ? nameAt(At, *Closure.getParent())
             : hasLaterOverload(*Reference) ? std::nullopt
                                            : name(*Reference->getDecl());
    }
    if (!Word)
      return std::nullopt;
    Text += (At == Range.Begin ? "" : " ") + *Word;
  }
  return Text;
}

} // namespace movenext
