//===- ClangArguments.h - The command line of the parse ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_FRONTEND_CLANGARGUMENTS_H
#define MOVENEXT_LIB_FRONTEND_CLANGARGUMENTS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace movenext {

struct CompilerProfile;
struct ParseRequest;

/// The headers that come with Clang, such as <stddef.h> and the intrinsics.
llvm::StringRef clangHeaderDir();

/// The directory of the compiler's own such headers, if the parse reads those
/// instead. It does for GCC on x86, where many intrinsics are macros in Clang's
/// headers, and a lowered file must not hold what they expand to.
std::string nativeHeaderDir(const CompilerProfile &Compiler);

/// Translates the user's compiler and preprocessor flags into a command line
/// for Clang. `Extra` go first, so that the compiler's macros overrule them.
std::vector<std::string> clangArguments(const ParseRequest &Request,
                                        llvm::ArrayRef<std::string> Extra);

/// The user's flags that may change the language or the target, each as its
/// words. Clang may not know them.
std::vector<std::vector<std::string>> dialectFlags(const ParseRequest &Request);

} // namespace movenext

#endif // MOVENEXT_LIB_FRONTEND_CLANGARGUMENTS_H
