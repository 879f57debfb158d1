//===- OperatorSymbols.h - Linking with native operators --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_EMIT_OPERATORSYMBOLS_H
#define MOVENEXT_LIB_EMIT_OPERATORSYMBOLS_H

#include "movenext/Emit/Emit.h"

namespace movenext {

class Tokens;

/// Where the compiler has no `operator co_await`, that is a function of another
/// name. This gives each that another file may define or call the operator's
/// own symbol, so that it links with native code.
void addOperatorSymbols(Edits &Into, const ParsedUnit &Unit,
                        const Tokens &Stream);

} // namespace movenext

#endif // MOVENEXT_LIB_EMIT_OPERATORSYMBOLS_H
