//===- StaticsInTypes.h - Statics that a field's type needs -----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_LOWERING_STATICSINTYPES_H
#define MOVENEXT_LIB_LOWERING_STATICSINTYPES_H

#include "Subject.h"

namespace movenext {

/// The types of slots stand ahead of the body, and a static that is initialised
/// at run time stays in it. Refuses the uses for which no stand-in will do.
void checkStaticsInTypes(Subject &Lowered);

} // namespace movenext

#endif // MOVENEXT_LIB_LOWERING_STATICSINTYPES_H
