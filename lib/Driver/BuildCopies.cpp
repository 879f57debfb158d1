//===- BuildCopies.cpp - Lowered files for one compilation ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "BuildCopies.h"
#include "LoweredSource.h"
#include "Splice.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace movenext {
namespace {

std::string copyName(const LoweredSource &Source, unsigned Index) {
  StringRef Name = sys::path::filename(Source.Graph.Inclusions[Index].Path);
  if (Index == 0)
    return Name.str();
  std::string Copy = (Twine(Index) + "-" + Name).str();
  std::replace(Copy.begin(), Copy.end(), '"', '_');
  return Copy;
}

std::string includeOf(StringRef Name) {
  return ("#include \"" + Name + "\"").str();
}

} // namespace

BuildCopies buildCopies(const LoweredSource &Source, bool LineDirectives) {
  BitVector Copied = Source.displaced();
  std::vector<IncludeDirective> Forced = Source.forcedByUser();
  BuildCopies Copies;
  Copies.ReplacesForced = any_of(Forced, [&](const IncludeDirective &Include) {
    return Copied[Include.Target];
  });

  for (unsigned Index : Copied.set_bits()) {
    const Inclusion &File = Source.Graph.Inclusions[Index];
    Splice Body(File, Source.editsOf(Index));
    Body.pinProbes();
    for (const IncludeDirective &Include : File.Includes)
      if (Copied[Include.Target])
        Body.replaceInLine(Include.Text,
                           includeOf(copyName(Source, Include.Target)));

    std::string Text;
    if (Index == 0 && Copies.ReplacesForced)
      for (const IncludeDirective &Include : Forced)
        Text +=
            includeOf(Copied[Include.Target]
                          ? copyName(Source, Include.Target)
                          : Source.Graph.Inclusions[Include.Target].RealPath) +
            "\n";
    if (File.IsSystem)
      Text += "#pragma GCC system_header\n";
    if (LineDirectives)
      Text += Splice::lineDirective(1, File.Path) + "\n";
    Copies.Files.push_back(
        {copyName(Source, Index), File.Path, Text + Body.text()});
  }
  return Copies;
}

} // namespace movenext
