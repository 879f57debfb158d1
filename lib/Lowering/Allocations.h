//===- Allocations.h - New-expressions --------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_LOWERING_ALLOCATIONS_H
#define MOVENEXT_LIB_LOWERING_ALLOCATIONS_H

#include "SpillerPart.h"

namespace movenext {

class Allocations : SpillerPart {
public:
  using SpillerPart::SpillerPart;

  Code lower(const Node &N, bool Early);

private:
  /// Whether anything could tell when the allocation function is called.
  bool isObservable(const Node &N) const;
  bool mayFail(const Node &N) const;
  /// Whether the initialiser has steps that the allocation should precede.
  bool comesBeforeSteps(const Node &N, bool Early);
  bool canAllocateFirst(const Node &N, bool Early);
  Code allocateFirst(const Node &N, bool Early);
};

} // namespace movenext

#endif // MOVENEXT_LIB_LOWERING_ALLOCATIONS_H
