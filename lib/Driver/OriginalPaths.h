//===- OriginalPaths.h - Hiding the lowered copies again --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_DRIVER_ORIGINALPATHS_H
#define MOVENEXT_LIB_DRIVER_ORIGINALPATHS_H

#include "llvm/ADT/StringMap.h"
#include <string>

namespace movenext {

/// Puts the user's files in the place of their copies, in what a compiler
/// wrote.
class OriginalPaths {
public:
  void add(llvm::StringRef Copy, llvm::StringRef Original);

  /// The result also depends on this program. `Phony` is `-MP`.
  std::string inDepfile(llvm::StringRef Text, bool Phony) const;
  /// In the line markers of preprocessed text.
  std::string inPreprocessed(llvm::StringRef Text) const;

private:
  llvm::StringMap<std::string> Originals;
};

} // namespace movenext

#endif // MOVENEXT_LIB_DRIVER_ORIGINALPATHS_H
