//===- Diagnostics.h - Errors in the user's own terms -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_FRONTEND_DIAGNOSTICS_H
#define MOVENEXT_LIB_FRONTEND_DIAGNOSTICS_H

#include "clang/Basic/Diagnostic.h"

namespace clang {
class Preprocessor;
} // namespace clang

namespace movenext {

/// While it lives, holds back all diagnostics, and rewords those that speak of
/// coroutines to say what the user wrote and what to write instead.
class HeldDiagnostics : public clang::DiagnosticConsumer {
public:
  explicit HeldDiagnostics(clang::Preprocessor &PP);
  /// Prints them.
  ~HeldDiagnostics() override;

  void discard() { Held.clear(); }

  void HandleDiagnostic(clang::DiagnosticsEngine::Level Level,
                        const clang::Diagnostic &Info) override;

private:
  clang::Preprocessor &PP;
  std::unique_ptr<clang::DiagnosticConsumer> Printer;
  std::vector<clang::StoredDiagnostic> Held;
  /// Whether the notes that come next belong to an error that we replaced.
  bool DropNotes = false;
};

} // namespace movenext

#endif // MOVENEXT_LIB_FRONTEND_DIAGNOSTICS_H
