//===- Standard.h - The parts of respelling as C++20 ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_EMIT_STANDARD_H
#define MOVENEXT_LIB_EMIT_STANDARD_H

#include "Renderer.h"
#include "movenext/Frontend/ParsedUnit.h"

namespace movenext::standard {

/// One function that is marked MN_ASYNC.
struct Function {
  /// As written, and then its instantiations.
  llvm::ArrayRef<const clang::FunctionDecl *> Versions;
  const clang::Stmt *Body;
  Annotation Kind;
};

/// The changes to one unit, as they are collected.
class Changes {
public:
  Changes(const ParsedUnit &Unit, const Tokens &Stream);

  /// Writes `Range` anew. A macro that it cuts into is expanded.
  void rewrite(TokenRange Range, Code Text);
  /// Changes a token where it is spelled, and wherever else it is written out.
  void respell(unsigned Token, const std::string &Text);
  void include(llvm::StringRef Header, unsigned User) {
    Headers[Header].push_back(User);
  }

  const ParsedUnit &Unit;
  const Tokens &Stream;

  Edits finish(const EmitOptions &Options) &&;

private:
  clang::SourceLocation callOf(unsigned Token) const;

  Edits InPlace;
  std::vector<std::pair<unsigned, std::string>> Respelled;
  std::vector<TokenRange> Ranges;
  Rewrites Rewritten;
  std::deque<Code> Texts;
  /// The calls of macros that may be written out token by token.
  llvm::DenseSet<clang::SourceLocation> CutCalls;
  std::map<llvm::StringRef, std::vector<unsigned>> Headers;
};

/// `await`, `yield` and `return`.
void respellKeywords(llvm::ArrayRef<Function> Functions, Changes &Out);

/// Moves each handler that awaits out of its try statement, or refuses to.
void moveHandlers(const Function &F, Changes &Out);

} // namespace movenext::standard

#endif // MOVENEXT_LIB_EMIT_STANDARD_H
