//===- Provenance.cpp - Which of the user's tokens a token is -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Provenance.h"
#include "movenext/Frontend/ParsedUnit.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace movenext::verification {

/// The tokens that each token of a file, or call of a macro, stands for.
static llvm::DenseMap<SourceLocation, TokenRange>
expansions(const ParsedUnit &Unit) {
  const SourceManager &SM = Unit.Preprocessor.getSourceManager();
  llvm::DenseMap<SourceLocation, TokenRange> Result;
  for (auto [Number, Each] : llvm::enumerate(Unit.Tokens))
    Result
        .try_emplace(SM.getExpansionLoc(Each.getLocation()),
                     TokenRange::at(Number))
        .first->second.End = Number + 1;
  return Result;
}

Provenance::Provenance(const ParsedUnit &Output, ArrayRef<Origin> Origins,
                       const Provenance &Input)
    : Unit(Output), Stream(Output), Input(&Input) {
  const SourceManager &SM = Unit.Preprocessor.getSourceManager();
  const SourceManager &InputSM = Input.Unit.Preprocessor.getSourceManager();
  auto Own = expansions(Unit), Original = expansions(Input.Unit);
  auto At = [&](unsigned Offset) {
    return Own.lookup(SM.getComposedLoc(SM.getMainFileID(), Offset));
  };
  for (const Origin &Copy : Origins) {
    if (Copy.Of == Origin::Tokens) {
      match(At(Copy.At), {Copy.Begin, Copy.End});
      continue;
    }
    for (unsigned Byte = Copy.Begin; Byte < Copy.End; ++Byte)
      if (TokenRange Here = At(Copy.At + Byte - Copy.Begin); !Here.empty())
        match(Here, Original.lookup(InputSM.getComposedLoc(Copy.File, Byte)));
  }
}

void Provenance::match(TokenRange Own, TokenRange Original) {
  const Tokens &Before = Input->Stream;
  while (!Own.empty() && !Original.empty()) {
    // Within a macro's call, nothing else changes the number of tokens.
    if (Before.is(Original.Begin, tok::kw_operator) &&
        Before.is(Original.Begin + 1, tok::kw_co_await) &&
        !Stream.is(Own.Begin, tok::kw_operator))
      ++Original.Begin;
    InputTokens.try_emplace(Stream.location(Own.Begin++), Original.Begin++);
  }
}

unsigned Provenance::inputToken(SourceLocation Loc) const {
  if (!Input)
    return Stream.at(Loc);
  auto Found = InputTokens.find(Loc);
  return Found == InputTokens.end() ? Tokens::None : Found->second;
}

std::optional<std::string> Provenance::place(SourceLocation Loc) const {
  const SourceManager &SM = Unit.Preprocessor.getSourceManager();
  auto [File, Offset] = SM.getDecomposedExpansionLoc(Loc);
  if (Input && File == SM.getMainFileID()) {
    unsigned Token = inputToken(Loc);
    return Token == Tokens::None ? std::nullopt
                                 : Input->place(Input->Stream.location(Token));
  }
  OptionalFileEntryRef Entry = SM.getFileEntryRefForID(File);
  if (!Entry)
    return std::nullopt;
  return llvm::formatv("{0}:{1}", Entry->getUniqueID().getFile(), Offset);
}

} // namespace movenext::verification
