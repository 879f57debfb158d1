//===- Consumer.h - Steering Sema as it reads declarations ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_FRONTEND_CONSUMER_H
#define MOVENEXT_LIB_FRONTEND_CONSUMER_H

#include <memory>
#include <optional>

namespace clang {
class ASTConsumer;
} // namespace clang

namespace movenext {

class Identity;
class ValueNumbers;

/// Spares Sema the function bodies that cannot matter, and keeps it from the
/// declarations that would crash it. `Values` is filled before the parse.
std::unique_ptr<clang::ASTConsumer>
createConsumer(const Identity &Files, std::optional<ValueNumbers> &Values);

} // namespace movenext

#endif // MOVENEXT_LIB_FRONTEND_CONSUMER_H
