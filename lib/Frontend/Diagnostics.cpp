//===- Diagnostics.cpp - Errors in the user's own terms -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Diagnostics.h"
#include "Cuda.h"
#include "ForeignCode.h"
#include "movenext/Frontend/ParsedUnit.h"
#include "movenext/Frontend/Values.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace movenext {
namespace {

constexpr unsigned ErrorsShown = 20;

/// In the order of the choices of err_coroutine_invalid_func_context.
constexpr const char *CannotBeAsync[] = {
    "a constructor cannot be async; write a static async function that "
    "returns the object",
    "a destructor cannot be async; write an async 'close()' and await it "
    "before the object ends",
    "'main' cannot be a standard coroutine; write 'MN_ASYNC int main()'",
    "a constexpr function cannot be async; remove 'constexpr'",
    "an async function cannot deduce its return type; write one, such as "
    "'mn::Task<>'",
    "a function with C-style '...' cannot be async; use a parameter pack",
    "a consteval function cannot be async; remove 'consteval'"};

/// Finds a better message for one diagnostic.
class Rewording {
public:
  Rewording(const Diagnostic &Info, StringRef Message, const Preprocessor &PP)
      : Info(Info), Message(Message) {
    SourceLocation Loc = Info.getLocation();
    SmallString<32> Buffer;
    if (Loc.isValid())
      Written =
          PP.getSpelling(PP.getSourceManager().getSpellingLoc(Loc), Buffer);
  }

  /// A message of our own, for the mistakes that are particular to async code.
  std::optional<std::string> replacement() const {
    switch (Info.getID()) {
    case diag::err_coroutine_invalid_func_context:
      return invalidFunction();
    case diag::err_implied_std_coroutine_traits_promise_type_not_found:
      return noPromise();
    case diag::err_undeclared_var_use:
    case diag::err_undeclared_var_use_suggest:
    case diag::err_undeclared_use:
      if (Written == "await" || Written == "yield")
        return "'" + Written +
               "' outside an async function; mark the enclosing function or "
               "lambda MN_ASYNC";
      return std::nullopt;
    case diag::err_typecheck_member_reference_struct_union:
      if (Written == "await" || Written == "co_await")
        return notAwaitable(Message.split("type ").second.split(" is").first);
      return std::nullopt;
    case diag::err_no_member:
    case diag::err_no_member_suggest:
      return missingMember();
    case diag::err_coroutine_within_handler:
      return "'" + Written +
             "' cannot be used in a handler; mark the function MN_ASYNC, "
             "which allows it";
    default:
      return std::nullopt;
    }
  }

  /// Clang's message, with the keyword that the user wrote.
  std::string respelled() const {
    std::string Text = Message.str();
    if (Written != "await" && Written != "yield" && Written != "return")
      return Text;
    std::string Standard = "'co_" + Written + "'";
    if (size_t At = Text.find(Standard); At != std::string::npos)
      Text.replace(At, Standard.size(), "'" + Written + "'");
    return Text;
  }

private:
  std::optional<std::string> invalidFunction() const {
    uint64_t Choice = Info.getArgKind(0) == DiagnosticsEngine::ak_sint
                          ? Info.getArgSInt(0)
                          : Info.getArgUInt(0);
    if (Choice < std::size(CannotBeAsync))
      return CannotBeAsync[Choice];
    return std::nullopt;
  }

  std::optional<std::string> noPromise() const {
    if (Info.getArgKind(0) != DiagnosticsEngine::ak_nameddecl)
      return std::nullopt;
    const auto *Traits = dyn_cast<ClassTemplateSpecializationDecl>(
        // NOLINTNEXTLINE(performance-no-int-to-ptr): how Clang stores it.
        reinterpret_cast<const NamedDecl *>(Info.getRawArg(0)));
    if (!Traits)
      return std::nullopt;
    std::string Result = Traits->getTemplateArgs()[0].getAsType().getAsString(
        Traits->getASTContext().getPrintingPolicy());
    if (isPartOfValue(
            Traits->getTemplateArgs()[0].getAsType()->getAsCXXRecordDecl()))
      return "an async function cannot return '" + Result +
             "'; return an mn::Machine, and call it from a plain function "
             "that returns this type";
    return "an async function cannot return '" + Result +
           "', which has no promise_type; return 'mn::Task<" + Result +
           ">' or another coroutine type";
  }

  static std::string notAwaitable(StringRef Type) {
    return "cannot await a value of type " + Type.str() +
           "; await a task, or an object with await_ready, await_suspend and "
           "await_resume";
  }

  std::optional<std::string> missingMember() const {
    auto [Member, Class] =
        Message.split("named '").second.split(';').first.split("' in ");
    // The user may have called one of these by name.
    if (Written == Member)
      return std::nullopt;
    if (Member == "await_ready")
      return notAwaitable(Class);
    std::string Cause = ": " + Class.str() + " has no " + Member.str();
    if (Member == "yield_value")
      return "this function cannot yield" + Cause +
             "; return a generator, such as 'mn::Generator<T>'";
    if (Member == "return_value")
      return "this function cannot return a value" + Cause +
             "; drop the value, or return a task of its type (if the value is "
             "a task, await it)";
    if (Member == "return_void")
      return "this function must return a value" + Cause;
    return std::nullopt;
  }

  const Diagnostic &Info;
  StringRef Message;
  /// The token at the caret, as it stands in the file.
  std::string Written;
};

} // namespace

HeldDiagnostics::HeldDiagnostics(Preprocessor &PP, const ForeignCode &Foreign,
                                 std::vector<NotedWarning> &Noted)
    : PP(PP), Printer(PP.getDiagnostics().takeClient()), Foreign(Foreign),
      Noted(Noted) {
  PP.getDiagnostics().setClient(this, /*ShouldOwnClient=*/false);
}

HeldDiagnostics::~HeldDiagnostics() {
  DiagnosticsEngine &Diags = PP.getDiagnostics();
  Diags.setClient(Printer.release());
  unsigned Errors = 0;
  for (const Entry &E : Held) {
    Errors += E.Diagnostic.getLevel() >= DiagnosticsEngine::Error;
    if (Errors > ErrorsShown)
      break;
    Diags.Report(E.Diagnostic);
  }
}

std::vector<StoredDiagnostic> HeldDiagnostics::all() const {
  std::vector<StoredDiagnostic> All;
  All.reserve(Held.size());
  for (const Entry &E : Held)
    All.push_back(E.Diagnostic);
  return All;
}

void HeldDiagnostics::noteWarning(const Diagnostic &Info, bool IsNote) {
  if (!IsNote) {
    NotedWarning &New = Noted.emplace_back();
    New.Group = PP.getDiagnostics().getDiagnosticIDs()->getWarningOptionForDiag(
        Info.getID());
    for (unsigned I = 0; I < Info.getNumArgs() && !New.Subject; ++I)
      if (Info.getArgKind(I) == DiagnosticsEngine::ak_nameddecl)
        // NOLINTNEXTLINE(performance-no-int-to-ptr): how Clang stores it.
        New.Subject = reinterpret_cast<const NamedDecl *>(Info.getRawArg(I));
  }
  SmallString<128> Text;
  Info.FormatDiagnostic(Text);
  Noted.back().Messages.push_back({Info.getLocation(), Text.str().str()});
}

/// Whatever else fails in such a function may follow from the guess.
void HeldDiagnostics::forgiveGuesses() {
  llvm::DenseSet<const FunctionDecl *> Excused;
  for (const Entry &E : Held)
    if (E.Asking && E.MayBeGuess)
      Excused.insert(E.Asking);
  // Clang leaves out of a later coroutine the statements that use a failed one.
  for (const Entry &E : Held)
    if (E.Diagnostic.getLevel() != DiagnosticsEngine::Note &&
        Excused.contains(E.Asking) &&
        Foreign.hasCoroutine(*E.Asking, E.Diagnostic.getLocation()))
      Excused.erase(E.Asking);
  if (!Excused.empty())
    Foreign.leaveGuesses();
  llvm::erase_if(Held,
                 [&](const Entry &E) { return Excused.contains(E.Asking); });

  if (auto Guess = llvm::find_if(Held, std::mem_fn(&Entry::MayBeGuess));
      Guess != Held.end())
    Held.push_back(
        {{DiagnosticsEngine::Note,
          Guess->Diagnostic.getID(),
          "if this asks for the size or the traits of a machine, which only "
          "your compiler knows, move it into a plain function whose return "
          "type is not 'auto'",
          Guess->Diagnostic.getLocation(),
          {},
          {}},
         nullptr,
         nullptr});
}

void HeldDiagnostics::forgiveForeignCode() {
  if (PP.getDiagnostics().hasFatalErrorOccurred())
    return;
  llvm::erase_if(Held, [&](const Entry &E) {
    return E.Confined && !Foreign.hasCoroutine(*E.Confined);
  });
  forgiveGuesses();
  if (Held.empty() && PP.getDiagnostics().hasErrorOccurred())
    PP.getDiagnostics().Reset(/*soft=*/true);
}

void HeldDiagnostics::HandleDiagnostic(DiagnosticsEngine::Level Level,
                                       const Diagnostic &Info) {
  bool IsNote = Level == DiagnosticsEngine::Note;
  if (!IsNote)
    InWarning = Level == DiagnosticsEngine::Warning &&
                Info.getID() < diag::DIAG_UPPER_LIMIT;
  if (InWarning)
    return noteWarning(Info, IsNote);
  // A machine may take the address of a label, as GCC's coroutines may.
  if (Info.getID() == diag::err_coro_invalid_addr_of_label ||
      isCudaRedeclaration(Info) ||
      (Level == DiagnosticsEngine::Fatal && Foreign.hasStopped())) {
    DropNotes = true;
    return;
  }
  if (IsNote && DropNotes)
    return;
  StoredDiagnostic Original(Level, Info);
  Rewording Words(Info, Original.getMessage(), PP);
  std::optional<std::string> Ours = Words.replacement();
  // Such a note would point at the name that Clang took `await` to be a typo
  // of.
  DropNotes = Ours && Info.getNumFixItHints() > 0;
  const FunctionDecl *Confined =
      IsNote && !Held.empty() ? Held.back().Confined : Foreign.confine(Info);
  const FunctionDecl *Asking =
      IsNote && !Held.empty() ? Held.back().Asking : Foreign.confineGuess(Info);
  Held.push_back({{Level, Info.getID(), Ours ? *Ours : Words.respelled(),
                   Original.getLocation(), Original.getRanges(),
                   Ours ? ArrayRef<FixItHint>() : Original.getFixIts()},
                  Confined,
                  Asking,
                  Foreign.mayComeFromGuess(Info)});
  if (Level != DiagnosticsEngine::Error || Confined || Asking)
    return;
  Foreign.stopIfAstray(Info);
  HasBrokenLibrary |=
      Info.getLocation().isValid() &&
      PP.getSourceManager().isInSystemHeader(Info.getLocation());
}

} // namespace movenext
