//===- Compare.h - Whether two meanings agree -------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_VERIFY_COMPARE_H
#define MOVENEXT_LIB_VERIFY_COMPARE_H

#include "Meanings.h"

namespace movenext::verification {

/// A name for a message, in quotes, that tells overloads apart.
std::string describe(const clang::NamedDecl &D,
                     const clang::PrintingPolicy &Policy);

/// What has changed, as in "the type from 'int' to 'long'". Nothing if `After`
/// does what `Before` did.
std::optional<std::string> difference(const Meaning &Before,
                                      const Meaning &After,
                                      const clang::PrintingPolicy &Policy);

} // namespace movenext::verification

#endif // MOVENEXT_LIB_VERIFY_COMPARE_H
