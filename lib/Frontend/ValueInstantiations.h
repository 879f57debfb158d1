//===- ValueInstantiations.h - Bodies that only a type asks for -*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_FRONTEND_VALUEINSTANTIATIONS_H
#define MOVENEXT_LIB_FRONTEND_VALUEINSTANTIATIONS_H

namespace clang {
class Sema;
} // namespace clang

namespace movenext {

/// In the output, `decltype(f<T>())` instantiates a function that returns a
/// value, as it does any that returns `auto`. This does the same in the parse.
void instantiateValues(clang::Sema &S);

} // namespace movenext

#endif // MOVENEXT_LIB_FRONTEND_VALUEINSTANTIATIONS_H
