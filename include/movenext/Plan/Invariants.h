//===- Invariants.h - The verifier of plans ---------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_PLAN_INVARIANTS_H
#define MOVENEXT_PLAN_INVARIANTS_H

#include <string>
#include <vector>

namespace movenext {

struct Coroutine;

/// A way in which a plan is wrong. It is a fault of the stage that made it.
struct Violation {
  unsigned Token;
  std::string Message;
};

/// Works out from the steps alone when each slot is needed, and checks what
/// the plan says against that:
///  - Each use of a slot follows its construction, and is within its scope.
///  - A slot is in the frame in every state that it must survive.
///  - Slots that may share storage are never alive together.
///  - Each guard's cleanups mirror the constructions.
std::vector<Violation> checkInvariants(const Coroutine &Planned);

} // namespace movenext

#endif // MOVENEXT_PLAN_INVARIANTS_H
