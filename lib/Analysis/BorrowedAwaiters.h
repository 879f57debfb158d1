//===- BorrowedAwaiters.h - Temporaries in join and race --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_ANALYSIS_BORROWEDAWAITERS_H
#define MOVENEXT_LIB_ANALYSIS_BORROWEDAWAITERS_H

namespace clang {
class ASTContext;
} // namespace clang

namespace movenext {

/// mn::join and mn::race borrow an rvalue that they cannot move. This reports
/// each such call that is not awaited at once, since the rvalue may end first.
void checkBorrowedAwaiters(clang::ASTContext &Context);

} // namespace movenext

#endif // MOVENEXT_LIB_ANALYSIS_BORROWEDAWAITERS_H
