//===- SharedTypes.h - Local types that all files must share ----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_LOWERING_SHAREDTYPES_H
#define MOVENEXT_LIB_LOWERING_SHAREDTYPES_H

#include "Subject.h"

namespace movenext {

class TypeIdentity;

/// If other files may have the function too, makes sure that the program sees
/// just one of each closure, class and static in it.
void shareLocalTypes(Subject &Lowered, TypeIdentity &Types, bool IsInHeader);

} // namespace movenext

#endif // MOVENEXT_LIB_LOWERING_SHAREDTYPES_H
