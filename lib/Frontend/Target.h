//===- Target.h - The user's types and layouts ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_FRONTEND_TARGET_H
#define MOVENEXT_LIB_FRONTEND_TARGET_H

namespace clang {
class IdentifierTable;
class LangOptions;
class TargetInfo;
} // namespace clang

namespace movenext {

struct CompilerProfile;

/// Gives Clang the compiler's types, sizes and layouts, whichever flags or
/// defaults brought them about.
void followTarget(const CompilerProfile &Compiler, clang::TargetInfo &Target,
                  clang::LangOptions &Language);

/// GCC has flags for some features of later standards, which Clang has only
/// with all the rest. Once a file is preprocessed, the rest changes little.
void followLaterFeatures(const CompilerProfile &Compiler,
                         clang::LangOptions &Language,
                         clang::IdentifierTable &Words);

} // namespace movenext

#endif // MOVENEXT_LIB_FRONTEND_TARGET_H
