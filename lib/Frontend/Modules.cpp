//===- Modules.cpp - C++20 modules, read as text --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Modules.h"
#include "Identity.h"
#include "TokenSyntax.h"
#include "movenext/Frontend/IncludeGraph.h"
#include "movenext/Frontend/Parse.h"
#include "movenext/Frontend/ParsedUnit.h"
#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace movenext {

void ModuleReader::fail(SourceLocation Loc, const Twine &Message) const {
  DiagnosticsEngine &Diags = PP.getDiagnostics();
  Diags.Report(Loc, Diags.getCustomDiagID(DiagnosticsEngine::Error, "%0"))
      << Message.str();
}

void ModuleReader::explain() const {
  DiagnosticsEngine &Diags = PP.getDiagnostics();
  if (!Imported.empty())
    Diags.Report(Main.FirstImport,
                 Diags.getCustomDiagID(
                     DiagnosticsEngine::Note,
                     "movenext reads imported modules as text, with this "
                     "file's flags; give it the -I and -D flags that they "
                     "need, and rename what clashes with their private names"));
}

void ModuleReader::advance(std::vector<Token> &Tokens) {
  if (Tokens.back().isAtStartOfLine())
    LineStart = Tokens.size() - 1;
  if (Tokens.back().isNot(tok::semi) || LineStart >= Tokens.size())
    return;
  ArrayRef<Token> Line = ArrayRef(Tokens).drop_front(LineStart);
  SourceLocation Loc =
      PP.getSourceManager().getExpansionLoc(Line.front().getLocation());
  bool IsExported = Line.front().is(tok::kw_export);
  Line = Line.drop_front(IsExported);
  if (Line[0].isNot(tok::identifier) ||
      !Line[1].isOneOf(tok::identifier, tok::colon, tok::semi, tok::less,
                       tok::string_literal))
    return;
  StringRef Keyword = Line[0].getIdentifierInfo()->getName();
  if (Keyword != "module" && Keyword != "import")
    return;

  std::string Name;
  for (const Token &Tok : Line.drop_front().take_until([](const Token &Tok) {
         return Tok.isOneOf(tok::semi, tok::l_square);
       }))
    Name += PP.getSpelling(Tok);
  Tokens.resize(std::exchange(LineStart, ~size_t()));
  if (Keyword == "module")
    declare(Name, IsExported, Loc);
  else
    import(Name, Loc);
}

void ModuleReader::declare(StringRef Name, bool IsExported,
                           SourceLocation Loc) {
  const SourceManager &SM = PP.getSourceManager();
  bool IsMain = SM.isWrittenInMainFile(Loc);
  Main.HasGlobalFragment |= IsMain && Name.empty();
  if (Name.empty() || Name == ":private")
    return;
  bool IsImportable = IsExported || Name.contains(':');
  if (IsMain) {
    Main.Declaration = Loc;
    Main.IsInterface = IsImportable;
  }
  Names[SM.getFileID(Loc)] = Name.split(':').first;
  if (!IsImportable)
    import(Name.str(), Loc);
}

void ModuleReader::import(std::string Name, SourceLocation Loc) {
  SourceManager &SM = PP.getSourceManager();
  if (Main.FirstImport.isInvalid())
    Main.FirstImport = Loc;
  if (StringRef(Name).starts_with(":"))
    Name.insert(0, Names.lookup(SM.getFileID(Loc)));
  if (!Imported.insert(Name).second)
    return;

  OptionalFileEntryRef File;
  std::string Cause = "its source is missing";
  if (Name[0] == '<' || Name[0] == '"') {
    File = PP.LookupFile(Loc, StringRef(Name).drop_front().drop_back(),
                         Name[0] == '<', nullptr, nullptr, nullptr, nullptr,
                         nullptr, nullptr, nullptr, nullptr);
    if (File && PP.alreadyIncluded(*File))
      return;
  } else if (Expected<std::string> Path = Request.FindModule(Name)) {
    File = PP.getFileManager().getOptionalFileRef(*Path, /*OpenFile=*/true);
  } else {
    Cause = toString(Path.takeError());
  }
  if (!File)
    return fail(Loc, "cannot read the module '" + Name + "': " + Cause);
  // It had its warnings when it was compiled.
  PP.markIncluded(*File);
  PP.EnterSourceFile(SM.createFileID(*File, Loc, SrcMgr::C_System), nullptr,
                     Loc);
}

void ModuleReader::MacroDefined(const Token &Name, const MacroDirective *) {
  Macros[PP.getSourceManager().getFileID(Name.getLocation())].push_back(
      Name.getIdentifierInfo());
}

void ModuleReader::LexedFileChanged(FileID, LexedFileChangeReason Reason,
                                    SrcMgr::CharacteristicKind, FileID Previous,
                                    SourceLocation) {
  if (Reason == LexedFileChangeReason::ExitFile && Names.contains(Previous))
    for (IdentifierInfo *Name : Macros[Previous])
      setMacro(PP, Name, nullptr);
}

/// The compiler enters a header where the unit first includes it, even if the
/// parse had read it for a module by then.
static void reach(IncludeGraph &Graph, std::vector<IncludeDirective> &Includes,
                  bool FromSystem) {
  for (IncludeDirective &Include : Includes) {
    Inclusion &File = Graph.Inclusions[Include.Target];
    if (!std::exchange(File.IsImported, false))
      continue;
    Include.Entered = true;
    File.IsSystem = FromSystem || File.InSystemDir;
    reach(Graph, File.Includes, File.IsSystem);
  }
}

void ModuleReader::finish(std::vector<Token> &Tokens,
                          IncludeGraph &Graph) const {
  if (Main.Declaration.isInvalid() && Imported.empty())
    return;
  TokenSyntax Syntax(Tokens);
  llvm::BitVector Dropped(Tokens.size());
  for (size_t I = 0; I < Tokens.size(); ++I)
    if (Tokens[I].is(tok::kw_export)) {
      Dropped.set(I);
      if (Syntax[I + 1].is(tok::l_brace))
        Dropped.set(I + 1).set(Syntax.partner(I + 1));
    }
  size_t Kept = 0;
  for (size_t I = 0; I < Tokens.size(); ++I)
    if (!Dropped[I])
      Tokens[Kept++] = Tokens[I];
  Tokens.resize(Kept);

  for (Inclusion &File : llvm::drop_begin(Graph.Inclusions))
    File.IsImported = true;
  reach(Graph, Graph.Forced, false);
  reach(Graph, Graph.Inclusions.front().Includes, false);
  for (Inclusion &File : Graph.Inclusions)
    if (File.IsImported)
      File.Includes.clear();
}

} // namespace movenext
