//===- Hoisting.h - What a machine's struct needs before it -----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The struct comes before the body, but its types are those of the body's
/// expressions. So each is written ahead, with stand-ins for the locals. What
/// those types mention of the body is moved ahead too:
///
///     auto make_add = [&](int& bytes) { return [&](int n) { bytes += n; }; };
///     using add_type = decltype(make_add(mnx::ref<int>()));
///
/// A type that cannot stand at the top of the function, because it is in a
/// discardable branch or needs a local declaration that cannot move, comes from
/// a probe: a lambda that is never called, and in which those are repeated.
/// Types that need the same surroundings share one.
///
/// All that is decided here, from the plan. Prologue.h spells it.
///
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_EMIT_HOISTING_H
#define MOVENEXT_LIB_EMIT_HOISTING_H

#include "Rewrites.h"
#include "llvm/ADT/SetVector.h"
#include <list>
#include <set>

namespace movenext {

/// Where some code is written, which decides what its variables become.
enum class Setting : std::uint8_t {
  Body,        ///< In move_next, where they are bound.
  Type,        ///< Ahead of it, where stand-ins take their places.
  Declaration, ///< The same, but a lambda may stand there.
  Factory,     ///< In a lambda that takes them as parameters.
};

/// What a generated lambda repeats of the body, so that some code means in it
/// what it meant there.
struct Surroundings {
  /// Where the code stood.
  unsigned Token = 0;
  /// By their positions.
  std::map<unsigned, const LocalDeclaration *> Declarations;
  std::map<unsigned, const Discardable *> Arms;
  /// The expansion whose element the code is in. The lambda takes its index.
  const Expansion *Element = nullptr;
  /// What tells the lambda from others, if its mangled name must.
  std::optional<std::uint32_t> Tag;
};

/// A lambda that is never called, and tells the types of some slots.
struct TypeProbe {
  std::string Name;
  std::vector<const Slot *> Slots;
  Surroundings Around;
  /// The expansions over whose elements its one type expands.
  llvm::SmallVector<const Expansion *> Packs;
  /// A class that stands for the probe.
  std::string Holder;
};

struct SlotType {
  /// The type has this name. If it is `Spelled` out all the same, the name is
  /// for where `&&` follows.
  std::string Alias;
  bool Spelled = true;

  /// The probe that tells the type, if one is needed.
  const TypeProbe *Told = nullptr;
};

/// A lambda that returns one of the user's. A copy would have another type.
struct Factory {
  std::string Name;
  Surroundings Around;
  llvm::SetVector<const Slot *> Parameters;
  /// The closures whose factories it calls.
  llvm::SetVector<const Closure *> Calls;
};

/// A lambda that defines a class which cannot move as it is, because its name
/// would then hide or clash.
struct ClassProbe {
  std::string Name, Holder;
  Surroundings Around;
};

struct Hoisted {
  struct AliasOf {
    const Slot *Of;
  };
  struct ProbeOf {
    const TypeProbe *Of;
  };
  struct StaticStorageOf {
    const Slot *Of;
  };
  struct Moved {
    const LocalDeclaration *Of;
  };
  struct ClassProbeOf {
    const LocalDeclaration *Of;
  };
  struct FactoryOf {
    const Closure *Of;
  };
  using Declaration = std::variant<AliasOf, ProbeOf, StaticStorageOf, Moved,
                                   ClassProbeOf, FactoryOf>;

  /// Each comes after those that it mentions.
  std::vector<Declaration> Declarations;
  /// How many of them the promise's type needs.
  size_t ForPromise = 0;

  std::map<const Slot *, SlotType> Types;
  std::list<TypeProbe> Probes;
  std::map<const Closure *, Factory> Factories;
  std::map<const LocalDeclaration *, ClassProbe> Classes;
  std::set<const LocalDeclaration *> MovedLocals;
  /// The closures whose factories move_next calls.
  llvm::SetVector<const Closure *> BodyCalls;
};

/// `Shared` says that other units may lower the same text.
Hoisted hoist(const Coroutine &Planned, const Tokens &Stream,
              const Rewrites &Rewritten, Names &Identifiers, bool Shared);

/// The lambda-expression of `Made`, with what its captures need around it.
Code definitionOf(const Closure &Made);

/// How a factory takes a slot.
enum class Passing : std::uint8_t {
  Value,
  /// A spilled operand's is empty if it is in a branch that was not taken.
  Storage,
  /// The storage of each element of a pack.
  AllStorage,
  Pack,
};
Passing passingOf(const Slot &S, const Surroundings &Around);

/// The name of the class that `Local` defines.
const std::string &classNameOf(const LocalDeclaration &Local);

} // namespace movenext

#endif // MOVENEXT_LIB_EMIT_HOISTING_H
