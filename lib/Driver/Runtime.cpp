//===- Runtime.cpp - The runtime, built for one compiler ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Runtime.h"
#include "Errors.h"
#include "Process.h"
#include "movenext/Driver/Installation.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/Object/Archive.h"
#include "llvm/Object/ArchiveWriter.h"
#include "llvm/Object/SymbolicFile.h"

using namespace llvm;

namespace movenext {
namespace {

/// Looks for a mangled name in namespace mn, with `Suffix` after its end.
bool namesRuntime(StringRef Bytes, StringRef Suffix = "") {
  for (StringRef Prefix : {"_ZN2mn", "_ZNK2mn"})
    for (StringRef Rest : drop_begin(split(Bytes, Prefix)))
      if (!Rest.starts_with("4bare") &&
          Rest.drop_until([](char C) { return !C; }).starts_with(Suffix))
        return true;
  return false;
}

/// Whether a file leaves such a name undefined. Machines and firmware define
/// all of theirs. If the kind of file is unknown, any mention counts.
bool wantsRuntime(MemoryBufferRef File) {
  LLVMContext Context;
  auto Binary = expectedToOptional(object::createBinary(File, &Context))
                    .value_or(nullptr);
  if (const auto *Archive = dyn_cast_or_null<object::Archive>(Binary.get())) {
    bool Found = false;
    Error Failure = Error::success();
    for (const object::Archive::Child &Member : Archive->children(Failure))
      if (auto Bytes = expectedToOptional(Member.getMemoryBufferRef()))
        Found = Found || wantsRuntime(*Bytes);
    return errorToBool(std::move(Failure)) || Found;
  }

  const auto *Symbols = dyn_cast_or_null<object::SymbolicFile>(Binary.get());
  if (!Symbols ||
      identify_magic(File.getBuffer()) == file_magic::elf_shared_object)
    return namesRuntime(File.getBuffer());
  // GCC's table for LTO has a name, an empty group, and 2 for "undefined".
  if (File.getBuffer().contains(".gnu.lto_.symtab"))
    return namesRuntime(File.getBuffer(), StringRef("\0\0\2", 3));
  return any_of(Symbols->symbols(), [](object::BasicSymbolRef Symbol) {
    std::string Name;
    raw_string_ostream OS(Name);
    return (expectedToOptional(Symbol.getFlags()).value_or(0) &
            object::BasicSymbolRef::SF_Undefined) &&
           !errorToBool(Symbol.printName(OS)) && namesRuntime(Name);
  });
}

bool fileWantsRuntime(const Twine &Path) {
  auto File = MemoryBuffer::getFile(Path, /*IsText=*/false,
                                    /*RequiresNullTerminator=*/false);
  return File && wantsRuntime(**File);
}

/// The flags on which the runtime and the program must agree. A link needs them
/// too. A macro such as _GLIBCXX_DEBUG, which a link may lack, is not among
/// them: the runtime's interface has no type that it changes.
Words abiFlags(const CompileCommand &Command) {
  constexpr StringLiteral Prefixes[] = {
      "-m",        "-fsanitize", "-fno-sanitize", "-fabi-",  "-fshort-",
      "-fpack-",   "-stdlib",    "-nostdinc",     "-target", "--target",
      "--sysroot", "-isysroot",  "--gcc-",        "-B",      "-specs",
      "--specs",   "-D_LIBCPP_"};
  bool HasOwnLibrary = Command.find("-nostdinc") || Command.find("-nostdinc++");
  Words Flags;
  for (const Argument &Arg : Command.Args) {
    std::string Flag = Arg.Name + Arg.Value;
    if (Arg.Name.empty())
      continue;
    if ((HasOwnLibrary && Arg.Name == "-isystem") ||
        any_of(Prefixes,
               [&](StringRef P) { return StringRef(Flag).starts_with(P); }))
      append_range(Flags, Arg.Spelling);
  }
  return Flags;
}

/// What the runtime's debug information calls its sources: their own paths,
/// unless the user's flags rename those.
Words sourcePathFlags(const CompileCommand &Command) {
  std::string Root = runtimePath("");
  Words Flags = {"-fdebug-prefix-map=" + Root + "=" + Root};
  for (const Argument &Arg : Command.Args) {
    std::string Flag = Arg.Name + Arg.Value;
    StringRef Map = Flag;
    if ((Map.consume_front("-ffile-prefix-map=") ||
         Map.consume_front("-fdebug-prefix-map=")) &&
        StringRef(Root).starts_with(Map.split('=').first))
      Flags.push_back(("-fdebug-prefix-map=" + Map).str());
  }
  return Flags;
}

/// Changes with the compiler, the flags and the runtime's text.
Expected<std::string> cacheKey(const Words &Compile) {
  Expected<Transcript> Version = capture({Compile.front(), "-v"}, "");
  if (!Version)
    return Version.takeError();
  Words Parts = Compile;
  Parts.push_back(Version->Errors);
  for (const std::string &Path : filesUnder(runtimePath("")))
    if (Error E = readFile(Path).moveInto(Parts.emplace_back()))
      return E;
  return fingerprint(Parts);
}

std::string checksumPath(StringRef Archive) { return (Archive + ".sum").str(); }

/// False if the archive is missing, or is not what was written.
bool isIntact(StringRef Archive) {
  auto Text = expectedToOptional(readFile(Archive));
  auto Checksum = expectedToOptional(readFile(checksumPath(Archive)));
  return Text && Checksum == fingerprint({*Text});
}

Error build(const Words &Compile, StringRef Archive) {
  Expected<ScratchDir> Dir = ScratchDir::create();
  if (!Dir)
    return Dir.takeError();
  // As one file, the sources compile in a third of the time.
  std::string Object = Dir->file("runtime.o");
  auto Command = CompileCommand::parse(Compile);
  Command.prepend(supportSearchFlags());
  // The archive must not depend on which link happened to build it.
  Command.prepend({"-fdebug-prefix-map=" + absolutePath(".") + "=."});
  for (const std::string &Source : runtimeSources())
    Command.append({"-include", Source});
  Command.append({"-c", "-x", "c++", "/dev/null", "-o", Object});
  Expected<int> Status = run(Command);
  if (!Status)
    return Status.takeError();
  if (*Status != 0)
    return createStringError("cannot compile the runtime, which needs C++17, "
                             "threads and exceptions; --no-runtime omits it");

  auto Member = NewArchiveMember::getFile(Object, /*Deterministic=*/true);
  if (!Member)
    return Member.takeError();
  Member->MemberName = "runtime.o";
  auto Bytes = writeArchiveToBuffer(*Member, SymtabWritingMode::NormalSymtab,
                                    object::Archive::K_GNU,
                                    /*Deterministic=*/true, /*Thin=*/false);
  if (!Bytes)
    return Bytes.takeError();
  std::string Text = (*Bytes)->getBuffer().str();
  if (Error E = writeFile(Archive, Text))
    return E;
  return writeFile(checksumPath(Archive), fingerprint({Text}));
}

/// Parallel links wait here for the first to finish.
Error buildOnce(const Words &Compile, const std::string &Archive) {
  std::error_code Failure;
  raw_fd_ostream LockFile(Archive + ".lock", Failure);
  if (Failure)
    return cannot("write", Archive + ".lock", Failure.message());
  Expected<sys::fs::FileLocker> Lock = LockFile.lock();
  if (!Lock)
    return Lock.takeError();
  return isIntact(Archive) ? Error::success() : build(Compile, Archive);
}

} // namespace

bool needsRuntime(StringRef RealPath) {
  return RealPath.consume_front(runtimePath("include/mn/")) &&
         !RealPath.contains('/') &&
         !is_contained({"bare.h", "keywords.h", "lowered.h", "machine.h"},
                       RealPath);
}

bool linksRuntimeUser(const CompileCommand &Link) {
  auto InLibrary = [&](StringRef Name) {
    std::string File =
        Name.consume_front(":") ? Name.str() : ("lib" + Name + ".a").str();
    return any_of(Link.Args, [&](const Argument &Dir) {
      return Dir.Name == "-L" && fileWantsRuntime(Dir.Value + "/" + File);
    });
  };
  return any_of(Link.Args, [&](const Argument &Arg) {
    if (Arg.Name == "-Wl,")
      return any_of(split(Arg.Value, ','), [](StringRef Word) {
        return Word.ends_with(".a") && fileWantsRuntime(Word);
      });
    return Arg.Name == "-l" ? InLibrary(Arg.Value)
                            : Arg.Kind == Argument::OtherInput &&
                                  fileWantsRuntime(Arg.Value);
  });
}

Expected<RuntimeArchive> runtimeFor(const CompileCommand &Command) {
  Words Compile = {Command.Compiler, "-std=c++17",         "-O2", "-w", "-fPIC",
                   "-pthread",       "-ffunction-sections"};
  if (Command.hasDebugInfo()) {
    Compile.emplace_back("-g");
    append_range(Compile, sourcePathFlags(Command));
  }
  append_range(Compile, abiFlags(Command));
  Expected<std::string> Key = cacheKey(Compile);
  if (!Key)
    return Key.takeError();

  RuntimeArchive Runtime;
  if (std::optional<std::string> Cache = cacheDir("runtime")) {
    Runtime.Path = *Cache + "/" + *Key + ".a";
  } else {
    if (Error E = ScratchDir::create().moveInto(Runtime.Owner))
      return E;
    Runtime.Path = Runtime.Owner->file("runtime.a");
  }
  if (!isIntact(Runtime.Path))
    if (Error E = buildOnce(Compile, Runtime.Path))
      return E;
  return Runtime;
}

} // namespace movenext
