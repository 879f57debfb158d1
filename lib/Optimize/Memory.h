//===- Memory.h - What the interpreter knows --------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_OPTIMIZE_MEMORY_H
#define MOVENEXT_LIB_OPTIMIZE_MEMORY_H

#include "llvm/ADT/SmallVector.h"
#include <cstdint>
#include <map>
#include <set>

namespace clang {
class FieldDecl;
} // namespace clang

namespace movenext::symbolic {

/// An object, or a member of one. A base class is the same place as the class
/// that derives from it.
struct Place {
  unsigned Object = 0;
  llvm::SmallVector<const clang::FieldDecl *, 3> Path = {};

  bool contains(const Place &Other) const;
  bool operator<(const Place &Other) const;
  bool operator==(const Place &Other) const {
    return Object == Other.Object && Path == Other.Path;
  }
};

/// A scalar, a coroutine handle, or the address that a glvalue stands for.
struct Value {
  enum Kind : std::uint8_t {
    /// Anything, but no way into a place that has not escaped.
    Unknown,
    /// From 0 to 127, which every integer type holds. Null is 0.
    Integer,
    Pointer,
    /// The frames of the callee and of its caller.
    Child,
    Parent,
  };

  Kind Is = Unknown;
  unsigned Number = 0;
  Place At = {};

  static Value integer(std::uint64_t N) {
    return N < 128 ? Value{Integer, unsigned(N)} : Value();
  }
  static Value object(unsigned Object) { return {Pointer, 0, {Object}}; }
  bool operator==(const Value &Other) const {
    return Is == Other.Is && Number == Other.Number && At == Other.At;
  }
};

/// A place escapes when code that the interpreter cannot follow may reach it.
/// Nothing is known of it from then on.
class Memory {
public:
  static constexpr unsigned ChildPromise = 1, ParentPromise = 2;

  Value allocate() { return Value::object(++Objects); }
  /// Objects with a higher number are younger than this moment.
  unsigned youngest() const { return Objects; }

  Value member(const Value &Whole, const clang::FieldDecl &Field);
  Value load(const Value &From) const;
  void store(const Value &To, const Value &Stored);

  void escape(const Value &Escaping);
  bool hasEscaped(const Place &At) const;
  bool hasEscapedInPart(unsigned Object) const;
  /// Whether `Held` is a frame, or points at a frame or a pointer.
  bool leadsSomewhere(const Value &Held) const;

  /// Whether the same is known of every object up to `Youngest`, and none of
  /// them leads to a younger one.
  bool agrees(const Memory &Other, unsigned Youngest) const;

private:
  std::map<Place, Value> Cells;
  std::set<Place> Escaped;
  unsigned Objects = ParentPromise;
};

} // namespace movenext::symbolic

#endif // MOVENEXT_LIB_OPTIMIZE_MEMORY_H
