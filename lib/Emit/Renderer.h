//===- Renderer.h - From code in pieces to text -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_EMIT_RENDERER_H
#define MOVENEXT_LIB_EMIT_RENDERER_H

#include "Rewrites.h"
#include "SourceText.h"
#include "llvm/ADT/MapVector.h"
#include <functional>

namespace movenext {

class Prologue;

class Renderer {
public:
  using BodyWriter = std::function<Fragment(const Coroutine &, Renderer &)>;

  Renderer(const SourceText &Source, const Tokens &Stream,
           const Rewrites &Rewritten, BodyWriter WriteBody)
      : Source(Source), Stream(Stream), Rewritten(Rewritten),
        WriteBody(std::move(WriteBody)) {}

  /// The text, indented relative to the line of its first token. It keeps no
  /// more than `Keep`, nor more than the text around it does.
  Fragment render(const Code &Text, Fidelity Keep = Fidelity::Moved);
  /// The whole stretch of the file, rewritten.
  Fragment renderAll();

  /// The prologue says how a coroutine's names are written while its machine
  /// is.
  void enter(const Coroutine &Planned, Prologue &Names) {
    Machines[&Planned] = &Names;
  }
  void leave(const Coroutine &Planned) { Machines.erase(&Planned); }

  /// Keeps exactly `Keep`, whatever the text around it does.
  Fragment renderAfresh(const Code &Text, Fidelity Keep);
  /// The lambda itself, and never the call of its factory.
  Fragment renderClosure(const Closure &Made);

  bool keepsDirectives() const { return Keep == Fidelity::Verbatim; }
  const SourceText &source() const { return Source; }
  const Rewrites &rewrites() const { return Rewritten; }
  const Tokens &stream() const { return Stream; }

private:
  Fragment pieces(const Code &Text);
  Fragment tokens(TokenRange Range);
  bool applies(const Rewrites::Entry &Rewrite) const;
  Fragment apply(const Rewrites::Entry &Rewrite);

  const SourceText &Source;
  const Tokens &Stream;
  const Rewrites &Rewritten;
  BodyWriter WriteBody;

  Fidelity Keep = Fidelity::Verbatim;
  llvm::StringRef Base;
  llvm::MapVector<const Coroutine *, Prologue *> Machines;
  /// A rewrite may contain the tokens that it replaces.
  std::vector<const Rewrites::Entry *> Applying;
  std::vector<const Closure *> Defining;
};

} // namespace movenext

#endif // MOVENEXT_LIB_EMIT_RENDERER_H
