//===- Reach.h - What a type can point at, and contain ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_ANALYSIS_REACH_H
#define MOVENEXT_LIB_ANALYSIS_REACH_H

#include "clang/AST/Type.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace movenext {

/// The types of the objects that a value may refer to without owning them.
struct Pointees {
  bool Any = false;
  llvm::SmallPtrSet<const clang::Type *, 4> Types = {};

  bool empty() const { return !Any && Types.empty(); }
  /// Whether an object of type `Whole` is, holds or owns one of these.
  bool mayBeIn(clang::QualType Whole) const;
};

Pointees pointeesOf(clang::QualType T);
/// Those of the objects to which a `T` from std::tie refers.
Pointees assignedThrough(clang::QualType T);
/// Those of a reference to a `T`.
Pointees referentsOf(clang::QualType T);

/// Whether making a `Made`, or a part of one, from an lvalue of type `Source`
/// may give something that refers to it.
bool mayBorrow(clang::QualType Made, clang::QualType Source);

/// The user's classes that a `T` of the standard library holds or owns.
llvm::SmallVector<clang::QualType> elementsOf(clang::QualType T);

/// Whether the user has written a copy constructor for `Class`.
bool copiesItself(const clang::CXXRecordDecl *Class);

} // namespace movenext

#endif // MOVENEXT_LIB_ANALYSIS_REACH_H
