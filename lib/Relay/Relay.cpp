//===- Relay.cpp - The compiler's own warnings ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

// No table says which flags switch a warning on. The user's compiler is shown a
// sample of the mistake, under the user's flags and pragmas, and we say what it
// says. That costs nothing unless Clang has found a mistake.

#include "movenext/Relay/Relay.h"
#include "Mistakes.h"
#include "Unseen.h"
#include "movenext/Analysis/Discover.h"
#include "movenext/Analysis/Tokens.h"
#include "movenext/Frontend/CompilerProfile.h"
#include "movenext/Frontend/ParsedUnit.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringExtras.h"
#include <set>

using namespace clang;

namespace movenext {
namespace {

/// What the compiler said of a sample.
struct Verdict {
  bool IsError;
  /// As it printed them: `-Werror=shadow`, or `-Werror,-Wshadow`.
  std::string Flags;

  std::string warning() const {
    StringRef Name = StringRef(Flags).substr(StringRef(Flags).rfind("-W") + 2);
    Name.consume_front("error=");
    return ("-W" + Name.rtrim('=')).str();
  }
};

std::optional<Verdict> findVerdict(StringRef Log, StringRef Flag) {
  for (StringRef Line : llvm::split(Log, '\n')) {
    StringRef Flags = Line.rsplit(" [").second;
    if (Flags.consume_back("]") && Flags.starts_with("-W") &&
        Flags.contains(Flag))
      return Verdict{Line.contains(" error: "), Flags.str()};
  }
  return std::nullopt;
}

bool returnsValue(const FunctionDecl &Coroutine) {
  const VarDecl *Promise = coroutineBody(Coroutine).getPromiseDecl();
  const CXXRecordDecl *Class = Promise->getType()->getAsCXXRecordDecl();
  return Class && Class->hasMemberName(
                      &Coroutine.getASTContext().Idents.get("return_value"));
}

class Relay {
public:
  Relay(const ParsedUnit &Unit, const CompilerProfile &Compiler)
      : Unit(Unit), SM(Unit.Context.getSourceManager()), Compiler(Compiler),
        IsGCC(!Compiler.isClang()), Stream(Unit),
        Coroutines(discoverCoroutines(Unit.Context)) {
    llvm::sort(Coroutines, [&](const auto &A, const auto &B) {
      return isBefore(bodyOf(A).getBegin(), bodyOf(B).getBegin());
    });
    const WrittenCoroutine *Previous = nullptr;
    for (const WrittenCoroutine &Each : Coroutines) {
      const WrittenCoroutine *Around =
          reaching(bodyOf(Each).getBegin(), Previous);
      Outer[Previous = &Each] = Around;
    }
  }

  std::vector<std::string> run(bool LineDirectives) && {
    std::vector<NotedWarning> Found = Unit.Warnings;
    for (const WrittenCoroutine &Each : Coroutines)
      addUnseen(Each, Stream, Found);
    llvm::erase_if(Found, [](const NotedWarning &Each) {
      return Each.Messages[0].Loc.isInvalid();
    });
    llvm::stable_sort(Found, [&](const auto &A, const auto &B) {
      return isBefore(A.Messages[0].Loc, B.Messages[0].Loc);
    });
    for (const NotedWarning &Each : Found) {
      const Mistake *Kind = llvm::find_if(mistakes(), [&](const Mistake &M) {
        return M.Group == Each.Group &&
               StringRef(Each.Messages[0].Text).contains(M.Phrase);
      });
      if (Kind == mistakes().end() || (IsGCC && Kind->GCCFlag.empty()) ||
          isNamedInClause(Each))
        continue;
      if (const WrittenCoroutine *In = coroutineOf(Each)) {
        // The respelling of `main` or of an async void puts a call at the
        // brace.
        if (Each.Messages[0].Loc != bodyOf(*In).getBegin() &&
            (!IsGCC || wouldGCCSee(Each, *In)))
          consider(Each, *Kind, In);
      } else if (IsGCC && LineDirectives && !Coroutines.empty() &&
                 Each.Group == "misleading-indentation") {
        // GCC stops looking at indentation once it has seen a `#line`.
        consider(Each, *Kind, nullptr);
      }
    }
    return {Reported.begin(), Reported.end()};
  }

private:
  static SourceRange bodyOf(const WrittenCoroutine &Coroutine) {
    return writtenBody(*Coroutine.Pattern)->getSourceRange();
  }

  bool isBefore(SourceLocation A, SourceLocation B) const {
    return SM.isBeforeInTranslationUnit(SM.getExpansionLoc(A),
                                        SM.getExpansionLoc(B));
  }

  /// The innermost coroutine that has the warning in its body, or whose
  /// parameter is unused.
  const WrittenCoroutine *coroutineOf(const NotedWarning &Warning) const {
    SourceLocation Loc = Warning.Messages[0].Loc;
    if (const auto *Parameter = dyn_cast_or_null<ParmVarDecl>(Warning.Subject);
        Parameter && Warning.Group.starts_with("unused"))
      if (const Stmt *Body = cast<Decl>(Parameter->getDeclContext())->getBody())
        Loc = Body->getBeginLoc();
    auto After = llvm::partition_point(Coroutines, [&](const auto &Each) {
      return !isBefore(Loc, bodyOf(Each).getBegin());
    });
    return After == Coroutines.begin() ? nullptr : reaching(Loc, &After[-1]);
  }

  /// Of `Start` and the coroutines around it, the first that does not end
  /// before `Loc`.
  const WrittenCoroutine *reaching(SourceLocation Loc,
                                   const WrittenCoroutine *Start) const {
    while (Start && isBefore(bodyOf(*Start).getEnd(), Loc))
      Start = Outer.lookup(Start);
    return Start;
  }

  /// The parse does not read OpenMP's clauses, which may use a variable.
  bool isNamedInClause(const NotedWarning &Warning) const {
    const auto *Variable = dyn_cast_or_null<VarDecl>(Warning.Subject);
    return Variable && Variable->getIdentifier() &&
           !Warning.Group.starts_with("shadow") &&
           llvm::any_of(Unit.Pragmas, [&](const Pragma &Each) {
             SmallVector<StringRef> Words;
             llvm::SplitString(Each.Text, Words, " \t\n()[],:;.+-*/%<>=!&|^?");
             return !Words.empty() &&
                    (Words[0] == "omp" || Words[0] == "acc") &&
                    llvm::is_contained(Words, Variable->getName());
           });
  }

  /// GCC lets pass some things that Clang does not.
  bool wouldGCCSee(const NotedWarning &Warning,
                   const WrittenCoroutine &In) const {
    if (In.Instantiations.empty() && !Warning.Group.starts_with("shadow"))
      return false;
    if (const auto *Variable = dyn_cast_or_null<VarDecl>(Warning.Subject);
        Variable && Warning.Group.starts_with("unused") &&
        Warning.Group != "unused-parameter")
      return !Variable->isCXXCondDecl() &&
             (Variable->getType()->isReferenceType() ||
              Variable->getType().isTrivialType(Unit.Context));
    if (Warning.Group.starts_with("shadow"))
      return !isCapture(Warning.Messages[0].Loc);
    if (Warning.Group == "return-type") {
      const FunctionDecl &Function = *In.Instantiations.front();
      return Warning.Messages[0].Loc != bodyOf(In).getEnd() ||
             returnsValue(Function);
    }
    return Warning.Group != "implicit-fallthrough" || !leavesAtOnce(Warning);
  }

  /// Whether the name at `Loc` is declared in the brackets of a lambda.
  bool isCapture(SourceLocation Loc) const {
    unsigned At = Stream.at(Loc);
    if (At == Tokens::None ||
        !Stream[At + 1].isOneOf(tok::equal, tok::l_brace, tok::l_paren))
      return false;
    for (int Depth = 0; At-- > 0;) {
      Depth += Stream[At].isOneOf(tok::r_paren, tok::r_square, tok::r_brace);
      Depth -= Stream[At].isOneOf(tok::l_paren, tok::l_square, tok::l_brace);
      if (Depth < 0 || (Depth == 0 && Stream.is(At, tok::semi)))
        return Stream.is(At, tok::l_square);
    }
    return false;
  }

  /// Whether the labels that control falls into are followed by a jump, or by
  /// the end of the block.
  bool leavesAtOnce(const NotedWarning &Warning) const {
    unsigned At = Stream.at(Warning.Messages[0].Loc);
    if (At == Tokens::None)
      return true;
    while (Stream[At].isOneOf(tok::kw_case, tok::kw_default, tok::l_brace,
                              tok::semi)) {
      if (Stream[At].isOneOf(tok::kw_case, tok::kw_default))
        while (!Stream.is(At, tok::colon))
          ++At;
      ++At;
    }
    return Stream[At].isOneOf(tok::kw_break, tok::kw_continue, tok::kw_goto,
                              tok::r_brace) ||
           (Stream[At].isOneOf(tok::kw_return, tok::kw_co_return) &&
            Stream.is(At + 1, tok::semi));
  }

  /// Whether each use of a variable is a plain assignment.
  bool isOnlyAssigned(const NamedDecl &Variable,
                      const WrittenCoroutine &In) const {
    TokenRange Body = Stream.of(bodyOf(In));
    for (unsigned At = Body.Begin; At < Body.End; ++At)
      if (Stream.word(At) == Variable.getName() &&
          Stream.location(At) != Variable.getLocation() &&
          !Stream.is(At + 1, tok::equal))
        return false;
    return true;
  }

  /// What stands between the token at `Loc` and the one before it, without
  /// directives or the macros that vanished.
  std::string commentsBefore(SourceLocation Loc) const {
    unsigned At = Stream.at(Loc);
    if (At == Tokens::None || Loc.isMacroID())
      return "";
    auto [File, End] = SM.getDecomposedLoc(Loc);
    auto [Other, Begin] = SM.getDecomposedExpansionLoc(Stream.location(At - 1));
    StringRef Between =
        SM.getBufferData(File).slice(File == Other ? Begin : End, End);
    Between =
        Between.substr(std::min(Between.rfind("/*"), Between.rfind("//")));
    return Between.starts_with("//")
               ? Between.split('\n').first.rtrim("\\\r").str() + "\n"
           : Between.contains("*/") ? Between.split("*/").first.str() + "*/"
                                    : "";
  }

  std::string sampleOf(const NotedWarning &Warning, const Mistake &Kind,
                       const WrittenCoroutine *In) const {
    auto Fill = [&](StringRef Blank, const Twine &Text) {
      auto [Before, After] = Kind.Sample.split(Blank);
      return (Before + Text + After).str();
    };
    if (Kind.Sample.contains("ASSIGN"))
      return Fill("ASSIGN",
                  Warning.Subject && isOnlyAssigned(*Warning.Subject, *In)
                      ? "="
                      : "+=");
    if (Kind.Sample.contains("COMMENT"))
      return Fill("COMMENT", commentsBefore(Warning.Messages[0].Loc));
    if (Kind.Sample.contains("TYPE"))
      return Fill("TYPE",
                  hasTypeOfShadowed(Warning, *In) ? "int" : "struct {}");
    return Kind.Sample.str();
  }

  /// For `-Wshadow=compatible-local`. The note is at the hidden declaration.
  bool hasTypeOfShadowed(const NotedWarning &Warning,
                         const WrittenCoroutine &In) const {
    auto TypeAt = [&](SourceLocation Loc) {
      for (const DeclContext *Scope = In.Pattern; Scope->isFunctionOrMethod();
           Scope = Scope->getParent())
        for (const Decl *Each : Scope->decls())
          if (isa<VarDecl>(Each) && Each->getLocation() == Loc)
            return cast<VarDecl>(Each)->getType().getCanonicalType();
      return QualType();
    };
    QualType Type = TypeAt(Warning.Messages.front().Loc);
    return !Type.isNull() && Type == TypeAt(Warning.Messages.back().Loc);
  }

  /// The `#pragma GCC diagnostic` lines that are in force at `Loc`.
  std::string pragmasAt(SourceLocation Loc) const {
    std::vector<std::string> Levels(1);
    auto End = llvm::partition_point(Unit.Pragmas, [&](const Pragma &Each) {
      return isBefore(Each.Loc, Loc);
    });
    for (const Pragma &Each : llvm::make_range(Unit.Pragmas.begin(), End)) {
      auto [Owner, Rest] = llvm::getToken(Each.Text);
      auto [Kind, Operands] = llvm::getToken(Rest);
      StringRef Action = llvm::getToken(Operands).first;
      if (Kind != "diagnostic" || (IsGCC && Owner != "GCC"))
        continue;
      if (Action == "push")
        Levels.emplace_back();
      else if (Action != "pop")
        Levels.back() +=
            "#pragma " + StringRef(Each.Text).split('/').first.str() + "\n";
      else if (Levels.size() > 1)
        Levels.pop_back();
    }
    return llvm::join(Levels, "");
  }

  /// Where GCC puts the warning, if that is not where Clang does.
  SourceLocation placeOf(const NotedWarning &Warning) const {
    SourceLocation Loc = Warning.Messages[0].Loc;
    if (!IsGCC)
      return Loc;
    if (Warning.Group == "implicit-fallthrough")
      return Stream.location(Stream.at(Loc) - 1);
    if (Warning.Messages.size() > 1 &&
        (Warning.Group == "sometimes-uninitialized" ||
         Warning.Group == "misleading-indentation"))
      return Warning.Messages[1].Loc;
    return Loc;
  }

  void consider(const NotedWarning &Warning, const Mistake &Kind,
                const WrittenCoroutine *In) {
    SourceLocation Loc = placeOf(Warning);
    std::string Sample = pragmasAt(Loc) + sampleOf(Warning, Kind, In) + "\n";
    auto [Log, IsNew] = Logs.try_emplace(Sample);
    if (IsNew)
      Log->second = Compiler.Diagnose(Sample);
    std::optional<Verdict> Said =
        findVerdict(Log->second, IsGCC ? Kind.GCCFlag : Kind.Group);
    // A template may have it in each instantiation.
    if (!Said || !Seen.emplace(Loc, Warning.Group).second)
      return;
    Reported.insert(Said->warning());

    DiagnosticsEngine &Diags = Unit.Context.getDiagnostics();
    auto Say = [&](DiagnosticsEngine::Level Level, SourceLocation At,
                   const std::string &Text) {
      Diags.Report(At, Diags.getCustomDiagID(Level, "%0")) << Text;
    };
    const NotedWarning::Message &First = Warning.Messages.front();
    Say(Said->IsError ? DiagnosticsEngine::Error : DiagnosticsEngine::Warning,
        Loc, First.Text + " [" + Said->Flags + "]");
    for (const NotedWarning::Message &Note : llvm::drop_begin(Warning.Messages))
      if (Note.Loc != Loc && StringRef(Note.Text).ends_with(" here"))
        Say(DiagnosticsEngine::Note, Note.Loc, Note.Text);
  }

  const ParsedUnit &Unit;
  const SourceManager &SM;
  const CompilerProfile &Compiler;
  bool IsGCC;
  Tokens Stream;
  /// In the order in which they begin.
  std::vector<WrittenCoroutine> Coroutines;
  llvm::DenseMap<const WrittenCoroutine *, const WrittenCoroutine *> Outer;
  /// What the compiler said of each sample.
  llvm::StringMap<std::string> Logs;
  std::set<std::pair<SourceLocation, StringRef>> Seen;
  std::set<std::string> Reported;
};

} // namespace

std::vector<std::string> relayedGroups() {
  std::vector<std::string> Groups;
  for (const Mistake &Each : mistakes())
    if (!llvm::is_contained(Groups, Each.Group))
      Groups.push_back(Each.Group.str());
  return Groups;
}

std::vector<std::string> relayWarnings(const ParsedUnit &Unit,
                                       const CompilerProfile &Compiler,
                                       bool LineDirectives) {
  return Relay(Unit, Compiler).run(LineDirectives);
}

} // namespace movenext
