//===- Ramps.cpp - Inlines the call that makes a frame --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Ramps.h"
#include "Functions.h"
#include "movenext/Analysis/Heads.h"
#include "movenext/Plan/Forms.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/DeclTemplate.h"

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
  for (const FunctionDecl *Each : attributedDeclarations(*Planned.Function)) {
    TokenRange Place = attributePlace(*Each, Known.Stream);
    if (Place.empty())
      return "its declaration has no place for an attribute";
    if (!Known.owns(Place.Begin) || Known.staysPlain(Place.Begin))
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
  for (const FunctionDecl *Each :
       attributedDeclarations(*Called.Planned.Function)) {
    TokenRange Place = attributePlace(*Each, Known.Stream);
    if (isLambdaCallOperator(Each)) {
      Rewrites.push_back(
          {Place, form::ForcedLambda(TokenRange::at(Place.Begin),
                                     TokenRange{Place.Begin + 1, Place.End})});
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
      Called.Planned.HasExcusedHead = true;
    }
  }
}

} // namespace movenext
