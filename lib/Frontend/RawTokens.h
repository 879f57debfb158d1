//===- RawTokens.h - Tokens of a file, with no preprocessing ----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_FRONTEND_RAWTOKENS_H
#define MOVENEXT_LIB_FRONTEND_RAWTOKENS_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"

namespace movenext {

struct RawToken {
  /// A part of the file's text.
  llvm::StringRef Text;
  bool IsWord = false;
  /// The name of the directive that it is in, if any.
  llvm::StringRef Directive;
  /// In a directive, 0 for the `#`, 1 for the name, and so on.
  unsigned Position = 0;

  bool isInCondition() const {
    return Position > 1 &&
           (Directive.starts_with("if") || Directive.starts_with("elif"));
  }
};

/// A null character must follow `Text`.
void forEachRawToken(llvm::StringRef Text,
                     llvm::function_ref<void(const RawToken &)> Visit);

} // namespace movenext

#endif // MOVENEXT_LIB_FRONTEND_RAWTOKENS_H
