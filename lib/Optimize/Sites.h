//===- Sites.h - The calls and loops in the user's text ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_OPTIMIZE_SITES_H
#define MOVENEXT_LIB_OPTIMIZE_SITES_H

#include "Journeys.h"
#include "movenext/Plan/Code.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SetVector.h"
#include <vector>

namespace movenext {

struct Callee;

/// One call in the text, which calls a coroutine of this unit in some
/// instantiation. What is written for it must hold in them all.
struct CallSite {
  TokenRange Range;
  /// Null in a function that is no coroutine.
  Callee *Caller = nullptr;
  llvm::SmallVector<Journey, 1> Journeys = {};
  llvm::SmallSetVector<Callee *, 1> Called = {};
  /// The calls of the same function whose results are its arguments.
  llvm::SmallVector<const CallSite *, 0> Given = {};
  /// Why nothing may be done with it, if that is so.
  llvm::StringRef Obstacle = {};

  bool IsEmbedded = false;
  llvm::StringRef WhyNotEmbedded = {};
  /// The room, if it is a variable.
  Code RoomOnStack = {};
};

/// One range-for in the text.
struct LoopSite {
  unsigned Colon = 0;
  /// The function in its first instantiation.
  const clang::FunctionDecl *In = nullptr;
  Callee *Around = nullptr;
  llvm::SmallVector<const clang::CXXForRangeStmt *, 1> Instantiations = {};
  /// The calls whose results come to it.
  llvm::SmallSetVector<const CallSite *, 1> Sources = {};
};

struct Sites {
  /// By their last tokens, so that one in an argument comes first.
  std::map<unsigned, CallSite> Calls;
  /// By their colons.
  std::map<unsigned, LoopSite> Loops;
};

/// Looks in `Functions`, of which none is dependent.
Sites findSites(llvm::ArrayRef<const clang::FunctionDecl *> Functions,
                Callees &Known, Tracer &Paths);

} // namespace movenext

#endif // MOVENEXT_LIB_OPTIMIZE_SITES_H
