//===- Declarators.h - One variable's part of a declaration -----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_LOWERING_DECLARATORS_H
#define MOVENEXT_LIB_LOWERING_DECLARATORS_H

#include "movenext/Analysis/Declarator.h"
#include "movenext/Plan/Code.h"

namespace movenext {

/// The name of the class or enum that the declaration defines.
Code tagNameOf(const Declarator &D);
/// The declaration of this variable alone, with no semicolon.
Code declarationOf(const Declarator &D, const Code &NewInitializer);
/// Its type: `const int *`. `Bound` goes into the first empty `[]`.
Code typeOf(const Declarator &D, const Tokens &Stream, const Code &Bound = {});
/// Its alignment attributes.
Code alignmentOf(const Declarator &D, const Tokens &Stream);

} // namespace movenext

#endif // MOVENEXT_LIB_LOWERING_DECLARATORS_H
