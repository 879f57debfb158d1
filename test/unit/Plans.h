//===- Plans.h - Plans for the unit tests -----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_TEST_UNIT_PLANS_H
#define MOVENEXT_TEST_UNIT_PLANS_H

#include "Support.h"
#include "movenext/Analysis/Tokens.h"
#include "movenext/Lowering/Lowering.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Twine.h"
#include <gtest/gtest.h>

namespace movenext::test {

/// Lowers `Source`, which follows the prelude, and gives `Use` the last plan.
inline void withPlan(llvm::StringRef Source,
                     llvm::function_ref<void(Coroutine &)> Use) {
  parseSource(Prelude + Source.str(), [&](const Parsed &Input) {
    Tokens Stream(Input.Unit);
    Program Plans{&Stream};
    ASSERT_TRUE(lowerCoroutines(Input.Unit, Plans));
    ASSERT_FALSE(Plans.Coroutines.empty());
    Use(*Plans.Coroutines.back());
  });
}

inline Slot &slotNamed(Coroutine &Planned, llvm::StringRef Name) {
  auto Found = llvm::find_if(
      Planned.Slots, [&](const Slot &Each) { return Each.Name == Name; });
  if (Found == Planned.Slots.end())
    llvm::report_fatal_error(llvm::Twine("no slot is named ") + Name);
  return *Found;
}

} // namespace movenext::test

#endif // MOVENEXT_TEST_UNIT_PLANS_H
