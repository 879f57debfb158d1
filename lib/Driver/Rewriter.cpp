//===- Rewriter.cpp - What movenext does ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "movenext/Driver/Rewriter.h"
#include "CompilerQuery.h"
#include "Errors.h"
#include "Files.h"
#include "LoweredSource.h"
#include "SingleFile.h"
#include "Tree.h"
#include "Views.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace movenext {
namespace {

/// Lowers inputs, and remembers what they read so that none of it is replaced.
class Reader {
public:
  /// Calls `Use` for each input, in the directory of its command.
  Error lowerAll(ArrayRef<Input> Inputs, const LoweringOptions &Options,
                 function_ref<void(const Input &, const LoweredSource &)> Use) {
    std::string Start = absolutePath(".");
    for (const Input &In : Inputs) {
      if (Error E = enter(In.Directory.empty() ? Start : In.Directory))
        return E;
      Expected<CompilerProfile> Compiler = queryCompiler(In.Command);
      if (!Compiler)
        return Compiler.takeError();
      Expected<LoweredSource> Source = lowerSource(
          In.File, In.Command, *Compiler, Options, /*OnlyIfAsync=*/false);
      if (!Source)
        return Source.takeError();
      for (const Inclusion &File : Source->Graph.Inclusions)
        if (sys::fs::UniqueID Id; !sys::fs::getUniqueID(File.RealPath, Id))
          Read.insert(Id);
      Use(In, *Source);
      if (Error E = enter(Start))
        return E;
    }
    return Error::success();
  }

  Error checkIsNoInput(const Twine &Output) const {
    sys::fs::UniqueID Id;
    if (sys::fs::getUniqueID(Output, Id) || !Read.contains(Id))
      return Error::success();
    return make_error<WrongUsage>("the output '" + Output +
                                  "' is also an input; name another");
  }

private:
  static Error enter(StringRef Dir) {
    if (std::error_code Failure = sys::fs::set_current_path(Dir))
      return cannot("enter", Dir, Failure.message());
    return Error::success();
  }

  DenseSet<sys::fs::UniqueID> Read;
};

LoweringOptions forReading(LoweringOptions Options) {
  Options.ForReading = true;
  return Options;
}

} // namespace

Error rewriteToFile(ArrayRef<Input> Inputs, const LoweringOptions &Options,
                    StringRef Output) {
  Reader Sources;
  std::string Text;
  if (Error E =
          Sources.lowerAll(Inputs, forReading(Options),
                           [&](const Input &, const LoweredSource &Source) {
                             Text += singleFile(Source, Options.LineDirectives);
                           }))
    return E;
  if (Error E = Sources.checkIsNoInput(Output))
    return E;
  return writeFile(Output, Text);
}

Error rewriteToTree(ArrayRef<Input> Inputs, const LoweringOptions &Options,
                    StringRef Dir) {
  Reader Sources;
  Tree Output(Options.LineDirectives);
  if (Error E =
          Sources.lowerAll(Inputs, forReading(Options),
                           [&](const Input &In, const LoweredSource &Source) {
                             Output.add(Source, In.Command);
                           }))
    return E;
  Expected<TreeFiles> Files = Output.files(absolutePath("."));
  if (!Files)
    return Files.takeError();
  for (const auto &[Name, Text] : *Files)
    if (Error E = Sources.checkIsNoInput(Dir + "/" + Name))
      return E;

  for (const auto &[Name, Text] : *Files) {
    std::string Path = (Dir + "/" + Name).str();
    // An unchanged file keeps its date, so that the tree's own build is quick.
    if (expectedToOptional(readFile(Path)) == Text)
      continue;
    if (Error E = createDirectories(sys::path::parent_path(Path)))
      return E;
    if (Error E = writeFile(Path, Text))
      return E;
  }
  return Error::success();
}

Error writeView(ArrayRef<Input> Inputs, const LoweringOptions &Options,
                StringRef Output) {
  Reader Sources;
  std::vector<FunctionReport> Functions;
  if (Error E = Sources.lowerAll(
          Inputs,
          Options.Kind == OutputKind::Machines ? forReading(Options) : Options,
          [&](const Input &, const LoweredSource &Source) {
            merge(Functions, Source.Functions);
          }))
    return E;
  if (Error E = Sources.checkIsNoInput(Output))
    return E;
  Expected<std::string> Text = view(std::move(Functions), Options);
  return Text ? writeFile(Output, *Text) : Text.takeError();
}

Error check(ArrayRef<Input> Inputs, const LoweringOptions &Options) {
  Error All = Error::success();
  std::string Start = absolutePath(".");
  for (const Input &In : Inputs) {
    All = joinErrors(std::move(All),
                     Reader().lowerAll(In, Options, [](auto &...) {}));
    // A file that fails leaves us in the directory of its command.
    All = joinErrors(std::move(All),
                     errorCodeToError(sys::fs::set_current_path(Start)));
  }
  return All;
}

} // namespace movenext
