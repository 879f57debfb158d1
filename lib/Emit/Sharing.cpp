//===- Sharing.cpp - What a machine's text needs of its unit --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Sharing.h"
#include "Fragment.h"
#include "movenext/Analysis/Tokens.h"
#include "movenext/Frontend/ParsedUnit.h"
#include "movenext/Plan/Plan.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace movenext {

/// Adds the names that the lowering has spelled out, and did not make up.
static void addBorrowed(const Coroutine &Planned, const ParsedUnit &Unit,
                        std::set<std::string> &Into) {
  const IdentifierTable &Known = Unit.Preprocessor.getIdentifierTable();
  auto Add = [&](const Code &Text) {
    Text.forEachPiece([&](const Piece &P) {
      forEachWord(P.Spelling, [&](StringRef Word) {
        auto Found = Known.find(Word);
        if (Found != Known.end() &&
            Found->second->getTokenID() == tok::identifier &&
            !Planned.Identifiers.isOwn(Word))
          Into.insert(Word.str());
      });
    });
  };
  for (const Slot &Each : Planned.Slots)
    Add(Each.Probe + Each.Type + Each.Specifiers);
  forEachStep(Planned.Plan, [&](const Step &Each) {
    if (!Each.is<step::Assume>())
      Each.forEachCode(Add);
  });
  for (const Rewrite &Each : Planned.Rewrites)
    Add(Each.Text);
  for (const Closure &Each : Planned.Closures)
    Add(Each.Text);
  for (const Prelude &Each : Planned.Preamble)
    Add(Each.Text);
  Add(Planned.CallsClass);
}

void noteSharing(Edits &Made, const ParsedUnit &Unit,
                 const Program &Coroutines) {
  const SourceManager &SM = Unit.Preprocessor.getSourceManager();
  llvm::DenseSet<const Edit *> Seen;
  for (const auto &Planned : Coroutines.Coroutines) {
    auto [File, Offset] = SM.getDecomposedExpansionLoc(
        Coroutines.Stream->location(Planned->Body.Begin));
    auto Found = Made.find(File);
    if (File == SM.getMainFileID() || Found == Made.end())
      continue;
    auto Around = llvm::partition_point(Found->second, [At = Offset](auto &E) {
      return E.Offset + E.Length <= At;
    });
    if (Around == Found->second.end() || !Around->Shared)
      continue;
    // Optimised callers may name the machine, and macros may have to be kept
    // out of it.
    bool IsUnused = Planned->Templated && Planned->Instantiations.empty() &&
                    !Planned->Tuned && Unit.ShieldedMacros.empty();
    Sharing &Shared = *Around->Shared;
    Shared.IsUnused =
        (Seen.insert(&*Around).second || Shared.IsUnused) && IsUnused;
    addBorrowed(*Planned, Unit, Shared.Borrowed);
  }
}

} // namespace movenext
