//===- Invocation.h - Clang's options for the parse -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_FRONTEND_INVOCATION_H
#define MOVENEXT_LIB_FRONTEND_INVOCATION_H

#include <memory>

namespace clang {
class CompilerInvocation;
class FileManager;
} // namespace clang

namespace movenext {

struct ParseRequest;

/// Null after an error has been printed.
std::shared_ptr<clang::CompilerInvocation>
makeInvocation(const ParseRequest &Request, clang::FileManager &Files);

} // namespace movenext

#endif // MOVENEXT_LIB_FRONTEND_INVOCATION_H
