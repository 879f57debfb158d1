//===- PragmaRegions.h - Where a pragma is in force -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_EMIT_PRAGMAREGIONS_H
#define MOVENEXT_LIB_EMIT_PRAGMAREGIONS_H

#include "clang/Basic/SourceLocation.h"
#include <vector>

namespace movenext {

struct ParsedUnit;

/// The outermost stretches in which a pragma changes how declarations are
/// compiled, as `pack` and `GCC target` do, in order. One that is never ended
/// has no valid end.
std::vector<clang::SourceRange> findPragmaRegions(const ParsedUnit &Unit);

} // namespace movenext

#endif // MOVENEXT_LIB_EMIT_PRAGMAREGIONS_H
