//===- ParsedUnit.h - What the frontend hands to later stages ---*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_FRONTEND_PARSEDUNIT_H
#define MOVENEXT_FRONTEND_PARSEDUNIT_H

#include "clang/Basic/SourceLocation.h"
#include "clang/Lex/Token.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringMap.h"
#include <string>
#include <vector>

namespace clang {
class ASTContext;
class FunctionDecl;
class NamedDecl;
class Preprocessor;
} // namespace clang

namespace movenext {

/// How the body of an MN_ASYNC function was shown to Sema.
enum class Annotation {
  /// As a standard coroutine.
  Plain,
  /// As `{ [&]() -> ::mn::detail::AsyncVoid BODY; }`.
  Void,
  /// As `{ [&]() -> ::mn::Task<int> BODY; }`.
  Main,
};

/// An explicit instantiation of a function that returns a value.
struct ValueInstantiation {
  /// From `extern` or `template` to the semicolon.
  clang::SourceRange Statement;
  const clang::FunctionDecl *Function;
};

/// A `#pragma` or `_Pragma`.
struct Pragma {
  clang::SourceLocation Loc;
  /// What follows the word `pragma`.
  std::string Text;
};

/// A warning of Clang's that has not been shown.
struct NotedWarning {
  struct Message {
    clang::SourceLocation Loc;
    std::string Text;
  };
  /// Its flag, without `-W`.
  llvm::StringRef Group;
  /// The first declaration that it names, if any.
  const clang::NamedDecl *Subject = nullptr;
  /// The warning, and then its notes.
  std::vector<Message> Messages;
};

/// What the main file says of C++20 modules. The parse reads each imported
/// interface as text, and sees no `module`, `import` or `export`.
struct ModuleSyntax {
  bool HasGlobalFragment = false;
  bool IsInterface = false;
  /// `export module x;` or `module x;`
  clang::SourceLocation Declaration;
  clang::SourceLocation FirstImport;
};

/// One translation unit, parsed without errors.
///
/// In the AST, annotated functions are standard coroutines: `await(e)` is
/// `(co_await (e))`, `yield(v)` is `(co_yield (v))`, `yield({...})` is
/// `(co_yield {...})` and `return` is `co_return`. A token that the user did
/// not write borrows the location of one that they did:
///  - An added `(` has the keyword's location, an added `)` that of the user's.
///  - A statement added at the start of a block (to make a function with no
///    await a coroutine, or to allow an await in a handler) has, on all its
///    tokens, the location of the block's `{`.
///  - A wrapper's tokens have the location of the body's first or last token.
struct ParsedUnit {
  ParsedUnit(clang::ASTContext &Context, clang::Preprocessor &Preprocessor)
      : Context(Context), Preprocessor(Preprocessor) {}

  clang::ASTContext &Context;
  clang::Preprocessor &Preprocessor;

  /// Every token of the unit after macro expansion and before respelling, in
  /// order. Markers and annotation tokens are left out.
  std::vector<clang::Token> Tokens;

  /// Where the name MN_ASYNC stood, for each expansion.
  std::vector<clang::SourceLocation> Markers;

  /// The annotated functions, by the first token of the body (`{` or `try`).
  llvm::DenseMap<clang::SourceLocation, Annotation> AnnotatedBodies;

  /// Uses, outside the toolchain's headers, of macros that the toolchain
  /// defines and that may expand differently under the user's compiler. Maps
  /// the location of the macro's name to the call as text: `NAME(a, b)`.
  llvm::DenseMap<clang::SourceLocation, std::string> ToolchainMacroCalls;

  /// The warnings, such as `-Wparentheses`, that a `_Pragma` in a macro turns
  /// off, each at the place where it was expanded.
  std::vector<std::pair<clang::SourceLocation, std::string>> SilencedWarnings;

  /// Where `__COUNTER__` was expanded, in order.
  std::vector<clang::SourceLocation> CounterUses;

  /// The pragmas outside the toolchain's headers, in order.
  std::vector<Pragma> Pragmas;

  /// The unit's macros that have the name of something in the support headers.
  std::vector<std::string> ShieldedMacros;
  /// Where each of those is expanded, tested, defined or undefined, in order.
  llvm::StringMap<std::vector<clang::SourceLocation>> ShieldedMacroUses;

  /// Those that `ParseRequest::NotedWarnings` asked for.
  std::vector<NotedWarning> Warnings;

  std::vector<ValueInstantiation> ValueInstantiations;

  ModuleSyntax Module;
};

} // namespace movenext

#endif // MOVENEXT_FRONTEND_PARSEDUNIT_H
