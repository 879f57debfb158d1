//===- Verify.h - Comparing the output with the input -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The lowering keeps the user's tokens, but they could mean something else in
/// their new surroundings. This stage asks Clang what they mean in both places.
/// docs/verify.md says what is compared, and which differences are allowed.
///
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_VERIFY_VERIFY_H
#define MOVENEXT_VERIFY_VERIFY_H

#include "movenext/Emit/Edit.h"

namespace movenext {

struct ParsedUnit;

/// `Output` is the parse of the lowered text of `Input`, as one file, and
/// `Origins` are that file's. Each difference is an error in the diagnostics of
/// `Input`.
void verify(const ParsedUnit &Input, const ParsedUnit &Output,
            llvm::ArrayRef<Origin> Origins);

} // namespace movenext

#endif // MOVENEXT_VERIFY_VERIFY_H
