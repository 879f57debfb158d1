//===- Remarks.h - Says what was done, or why not ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_OPTIMIZE_REMARKS_H
#define MOVENEXT_LIB_OPTIMIZE_REMARKS_H

#include "Callees.h"
#include "Sites.h"

namespace movenext {

class Remarks {
public:
  explicit Remarks(Callees &Known) : Known(Known) {}

  /// `WhyNotCalled` is empty if the await no longer runs in the standard way.
  void noteAwait(const Suspension &Point, const CallSite &Site,
                 llvm::StringRef WhyNotCalled);
  void noteLoop(const LoopSite &Loop, llvm::StringRef WhyNotLinked);

  /// Prints one for each await, and each loop over a coroutine.
  void print(const Sites &Found);

private:
  struct Await {
    const Suspension *Point;
    const CallSite *Site;
    llvm::StringRef WhyNotCalled;
  };

  std::string describe(const clang::Expr *Operand) const;

  Callees &Known;
  std::vector<Await> Awaits;
  /// By their colons.
  llvm::DenseMap<unsigned, llvm::StringRef> Loops;
};

} // namespace movenext

#endif // MOVENEXT_LIB_OPTIMIZE_REMARKS_H
