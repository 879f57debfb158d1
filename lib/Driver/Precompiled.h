//===- Precompiled.h - Sources of precompiled files -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_DRIVER_PRECOMPILED_H
#define MOVENEXT_LIB_DRIVER_PRECOMPILED_H

#include "movenext/Driver/CompileCommand.h"
#include "llvm/Support/Error.h"

namespace movenext {

struct CompilerProfile;

// The parse cannot load a precompiled header or module, and reads its source
// instead. Each names the file that it was made from. If that was a lowered
// copy, `Compilation` has left in its place an `#include` of the original.

/// The text that takes the place of a copy. With `OffersTemplates`, each
/// importer will be parsed.
std::string forwarderTo(llvm::StringRef Original, bool OffersTemplates);
/// What the forwarder at `Path` says. Nothing if it is none.
std::optional<bool> offersTemplates(llvm::StringRef Path);

/// `Command`, with an `-include` for the header of its `-include-pch`.
CompileCommand withPrecompiledAsText(CompileCommand Command);

bool hasModules(const CompilerProfile &Compiler);

/// The source of the interface that `import Name;` means under `Command`.
llvm::Expected<std::string>
findModule(llvm::StringRef Name, const CompileCommand &Command, bool IsClang);

} // namespace movenext

#endif // MOVENEXT_LIB_DRIVER_PRECOMPILED_H
