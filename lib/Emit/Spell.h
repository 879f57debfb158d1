//===- Spell.h - The C++ for each form and step -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_EMIT_SPELL_H
#define MOVENEXT_LIB_EMIT_SPELL_H

#include "movenext/Plan/Plan.h"

namespace movenext {

/// `Text`, with each generated form in it spelled out.
Code spell(const Code &Text);

/// The statement for a step that is one, or a few. Empty for the others.
Code statementOf(const Step &S, const Coroutine &Planned);
/// The construction of an await's field, with those of its `Parts` inside.
Code statementOf(const Step &Begins, llvm::ArrayRef<const Step *> Parts,
                 const Coroutine &Planned);
/// What goes before the brace that opens a body of `S`, and after the last.
Code headOf(const Step &S, size_t Body, const Coroutine &Planned,
            const step::Assign *Before = nullptr);
Code tailOf(const Step &S);
/// Something whose end() does what `Due` says.
Code enderOf(const Cleanup &Due);
/// The call that starts an awaited callee.
Code callOf(const Suspension &Point, const Coroutine &Planned);

} // namespace movenext

#endif // MOVENEXT_LIB_EMIT_SPELL_H
