//===- Subject.cpp - The coroutine that is being lowered ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Subject.h"
#include "movenext/Frontend/Values.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace movenext {

static Annotation wrapperOf(const FunctionDecl &F, const ParsedUnit &Unit) {
  auto Marked = Unit.AnnotatedBodies.find(writtenBody(F)->getBeginLoc());
  return Marked == Unit.AnnotatedBodies.end() ? Annotation::Plain
                                              : Marked->second;
}

static const FunctionDecl &host(const FunctionDecl *F, Annotation Wrapper) {
  return Wrapper == Annotation::Plain
             ? *F
             : *cast<FunctionDecl>(F->getParent()->getParent());
}

/// Whether `F` is inside a lambda that a class parses only once it is complete.
static bool isInDefaultInitializer(const FunctionDecl &F) {
  for (const DeclContext *Scope = &F; Scope; Scope = Scope->getParent())
    if (const auto *Closure = dyn_cast<CXXRecordDecl>(Scope);
        Closure && Closure->isLambda()) {
      const Decl *Initialized = Closure->getLambdaContextDecl();
      if (Initialized ? isa<FieldDecl, ParmVarDecl>(Initialized)
                      : Closure->getParent()->isRecord())
        return true;
    }
  return false;
}

/// The identifiers that a generated name in `Function` must not hide.
static Names namesIn(const FunctionDecl &Function, TokenRange Body,
                     const Tokens &Stream) {
  unsigned Begin = std::min(Body.Begin, Stream.at(Function.getLocation()));
  if (isLambdaCallOperator(&Function))
    Begin = std::min(
        Begin, Stream.at(cast<Decl>(Function.getParent())->getLocation()));
  // The template parameters of a function may not be declared again inside it.
  while (Begin > 0 && !isLambdaCallOperator(&Function) &&
         !Stream[Begin - 1].isOneOf(tok::semi, tok::l_brace, tok::r_brace))
    --Begin;

  Names Result = Stream.namesIn({Begin, Body.End});
  for (const DeclContext *Scope = &Function; Scope;
       Scope = Scope->getLexicalParent())
    if (const TemplateParameterList *Parameters =
            cast<Decl>(Scope)->getDescribedTemplateParams())
      for (const NamedDecl *Each : *Parameters)
        if (Each->getIdentifier())
          Result.fresh(Each->getName());
  return Result;
}

std::unique_ptr<Coroutine> emptyPlan(const WrittenCoroutine &Written,
                                     const ParsedUnit &Unit,
                                     const Tokens &Stream, Thresholds Limits) {
  const FunctionDecl &Function =
      host(Written.Pattern, wrapperOf(*Written.Pattern, Unit));
  TokenRange Body = Stream.of(writtenBody(*Written.Pattern));
  auto Result = std::make_unique<Coroutine>(namesIn(Function, Body, Stream));
  Result->Function = &Function;
  Result->Instantiations = Written.Instantiations;
  Result->Body = Body;
  Result->Limits = Limits;
  Result->Templated = Written.Pattern->isDependentContext();
  for (const DeclContext *Scope = &Function; Scope; Scope = Scope->getParent())
    Result->InGenericLambda |=
        (isLambdaCallOperator(Scope) &&
         cast<CXXMethodDecl>(Scope)->getParent()->isGenericLambda());
  if (isValue(Function.getDeclaredReturnType()) ||
      llvm::any_of(Written.Instantiations, [](const FunctionDecl *Each) {
        return isValue(Each->getDeclaredReturnType());
      }))
    Result->AsValue.emplace();
  Result->AllowsPragmas = !isInDefaultInitializer(Function);
  return Result;
}

Subject::Subject(Coroutine &Result, const WrittenCoroutine &Written,
                 const ParsedUnit &Unit, UnitState &Shared)
    : Result(Result), Pattern(*Written.Pattern), Unit(Unit), Shared(Shared),
      Stream(*Shared.Plans.Stream), Wrapper(wrapperOf(Pattern, Unit)),
      Found(survey(writtenBody(Pattern), Written.Instantiations, Stream)),
      Known(Pattern, Written.Instantiations, Stream),
      Query(*Result.Function, Result.Body, Found, Known, Stream),
      Spell(Pattern, Stream), Build(Result), Accounts(Known) {
  for (const LambdaExpr *Lambda : Found.Lambdas) {
    TokenRange Range = Stream.of(Lambda);
    Closure &Made =
        Result.Closures.emplace_back(Closure{&Result, Range, Range, {}});
    Closures[Range.Begin] = &Made;
    Result.Rewrites.push_back(
        {Range, Piece{Piece::Lambda, {}, Range, nullptr, &Made}});
  }
}

Coroutine &Subject::outermost() const {
  const FunctionDecl *Around = Result.Function;
  while (const auto *Next = dyn_cast_or_null<FunctionDecl>(
             Around->getParentFunctionOrMethod()))
    Around = Next;
  auto First = llvm::partition_point(Shared.Plans.Coroutines, [&](auto &Each) {
    return Each->Body.Begin < Stream.at(Around->getBody()->getBeginLoc());
  });
  while (!(*First)->Body.contains(Result.Body))
    ++First;
  // A later plan of that body is the variant that is being made.
  for (const auto &Each : llvm::reverse(Shared.Plans.Coroutines))
    if (Each->Body == (*First)->Body)
      return *Each;
  llvm_unreachable("the first is among them");
}

bool Subject::isOpenTemplate() const {
  const SourceManager &SM = Unit.Context.getSourceManager();
  StringRef File = SM.getFilename(SM.getExpansionLoc(Pattern.getLocation()));
  return Result.Templated && !Shared.IsClosed &&
         (!SM.isInMainFile(Pattern.getLocation()) ||
          !llvm::sys::path::extension(File).starts_with_insensitive(".c"));
}

std::vector<BodyPragma> pragmasIn(const Subject &Lowered) {
  const SourceManager &SM = Lowered.Unit.Context.getSourceManager();
  auto Precedes = [&](unsigned Token, const Pragma &Each) {
    return SM.isBeforeInTranslationUnit(Lowered.Stream.location(Token),
                                        Each.Loc);
  };
  TokenRange Body = Lowered.Result.Body;
  std::vector<BodyPragma> All;
  for (auto Each = llvm::partition_point(
           Lowered.Unit.Pragmas,
           [&](const Pragma &P) { return !Precedes(Body.Begin, P); });
       Each != Lowered.Unit.Pragmas.end() && !Precedes(Body.End - 1, *Each);
       ++Each) {
    auto Inside = llvm::seq(Body.Begin, Body.End);
    All.push_back(
        {*llvm::partition_point(
             Inside, [&](unsigned Token) { return Precedes(Token, *Each); }),
         StringRef(Each->Text).trim()});
  }
  return All;
}

Part::Part(Subject &Lowered)
    : Lowered(Lowered), Result(Lowered.Result), Pattern(Lowered.Pattern),
      Context(Lowered.Unit.Context), Stream(Lowered.Stream),
      Found(Lowered.Found), Known(Lowered.Known), Query(Lowered.Query),
      Spell(Lowered.Spell), Build(Lowered.Build), Accounts(Lowered.Accounts) {}

void Subject::refuse(unsigned Token, const Twine &Message) {
  // One cause often shows in several ways.
  if (!RefusedLines
           .insert(Unit.Context.getSourceManager().getExpansionLineNumber(
               Stream.location(Token)))
           .second)
    return;
  DiagnosticsEngine &Diagnostics = Unit.Context.getDiagnostics();
  Diagnostics.Report(
      Stream.location(Token),
      Diagnostics.getCustomDiagID(DiagnosticsEngine::Error, "%0"))
      << Message.str();
}

void Part::rewrite(TokenRange Range, Code Text) {
  Result.Rewrites.push_back({Range, std::move(Text)});
}

bool Part::promiseIsDependent() const {
  return coroutineBody(Pattern).getPromiseDecl()->getType()->isDependentType();
}

const FunctionDecl &Part::hostOf(const FunctionDecl &Body) const {
  return host(&Body, Lowered.Wrapper);
}

void Part::describe(Slot &S, QualType Concrete) const {
  if (Concrete.isNull())
    return;
  S.EndsPrivately |= hasPrivateDestructor(Concrete);
  S.IsReference = Concrete.getNonPackExpansionType()->isReferenceType();
  S.IsLValueReference =
      Concrete.getNonPackExpansionType()->isLValueReferenceType();
  if (Concrete->isInstantiationDependentType() || Concrete->isUndeducedType() ||
      Concrete->isIncompleteType())
    return;
  QualType Stored = S.IsReference ? Context.VoidPtrTy : Concrete;
  S.Size = Context.getTypeSizeInChars(Stored).getQuantity();
  S.Alignment = Context.getTypeAlignInChars(Stored).getQuantity();
}

Code Part::packSize(const Node &Whole) const {
  for (const Survey::PackUse &Use : Found.Packs)
    if (Use.Expansion == Whole.Range)
      return form::SizeOfPack(Use.Pack->getName());
  refuse(Whole.Range.Begin, "cannot suspend in this kind of pack expansion; "
                            "expand over a pack of types or of variables");
  return Code::number(0);
}

Code Part::countOf(ArrayRef<Node> Operands) const {
  auto IsPack = [](const Node &N) { return N.Is == Node::Kind::Expansion; };
  Code Count = Code::number(Operands.size() - llvm::count_if(Operands, IsPack));
  for (const Node &Each : llvm::make_filter_range(Operands, IsPack))
    Count = form::Sum(Count, packSize(Each));
  return Count;
}

} // namespace movenext
