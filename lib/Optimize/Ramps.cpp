//===- Ramps.cpp - Inlines the call that makes a frame --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Ramps.h"
#include "Functions.h"
#include "movenext/Plan/Forms.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/TypeLoc.h"

using namespace clang;

namespace movenext {

Ramps::Ramps(Callees &Known, const CallGraph &Calls) : Known(Known) {
  Calls.forEach([&](const FunctionDecl &Caller, CallGraph::Functions Named) {
    auto IsCoroutine = [&](const FunctionDecl *F) { return Known.of(*F); };
    if (llvm::any_of(Named, IsCoroutine) &&
        !isCompiledAsUsual(Caller, Known.Unit, Known.Stream))
      for (const FunctionDecl *Each : Named)
        Obstacles[Known.of(*Each)] = "one of its callers has its own options";
  });
}

/// An instantiation takes its attributes from the first declaration.
SmallVector<const FunctionDecl *, 2>
Ramps::declarationsOf(const Callee &Called) const {
  const FunctionDecl *Definition = Called.Planned.Function;
  if (!Called.Planned.Templated || Definition->isFirstDecl())
    return {Definition};
  return {Definition->getFirstDecl(), Definition};
}

/// The token after which a lambda takes an attribute, or before which another
/// function does.
unsigned Ramps::placeIn(const FunctionDecl &Declared) const {
  const Tokens &Stream = Known.Stream;
  if (isLambdaCallOperator(&Declared)) {
    FunctionTypeLoc Type = Declared.getFunctionTypeLoc();
    unsigned Close = Type ? Stream.at(Type.getRParenLoc()) : Tokens::None;
    return Stream.is(Close, tok::r_paren) ? Close : Tokens::None;
  }
  unsigned First = Stream.at(Declared.getQualifier()
                                 ? Declared.getQualifierLoc().getBeginLoc()
                                 : Declared.getLocation());
  auto SharesSpecifiers = [&](const Decl *Other) {
    return Other != &Declared && isa<DeclaratorDecl>(Other) &&
           !Other->isImplicit() &&
           Other->getBeginLoc() == Declared.getBeginLoc();
  };
  if (!Declared.isThisDeclarationADefinition() &&
      isa<CXXMethodDecl>(Declared) &&
      llvm::any_of(Declared.getLexicalDeclContext()->decls(), SharesSpecifiers))
    return Tokens::None;
  // An attribute here would belong to a part of the declarator.
  return First == Tokens::None || Stream.is(First - 1, tok::l_paren)
             ? Tokens::None
             : First;
}

/// Whether `extern template` leaves an instantiation of `Pattern` to another
/// file. Once it is inline, a compiler makes that one here too.
static bool hasExternInstantiation(const Decl *Pattern) {
  auto IsExtern = [](const auto *Each) {
    return Each->getTemplateSpecializationKind() ==
           TSK_ExplicitInstantiationDeclaration;
  };
  auto HasExtern = [&](const Decl *Member) {
    if (const auto *Template = dyn_cast_or_null<FunctionTemplateDecl>(Member))
      return llvm::any_of(Template->specializations(), IsExtern);
    const auto *Function = dyn_cast_or_null<FunctionDecl>(Member);
    return Function && IsExtern(Function);
  };
  if (HasExtern(Pattern->getDescribedTemplate()))
    return true;
  for (const DeclContext *Scope = Pattern->getDeclContext(); Scope->isRecord();
       Scope = Scope->getParent()) {
    const auto *Partial =
        dyn_cast<ClassTemplatePartialSpecializationDecl>(Scope);
    const ClassTemplateDecl *Template =
        Partial ? Partial->getSpecializedTemplate()
                : cast<CXXRecordDecl>(Scope)->getDescribedClassTemplate();
    if (Template &&
        llvm::any_of(
            Template->specializations(), [&](const CXXRecordDecl *Class) {
              return IsExtern(Class) || llvm::any_of(Class->decls(), HasExtern);
            }))
      return true;
  }
  return false;
}

StringRef Ramps::findObstacle(const Callee &Called) const {
  const Coroutine &Planned = Called.Planned;
  if (!isOrdinary(*Planned.Function) || Planned.Function->isVariadic() ||
      !isCompiledAsUsual(*Planned.Function, Known.Unit, Known.Stream))
    return "it has an attribute or options of its own";
  if (Planned.Templated && !Planned.Function->isInlined() &&
      hasExternInstantiation(Planned.Function))
    return "it is instantiated explicitly";
  for (const FunctionDecl *Each : Planned.Instantiations) {
    if (Known.Enabled.LinksAcrossTargets && Each->isExternallyVisible())
      return "the linker might force it into a function for another processor";
    if (isTemplateExplicitInstantiationOrSpecialization(
            Each->getTemplateSpecializationKind()) &&
        Planned.Templated)
      return "it is instantiated explicitly";
    if (const auto *Method = dyn_cast<CXXMethodDecl>(Each);
        Method && Method->isVirtual())
      return "it is virtual";
    for (const ParmVarDecl *Parameter : Each->parameters())
      if (Parameter->isDestroyedInCallee() &&
          Parameter->getType().isDestructedType())
        return "it destroys a parameter itself";
  }
  for (const FunctionDecl *Each : declarationsOf(Called)) {
    if (placeIn(*Each) == Tokens::None)
      return "its declaration has no place for an attribute";
    if (!Known.owns(placeIn(*Each)) || Known.staysPlain(placeIn(*Each)))
      return "other files share its lowered text";
  }
  return {};
}

StringRef Ramps::obstacleFor(const Callee &Called) {
  auto [Entry, IsNew] = Obstacles.try_emplace(&Called);
  if (IsNew)
    Entry->second = findObstacle(Called);
  return Entry->second;
}

void Ramps::force(Callee &Called) {
  if (std::exchange(Called.Tuned.TakesOffers, true))
    return;
  std::deque<Rewrite> &Rewrites = Known.Coroutines.Rewrites;
  for (const FunctionDecl *Each : declarationsOf(Called)) {
    TokenRange Place = TokenRange::at(placeIn(*Each));
    if (isLambdaCallOperator(Each)) {
      unsigned Arrow = Place.End;
      while (!Known.Stream.is(Arrow, tok::arrow) &&
             Arrow < Called.Planned.Body.Begin)
        Arrow = Known.Stream.is(Arrow, tok::l_paren)
                    ? Known.Stream.brackets(Arrow).End
                    : Arrow + 1;
      Rewrites.push_back(
          {{Place.Begin, Arrow},
           form::ForcedLambda(Place, TokenRange{Place.End, Arrow})});
      continue;
    }
    // `inline` would change how other files link to it. GCC warns without it.
    bool IsLinkedTo = !Each->isInlined() && !Called.Planned.Templated &&
                      Each->isExternallyVisible();
    Rewrites.push_back({Place, Each->isInlined() || IsLinkedTo
                                   ? form::Forced(Place)
                                   : form::ForcedInline(Place)});
    if (IsLinkedTo) {
      // The range is wider than the return type, which is written again.
      TokenRange Head = {headOf(*Each, Known.Stream).Begin, Place.End};
      Rewrites.push_back({Head, form::ExcusedHead(Head)});
      Called.Tuned.HasExcusedHead = true;
    }
  }
}

} // namespace movenext
