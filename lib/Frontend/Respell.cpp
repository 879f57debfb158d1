//===- Respell.cpp - Annotated functions as standard ones -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

// Before:                          After:
//   MN_ASYNC Task<int> f() {         Task<int> f() {
//     return await(g()) + 1;           co_return (co_await (g())) + 1;
//   }                                }

#include "Respell.h"
#include "AsyncFunctions.h"
#include "SemaHooks.h"
#include "TokenSyntax.h"
#include "clang/Basic/DiagnosticParse.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace movenext {
namespace {

class Respeller {
public:
  Respeller(const TokenSyntax &In, const AsyncFunctions &Functions,
            Preprocessor &PP)
      : In(In), Functions(Functions), PP(PP) {}

  std::vector<Token> run() && {
    Out.reserve(In.size() + In.size() / 16);
    copyOrdinary(0, In.size());
    return std::move(Out);
  }

private:
  /// What is known of the annotated function that is being respelled.
  struct Function {
    unsigned Suspensions = 0;
    bool Returns = false;
  };

  /// Copies code in which the three words have their usual meaning.
  void copyOrdinary(size_t I, size_t End) {
    while (I < End) {
      auto Next = Functions.lower_bound(I);
      size_t Stop = Next == Functions.end() ? End : std::min(Next->first, End);
      for (; I < Stop; ++I)
        Out.push_back(In[I]);
      if (I < End)
        I = respellFunction(I, Next->second);
    }
  }

  /// Returns the position after the body.
  size_t respellFunction(size_t Body, Annotation Kind) {
    size_t Last = In.endOfBody(Body);
    bool IsTry = In[Body].is(tok::kw_try);
    if (Kind != Annotation::Plain)
      openWrapper(Kind, IsTry, In[Body].getLocation());

    Function F;
    size_t Open = Out.size() + (IsTry ? 1 : 0);
    Out.push_back(In[Body]);
    respellRange(Body + 1, Last + 1, F);
    if (!F.Suspensions && !F.Returns)
      insertHook(Open, BeginCoroutineHook);

    if (Kind != Annotation::Plain) {
      SourceLocation Loc = In[Last].getLocation();
      if (IsTry)
        add({tok::r_brace}, Loc);
      add({tok::semi, tok::r_brace}, Loc);
    }
    return Last + 1;
  }

  void openWrapper(Annotation Kind, bool IsTry, SourceLocation Loc) {
    add({tok::l_brace, tok::l_square, tok::amp, tok::r_square, tok::l_paren,
         tok::r_paren, tok::arrow},
        Loc);
    Out.push_back(
        word(Kind == Annotation::Main ? MainTypeHook : VoidTypeHook, Loc));
    if (IsTry)
      add({tok::l_brace}, Loc);
  }

  void respellRange(size_t I, size_t End, Function &F) {
    while (I < End)
      I = respellAt(I, F);
  }

  /// Respells what begins at `I`, and returns the position after it.
  size_t respellAt(size_t I, Function &F) {
    if (auto Nested = Functions.find(I); Nested != Functions.end())
      return respellFunction(I, Nested->second);
    if (isSuspension(I))
      return respellSuspension(I, F);

    const Token &Tok = In[I];
    std::optional<size_t> OrdinaryBody;
    switch (Tok.getKind()) {
    case tok::kw_return:
    case tok::kw_co_return:
      F.Returns = true;
      Out.push_back(word("co_return", Tok.getLocation()));
      Out.back().setLength(Tok.getLength());
      Out.back().setFlagValue(Token::StartOfLine, Tok.isAtStartOfLine());
      return I + 1;
    case tok::kw_co_await:
    case tok::kw_co_yield:
      F.Suspensions += In[I - 1].isNot(tok::kw_operator);
      break;
    case tok::kw_catch:
      return respellHandler(I, F);
    case tok::l_square:
      if (std::optional<size_t> Body = bodyAfterSuspendingCaptures(I))
        return respellInParentheses(I, In.skip(*Body), F);
      break;
    case tok::r_square:
      OrdinaryBody = In.lambdaBody(I);
      break;
    case tok::kw_class:
    case tok::kw_struct:
    case tok::kw_union:
      OrdinaryBody = In.classBody(I);
      break;
    default:
      break;
    }
    size_t End = OrdinaryBody ? In.skip(*OrdinaryBody) : I + 1;
    copyOrdinary(I, End);
    return End;
  }

  /// In braces, Clang reads captures ahead to tell them from a designator. It
  /// then looks for each initialiser by its location, which the two tokens that
  /// stand for `await` share. It does not read ahead after a parenthesis.
  std::optional<size_t> bodyAfterSuspendingCaptures(size_t Open) const {
    size_t Close = In.partner(Open);
    if (!In[Open - 1].isOneOf(tok::l_brace, tok::comma) || Close <= Open)
      return std::nullopt;
    for (size_t I = Open + 1; I < Close; I = In.skip(I))
      if (In.isWord(I, "await") || In.isWord(I, "yield"))
        return In.lambdaBody(Close);
    return std::nullopt;
  }

  size_t respellInParentheses(size_t First, size_t End, Function &F) {
    add({tok::l_paren}, In[First].getLocation());
    Out.push_back(In[First]);
    respellRange(First + 1, End, F);
    add({tok::r_paren}, In[End - 1].getLocation());
    return End;
  }

  bool isSuspension(size_t I) {
    if ((!In.isWord(I, "await") && !In.isWord(I, "yield")) ||
        In[I - 1].isOneOf(tok::period, tok::arrow, tok::coloncolon))
      return false;
    const Token &Next = In[I + 1];
    if (Next.isLiteral() ||
        Next.isOneOf(tok::identifier, tok::kw_this, tok::kw_return)) {
      DiagnosticsEngine &Diags = PP.getDiagnostics();
      Diags.Report(In[I].getLocation(),
                   Diags.getCustomDiagID(DiagnosticsEngine::Error,
                                         "the operand of '%0' needs "
                                         "parentheses; write '%0(...)'"))
          << In[I].getIdentifierInfo()->getName();
    }
    return Next.is(tok::l_paren) && In.partner(I + 1) > I + 1;
  }

  size_t respellSuspension(size_t I, Function &F) {
    ++F.Suspensions;
    bool IsYield = In.isWord(I, "yield");
    size_t Close = In.partner(I + 1);
    add({tok::l_paren}, In[I].getLocation());
    Out.back().setFlagValue(Token::StartOfLine, In[I].isAtStartOfLine());
    Out.push_back(word(IsYield ? "co_yield" : "co_await", In[I].getLocation()));
    Out.back().setLength(In[I].getLength());
    // Parentheses around a braced list would make it a statement expression.
    if (IsYield && In[I + 2].is(tok::l_brace) && In.skip(I + 2) == Close)
      respellRange(I + 2, Close, F);
    else
      respellRange(I + 1, Close + 1, F);
    add({tok::r_paren}, In[Close].getLocation());
    return Close + 1;
  }

  size_t respellHandler(size_t Catch, Function &F) {
    size_t Block = std::min(In.skip(Catch + 1), In.size() - 1);
    copyOrdinary(Catch, Block);
    if (In[Block].isNot(tok::l_brace))
      return Block;
    size_t Open = Out.size();
    unsigned Before = F.Suspensions;
    respellRange(Block, In.skip(Block), F);
    if (F.Suspensions != Before)
      insertHook(Open, AllowAwaitHook);
    return In.skip(Block);
  }

  /// Adds `(void)Hook;` after the first `{` of the output from `Open` on.
  void insertHook(size_t Open, StringRef Hook) {
    if (Open >= Out.size())
      return;
    auto Brace =
        std::find_if(Out.begin() + static_cast<ptrdiff_t>(Open), Out.end(),
                     [](const Token &T) { return T.is(tok::l_brace); });
    if (Brace == Out.end())
      return;
    SourceLocation Loc = Brace->getLocation();
    Out.insert(Brace + 1, {punctuator(tok::l_paren, Loc), word("void", Loc),
                           punctuator(tok::r_paren, Loc), word(Hook, Loc),
                           punctuator(tok::semi, Loc)});
  }

  static Token punctuator(tok::TokenKind Kind, SourceLocation Loc) {
    Token Tok;
    Tok.startToken();
    Tok.setKind(Kind);
    Tok.setLocation(Loc);
    Tok.setLength(1);
    return Tok;
  }

  Token word(StringRef Word, SourceLocation Loc) const {
    IdentifierInfo *Name = PP.getIdentifierInfo(Word);
    Token Tok = punctuator(Name->getTokenID(), Loc);
    Tok.setIdentifierInfo(Name);
    return Tok;
  }

  void add(std::initializer_list<tok::TokenKind> Kinds, SourceLocation Loc) {
    for (tok::TokenKind Kind : Kinds)
      Out.push_back(punctuator(Kind, Loc));
  }

  const TokenSyntax &In;
  const AsyncFunctions &Functions;
  Preprocessor &PP;
  std::vector<Token> Out;
};

/// Removes the markers, and returns the position of what followed each.
std::vector<size_t> takeMarkers(std::vector<Token> &Tokens,
                                const IdentifierInfo *Marker) {
  std::vector<size_t> Positions;
  size_t Kept = 0;
  for (const Token &Tok : Tokens)
    if (Tok.is(tok::identifier) && Tok.getIdentifierInfo() == Marker)
      Positions.push_back(Kept);
    else
      Tokens[Kept++] = Tok;
  Tokens.resize(Kept);
  return Positions;
}

/// The parser gets all the data of an `#embed` as one annotation. This gives a
/// token that stands for it in the unit, as if it came from an included file.
Token standInFor(Token &Embed, Preprocessor &PP) {
  std::string Values;
  for (unsigned char Byte :
       static_cast<EmbedAnnotationData *>(Embed.getAnnotationValue())
           ->BinaryData)
    Values += (Values.empty() ? "" : ",") + std::to_string(Byte);
  SourceManager &SM = PP.getSourceManager();
  FileID File =
      SM.createFileID(llvm::MemoryBuffer::getMemBufferCopy(Values, "<embed>"),
                      SrcMgr::C_User, 0, 0, Embed.getLocation());
  Token StandIn;
  StandIn.startToken();
  StandIn.setKind(tok::numeric_constant);
  StandIn.setLocation(SM.getLocForStartOfFile(File));
  StandIn.setLength(Values.size());
  StandIn.setLiteralData(SM.getCharacterData(StandIn.getLocation()));
  Embed.setAnnotationRange(StandIn.getLocation());
  return StandIn;
}

/// The parser has the same limit, but we recurse before it does.
bool checkNesting(ArrayRef<Token> Tokens, Preprocessor &PP) {
  int Limit = static_cast<int>(PP.getLangOpts().BracketDepth);
  int Depth = 0;
  for (const Token &Tok : Tokens) {
    Depth += Tok.isOneOf(tok::l_paren, tok::l_square, tok::l_brace);
    Depth -= Tok.isOneOf(tok::r_paren, tok::r_square, tok::r_brace);
    if (Depth > Limit) {
      PP.Diag(Tok, diag::err_bracket_depth_exceeded) << Limit;
      return false;
    }
  }
  return true;
}

/// The parse gives a machine another size and other traits than it will have,
/// so the user's compiler alone judges the assertions of a unit with machines.
///
///     static_assert(true ? true : sizeof guard <= 48, "");
std::vector<Token> withoutAssertions(ArrayRef<Token> Tokens, Preprocessor &PP) {
  std::vector<Token> Out;
  Out.reserve(Tokens.size());
  const SourceManager &SM = PP.getSourceManager();
  for (const Token &Tok : Tokens) {
    bool Opens = Tok.is(tok::l_paren) && !Out.empty() &&
                 Out.back().is(tok::kw_static_assert) &&
                 !SM.isInSystemHeader(SM.getExpansionLoc(Tok.getLocation()));
    Out.push_back(Tok);
    if (!Opens)
      continue;
    for (tok::TokenKind Kind :
         {tok::kw_true, tok::question, tok::kw_true, tok::colon}) {
      Out.push_back(Tok);
      Out.back().setKind(Kind);
      if (Kind == tok::kw_true)
        Out.back().setIdentifierInfo(PP.getIdentifierInfo("true"));
    }
  }
  return Out;
}

} // namespace

std::vector<Token> respell(std::vector<Token> Tokens, ParsedUnit &Unit) {
  Preprocessor &PP = Unit.Preprocessor;
  std::vector<size_t> Markers =
      takeMarkers(Tokens, PP.getIdentifierInfo(MarkerWord));
  Unit.Tokens.reserve(Tokens.size());
  for (Token &Tok : Tokens) {
    if (Tok.is(tok::annot_embed))
      Unit.Tokens.push_back(standInFor(Tok, PP));
    else if (!Tok.isAnnotation())
      Unit.Tokens.push_back(Tok);
  }
  auto Finish = [&](std::vector<Token> Respelled) {
    return PP.isMacroDefined("MN_MACHINE_H") ? withoutAssertions(Respelled, PP)
                                             : std::move(Respelled);
  };
  if (Markers.empty() || !checkNesting(Tokens, PP))
    return Finish(std::move(Tokens));

  TokenSyntax Syntax(Tokens);
  AsyncFunctions Functions =
      findAsyncFunctions(Syntax, Markers, PP.getDiagnostics());
  for (auto [Body, Kind] : Functions)
    Unit.AnnotatedBodies[Tokens[Body].getLocation()] = Kind;
  return Finish(Respeller(Syntax, Functions, PP).run());
}

} // namespace movenext
