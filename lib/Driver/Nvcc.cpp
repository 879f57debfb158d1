//===- Nvcc.cpp - NVIDIA's compiler driver --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

// nvcc has its host compiler preprocess each file, and `--dryrun` prints how.
// The parse follows that command, so we need to know of nvcc's flags only where
// each ends, and which name files.

#include "movenext/Driver/Nvcc.h"
#include "Errors.h"
#include "Process.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;

namespace movenext {
namespace {

struct NvccFlag {
  StringRef Name;
  Argument::Role Kind;
  bool HasValue;
  /// Its other names, without their dashes.
  StringRef Aliases;
};

constexpr NvccFlag Table[] = {
    // Each of these writes a file for its input, and links no program.
    {"-c", Argument::Action, false,
     "compile dc device-c dw device-w cuda cubin fatbin ptx optix-ir ltoir "
     "dlink device-link lib"},
    {"-E", Argument::Action, false, "preprocess"},
    {"-o", Argument::Action, true, "output-file"},
    {"-x", Argument::Action, true, ""},
    {"-run", Argument::Action, false, "link"},
    {"-odir", Argument::Action, true,
     "output-directory keep-dir run-args time fdevice-time-trace"},
    {"-M", Argument::Dependencies, false, "generate-dependencies"},
    {"-MM", Argument::Dependencies, false, "generate-nonsystem-dependencies"},
    {"-MD", Argument::Dependencies, false,
     "generate-dependencies-with-compile"},
    {"-MMD", Argument::Dependencies, false,
     "generate-nonsystem-dependencies-with-compile"},
    {"-MP", Argument::Dependencies, false, "generate-dependency-targets"},
    {"-MF", Argument::Dependencies, true, "dependency-output"},
    {"-MT", Argument::Dependencies, true, "dependency-target-name"},
    {"-I", Argument::Preprocessor, true, "include-path"},
    {"-D", Argument::Preprocessor, true, "define-macro"},
    {"-U", Argument::Preprocessor, true, "undefine-macro"},
    {"-isystem", Argument::Preprocessor, true, "system-include"},
    {"-include", Argument::Preprocessor, true, "pre-include"},
    {"-l", Argument::Linker, true, "library"},
    {"-L", Argument::Linker, true, "library-path"},
    {"-Xlinker", Argument::Linker, true, "linker-options"},
    {"-O", Argument::Other, true, "optimize"},
    {"-optf", Argument::Other, true, "options-file"},
    // These only begin like a flag of one letter.
    {"-lineinfo", Argument::Other, false, "lto objtemp"},
    {"-arch", Argument::Other, true,
     "gpu-architecture code gpu-code gencode generate-code ccbin "
     "compiler-bindir arbin archiver-binary cudart cudadevrt ldir "
     "libdevice-directory target-dir target-directory opt-info "
     "optimization-info Ofc Ofast-compile dopt ftemplate-backtrace-limit "
     "ftemplate-depth std m machine Xcompiler compiler-options Xarchive "
     "archive-options Xptxas ptxas-options Xnvlink nvlink-options Xcudafe "
     "Xcicc Xfatbin static-global-template-stub "
     "device-entity-has-hidden-visibility t threads split-compile "
     "split-compile-extended idp input-drive-prefix ddp "
     "dependency-drive-prefix dp drive-prefix rdc relocatable-device-code "
     "maxrregcount ftz prec-div prec-sqrt fmad default-stream Werror "
     "diag-error diag-suppress diag-warn hls host-linker-script brief-diag "
     "brief-diagnostics jtd jump-table-density device-stack-protector "
     "frandom-seed sanitize compress-mode"},
};

const NvccFlag *findFlag(StringRef Spelling) {
  StringRef Bare = Spelling.ltrim('-');
  const auto *Found = find_if(Table, [&](const NvccFlag &Flag) {
    return !Bare.empty() && (Flag.Name.drop_front() == Bare ||
                             is_contained(split(Flag.Aliases, ' '), Bare));
  });
  return Found == std::end(Table) ? nullptr : Found;
}

bool isCuda(const CompileCommand &Command, StringRef File) {
  const Argument *Language = Command.find("-x");
  return Language ? Language->Value == "cu" : File.ends_with(".cu");
}

/// The first of the commands that nvcc prints which reads `Input` for the host.
Words findHostLine(StringRef Log, StringRef Input) {
  BumpPtrAllocator Storage;
  StringSaver Saver(Storage);
  for (StringRef Line : split(Log, '\n')) {
    SmallVector<const char *> Parts;
    if (Line.consume_front("#$ "))
      cl::TokenizeGNUCommandLine(Line, Saver, Parts);
    Words Found(Parts.begin(), Parts.end());
    if (is_contained(Found, Input) && is_contained(Found, "-x") &&
        none_of(Found, [](StringRef Word) {
          return Word.starts_with("-D__CUDA_ARCH__=");
        }))
      return Found;
  }
  return {};
}

} // namespace

bool isNvcc(StringRef Compiler) {
  return sys::path::filename(Compiler).starts_with("nvcc");
}

Argument takeNvccFlag(ArrayRef<std::string> &Line) {
  StringRef Word = Line.front();
  Line = Line.drop_front();
  auto [Name, Value] = Word.split('=');
  const NvccFlag *Flag = findFlag(Name);
  if (const NvccFlag *Letter = findFlag(Word.take_front(2));
      !Flag && Letter && Letter->HasValue && Letter->Name.size() == 2) {
    Flag = Letter;
    Name = Letter->Name;
    Value = Word.drop_front(2);
  }
  if (!Flag)
    return {Argument::Other, Word.str(), "", {Word.str()}};

  Argument Result = {Flag->Kind, Flag->Name.str(), Value.str(), {Word.str()}};
  if (Flag->HasValue && Name == Word && !Line.empty()) {
    Result.Value = Result.Spelling.emplace_back(Line.front());
    Line = Line.drop_front();
  }
  if (Result.Name == "-O")
    Result.Name += std::exchange(Result.Value, "");
  return Result;
}

Expected<CompileCommand> hostCommand(const CompileCommand &Command,
                                     StringRef File, StringRef Directory) {
  if (!isNvcc(Command.Compiler))
    return Command;
  Words Query = {Command.Compiler, "--dryrun"};
  for (const Argument &Arg : Command.Args) {
    if (Arg.Name == "-optf" && sys::path::is_relative(Arg.Value) &&
        !Directory.empty())
      append_range(Query, Words{"-optf", (Directory + "/" + Arg.Value).str()});
    else if (Arg.Kind == Argument::Other || Arg.Kind == Argument::Preprocessor)
      append_range(Query, Arg.Spelling);
  }
  constexpr StringLiteral Input = "/dev/null";
  append_range(Query, Words{"-c", "-x", isCuda(Command, File) ? "cu" : "c++",
                            Input.str()});
  Expected<Transcript> Answer = capture(Query, "");
  if (!Answer)
    return Answer.takeError();
  Words Line = findHostLine(Answer->Errors, Input);
  if (Answer->Status != 0 || Line.empty())
    return cannot("follow", Command.Compiler,
                  Answer->Status != 0
                      ? StringRef(Answer->Errors).trim()
                      : "'--dryrun' shows no command for the host's compiler");

  CompileCommand Host = CompileCommand::parse(Line);
  erase_if(Host.Args, [](const Argument &Arg) {
    return Arg.Kind == Argument::Action || Arg.Kind == Argument::CxxSource;
  });
  // The toolkit's headers are not the user's.
  for (Argument &Arg : Host.Args)
    if (Arg.Name == "-I" && sys::fs::exists(Arg.Value + "/crt/host_defines.h"))
      Arg = {Arg.Kind, "-isystem", Arg.Value, {"-isystem", Arg.Value}};
  return Host;
}

} // namespace movenext
