//===- FileEdits.h - Turns rewrites into edits of files ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_EMIT_FILEEDITS_H
#define MOVENEXT_LIB_EMIT_FILEEDITS_H

#include "Renderer.h"

namespace movenext {

/// The edits that remove each MN_ASYNC where it is spelled, in a macro too.
Edits removeMarkers(const ParsedUnit &Unit);

/// Writes the text of `Ranges` anew. `Respellings` are the edits made so far:
/// one that falls in a range becomes part of its text.
Edits rewriteRanges(const ParsedUnit &Unit, const Tokens &Stream,
                    std::vector<TokenRange> Ranges, const Rewrites &Rewritten,
                    Edits Respellings, const EmitOptions &Options,
                    const Renderer::BodyWriter &WriteBody);

/// Puts edits in order, and drops those that repeat another.
void sortEdits(std::vector<Edit> &List);

} // namespace movenext

#endif // MOVENEXT_LIB_EMIT_FILEEDITS_H
