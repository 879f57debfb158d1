//===- ValueMachines.h - What is particular to a value ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A function that returns mn::Machine or mn::Sequence is lowered as any other.
/// It then gives its caller the struct itself, which can be copied.
///
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_LOWERING_VALUEMACHINES_H
#define MOVENEXT_LIB_LOWERING_VALUEMACHINES_H

#include "Locals.h"

namespace movenext {

/// Makes `auto` of each return type that stands for a function's own struct.
/// False if one of the two names is misused.
bool rewriteValueTypes(const ParsedUnit &Unit, Program &Into);

/// Does the same in explicit instantiations, or drops them.
void rewriteInstantiations(const ParsedUnit &Unit, Program &Into);

/// The user's text of such a return type.
Code originalType(TokenRange Written, const Tokens &Stream);

/// What the subject, a lambda, captures by copy.
std::vector<const clang::ValueDecl *> copiedCaptures(const Subject &Lowered);
/// Gives a lambda's machine its own copy of what the lambda has copied.
void copyCaptures(Subject &Lowered, Locals &Hoisted);

/// Lists the fields that a copy must construct, and what forbids a copy.
void describeValue(Subject &Lowered);

/// Has the user's compiler check each `if constexpr` that asks about a value.
void checkBranchesOnValues(Subject &Lowered);
/// The same for a template that code which asks about one may instantiate.
void checkInstantiationIsSeen(Subject &Lowered);

} // namespace movenext

#endif // MOVENEXT_LIB_LOWERING_VALUEMACHINES_H
