//===- ValueInstantiations.cpp - Explicit instantiations ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Each file that uses a value's function instantiates it, to learn its type,
/// and GCC then takes no explicit instantiation of it. So one stays only where
/// it is needed.
///
///     template mn::Machine<int> twice(int);  =>  template auto twice(int);
///
//===----------------------------------------------------------------------===//

#include "ValueMachines.h"
#include "movenext/Frontend/ParsedUnit.h"

using namespace clang;

namespace movenext {

/// The end of the qualified name, with its template arguments, at `Token`.
static unsigned endOfName(unsigned Token, const Tokens &Stream) {
  do {
    while (Stream[Token].isOneOf(tok::kw_typename, tok::coloncolon,
                                 tok::kw_template))
      ++Token;
    if (!Stream.is(Token, tok::identifier))
      break;
    ++Token;
    for (int Depth = 0; (Depth > 0 || Stream.is(Token, tok::less)) &&
                        !Stream[Token].isOneOf(tok::semi, tok::eof);) {
      Depth += Stream.is(Token, tok::less) - Stream.is(Token, tok::greater) -
               2 * Stream.is(Token, tok::greatergreater);
      Token = Stream[Token].isOneOf(tok::l_paren, tok::l_brace)
                  ? Stream.brackets(Token).End
                  : Token + 1;
    }
  } while (Stream.is(Token, tok::coloncolon));
  return Token;
}

/// The return type in the text of an explicit instantiation.
static TokenRange returnTypeIn(TokenRange Statement, const Tokens &Stream) {
  unsigned First =
      Statement.Begin + Stream.is(Statement.Begin, tok::kw_extern) + 1;
  while (Stream.is(First, tok::kw___attribute))
    First = Stream.brackets(First + 1).End;
  if (Stream.is(First, tok::kw_auto)) {
    while (First < Statement.End && !Stream.is(First, tok::arrow))
      First = Stream.is(First, tok::l_paren) ? Stream.brackets(First).End
                                             : First + 1;
    ++First;
  }
  return {First, endOfName(First, Stream)};
}

/// Whether no implicit instantiation of `F` can stand for the explicit one.
static bool isNeeded(const FunctionDecl &F) {
  const auto *Class = dyn_cast<CXXRecordDecl>(F.getParent());
  return !F.isReferenced() || (Class && !F.getPrimaryTemplate() &&
                               Class->getTemplateSpecializationKind() ==
                                   TSK_ExplicitInstantiationDeclaration);
}

void rewriteInstantiations(const ParsedUnit &Unit, Program &Into) {
  const Tokens &Stream = *Into.Stream;
  for (const auto &[Written, Function] : Unit.ValueInstantiations) {
    TokenRange Statement{Stream.at(Written.getBegin()),
                         Stream.at(Written.getEnd()) + 1};
    if (!Stream.is(Statement.Begin, tok::kw_extern) && isNeeded(*Function))
      Into.Rewrites.push_back({returnTypeIn(Statement, Stream), form::Auto()});
    else
      Into.Rewrites.push_back({Statement, Code()});
  }
}

} // namespace movenext
