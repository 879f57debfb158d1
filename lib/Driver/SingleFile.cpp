//===- SingleFile.cpp - Output that compiles alone ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

// Before:                      After:
//   #include "a.h"               /* Begin "a.h" */
//   #include "a.h"               ...its lowered text, without #pragma once
//                                /* End "a.h" */
//                                /* "a.h" is above. */

#include "SingleFile.h"
#include "LoweredSource.h"
#include "Splice.h"

using namespace llvm;

namespace movenext {
namespace {

class Inliner {
public:
  Inliner(const LoweredSource &Source, bool LineDirectives)
      : Source(Source), Files(Source.Graph.Inclusions),
        LineDirectives(LineDirectives),
        Inlined(Source.displaced(Source.usersFiles())) {}

  TracedText mainFile() const {
    Splice Main = splice(0);
    TracedText Text = {Main.mark().str()};
    for (const IncludeDirective &Include : Source.forcedByUser()) {
      Text.append(header(Include, Main.lineEnd()));
      Text.append(Main.lineEnd());
    }
    Text.append(firstLine(0, Main.lineEnd()));
    Text.append(Main.traced());
    return Text;
  }

private:
  Splice splice(unsigned Index) const {
    const Inclusion &File = Files[Index];
    Splice Text(File, Source.editsOf(Index));
    Text.pinProbes();
    addShields(Text, File, LineDirectives);
    if (Index != 0)
      for (Span Pragma : File.HeaderPragmas)
        Text.replaceInLine(Pragma, "");
    for (const IncludeDirective &Include : File.Includes) {
      if (!Inlined[Include.Target])
        continue;
      TracedText Header = header(Include, Text.lineEnd());
      // The rest of the directive's line follows, so it has the same number.
      if (LineDirectives)
        Header.append(
            (Text.lineEnd() +
             Splice::lineDirective(Include.PresumedLine, Include.PresumedFile) +
             Text.lineEnd())
                .str());
      Text.replace(Include.Text, std::move(Header.Text),
                   std::move(Header.Origins));
    }
    return Text;
  }

  /// What stands for a directive. It has no final line end.
  TracedText header(const IncludeDirective &Include, StringRef LineEnd) const {
    std::string Name = '"' + Include.Name + '"';
    // Block comments, because the directive may have begun one after its name.
    if (!Include.Entered)
      return {"/* " + Name + " is above. */"};
    TracedText Result = {"/* Begin " + Name + " */" + LineEnd.str() +
                         firstLine(Include.Target, LineEnd)};
    TracedText Body = splice(Include.Target).traced();
    Result.append(Body);
    if (StringRef Text = Body.Text;
        !Text.ends_with("\n") || Text.ends_with("\\\n"))
      Result.append(LineEnd);
    Result.append("/* End " + Name + " */");
    return Result;
  }

  std::string firstLine(unsigned Index, StringRef LineEnd) const {
    return LineDirectives
               ? Splice::lineDirective(1, Files[Index].Path) + LineEnd.str()
               : "";
  }

  const LoweredSource &Source;
  ArrayRef<Inclusion> Files;
  bool LineDirectives;
  BitVector Inlined;
};

} // namespace

TracedText tracedSingleFile(const LoweredSource &Source, bool LineDirectives) {
  return Inliner(Source, LineDirectives).mainFile();
}

} // namespace movenext
