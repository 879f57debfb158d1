//===- Precompiled.cpp - What a precompiled file came from ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "movenext/Frontend/Parse.h"
#include "clang/Basic/Version.h"
#include "clang/Serialization/ASTReader.h"
#include "clang/Serialization/PCHContainerOperations.h"

using namespace clang;

namespace movenext {

std::string sourceOfPrecompiled(const std::string &Path) {
  FileManager Files({});
#if CLANG_VERSION_MAJOR >= 21
  DiagnosticOptions Style;
#else
  auto *Style = new DiagnosticOptions; // The engine counts references to it.
#endif
  DiagnosticsEngine Diags(new DiagnosticIDs, Style, new IgnoringDiagConsumer);
  return ASTReader::getOriginalSourceFile(Path, Files, RawPCHContainerReader(),
                                          Diags);
}

} // namespace movenext
