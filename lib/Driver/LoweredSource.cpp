//===- LoweredSource.cpp - The edits of a translation unit ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "LoweredSource.h"
#include "Errors.h"
#include "Lower.h"
#include "movenext/Driver/Installation.h"
#include "movenext/Frontend/Parse.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace movenext {

ArrayRef<Edit> LoweredSource::editsOf(unsigned Inclusion) const {
  auto Found = Changes.find(Graph.Inclusions[Inclusion].File);
  return Found == Changes.end() ? ArrayRef<Edit>() : ArrayRef(Found->second);
}

BitVector LoweredSource::displaced(
    BitVector Seed,
    function_ref<bool(const IncludeDirective &)> MovesAlong) const {
  BitVector Displaced = std::move(Seed);
  Displaced.resize(Graph.Inclusions.size());
  for (unsigned I = 0; I < Displaced.size(); ++I)
    if (!editsOf(I).empty())
      Displaced.set(I);

  for (unsigned Before = 0; Before != Displaced.count();) {
    Before = Displaced.count();
    for (auto [I, File] : enumerate(Graph.Inclusions))
      for (const IncludeDirective &Include : File.Includes) {
        if (Displaced[Include.Target])
          Displaced.set(I);
        else if (Displaced[I] && MovesAlong(Include))
          Displaced.set(Include.Target);
      }
    for (const IncludeDirective &Include : Graph.Forced)
      if (Displaced[Include.Target])
        Displaced.set(0);
  }
  return Displaced;
}

BitVector LoweredSource::usersFiles() const {
  BitVector Users(Graph.Inclusions.size());
  for (auto [I, File] : enumerate(Graph.Inclusions))
    Users[I] = !File.InSystemDir && !isRuntimeFile(File.RealPath);
  return Users;
}

std::vector<IncludeDirective> LoweredSource::forcedByUser() const {
  std::vector<IncludeDirective> Forced = Graph.Forced;
  erase_if(Forced, [](const IncludeDirective &Include) {
    return Include.Name == featuresHeader();
  });
  return Forced;
}

Expected<LoweredSource> lowerSource(StringRef File,
                                    const CompileCommand &Command,
                                    const CompilerProfile &Compiler,
                                    const LoweringOptions &Options,
                                    bool OnlyIfAsync) {
  if (std::error_code Failure =
          sys::fs::access(File, sys::fs::AccessMode::Exist))
    return cannot("read", File, Failure.message());
  ParseRequest Request{
      File.str(), {"-include", featuresHeader()}, Compiler, OnlyIfAsync};
  append_range(Request.Flags, supportSearchFlags());
  for (const Argument &Arg : Command.Args) {
    if (Arg.Kind == Argument::Preprocessor)
      append_range(Request.Flags, Words{Arg.Name, Arg.Value});
    else if (Arg.Kind == Argument::Other)
      Request.Flags.push_back(Arg.Name);
  }

  LoweredSource Source;
  if (!parse(Request, Source.Graph, [&](const ParsedUnit &Unit) {
        lower(Unit, Request, Options, Source);
      }))
    return make_error<AlreadyReported>();
  return Source;
}

} // namespace movenext
