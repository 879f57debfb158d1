//===- MacroRecorder.cpp - Macro calls that later stages need -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Identity.h"
#include "Recorders.h"
#include "movenext/Frontend/ParsedUnit.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/MacroArgs.h"
#include "clang/Lex/Preprocessor.h"
#include <cstring>

using namespace clang;

namespace movenext {
namespace {

class MacroRecorder : public PPCallbacks {
public:
  MacroRecorder(const Identity &Files, ParsedUnit &Unit)
      : Files(Files), Unit(Unit), PP(Unit.Preprocessor) {}

  void MacroExpands(const Token &Name, const MacroDefinition &Definition,
                    SourceRange, const MacroArgs *Args) override {
    SourceLocation Loc = Name.getLocation();
    const MacroInfo &Macro = *Definition.getMacroInfo();
    if (Name.getIdentifierInfo()->isStr("__COUNTER__"))
      Unit.CounterUses.push_back(Loc);
    else if (PP.isParsingIfOrElifDirective() || Macro.isBuiltinMacro())
      return;
    else if (Name.getIdentifierInfo()->isStr("MN_ASYNC"))
      Unit.Markers.push_back(Loc);
    else if (isCalledByUser(Loc) && isToolchains(Macro) &&
             !Name.getIdentifierInfo()->getName().starts_with("__movenext"))
      Unit.ToolchainMacroCalls[Loc] = spellCall(Name, Macro, Args);
  }

  void PragmaDirective(SourceLocation Loc, PragmaIntroducerKind) override {
    // The text of a `_Pragma` has a lexer of its own.
    const auto *Reader = static_cast<const Lexer *>(PP.getCurrentLexer());
    if (!Reader || Files.isInToolchain(Loc))
      return;
    const char *Text = Reader->getBufferLocation();
    Unit.Pragmas.push_back(
        {Loc, StringRef(Text, std::strcspn(Text, "\r\n")).trim().str()});
  }

  void PragmaDiagnostic(SourceLocation Loc, StringRef, diag::Severity Severity,
                        StringRef Warning) override {
    if (Severity == diag::Severity::Ignored && Loc.isMacroID())
      Unit.SilencedWarnings.emplace_back(Loc, Warning);
  }

private:
  bool isCalledByUser(SourceLocation Loc) const {
    return !Files.isInToolchain(PP.getSourceManager().getExpansionLoc(Loc)) &&
           !Files.isInToolchain(Loc);
  }

  bool isToolchains(const MacroInfo &Macro) const {
    SourceLocation Loc = Macro.getDefinitionLoc();
    const SourceManager &SM = PP.getSourceManager();
    return Files.isInToolchain(Loc) ||
           (SM.getFileID(Loc) == PP.getPredefinesFileID() &&
            !SM.isWrittenInCommandLineFile(Loc));
  }

  std::string spellCall(const Token &Name, const MacroInfo &Macro,
                        const MacroArgs *Args) const {
    std::string Call = PP.getSpelling(Name);
    if (!Args)
      return Call;
    unsigned Count = Macro.getNumParams();
    if (Count && Args->isVarargsElidedUse())
      --Count;
    Call += '(';
    for (unsigned I = 0; I < Count; ++I) {
      if (I)
        Call += ", ";
      const Token *First = Args->getUnexpArgument(I);
      for (const Token *Tok = First; Tok->isNot(tok::eof); ++Tok) {
        if (Tok != First && !touches(Tok[-1], *Tok))
          Call += ' ';
        Call += PP.getSpelling(*Tok);
      }
    }
    return Call + ')';
  }

  /// Whether nothing stood between two tokens where they were written.
  bool touches(const Token &Left, const Token &Right) const {
    const SourceManager &SM = PP.getSourceManager();
    return SM.getSpellingLoc(Left.getLocation())
               .getLocWithOffset(static_cast<int>(Left.getLength())) ==
           SM.getSpellingLoc(Right.getLocation());
  }

  const Identity &Files;
  ParsedUnit &Unit;
  Preprocessor &PP;
};

} // namespace

void recordMacros(const Identity &Files, ParsedUnit &Unit) {
  Unit.Preprocessor.addPPCallbacks(
      std::make_unique<MacroRecorder>(Files, Unit));
}

} // namespace movenext
