//===- StandardKeywords.cpp - await, yield and return in C++20 ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
///     return await(f()) + await(g()).size();
///     yield(a * b);
///
///     co_return co_await f() + (co_await g()).size();
///     co_yield a * b;
///
/// A keyword changes where it is spelled, in a macro's argument or definition
/// too. Where that would change something else, the macro's call is expanded.
///
//===----------------------------------------------------------------------===//

#include "Standard.h"
#include "movenext/Walk/Walk.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Basic/CharInfo.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace movenext::standard {
namespace {

class Respeller {
public:
  explicit Respeller(Changes &Out)
      : Out(Out), Stream(Out.Stream), SM(Out.Unit.Context.getSourceManager()) {}

  /// `IsWhole` says that `S` is not part of a larger expression.
  void visit(const Stmt *S, bool IsWhole = true) {
    if (isa<CoreturnStmt>(S) || isSuspension(S)) {
      unsigned Token = Stream.at(S->getBeginLoc());
      StringRef Word = Token == Tokens::None ? "" : Stream.word(Token);
      if (Word == "return")
        add({{Token, "co_return"}}, !isInSharedMacro(Token));
      else if (Word == "await" || Word == "yield")
        suspension(Token, IsWhole);
    }
    for (const Stmt *Part : partsOf(S))
      visit(Part, !isa<Expr>(S) || (IsWhole && isUnwritten(*cast<Expr>(S))));
  }

  void finish() {
    llvm::DenseSet<SourceLocation> Disputed = disputedSpellings();
    for (const Keyword &Each : Keywords) {
      bool InPlace =
          Each.MayStay && llvm::all_of(Each.Changed, [&](unsigned Token) {
            return isEditable(Token) && !Disputed.contains(spelled(Token));
          });
      for (unsigned Token : Each.Changed)
        if (InPlace)
          Out.respell(Token, Texts[Token]);
        else
          Out.rewrite(TokenRange::at(Token), Texts[Token]);
    }
  }

private:
  struct Keyword {
    SmallVector<unsigned, 3> Changed;
    bool MayStay;
  };
  using TokenTexts = SmallVector<std::pair<unsigned, std::string>, 3>;

  void add(const TokenTexts &New, bool MayStay) {
    Keyword &Added = Keywords.emplace_back(Keyword{{}, MayStay});
    for (const auto &[Token, Text] : New)
      if (Texts.try_emplace(Token, Text).second)
        Added.Changed.push_back(Token);
  }

  /// Sema's own nodes, and the frontend's parentheses around a keyword.
  bool isUnwritten(const Expr &E) const {
    if (!isa<ParenExpr>(E))
      return E.IgnoreImplicit() != &E;
    return !Stream.is(Stream.at(E.getBeginLoc()), tok::l_paren);
  }

  void suspension(unsigned Word, bool IsWhole) {
    bool IsYield = Stream.word(Word) == "yield";
    TokenRange Brackets = Stream.brackets(Word + 1);
    unsigned Open = Brackets.Begin, Close = Brackets.End - 1;
    bool IsList = IsYield && Stream.is(Open + 1, tok::l_brace) &&
                  Stream.brackets(Open + 1).End == Close;
    bool InMacro = llvm::any_of(
        ArrayRef<unsigned>{Word, Open, Open + 1, Close - 1, Close},
        [&](unsigned Token) { return Stream.location(Token).isMacroID(); });
    bool Together =
        isInDefinition(Word) == isInDefinition(Close) &&
        (!isInDefinition(Word) ||
         SM.isWrittenInSameFile(Stream.location(Word), Stream.location(Close)));

    bool Bare = IsList || (!InMacro && standsAlone(Brackets.inner(), IsYield));
    bool Enclosed =
        (Together && isInDefinition(Word)) || (IsList && InMacro) ||
        (IsYield ? !IsWhole
                 : Stream[Close + 1].isOneOf(tok::period, tok::arrow,
                                             tok::l_square, tok::l_paren,
                                             tok::plusplus, tok::minusminus));
    bool Spaced =
        following(Word) == '(' && !(Bare && isWhitespace(following(Open)));
    TokenTexts New = {{Word, (Twine(Enclosed ? "(co_" : "co_") +
                              Stream.word(Word) + (Spaced ? " " : ""))
                                 .str()}};
    if (Bare)
      New.emplace_back(Open, "");
    if (Bare && !Enclosed)
      New.emplace_back(
          Close,
          StringRef(" \t\r\n;,)]}").contains(following(Close)) ? "" : " ");
    else if (!Bare && Enclosed)
      New.emplace_back(Close, "))");
    add(New, Together || !(Bare || Enclosed));
  }

  /// Whether the keyword takes all of `Operand` without parentheses.
  bool standsAlone(TokenRange Operand, bool IsYield) const {
    if (Stream.is(Operand.Begin, tok::l_brace))
      return false;
    for (unsigned Number = Operand.Begin; Number < Operand.End;
         Number = Stream.brackets(Number).End) {
      const Token &Next = Stream[Number];
      if (Next.isOneOf(tok::comma, tok::ellipsis))
        return false;
      bool Binds = Next.isLiteral() ||
                   Next.isOneOf(tok::identifier, tok::coloncolon, tok::period,
                                tok::arrow, tok::kw_this, tok::l_paren,
                                tok::l_square, tok::l_brace) ||
                   (Next.is(tok::star) && Number == Operand.Begin);
      if (!IsYield && (!Binds || Next.getLocation().isMacroID()))
        return false;
    }
    return true;
  }

  SourceLocation spelled(unsigned Token) const {
    return SM.getSpellingLoc(Stream.location(Token));
  }
  char following(unsigned Token) const {
    return SM.getCharacterData(spelled(Token))[Stream[Token].getLength()];
  }
  bool isInDefinition(unsigned Token) const {
    return SM.getFileLoc(Stream.location(Token)) != spelled(Token);
  }
  /// Other files may use such a macro in functions that are not async.
  bool isInSharedMacro(unsigned Token) const {
    return isInDefinition(Token) && !SM.isWrittenInMainFile(spelled(Token));
  }
  bool isEditable(unsigned Token) const {
    return SM.getFileEntryRefForID(SM.getFileID(spelled(Token))) &&
           !(isInDefinition(Token) && SM.isInSystemHeader(spelled(Token)));
  }

  /// Where text is spelled that macros repeat, and not always with one meaning.
  llvm::DenseSet<SourceLocation> disputedSpellings() const {
    llvm::DenseMap<SourceLocation, StringRef> Wanted;
    for (const auto &[Token, Text] : Texts)
      if (Stream.location(Token).isMacroID())
        Wanted[spelled(Token)] = Text;
    llvm::DenseSet<SourceLocation> Disputed;
    for (unsigned Token = 0; !Wanted.empty() && Token < Stream.size(); ++Token)
      if (auto Found = Wanted.find(spelled(Token)); Found != Wanted.end())
        if (auto Own = Texts.find(Token);
            Own == Texts.end() || Own->second != Found->second)
          Disputed.insert(Found->first);
    return Disputed;
  }

  Changes &Out;
  const Tokens &Stream;
  const SourceManager &SM;
  std::vector<Keyword> Keywords;
  std::map<unsigned, std::string> Texts;
};

} // namespace

void respellKeywords(ArrayRef<Function> Functions, Changes &Out) {
  Respeller Words(Out);
  for (const Function &Each : Functions)
    Words.visit(Each.Body);
  Words.finish();
}

} // namespace movenext::standard
