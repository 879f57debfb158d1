//===- Declarator.cpp - The parts of a variable's declaration -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "movenext/Analysis/Declarator.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/Stmt.h"
#include "clang/AST/TypeLoc.h"
#include "clang/Lex/Token.h"

using namespace clang;

namespace movenext {

TokenRange attributeAt(unsigned Token, const Tokens &Stream) {
  if (Stream[Token].isOneOf(tok::kw_alignas, tok::kw___attribute))
    return {Token, Stream.brackets(Token + 1).End};
  if (Stream.is(Token, tok::l_square) && Stream.is(Token + 1, tok::l_square))
    return Stream.brackets(Token);
  return {};
}

namespace {

/// The attribute that begins at `Token`, or nothing.
bool isQualifier(const Token &T) {
  return T.isOneOf(tok::kw_const, tok::kw_volatile);
}

unsigned declaratorBegin(const DeclaratorDecl &Variable, unsigned Name,
                         const Tokens &Stream) {
  unsigned Begin = Name;
  for (TypeLoc Part = Variable.getTypeSourceInfo()->getTypeLoc(); Part;
       Part = Part.getNextTypeLoc())
    if (isa<PointerType, ReferenceType, MemberPointerType, ParenType>(
            Part.getTypePtr()) &&
        !Part.getAs<QualifiedTypeLoc>())
      Begin = std::min(Begin, Stream.at(Part.getLocalSourceRange().getBegin()));
  return Begin;
}

/// Fills in all but the specifiers and the beginning of the range.
Declarator fromName(const VarDecl &Variable, const Tokens &Stream) {
  Declarator D{&Variable, {}, {}, {}, {}};
  unsigned Name = Stream.at(Variable.getLocation());
  // Clang places the missing name in `int(char)` at the `char`.
  if (auto Function =
          Variable.getTypeSourceInfo()->getTypeLoc().getAs<FunctionTypeLoc>();
      Function && !Variable.getIdentifier())
    Name = Stream.at(Function.getLParenLoc());
  unsigned TypeEnd =
      Stream.at(Variable.getTypeSourceInfo()->getTypeLoc().getEndLoc()) + 1;
  if (isa<DecompositionDecl>(Variable))
    D.Name = Stream.brackets(Name);
  else
    D.Name = {Name, Variable.getIdentifier() ? Name + 1 : Name};
  unsigned End = std::max(D.Name.End, TypeEnd);
  while (!attributeAt(End, Stream).empty() || isQualifier(Stream[End]))
    End = std::max(End + 1, attributeAt(End, Stream).End);
  D.Range = {declaratorBegin(Variable, Name, Stream), End};

  if (Stream[End].isOneOf(tok::l_paren, tok::l_brace)) {
    D.Initializer = Stream.brackets(End);
    D.Initializes = Stream.is(End, tok::l_paren) ? Declarator::Style::Parens
                                                 : Declarator::Style::Braces;
  } else if (Stream.is(End, tok::equal) && !isa<ParmVarDecl>(Variable)) {
    D.Initializes = Declarator::Style::Equals;
    D.Initializer =
        Stream.is(End + 1, tok::l_brace)
            ? Stream.brackets(End + 1)
            : TokenRange{End + 1, Stream.at(Variable.getEndLoc()) + 1};
    // Clang's range for an initialiser can stop short of an implicit call's.
    while (
        !Stream[D.Initializer.End].isOneOf(tok::comma, tok::semi, tok::r_paren))
      ++D.Initializer.End;
  }
  return D;
}

} // namespace

Declarator declarator(const VarDecl &Variable, unsigned Begin,
                      const Tokens &Stream) {
  Declarator D = fromName(Variable, Stream);
  D.Specifiers = {Begin, D.Range.Begin};
  return D;
}

std::vector<Declarator> declarators(const DeclStmt &Declaration,
                                    const Tokens &Stream) {
  std::vector<Declarator> Result;
  TokenRange Specifiers;
  for (const Decl *Each : Declaration.decls()) {
    if (!isa<VarDecl, FunctionDecl>(Each) || Each->isImplicit())
      continue;
    if (Specifiers.empty())
      Specifiers = {Stream.ofStatement(&Declaration).Begin,
                    declaratorRange(*cast<DeclaratorDecl>(Each), Stream).Begin};
    if (const auto *Variable = dyn_cast<VarDecl>(Each)) {
      Result.push_back(fromName(*Variable, Stream));
      Result.back().Specifiers = Specifiers;
    }
  }
  return Result;
}

TokenRange declaratorRange(const DeclaratorDecl &D, const Tokens &Stream) {
  return {declaratorBegin(D, Stream.at(D.getLocation()), Stream),
          Stream.at(D.getEndLoc()) + 1};
}

} // namespace movenext
