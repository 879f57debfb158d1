//===- Prologue.h - What a machine's struct needs before it -----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The struct comes before the body, but its types are those of the body's
/// expressions. So each is written ahead, on demand, with stand-ins for the
/// locals. What those types mention of the body is moved ahead too:
///
///     auto make_add = [&](int& bytes) { return [&](int n) { bytes += n; }; };
///     using add_type = decltype(make_add(mnx::ref<int>()));
///
/// A type that cannot stand at the top of the function, because it is in a
/// discardable branch or needs a local declaration that cannot move, comes from
/// a probe: a lambda that is never called, and in which those are repeated.
///
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_EMIT_PROLOGUE_H
#define MOVENEXT_LIB_EMIT_PROLOGUE_H

#include "Renderer.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringSet.h"
#include <set>

namespace movenext {

class Prologue {
public:
  Prologue(const Coroutine &Planned, Renderer &Render, Names &Identifiers,
           std::string Unit);
  ~Prologue();
  Prologue(const Prologue &) = delete;
  Prologue &operator=(const Prologue &) = delete;

  /// The declarations that were demanded since the last call, in order.
  std::vector<std::string> takeDeclarations() {
    return std::exchange(Declarations, {});
  }

  /// The slot's type, to declare a member with or to give to a template.
  const std::string &type(const Slot &S);
  /// The same as a name that `&&` can follow.
  std::string typeName(const Slot &S);
  /// `mnx::slot<T> name;`
  std::string storageDeclaration(const Slot &S);
  /// Renders text that stands before the body.
  std::string ahead(const Code &Text);

  /// What stands in the body for `Local`. Empty if it has moved.
  std::string inBody(const LocalDeclaration &Local);
  /// The factories that the body calls.
  llvm::ArrayRef<llvm::StringRef> factoriesCalled() const {
    return Body.Factories.getArrayRef();
  }

  // For the renderer.
  std::string access(Piece::Kind Is, const Slot &S);
  std::optional<std::string> mention(unsigned Token);
  void noteWord(llvm::StringRef Word, unsigned Token);
  std::optional<std::string> factoryCall(const Closure &Made);

private:
  /// The text being rendered, and what it turns out to need.
  struct Item {
    enum class Kind : std::uint8_t { Body, Type, Declaration, Factory } Is;
    /// The declarations to repeat before it, by position.
    std::map<unsigned, std::pair<const LocalDeclaration *, std::string>>
        Repeated = {};
    llvm::SetVector<const Slot *> Parameters = {};
    llvm::SetVector<llvm::StringRef> Factories = {};
  };
  struct Factory {
    std::string Name;
    std::vector<const Slot *> Parameters;
  };

  std::string renderIn(Item &In, const Code &Text, Fidelity Keep);
  void need(const LocalDeclaration &Local);
  void needLookupsAt(unsigned Token, Item &For);
  std::string replacementFor(const LocalDeclaration &Local);
  std::string inContext(Item &For, unsigned Token, std::string Text,
                        llvm::StringRef Otherwise);
  std::string lambda(llvm::StringRef Head, llvm::StringRef Statements) const;
  const Factory &factory(const Closure &Made);
  const Expansion *elementAt(unsigned Token) const;
  bool isDiscardable(unsigned Token) const;
  bool isPlain(llvm::StringRef Type) const;
  std::string defineAlias(const Slot &S, llvm::StringRef Type);
  std::string storageOf(const Slot &S) const;
  static bool isPassedAsStorage(const Slot &S);

  const Coroutine &Planned;
  Renderer &Render;
  Names &Identifiers;
  std::string Unit;

  Item Body{Item::Kind::Body};
  Item *Current = &Body;
  std::vector<std::string> Declarations;
  llvm::StringSet<> Hiding;
  llvm::StringMap<std::vector<const LocalDeclaration *>> LocalsByName;
  std::map<const Slot *, std::string> Types, Aliases, Probes;
  std::map<const Closure *, Factory> Factories;
  std::set<const Slot *> Statics;
  std::set<const LocalDeclaration *> Moved;
  std::vector<const LocalDeclaration *> Defining;
  std::map<const LocalDeclaration *, std::string> Replacements;
};

} // namespace movenext

#endif // MOVENEXT_LIB_EMIT_PROLOGUE_H
