//===- Diagnostics.h - Errors in the user's own terms -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_FRONTEND_DIAGNOSTICS_H
#define MOVENEXT_LIB_FRONTEND_DIAGNOSTICS_H

#include "clang/Basic/Diagnostic.h"

namespace clang {
class FunctionDecl;
class Preprocessor;
} // namespace clang

namespace movenext {

class ForeignCode;
struct NotedWarning;

/// While it lives, holds back all diagnostics, and rewords those that speak of
/// coroutines to say what the user wrote and what to write instead. Clang's own
/// warnings go to `Noted`.
class HeldDiagnostics : public clang::DiagnosticConsumer {
public:
  HeldDiagnostics(clang::Preprocessor &PP, const ForeignCode &Foreign,
                  std::vector<NotedWarning> &Noted);
  /// Prints them.
  ~HeldDiagnostics() override;

  std::vector<clang::StoredDiagnostic> all() const;
  void discard() { Held.clear(); }
  /// Whether a library has an error that cannot be forgiven.
  bool hasBrokenLibrary() const { return HasBrokenLibrary; }
  /// After the parse, forgets the errors if all of them are harmless.
  void forgiveForeignCode();

  void HandleDiagnostic(clang::DiagnosticsEngine::Level Level,
                        const clang::Diagnostic &Info) override;

private:
  void noteWarning(const clang::Diagnostic &Info, bool IsNote);
  void forgiveGuesses();

  clang::Preprocessor &PP;
  std::unique_ptr<clang::DiagnosticConsumer> Printer;
  const ForeignCode &Foreign;
  std::vector<NotedWarning> &Noted;
  struct Entry {
    clang::StoredDiagnostic Diagnostic;
    /// The function that confines this error, or that of this note.
    const clang::FunctionDecl *Confined;
    /// The same if it comes from a guess about a machine.
    const clang::FunctionDecl *Asking;
    bool MayBeGuess = false;
  };
  std::vector<Entry> Held;
  /// Whether the notes that come next belong to an error that we replaced.
  bool DropNotes = false;
  /// Whether they belong to the last of `Noted`.
  bool InWarning = false;
  bool HasBrokenLibrary = false;
};

} // namespace movenext

#endif // MOVENEXT_LIB_FRONTEND_DIAGNOSTICS_H
