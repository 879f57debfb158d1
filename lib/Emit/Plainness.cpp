//===- Plainness.cpp - Whether a type needs an alias ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Plainness.h"
#include "Fragment.h"
#include "movenext/Analysis/Tokens.h"
#include "clang/Lex/Token.h"

using namespace clang;

namespace movenext {

llvm::StringSet<> hidingNames(const Coroutine &Planned) {
  llvm::StringSet<> Hiding = {
      "state",         "arguments",   "machine", "move_next",
      "locals",        "temporaries", "index",   Planned.MachineName,
      Planned.StepName};
  for (const Slot &Each : Planned.Slots) {
    Hiding.insert(Each.Name);
    Hiding.insert(Each.Variable);
  }
  for (const LocalDeclaration &Local : Planned.Locals)
    if (!Local.Movable)
      Hiding.insert(Local.Names.begin(), Local.Names.end());
  return Hiding;
}

void Plainness::word(StringRef Word) {
  if (!Word.empty() && !AfterScope && Hiding.contains(Word))
    ruleOut();
  AfterScope &= Word.empty();
}

void Plainness::read(StringRef Spelling) {
  if (Spelling.find_first_of("()[]{}\n\"'") != StringRef::npos)
    ruleOut();
  while (IsPlain && !Spelling.empty()) {
    StringRef Before = Spelling.take_until(isInWord);
    StringRef Word = Spelling.drop_front(Before.size()).take_while(isInWord);
    Spelling = Spelling.drop_front(Before.size() + Word.size());
    if (!Before.empty())
      AfterScope = Before.ends_with("::");
    word(Word);
  }
}

void Plainness::read(const Tokens &Stream, unsigned Token) {
  tok::TokenKind Kind = Stream[Token].getKind();
  // Before braces, `struct stat` would begin a definition.
  if (llvm::is_contained({tok::l_paren, tok::l_square, tok::l_brace,
                          tok::kw_struct, tok::kw_class, tok::kw_union,
                          tok::kw_enum},
                         Kind) ||
      (tok::isLiteral(Kind) && Kind != tok::numeric_constant))
    ruleOut();
  word(Stream.word(Token));
  AfterScope = Kind == tok::coloncolon;
}

} // namespace movenext
