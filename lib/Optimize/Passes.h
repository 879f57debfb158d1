//===- Passes.h - The optimisations -----------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_OPTIMIZE_PASSES_H
#define MOVENEXT_LIB_OPTIMIZE_PASSES_H

#include "Offers.h"
#include "Proofs.h"
#include "Remarks.h"

namespace movenext {

/// Embeds the frames of calls, and runs those that are awaited by a call.
class CallOptimizer {
public:
  CallOptimizer(Callees &Known, const CallGraph &Calls, Tracer &Paths,
                Remarks &Said)
      : Known(Known), Calls(Calls), Paths(Paths), Said(Said),
        Offered(Known, Calls) {}

  /// Takes all the calls of a function, those in arguments first.
  void optimize(llvm::ArrayRef<CallSite *> All);

private:
  struct Run;

  void optimize(CallSite &Site);
  Fate fateOf(const Journey &Path);
  bool isConfined(const Journey &Path);
  llvm::StringRef obstacleToRoom(const CallSite &Site);
  Suspension *awaitOf(const CallSite &Site) const;
  Run planRun(const CallSite &Site, const Suspension &Point, Fate Proved);
  bool neverSuspends(const CallSite &Site) const;

  Callees &Known;
  const CallGraph &Calls;
  Tracer &Paths;
  Remarks &Said;
  Offers Offered;
  using Key = std::pair<const clang::CallExpr *, const clang::FunctionDecl *>;
  llvm::DenseMap<Key, Fate> Fates;
  llvm::DenseMap<Key, bool> Confined;
  unsigned Depth = 0;
};

/// The call of await_suspend, if the support could make it.
const clang::FunctionDecl *suspenderOf(const clang::CoawaitExpr &Await);
Suspension *suspensionOf(const clang::CoawaitExpr &Await, const Callee &In,
                         const Callees &Known);

/// Has the awaits that are left run by a call whatever frame they are given.
void callUnknown(Callee &Caller, Callees &Known, Tracer &Paths,
                 const Sites &Found);

/// What lived only across awaits that now have no state needs no field.
void moveToStack(Callee &Each);

/// Shows the compiler which body a loop resumes.
void optimizeLoop(const LoopSite &Loop, Callees &Known, const CallGraph &Calls,
                  Remarks &Said);

/// Has a function that starts at once begin with its frame on the stack. False
/// if the frame could not be moved from there.
bool startOnStack(Callee &Each, const Tokens &Stream);

} // namespace movenext

#endif // MOVENEXT_LIB_OPTIMIZE_PASSES_H
