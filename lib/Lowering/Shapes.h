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

} // namespace movenext

#endif // MOVENEXT_LIB_LOWERING_SHAPES_H
