//===- Describe.cpp - From the model to the reports -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "movenext/Report/Describe.h"
#include "Excerpts.h"
#include "Flow.h"
#include "movenext/Frontend/ParsedUnit.h"
#include "movenext/Plan/Plan.h"
#include "movenext/Plan/Print.h"
#include "movenext/Walk/Walk.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace movenext {

/// The function's name, or a lambda's `[`.
static SourceLocation locationOf(const FunctionDecl &F) {
  return isLambdaCallOperator(&F) ? cast<Decl>(F.getParent())->getLocation()
                                  : F.getLocation();
}

/// `ns::Class::function`, without template arguments. A lambda has the name of
/// the variable that it is given to, or else "lambda".
static std::string nameOf(const FunctionDecl &F, const Tokens &Stream) {
  std::string Name;
  for (const DeclContext *Scope = &F; Scope; Scope = Scope->getParent()) {
    const auto *Named = dyn_cast<NamedDecl>(Scope);
    std::string Part = Named ? Named->getNameAsString() : "";
    if (isLambdaCallOperator(Scope)) {
      unsigned Open = Stream.at(locationOf(*cast<FunctionDecl>(Scope)));
      const auto *Host =
          dyn_cast<FunctionDecl>(Scope->getParent()->getParent());
      if (Host && coroutineOf(*Host) == Scope)
        continue;
      Part = Stream.is(Open - 1, tok::equal) &&
                     Stream.is(Open - 2, tok::identifier)
                 ? Stream.word(Open - 2)
                 : "lambda";
    }
    if (!Part.empty() && !Scope->isInlineNamespace())
      Name.insert(0, Name.empty() ? Part : Part + "::");
  }
  return Name;
}

/// Whether the await at each place suspends, where all instantiations agree.
/// The await before the body has no place.
using Habits = llvm::DenseMap<SourceLocation, std::optional<bool>>;

static Habits habitsOf(const Coroutine &Planned) {
  Habits Found;
  auto Add = [&](SourceLocation Loc, std::optional<bool> Suspends) {
    if (auto Known = Found.try_emplace(Loc, Suspends).first;
        Known->second != Suspends)
      Known->second.reset();
  };
  const FunctionDecl *Pattern = coroutineOf(*Planned.Function);
  for (const FunctionDecl *Each : Planned.Instantiations.empty()
                                      ? ArrayRef(Pattern)
                                      : ArrayRef(Planned.Instantiations)) {
    Add({}, startsSuspended(*Each));
    forEachPart(ownBody(*Each), [&](const Stmt *S) {
      if (isSuspension(S))
        Add(S->getBeginLoc(), alwaysSuspends(S));
    });
  }
  return Found;
}

static StateReport describe(const Suspension &Point, const Habits &Suspends,
                            const Excerpts &Source, const Tokens &Stream) {
  SourceLocation Keyword = Point.Expression->getBeginLoc();
  PresumedLoc Place = Source.place(Keyword);
  // Sema is shown `yield({...})` without its parentheses.
  TokenRange Range = Point.Range;
  if (Stream.is(Range.Begin, tok::identifier))
    Range.End = Stream.brackets(Range.Begin + 1).End;
  return {Point.State,
          isa<CoyieldExpr>(Point.Expression),
          Place.getLine(),
          Place.getColumn(),
          Source.text({Keyword, Stream.location(Range.End - 1)}),
          Suspends.lookup(Keyword)};
}

std::vector<FunctionReport> describe(const ParsedUnit &Unit,
                                     const Program &Coroutines) {
  const Tokens &Stream = *Coroutines.Stream;
  const SourceManager &SM = Unit.Context.getSourceManager();
  Excerpts Source(Unit.Preprocessor, Stream);
  llvm::StringMap<unsigned> Count;
  std::vector<FunctionReport> Functions;
  for (const auto &Planned : Coroutines.Coroutines) {
    SourceLocation Loc = SM.getFileLoc(locationOf(*Planned->Function));
    PresumedLoc Place = Source.place(Loc);
    FunctionReport &F = Functions.emplace_back();
    F.Name = nameOf(*Planned->Function, Stream);
    F.File = Place.getFilename();
    F.Line = Place.getLine();
    F.Column = Place.getColumn();
    auto [File, Offset] = SM.getDecomposedLoc(Loc);
    if (const FileEntry *Entry = SM.getFileEntryForID(File))
      F.Identity = (Entry->tryGetRealPathName() + ":" + Twine(Offset)).str();
    // One call of a macro may write several functions.
    F.Identity += ":" + std::to_string(Count[F.Identity]++);
    F.IsTemplate = Planned->Templated;
    F.IsInSystemHeader = SM.isInSystemHeader(Loc);
    Habits Suspends = habitsOf(*Planned);
    F.StartsSuspended = Suspends.lookup({});
    for (const Suspension &Each : Planned->Suspensions)
      F.States.push_back(describe(Each, Suspends, Source, Stream));
    // The parse has other awaiters than a value does.
    for (auto [Point, State] : llvm::zip(Planned->Suspensions, F.States))
      if (Planned->AsValue)
        State.Suspends = Point.Runs == Suspension::Strategy::Pause
                             ? std::optional(true)
                             : std::nullopt;
    F.Control = traceFlow(*Planned, Source);
  }
  return Functions;
}

/// The whole lines from `Begin` to `End`, and as many more as the edits that
/// touch them take.
static std::string editedLines(StringRef Buffer, size_t Begin, size_t End,
                               ArrayRef<Edit> Changes) {
  std::string Text;
  size_t Done = Buffer.rfind('\n', Begin) + 1;
  for (const Edit &Each : Changes) {
    // An insertion is the support's #include.
    if (Each.Length == 0 || Each.Offset + Each.Length <= Done)
      continue;
    if (Each.Offset >= Buffer.find('\n', End))
      break;
    if (Each.Offset < Done)
      Done = Buffer.rfind('\n', Each.Offset) + 1;
    Text += Buffer.slice(Done, Each.Offset).str() + Each.Text;
    Done = Each.Offset + Each.Length;
    End = std::max(End, Done);
  }
  return Text + Buffer.slice(Done, Buffer.find('\n', End)).str() + "\n";
}

void addPlans(const ParsedUnit &Unit, const Program &Coroutines,
              std::vector<FunctionReport> &Functions) {
  const Tokens &Stream = *Coroutines.Stream;
  Excerpts Source(Unit.Preprocessor, Stream);
  for (auto [Planned, Report] :
       llvm::zip_equal(Coroutines.Coroutines, Functions))
    Report.Lowered = printPlan(*Planned, [&](TokenRange Range) {
      return Source.text(
          {Stream.location(Range.Begin), Stream.location(Range.End - 1)});
    });
}

void addLoweredText(const ParsedUnit &Unit, const Program &Coroutines,
                    const Edits &Changes,
                    std::vector<FunctionReport> &Functions) {
  const SourceManager &SM = Unit.Context.getSourceManager();
  for (auto [Planned, Report] :
       llvm::zip_equal(Coroutines.Coroutines, Functions)) {
    const FunctionDecl &F = *Planned->Function;
    const Decl *Template = F.getDescribedFunctionTemplate();
    SourceLocation First = isLambdaCallOperator(&F) ? locationOf(F)
                           : Template               ? Template->getBeginLoc()
                                                    : F.getBeginLoc();
    auto [File, Begin] = SM.getDecomposedExpansionLoc(First);
    auto [Last, End] = SM.getDecomposedLoc(
        SM.getExpansionRange(Coroutines.Stream->location(Planned->Body.End - 1))
            .getEnd());
    auto Edited = Changes.find(Last);
    Report.Lowered = editedLines(
        SM.getBufferData(Last), File == Last ? Begin : 0, End,
        Edited == Changes.end() ? ArrayRef<Edit>() : ArrayRef(Edited->second));
  }
}

} // namespace movenext
