//===- Tokens.cpp - From the AST to the user's tokens ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "movenext/Analysis/Tokens.h"
#include "movenext/Frontend/ParsedUnit.h"
#include "movenext/Plan/Names.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace movenext {

unsigned Tokens::at(SourceLocation Loc) const {
  if (Loc.isInvalid())
    return None;
  if (Numbers.empty()) {
    Numbers.reserve(size());
    for (unsigned Token = 0; Token < size(); ++Token)
      Numbers.try_emplace(location(Token), Token);
  }
  if (auto Found = Numbers.find(Loc); Found != Numbers.end())
    return Found->second;

  // The parser splits `>>` where it closes two template argument lists.
  const SourceManager &SM = Unit->Preprocessor.getSourceManager();
  if (Loc.isMacroID() && SM.getImmediateExpansionRange(Loc).isCharRange())
    return at(SM.getImmediateExpansionRange(Loc).getBegin());
  for (int Back : {-1, -2})
    if (auto Found = Numbers.find(Loc.getLocWithOffset(Back));
        Found != Numbers.end() &&
        (*this)[Found->second].isOneOf(tok::greatergreater, tok::greaterequal,
                                       tok::greatergreaterequal,
                                       tok::greatergreatergreater))
      return Found->second;

  // In an instantiation, `10ms` begins at its suffix.
  int Offset = static_cast<int>(SM.getFileOffset(Loc));
  for (int Back = 1; Back <= Offset; ++Back) {
    auto Found = Numbers.find(Loc.getLocWithOffset(-Back));
    if (Found == Numbers.end())
      continue;
    unsigned Token = Found->second;
    if (!(*this)[Token].isLiteral() ||
        unsigned(Back) >= (*this)[Token].getLength())
      break;
    while (Token > 0 && tok::isStringLiteral((*this)[Token - 1].getKind()))
      --Token;
    return Token;
  }
  return None;
}

TokenRange Tokens::of(SourceRange Range) const {
  unsigned First = at(Range.getBegin());
  unsigned Last = at(Range.getEnd());
  if (First == None || Last == None)
    return {};
  return {First, Last + 1};
}

TokenRange Tokens::of(const Stmt *S) const { return of(S->getSourceRange()); }

/// The statement that `S` ends with, if it ends with one.
static const Stmt *lastPart(const Stmt *S) {
  if (const auto *If = dyn_cast<IfStmt>(S))
    return If->getElse() ? If->getElse() : If->getThen();
  if (const auto *For = dyn_cast<ForStmt>(S))
    return For->getBody();
  if (const auto *For = dyn_cast<CXXForRangeStmt>(S))
    return For->getBody();
  if (const auto *While = dyn_cast<WhileStmt>(S))
    return While->getBody();
  if (const auto *Switch = dyn_cast<SwitchStmt>(S))
    return Switch->getBody();
  if (const auto *Case = dyn_cast<SwitchCase>(S))
    return Case->getSubStmt();
  if (const auto *Label = dyn_cast<LabelStmt>(S))
    return Label->getSubStmt();
  if (const auto *Attributed = dyn_cast<AttributedStmt>(S))
    return Attributed->getSubStmt();
  return nullptr;
}

TokenRange Tokens::ofStatement(const Stmt *S) const {
  const Stmt *Last = S;
  while (const Stmt *Part = lastPart(Last))
    Last = Part;

  // What a pragma says of a statement is an attribute with no token.
  while (isa<AttributedStmt>(S) && at(S->getBeginLoc()) == None)
    S = lastPart(S);
  unsigned Begin = at(S->getBeginLoc());
  // Attributes and `__extension__` are not always part of what they precede.
  for (;;) {
    unsigned Open = Begin - 1;
    if (is(Open, tok::r_square) && is(Open - 1, tok::r_square)) {
      for (int Depth = 1; Depth > 0;) {
        --Open;
        Depth += int(is(Open, tok::r_square)) - int(is(Open, tok::l_square));
      }
    } else if (!is(Open, tok::kw___extension__)) {
      break;
    }
    Begin = Open;
  }

  // Clang does not know where an alias ends that is an init-statement.
  const auto *Declaration = dyn_cast<DeclStmt>(Last);
  if (Declaration ? !isa<TypeAliasDecl>(*Declaration->decl_begin())
                  : isa<CompoundStmt, CXXTryStmt, NullStmt>(Last))
    return {Begin, at(Last->getEndLoc()) + 1};
  // The body of a do-statement may have a semicolon of its own.
  const auto *Do = dyn_cast<DoStmt>(Last);
  unsigned End = at(Do ? Do->getWhileLoc() : Last->getBeginLoc());
  while (!is(End, tok::semi))
    End = (*this)[End].isOneOf(tok::l_paren, tok::l_brace, tok::l_square)
              ? brackets(End).End
              : End + 1;
  return {Begin, End + 1};
}

unsigned Tokens::size() const { return Unit->Tokens.size(); }

const Token &Tokens::operator[](unsigned Token) const {
  return Unit->Tokens[Token];
}

bool Tokens::is(unsigned Token, tok::TokenKind Kind) const {
  return Token < size() && (*this)[Token].is(Kind);
}

SourceLocation Tokens::location(unsigned Token) const {
  return (*this)[Token].getLocation();
}

StringRef Tokens::word(unsigned Token) const {
  const IdentifierInfo *Info = (*this)[Token].getIdentifierInfo();
  return Info ? Info->getName() : StringRef();
}

TokenRange Tokens::brackets(unsigned Open) const {
  unsigned End = Open;
  int Depth = 0;
  do {
    const Token &Next = (*this)[End++];
    Depth += int(Next.isOneOf(tok::l_paren, tok::l_brace, tok::l_square)) -
             int(Next.isOneOf(tok::r_paren, tok::r_brace, tok::r_square));
  } while (Depth > 0);
  return {Open, End};
}

bool Tokens::isMacro(StringRef Name) const {
  const IdentifierTable &Table = Unit->Preprocessor.getIdentifierTable();
  auto Found = Table.find(Name);
  return Found != Table.end() && Found->second->hadMacroDefinition();
}

Names Tokens::namesIn(TokenRange Range) const {
  Names Result([this](StringRef Name) { return isMacro(Name); });
  for (unsigned Token = Range.Begin; Token < Range.End; ++Token)
    if (is(Token, tok::identifier) && !is(Token - 1, tok::period) &&
        !is(Token - 1, tok::arrow))
      Result.noteWritten(word(Token), Token);
  return Result;
}

} // namespace movenext
