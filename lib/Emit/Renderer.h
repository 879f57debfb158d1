//===- Renderer.h - From code in pieces to text -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_EMIT_RENDERER_H
#define MOVENEXT_LIB_EMIT_RENDERER_H

#include "SourceText.h"
#include "movenext/Plan/Plan.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/MapVector.h"
#include <functional>

namespace movenext {

class Prologue;

/// The tokens that have other text, in the whole unit.
class Rewrites {
public:
  struct Entry {
    TokenRange Range;
    /// Either of these.
    const Code *Text = nullptr;
    const Coroutine *Body = nullptr;
  };

  void add(Entry New);
  /// Those that begin at `Token`, longest first.
  llvm::ArrayRef<Entry> at(unsigned Token) const;

private:
  llvm::DenseMap<unsigned, llvm::SmallVector<Entry, 1>> Entries;
};

class Renderer {
public:
  using BodyWriter = std::function<std::string(const Coroutine &, Renderer &)>;

  Renderer(const SourceText &Source, const Tokens &Stream,
           const Rewrites &Rewritten, BodyWriter WriteBody)
      : Source(Source), Stream(Stream), Rewritten(Rewritten),
        WriteBody(std::move(WriteBody)) {}

  /// The text, indented relative to the line of its first token. It keeps no
  /// more than `Keep`, nor more than the text around it does.
  std::string render(const Code &Text, Fidelity Keep = Fidelity::Moved);
  /// The whole stretch of the file, rewritten.
  std::string renderAll();

  /// The prologue says how a coroutine's names are written while its machine
  /// is.
  void enter(const Coroutine &Planned, Prologue &Names) {
    Machines[&Planned] = &Names;
  }
  void leave(const Coroutine &Planned) { Machines.erase(&Planned); }

  /// Renders with the fidelity that the current machine's body began with,
  /// though the demand for the text came from flat text.
  std::string renderAfresh(const Code &Text, Fidelity Keep);

  bool keepsDirectives() const { return Keep == Fidelity::Verbatim; }
  const SourceText &source() const { return Source; }
  const Tokens &stream() const { return Stream; }

private:
  std::string pieces(const Code &Text);
  std::string tokens(TokenRange Range);
  const Rewrites::Entry *rewriteAt(unsigned Token, unsigned Limit) const;
  std::string apply(const Rewrites::Entry &Rewrite);

  const SourceText &Source;
  const Tokens &Stream;
  const Rewrites &Rewritten;
  BodyWriter WriteBody;

  Fidelity Keep = Fidelity::Verbatim;
  llvm::StringRef Base;
  llvm::MapVector<const Coroutine *, Prologue *> Machines;
  /// A rewrite may contain the tokens that it replaces.
  std::vector<const Rewrites::Entry *> Applying;
};

} // namespace movenext

#endif // MOVENEXT_LIB_EMIT_RENDERER_H
