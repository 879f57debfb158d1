//===- Emit.h - From coroutines to edits of the user's text -----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_EMIT_EMIT_H
#define MOVENEXT_EMIT_EMIT_H

#include "movenext/Emit/Edit.h"
#include <map>

namespace movenext {

struct ParsedUnit;
struct Program;

/// The edits of each inclusion of a file, sorted and disjoint. They add the
/// support include and remove the markers, and use the file's own line ends.
using Edits = std::map<clang::FileID, std::vector<Edit>>;

struct EmitOptions {
  /// Ties the text of each edit, and what follows it, to the user's lines.
  bool LineDirectives = false;
};

/// Rewrites every coroutine as a state machine.
Edits emitMachines(const ParsedUnit &Unit, const Program &Coroutines,
                   const EmitOptions &Options);

/// Respells annotated functions as standard coroutines.
Edits emitStandard(const ParsedUnit &Unit, const Program &Coroutines,
                   const EmitOptions &Options);

} // namespace movenext

#endif // MOVENEXT_EMIT_EMIT_H
