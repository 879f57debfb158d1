//===- Invocation.cpp - Clang's options for the parse ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

// No list says which flags matter. Clang is given each that it understands, and
// only their effect on its language and target is kept. What the others do
// shows in the compiler's macros and in a probe: see Target.cpp.

#include "Invocation.h"
#include "ClangArguments.h"
#include "movenext/Frontend/CompilerProfile.h"
#include "movenext/Frontend/Parse.h"
#include "clang/Basic/TargetInfo.h"
#include "clang/Basic/Version.h"
#include "clang/Frontend/CompilerInvocation.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Tooling/Tooling.h"

using namespace clang;

namespace movenext {
namespace {

using Words = std::vector<std::string>;

/// Takes what Clang's driver makes of a command line, and runs nothing.
struct Capture : tooling::ToolAction {
  bool runInvocation(std::shared_ptr<CompilerInvocation> Made, FileManager *,
                     std::shared_ptr<PCHContainerOperations>,
                     DiagnosticConsumer *) override {
    Invocation = std::move(Made);
    return true;
  }
  std::shared_ptr<CompilerInvocation> Invocation;
};

std::shared_ptr<CompilerInvocation> translate(Words Line, FileManager &Files,
                                              DiagnosticConsumer *Errors) {
  Capture Result;
  tooling::ToolInvocation Driver(std::move(Line), &Result, &Files,
                                 std::make_shared<PCHContainerOperations>());
  Driver.setDiagnosticConsumer(Errors);
  Driver.run();
  return Result.Invocation;
}

/// The driver leaves it to the target to reject an unknown processor.
bool hasTarget(const CompilerInvocation &Invocation) {
  auto Options = std::make_shared<TargetOptions>(Invocation.getTargetOpts());
#if CLANG_VERSION_MAJOR >= 21
  DiagnosticOptions Style;
  DiagnosticsEngine Diags(new DiagnosticIDs, Style, new IgnoringDiagConsumer);
  return IntrusiveRefCntPtr(TargetInfo::CreateTargetInfo(Diags, *Options))
      .get();
#else
  DiagnosticsEngine Diags(new DiagnosticIDs, new DiagnosticOptions,
                          new IgnoringDiagConsumer);
  return IntrusiveRefCntPtr(TargetInfo::CreateTargetInfo(Diags, Options)).get();
#endif
}

/// Finds the invocation with all of the flags that Clang accepts.
struct Sieve {
  void add(ArrayRef<Words> Flags) {
    if (Flags.empty())
      return;
    Words Trial = Accepted;
    for (const Words &Flag : Flags)
      llvm::append_range(Trial, Flag);
    DiagnosticConsumer Counter;
    auto Made = translate(clangArguments(Request, Trial), Files, &Counter);
    if (Made && !Counter.getNumErrors() && hasTarget(*Made)) {
      Accepted = std::move(Trial);
      Result = std::move(Made);
    } else if (Flags.size() > 1) {
      add(Flags.take_front(Flags.size() / 2));
      add(Flags.drop_front(Flags.size() / 2));
    }
  }

  const ParseRequest &Request;
  FileManager &Files;
  Words Accepted = {};
  std::shared_ptr<CompilerInvocation> Result = nullptr;
};

void copyDialect(const CompilerInvocation &From, CompilerInvocation &To) {
  To.getTargetOpts() = From.getTargetOpts();
  LangOptions &Language = To.getLangOpts() = From.getLangOpts();
  // These would have Sema rebuild the user's code, or read other files.
  Language.OpenMP = Language.OpenMPSimd = Language.OpenACC = false;
  Language.Modules = Language.ModulesLocalVisibility = false;
  Language.Sanitize.clear();
  Language.NoSanitizeFiles.clear();
  Language.ProfileListFiles.clear();

  DiagnosticOptions &Style = To.getDiagnosticOpts();
  Style.ShowColors = From.getDiagnosticOpts().ShowColors;
  Style.ShowParseableFixits = From.getDiagnosticOpts().ShowParseableFixits;
}

/// Where one of the compiler's own headers would not do what it does under GCC.
void standInForGCCHeaders(const CompilerProfile &Compiler,
                          CompilerInvocation &Invocation) {
  std::string Native = nativeHeaderDir(Compiler);
  PreprocessorOptions &Options = Invocation.getPreprocessorOpts();
  Options.RetainRemappedFileBuffers = true;
  // In C++, GCC has only what its library puts in this one.
  static const auto Nothing = llvm::MemoryBuffer::getMemBuffer("");
  Options.addRemappedFile((Native.empty() ? clangHeaderDir().str() : Native) +
                              "/stdatomic.h",
                          Nothing.get());
  // Left to itself, Clang's has its own idea of `int_fast16_t`.
  static const auto Next =
      llvm::MemoryBuffer::getMemBuffer("#include_next <stdint.h>\n");
  if (Invocation.getLangOpts().Freestanding)
    Options.addRemappedFile((clangHeaderDir() + "/stdint.h").str(), Next.get());
}

} // namespace

std::shared_ptr<CompilerInvocation> makeInvocation(const ParseRequest &Request,
                                                   FileManager &Files) {
  auto Invocation = translate(clangArguments(Request, {}), Files, nullptr);
  if (!Invocation)
    return nullptr;
  Sieve Dialect{Request, Files};
  Dialect.add(dialectFlags(Request));
  if (Dialect.Result)
    copyDialect(*Dialect.Result, *Invocation);
  Invocation->getLangOpts().Coroutines = true;
  Invocation->getLangOpts().CPlusPlusModules = false; // See Modules.h.
  llvm::append_range(Invocation->getDiagnosticOpts().Warnings,
                     Request.NotedWarnings);
  for (const std::string &Group : Request.NotedWarnings)
    Invocation->getDiagnosticOpts().Warnings.push_back("no-error=" + Group);

  if (!Request.Compiler.isClang())
    standInForGCCHeaders(Request.Compiler, *Invocation);
  return Invocation;
}

} // namespace movenext
