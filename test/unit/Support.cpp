//===- Support.cpp - What the unit tests share ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Support.h"
#include "Driver/CompilerQuery.h"
#include "Driver/Files.h"
#include "movenext/Driver/Installation.h"
#include "movenext/Frontend/IncludeGraph.h"
#include "movenext/Frontend/Parse.h"
#include "movenext/Frontend/ParsedUnit.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/Support/FormatVariadic.h"
#include <gtest/gtest.h>

using namespace clang;

namespace movenext::test {
namespace {

class Collector : public DiagnosticConsumer {
public:
  void HandleDiagnostic(DiagnosticsEngine::Level Level,
                        const Diagnostic &Info) override {
    SmallString<128> Message;
    Info.FormatDiagnostic(Message);
    SourceLocation Loc = Info.getLocation();
    Seen.push_back(llvm::formatv(
        "{0}: {1}: {2}",
        Loc.isValid() ? Info.getSourceManager().getPresumedLineNumber(Loc) : 0,
        Level >= DiagnosticsEngine::Error     ? "error"
        : Level == DiagnosticsEngine::Warning ? "warning"
                                              : "note",
        Message));
  }

  std::vector<std::string> Seen;
};

} // namespace

const std::string Prelude = R"(#include <coroutine>
struct Job {
  struct promise_type {
    Job get_return_object() { return {}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
};
struct Park {
  bool await_ready() { return false; }
  void await_suspend(std::coroutine_handle<>) {}
  int await_resume() { return 1; }
};
#line 1
)";

void parseSource(StringRef Source,
                 llvm::function_ref<void(const Parsed &)> Use) {
  static const CompilerProfile Compiler = llvm::cantFail(
      queryCompiler(CompileCommand::parse({"c++", "-std=c++17"})));
  ScratchDir Dir = llvm::cantFail(ScratchDir::create());
  ParseRequest Request{
      Dir.file("input.cpp"), {"-include", featuresHeader()}, Compiler};
  llvm::append_range(Request.Flags, supportSearchFlags());
  llvm::cantFail(writeFile(Request.File, Source));
  IncludeGraph Graph;
  EXPECT_TRUE(parse(Request, Graph, [&](const ParsedUnit &Unit) {
    Use({Unit, Request, Graph});
  }));
}

std::vector<std::string> diagnosticsOf(const ParsedUnit &Unit,
                                       llvm::function_ref<void()> Run) {
  DiagnosticsEngine &Diags = Unit.Preprocessor.getDiagnostics();
  DiagnosticConsumer *Usual = Diags.getClient();
  std::unique_ptr<DiagnosticConsumer> Owned = Diags.takeClient();
  Collector Reported;
  Diags.setClient(&Reported, /*ShouldOwnClient=*/false);
  Run();
  Diags.setClient(Usual, /*ShouldOwnClient=*/Owned.release() != nullptr);
  Diags.Reset(/*soft=*/true);
  return std::move(Reported.Seen);
}

} // namespace movenext::test
