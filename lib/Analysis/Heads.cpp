//===- Heads.cpp - The declarations of a function -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "movenext/Analysis/Heads.h"
#include "movenext/Analysis/Tokens.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/TypeLoc.h"
#include "clang/Lex/Token.h"

using namespace clang;

namespace movenext {

TokenRange headOf(const FunctionDecl &F, const Tokens &Stream) {
  bool IsLambda = isLambdaCallOperator(&F);
  unsigned Begin = Stream.at(F.getLocation()), End = Begin;
  if (Begin == Tokens::None)
    return {};
  if (!IsLambda)
    Begin = std::min(Begin, Stream.at(F.getOuterLocStart()));
  if (const TemplateDecl *Template = F.getDescribedTemplate();
      Template && !IsLambda)
    Begin = std::min(Begin, Stream.at(Template->getBeginLoc()));
  auto Separates = [&](unsigned Token) {
    return Stream[Token].isOneOf(tok::semi, tok::l_brace, tok::r_brace);
  };
  while (!IsLambda && Begin > 0 && !Separates(Begin - 1))
    --Begin;
  while (End < Stream.size() && !Separates(End))
    End = Stream.is(End, tok::l_paren) ? Stream.brackets(End).End : End + 1;
  return {Begin, End};
}

SmallVector<const FunctionDecl *, 2>
attributedDeclarations(const FunctionDecl &Definition) {
  if (!Definition.isTemplated() || Definition.isFirstDecl())
    return {&Definition};
  return {Definition.getFirstDecl(), &Definition};
}

static TokenRange placeInLambda(const FunctionDecl &Call,
                                const Tokens &Stream) {
  FunctionTypeLoc Type = Call.getFunctionTypeLoc();
  unsigned Close = Type ? Stream.at(Type.getRParenLoc()) : Tokens::None;
  if (!Stream.is(Close, tok::r_paren))
    return {};
  unsigned End = Close + 1;
  while (!Stream[End].isOneOf(tok::arrow, tok::l_brace, tok::l_square))
    End = Stream.is(End, tok::l_paren) ? Stream.brackets(End).End : End + 1;
  return {Close, End};
}

TokenRange attributePlace(const FunctionDecl &Declared, const Tokens &Stream) {
  if (isLambdaCallOperator(&Declared))
    return placeInLambda(Declared, Stream);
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
    return {};
  // An attribute here would belong to a part of the declarator.
  return First == Tokens::None || Stream.is(First - 1, tok::l_paren)
             ? TokenRange()
             : TokenRange::at(First);
}

} // namespace movenext
