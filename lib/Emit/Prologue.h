//===- Prologue.h - The text ahead of a machine's struct --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_EMIT_PROLOGUE_H
#define MOVENEXT_LIB_EMIT_PROLOGUE_H

#include "Hoisting.h"
#include "Renderer.h"

namespace movenext {

/// Spells what has been hoisted, and what a coroutine's names become in each
/// setting.
class Prologue {
public:
  Prologue(const Coroutine &Planned, Hoisted Ahead, Renderer &Render,
           std::string Unit);
  ~Prologue();
  Prologue(const Prologue &) = delete;
  Prologue &operator=(const Prologue &) = delete;

  /// Those that begin the body, and so hold for what is hoisted out of it.
  Fragment functionPragmas() const;
  /// The declarations that the promise's type needs, and the others.
  std::vector<Fragment> declarationsForPromise();
  std::vector<Fragment> declarationsForMachine();

  /// The slot's type, to declare a member with or to give to a template.
  Fragment type(const Slot &S);
  /// `mnx::slot<T> name;`
  Fragment storageDeclaration(const Slot &S);
  /// Renders text that stands before the body.
  Fragment ahead(const Code &Text);

  /// What stands in the body for `Local`. Empty if it has moved.
  Fragment inBody(const LocalDeclaration &Local);
  /// The capture list of move_next.
  Fragment bodyCaptures();

  // For the renderer.
  Fragment access(Piece::Kind Is, const Slot &S);
  std::optional<Fragment> standIn(unsigned Token);
  bool hasFactory(const Closure &Made) const {
    return Ahead.Factories.count(&Made);
  }
  Fragment factoryCall(const Closure &Made);

private:
  std::vector<Fragment> declarations(llvm::ArrayRef<Hoisted::Declaration> Part);
  Fragment declare(Hoisted::AliasOf Alias);
  Fragment declare(Hoisted::ProbeOf Declared);
  Fragment declare(Hoisted::StaticStorageOf Static);
  Fragment declare(Hoisted::Moved Local);
  Fragment declare(Hoisted::ClassProbeOf Probe);
  Fragment declare(Hoisted::FactoryOf Made);

  Fragment answerOf(const TypeProbe &Asked);
  Fragment holder(const std::string &Name, const std::string &Probe,
                  const Expansion *Element);
  Fragment render(Setting As, const Code &Text);
  Fragment spelledType(const Slot &S);
  /// The same as type(), as a name that `&&` can follow.
  Fragment typeName(const Slot &S);
  Fragment passedType(const Slot &S, Passing By);
  Fragment accessInFactory(Piece::Kind Is, const Slot &S);
  Fragment replacementFor(const LocalDeclaration &Local) const;
  Fragment surrounded(const Surroundings &Around, Fragment Text,
                      llvm::StringRef Otherwise);
  Fragment block(const Fragment &Statements) const;
  std::string captures(const llvm::SetVector<const Closure *> &Calls) const;
  std::string storageOf(const Slot &S) const;

  const Coroutine &Planned;
  const Hoisted Ahead;
  Renderer &Render;
  std::string Unit;
  std::vector<BlockPragma> BlockPragmas;

  Setting In = Setting::Body;
  /// The factory that is being written.
  const Factory *Maker = nullptr;
};

} // namespace movenext

#endif // MOVENEXT_LIB_EMIT_PROLOGUE_H
