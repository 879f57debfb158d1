//===- Temporaries.h - Every temporary of a full expression -----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Clang's semantic form shows more than was written: default arguments,
/// default member initialisers, implicit constructors and conversions,
/// rewritten operators, and the calls that an await implies. This walks all of
/// it, and gives each temporary to the written expression that it arises in.
///
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_ANALYSIS_TEMPORARIES_H
#define MOVENEXT_ANALYSIS_TEMPORARIES_H

#include "movenext/Analysis/Syntax.h"
#include "llvm/ADT/DenseMap.h"

namespace movenext {

struct Temporary {
  enum class Role : std::uint8_t {
    Result,     ///< The value of the written expression itself.
    Conversion, ///< What that is converted to.
    Arrow,      ///< What an operator-> that follows it gives.
    Array,      ///< The elements of its initializer_list.
    Awaited,    ///< What an await's transform or operator co_await gives.
    Unwritten,  ///< Any other.
  };

  const clang::Expr *Made;
  Role Is = Role::Unwritten;
  /// It arises as the consumer converts the expression's value.
  bool InConversion = false;
  /// Something may refer to it after it has been used, or see it end.
  bool MustLast = true;
  /// The token of the variable that extends its life, if one does.
  unsigned ExtendedBy = Tokens::None;

  bool isExtended() const { return ExtendedBy != Tokens::None; }
};

using TemporaryMap = llvm::DenseMap<const Node *, std::vector<Temporary>>;

/// Adds the temporaries of the full expression `Root`.
void findTemporaries(const Node &Root, const Tokens &Stream,
                     TemporaryMap &Into);

/// What is evaluated as part of `E`, with the expressions that default
/// arguments and default member initialisers stand for.
llvm::SmallVector<const clang::Expr *> evaluatedParts(const clang::Expr *E);

/// Whether `Test` holds for `E`, or for anything that is evaluated as part of
/// it.
bool anyPartIs(const clang::Expr *E,
               llvm::function_ref<bool(const clang::Expr &)> Test);

/// The temporary that a reference is bound to, if `Argument` initialises it.
const clang::Expr *boundTemporary(const clang::Expr *Argument);

/// The arguments of a call or a construction. None for anything else, or null.
llvm::ArrayRef<const clang::Expr *> argumentsOf(const clang::Expr *Call);

/// Whether `E`, a default argument, asks for the name of the calling function.
bool namesCaller(const clang::Expr *E);

} // namespace movenext

#endif // MOVENEXT_ANALYSIS_TEMPORARIES_H
