//===- OperatorSymbols.cpp - Linking with native operators ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

// Before:                          After:
//   Park operator co_await(Event);   Park MN_OPERATOR_CO_AWAIT(Event)
//                                        MN_SYMBOL("_Zaw5Event");

#include "OperatorSymbols.h"
#include "movenext/Analysis/Tokens.h"
#include "movenext/Frontend/ParsedUnit.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/Mangle.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace movenext {

/// Finds the first declaration of each that is no template. GCC ignores a label
/// on a friend's, so those are left out.
static void findOperators(const DeclContext &Scope,
                          std::vector<const FunctionDecl *> &Found) {
  for (const Decl *Each : Scope.decls()) {
    if (const auto *Function = dyn_cast<FunctionDecl>(Each)) {
      if (Function->getOverloadedOperator() == OO_Coawait &&
          Function->isFirstDecl() && Function->isExternallyVisible() &&
          Function->getTemplatedKind() == FunctionDecl::TK_NonTemplate)
        Found.push_back(Function);
    } else if (const auto *Inner = dyn_cast<DeclContext>(Each);
               Inner && !Inner->isDependentContext()) {
      findOperators(*Inner, Found);
    }
  }
}

/// The tokens before a body, as they would be in a declaration.
static std::string spellHead(TokenRange Head, const ParsedUnit &Unit,
                             const Tokens &Stream) {
  std::string Text;
  for (unsigned At = Head.Begin; At < Head.End; ++At) {
    if (Stream.is(At, tok::kw_co_await))
      Text += "MN_OPERATOR_CO_AWAIT ";
    else if (!Stream.is(At + 1, tok::kw_co_await))
      Text += Unit.Preprocessor.getSpelling(Stream[At]) + " ";
  }
  return Text;
}

void addOperatorSymbols(Edits &Into, const ParsedUnit &Unit,
                        const Tokens &Stream) {
  std::vector<const FunctionDecl *> Operators;
  findOperators(*Unit.Context.getTranslationUnitDecl(), Operators);
  const SourceManager &SM = Unit.Context.getSourceManager();
  for (const FunctionDecl *Operator : Operators) {
    bool IsDefinition = Operator->doesThisDeclarationHaveABody();
    // Calls of a virtual one go through its table. An inline one is in every
    // file that calls it.
    if (Operator->isInlineSpecified() || Operator->isVirtualAsWritten() ||
        (IsDefinition && Operator->isInlined()) ||
        Operator->getDeclaredReturnType()->getContainedDeducedType())
      continue;
    TokenRange Whole = Stream.of(Operator->getSourceRange());
    // No label may stand on a definition, or after `override` or an attribute.
    if (!IsDefinition &&
        (!Stream.is(Whole.End, tok::semi) ||
         Operator->hasAttr<OverrideAttr>() || Operator->hasAttr<FinalAttr>() ||
         (Stream.is(Whole.End - 1, tok::r_paren) &&
          Stream.is(Whole.End - 2, tok::r_paren) && Operator->hasAttrs())))
      continue;
    SourceLocation Loc =
        Stream.location(IsDefinition ? Whole.Begin : Whole.End);
    if (Whole.Begin == Whole.End || Loc.isMacroID())
      continue;

    std::string Label = "MN_SYMBOL(\"" +
                        ASTNameGenerator(Unit.Context).getName(Operator) +
                        "\")";
    auto [File, Offset] = SM.getDecomposedLoc(Loc);
    Into[File].push_back(
        {Offset, 0,
         IsDefinition
             ? spellHead({Whole.Begin, Stream.of(Operator->getBody()).Begin},
                         Unit, Stream) +
                   Label + "; "
             : " " + Label});
  }
}

} // namespace movenext
