//===- CrashReport.h - What to say if the tool crashes ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_FRONTEND_CRASHREPORT_H
#define MOVENEXT_FRONTEND_CRASHREPORT_H

#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/StringRef.h"
#include <functional>

namespace movenext {

/// While it lives, a crash or a lack of memory prints one error that names the
/// culprit and the place, and ends the process with status 1. The innermost
/// speaks.
class CrashReport {
public:
  CrashReport(llvm::StringRef Culprit, llvm::StringRef File);
  /// For a part of the work of an outer report, such as one function.
  CrashReport(const clang::SourceManager &SM, clang::SourceLocation Loc)
      : CrashReport(SM, [Loc] { return Loc; }) {}
  CrashReport(const clang::SourceManager &SM,
              std::function<clang::SourceLocation()> Where);
  CrashReport(const CrashReport &) = delete;
  CrashReport &operator=(const CrashReport &) = delete;
  ~CrashReport();

private:
  [[noreturn]] static void end(llvm::StringRef Event, llvm::StringRef Advice);

  llvm::StringRef Culprit;
  llvm::StringRef File;
  const clang::SourceManager *SM = nullptr;
  std::function<clang::SourceLocation()> Where;
  const CrashReport *Outer;
};

} // namespace movenext

#endif // MOVENEXT_FRONTEND_CRASHREPORT_H
