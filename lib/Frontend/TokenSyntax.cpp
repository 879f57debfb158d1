//===- TokenSyntax.cpp - C++ syntax seen from tokens alone ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "TokenSyntax.h"
#include "clang/Basic/IdentifierTable.h"
#include <numeric>

using namespace clang;

namespace movenext {
namespace {

tok::TokenKind openerOf(const Token &Tok) {
  switch (Tok.getKind()) {
  case tok::r_paren:
    return tok::l_paren;
  case tok::r_square:
    return tok::l_square;
  case tok::r_brace:
    return tok::l_brace;
  default:
    return tok::unknown;
  }
}

bool endsDeclaration(const Token &Tok) {
  return Tok.isOneOf(tok::semi, tok::eof) || openerOf(Tok) != tok::unknown;
}

} // namespace

TokenSyntax::TokenSyntax(ArrayRef<Token> Tokens)
    : Tokens(Tokens), Partners(Tokens.size()) {
  std::iota(Partners.begin(), Partners.end(), 0);
  std::vector<unsigned> Open;
  for (unsigned I = 0; I < Tokens.size(); ++I) {
    if (Tokens[I].isOneOf(tok::l_paren, tok::l_square, tok::l_brace)) {
      Open.push_back(I);
    } else if (!Open.empty() && Tokens[Open.back()].is(openerOf(Tokens[I]))) {
      std::swap(Partners[I], Partners[Open.back()]);
      Open.pop_back();
    }
  }
}

bool TokenSyntax::isWord(size_t I, StringRef Word) const {
  const Token &Tok = (*this)[I];
  return Tok.is(tok::identifier) && Tok.getIdentifierInfo()->getName() == Word;
}

bool TokenSyntax::isAttribute(size_t I) const {
  return (*this)[I].is(tok::l_square) && (*this)[I + 1].is(tok::l_square);
}

/// Tells a block from a braced list. An empty block counts as a list.
bool TokenSyntax::holdsStatements(size_t Open) const {
  while ((*this)[Open + 1].is(tok::l_brace) &&
         (*this)[skip(Open + 1)].isOneOf(tok::l_brace, tok::r_brace))
    ++Open;
  for (size_t I = Open + 1; I < partner(Open); I = skip(I))
    if (Tokens[I].isOneOf(tok::semi, tok::kw_if, tok::kw_for, tok::kw_while,
                          tok::kw_switch, tok::kw_try))
      return true;
  return false;
}

/// Whether the braces at `Open`, which follow an unclosed `<`, are like those
/// of `enable_if_t<is_small<T>{}>`. The `<` may also have been a comparison.
bool TokenSyntax::isInTemplateArgument(size_t Open) const {
  return !holdsStatements(Open) &&
         (*this)[skip(Open)].isOneOf(tok::greater, tok::greatergreater,
                                     tok::comma, tok::period, tok::ampamp,
                                     tok::pipepipe, tok::equalequal,
                                     tok::exclaimequal, tok::l_paren);
}

size_t TokenSyntax::skipMemberInitializers(size_t Colon) const {
  size_t I = Colon + 1;
  while (!endsDeclaration((*this)[I]) &&
         !(Tokens[I].is(tok::l_brace) &&
           Tokens[I - 1].isOneOf(tok::r_paren, tok::r_brace, tok::ellipsis)))
    I = skip(I);
  return I;
}

std::optional<size_t> TokenSyntax::functionBody(size_t I) const {
  int Angles = 0;
  while (!endsDeclaration((*this)[I])) {
    switch (Tokens[I].getKind()) {
    case tok::kw_try:
      return I;
    case tok::l_brace:
      if (Angles <= 0 || !isInTemplateArgument(I))
        return I;
      break;
    case tok::kw_operator:
      ++I;
      break;
    case tok::less:
      ++Angles;
      break;
    case tok::greater:
      --Angles;
      break;
    case tok::greatergreater:
      Angles -= 2;
      break;
    case tok::colon:
      if (Angles > 0)
        break;
      I = skipMemberInitializers(I);
      continue;
    case tok::kw_requires:
      // A requires-expression, as in `requires requires(T t) { t.f(); }`.
      if ((*this)[I - 1].isOneOf(tok::kw_requires, tok::ampamp,
                                 tok::pipepipe) &&
          !(*this)[I - 2].isOneOf(tok::r_paren, tok::kw_const))
        I = (*this)[I + 1].is(tok::l_paren) ? skip(I + 1) : I + 1;
      else if ((*this)[I + 1].is(tok::l_brace))
        ++I;
      break;
    default:
      break;
    }
    I = skip(I);
  }
  return std::nullopt;
}

size_t TokenSyntax::endOfBody(size_t Body) const {
  if (Tokens[Body].is(tok::l_brace))
    return partner(Body);
  size_t End = partner((*this)[Body + 1].is(tok::colon)
                           ? skipMemberInitializers(Body + 1)
                           : Body + 1);
  while ((*this)[End + 1].is(tok::kw_catch))
    End = partner(skip(End + 2));
  return std::min(End, size() - 1);
}

bool TokenSyntax::mayEndCaptures(size_t I) const {
  if ((*this)[I].isNot(tok::r_square) || isAttribute(partner(I)) ||
      (*this)[partner(I) - 1].isOneOf(tok::kw_operator, tok::kw_new,
                                      tok::kw_delete, tok::identifier))
    return false;
  const Token &Next = (*this)[I + 1];
  bool IsWord = !Next.isAnnotation() && Next.getIdentifierInfo();
  return IsWord || isAttribute(I + 1) ||
         Next.isOneOf(tok::l_paren, tok::l_brace, tok::less, tok::arrow);
}

// Nothing but a lambda has a block after `]` in the same expression. What is
// like it (`new int[2]{...}`, `f()[i]->x = T{...}`) has a list.
std::optional<size_t> TokenSyntax::lambdaBody(size_t I) const {
  if (!mayEndCaptures(I))
    return std::nullopt;
  std::optional<size_t> Body = functionBody(I + 1);
  if (!Body || Tokens[*Body].isNot(tok::l_brace) || !holdsStatements(*Body))
    return std::nullopt;
  // In `f()[i]->x + [] {...}()` the block is not ours.
  for (size_t J = I + 1; J < *Body; J = skip(J))
    if (mayEndCaptures(skip(J) - 1))
      return std::nullopt;
  return Body;
}

std::optional<size_t> TokenSyntax::classBody(size_t I) const {
  ++I;
  while (isAttribute(I) ||
         (*this)[I].isOneOf(tok::kw_alignas, tok::kw___attribute))
    I = skip(isAttribute(I) ? I : I + 1);
  if ((*this)[I].is(tok::identifier))
    ++I;
  if (isWord(I, "final"))
    ++I;
  if ((*this)[I].is(tok::colon))
    while (!endsDeclaration((*this)[I]) && Tokens[I].isNot(tok::l_brace))
      I = skip(I);
  return (*this)[I].is(tok::l_brace) ? std::optional(I) : std::nullopt;
}

} // namespace movenext
