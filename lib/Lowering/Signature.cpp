//===- Signature.cpp - The promise and the parameters ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Signature.h"
#include "Awaits.h"
#include "Closures.h"
#include "ValueMachines.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace movenext {

static const CXXConstructExpr *promiseConstruction(const FunctionDecl &F) {
  const Expr *Init = coroutineBody(F).getPromiseDecl()->getInit();
  const auto *Construct = dyn_cast_or_null<CXXConstructExpr>(
      Init ? Init->IgnoreImplicit() : nullptr);
  return Construct && Construct->getNumArgs() > 0 &&
                 !Construct->getArg(0)->isDefaultArgument()
             ? Construct
             : nullptr;
}

/// Whether the promise of `F` has a constructor that could take the arguments.
/// For a lambda Clang's choice does not tell, since it leaves out the closure.
static bool promiseMayTakeParameters(const FunctionDecl &F) {
  if (!isLambdaCallOperator(&F))
    return promiseConstruction(F) != nullptr;
  const CXXRecordDecl *Promise =
      coroutineBody(F).getPromiseDecl()->getType()->getAsCXXRecordDecl();
  return Promise->hasInheritedConstructor() ||
         llvm::any_of(Promise->decls(), [](const Decl *Member) {
           const auto *Each =
               dyn_cast_or_null<CXXConstructorDecl>(Member->getAsFunction());
           return Each && !Each->isCopyOrMoveConstructor() &&
                  (Each->getNumParams() > 0 || Each->isVariadic());
         });
}

static bool namesParameter(unsigned Token, const FunctionDecl &F,
                           const Tokens &Stream) {
  return llvm::any_of(F.parameters(), [&](const ParmVarDecl *Each) {
    return Each->getIdentifier() && Each->getName() == Stream.word(Token);
  });
}

void Signature::lowerObject() {
  const auto *Method = dyn_cast<CXXMethodDecl>(Result.Function);
  if (!Method || !Method->isImplicitObjectMemberFunction() ||
      Lowered.Wrapper != Annotation::Plain || Result.AsValue)
    return;
  if (!Method->getParent()->isLambda()) {
    Result.Object = form::ThisObject();
    Result.ObjectType = form::Decltype(Result.Object);
    if (Method->getRefQualifier() == RQ_RValue)
      Result.ObjectType =
          form::RValueReference(form::Referent(Result.ObjectType));
    return;
  }
  checkClosureIsUnused(Lowered);
  Code Closure =
      Method->isConst() ? form::ConstClosureType() : form::ClosureType();
  Result.ObjectType = form::LValueReference(Closure);
  Result.Object = form::ClosureObject(Closure);
}

/// The support headers make and end the copies of the parameters.
void Signature::checkParameterCopies() {
  for (const FunctionDecl *Each : Result.Instantiations)
    for (const Stmt *Move : coroutineBody(*Each).getParamMoves()) {
      const auto *Copy = cast<VarDecl>(cast<DeclStmt>(Move)->getSingleDecl());
      const auto *Construct =
          dyn_cast_or_null<CXXConstructExpr>(Copy->getInit()->IgnoreImplicit());
      if (Construct && (Construct->getConstructor()->isExplicit() ||
                        Construct->getConstructor()->getAccess() != AS_public ||
                        hasPrivateDestructor(Copy->getType())))
        return refuse(
            Stream.at(Copy->getLocation()),
            "a coroutine's parameter needs a public destructor, and a public "
            "move or copy constructor that is not explicit; pass it by "
            "reference or by pointer");
    }
}

void Signature::lowerParameter(const ParmVarDecl &Parameter) {
  Declarator D =
      declarator(Parameter, Stream.at(Parameter.getBeginLoc()), Stream);
  std::string Name = Parameter.getName().str();
  if (Name.empty()) {
    Name = Result.Identifiers.numbered("unnamed");
    TokenRange Before = TokenRange::at(D.Name.Begin - 1);
    rewrite(Before, Code(Before) + " " + Name);
  }
  Slot &S = Hoisted.add(Parameter, Name);
  S.Is = Slot::Role::Parameter;
  S.Stored = Result.HasPack ? Slot::Storage::None : Slot::Storage::Plain;
  S.Variable = Name;
  S.Name = Parameter.getIdentifier() ? Result.Identifiers.member(Name) : Name;
  S.IsPack = Parameter.isParameterPack();
  S.Token = Result.Body.Begin;
  S.Spans.First = 0;
  describe(S, Parameter.getType());

  QualType T = Parameter.getType().getNonPackExpansionType();
  bool AsWritten = Parameter.getIdentifier() && !isa<DecayedType>(T);
  for (unsigned Token = D.Specifiers.Begin; Token < D.Range.End; ++Token)
    AsWritten &= !Stream[Token].isOneOf(tok::kw_auto, tok::kw_this) &&
                 (Token == D.Name.Begin ||
                  !namesParameter(Token, *Result.Function, Stream));
  S.Type = AsWritten  ? typeOf(D, Stream)
           : S.IsPack ? form::Referent(form::Decltype(Name))
                      : form::Decltype(Name);

  Code Argument = form::Forward(Name);
  if (T->isLValueReferenceType() || (T->isScalarType() && !Result.HasPack))
    Argument = Name;
  else if (!T->isDependentType())
    Argument = form::Move(Name);
  Result.Arguments.push_back(S.IsPack ? form::Expand(Argument) : Argument);
  Result.Parameters.push_back(&S);
  if (!Result.HasPack && Parameter.getIdentifier())
    Result.Segments.front().Variables.push_back(&S);
}

void Signature::lowerParameters() {
  checkParameterCopies();
  ArrayRef<ParmVarDecl *> All = Result.Function->parameters();
  Result.HasPack =
      llvm::any_of(All, [](auto *Each) { return Each->isParameterPack(); });
  if (Result.AsValue && isLambdaCallOperator(Result.Function))
    for (const ValueDecl *Each : copiedCaptures(Lowered))
      Result.HasPack |= Each->isParameterPack();
  for (const ParmVarDecl *Each : All)
    lowerParameter(*Each);
}

/// The return type as written, or by its full name if that could mean something
/// else inside the function.
Code Signature::resultType() const {
  const FunctionDecl &F = *Result.Function;
  const TypeSourceInfo *Converted = F.getNameInfo().getNamedTypeInfo();
  TokenRange Written = Stream.of(
      Converted ? Converted->getTypeLoc().getSourceRange()
                : F.getFunctionTypeLoc().getReturnLoc().getSourceRange());
  bool Hidden = F.isOutOfLine();
  for (unsigned Token = Written.Begin; Token < Written.End; ++Token)
    Hidden |= namesParameter(Token, F, Stream);
  if (Hidden)
    if (std::optional<Code> Name = Spell.portableType(F.getReturnType()))
      return *Name;
  if (Result.AsValue)
    return originalType(Written, Stream);
  // Clang's range for a type leaves out the qualifiers at either end.
  while (Stream[Written.Begin - 1].isOneOf(tok::kw_const, tok::kw_volatile))
    --Written.Begin;
  while (Stream[Written.End].isOneOf(tok::kw_const, tok::kw_volatile))
    ++Written.End;
  Replacements Qualified;
  for (unsigned Token = Written.Begin; Token < Written.End; ++Token)
    if (Token < Stream.at(F.getLocation()) &&
        namesParameter(Token, F, Stream) &&
        !Stream[Token - 1].isOneOf(tok::coloncolon, tok::kw_template))
      if (std::optional<Code> Name = Spell.nameAt(Token, *F.getLexicalParent()))
        Qualified.emplace_back(TokenRange::at(Token), *Name);
  return splice(Written, Qualified);
}

static std::string qualifiedName(const FunctionDecl &F) {
  if (isLambdaCallOperator(&F))
    return "lambda";
  PrintingPolicy Policy = F.getASTContext().getPrintingPolicy();
  Policy.SuppressUnwrittenScope = true;
  Policy.AnonymousTagLocations = false;
  std::string Name;
  llvm::raw_string_ostream Out(Name);
  F.printQualifiedName(Out, Policy);
  return Name;
}

void Signature::lowerResult() {
  Result.QualifiedName = qualifiedName(*Result.Function);
  Result.MachineName = Result.Identifiers.fresh("m");
  Result.StepName = Result.Identifiers.fresh("step");
  Result.PromiseType = Result.Identifiers.fresh("promise_type");
  Slot &Promise =
      Build.slot(Slot::Role::Promise, Result.Identifiers.fresh("promise"),
                 Result.Body.Begin);
  Promise.Stored = Slot::Storage::None;
  Promise.Variable = Promise.Name;
  Promise.Type = Result.PromiseType;
  Result.Promise = &Promise;

  switch (Lowered.Wrapper) {
  case Annotation::Plain:
    Result.Result = resultType();
    break;
  case Annotation::Void:
    Result.Result = form::AsyncVoidType();
    Result.Launches = Coroutine::Launch::Detach;
    break;
  case Annotation::Main:
    Result.QualifiedName = "main";
    Result.Result = form::MainTaskType();
    Result.Launches = Coroutine::Launch::RunAsMain;
    break;
  }
  lowerObject();
  Result.PromiseMayTakeParameters =
      !Result.AsValue &&
      (promiseIsDependent() || promiseMayTakeParameters(Pattern));

  Result.MayTransfer = Result.Instantiations.empty();
  for (const FunctionDecl *Each : Result.Instantiations)
    for (const Stmt *Implied : {coroutineBody(*Each).getInitSuspendStmt(),
                                coroutineBody(*Each).getFinalSuspendStmt()})
      Result.MayTransfer |= transfers(
          *cast<CoroutineSuspendExpr>(cast<Expr>(Implied)->IgnoreImplicit()));
}

} // namespace movenext
