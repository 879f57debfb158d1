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
class MacroShield;
struct IncludeGraph;
struct ParsedUnit;
struct ParseRequest;

/// Makes the preprocessor fill `Graph` as it goes.
void recordIncludes(clang::Preprocessor &PP, const ParseRequest &Request,
                    const Identity &Files, const MacroShield &Shield,
                    IncludeGraph &Graph);

/// Makes the preprocessor note in `Unit` the macro calls and the pragmas that
/// it asks for.
void recordMacros(const Identity &Files, ParsedUnit &Unit);

} // namespace movenext

#endif // MOVENEXT_LIB_FRONTEND_RECORDERS_H
