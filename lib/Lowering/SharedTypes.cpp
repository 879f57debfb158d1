//===- SharedTypes.cpp - Local types that all files must share ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Each file lowers a header's template for its own instantiations, so it has a
/// move_next of its own, and its own types in that. If the function is never
/// inlined, only those of the copy that the linker keeps are used:
///
///     template <class T> Task MN_ONE_COPY listen(T source) { ... }
///
//===----------------------------------------------------------------------===//

#include "SharedTypes.h"
#include "movenext/Analysis/Heads.h"
#include "movenext/Analysis/TypeIdentity.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"

using namespace clang;

namespace movenext {

using Sign = TypeIdentity::Sign;

/// What stands ahead of the machine has the same name in all files.
static bool leavesMoveNext(const Coroutine &Planned, unsigned Token) {
  return llvm::any_of(Planned.Locals, [&](const LocalDeclaration &Each) {
    return Each.Movable && Each.MustMove && Each.Scope.Begin <= Token &&
           Token <= Each.Position;
  });
}

/// Whether a shared library would have a copy of `F` to itself, though it
/// shares the statics and the types in it.
static bool isHiddenAlone(const FunctionDecl &F) {
  const LangOptions &Options = F.getASTContext().getLangOpts();
  return Options.InlineVisibilityHidden && F.isInlined() &&
         Options.getValueVisibilityMode() != HiddenVisibility;
}

/// Looks in the lambdas and the local classes of `Scope` too.
static bool holdsStatic(const DeclContext &Scope) {
  return llvm::any_of(Scope.decls(), [](const Decl *Each) {
    if (const auto *Variable = dyn_cast<VarDecl>(Each))
      return Variable->isStaticLocal() && !Variable->isConstexpr();
    if (const auto *Template = dyn_cast<TemplateDecl>(Each))
      Each = Template->getTemplatedDecl();
    const auto *Inner = dyn_cast_or_null<DeclContext>(Each);
    return Inner && holdsStatic(*Inner);
  });
}

static bool takesAttribute(const FunctionDecl &F, const Tokens &Stream) {
  return llvm::none_of(attributedDeclarations(F),
                       [&](const FunctionDecl *Each) {
                         return attributePlace(*Each, Stream).empty();
                       });
}

/// Why one copy of the function would not do, if it would not.
static StringRef obstacleFor(const Subject &Lowered, Sign By) {
  const FunctionDecl &F = *Lowered.Result.Function;
  if (By == Sign::Startup)
    return "a template's static is initialised for it at start-up";
  if (!takesAttribute(F, Lowered.Stream))
    return "the function has no place for an attribute";
  if (By == Sign::Type && isHiddenAlone(F))
    return "-fvisibility-inlines-hidden keeps them apart";
  return {};
}

static void keepOneCopy(Subject &Lowered) {
  const FunctionDecl &F = *Lowered.Result.Function;
  std::deque<Rewrite> &Rewrites = Lowered.Shared.Plans.Rewrites;
  std::set<unsigned> Forcing;
  for (const FunctionDecl *Each : F.redecls())
    for (const Attr *Forced : Each->specific_attrs<AlwaysInlineAttr>())
      Forcing.insert(Lowered.Stream.at(Forced->getRange().getEnd()));
  for (unsigned Token : Forcing)
    Rewrites.push_back({TokenRange::at(Token), Code("__noinline__")});
  for (const FunctionDecl *Each : attributedDeclarations(F)) {
    TokenRange Place = attributePlace(*Each, Lowered.Stream);
    Rewrites.push_back({Place, isLambdaCallOperator(Each)
                                   ? form::OneCopyLambda(
                                         TokenRange::at(Place.Begin),
                                         TokenRange{Place.Begin + 1, Place.End})
                                   : form::OneCopy(Place)});
  }
  if (!F.isFirstDecl() && F.isInlined()) {
    TokenRange Head = {headOf(F, Lowered.Stream).Begin,
                       attributePlace(F, Lowered.Stream).End};
    Rewrites.push_back({Head, form::ExcusedHead(Head)});
    Lowered.Result.HasExcusedHead = true;
  }
}

void shareLocalTypes(Subject &Lowered, TypeIdentity &Types, bool IsInHeader) {
  Coroutine &Planned = Lowered.Result;
  const FunctionDecl &F = *Planned.Function;
  if (!F.isExternallyVisible() || !(F.isInlined() || Planned.Templated))
    return;
  auto Observed = Types.observedIn(F, Planned.Body);
  Planned.SharesIdentity = !Observed.empty() || holdsStatic(F);
  // These are lowered in the same way in all files.
  if (!Planned.Templated || Planned.AsValue)
    return;
  // Another file has it only if its text is repeated there.
  if (!IsInHeader) {
    if (Planned.SharesIdentity && takesAttribute(F, Lowered.Stream))
      keepOneCopy(Lowered);
    return;
  }
  llvm::erase_if(Observed, [&](TypeIdentity::Observed Each) {
    return leavesMoveNext(Planned, Each.first);
  });
  for (auto [Token, By] : Observed)
    if (StringRef Obstacle = obstacleFor(Lowered, By); !Obstacle.empty())
      Lowered.refuse(Token, "this would differ between the files that include "
                            "it, since " +
                                Obstacle + "; define it outside the function");
  if (!Observed.empty())
    keepOneCopy(Lowered);
}

} // namespace movenext
