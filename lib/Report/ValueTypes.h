//===- ValueTypes.h - Reads a value's type in the output --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_REPORT_VALUETYPES_H
#define MOVENEXT_LIB_REPORT_VALUETYPES_H

#include "movenext/Report/Report.h"
#include "clang/AST/DeclTemplate.h"

namespace movenext {

/// The structs of the machines and sequences that an object of type `T` holds,
/// but not of those that they hold in turn.
std::vector<const clang::CXXRecordDecl *> machinesIn(clang::QualType T);

/// Adds what a specialisation of mnx::value_core has besides its struct, and
/// whether it can be copied.
void addValueParts(const clang::ClassTemplateSpecializationDecl &Core,
                   llvm::function_ref<std::string(clang::QualType)> NameOf,
                   FrameReport &Into);

} // namespace movenext

#endif // MOVENEXT_LIB_REPORT_VALUETYPES_H
