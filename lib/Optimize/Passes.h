//===- Passes.h - The optimiser's rewrites ----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_OPTIMIZE_PASSES_H
#define MOVENEXT_LIB_OPTIMIZE_PASSES_H

#include "Callees.h"
#include "Sites.h"

namespace movenext {

/// Embeds, and runs by a call, the callees that `Caller` awaits.
void optimizeAwaits(Callee &Caller, Callees &Known);

/// Has a function that starts at once begin with its frame on the stack. False
/// if the frame could not be moved from there.
bool startOnStack(Callee &Each, const Tokens &Stream);

/// Keeps the frame of the generator that `Loop` calls beside the loop. False if
/// it cannot.
bool embedGenerator(const Loop &Each, Callees &Known);

/// Has each loop of `Rest` check for the machine that its range most likely
/// runs, and run a copy of that.
void guessGenerators(llvm::ArrayRef<const Loop *> Rest, const Sites &Found,
                     Callees &Known);

/// Whether the support's iterator can stand in for the one of `For`.
bool hasPlainIterator(const clang::CXXForRangeStmt &For);
/// Whether `Generator` is worth copying into a loop, and safe to.
bool copyIntoLoop(const Loop &Each, Callee &Generator, Callees &Known);

/// The step for a range-for that has a suspension in it, or null if that step
/// must stay as it is. Nothing if the loop is copied as it was written.
std::optional<step::RangeFor *> findSteps(const Loop &Each, Callees &Known);

} // namespace movenext

#endif // MOVENEXT_LIB_OPTIMIZE_PASSES_H
