//===- BuildCopies.cpp - Lowered files for one compilation ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "BuildCopies.h"
#include "LoweredSource.h"
#include "Splice.h"
#include "movenext/Frontend/CompilerProfile.h"
#include "movenext/Frontend/Identifiers.h"
#include "movenext/Frontend/Shield.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace movenext {
namespace {

bool readsUnicodeNames(const CompilerProfile &Compiler) {
  return Compiler.isClang() || Compiler.number("__GNUC__") >= 10;
}

/// An unchanged sibling can stay where it is, if naming it by its whole path
/// does not change its `__FILE__`.
bool needsCopy(const IncludeDirective &Include) {
  return Include.IsNext ||
         (Include.IsSibling && (!sys::path::is_absolute(Include.Path) ||
                                StringRef(Include.Path).contains('"')));
}

std::string includeOf(StringRef Path) {
  return ("#include \"" + Path + "\"").str();
}

class Copier {
public:
  Copier(const LoweredSource &Source, const CompilerProfile &Compiler,
         bool LineDirectives)
      : Source(Source), Files(Source.Graph.Inclusions),
        LineDirectives(LineDirectives),
        EscapeNames(!readsUnicodeNames(Compiler)) {
    BitVector Respelled = Source.usersFiles();
    for (auto [I, File] : enumerate(Files))
      if (Respelled[I])
        Respelled[I] = EscapeNames && escapeIdentifiers(File.Text) != File.Text;
    // Its forwarder must tell the importers.
    if (Source.OffersTemplates)
      Respelled.set(0);
    Copied = Source.displaced(std::move(Respelled), needsCopy);
  }

  BuildCopies run() const {
    BuildCopies Copies;
    for (unsigned Index : Copied.set_bits())
      Copies.Files.push_back({name(Index), Files[Index].Path, text(Index)});

    std::string Forced;
    for (const IncludeDirective &Include : Source.forcedByUser()) {
      Copies.ReplacesForced |=
          Copied[Include.Target] || !Include.Shielded.empty();
      Forced += shield(Include.Shielded,
                       includeOf(Copied[Include.Target]
                                     ? name(Include.Target)
                                     : Files[Include.Target].RealPath),
                       "\n") +
                "\n";
    }
    if (Copies.ReplacesForced)
      Copies.Files.front().Text.insert(0, Forced);
    return Copies;
  }

private:
  std::string name(unsigned Index) const {
    StringRef Name = sys::path::filename(Files[Index].Path);
    if (Index == 0)
      return Name.str();
    return (Twine(Index) + "-" + Name.split('"').first).str();
  }

  std::string text(unsigned Index) const {
    const Inclusion &File = Files[Index];
    Splice Body(File, Source.editsOf(Index));
    Body.pinProbes();
    addShields(Body, File, LineDirectives);
    for (const IncludeDirective &Include : File.Includes) {
      if (Copied[Include.Target])
        Body.replaceInLine(Include.Text, includeOf(name(Include.Target)));
      else if (Include.IsSibling)
        Body.replaceInLine(Include.Text, includeOf(Include.Path));
    }

    for (const SkippedSibling &Include : File.Skipped)
      Body.replace(Include.Text, includeOf(Include.RealPath));

    std::string Text = File.IsSystem ? "#pragma GCC system_header\n" : "";
    if (LineDirectives)
      Text += Splice::lineDirective(1, File.Path) + "\n";
    return Text + (EscapeNames ? escapeIdentifiers(Body.text()) : Body.text());
  }

  const LoweredSource &Source;
  ArrayRef<Inclusion> Files;
  bool LineDirectives;
  bool EscapeNames;
  BitVector Copied;
};

} // namespace

BuildCopies buildCopies(const LoweredSource &Source,
                        const CompilerProfile &Compiler, bool LineDirectives) {
  return Copier(Source, Compiler, LineDirectives).run();
}

} // namespace movenext
