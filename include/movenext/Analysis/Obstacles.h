//===- Obstacles.h - What keeps a machine from being copied -----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_ANALYSIS_OBSTACLES_H
#define MOVENEXT_ANALYSIS_OBSTACLES_H

#include "movenext/Analysis/Survey.h"
#include <map>
#include <set>

namespace movenext {

/// What a machine's fields hold, by the tokens that every instantiation shares.
struct KeptTokens {
  struct Operand {
    enum class Held : std::uint8_t { Value, ValueIfScalar, AsItIs };

    /// Empty if only its first token is known.
    TokenRange Range;
    Held As;
  };

  /// The names in the declarations of its variables.
  std::set<unsigned> Variables;
  /// Its saved operands, by their first tokens.
  std::multimap<unsigned, Operand> Operands;
  /// The keywords of the awaits, and the colons of the loops, that name their
  /// operand again at each resumption.
  std::set<unsigned> NamedAgain;
};

/// A pointer into a machine, or into what it owns, that outlasts a suspension.
struct Obstacle {
  /// The name of what holds the pointer, or nothing if that is outside.
  std::string Holder;
  std::string Target;
  /// Where the holder arises, or else the target.
  unsigned Token;
};

/// `Instantiation` is a coroutine in which nothing is dependent.
std::vector<Obstacle> findObstacles(const clang::FunctionDecl &Instantiation,
                                    const KeptTokens &Kept, const Survey &Found,
                                    const Tokens &Stream);

} // namespace movenext

#endif // MOVENEXT_ANALYSIS_OBSTACLES_H
