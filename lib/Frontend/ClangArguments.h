//===- ClangArguments.h - The command line of the parse ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_FRONTEND_CLANGARGUMENTS_H
#define MOVENEXT_LIB_FRONTEND_CLANGARGUMENTS_H

#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace movenext {

struct ParseRequest;

/// The headers that come with Clang, such as <stddef.h> and the intrinsics.
llvm::StringRef clangHeaderDir();

/// Translates the user's flags and compiler into a command line for Clang.
std::vector<std::string> clangArguments(const ParseRequest &Request);

} // namespace movenext

#endif // MOVENEXT_LIB_FRONTEND_CLANGARGUMENTS_H
