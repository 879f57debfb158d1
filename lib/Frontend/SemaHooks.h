//===- SemaHooks.h - Telling Sema what C++ cannot say -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_FRONTEND_SEMAHOOKS_H
#define MOVENEXT_LIB_FRONTEND_SEMAHOOKS_H

#include "llvm/ADT/StringRef.h"

namespace clang {
class ClassTemplateDecl;
class QualType;
class Sema;
class TemplateArgumentListInfo;
} // namespace clang

namespace movenext {

// Names that nothing declares. Their lookup reaches us at the very point of the
// parse where they stand, even in a member function that is parsed late.

/// Makes the enclosing function a coroutine.
inline constexpr llvm::StringLiteral BeginCoroutineHook = "__movenext_begin";
/// Lets the enclosing handler suspend.
inline constexpr llvm::StringLiteral AllowAwaitHook = "__movenext_handler";
/// Names `::mn::detail::AsyncVoid`, or reports which header is missing.
inline constexpr llvm::StringLiteral VoidTypeHook = "__movenext_void";
/// Likewise for `::mn::Task<int>`.
inline constexpr llvm::StringLiteral MainTypeHook = "__movenext_main";

void installHooks(clang::Sema &S);

/// `Template<Arguments>`, which is null after an error.
clang::QualType specialize(clang::Sema &S, clang::ClassTemplateDecl &Template,
                           clang::TemplateArgumentListInfo &Arguments);

} // namespace movenext

#endif // MOVENEXT_LIB_FRONTEND_SEMAHOOKS_H
