//===- ModuleTemplates.h - Templates that cross modules ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_DRIVER_MODULETEMPLATES_H
#define MOVENEXT_LIB_DRIVER_MODULETEMPLATES_H

namespace movenext {

struct IncludeGraph;
struct ParsedUnit;

// A template is lowered for the instantiations in view. A module's is lowered
// once, before its importers have made theirs.

/// Whether a coroutine template outside the toolchain is in view.
bool hasCoroutineTemplates(const ParsedUnit &Unit, const IncludeGraph &Graph);

/// Reports each instantiation of an imported coroutine that needs what the
/// module could not foresee.
void checkImportedTemplates(const ParsedUnit &Unit, const IncludeGraph &Graph);

} // namespace movenext

#endif // MOVENEXT_LIB_DRIVER_MODULETEMPLATES_H
