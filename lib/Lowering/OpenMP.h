//===- OpenMP.h - Variables that OpenMP directives name ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_LOWERING_OPENMP_H
#define MOVENEXT_LIB_LOWERING_OPENMP_H

#include "Subject.h"

namespace movenext {

/// The parse does not read these directives, so any variable may be in one.
bool usesOpenMP(const Subject &Lowered);

/// An OpenMP loop cannot count with a reference, which a hoisted variable is.
/// The counter is private to the loop, so this declares it there.
void rewriteOpenMPLoops(Subject &Lowered);

} // namespace movenext

#endif // MOVENEXT_LIB_LOWERING_OPENMP_H
