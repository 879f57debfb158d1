//===- Survey.cpp - What one walk over a body finds -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "movenext/Analysis/Survey.h"
#include "movenext/Analysis/Discover.h"
#include "movenext/Analysis/Syntax.h"
#include "clang/AST/RecursiveASTVisitor.h"
#include "clang/Basic/Builtins.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;
using llvm::SaveAndRestore;

namespace movenext {
namespace {

// The visitor's hooks have the names that RecursiveASTVisitor gives them.
// NOLINTBEGIN(readability-identifier-naming, *-derived-method-shadowing-*)
class Surveyor : public RecursiveASTVisitor<Surveyor> {
  using Base = RecursiveASTVisitor<Surveyor>;

public:
  Surveyor(Survey &Found, const Tokens &Stream)
      : Found(Found), Stream(Stream) {}

  bool TraverseStmt(Stmt *S) {
    if (!S)
      return true;
    if (TokenRange Call = isa<CallExpr>(S) ? Stream.of(S) : TokenRange();
        !Nested && !Call.empty() &&
        Stream.word(Call.Begin) == "__builtin_constant_p" &&
        Stream.brackets(Call.Begin + 1).End == Call.End && suspends(S)) {
      Found.NeverConstant.push_back(Call);
      return true;
    }
    SaveAndRestore Async(InCoroutine, InCoroutine || isa<CoroutineBodyStmt>(S));
    bool IsLoop = isa<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt>(S);
    SaveAndRestore Loop(InnermostLoop, IsLoop ? S : InnermostLoop);
    SaveAndRestore Constant(InConstant, InConstant || Constants.contains(S));
    SaveAndRestore Packs(Expansion,
                         isa<PackExpansionExpr, CXXFoldExpr, SizeOfPackExpr>(S)
                             ? Stream.of(S)
                             : Expansion);
    if (IsLoop && !Nested)
      Found.Loops.push_back(Stream.ofStatement(S));
    if (!isa<Expr>(S))
      noteDiscardedChildren(S);
    return Base::TraverseStmt(S);
  }

  bool TraverseLambdaExpr(LambdaExpr *Lambda) {
    if (!Nested) {
      Found.Lambdas.push_back(Lambda);
      Found.LambdaStarts.push_back(Stream.of(Lambda).Begin);
    }
    for (const LambdaCapture &Capture : Lambda->explicit_captures()) {
      if (!Capture.capturesVariable())
        continue;
      if (Lambda->isInitCapture(&Capture))
        TraverseStmt(cast<VarDecl>(Capture.getCapturedVar())->getInit());
      else
        mention(Capture.getCapturedVar(), Capture.getLocation()).Is =
            Mention::Access::Capture;
      if (!Lambda->isInitCapture(&Capture) && !Capture.isPackExpansion() &&
          Capture.getCapturedVar()->isParameterPack())
        notePack(Capture.getCapturedVar(), Stream.at(Capture.getLocation()));
    }
    return TraverseDecl(
        Lambda->getCallOperator()->getDescribedTemplate()
            ? static_cast<Decl *>(
                  Lambda->getCallOperator()->getDescribedTemplate())
            : Lambda->getCallOperator());
  }

  bool TraverseDecl(Decl *D) {
    if (!D)
      return true;
    auto *Function = dyn_cast<FunctionDecl>(D);
    const auto *Variable = dyn_cast<VarDecl>(D);
    bool Opens = Function || isa<RecordDecl>(D);
    SaveAndRestore Inside(Nested, Nested || Opens);
    SaveAndRestore Within(Around, Opens ? cast<DeclContext>(D) : Around);
    SaveAndRestore Folded(BelowConstant,
                          BelowConstant || (Opens && InConstant));
    SaveAndRestore Const(InConstVariable,
                         Variable && Variable->getType().isConstQualified());
    SaveAndRestore Result(Current, Function ? Function : Current);
    SaveAndRestore Constant(InConstant,
                            isa<StaticAssertDecl, EnumConstantDecl>(D) ||
                                (Variable && isConstant(*Variable)) ||
                                (InConstant && !Opens));
    return Base::TraverseDecl(D);
  }

  bool TraverseTemplateArgumentLoc(const TemplateArgumentLoc &Argument) {
    SaveAndRestore Constant(InConstant, true);
    return Base::TraverseTemplateArgumentLoc(Argument);
  }

  bool VisitArrayTypeLoc(ArrayTypeLoc Array) {
    Constants.insert(Array.getSizeExpr());
    return true;
  }

  bool VisitPackExpansionTypeLoc(PackExpansionTypeLoc Pack) {
    TypeExpansions.push_back(Stream.of(Pack.getSourceRange()));
    return true;
  }

  bool VisitTemplateTypeParmTypeLoc(TemplateTypeParmTypeLoc Parameter) {
    if (Parameter.getDecl() && Parameter.getDecl()->isParameterPack())
      notePack(Parameter.getDecl(), Stream.at(Parameter.getNameLoc()));
    return true;
  }

  bool VisitTemplateSpecializationTypeLoc(TemplateSpecializationTypeLoc Type) {
    const TemplateDecl *Template =
        Type.getTypePtr()->getTemplateName().getAsTemplateDecl();
    if (Template && Template->isParameterPack()) {
      notePack(Template, Stream.at(Type.getTemplateNameLoc()));
      Found.Packs.back().Specialization =
          Stream.of({Type.getTemplateNameLoc(), Type.getRAngleLoc()});
    }
    return true;
  }

  bool VisitSizeOfPackExpr(SizeOfPackExpr *Size) {
    if (const auto *Variable = dyn_cast<VarDecl>(Size->getPack()))
      mention(Variable, Size->getPackLoc());
    return true;
  }

  bool VisitDeclRefExpr(DeclRefExpr *Reference) {
    const ValueDecl *Named = Reference->getDecl();
    if (Named->isParameterPack())
      notePack(Named, Stream.at(Reference->getLocation()));
    if (!isa<VarDecl, BindingDecl, EnumConstantDecl>(Named) ||
        Reference->hasQualifier())
      return true;
    Mention &Made = mention(Named, Reference->getLocation());
    if (auto Known = Accesses.find(Reference);
        Known != Accesses.end() && !Nested)
      Made.Is = Known->second;
    Made.InConstant =
        InConstant && Reference->isNonOdrUse() != NOUR_Unevaluated;
    Made.InitializesConst = InConstVariable;
    if (const auto *Variable = dyn_cast<VarDecl>(Named);
        Variable && Variable->isLocalVarDecl() && Variable->getInit() &&
        Reference->isNonOdrUse() != NOUR_Unevaluated &&
        Stream.of(Variable->getInit()).contains(Made.Token))
      Found.OwnNames.push_back(Made.Token);
    Made.DeducesResult = Results.contains(Reference);
    Made.NeedsAddress = Made.Addressed = Addressed.contains(Reference);
    return true;
  }

  bool VisitImplicitCastExpr(ImplicitCastExpr *Cast) {
    if (Cast->getCastKind() == CK_LValueToRValue)
      noteAccess(Cast->getSubExpr(), Mention::Access::Read);
    return true;
  }

  bool VisitUnaryOperator(UnaryOperator *Operator) {
    if (Operator->getOpcode() == UO_AddrOf)
      Addressed.insert(Operator->getSubExpr()->IgnoreParens());
    if (Operator->isPostfix() && !Operator->isTypeDependent())
      noteAccess(Operator->getSubExpr(), Mention::Access::Write);
    return true;
  }

  bool VisitReturnStmt(ReturnStmt *Return) {
    const AutoType *Deduced =
        Current ? Current->getDeclaredReturnType()->getContainedAutoType()
                : nullptr;
    if (Deduced && Deduced->isDecltypeAuto() && Return->getRetValue())
      Results.insert(parse(Return->getRetValue(), Stream).Written);
    return true;
  }

  bool VisitVarDecl(VarDecl *Variable) {
    if (!Nested && Variable->isStaticLocal() && !isConstant(*Variable) &&
        !Variable->hasAttrs() && Variable->getBeginLoc().isFileID())
      Found.Statics.push_back(Stream.at(Variable->getLocation()));
    const TypeSourceInfo *Written = Variable->getTypeSourceInfo();
    const auto *Auto =
        Written ? dyn_cast<AutoType>(Written->getType()) : nullptr;
    if (Auto && Auto->isDecltypeAuto() && Variable->getInit() &&
        !Variable->isImplicit())
      Found.ExactCopies.push_back(Variable);
    return true;
  }

  bool VisitDeclStmt(DeclStmt *Declaration) {
    auto MayChange = [](const Decl *Each) {
      const auto *Variable = dyn_cast<VarDecl>(Each);
      if (!Variable || !Variable->isStaticLocal() || isConstant(*Variable) ||
          Variable->hasAttr<SectionAttr>())
        return false;
      const CXXRecordDecl *Class = Variable->getType()->getAsCXXRecordDecl();
      return !(Class && Class->isLambda() && Class->isEmpty()) &&
             !(Variable->getType().isConstant(Variable->getASTContext()) &&
               Variable->hasConstantInitialization());
    };
    if (!InCoroutine && llvm::any_of(Declaration->decls(), MayChange))
      Found.StaticDeclarations.push_back(Declaration);
    return true;
  }

  bool VisitCallExpr(CallExpr *Call) {
    if (!Nested &&
        llvm::is_contained({Builtin::BIalloca, Builtin::BI__builtin_alloca,
                            Builtin::BI__builtin_alloca_with_align},
                           Call->getBuiltinCallee()))
      Found.StackAllocations.push_back(Stream.of(Call).Begin);
    return true;
  }

  bool VisitUnaryExprOrTypeTraitExpr(UnaryExprOrTypeTraitExpr *Trait) {
    if (!Trait->isArgumentType() &&
        llvm::is_contained({UETT_AlignOf, UETT_PreferredAlignOf},
                           Trait->getKind()))
      Found.Alignments.push_back(Trait);
    return true;
  }

  bool VisitFieldDecl(FieldDecl *Field) {
    Constants.insert(Field->getBitWidth());
    return true;
  }

  bool VisitMemberExpr(MemberExpr *Member) { return noteTemplate(*Member); }
  bool VisitUnresolvedMemberExpr(UnresolvedMemberExpr *Member) {
    return noteTemplate(*Member);
  }
  bool VisitCXXDependentScopeMemberExpr(CXXDependentScopeMemberExpr *Member) {
    return noteTemplate(*Member);
  }

  bool VisitIfStmt(IfStmt *If) {
    if (If->isConstexpr())
      Constants.insert(If->getCond());
    return true;
  }

  bool VisitGotoStmt(GotoStmt *Goto) { return noteLabel(*Goto); }
  bool VisitAddrLabelExpr(AddrLabelExpr *Address) {
    return noteLabel(*Address);
  }

  bool VisitPredefinedExpr(PredefinedExpr *Name) {
    Found.FunctionNames.push_back({Stream.at(Name->getLocation()), Nested});
    return true;
  }

  bool VisitStmt(Stmt *S) {
    if (const auto *Case = dyn_cast<CaseStmt>(S))
      Constants.insert(Case->getLHS());
    if (Nested)
      return true;
    auto Start = [&](const Stmt *Of) { return Stream.at(Of->getBeginLoc()); };
    if (isa<CoroutineSuspendExpr, DependentCoawaitExpr>(S)) {
      Found.Suspensions.push_back(Start(S));
      Found.OperandEnds[Start(S)] = Stream.of(S).End;
      return true;
    }
    if (const auto *Address = dyn_cast<AddrLabelExpr>(S)) {
      // A computed goto may come from anywhere.
      Found.LabelAddresses.push_back(Start(S));
      Found.Jumps.push_back(
          {Tokens::None, Start(Address->getLabel()->getStmt())});
    } else if (const auto *Asm = dyn_cast<GCCAsmStmt>(S)) {
      for (const AddrLabelExpr *Target : Asm->labels())
        Found.Jumps.push_back({Start(S), Start(Target->getLabel()->getStmt())});
    } else if (isa<LabelStmt, SwitchCase>(S))
      Found.Labels.push_back(Start(S));
    else if (const auto *Goto = dyn_cast<GotoStmt>(S))
      Found.Jumps.push_back({Start(S), Start(Goto->getLabel()->getStmt())});
    else if (const auto *Switch = dyn_cast<SwitchStmt>(S))
      for (const SwitchCase *Case = Switch->getSwitchCaseList(); Case;
           Case = Case->getNextSwitchCase())
        Found.Jumps.push_back({Stream.at(Switch->getRParenLoc()), Start(Case)});
    else if (isa<ContinueStmt>(S))
      Found.Continues.emplace_back(Start(S), InnermostLoop);
    else if (const auto *Return = dyn_cast<CoreturnStmt>(S))
      Found.Returns.push_back(Return);
    else if (const auto *Throw = dyn_cast<CXXThrowExpr>(S))
      Found.Throws.push_back(Throw);
    return true;
  }

private:
  static bool suspends(const Stmt *S) {
    return S && !isa<LambdaExpr>(S) &&
           (isa<CoroutineSuspendExpr, DependentCoawaitExpr>(S) ||
            llvm::any_of(S->children(), suspends));
  }

  static bool isConstant(const VarDecl &Variable) {
    const Expr *Init = Variable.getInit();
    return Variable.isConstexpr() ||
           (Init && !Init->isValueDependent() && !isa<ParmVarDecl>(Variable) &&
            !Variable.getType()->isReferenceType() &&
            Variable.isUsableInConstantExpressions(Variable.getASTContext()));
  }

  Mention &mention(const ValueDecl *Variable, SourceLocation Loc) {
    Mention &Made = Found.Mentions[Variable].emplace_back();
    Made.Token = Stream.at(Loc);
    Made.Nested = Nested;
    Made.OutOfReach = BelowConstant || !canCapture(*Variable);
    return Made;
  }

  bool canCapture(const ValueDecl &Variable) const {
    for (const DeclContext *In = Around;
         In && !In->Encloses(Variable.getDeclContext()); In = In->getParent()) {
      const auto *Class = dyn_cast<CXXRecordDecl>(In);
      auto Names = [&](const LambdaCapture &Each) {
        return Each.capturesVariable() && Each.getCapturedVar() == &Variable;
      };
      if (Class && (!Class->isLambda() ||
                    (Class->getLambdaCaptureDefault() == LCD_None &&
                     llvm::none_of(Class->captures(), Names))))
        return false;
    }
    return true;
  }

  template <class Access> bool noteTemplate(const Access &Member) {
    if (Member.hasExplicitTemplateArgs() && !Member.hasTemplateKeyword() &&
        !Member.isImplicitAccess() &&
        !isa<CXXThisExpr>(Member.getBase()->IgnoreParenImpCasts()))
      Found.MemberTemplates.push_back(Stream.at(Member.getMemberLoc()));
    return true;
  }

  template <class Use> bool noteLabel(const Use &Name) {
    Found.LabelNames[Name.getLabel()].push_back(Stream.at(Name.getLabelLoc()));
    return true;
  }

  void notePack(const NamedDecl *Pack, unsigned Token) {
    TokenRange Innermost = Expansion;
    for (TokenRange Range : TypeExpansions)
      if (Range.contains(Token) && Innermost.contains(Range))
        Innermost = Range;
    Found.Packs.push_back({Token, Pack, Innermost});
  }

  /// Notes that nothing keeps the address of the object that `E` denotes.
  void noteAccess(const Expr *E, Mention::Access Is) {
    E = E->IgnoreImplicit()->IgnoreParens();
    const auto *Binary = dyn_cast<BinaryOperator>(E);
    const auto *Unary = dyn_cast<UnaryOperator>(E);
    if (E->isTypeDependent())
      return;
    if (Binary && Binary->isAssignmentOp())
      noteAccess(Binary->getLHS(), Mention::Access::Write);
    else if (Unary && Unary->isPrefix())
      noteAccess(Unary->getSubExpr(), Mention::Access::Write);
    else if (isa<DeclRefExpr>(E))
      Accesses.try_emplace(E, Is);
  }

  void noteDiscardedChildren(const Stmt *S) {
    if (isa<DeclStmt, CoreturnStmt, CXXForRangeStmt, CoroutineBodyStmt,
            AsmStmt>(S))
      return;
    for (const Stmt *Child : S->children())
      if (const auto *E = dyn_cast_or_null<Expr>(Child);
          E && E->getType()->isScalarType() &&
          !isa<DeclRefExpr>(E->IgnoreParenImpCasts()))
        noteAccess(E, Mention::Access::Read);
  }

  Survey &Found;
  const Tokens &Stream;
  bool Nested = false;
  bool InCoroutine = false;
  bool InConstant = false;
  /// In a lambda that stands where a constant is required.
  bool BelowConstant = false;
  bool InConstVariable = false;
  const DeclContext *Around = nullptr;
  const FunctionDecl *Current = nullptr;
  Stmt *InnermostLoop = nullptr;
  TokenRange Expansion;
  std::vector<TokenRange> TypeExpansions;
  llvm::DenseSet<const Stmt *> Constants, Results, Addressed;
  llvm::DenseMap<const Expr *, Mention::Access> Accesses;
};
// NOLINTEND(readability-identifier-naming, *-derived-method-shadowing-*)

/// Completes the mentions with what only an instantiation shows.
class UseFinder {
public:
  UseFinder(Survey &Found, const Tokens &Stream) {
    for (auto &[Variable, Places] : Found.Mentions)
      for (Mention &Each : Places)
        if (Each.Token != Tokens::None)
          ByLocation[Stream.location(Each.Token)] = &Each;
  }

  enum class Need : std::uint8_t { Address, Value, Constant };

  void visit(const Stmt *S, Need Wanted) {
    if (const auto *Name = dyn_cast<DeclRefExpr>(S))
      if (Mention *Known = Name->getLocation().isValid()
                               ? ByLocation.lookup(Name->getLocation())
                               : nullptr;
          Known && !Name->isNonOdrUse()) {
        Known->NeedsAddress |= Wanted == Need::Address;
        Known->InConstant |= Wanted == Need::Constant;
      }
    const auto *Cast = dyn_cast<ImplicitCastExpr>(S);
    const auto *Member = dyn_cast<MemberExpr>(S);
    if (Wanted == Need::Constant || isImmediateCall(S))
      Wanted = Need::Constant;
    else if (Cast && Cast->getCastKind() == CK_LValueToRValue)
      Wanted = Need::Value;
    else if (!Cast && !isa<ParenExpr, ArraySubscriptExpr>(S) &&
             !(Member && isa<FieldDecl>(Member->getMemberDecl())))
      Wanted = Need::Address;
    // An await has its operand once more in each call that it implies.
    if (const auto *Await = dyn_cast<CoroutineSuspendExpr>(S))
      return visit(Await->getCommonExpr(), Wanted);
    for (const Stmt *Child : S->children())
      if (Child)
        visit(Child, Wanted);
  }

private:
  llvm::DenseMap<SourceLocation, Mention *> ByLocation;
};

bool anyIn(const std::vector<unsigned> &Sorted, TokenRange Range) {
  auto First = llvm::lower_bound(Sorted, Range.Begin);
  return First != Sorted.end() && *First < Range.End;
}

} // namespace

bool Survey::suspendsIn(TokenRange Range) const {
  return anyIn(Suspensions, Range);
}

bool Survey::maySuspendAfter(unsigned Token) const {
  return suspendsIn({Token, Tokens::None}) ||
         llvm::any_of(Loops,
                      [&](TokenRange Loop) {
                        return Loop.contains(Token) && suspendsIn(Loop);
                      }) ||
         llvm::any_of(Jumps, [&](Jump Each) {
           return Each.From > Token && suspendsIn({Each.To, Token});
         });
}

bool Survey::takesLabelAddressIn(TokenRange Range) const {
  return anyIn(LabelAddresses, Range);
}

bool Survey::hasLabelIn(TokenRange Range) const { return anyIn(Labels, Range); }

bool Survey::hasStaticIn(TokenRange Range) const {
  return anyIn(Statics, Range);
}

bool Survey::hasOwnNameIn(TokenRange Range) const {
  return anyIn(OwnNames, Range);
}

bool Survey::hasLambdaIn(TokenRange Range) const {
  return anyIn(LambdaStarts, Range);
}

ArrayRef<Mention> Survey::mentionsOf(const ValueDecl *Variable) const {
  auto Found = Mentions.find(Variable);
  if (Found == Mentions.end())
    return {};
  return Found->second;
}

Survey survey(const Stmt *Body, ArrayRef<const FunctionDecl *> Instantiations,
              const Tokens &Stream) {
  Survey Found;
  Surveyor(Found, Stream).TraverseStmt(const_cast<Stmt *>(Body));
  llvm::sort(Found.Suspensions);
  llvm::sort(Found.Labels);
  llvm::sort(Found.LambdaStarts);
  llvm::sort(Found.Statics);
  llvm::sort(Found.OwnNames);
  llvm::sort(Found.LabelAddresses);
  for (auto &[Variable, Places] : Found.Mentions)
    llvm::sort(Places, [](const Mention &A, const Mention &B) {
      return A.Token < B.Token;
    });
  UseFinder Uses(Found, Stream);
  for (const FunctionDecl *Each : Instantiations)
    Uses.visit(writtenBody(*Each), UseFinder::Need::Address);
  return Found;
}

} // namespace movenext
