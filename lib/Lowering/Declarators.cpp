//===- Declarators.cpp - One variable's part of a declaration -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Declarators.h"
#include "clang/AST/Attr.h"
#include "clang/AST/Decl.h"
#include "clang/Lex/Token.h"

using namespace clang;

namespace movenext {

static bool isNoPartOfType(const Token &T) {
  return T.isOneOf(tok::kw_static, tok::kw_thread_local, tok::kw_register,
                   tok::kw_constinit, tok::kw___extension__, tok::kw___thread);
}

/// The first token after the specifiers: the name, or a `*`, `&` or `(`.
Code tagNameOf(const Declarator &D) {
  return Piece{Piece::Local, D.TagName, D.Tag};
}

Code declarationOf(const Declarator &D, const Code &NewInitializer) {
  Replacements Parts;
  if (!D.Tag.empty())
    Parts.emplace_back(D.Tag, tagNameOf(D));
  Code Head = D.Specifiers.End == D.Range.Begin
                  ? splice({D.Specifiers.Begin, D.Range.End}, Parts)
                  : splice(D.Specifiers, Parts) + " " + D.Range;
  return Head + (D.Initializes == Declarator::Style::Equals ? " = " : "") +
         NewInitializer;
}

Code typeOf(const Declarator &D, const Tokens &Stream, const Code &Bound) {
  TokenRange Dropped = D.Name;
  while (!Dropped.empty() && Dropped.Begin > D.Range.Begin &&
         Stream.is(Dropped.Begin - 1, tok::l_paren) &&
         Stream.is(Dropped.End, tok::r_paren))
    Dropped = {Dropped.Begin - 1, Dropped.End + 1};

  Code Result;
  bool BoundIsDue = !Bound.empty();
  auto Keep = [&](TokenRange Kept) {
    if (!Kept.empty())
      Result += Result.empty() ? Code(Kept) : Code::gap(Kept.Begin) + Kept;
  };
  // One run of tokens is copied at a time, so that its macros survive.
  auto Scan = [&](TokenRange Part, unsigned &From) {
    for (unsigned Token = Part.Begin; Token < Part.End;) {
      TokenRange Skipped = attributeAt(Token, Stream);
      Code Instead;
      if (Token == D.Tag.Begin && !D.Tag.empty()) {
        Skipped = D.Tag;
        Instead = " " + tagNameOf(D);
      } else if (Token == Dropped.Begin && !Dropped.empty()) {
        Skipped = Dropped;
      } else if (isNoPartOfType(Stream[Token]) ||
                 (Stream.is(Token, tok::ellipsis) &&
                  Token + 1 == D.Name.Begin)) {
        Skipped = TokenRange::at(Token);
      } else if (Stream.is(Token, tok::kw_constexpr)) {
        Skipped = TokenRange::at(Token);
        Instead = "const";
      } else if (BoundIsDue && Token > D.Name.Begin &&
                 Stream.is(Token - 1, tok::l_square) &&
                 Stream.is(Token, tok::r_square)) {
        Skipped = TokenRange::at(Token);
        Instead = Bound + "]";
        BoundIsDue = false;
      }
      if (Skipped.empty()) {
        ++Token;
        continue;
      }
      Keep({From, Token});
      Result += Instead;
      From = Token = Skipped.End;
    }
  };
  unsigned From = D.Specifiers.Begin;
  Scan(D.Specifiers, From);
  if (D.Specifiers.End != D.Range.Begin) {
    Keep({From, D.Specifiers.End});
    From = D.Range.Begin;
  }
  Scan(D.Range, From);
  Keep({From, D.Range.End});
  return Result;
}

Code alignmentOf(const Declarator &D, const Tokens &Stream) {
  Code Result;
  if (!D.Variable->hasAttr<AlignedAttr>())
    return Result;
  for (TokenRange Part : {D.Specifiers, D.Range})
    for (unsigned Token = Part.Begin; Token < Part.End; ++Token) {
      TokenRange Attribute = attributeAt(Token, Stream);
      if (!D.Tag.contains(Token) &&
          llvm::any_of(D.Variable->specific_attrs<AlignedAttr>(),
                       [&](const AlignedAttr *Aligned) {
                         return Attribute.contains(
                             Stream.at(Aligned->getLocation()));
                       }))
        Result += Code(Attribute) + " ";
    }
  return Result;
}

} // namespace movenext
