//===- Views.h - Choosing functions, and a view of them ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_DRIVER_VIEWS_H
#define MOVENEXT_LIB_DRIVER_VIEWS_H

#include "movenext/Driver/Options.h"
#include "movenext/Report/Report.h"

namespace movenext {

/// The view that `Options` ask for, of the functions that they name or else of
/// all that are outside system headers.
llvm::Expected<std::string> view(std::vector<FunctionReport> Functions,
                                 const LoweringOptions &Options);

} // namespace movenext

#endif // MOVENEXT_LIB_DRIVER_VIEWS_H
