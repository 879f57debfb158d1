//===- Errors.h - The driver's kinds of error -------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_DRIVER_ERRORS_H
#define MOVENEXT_LIB_DRIVER_ERRORS_H

#include "llvm/Support/Error.h"

namespace movenext {

/// A failure for which Clang or the user's compiler has printed diagnostics.
class AlreadyReported : public llvm::ErrorInfo<AlreadyReported> {
public:
  static inline char ID = 0;

  void log(llvm::raw_ostream &OS) const override { OS << "see above"; }
  std::error_code convertToErrorCode() const override {
    return llvm::inconvertibleErrorCode();
  }
};

/// A command line that cannot be meant.
class WrongUsage : public llvm::ErrorInfo<WrongUsage, llvm::StringError> {
public:
  static inline char ID = 0;

  explicit WrongUsage(const llvm::Twine &Message)
      : ErrorInfo(Message, llvm::inconvertibleErrorCode()) {}
};

/// "cannot VERB 'PATH': CAUSE".
inline llvm::Error cannot(llvm::StringRef Verb, const llvm::Twine &Path,
                          const llvm::Twine &Cause) {
  return llvm::createStringError("cannot " + Verb + " '" + Path +
                                 "': " + Cause);
}

} // namespace movenext

#endif // MOVENEXT_LIB_DRIVER_ERRORS_H
