//===- Parse.cpp - From flags and source to an AST ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

// The whole file is preprocessed before the parser sees its first token. That
// costs no second pass, and lets us respell with all the tokens in view.

#include "movenext/Frontend/Parse.h"
#include "AsyncFunctions.h"
#include "ClangArguments.h"
#include "Identity.h"
#include "Recorders.h"
#include "Respell.h"
#include "SemaHooks.h"
#include "movenext/Frontend/CompilerProfile.h"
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

bool hasCoroutineKeyword(ArrayRef<Token> Tokens) {
  return llvm::any_of(Tokens, [](const Token &Tok) {
    return Tok.isOneOf(tok::kw_co_await, tok::kw_co_yield, tok::kw_co_return);
  });
}

void parseTokens(Parser &P, std::vector<Token> &Tokens) {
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
  while (!AtEnd)
    AtEnd = P.ParseTopLevelDecl(Declarations, Imports);
}

class ParseAction : public ASTFrontendAction {
public:
  ParseAction(const ParseRequest &Request, IncludeGraph &Includes,
              llvm::function_ref<void(const ParsedUnit &)> Consume)
      : Request(Request), Includes(Includes), Consume(Consume) {}

protected:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &,
                                                 StringRef) override {
    return std::make_unique<ASTConsumer>();
  }

  void ExecuteAction() override {
    CompilerInstance &Clang = getCompilerInstance();
    Preprocessor &PP = Clang.getPreprocessor();
    ParsedUnit Unit(Clang.getASTContext(), PP);
    auto Files = std::make_unique<Identity>(PP, Request.Compiler);
    recordMacros(*Files, Unit);
    recordIncludes(PP, Request.Compiler.isClang(), Includes);
    PP.addPPCallbacks(std::move(Files));

    Clang.createSema(TU_Complete, nullptr);
    installHooks(Clang.getSema());
    // The parser comes first, because it handles pragmas.
    Parser P(PP, Clang.getSema(), /*SkipFunctionBodies=*/false);
    std::vector<Token> Tokens = preprocess(PP);
    if (Request.OnlyIfAsync && Unit.Markers.empty() &&
        !hasCoroutineKeyword(Tokens))
      return;

    Tokens = respell(std::move(Tokens), Unit);
    if (Clang.getDiagnostics().hasErrorOccurred())
      return;
    parseTokens(P, Tokens);
    if (!Clang.getDiagnostics().hasErrorOccurred())
      Consume(Unit);
  }

private:
  const ParseRequest &Request;
  IncludeGraph &Includes;
  llvm::function_ref<void(const ParsedUnit &)> Consume;
};

} // namespace

bool parse(const ParseRequest &Request, IncludeGraph &Includes,
           llvm::function_ref<void(const ParsedUnit &)> Consume) {
  auto Files = llvm::makeIntrusiveRefCnt<FileManager>(FileSystemOptions());
  return tooling::ToolInvocation(
             clangArguments(Request),
             std::make_unique<ParseAction>(Request, Includes, Consume),
             Files.get())
      .run();
}

} // namespace movenext
