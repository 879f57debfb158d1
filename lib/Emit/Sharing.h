//===- Sharing.h - What a machine's text needs of its unit ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_EMIT_SHARING_H
#define MOVENEXT_LIB_EMIT_SHARING_H

#include "movenext/Emit/Emit.h"

namespace movenext {

/// Notes, in each edit of a header that holds machines, whether the unit uses
/// them and which names they borrow.
void noteSharing(Edits &Made, const ParsedUnit &Unit,
                 const Program &Coroutines);

} // namespace movenext

#endif // MOVENEXT_LIB_EMIT_SHARING_H
