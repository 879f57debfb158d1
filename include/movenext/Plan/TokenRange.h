//===- TokenRange.h - A stretch of the user's tokens ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_PLAN_TOKENRANGE_H
#define MOVENEXT_PLAN_TOKENRANGE_H

#include <tuple>

namespace movenext {

/// A half-open range of the unit's tokens, after macro expansion.
struct TokenRange {
  unsigned Begin = 0;
  unsigned End = 0;

  static TokenRange at(unsigned Token) { return {Token, Token + 1}; }
  bool empty() const { return Begin >= End; }
  bool contains(unsigned Token) const { return Begin <= Token && Token < End; }
  bool contains(TokenRange Other) const {
    return Begin <= Other.Begin && Other.End <= End;
  }
  /// Without the first and last tokens: what a pair of brackets holds.
  TokenRange inner() const { return {Begin + 1, End - 1}; }

  friend bool operator==(TokenRange A, TokenRange B) {
    return A.Begin == B.Begin && A.End == B.End;
  }
  friend bool operator<(TokenRange A, TokenRange B) {
    return std::tie(A.Begin, A.End) < std::tie(B.Begin, B.End);
  }
};

} // namespace movenext

#endif // MOVENEXT_PLAN_TOKENRANGE_H
