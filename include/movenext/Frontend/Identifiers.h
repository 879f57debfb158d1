//===- Identifiers.h - Names for old compilers ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_FRONTEND_IDENTIFIERS_H
#define MOVENEXT_FRONTEND_IDENTIFIERS_H

#include <string>

namespace movenext {

/// Respells UTF-8 in identifiers as `\uXXXX`, which GCC before 10 needs.
std::string escapeIdentifiers(const std::string &Source);

} // namespace movenext

#endif // MOVENEXT_FRONTEND_IDENTIFIERS_H
