//===- Memory.cpp - What the interpreter knows ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Memory.h"
#include "clang/AST/Decl.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace movenext::symbolic {

bool Place::contains(const Place &Other) const {
  return Object == Other.Object && Path.size() <= Other.Path.size() &&
         std::equal(Path.begin(), Path.end(), Other.Path.begin());
}

bool Place::operator<(const Place &Other) const {
  return std::tie(Object, Path) < std::tie(Other.Object, Other.Path);
}

/// The cells of `Whole`, which the order of places keeps together.
template <class Map> static auto cellsOf(Map &Cells, const Place &Whole) {
  auto First = Cells.lower_bound(Whole), Last = First;
  while (Last != Cells.end() && Whole.contains(Last->first))
    ++Last;
  return make_range(First, Last);
}

Value Memory::member(const Value &Whole, const clang::FieldDecl &Field) {
  if (Whole.Is != Value::Pointer || Field.getParent()->isUnion()) {
    escape(Whole);
    return {};
  }
  Value Part = Whole;
  Part.At.Path.push_back(&Field);
  if (Field.isBitField() || Field.getType().isVolatileQualified() ||
      Field.getType()->isArrayType())
    escape(Part);
  return Part;
}

Value Memory::load(const Value &From) const {
  auto Cell = From.Is == Value::Pointer ? Cells.find(From.At) : Cells.end();
  return Cell == Cells.end() ? Value() : Cell->second;
}

void Memory::store(const Value &To, const Value &Stored) {
  // Anyone may already know the caller's promise.
  if (To.At.Object == ParentPromise)
    escape(To);
  if (To.Is != Value::Pointer || hasEscaped(To.At))
    escape(Stored);
  else if (Stored.Is == Value::Unknown)
    Cells.erase(To.At);
  else
    Cells[To.At] = Stored;
}

void Memory::escape(const Value &Escaping) {
  if (Escaping.Is == Value::Unknown || Escaping.Is == Value::Integer)
    return;
  Place At = Escaping.Is == Value::Child    ? Place{ChildPromise}
             : Escaping.Is == Value::Parent ? Place{ParentPromise}
                                            : Escaping.At;
  if (hasEscaped(At))
    return;
  Escaped.insert(At);
  auto Own = cellsOf(Cells, At);
  SmallVector<Value> Reached(make_second_range(Own));
  Cells.erase(Own.begin(), Own.end());
  for (const Value &Each : Reached)
    escape(Each);
}

bool Memory::hasEscaped(const Place &At) const {
  for (Place Around = At; !Escaped.count(Around); Around.Path.pop_back())
    if (Around.Path.empty())
      return false;
  return true;
}

bool Memory::hasEscapedInPart(unsigned Object) const {
  return Escaped.lower_bound({Object}) != Escaped.lower_bound({Object + 1});
}

bool Memory::leadsSomewhere(const Value &Held) const {
  if (Held.Is != Value::Pointer)
    return Held.Is == Value::Child || Held.Is == Value::Parent;
  return any_of(cellsOf(Cells, Held.At), [](const auto &Cell) {
    return Cell.second.Is != Value::Integer;
  });
}

bool Memory::agrees(const Memory &Other, unsigned Youngest) const {
  Place End{Youngest + 1};
  return std::none_of(Cells.begin(), Cells.lower_bound(End),
                      [&](const auto &Cell) {
                        return Cell.second.At.Object > Youngest;
                      }) &&
         std::equal(Cells.begin(), Cells.lower_bound(End), Other.Cells.begin(),
                    Other.Cells.lower_bound(End)) &&
         std::equal(Escaped.begin(), Escaped.lower_bound(End),
                    Other.Escaped.begin(), Other.Escaped.lower_bound(End));
}

} // namespace movenext::symbolic
