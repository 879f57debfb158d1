//===- CrashReport.h - What to say if the parse crashes ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_FRONTEND_CRASHREPORT_H
#define MOVENEXT_LIB_FRONTEND_CRASHREPORT_H

#include "llvm/ADT/StringRef.h"

namespace movenext {

/// While it lives, a crash prints one error that names the culprit and the
/// file, and ends the process with status 1.
class CrashReport {
public:
  CrashReport(llvm::StringRef Culprit, llvm::StringRef File);
  CrashReport(const CrashReport &) = delete;
  CrashReport &operator=(const CrashReport &) = delete;
  ~CrashReport();

private:
  static void print(void *);

  llvm::StringRef Culprit;
  llvm::StringRef File;
  const CrashReport *Outer;
};

} // namespace movenext

#endif // MOVENEXT_LIB_FRONTEND_CRASHREPORT_H
