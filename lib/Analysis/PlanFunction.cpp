//===- PlanFunction.cpp - A coroutine's signature and body ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Planner.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace movenext {

/// The function that the user wrote, for the lambda that wraps its body.
static const FunctionDecl *host(const FunctionDecl &F, Annotation Wrapper) {
  return Wrapper == Annotation::Plain
             ? &F
             : cast<FunctionDecl>(F.getParent()->getParent());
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

Planner::Planner(Coroutine &Result, const WrittenCoroutine &Written,
                 Annotation Wrapper, const Tokens &Stream)
    : Result(Result), Pattern(*Written.Pattern),
      Context(Pattern.getASTContext()), Stream(Stream), Wrapper(Wrapper),
      Found(survey(writtenBody(Pattern), Stream)),
      Instances(Pattern, Written.Instances, Stream), Spell(Pattern, Stream),
      Build(Result) {}

std::unique_ptr<Coroutine> Planner::plan(const WrittenCoroutine &Written,
                                         const ParsedUnit &Unit,
                                         const Tokens &Stream) {
  const Stmt *Body = writtenBody(*Written.Pattern);
  auto Marked = Unit.AnnotatedBodies.find(Body->getBeginLoc());
  Annotation Wrapper =
      Marked == Unit.AnnotatedBodies.end() ? Annotation::Plain : Marked->second;
  const FunctionDecl *Function = host(*Written.Pattern, Wrapper);

  TokenRange Range = Stream.of(Body);
  unsigned Begin = std::min(Range.Begin, Stream.at(Function->getLocation()));
  if (isLambdaCallOperator(Function))
    Begin = std::min(
        Begin, Stream.at(cast<Decl>(Function->getParent())->getLocation()));
  // The template parameters of a function may not be declared again inside it.
  while (Begin > 0 && !isLambdaCallOperator(Function) &&
         !Stream[Begin - 1].isOneOf(tok::semi, tok::l_brace, tok::r_brace))
    --Begin;

  auto Result =
      std::make_unique<Coroutine>(Stream, TokenRange{Begin, Range.End});
  for (const DeclContext *Scope = Function; Scope;
       Scope = Scope->getLexicalParent())
    if (const TemplateParameterList *Parameters =
            cast<Decl>(Scope)->getDescribedTemplateParams())
      for (const NamedDecl *Each : *Parameters)
        if (Each->getIdentifier())
          Result->Identifiers.fresh(Each->getName());
  Result->Function = Function;
  Result->Instances = Written.Instances;
  Result->Body = Range;
  Result->Templated = Written.Pattern->isDependentContext();
  for (const DeclContext *Scope = Function; Scope; Scope = Scope->getParent())
    Result->InGenericLambda |=
        (isLambdaCallOperator(Scope) &&
         cast<CXXMethodDecl>(Scope)->getParent()->isGenericLambda());
  Result->AllowsPragmas = !isInDefaultInitializer(*Function);

  Planner Plan(*Result, Written, Wrapper, Stream);
  Plan.planSignature();
  Plan.planBody();
  Plan.silenceAsMacrosDo(Unit);
  return Result;
}

void Planner::refuse(unsigned Token, StringRef Message) {
  DiagnosticsEngine &Diagnostics = Context.getDiagnostics();
  Diagnostics.Report(
      Stream.location(Token),
      Diagnostics.getCustomDiagID(DiagnosticsEngine::Error, "%0"))
      << Message;
}

bool Planner::promiseIsDependent() const {
  return coroutineBody(Pattern).getPromiseDecl()->getType()->isDependentType();
}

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

void Planner::planObjectParameter() {
  const auto *Method = dyn_cast<CXXMethodDecl>(Result.Function);
  if (!Method || !Method->isImplicitObjectMemberFunction() ||
      Wrapper != Annotation::Plain)
    return;
  if (!Method->getParent()->isLambda()) {
    Result.Object = "*this";
    Result.ObjectType = Method->getRefQualifier() == RQ_RValue
                            ? "std::remove_reference_t<decltype(*this)>&&"
                            : "decltype(*this)";
    return;
  }
  std::string Closure =
      Method->isConst() ? "const mnx::closure" : "mnx::closure";
  Result.ObjectType = Closure + "&";
  Result.Object = "mnx::closure_object<" + Closure + ">()";
}

/// The support headers make and end the copies of the parameters.
void Planner::checkParameterCopies() {
  for (const FunctionDecl *Each : Result.Instances)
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

void Planner::planParameters() {
  checkParameterCopies();
  ArrayRef<ParmVarDecl *> All = Result.Function->parameters();
  Result.HasPack =
      llvm::any_of(All, [](auto *Each) { return Each->isParameterPack(); });
  for (const ParmVarDecl *Parameter : All) {
    Declarator D =
        declarator(*Parameter, Stream.at(Parameter->getBeginLoc()), Stream);
    std::string Name = Parameter->getName().str();
    if (Name.empty()) {
      Name = Result.Identifiers.numbered("unnamed");
      TokenRange Before = TokenRange::at(D.Name.Begin - 1);
      rewrite(Before, Code(Before) + " " + Name);
    }
    Slot &S = variableSlot(*Parameter, Name);
    S.Is = Slot::Role::Parameter;
    S.Holds = Result.HasPack ? Slot::Form::None : Slot::Form::Plain;
    S.Variable = Name;
    S.Name =
        Parameter->getIdentifier() ? Result.Identifiers.member(Name) : Name;
    S.IsPack = Parameter->isParameterPack();
    S.Token = Result.Body.Begin;
    S.FirstState = 0;
    describe(S, Parameter->getType());

    bool Invented = false, Hidden = false;
    for (unsigned Token = D.Specifiers.Begin; Token < D.Range.End; ++Token) {
      Invented |= Stream[Token].isOneOf(tok::kw_auto, tok::kw_this);
      Hidden |= Token != D.Name.Begin && llvm::any_of(All, [&](auto *Each) {
                  return Each->getIdentifier() &&
                         Each->getName() == Stream.word(Token);
                });
    }
    QualType T = Parameter->getType().getNonPackExpansionType();
    bool AsWritten = !Invented && !Hidden && Parameter->getIdentifier() &&
                     !isa<DecayedType>(T);
    if (AsWritten)
      S.Type = D.type(Stream);
    else if (S.IsPack)
      S.Type = "std::remove_reference_t<decltype(" + Name + ")>";
    else
      S.Type = "decltype(" + Name + ")";

    Code Argument = "MN_FORWARD(" + Name + ")";
    if (T->isLValueReferenceType() || (T->isScalarType() && !Result.HasPack))
      Argument = Name;
    else if (!T->isDependentType())
      Argument = "std::move(" + Name + ")";
    Result.Arguments.push_back(Argument + (S.IsPack ? "..." : ""));
    Result.Parameters.push_back(&S);
    if (!Result.HasPack && Parameter->getIdentifier())
      Result.Segments.front().Variables.push_back(&S);
  }
}

/// The types from which those of hidden temporaries may be spelled.
void Planner::findKnownTypes() {
  if (Result.Instances.empty())
    return;
  auto Add = [&](const Code &Text, auto Of) {
    KnownTypes.push_back({Text, {}});
    for (const FunctionDecl *Each : Result.Instances)
      KnownTypes.back().Is.push_back(Of(*Each, *host(*Each, Wrapper)));
  };
  using F = const FunctionDecl &;
  if (const FunctionTemplateDecl *Template =
          Result.Function->getDescribedFunctionTemplate())
    for (auto [Position, Parameter] :
         llvm::enumerate(*Template->getTemplateParameters()))
      if (isa<TemplateTypeParmDecl>(Parameter) &&
          !Parameter->isParameterPack() && !Parameter->isImplicit() &&
          Parameter->getIdentifier())
        Add(Parameter->getName(), [I = Position](F, F Host) {
          return Host.getTemplateSpecializationArgs()->get(I).getAsType();
        });
  for (auto [Position, Parameter] : llvm::enumerate(Result.Parameters)) {
    if (Parameter->IsPack)
      break;
    Add({Piece::Type, *Parameter},
        [I = Position](F, F Host) { return Host.getParamDecl(I)->getType(); });
  }
  Add(Result.Result, [](F Each, F) { return Each.getReturnType(); });
  Add(Result.PromiseType, [](F Each, F) {
    return coroutineBody(Each).getPromiseDecl()->getType();
  });
  if (const auto *Method = dyn_cast<CXXMethodDecl>(Result.Function);
      Method && Method->getParent()->getIdentifier())
    Add(Method->getParent()->getName(), [&](F, F Host) {
      return Context.getTypeDeclType(
          cast<TypeDecl>(cast<CXXMethodDecl>(Host).getParent()));
    });
}

/// The return type as written, or by its full name if that could mean something
/// else inside the function.
static Code resultType(const FunctionDecl &F, const Speller &Spell,
                       const Tokens &Stream) {
  const TypeSourceInfo *Converted = F.getNameInfo().getNamedTypeInfo();
  TokenRange Written = Stream.of(
      Converted ? Converted->getTypeLoc().getSourceRange()
                : F.getFunctionTypeLoc().getReturnLoc().getSourceRange());
  bool Hidden = F.isOutOfLine();
  for (unsigned Token = Written.Begin; Token < Written.End; ++Token)
    Hidden |= llvm::any_of(F.parameters(), [&](const ParmVarDecl *Each) {
      return Each->getIdentifier() && Each->getName() == Stream.word(Token);
    });
  if (Hidden)
    if (std::optional<Code> Name = Spell.portableType(F.getReturnType()))
      return *Name;
  // Clang's range for a type leaves out the qualifiers at either end.
  while (Stream[Written.Begin - 1].isOneOf(tok::kw_const, tok::kw_volatile))
    --Written.Begin;
  while (Stream[Written.End].isOneOf(tok::kw_const, tok::kw_volatile))
    ++Written.End;
  return Written;
}

void Planner::planSignature() {
  const FunctionDecl &Function = *Result.Function;
  Result.QualifiedName = isLambdaCallOperator(&Function) ? "lambda" : "";
  if (Result.QualifiedName.empty()) {
    PrintingPolicy Policy = Context.getPrintingPolicy();
    Policy.SuppressUnwrittenScope = true;
    Policy.AnonymousTagLocations = false;
    llvm::raw_string_ostream Out(Result.QualifiedName);
    Function.printQualifiedName(Out, Policy);
    if (Wrapper == Annotation::Main)
      Result.QualifiedName = "main";
  }

  Result.Machine = Result.Identifiers.fresh("m");
  Result.Run = Result.Identifiers.fresh("step");
  Result.PromiseType = Result.Identifiers.fresh("promise_type");
  Slot &Promise =
      Build.slot(Slot::Role::Promise, Result.Identifiers.fresh("promise"),
                 Result.Body.Begin);
  Promise.Holds = Slot::Form::None;
  Promise.Variable = Promise.Name;
  Promise.Type = Result.PromiseType;
  Result.Promise = &Promise;

  switch (Wrapper) {
  case Annotation::Plain:
    Result.Result = resultType(Function, Spell, Stream);
    Result.BeforeStart = "return ";
    break;
  case Annotation::Void:
    Result.Result = "::mn::detail::AsyncVoid";
    break;
  case Annotation::Main:
    Result.Result = "::mn::Task<int>";
    Result.BeforeStart = "return ::mn::detail::run_main(";
    Result.AfterStart = ")";
    break;
  }
  planObjectParameter();
  Result.PromiseMayTakeParameters =
      promiseIsDependent() || promiseMayTakeParameters(Pattern);

  Result.MayTransfer = Result.Instances.empty();
  for (const FunctionDecl *Each : Result.Instances)
    for (const Stmt *Implied : {coroutineBody(*Each).getInitSuspendStmt(),
                                coroutineBody(*Each).getFinalSuspendStmt()})
      Result.MayTransfer |= transfers(
          *cast<CoroutineSuspendExpr>(cast<Expr>(Implied)->IgnoreImplicit()));
}

void Planner::planBody() {
  for (const LambdaExpr *Lambda : Found.Lambdas) {
    TokenRange Range = Stream.of(Lambda);
    Closure &Made =
        Result.Closures.emplace_back(Closure{&Result, Range, Range, {}});
    Closures[Range.Begin] = &Made;
    rewrite(Range, Piece{Piece::Lambda, {}, Range, nullptr, &Made});
  }

  const Stmt *Body = writtenBody(Pattern);
  planInScope(Result.Body, false, [&](Region &Scope) {
    planParameters();
    findKnownTypes();
    planInside(Body, Scope);
  });

  const auto *Block = dyn_cast<CompoundStmt>(Body);
  bool Returns =
      Block && !Block->body_empty() && isa<CoreturnStmt>(Block->body_back());
  if (Wrapper == Annotation::Main && !Returns)
    Build.statement(Code(Piece::Member, *Result.Promise) + "return_value(0);");
  else if (!Returns && (promiseIsDependent() ||
                        isa_and_nonnull<CoreturnStmt>(
                            coroutineBody(Pattern).getFallthroughHandler())))
    Build.statement(Result.Run + ".flow_off();");
  rewriteCopiedCode();

  if (AssumesNoTransform)
    Result.Assertions.push_back("static_assert(!mnx::has_transform<" +
                                Result.PromiseType +
                                ">::value, \"lower this instantiation too\");");
}

} // namespace movenext
