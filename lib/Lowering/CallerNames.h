//===- CallerNames.h - Calls that ask for their caller's name ---*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_LOWERING_CALLERNAMES_H
#define MOVENEXT_LIB_LOWERING_CALLERNAMES_H

#include "Unwritten.h"

namespace movenext {

/// A default argument such as `std::source_location::current()` would name
/// move_next. This writes it out wherever the spiller has not.
void rewriteCallerNames(Subject &Lowered, Unwritten &Implicit);

} // namespace movenext

#endif // MOVENEXT_LIB_LOWERING_CALLERNAMES_H
