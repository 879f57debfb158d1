//===- LoweredSource.cpp - The edits of a translation unit ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "LoweredSource.h"
#include "Errors.h"
#include "Lower.h"
#include "ModuleTemplates.h"
#include "Precompiled.h"
#include "Splice.h"
#include "movenext/Driver/Installation.h"
#include "movenext/Frontend/CompilerProfile.h"
#include "movenext/Frontend/Parse.h"
#include "movenext/Frontend/ParsedUnit.h"
#include "movenext/Frontend/Shield.h"
#include "movenext/Relay/Relay.h"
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
  auto HasShield = [](const IncludeDirective &Include) {
    return !Include.Shielded.empty();
  };
  BitVector Displaced = std::move(Seed);
  Displaced.resize(Graph.Inclusions.size());
  for (unsigned I = 0; I < Displaced.size(); ++I)
    if (!editsOf(I).empty() || any_of(Graph.Inclusions[I].Includes, HasShield))
      Displaced.set(I);
  if (any_of(Graph.Forced, HasShield))
    Displaced.set(0);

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
    Users[I] =
        !File.InSystemDir && !File.IsImported && !isRuntimeFile(File.RealPath);
  return Users;
}

std::vector<IncludeDirective> LoweredSource::forcedByUser() const {
  std::vector<IncludeDirective> Forced = Graph.Forced;
  erase_if(Forced, [](const IncludeDirective &Include) {
    return Include.Name == featuresHeader();
  });
  return Forced;
}

void addShields(Splice &Text, const Inclusion &File, bool LineDirectives) {
  StringRef LineEnd = Text.lineEnd();
  for (const IncludeDirective &Include : File.Includes) {
    if (Include.Shielded.empty())
      continue;
    std::string Lines =
        shield(Include.Shielded, "#include <" + Include.Name + ">", LineEnd);
    // The rest of the directive's line follows, so it has the same number.
    if (LineDirectives)
      Lines +=
          (LineEnd +
           Splice::lineDirective(Include.PresumedLine, Include.PresumedFile) +
           LineEnd)
              .str();
    Text.replace(Include.Text, std::move(Lines));
  }
}

static ParseRequest requestFor(StringRef File, const CompileCommand &Command,
                               const CompilerProfile &Compiler) {
  ParseRequest Request{File.str(), {"-include", featuresHeader()}, Compiler};
  append_range(Request.Flags, supportSearchFlags());
  for (const Argument &Arg : withPrecompiledAsText(Command).Args) {
    if (Arg.Kind == Argument::Preprocessor || Arg.Name == "-Xclang")
      append_range(Request.Flags, Words{Arg.Name, Arg.Value});
    else if (Arg.Kind == Argument::Other)
      Request.Flags.push_back(Arg.Name);
  }
  Request.SupportDir = runtimePath("");
  if (hasModules(Compiler))
    Request.FindModule = [&](StringRef Name) {
      return findModule(Name, Command, Compiler.isClang());
    };
  return Request;
}

Expected<LoweredSource> lowerSource(StringRef File,
                                    const CompileCommand &Command,
                                    const CompilerProfile &Compiler,
                                    const LoweringOptions &Options,
                                    bool OnlyIfAsync) {
  if (std::error_code Failure =
          sys::fs::access(File, sys::fs::AccessMode::Exist))
    return cannot("read", File, Failure.message());
  ParseRequest Request = requestFor(File, Command, Compiler);
  Request.OnlyIfAsync = OnlyIfAsync;
  if (Options.Kind == OutputKind::Machines)
    Request.NotedWarnings = relayedGroups();

  LoweredSource Source;
  if (!parse(Request, Source.Graph, [&](const ParsedUnit &Unit) {
        Source.IsInterface = Unit.Module.IsInterface;
        Source.OffersTemplates =
            Source.IsInterface && hasCoroutineTemplates(Unit, Source.Graph);
        if (Options.Kind != OutputKind::Standard)
          checkImportedTemplates(Unit, Source.Graph);
        if (!Request.NotedWarnings.empty())
          Source.Relayed =
              relayWarnings(Unit, Compiler, Options.LineDirectives);
        lower(Unit, Request, Options, Source);
      }))
    return make_error<AlreadyReported>();
  // A module was lowered when it was compiled.
  for (const Inclusion &Each : Source.Graph.Inclusions)
    if (Each.IsImported)
      Source.Changes.erase(Each.File);
  return Source;
}

} // namespace movenext
