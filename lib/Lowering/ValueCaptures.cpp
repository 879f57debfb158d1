//===- ValueCaptures.cpp - What a lambda's machine holds ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ValueMachines.h"
#include "movenext/Analysis/Objects.h"
#include "movenext/Frontend/Values.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/RecursiveASTVisitor.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace movenext {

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

/// Leaves a capture in move_next's own closure. `S` passes it to the factories
/// of inner lambdas.
static void captureAgain(Slot &S, const Code &Type, Code Capture,
                         Coroutine &Result) {
  bool IsConst = cast<CXXMethodDecl>(Result.Function)->isConst();
  S.Is = Slot::Role::Parameter;
  S.Stored = Slot::Storage::None;
  S.IsCapture = true;
  S.Token = Result.Body.Begin;
  S.Spans.First = 0;
  S.Type = form::Referent(Type);
  if (IsConst)
    S.Type = form::Qualified("const", S.Type);
  Result.Captures.push_back(std::move(Capture));
  Result.AsValue->ChangesClosure = !IsConst;
}

namespace {

// A factory stands ahead of move_next, where `this` is still the closure's.
//
//   [this] { return count; }  =>  [&self = self] { return (&self)->count; }
// NOLINTBEGIN(readability-identifier-naming, *-derived-method-shadowing-*)
class ThisRenamer : public RecursiveASTVisitor<ThisRenamer> {
public:
  ThisRenamer(Subject &Lowered, const Slot &Self, bool Everywhere)
      : Lowered(Lowered), Stream(Lowered.Stream), Self(Self),
        Depth(Everywhere) {}

  bool TraverseCXXRecordDecl(CXXRecordDecl *) { return true; }

  bool TraverseLambdaExpr(LambdaExpr *E) {
    llvm::SaveAndRestore Inside(Depth, Depth + 1);
    bool IsListed = false, Copies = false;
    for (const LambdaCapture &Each : E->explicit_captures()) {
      if (E->isInitCapture(&Each))
        TraverseDecl(Each.getCapturedVar());
      if (!Each.capturesThis())
        continue;
      IsListed = true;
      Copies = Each.getCaptureKind() == LCK_StarThis;
      unsigned Token = Stream.at(Each.getLocation());
      Token += Stream.is(Token, tok::star);
      rename({Token - Copies, Token + 1},
             form::InitCapture(Copies ? Code(Self.Variable)
                                      : form::ByReference(Self.Variable),
                               object()));
    }
    const CXXMethodDecl *Call = E->getCallOperator();
    if (Copies && isValue(Call->getDeclaredReturnType())) {
      Lowered.Shared.RenamedObjects[Stream.of(writtenBody(*Call)).Begin] =
          Self.Variable;
      return true;
    }
    unsigned Before = Uses;
    TraverseStmt(Call->getBody());
    if (TokenRange Default = TokenRange::at(Stream.at(E->getBeginLoc()) + 1);
        Uses != Before && !IsListed && E->getCaptureDefault() == LCD_ByCopy)
      rename(Default, commaSeparated({Default, form::ByReference(object())}));
    return true;
  }

  bool VisitCXXThisExpr(CXXThisExpr *E) {
    if (!E->isImplicit())
      rename(TokenRange::at(Stream.at(E->getLocation())),
             form::AddressOf(object()));
    return true;
  }
  bool VisitMemberExpr(MemberExpr *E) {
    const Expr *Base = E->getBase()->IgnoreImpCasts();
    if (const auto *This = dyn_cast<CXXThisExpr>(Base);
        This && This->isImplicit())
      qualify(*E);
    return true;
  }
  bool VisitUnresolvedMemberExpr(UnresolvedMemberExpr *E) {
    if (E->isImplicitAccess())
      qualify(*E);
    return true;
  }
  bool VisitCXXDependentScopeMemberExpr(CXXDependentScopeMemberExpr *E) {
    if (E->isImplicitAccess())
      qualify(*E);
    return true;
  }

  bool hasRenamed() const { return Uses; }

private:
  Code object() const { return {Piece::Value, Self}; }

  template <class Member> void qualify(const Member &E) {
    TokenRange First = TokenRange::at(
        Stream.at(E.getQualifier() ? E.getQualifierLoc().getBeginLoc()
                                   : E.getMemberLoc()));
    rename(First, form::AddressOf(object()) + "->" +
                      (E.hasExplicitTemplateArgs() && !E.getQualifier()
                           ? form::TemplateName(First)
                           : Code(First)));
  }

  void rename(TokenRange Range, Code Text) {
    if (!Depth || !Lowered.Result.Body.contains(Range))
      return;
    ++Uses;
    if (Renamed.insert(Range.Begin).second)
      Lowered.Result.Rewrites.push_back({Range, std::move(Text)});
  }

  Subject &Lowered;
  const Tokens &Stream;
  const Slot &Self;
  /// Nothing is renamed at 0, where `this` is move_next's.
  unsigned Depth;
  unsigned Uses = 0;
  llvm::DenseSet<unsigned> Renamed;
};
// NOLINTEND(readability-identifier-naming, *-derived-method-shadowing-*)

} // namespace

static void captureObjectAgain(Subject &Lowered) {
  Coroutine &Result = Lowered.Result;
  // The machine around this one may have given the object a name.
  std::string Given = Lowered.Shared.RenamedObjects.lookup(Result.Body.Begin);
  Slot &Self = Lowered.Build.slot(
      Slot::Role::Parameter,
      Given.empty() ? Result.Identifiers.fresh("self") : Given,
      Result.Body.Begin);
  Self.Variable = Self.Name;
  Code Object = Given.empty() ? form::ThisObject() : Code(Given);
  captureAgain(Self, form::Decltype(Object), Object, Result);

  ThisRenamer Renamer(Lowered, Self, /*Everywhere=*/!Given.empty());
  Renamer.TraverseStmt(const_cast<Stmt *>(writtenBody(Lowered.Pattern)));
  for (const FunctionDecl *Each : Result.Instantiations)
    Renamer.TraverseStmt(const_cast<Stmt *>(writtenBody(*Each)));
  if (Given.empty() && Renamer.hasRenamed())
    Result.Segments.front().Declarations.push_back(
        form::Alias(Self.Variable, Object));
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
  if (llvm::any_of(Call->getParent()->captures(), [](const auto &Each) {
        return Each.getCaptureKind() == LCK_StarThis;
      }))
    captureObjectAgain(Lowered);

  for (const ValueDecl *Variable : copiedCaptures(Lowered)) {
    std::string Name = Variable->getName().str();
    QualType T = Variable->getType().getNonReferenceType();
    const auto *Plain = dyn_cast<VarDecl>(Variable);
    if (T->isArrayType()) {
      captureAgain(Hoisted.add(*Variable, Name), form::Decltype(Name), Name,
                   Result);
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
                 Lowered.Shared.Calls.isEachTheLast(Result.Instantiations);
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

} // namespace movenext
