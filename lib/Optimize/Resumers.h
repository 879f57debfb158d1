//===- Resumers.h - A library's functions that resume a frame ---*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_OPTIMIZE_RESUMERS_H
#define MOVENEXT_LIB_OPTIMIZE_RESUMERS_H

#include "Callees.h"

namespace movenext {

/// A compiler inlines a function that is called through a pointer only if it
/// sees the pointer early. So this has the library's functions from `F` down to
/// the call of resume() inlined first, wherever that cannot be an error.
void exposeResume(const clang::FunctionDecl &F, Callees &Known);

} // namespace movenext

#endif // MOVENEXT_LIB_OPTIMIZE_RESUMERS_H
