//===- Parse.cpp - From flags and source to an AST ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

// The whole file is preprocessed before the parser sees its first token. That
// costs no second pass, and lets us respell with all the tokens in view.

#include "movenext/Frontend/Parse.h"
#include "ClangArguments.h"
#include "Consumer.h"
#include "CrashReport.h"
#include "Diagnostics.h"
#include "ForeignCode.h"
#include "Identity.h"
#include "Recorders.h"
#include "Respell.h"
#include "SemaHooks.h"
#include "movenext/Frontend/CompilerProfile.h"
#include "movenext/Frontend/IncludeGraph.h"
#include "movenext/Frontend/ParsedUnit.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Parse/Parser.h"
#include "clang/Sema/EnterExpressionEvaluationContext.h"
#include "clang/Tooling/Tooling.h"

using namespace clang;

namespace movenext {
namespace {

std::vector<Token> preprocess(Preprocessor &PP) {
  std::vector<Token> Tokens;
  PP.EnterMainSourceFile();
  do
    PP.Lex(Tokens.emplace_back());
  while (Tokens.back().isNot(tok::eof));
  return Tokens;
}

bool isCoroutineKeyword(const Token &Tok) {
  return Tok.isOneOf(tok::kw_co_await, tok::kw_co_yield, tok::kw_co_return);
}

/// Whether the file has a coroutine, or an `await(` that lacks its marker.
bool looksAsync(ArrayRef<Token> Tokens, const ParsedUnit &Unit,
                const Identity &Files) {
  bool KnowsMarker = Unit.Preprocessor.isMacroDefined("MN_ASYNC");
  for (size_t I = 1; I + 1 < Tokens.size(); ++I) {
    const Token &Tok = Tokens[I];
    if (isCoroutineKeyword(Tok))
      return true;
    if (KnowsMarker && Tok.is(tok::identifier) &&
        Tokens[I + 1].is(tok::l_paren) &&
        llvm::is_contained({"await", "yield"},
                           Tok.getIdentifierInfo()->getName()) &&
        !Tokens[I - 1].isOneOf(tok::period, tok::arrow, tok::coloncolon) &&
        !Files.isInToolchain(Tok.getLocation()))
      return true;
  }
  return !Unit.Markers.empty();
}

/// Clang names UTF-16 only by its byte-order mark, and skips null characters.
bool checkEncodings(const IncludeGraph &Includes, DiagnosticsEngine &Diags) {
  for (const Inclusion &File : Includes.Inclusions)
    if (StringRef(File.Text).take_front(2).contains('\0')) {
      Diags.Report(Diags.getCustomDiagID(
          DiagnosticsEngine::Fatal,
          "'%0' looks like UTF-16 or UTF-32; save it as UTF-8"))
          << File.Path;
      return false;
    }
  return true;
}

void parseTokens(Parser &P, LangOptions &Language, std::vector<Token> &Tokens,
                 const Identity &Files) {
  // Most templates of the standard library are never used. Reading their bodies
  // only when they are instantiated saves a fifth of the parse.
  bool MayDelay = llvm::none_of(Tokens, [&](const Token &Tok) {
    return isCoroutineKeyword(Tok) && Files.isInToolchain(Tok.getLocation());
  });
  // The parser may look beyond the end.
  Tokens.insert(Tokens.end(), 8, Token(Tokens.back()));
  P.getPreprocessor().EnterTokenStream(Tokens, /*DisableMacroExpansion=*/true,
                                       /*IsReinject=*/true);
  P.Initialize();
  EnterExpressionEvaluationContext Evaluated(
      P.getActions(), Sema::ExpressionEvaluationContext::PotentiallyEvaluated);
  Parser::DeclGroupPtrTy Declarations;
  Sema::ModuleImportState Imports{};
  bool AtEnd = P.ParseFirstTopLevelDecl(Declarations, Imports);
  while (!AtEnd) {
    SourceLocation Next = P.getCurToken().getLocation();
    Language.DelayedTemplateParsing =
        MayDelay &&
        Files.isInToolchain(
            P.getPreprocessor().getSourceManager().getExpansionLoc(Next));
    AtEnd = P.ParseTopLevelDecl(Declarations, Imports);
  }
}

class ParseAction : public ASTFrontendAction {
public:
  ParseAction(const ParseRequest &Request, IncludeGraph &Includes,
              llvm::function_ref<void(const ParsedUnit &)> Consume)
      : Request(Request), Includes(Includes), Consume(Consume) {}

protected:
  bool BeginInvocation(CompilerInstance &Clang) override {
    // Taking the AST apart costs a twentieth of the run. A build ends soon.
    Clang.getFrontendOpts().DisableFree = Request.OnlyIfAsync;
    return true;
  }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Clang,
                                                 StringRef) override {
    Preprocessor &PP = Clang.getPreprocessor();
    auto Callbacks = std::make_unique<Identity>(PP, Request.Compiler);
    Files = Callbacks.get();
    PP.addPPCallbacks(std::move(Callbacks));
    return createConsumer(*Files);
  }

  void ExecuteAction() override {
    CompilerInstance &Clang = getCompilerInstance();
    Preprocessor &PP = Clang.getPreprocessor();
    DiagnosticsEngine &Diags = Clang.getDiagnostics();

    ParsedUnit Unit(Clang.getASTContext(), PP);
    recordMacros(*Files, Unit);
    recordIncludes(PP, Request.Compiler.isClang(), Includes);

    Clang.createSema(TU_Complete, nullptr);
    installHooks(Clang.getSema());
    ForeignCode Foreign(Clang.getSema());
    HeldDiagnostics Held(PP, Foreign);
    // The parser comes first, because it handles pragmas.
    Parser P(PP, Clang.getSema(), /*SkipFunctionBodies=*/true);
    std::vector<Token> Tokens = preprocess(PP);
    if (!checkEncodings(Includes, Diags))
      return;
    if (!looksAsync(Tokens, Unit, *Files)) {
      // The user's compiler has the last word on a file that we do not change.
      // But a header that we could not read may hold a coroutine.
      if (Request.OnlyIfAsync && !Diags.hasFatalErrorOccurred())
        Held.discard();
      if (Request.OnlyIfAsync)
        return;
    } else if (!Clang.getLangOpts().CPlusPlus14) {
      Diags.Report(Diags.getCustomDiagID(
          DiagnosticsEngine::Error,
          "lowered code needs C++14 or later; compile with -std=c++14"));
    }

    Tokens = respell(std::move(Tokens), Unit);
    if (Diags.hasErrorOccurred())
      return;
    Foreign.findCoroutines(Tokens);
    parseTokens(P, Clang.getLangOpts(), Tokens, *Files);
    Held.forgiveForeignCode();
    if (Diags.hasErrorOccurred())
      return;
    CrashReport Report("the lowering", Request.File);
    Consume(Unit);
  }

private:
  const ParseRequest &Request;
  IncludeGraph &Includes;
  llvm::function_ref<void(const ParsedUnit &)> Consume;
  /// Owned by the preprocessor.
  const Identity *Files = nullptr;
};

} // namespace

bool parse(const ParseRequest &Request, IncludeGraph &Includes,
           llvm::function_ref<void(const ParsedUnit &)> Consume) {
  CrashReport Report("Clang", Request.File);
  auto Files = llvm::makeIntrusiveRefCnt<FileManager>(FileSystemOptions());
  return tooling::ToolInvocation(
             clangArguments(Request),
             std::make_unique<ParseAction>(Request, Includes, Consume),
             Files.get())
      .run();
}

} // namespace movenext
