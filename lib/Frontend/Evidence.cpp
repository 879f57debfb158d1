//===- Evidence.cpp - What a failed parse shows ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Evidence.h"
#include "TokenSyntax.h"
#include "movenext/Frontend/ParsedUnit.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/Sequence.h"

using namespace clang;

namespace movenext {
namespace {

using TokenSpan = std::pair<size_t, size_t>;

/// The declarations in namespaces and classes, each from its first token to its
/// last.
std::vector<TokenSpan> findDeclarations(const TokenSyntax &Tokens) {
  std::vector<TokenSpan> Found;
  size_t Begin = 0;
  bool OpensNamespace = false;
  std::optional<size_t> ClassBody;
  for (size_t I = 0; I < Tokens.size(); ++I) {
    const Token &Tok = Tokens[I];
    OpensNamespace |= Tok.is(tok::kw_namespace);
    if (!ClassBody && Tok.isOneOf(tok::kw_class, tok::kw_struct, tok::kw_union))
      ClassBody = Tokens.classBody(I);
    if (!Tok.isOneOf(tok::semi, tok::l_brace, tok::r_brace))
      continue;
    if (Tok.is(tok::l_brace) && !OpensNamespace && ClassBody != I &&
        Tokens[I - 1].isNot(tok::string_literal))
      I = Tokens.partner(I);
    Found.emplace_back(std::exchange(Begin, I + 1), I);
    OpensNamespace = false;
    ClassBody.reset();
  }
  return Found;
}

bool isKeyword(const TokenSyntax &Tokens, size_t I, const ParsedUnit &Unit) {
  return Tokens[I].isOneOf(tok::kw_co_await, tok::kw_co_yield,
                           tok::kw_co_return) ||
         (Tokens[I].isOneOf(tok::l_brace, tok::kw_try) &&
          Unit.AnnotatedBodies.contains(Tokens[I].getLocation())) ||
         (!Unit.Markers.empty() && Tokens.isWord(I, "await"));
}

bool isOfProtocol(const Token &Tok) {
  return Tok.is(tok::identifier) &&
         llvm::is_contained({"await_ready", "await_suspend", "await_resume",
                             "await_transform", "initial_suspend",
                             "final_suspend", "promise_type", "yield_value"},
                            Tok.getIdentifierInfo()->getName());
}

/// Turns locations into places.
class Locator {
public:
  Locator(const ParsedUnit &Unit, const IncludeGraph &Graph)
      : SM(Unit.Preprocessor.getSourceManager()) {
    for (const Inclusion &Each : Graph.Inclusions)
      Files[Each.File] = &Each;
  }

  bool isUsers(SourceLocation Loc) const {
    const Inclusion *File = Files.lookup(SM.getFileID(SM.getExpansionLoc(Loc)));
    return File && File->By == Author::User;
  }

  void addRange(Places &To, SourceLocation First, SourceLocation Last) const {
    auto [File, Begin] = SM.getDecomposedExpansionLoc(First);
    auto [Other, End] = SM.getDecomposedExpansionLoc(Last);
    if (const Inclusion *In = Files.lookup(File))
      To[In->RealPath].push_back({Begin, File == Other ? End - Begin : 0});
  }

  /// Adds the definition of each macro through which a token came.
  void addMacros(Places &To, SourceLocation Loc, bool OnlyUsers) const {
    for (; Loc.isMacroID(); Loc = SM.getImmediateExpansionRange(Loc).getBegin())
      if (SourceLocation Spelled = SM.getSpellingLoc(Loc);
          !OnlyUsers || isUsers(Spelled))
        addRange(To, Spelled, Spelled);
  }

  /// Adds all that brings a token into the unit: macros and `#include`s.
  void addOrigins(Places &To, SourceLocation Loc) const {
    addMacros(To, Loc, /*OnlyUsers=*/false);
    for (Loc = SM.getExpansionLoc(Loc); Loc.isValid();
         Loc = SM.getIncludeLoc(SM.getFileID(SM.getExpansionLoc(Loc))))
      addRange(To, Loc, Loc);
  }

private:
  const SourceManager &SM;
  llvm::DenseMap<FileID, const Inclusion *> Files;
};

/// A name is taken to be declared where it first appears.
using FirstUses = llvm::DenseMap<const IdentifierInfo *, SourceLocation>;

FirstUses findFirstUses(ArrayRef<Token> Tokens) {
  FirstUses Found;
  for (const Token &Tok : Tokens)
    if (Tok.is(tok::identifier))
      Found.try_emplace(Tok.getIdentifierInfo(), Tok.getLocation());
  return Found;
}

/// The declarations around `Points`, with the macros that they use and what
/// they name in their own file.
Places findSurroundings(std::vector<SourceLocation> Points,
                        const ParsedUnit &Unit, const Locator &Where) {
  const SourceManager &SM = Unit.Preprocessor.getSourceManager();
  TokenSyntax Tokens(Unit.Tokens);
  FirstUses Declared = findFirstUses(Unit.Tokens);
  Places Found;
  llvm::sort(Points);
  for (auto [First, Last] : findDeclarations(Tokens)) {
    SourceLocation Begin = SM.getExpansionLoc(Tokens[First].getLocation());
    SourceLocation End = SM.getExpansionLoc(Tokens[Last].getLocation());
    auto Point = llvm::lower_bound(Points, Begin);
    if (Point == Points.end() || End < *Point ||
        !SM.isWrittenInSameFile(Begin, End))
      continue;
    Where.addRange(Found, Begin, End);
    for (size_t I = First; I <= Last; ++I) {
      Where.addMacros(Found, Tokens[I].getLocation(), /*OnlyUsers=*/false);
      if (Tokens[I].isNot(tok::identifier))
        continue;
      if (SourceLocation Loc = SM.getExpansionLoc(
              Declared.lookup(Tokens[I].getIdentifierInfo()));
          SM.isWrittenInSameFile(Loc, Begin))
        Where.addRange(Found, Loc, Loc);
    }
  }
  return Found;
}

/// The tokens that come from the same call of a macro as the one at `I`.
TokenSpan callAround(const TokenSyntax &Tokens, size_t I,
                     const SourceManager &SM) {
  auto Call = [&](size_t At) {
    return SM.getExpansionLoc(Tokens[At].getLocation());
  };
  size_t First = I, Last = I;
  while (First > 0 && Call(First - 1) == Call(I))
    --First;
  while (Last + 1 < Tokens.size() && Call(Last + 1) == Call(I))
    ++Last;
  return {First, Last};
}

/// The keywords, each with the rest of the macro that it is in.
std::vector<TokenSpan> findKeywords(const TokenSyntax &Tokens,
                                    const ParsedUnit &Unit) {
  std::vector<TokenSpan> Found;
  for (size_t I = 0; I < Tokens.size(); ++I)
    if (isKeyword(Tokens, I, Unit)) {
      Found.push_back(
          callAround(Tokens, I, Unit.Preprocessor.getSourceManager()));
      I = Found.back().second;
    }
  return Found;
}

} // namespace

Footing findFooting(const ParsedUnit &Unit, const IncludeGraph &Graph) {
  TokenSyntax Tokens(Unit.Tokens);
  Locator Where(Unit, Graph);
  Footing Result;
  for (auto [First, Last] : findKeywords(Tokens, Unit))
    for (size_t I = First; I <= Last; ++I) {
      if (isKeyword(Tokens, I, Unit))
        Where.addOrigins(Result.Held, Tokens[I].getLocation());
      Where.addMacros(Result.Used, Tokens[I].getLocation(), false);
    }

  FirstUses Declared = findFirstUses(Unit.Tokens);
  for (auto [First, Last] : findDeclarations(Tokens)) {
    auto Members = llvm::seq_inclusive(First, Last);
    bool IsCoroutine = llvm::any_of(
        Members, [&](size_t I) { return isKeyword(Tokens, I, Unit); });
    if (!IsCoroutine && llvm::none_of(Members, [&](size_t I) {
          return isOfProtocol(Tokens[I]);
        }))
      continue;
    Where.addRange(IsCoroutine ? Result.Held : Result.Used,
                   Tokens[First].getLocation(), Tokens[Last].getLocation());
    for (size_t I : Members) {
      Where.addMacros(Result.Used, Tokens[I].getLocation(), /*OnlyUsers=*/true);
      if (Tokens[I].isNot(tok::identifier))
        continue;
      if (SourceLocation Loc = Declared.lookup(Tokens[I].getIdentifierInfo());
          Where.isUsers(Loc))
        Where.addRange(Result.Used, Loc, Loc);
    }
  }
  return Result;
}

Blame findBlame(const ParsedUnit &Unit, const IncludeGraph &Graph,
                ArrayRef<StoredDiagnostic> Errors) {
  const SourceManager &SM = Unit.Preprocessor.getSourceManager();
  Locator Where(Unit, Graph);
  Blame Result;
  std::vector<SourceLocation> Points;
  for (const StoredDiagnostic &Each : Errors) {
    SourceLocation Loc = Each.getLocation();
    // An error in a library is less likely to be the one that the user made.
    if (Each.getLevel() >= DiagnosticsEngine::Error)
      Result.Badness +=
          Loc.isValid() && Where.isUsers(Loc) ? 1 : Blame::InLibrary;
    if (Loc.isInvalid())
      continue;
    Where.addOrigins(Result.Trail, Loc);
    Points.push_back(SM.getExpansionLoc(Loc));
  }
  Result.Around = findSurroundings(std::move(Points), Unit, Where);
  return Result;
}

Blame findCutNames(const ParsedUnit &Unit, const IncludeGraph &Graph) {
  // After these it is an argument of a failed assertion, or the like.
  auto IsName = [&](size_t I) {
    return Unit.Tokens[I].is(tok::kw___PRETTY_FUNCTION__) &&
           !Unit.Tokens[I - 1].isOneOf(tok::comma, tok::kw___extension__);
  };
  if (llvm::none_of(
          llvm::seq<size_t>(1, std::max<size_t>(Unit.Tokens.size(), 1)),
          IsName))
    return {};

  const SourceManager &SM = Unit.Preprocessor.getSourceManager();
  TokenSyntax Tokens(Unit.Tokens);
  std::vector<SourceLocation> Points;
  for (auto [First, Last] : findDeclarations(Tokens)) {
    bool IsConstant = false;
    for (size_t I = First; I <= Last; ++I) {
      IsConstant |= Tokens[I].isOneOf(tok::kw_constexpr, tok::kw_consteval);
      if (IsConstant && IsName(I))
        Points.push_back(SM.getExpansionLoc(Tokens[I].getLocation()));
    }
  }
  Blame Result;
  if (!Points.empty())
    Result.Around =
        findSurroundings(std::move(Points), Unit, Locator(Unit, Graph));
  return Result;
}

llvm::StringSet<> describeKeywords(const ParsedUnit &Unit) {
  const Preprocessor &PP = Unit.Preprocessor;
  const SourceManager &SM = PP.getSourceManager();
  TokenSyntax Tokens(Unit.Tokens);
  llvm::StringSet<> Descriptions;
  for (auto [First, Last] : findKeywords(Tokens, Unit)) {
    auto [File, Offset] =
        SM.getDecomposedExpansionLoc(Tokens[First].getLocation());
    std::string Text = std::to_string(Offset);
    if (OptionalFileEntryRef Entry = SM.getFileEntryRefForID(File))
      Text += ":" + std::to_string(Entry->getUniqueID().getFile());
    for (size_t I = First; I <= Last; ++I)
      Text += " " + PP.getSpelling(Tokens[I]);
    Descriptions.insert(Text);
  }
  return Descriptions;
}

} // namespace movenext
