//===- Routes.h - How a resumption reaches its label ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// No jump may pass a declaration, or enter a try block or `if constexpr`. So a
/// resumption jumps as far as the first such step on its way, runs it, and
/// is sent on by the dispatch that follows it. With none of them there is one
/// switch.
///
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_EMIT_ROUTES_H
#define MOVENEXT_LIB_EMIT_ROUTES_H

#include "movenext/Plan/Plan.h"
#include "llvm/ADT/DenseMap.h"

namespace movenext {

/// Resumptions in `Of` jump to `Target`: a suspension, or a step to run again.
struct Route {
  States Of;
  const Step *Target;
};

class Router {
public:
  /// Where the states in `List` go from just before it.
  std::vector<Route> routes(llvm::ArrayRef<Step> List);
  States statesIn(llvm::ArrayRef<Step> List);

  /// Whether no jump may pass `S`.
  static bool blocksJumps(const Step &S);
  /// Whether `S` is entered from its top, and has a dispatch in each body.
  static bool isEnteredFromTop(const Step &S);

private:
  States statesIn(const Step &S);

  llvm::DenseMap<const Step *, States> Known;
};

} // namespace movenext

#endif // MOVENEXT_LIB_EMIT_ROUTES_H
