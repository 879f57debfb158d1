//===- Parse.cpp - From flags and source to an AST ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

// The whole file is preprocessed before the parser sees its first token. That
// costs no second pass, and lets us respell with all the tokens in view.

#include "movenext/Frontend/Parse.h"
#include "Consumer.h"
#include "Cuda.h"
#include "DeducedValues.h"
#include "Diagnostics.h"
#include "Evidence.h"
#include "ForeignCode.h"
#include "Identity.h"
#include "Invocation.h"
#include "MacroShield.h"
#include "MemoryLimit.h"
#include "Modules.h"
#include "Recorders.h"
#include "Respell.h"
#include "SemaHooks.h"
#include "Target.h"
#include "movenext/Frontend/CompilerProfile.h"
#include "movenext/Frontend/CrashReport.h"
#include "movenext/Frontend/IncludeGraph.h"
#include "movenext/Frontend/ParsedUnit.h"
#include "movenext/Frontend/Values.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Parse/Parser.h"
#include "clang/Sema/EnterExpressionEvaluationContext.h"
#include "clang/Tooling/Tooling.h"
#include <malloc.h>

using namespace clang;

namespace movenext {
namespace {

/// Adds callbacks to the preprocessor, which owns them.
template <class Callbacks, class... Arguments>
Callbacks &attach(Preprocessor &PP, Arguments &&...Args) {
  auto Owner =
      std::make_unique<Callbacks>(PP, std::forward<Arguments>(Args)...);
  Callbacks &Result = *Owner;
  PP.addPPCallbacks(std::move(Owner));
  return Result;
}

std::vector<Token> preprocess(Preprocessor &PP, Identity &Files,
                              ModuleReader *Modules) {
  std::vector<Token> Tokens;
  CrashReport Report(PP.getSourceManager(), [&] {
    return Tokens.empty() ? SourceLocation() : Tokens.back().getLocation();
  });
  PP.EnterMainSourceFile();
  Token Tok;
  do {
    PP.Lex(Tok);
    Tokens.push_back(Tok);
    Files.advance();
    if (Modules)
      Modules->advance(Tokens);
  } while (Tok.isNot(tok::eof));
  return Tokens;
}

/// Reports an MN_ASYNC that is no macro.
bool checkMarkers(ArrayRef<Token> Tokens, Preprocessor &PP) {
  const IdentifierInfo *Marker = PP.getIdentifierInfo("MN_ASYNC");
  const auto *Found = llvm::find_if(Tokens, [&](const Token &Tok) {
    return Tok.is(tok::identifier) && Tok.getIdentifierInfo() == Marker;
  });
  DiagnosticsEngine &Diags = PP.getDiagnostics();
  if (Found == Tokens.end() || Marker->hadMacroDefinition())
    return true;
  Diags.Report(Found->getLocation(),
               Diags.getCustomDiagID(DiagnosticsEngine::Fatal,
                                     "MN_ASYNC is not defined; add '#include "
                                     "<mn/keywords.h>' or <mn/async.h>"));
  return false;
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
                 const Identity &Files, llvm::function_ref<bool()> GivesUp) {
  // Most templates of the standard library are never used. Reading their bodies
  // only when they are instantiated saves a fifth of the parse.
  bool MayDelay = llvm::none_of(Tokens, [&](const Token &Tok) {
    return isCoroutineKeyword(Tok) && Files.isInToolchain(Tok.getLocation());
  });
  CrashReport Report(P.getPreprocessor().getSourceManager(), [&] {
    const auto &Instantiations = P.getActions().CodeSynthesisContexts;
    return Instantiations.empty() ? P.getCurToken().getLocation()
                                  : Instantiations.front().PointOfInstantiation;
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
  while (!AtEnd && !GivesUp()) {
    if (P.getCurToken().is(tok::eof))
      instantiateValues(P.getActions());
    SourceLocation Next = P.getCurToken().getLocation();
    Language.DelayedTemplateParsing =
        MayDelay &&
        Files.isInToolchain(
            P.getPreprocessor().getSourceManager().getExpansionLoc(Next));
    AtEnd = P.ParseTopLevelDecl(Declarations, Imports);
    findLaunchFunction(P.getActions().getASTContext());
  }
}

/// The parses of one request, each under another reading.
struct Attempts {
  const ParseRequest &Request;
  IncludeGraph &Includes;
  llvm::function_ref<void(const ParsedUnit &)> Consume;
  Readings Plan = {};
  /// Those of the first reading.
  llvm::StringSet<> Keywords = {};
  bool TryAgain = true;
};

class ParseAction : public ASTFrontendAction {
public:
  explicit ParseAction(Attempts &Job) : Job(Job), Request(Job.Request) {}

protected:
  bool BeginInvocation(CompilerInstance &Clang) override {
    followTarget(Request.Compiler, Clang.getTarget(), Clang.getLangOpts());
    return true;
  }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Clang,
                                                 StringRef) override {
    Files = &attach<Identity>(Clang.getPreprocessor(), Request.Compiler,
                              Job.Plan.current());
    return createConsumer(*Files, Values);
  }

  void ExecuteAction() override {
    CompilerInstance &Clang = getCompilerInstance();
    Preprocessor &PP = Clang.getPreprocessor();
    ParsedUnit Unit(Clang.getASTContext(), PP);
    // The callbacks that are added last are called first.
    Shield = &attach<MacroShield>(PP, *Files, Request.SupportDir);
    recordIncludes(PP, Request, *Files, *Shield, Job.Includes);
    recordMacros(*Files, Unit);
    if (Request.FindModule)
      Modules = &attach<ModuleReader>(PP, Request, Unit.Module);

    Clang.createSema(TU_Complete, nullptr);
    Sema &S = Clang.getSema();
    // Sema looks at comments, and so may speak before the parser has begun.
    S.CurContext = Unit.Context.getTranslationUnitDecl();
    installHooks(S);
    ForeignCode Foreign(S);
    HeldDiagnostics Held(PP, Foreign, Unit.Warnings);
    // The parser comes first, because it handles pragmas.
    Parser P(PP, S, /*SkipFunctionBodies=*/true);
    std::vector<Token> Tokens = preprocess(PP, *Files, Modules);
    if (Modules)
      Modules->finish(Tokens, Job.Includes);
    if (!isWorthParsing(Tokens, Unit, Held))
      return;

    DiagnosticsEngine &Diags = Clang.getDiagnostics();
    Shield->finish(Unit);
    Tokens = respell(std::move(Tokens), Unit);
    respellCuda(Tokens, PP);
    if (!Job.Plan.isFirst() && !hasEveryKeyword(Unit))
      return reject(Unit, Held, {{}, {}, /*Badness=*/~0U});
    if (!Request.Compiler.isClang() && !Job.Plan.hasSurveyed() &&
        avoidsCutNames(Unit))
      return Held.discard();
    auto GivesUp = [&] {
      return Held.hasBrokenLibrary() && Job.Plan.isLastNarrow();
    };
    if (!Diags.hasErrorOccurred()) {
      followLaterFeatures(Request.Compiler, Clang.getLangOpts(),
                          PP.getIdentifierTable());
      Foreign.findCoroutines(Tokens);
      Values.emplace(S, Tokens, Unit.ValueInstantiations);
      S.CurContext = nullptr;
      parseTokens(P, Clang.getLangOpts(), Tokens, *Files, GivesUp);
      Held.forgiveForeignCode();
    }
    if (Diags.hasErrorOccurred()) {
      Blame Failure = findBlame(Unit, Job.Includes, Held.all());
      // Its errors have not all been counted.
      if (GivesUp())
        Failure.Badness = ~0U;
      return reject(Unit, Held, Failure);
    }
    CrashReport Report("the lowering", Request.File);
    Job.Consume(Unit);
  }

private:
  bool isWorthParsing(ArrayRef<Token> Tokens, const ParsedUnit &Unit,
                      HeldDiagnostics &Held) const {
    DiagnosticsEngine &Diags = Unit.Preprocessor.getDiagnostics();
    if (!Job.Plan.isFirst())
      return true;
    // A header that we could not read may hold a coroutine.
    if (!checkMarkers(Tokens, Unit.Preprocessor) ||
        !checkEncodings(Job.Includes, Diags) || Diags.hasFatalErrorOccurred())
      return false;
    bool IsAsync = looksAsync(Tokens, Unit, *Files);
    if (!IsAsync && Request.OnlyIfAsync) {
      // The user's compiler has the last word on a file that we do not change.
      Held.discard();
      return false;
    }
    if (IsAsync && !Unit.Context.getLangOpts().CPlusPlus14) {
      Diags.Report(Diags.getCustomDiagID(
          DiagnosticsEngine::Error,
          "lowered code needs C++14 or later; compile with -std=c++14"));
      return false;
    }
    return true;
  }

  bool hasEveryKeyword(const ParsedUnit &Unit) const {
    llvm::StringSet<> Found = describeKeywords(Unit);
    return llvm::all_of(Job.Keywords.keys(),
                        [&](StringRef Each) { return Found.contains(Each); });
  }

  void survey(const ParsedUnit &Unit) {
    if (Job.Plan.hasSurveyed())
      return;
    Job.Plan.survey(Job.Includes, findFooting(Unit, Job.Includes));
    Job.Keywords = describeKeywords(Unit);
  }

  bool avoidsCutNames(const ParsedUnit &Unit) {
    Blame Suspects = findCutNames(Unit, Job.Includes);
    if (Suspects.Around.empty())
      return false;
    survey(Unit);
    Job.TryAgain = Job.Plan.avoid(Suspects);
    return Job.TryAgain;
  }

  void reject(const ParsedUnit &Unit, HeldDiagnostics &Held,
              const Blame &Failure) {
    survey(Unit);
    Job.TryAgain = Job.Plan.advance(Failure);
    if (Job.TryAgain)
      return Held.discard();
    if (Modules)
      Modules->explain();
    checkValueNames(Unit.Context);
  }

  Attempts &Job;
  const ParseRequest &Request;
  std::optional<ValueNumbers> Values;
  // The preprocessor owns these.
  Identity *Files = nullptr;
  MacroShield *Shield = nullptr;
  ModuleReader *Modules = nullptr;
};

struct ActionFactory : tooling::FrontendActionFactory {
  explicit ActionFactory(Attempts &Job) : Job(Job) {}
  std::unique_ptr<FrontendAction> create() override {
    return std::make_unique<ParseAction>(Job);
  }
  Attempts &Job;
};

} // namespace

bool parse(const ParseRequest &Request, IncludeGraph &Includes,
           llvm::function_ref<void(const ParsedUnit &)> Consume) {
  CrashReport Report("Clang", Request.File);
  MemoryLimit Limit;
  auto Files = llvm::makeIntrusiveRefCnt<FileManager>(FileSystemOptions());
  std::shared_ptr<CompilerInvocation> Options = makeInvocation(Request, *Files);
  bool Succeeded = false;
  Attempts Job{Request, Includes, Consume};
  while (Options && std::exchange(Job.TryAgain, false)) {
    Includes = {};
    Succeeded = ActionFactory(Job).runInvocation(
        std::make_shared<CompilerInvocation>(*Options), Files.get(),
        std::make_shared<PCHContainerOperations>(), nullptr);
  }
  // The compiler runs next, and needs the memory.
  malloc_trim(0);
  return Succeeded;
}

} // namespace movenext
