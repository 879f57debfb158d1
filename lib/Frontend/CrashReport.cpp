//===- CrashReport.cpp - What to say if the tool crashes ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "movenext/Frontend/CrashReport.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/raw_ostream.h"
#include <cstdlib>
#include <mutex>
#include <new>

using namespace clang;

namespace movenext {

static const CrashReport *Innermost = nullptr;
/// Freed when memory runs out, since finding a line takes some.
static void *Reserve = nullptr;

CrashReport::CrashReport(StringRef Culprit, StringRef File)
    : Culprit(Culprit), File(File), Outer(std::exchange(Innermost, this)) {
  static std::once_flag Installed;
  std::call_once(Installed, [] {
    // LLVM's handlers have a stack of their own, so they survive an overflow.
    llvm::sys::AddSignalHandler(
        [](void *) {
          if (Innermost)
            end("crashed", "");
        },
        nullptr);
    Reserve = std::malloc(16 << 20);
    llvm::install_out_of_memory_new_handler();
    llvm::install_bad_alloc_error_handler([](void *, const char *, bool) {
      std::free(std::exchange(Reserve, nullptr));
      end("ran out of memory", " (if it needs more, say how much with "
                               "'ulimit -d')");
    });
  });
}

CrashReport::CrashReport(const SourceManager &SM,
                         std::function<SourceLocation()> Where)
    : Culprit(Innermost ? Innermost->Culprit : "movenext"),
      File(Innermost ? Innermost->File : ""), SM(&SM), Where(std::move(Where)),
      Outer(std::exchange(Innermost, this)) {}

CrashReport::~CrashReport() { Innermost = Outer; }

void CrashReport::end(StringRef Event, StringRef Advice) {
  const CrashReport *Report = std::exchange(Innermost, nullptr);
  llvm::raw_ostream &OS = llvm::errs();
  SourceLocation Loc =
      Report && Report->SM ? Report->Where() : SourceLocation();
  if (Loc.isValid()) {
    Report->SM->getExpansionLoc(Loc).print(OS, *Report->SM);
    OS << ": error: " << Report->Culprit << ' ' << Event << " here, in '"
       << Report->File << "'";
  } else if (Report) {
    OS << "movenext: error: " << Report->Culprit << ' ' << Event << " on '"
       << Report->File << "'";
  } else {
    OS << "movenext: error: " << Event;
  }
  OS << "; nothing was written" << Advice << '\n';
  llvm::sys::RunInterruptHandlers();
  std::_Exit(1);
}

} // namespace movenext
