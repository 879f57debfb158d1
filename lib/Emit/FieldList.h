//===- FieldList.h - What a value says of its fields ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_EMIT_FIELDLIST_H
#define MOVENEXT_LIB_EMIT_FIELDLIST_H

#include "Lines.h"
#include "Prologue.h"

namespace movenext {

/// The members of the class that <mn/lowered/fields.h> reads. `Machine` is the
/// name of the struct.
void writeFieldList(const Coroutine &Planned, const std::string &Machine,
                    Prologue &Types, Names &Identifiers, Lines &Out);

} // namespace movenext

#endif // MOVENEXT_LIB_EMIT_FIELDLIST_H
