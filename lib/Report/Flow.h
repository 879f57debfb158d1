//===- Flow.h - The control flow between states -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_REPORT_FLOW_H
#define MOVENEXT_LIB_REPORT_FLOW_H

#include "movenext/Report/Report.h"

namespace movenext {

class Excerpts;
struct Coroutine;

/// The nodes begin with the start, and end with completion and failure if those
/// can be reached.
Flow traceFlow(const Coroutine &Planned, const Excerpts &Source);

/// Drops the branches that decide nothing and what cannot be reached. An
/// exception that leaves a branch is made to leave the states before it.
Flow simplify(Flow Traced);

} // namespace movenext

#endif // MOVENEXT_LIB_REPORT_FLOW_H
