//===- Shapes.h - Telling instantiations apart ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_LOWERING_SHAPES_H
#define MOVENEXT_LIB_LOWERING_SHAPES_H

#include "Subject.h"
#include <set>

namespace movenext {

/// A constant for the subject's body that is false in the instantiation `One`,
/// and true in all of `Others`. Empty if nothing tells them apart.
Code differsFrom(Subject &Lowered, unsigned One,
                 const std::set<unsigned> &Others);

/// Types that a template can name ahead of its body, and what mnx::outlines_of
/// and mnx::shapes_of make of them in each instantiation.
struct Identities {
  struct Entry {
    std::uint32_t Outlines = 0;
    std::optional<std::uint32_t> Shapes = 0;
  };

  Code Types;
  std::vector<Entry> Entries;
};
/// `Value`, if it is given, is the return type of a value's function.
Identities identitiesOf(const WrittenCoroutine &Written,
                        const Code &Value = {});

} // namespace movenext

#endif // MOVENEXT_LIB_LOWERING_SHAPES_H
