//===- Standard.cpp - Annotated functions as C++20 coroutines -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The result is source to keep, so all that need not change stays as it is.
///
//===----------------------------------------------------------------------===//

#include "Standard.h"
#include "movenext/Walk/Walk.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "llvm/Support/Regex.h"

using namespace clang;

namespace movenext {
namespace standard {

/// Makes `Statement` the last of `Block`.
static void append(const CompoundStmt &Block, const std::string &Statement,
                   Changes &Out) {
  const SourceManager &SM = Out.Unit.Context.getSourceManager();
  auto [Open, End] = Out.Stream.of(&Block);
  auto Column = [&](unsigned Token) {
    return SM.getExpansionColumnNumber(Out.Stream.location(Token));
  };
  unsigned Close = End - 1;
  std::string Lead = Out.Stream[Close].hasLeadingSpace() ? "" : " ";
  if (Out.Stream[Close].isAtStartOfLine()) {
    bool Shows = Out.Stream[Open + 1].isAtStartOfLine() &&
                 Column(Open + 1) > Column(Close);
    Lead.assign(Shows ? Column(Open + 1) - Column(Close) : 2,
                Shows ? SM.getCharacterData(SM.getExpansionLoc(
                            Out.Stream.location(Open + 1)))[-1]
                      : ' ');
  }
  Out.rewrite(TokenRange::at(Close),
              Lead + Statement +
                  (Out.Stream[Close].isAtStartOfLine() ? "\n}" : " }"));
}

static const CompoundStmt &firstBlock(const Stmt &Body) {
  const auto *Try = dyn_cast<CXXTryStmt>(&Body);
  return Try ? *Try->getTryBlock() : cast<CompoundStmt>(Body);
}

static bool endsWith(const CompoundStmt &Block,
                     llvm::function_ref<bool(const Stmt *)> Test) {
  return !Block.body_empty() && Test(Block.body_back());
}

// MN_ASYNC Task<> f() { g(); }         Task<> f() { g(); co_return; }
// MN_ASYNC Task<int> f() { throw 1; }  Task<int> f() { throw 1; co_await ...; }
static void makeCoroutine(const Function &F, Changes &Out) {
  ASTContext &Context = Out.Unit.Context;
  const CompoundStmt &Block = firstBlock(*F.Body);
  auto AnyPromise = [&](llvm::function_ref<bool(const CXXRecordDecl &)> Test) {
    return llvm::any_of(F.Versions, [&](const FunctionDecl *Each) {
      return promiseOf(*Each) && Test(*promiseOf(*Each));
    });
  };
  bool NeedsValue = AnyPromise([&](const CXXRecordDecl &Promise) {
    return !Promise.hasMemberName(&Context.Idents.get("return_void"));
  });
  if (!AnyPromise([](const CXXRecordDecl &) { return true; }))
    NeedsValue = endsWith(Block, [](const Stmt *Last) {
      return isa<Expr>(Last) &&
             isa<CXXThrowExpr>(cast<Expr>(Last)->IgnoreImplicit());
    });
  if (!NeedsValue)
    return append(Block, "co_return;", Out);

  // The end of such a body is never reached.
  if (!AnyPromise([&](const CXXRecordDecl &Promise) {
        return Promise.hasMemberName(&Context.Idents.get("await_transform")) &&
               !StringRef(Promise.getQualifiedNameAsString())
                    .starts_with("mn::");
      }))
    return append(Block, "co_await std::suspend_never();", Out);
  DiagnosticsEngine &Diags = Context.getDiagnostics();
  Diags.Report(Block.getRBracLoc(),
               Diags.getCustomDiagID(
                   DiagnosticsEngine::Error,
                   "a standard coroutine needs an await or a return, and this "
                   "one's promise wants a value; add a 'return' here"));
}

// MN_ASYNC int main() {    int main() { return mn::async_main([&]() -> ... {
//   await(f());              co_await f();
// }                          co_return 0;
//                          }); }
static void wrapMain(const Function &F, Changes &Out) {
  TokenRange Range = Out.Stream.of(F.Body);
  Code Body = Range;
  if (isa<CXXTryStmt>(F.Body))
    Body = "{ " + Body + " co_return 0; }";
  else if (!endsWith(firstBlock(*F.Body), llvm::IsaPred<CoreturnStmt>))
    append(firstBlock(*F.Body), "co_return 0;", Out);
  Out.rewrite(Range, "{ return mn::async_main([&]() -> mn::Task<int> " + Body +
                         "); }");
  Out.include("mn/standard/async_main.h", Range.Begin);
}

/// The parse has not seen what `#if` left out.
static void warnOfSkippedKeywords(const Function &F, const Changes &Out) {
  static const llvm::Regex Keyword(
      "(^|[^[:alnum:]_])(await|yield|return)[^[:alnum:]_]");
  TokenRange Body = Out.Stream.of(F.Body);
  SourceText Source(Out.Unit, Out.Stream, Body, {});
  DiagnosticsEngine &Diags = Out.Unit.Context.getDiagnostics();
  for (unsigned Token = Body.Begin; Source.isWhole() && Token < Body.End;
       ++Token)
    if (Trivia Between = Source.trivia(Token);
        !Between.ChangesMacros && Keyword.match(Between.Directives.str()))
      Diags.Report(Out.Stream.location(Token),
                   Diags.getCustomDiagID(DiagnosticsEngine::Warning,
                                         "the branch that '#if' skips above "
                                         "this line has not been respelled"));
}

static void reshape(const Function &F, Changes &Out) {
  if (F.Kind == Annotation::Main)
    wrapMain(F, Out);
  else if (!findPart(F.Body, [](const Stmt *S) {
             return isSuspension(S) || isa<CoreturnStmt>(S);
           }))
    makeCoroutine(F, Out);
  if (F.Kind == Annotation::Void)
    Out.include("mn/standard/async_void.h", Out.Stream.of(F.Body).Begin);
  moveHandlers(F, Out);
  warnOfSkippedKeywords(F, Out);
}

} // namespace standard

Edits emitStandard(const ParsedUnit &Unit, const Program &Coroutines,
                   const EmitOptions &Options) {
  const Tokens &Stream = *Coroutines.Stream;
  auto All = allCoroutines(Unit.Context);
  std::vector<standard::Function> Annotated;
  for (ArrayRef<const FunctionDecl *> Versions : All) {
    const Stmt *Body = ownBody(*Versions.front());
    if (auto Marked = Unit.AnnotatedBodies.find(Body->getBeginLoc());
        Marked != Unit.AnnotatedBodies.end())
      Annotated.push_back({Versions, Body, Marked->second});
  }

  standard::Changes Out(Unit, Stream);
  standard::respellKeywords(Annotated, Out);
  for (const standard::Function &Each : Annotated)
    standard::reshape(Each, Out);
  return std::move(Out).finish(Options);
}

} // namespace movenext
