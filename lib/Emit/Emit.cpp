//===- Emit.cpp - Every coroutine of a unit, as a machine -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "movenext/Emit/Emit.h"
#include "FileEdits.h"
#include "Machine.h"
#include "OperatorSymbols.h"
#include "Sharing.h"
#include "Support.h"
#include "movenext/Frontend/ParsedUnit.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace movenext {

/// `operator co_await` is not C++17, so it gets a name that the support header
/// chooses. Gives its uses, and adds to `Ranges` those that a macro put
/// together.
static std::vector<unsigned> respellOperators(const ParsedUnit &Unit,
                                              const Tokens &Stream,
                                              Edits &Respellings,
                                              std::vector<TokenRange> &Ranges) {
  const SourceManager &SM = Unit.Context.getSourceManager();
  std::vector<unsigned> Users;
  for (unsigned Token = 1; Token < Stream.size(); ++Token) {
    if (!Stream.is(Token, tok::kw_co_await) ||
        !Stream.is(Token - 1, tok::kw_operator))
      continue;
    // The runtime spells the name for each compiler by itself.
    if (SourceLocation At = Stream.location(Token);
        At.isMacroID() &&
        llvm::is_contained(
            {"MN_CO_AWAIT", "MN_OPERATOR_CO_AWAIT"},
            Lexer::getImmediateMacroName(At, SM, Unit.Context.getLangOpts())))
      continue;
    Users.push_back(Token);
    auto [File, Begin] =
        SM.getDecomposedSpellingLoc(Stream.location(Token - 1));
    auto [Other, Name] = SM.getDecomposedSpellingLoc(Stream.location(Token));
    unsigned End = Name + Stream[Token].getLength();
    StringRef Between = SM.getBufferData(File).slice(
        Begin + Stream[Token - 1].getLength(), Name);
    if (File == Other && Begin < Name && Between.trim(" \t").empty())
      Respellings[File].push_back({Begin, End - Begin, "MN_OPERATOR_CO_AWAIT"});
    else
      Ranges.push_back({Token - 1, Token + 1});
  }
  return Users;
}

Edits emitMachines(const ParsedUnit &Unit, const Program &Coroutines,
                   const EmitOptions &Options) {
  const Tokens &Stream = *Coroutines.Stream;
  const SourceManager &SM = Unit.Context.getSourceManager();
  Edits Respellings = removeMarkers(Unit);
  std::vector<TokenRange> Ranges;
  std::vector<unsigned> Users =
      respellOperators(Unit, Stream, Respellings, Ranges);
  if (!Users.empty())
    addOperatorSymbols(Respellings, Unit, Stream);

  Rewrites Rewritten;
  for (const auto &Planned : Coroutines.Coroutines) {
    Rewritten.add({Planned->Body, nullptr, Planned.get(), Planned->Variant});
    Ranges.push_back(Planned->Body);
    Users.push_back(Planned->Body.Begin);
    for (const Rewrite &Each : Planned->Rewrites) {
      // What a variant adds to the end of the unit is always needed.
      Rewritten.add(
          {Each.Range, &Each.Text, nullptr,
           Each.Range.Begin < Planned->Body.End ? Planned->Variant : nullptr});
      if (!Planned->Body.contains(Each.Range))
        Ranges.push_back(Each.Range);
    }
  }

  for (const Rewrite &Each : Coroutines.Rewrites) {
    Rewritten.add({Each.Range, &Each.Text});
    Ranges.push_back(Each.Range);
    Users.push_back(Each.Range.Begin);
  }

  Edits Result = rewriteRanges(
      Unit, Stream, std::move(Ranges), Rewritten, std::move(Respellings),
      Options, [&](const Coroutine &Planned, Renderer &Render) {
        // Another source file may repeat a template's text. With only one
        // instantiation, it would get the same machine there.
        bool IsShared =
            Render.source().file() != SM.getMainFileID() ||
            (Planned.Instantiations.size() > 1 && !Planned.AsValue &&
             Planned.Function->isExternallyVisible());
        return Planned.Variant == &Planned
                   ? writeVariants(Planned, Render, Rewritten)
                   : writeMachine(Planned, Render, IsShared);
      });
  noteSharing(Result, Unit, Coroutines);
  llvm::sort(Users);
  insertSupport(Result, Unit, Stream, Users,
                {"#include <mn/lowered.h>",
                 "static_assert(MN_LOWERED_VERSION == " +
                     std::to_string(MN_LOWERED_VERSION) +
                     ", \"lowered by another version of movenext\");"},
                Options);
  return Result;
}

} // namespace movenext
