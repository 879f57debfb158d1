//===- Cuda.h - Reading CUDA as C++ -----------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

// Clang's own CUDA is another dialect than nvcc's: it has other headers, and
// overloads on where a function runs. So we parse what nvcc's host pass sees as
// plain C++, in which `__device__` and its kin are unknown attributes. Whether
// a call is allowed on the device is for nvcc to say.

#ifndef MOVENEXT_LIB_FRONTEND_CUDA_H
#define MOVENEXT_LIB_FRONTEND_CUDA_H

#include "clang/Lex/Token.h"
#include <vector>

namespace clang {
class ASTContext;
class Diagnostic;
class Preprocessor;
} // namespace clang

namespace movenext {

/// Under nvcc, respells for the parser what is not C++: kernel launches,
/// `__shared__` and the operands of inline PTX.
void respellCuda(std::vector<clang::Token> &Tokens, clang::Preprocessor &PP);

/// Tells Clang which function `<<<...>>>` calls, once that has been declared.
void findLaunchFunction(clang::ASTContext &Context);

/// The toolkit declares <cmath> again without `constexpr`, which nvcc allows.
bool isCudaRedeclaration(const clang::Diagnostic &Error);

} // namespace movenext

#endif // MOVENEXT_LIB_FRONTEND_CUDA_H
