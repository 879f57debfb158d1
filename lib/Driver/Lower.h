//===- Lower.h - From an AST to edits and reports ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_DRIVER_LOWER_H
#define MOVENEXT_LIB_DRIVER_LOWER_H

namespace movenext {

struct LoweredSource;
struct LoweringOptions;
struct ParsedUnit;
struct ParseRequest;

/// Runs the stages that follow the parse of `Request`, and fills the rest of
/// `Source`, which has its graph. Errors go to the unit's diagnostics.
void lower(const ParsedUnit &Unit, const ParseRequest &Request,
           const LoweringOptions &Options, LoweredSource &Source);

} // namespace movenext

#endif // MOVENEXT_LIB_DRIVER_LOWER_H
