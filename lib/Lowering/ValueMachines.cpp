//===- ValueMachines.cpp - The signature of a value -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ValueMachines.h"
#include "movenext/Analysis/LastCalls.h"
#include "movenext/Analysis/Objects.h"
#include "movenext/Analysis/ValueUses.h"
#include "movenext/Frontend/Values.h"
#include "clang/AST/ASTLambda.h"
#include "llvm/ADT/MapVector.h"

using namespace clang;

namespace movenext {

/// Whether the return type of a template may take it out of an overload set,
/// and could do the same among its template parameters.
static bool choosesOverload(const FunctionDecl &F, TokenRange Type,
                            const Tokens &Stream) {
  if (!F.getDescribedFunctionTemplate() || isLambdaCallOperator(&F) ||
      F.getMostRecentDecl() != F.getFirstDecl() || F.getFriendObjectKind() ||
      !F.getDeclaredReturnType()->isInstantiationDependentType())
    return false;
  bool Chooses = !F.getParent()
                      ->getRedeclContext()
                      ->lookup(F.getDeclName())
                      .isSingleResult();
  for (unsigned Token = Type.Begin; Token < Type.End; ++Token) {
    StringRef Word = Stream.word(Token);
    if (Word == "this" ||
        llvm::any_of(F.parameters(), [&](const ParmVarDecl *Each) {
          return Each->getIdentifier() && Each->getName() == Word;
        }))
      return false;
    Chooses |= Word.starts_with("enable_if");
  }
  return Chooses;
}

Code originalType(TokenRange Written, const Tokens &Stream) {
  // As one range, it would be rewritten here too.
  return Written.End == Written.Begin + 1
             ? Code(Stream.word(Written.Begin))
             : Code(TokenRange::at(Written.Begin)) +
                   Code::gap(Written.Begin + 1) +
                   TokenRange{Written.Begin + 1, Written.End};
}

// mn::Machine<int> patrol(Unit& unit);  =>  auto patrol(Unit& unit);
bool rewriteValueTypes(const ParsedUnit &Unit, Program &Into) {
  for (const FunctionDecl *Each : checkValueUses(Unit.Context)) {
    TokenRange Type = Into.Stream->of(
        Each->getFunctionTypeLoc().getReturnLoc().getSourceRange());
    if (Type.empty())
      continue;
    if (choosesOverload(*Each, Type, *Into.Stream))
      if (unsigned Close = Into.Stream->at(Each->getDescribedFunctionTemplate()
                                               ->getTemplateParameters()
                                               ->getRAngleLoc());
          Close != Tokens::None && Into.Stream->is(Close, tok::greater))
        Into.Rewrites.push_back(
            {TokenRange::at(Close),
             form::OnlyIfValid(originalType(Type, *Into.Stream))});
    // nvcc writes out a lambda's `-> auto` as a type that has no name there.
    if (isLambdaCallOperator(Each) &&
        Into.Stream->is(Type.Begin - 1, tok::arrow))
      Into.Rewrites.push_back({{Type.Begin - 1, Type.End}, Code()});
    else
      Into.Rewrites.push_back({Type, form::Auto()});
  }
  return !Unit.Context.getDiagnostics().hasErrorOccurred();
}

static bool cannotCopy(QualType T) {
  const CXXRecordDecl *Class = T->getAsCXXRecordDecl();
  if (!Class || !Class->hasDefinition() || Class->isDependentContext())
    return false;
  // A container says that it can be copied, whatever its elements are.
  if (const auto *Made = dyn_cast<ClassTemplateSpecializationDecl>(Class);
      Made && isStandard(*Made) &&
      Made->hasMemberName(
          &Made->getASTContext().Idents.get("allocator_type")) &&
      llvm::any_of(Made->getTemplateArgs().asArray(), [](const auto &Each) {
        return Each.getKind() == TemplateArgument::Type &&
               cannotCopy(Each.getAsType());
      }))
    return true;
  return !Class->hasSimpleCopyConstructor() &&
         llvm::none_of(Class->ctors(), [](const CXXConstructorDecl *Each) {
           return Each->isCopyConstructor() && !Each->isDeleted();
         });
}

/// Whether `Test` holds for the type of a capture, in any instantiation.
static bool isCapturedAs(const ValueDecl &Variable, const Coroutine &Lambda,
                         bool (*Test)(QualType)) {
  return llvm::any_of(Lambda.Instantiations, [&](const FunctionDecl *F) {
    return llvm::any_of(
        cast<CXXRecordDecl>(F->getParent())->captures(),
        [&](const LambdaCapture &Each) {
          return Each.capturesVariable() &&
                 Each.getCapturedVar()->getLocation() ==
                     Variable.getLocation() &&
                 Test(Each.getCapturedVar()->getType().getNonReferenceType());
        });
  });
}

/// Whether a lambda inside the body uses `Variable`, or `this` if that is null.
static bool isCapturedAgain(const ValueDecl *Variable, const Survey &Found) {
  return llvm::any_of(Found.Lambdas, [&](const LambdaExpr *Inner) {
    return Variable ? llvm::any_of(Found.mentionsOf(Variable),
                                   std::mem_fn(&Mention::Nested))
                    : llvm::any_of(Inner->captures(),
                                   std::mem_fn(&LambdaCapture::capturesThis));
  });
}

// In a template, only an instantiation knows what is captured implicitly.
std::vector<const ValueDecl *> copiedCaptures(const Subject &Lowered) {
  llvm::MapVector<SourceLocation, const ValueDecl *> Copied;
  SmallVector<const FunctionDecl *> All = {Lowered.Result.Function};
  llvm::append_range(All, Lowered.Result.Instantiations);
  for (const FunctionDecl *F : All)
    for (const LambdaCapture &Each :
         cast<CXXRecordDecl>(F->getParent())->captures())
      if (Each.getCaptureKind() == LCK_ByCopy)
        Copied.insert(
            {Each.getCapturedVar()->getLocation(), Each.getCapturedVar()});
  for (const auto &[Named, Places] : Lowered.Found.Mentions)
    if (auto *Same = Copied.find(Named->getLocation()); Same != Copied.end())
      Same->second = Named;
  auto Variables = llvm::make_second_range(Copied);
  return {Variables.begin(), Variables.end()};
}

// [speed](Unit& unit) -> mn::Machine<> { ... }
//
//   struct parameters { Unit& unit; const decltype(speed) speed; } arguments;
//
// What has to keep its own name is captured again, by move_next.
void copyCaptures(Subject &Lowered, Locals &Hoisted) {
  Coroutine &Result = Lowered.Result;
  const auto *Call = dyn_cast<CXXMethodDecl>(Result.Function);
  if (!Result.AsValue || !isLambdaCallOperator(Result.Function) ||
      (Call->isExplicitObjectMemberFunction() &&
       !Call->getParamDecl(0)->getType()->isReferenceType()))
    return;
  auto CaptureAgain = [&](const ValueDecl *Variable, Code Name) {
    if (isCapturedAgain(Variable, Lowered.Found))
      Lowered.refuse(Result.Body.Begin,
                     "a lambda inside a machine cannot use the machine's copy "
                     "of an array or of *this; capture a std::array, or write "
                     "[self = *this]");
    Result.Captures.push_back(std::move(Name));
    Result.AsValue->ChangesClosure = !Call->isConst();
  };
  for (const LambdaCapture &Each : Call->getParent()->captures())
    if (Each.getCaptureKind() == LCK_StarThis)
      CaptureAgain(nullptr, form::ThisObject());

  for (const ValueDecl *Variable : copiedCaptures(Lowered)) {
    std::string Name = Variable->getName().str();
    QualType T = Variable->getType().getNonReferenceType();
    const auto *Plain = dyn_cast<VarDecl>(Variable);
    if (T->isArrayType()) {
      CaptureAgain(Variable, Name);
      continue;
    }
    if (Plain && T->isScalarType() &&
        llvm::any_of(Lowered.Found.mentionsOf(Variable),
                     std::mem_fn(&Mention::InConstant)) &&
        Plain->isUsableInConstantExpressions(Plain->getASTContext())) {
      Result.Captures.emplace_back(Name);
      continue;
    }
    // The parse cannot tell whether a machine can be copied.
    bool MustMove = isCapturedAs(*Variable, Result, cannotCopy);
    bool Moves = (MustMove || isCapturedAs(*Variable, Result, involvesValue)) &&
                 isEachCallTheLast(Result.Instantiations, Lowered.Unit.Context);
    if (MustMove && !Moves)
      Lowered.refuse(Result.Body.Begin,
                     "a lambda's machine holds its own copy of each capture, "
                     "and '" +
                         Name +
                         "' cannot be copied; make it a parameter, or call "
                         "the lambda just once, as 'std::move(lambda)()'");

    Slot &S = Hoisted.add(*Variable, Name);
    S.Is = Slot::Role::Parameter;
    S.IsCapture = true;
    S.IsPack = Variable->isParameterPack();
    S.Stored = Result.HasPack ? Slot::Storage::None : Slot::Storage::Plain;
    S.Name = Result.Identifiers.member(Name);
    S.Token = Result.Body.Begin;
    S.Spans.First = 0;
    S.Type = form::Referent(form::Decltype(Name));
    if (Call->isConst())
      S.Type = form::Qualified("const", S.Type);
    Code Copy = Moves            ? form::Surrendered(Name)
                : Result.HasPack ? form::CopyOf(Name)
                                 : Code(Name);
    Result.Arguments.push_back(S.IsPack ? form::Expand(Copy) : Copy);
    Result.Parameters.push_back(&S);
    if (!Result.HasPack)
      Result.Segments.front().Variables.push_back(&S);
  }
}

namespace {

struct Branch {
  TokenRange Condition;
  bool AsksAboutValue = false;
  bool Goes[2] = {};
};

void findBranches(const Stmt *S, const Subject &Lowered,
                  std::map<unsigned, Branch> &Into) {
  if (!S)
    return;
  if (const auto *If = dyn_cast<IfStmt>(S);
      If && If->isConstexpr() && !If->getConditionVariable() &&
      !If->getCond()->isValueDependent()) {
    const Tokens &Stream = Lowered.Stream;
    Branch &Found = Into[Stream.at(If->getIfLoc())];
    Found.Condition = {If->getInit() ? Stream.ofStatement(If->getInit()).End
                                     : Stream.at(If->getLParenLoc()) + 1,
                       Stream.at(If->getRParenLoc())};
    Found.AsksAboutValue |= asksAboutValue(*If->getCond());
    Found.Goes[If->getNondiscardedCase(Lowered.Unit.Context) == If->getThen()] =
        true;
  }
  if (const auto *Await = dyn_cast<CoroutineSuspendExpr>(S))
    return findBranches(Await->getOperand(), Lowered, Into);
  if (!isa<CoroutineBodyStmt>(S))
    for (const Stmt *Child : S->children())
      findBranches(Child, Lowered, Into);
}

} // namespace

// The lowering has seen only the arm that the parse took.
//
//   if constexpr (sizeof(M) > 64)
//   if constexpr (mnx::as_parsed<false, (sizeof(M) > 64)>::value)
void checkBranchesOnValues(Subject &Lowered) {
  if (!declaresValues(Lowered.Unit.Context))
    return;
  std::map<unsigned, Branch> Branches;
  for (const FunctionDecl *Each : Lowered.Result.Instantiations)
    findBranches(writtenBody(*Each), Lowered, Branches);
  for (const Branch &Each : llvm::make_second_range(Branches))
    if (Each.AsksAboutValue && Each.Goes[0] != Each.Goes[1])
      Lowered.Result.Rewrites.push_back(
          {Each.Condition,
           form::AsParsed(form::boolean(Each.Goes[1]), Each.Condition)});
}

} // namespace movenext
