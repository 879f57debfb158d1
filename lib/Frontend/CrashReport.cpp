//===- CrashReport.cpp - What to say if the parse crashes -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "CrashReport.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/raw_ostream.h"
#include <cstdlib>
#include <mutex>

namespace movenext {

static const CrashReport *Innermost = nullptr;

CrashReport::CrashReport(llvm::StringRef Culprit, llvm::StringRef File)
    : Culprit(Culprit), File(File), Outer(std::exchange(Innermost, this)) {
  // LLVM's handlers have a stack of their own, so they survive an overflow.
  static std::once_flag Installed;
  std::call_once(Installed, llvm::sys::AddSignalHandler, print, nullptr);
}

CrashReport::~CrashReport() { Innermost = Outer; }

void CrashReport::print(void *) {
  if (!Innermost)
    return;
  llvm::errs() << "movenext: error: " << Innermost->Culprit << " crashed on '"
               << Innermost->File << "'; nothing was written\n";
  std::_Exit(1);
}

} // namespace movenext
