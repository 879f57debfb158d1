//===- Process.cpp - Running other programs -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Process.h"
#include "Errors.h"
#include "Files.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Signals.h"
#include <atomic>
#include <csignal>
#include <unistd.h>

using namespace llvm;

namespace movenext {
namespace {

std::atomic<pid_t> Running;
std::atomic<bool> Interrupted;

void interrupt() {
  Interrupted = true;
  if (pid_t Program = Running)
    kill(Program, SIGTERM);
}

Expected<int> execute(ArrayRef<std::string> Line,
                      std::optional<ArrayRef<StringRef>> Environment,
                      ArrayRef<std::optional<StringRef>> Streams) {
  Expected<std::string> Program = findProgram(Line.front());
  if (!Program)
    return Program.takeError();
  std::vector<StringRef> Args(Line.begin(), Line.end());
  std::string Cause;
  // If we are told to stop, stop the program, and clean up on the way out. That
  // can happen before we have learnt its id.
  sys::SetInterruptFunction(interrupt);
  sys::ProcessInfo Process = sys::ExecuteNoWait(
      *Program, Args, Environment, Streams, /*MemoryLimit=*/0, &Cause);
  int Status = -1;
  if (Process.Pid != sys::ProcessInfo::InvalidPid) {
    Running = Process.Pid;
    if (Interrupted)
      interrupt();
    Status = sys::Wait(Process, std::nullopt, &Cause).ReturnCode;
    Running = 0;
  }
  sys::SetInterruptFunction(nullptr);
  if (Interrupted)
    return createStringError("interrupted");
  if (Status == -2)
    return createStringError("'" + Line.front() + "' was stopped: " + Cause);
  if (Status < 0)
    return cannot("run", Line.front(), Cause);
  return Status;
}

} // namespace

Expected<std::string> findProgram(StringRef Name) {
  if (!Name.empty())
    if (ErrorOr<std::string> Path = sys::findProgramByName(Name))
      if (sys::fs::can_execute(*Path))
        return *Path;
  return cannot("run", Name, "no such program");
}

Expected<int> run(const CompileCommand &Command) {
  Words Line = Command.line();
  if (sys::commandLineFitsWithinSystemLimits(
          Line.front(), std::vector<StringRef>(Line.begin(), Line.end())))
    return execute(Line, std::nullopt, {});

  size_t Programs = Command.Wrappers.size() + 1;
  std::string Text;
  raw_string_ostream OS(Text);
  for (const std::string &Word : drop_begin(Line, Programs)) {
    sys::printArg(OS, Word, /*Quote=*/true);
    OS << '\n';
  }
  Expected<ScratchDir> Dir = ScratchDir::create();
  if (!Dir)
    return Dir.takeError();
  std::string ResponseFile = Dir->file("arguments");
  if (Error E = writeFile(ResponseFile, Text))
    return E;
  Line.resize(Programs);
  Line.push_back("@" + ResponseFile);
  return execute(Line, std::nullopt, {});
}

Expected<Transcript> capture(ArrayRef<std::string> Line, StringRef Input) {
  Expected<ScratchDir> Dir = ScratchDir::create();
  if (!Dir)
    return Dir.takeError();
  std::string In = Dir->file("in");
  std::string Out = Dir->file("out");
  std::string Err = Dir->file("err");
  if (Error E = writeFile(In, Input))
    return E;

  std::vector<StringRef> Environment = {"LC_ALL=C"};
  for (char **Entry = environ; *Entry; ++Entry)
    if (!is_contained(
            {"LC_ALL", "CPATH", "DEPENDENCIES_OUTPUT", "SUNPRO_DEPENDENCIES"},
            StringRef(*Entry).split('=').first))
      Environment.emplace_back(*Entry);

  Transcript Result;
  if (Error E =
          execute(Line, Environment, {In, Out, Err}).moveInto(Result.Status))
    return E;
  if (Error E = readFile(Out).moveInto(Result.Output))
    return E;
  if (Error E = readFile(Err).moveInto(Result.Errors))
    return E;
  return Result;
}

} // namespace movenext
