//===- Shield.h - Keeping macros out of our headers -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_FRONTEND_SHIELD_H
#define MOVENEXT_FRONTEND_SHIELD_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <string>

namespace movenext {

/// The lines that undefine a macro, and the one that brings it back.
struct MacroHiding {
  explicit MacroHiding(llvm::StringRef Name, llvm::StringRef LineEnd = "\n");
  std::string Hide, Show;
};

/// `Lines`, with `Macros` undefined for their duration. Neither has a final
/// line end.
std::string shield(llvm::ArrayRef<std::string> Macros, llvm::StringRef Lines,
                   llvm::StringRef LineEnd);

} // namespace movenext

#endif // MOVENEXT_FRONTEND_SHIELD_H
