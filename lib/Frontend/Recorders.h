//===- Recorders.h - Notes taken while preprocessing ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_FRONTEND_RECORDERS_H
#define MOVENEXT_LIB_FRONTEND_RECORDERS_H

namespace clang {
class Preprocessor;
} // namespace clang

namespace movenext {

class Identity;
struct IncludeGraph;
struct ParsedUnit;

/// Makes the preprocessor fill `Graph` as it goes.
void recordIncludes(clang::Preprocessor &PP, bool ForClang,
                    IncludeGraph &Graph);

/// Makes the preprocessor note in `Unit` the macro calls that it asks for.
void recordMacros(const Identity &Files, ParsedUnit &Unit);

} // namespace movenext

#endif // MOVENEXT_LIB_FRONTEND_RECORDERS_H
