//===- Planner.h - From one coroutine to its steps and slots ----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The planner takes a statement apart only if it contains a suspension, or
/// declares something that lives across one. In an expression, what is
/// evaluated before the last suspension becomes steps, and what follows stays
/// in place: the *residual*. Two words recur:
///
///  - An expression is *kept* if it is evaluated in a step. Its temporaries
///  must
///    then outlive that step, so they get slots.
///  - An operand is *closed* if its value is saved in a slot, because another
///    operand's steps come before its consumer.
///
/// Each Plan*.cpp file has one family of constructs.
///
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_ANALYSIS_PLANNER_H
#define MOVENEXT_LIB_ANALYSIS_PLANNER_H

#include "Builder.h"
#include "Declarator.h"
#include "Facts.h"
#include "Spelling.h"
#include "Survey.h"
#include "movenext/Analysis/Discover.h"
#include "movenext/Frontend/ParsedUnit.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"

namespace movenext {

class Planner {
public:
  /// Reports what it cannot lower to the unit's diagnostics.
  static std::unique_ptr<Coroutine> plan(const WrittenCoroutine &Written,
                                         const ParsedUnit &Unit,
                                         const Tokens &Stream);

private:
  using Parts = std::vector<std::pair<TokenRange, Code>>;

  Planner(Coroutine &Result, const WrittenCoroutine &Written,
          Annotation Wrapper, const Tokens &Stream);

  // PlanFunction.cpp
  void planSignature();
  void planObjectParameter();
  void checkParameterCopies();
  void planParameters();
  void planBody();
  void findKnownTypes();
  void refuse(unsigned Token, llvm::StringRef Message);
  bool promiseIsDependent() const;

  // PlanRewrites.cpp
  void rewrite(TokenRange Range, Code Text);
  void rewriteCopiedCode();
  Code typeAsName(const Slot &Variable);
  void rewriteMentions(const Slot &Variable);
  void rewriteFunctionNames();
  void markMemberTemplates();
  void spellOutThis(const Node &N);
  void silenceAsMacrosDo(const ParsedUnit &Unit);
  void findConstCaptures();

  // PlanReturns.cpp
  Code returnStatement(const clang::CoreturnStmt &Return, Code Value);
  std::optional<bool> returnsVoid(const clang::CoreturnStmt &Return);
  Code movedIfLocal(const clang::Expr *Operand, Code Value);
  void planReturn(const clang::CoreturnStmt &Return);

  // PlanStatements.cpp
  void planStatement(const clang::Stmt *S, Region &Scope);
  void planStatements(llvm::ArrayRef<const clang::Stmt *> List, Region &Scope);
  void planInside(const clang::Stmt *Body, Region &Scope);
  void planScope(const clang::Stmt *Body);
  Steps scopeOf(const clang::Stmt *Body);
  void planInScope(TokenRange Range, bool Declares,
                   llvm::function_ref<void(Region &)> Fill);
  void planIf(const clang::IfStmt &If);
  void planSwitch(const clang::SwitchStmt &Switch);
  void planTry(const clang::CXXTryStmt &Try);
  Arm planHandler(const clang::CXXCatchStmt &Handler);
  Code planCondition(const clang::Expr *Condition,
                     const clang::VarDecl *Variable, Region &Scope,
                     bool AsBool = true);
  void echo(TokenRange Range);
  /// Gives the steps of one full expression a guard. `Declares` keeps what the
  /// last of them declares in scope.
  void fullExpression(TokenRange Range, Builder::Action Fill,
                      bool Declares = false);

  // PlanLoops.cpp
  void planLoop(const clang::Stmt &Loop, const clang::Expr *Condition,
                const clang::VarDecl *Variable, const clang::Expr *Increment,
                const clang::Stmt *Body);
  void planFor(const clang::ForStmt &For);
  void planDo(const clang::DoStmt &Do);
  void planRangeFor(const clang::CXXForRangeStmt &For);
  void planBodyThenContinue(const clang::Stmt &Loop, const clang::Stmt *Body);
  void breakUnless(const Code &Condition);
  Code planRange(const clang::CXXForRangeStmt &For, Region &Scope);
  Slot &planIterator(const clang::DeclStmt *Declaration, const Code &Range,
                     llvm::StringRef Which, unsigned Token, Region &Scope);

  // PlanDeclarations.cpp
  void planDeclaration(const clang::DeclStmt &Declaration, Region &Scope);
  void planDeclarator(const Declarator &D, Region &Scope);
  bool isNeededLater(unsigned Token, const Region &Scope) const;
  bool sharesStaticIn(TokenRange Range) const;
  void planTag(const clang::TagDecl &Tag, std::vector<Declarator> &Variables,
               Region &Scope);
  void planStatic(const Declarator &D, Region &Scope);
  void planConstant(const Declarator &D, Region &Scope);
  void planAnonymousUnion(const clang::DeclStmt &Declaration,
                          const clang::VarDecl &Object, Region &Scope);
  bool isConstant(const Declarator &D) const;
  bool needsOwnObject(const Declarator &D) const;
  void markConstant(const Declarator &D);
  bool isMovable(const LocalDeclaration &Local, TokenRange Written) const;
  void declareLocal(LocalDeclaration Local, TokenRange Written);

  // PlanVariables.cpp
  /// `Given` stands for an initialiser that the user did not write.
  void planVariable(const Declarator &D, Region &Scope, const Code &Given = {});
  void planOnStack(const Declarator &D, const Node *Init, const Code &Given);
  void planObject(const Declarator &D, const Node *Init, const Code &Given,
                  Slot &Variable, Region &Scope);
  Slot &variableSlot(const clang::ValueDecl &Variable, std::string Name);
  bool isJumpedOver(const Declarator &D, const Region &Scope) const;
  void bindEarly(const Declarator &D, Slot &Variable, Region &Scope);
  void setType(Slot &Variable, const Declarator &D, const Code &Initializer);
  Code construction(const Declarator &D, const Node *Init, const Code &Value,
                    Slot &Variable);
  bool isDeadAtSuspensions(const Declarator &D, const Region &Scope) const;

  // PlanReferences.cpp
  bool mayBeReference(const Declarator &D) const;
  void markExtended(const Node &N);
  Code planReference(const Declarator &D, const Node *Init, Code Value,
                     Slot &Variable, Region &Scope);
  void planBindings(const Declarator &D, const Slot &Whole, Code Object,
                    Region &Scope);

  // PlanOperands.cpp
  struct Demand {
    bool Kept = false;
    bool Closed = false;
    /// The operand is sequenced before the steps that close it.
    bool Ordered = false;
    /// Its consumer cannot bind a reference to it, unless an instance says so.
    bool PassedOn = false;
  };
  Code operand(const Node &N, Demand D);
  std::vector<Code> operands(const Node &N, unsigned Sequenced, bool Kept,
                             bool CloseAll);
  Code lowerOperands(const Node &N, unsigned Sequenced, bool Kept,
                     bool CloseAll);
  Code closeOperand(const Node &N, const Code &Value, Demand D);
  Code followArrows(const Node &N, Code Value);
  bool isCallee(const Node &Parent, const Node &N) const;
  bool passesOn(const Node &Parent, const Node &N) const;

  // Traits.cpp
  bool anyUse(const Node &N, llvm::function_ref<bool(const Use &)> Test) const;
  bool suspends(const Node &N) const { return Found.suspendsIn(N.Range); }
  bool needsSteps(const Node &N, bool Kept);
  bool isBusy(const Node &Parent, const Node &N, bool Kept);
  bool leavesObject(const Node &N) const;
  bool holdsTemporaries(const Node &N);
  bool isTemporary(const Node &N, bool PassedOn) const;
  bool isConverted(const Node &N) const;
  bool hasExtendedTemporary(const Node &N) const;
  bool isBuiltInPlace(const Node &N) const;
  bool isImmovable(const Node &N) const;
  void requireElision(const clang::Expr *Saved, unsigned Token);
  bool isPure(const Node &N) const;
  bool isStable(const Node &N, bool Ordered) const;
  bool isUndisturbed(const clang::ValueDecl *Variable) const;
  bool isOverloaded(const Node &N) const;
  bool mayBePRValue(const Node &N) const;
  bool mayBeVoid(const Node &N) const;

  // PlanSaving.cpp
  Slot &newSlot(Slot::Role Is, unsigned Token, Region &Owner);
  Slot &save(const Node &N, Region &Owner,
             Slot::Role Is = Slot::Role::Temporary);
  /// `Like` has the type and category of `Value`, if it is not null.
  Slot &save(const Code &Value, const clang::Expr *Like, unsigned Token,
             Region &Owner, Slot::Role Is = Slot::Role::Temporary);
  /// Initialises a slot as `Type x = Value;` would.
  Slot &saveAs(const Code &Type, clang::QualType Concrete, const Code &Value,
               unsigned Token, Region &Owner,
               Slot::Role Is = Slot::Role::Temporary);
  Slot &hold(const Code &Value, unsigned Token);
  Code saveFlag(const Code &Value, unsigned Token);
  Code typeOf(const Slot &S);
  Code alias(const Code &Type, llvm::StringRef Name, unsigned Token);
  void describe(Slot &S, clang::QualType Concrete);
  Code asBool(const Node &N, const Code &Value) const;
  Region &ownerOf(bool IsExtended);

  // PlanConversions.cpp
  Code convert(const Node &N, Code Value, bool Required);
  bool isHarmless(const Node &N) const;

  // PlanHiddenTypes.cpp
  std::optional<Code>
  commonType(llvm::ArrayRef<Use> Uses,
             llvm::function_ref<clang::QualType(const Use &)> Wanted);
  std::vector<KnownType> typesAround(TokenRange Operand);
  bool canRepeat(const Node &N) const;
  std::optional<Code> conversionTable(const Node &N, const Code &Source);
  std::optional<Code> calleeType(const Node &Call);
  std::optional<Code> parameterType(const Node &N);

  // PlanDefaults.cpp
  bool hasDefaultTemporaries(const clang::Expr *Call) const;
  Code defaultArguments(const Node &N,
                        const clang::Expr *(*CallOf)(const Node &));

  // PlanExpressions.cpp
  const Node &tree(const clang::Expr *E);
  Code lower(const Node &N, bool Kept, bool CloseAll = false);
  void discard(const Node &N);
  void planExpressionStatement(const clang::Expr *E);
  Code lowerOperation(const Node &N, bool Kept, bool CloseAll);
  Code lowerComma(const Node &N, bool Kept);
  Code lowerLogical(const Node &N, bool Kept);
  Code saveCondition(const Node &N);
  Code lowerConditional(const Node &N, bool Kept);
  Code lowerElvis(const Node &N, bool Kept);
  Code lowerLambda(const Node &N, bool Kept);
  Code lowerBlock(const Node &N);

  // PlanAwait.cpp
  enum class Transforms : std::uint8_t { Always, Never, Unknown };
  Code lowerAwait(const Node &N);
  Transforms transformsOf(const Node &N) const;
  Code awaitOperand(const Node &N, bool Held);
  Code transformCall(const Node &N);
  Code operatorCall(const clang::CallExpr &Operator, const Code &Awaitable);
  void planKnownAwait(const Node &N, const Node &Shape, Suspension &Point);
  void planOpenAwait(const Node &N, Suspension &Point);
  Code operatorFinder(const Node &N);
  std::vector<Code> operatorScopes(const Node &N);
  /// Whether the await_suspend of `Suspend` returns a handle.
  static bool transfers(const clang::CoroutineSuspendExpr &Suspend);

  // PlanLists.cpp
  bool needsArray(const Node &N, bool Kept);
  Code lowerArray(const Node &N, bool Deduced);
  Slot *saveList(const Node &N, Region &Owner);
  const clang::InitListExpr *needsParts(const Node &N, bool Kept = false);
  bool canBuildParts(const clang::InitListExpr &List) const;
  std::optional<Code> aggregateType(const Node &N);
  void buildInParts(const Node &N, const clang::InitListExpr &List,
                    const Code &Target, Builder::Action Complete);
  void buildMembers(const Node &N, const clang::InitListExpr &List,
                    const Code &Target, std::vector<Slot *> &Owned);
  void buildElements(const Node &N, const Code &Target,
                     std::vector<Slot *> &Owned);
  /// How many operands there are once the packs among them are expanded.
  Code countOf(llvm::ArrayRef<Node> Operands);
  void buildMember(const Node *Operand, const Code &Default, const Code &Member,
                   unsigned Token, bool NeedsEnd, std::vector<Slot *> &Owned);

  // PlanNew.cpp
  Code lowerNew(const Node &N, bool Kept);

  // PlanPacks.cpp
  Code packSize(const Node &Whole);
  using Captures = llvm::DenseSet<
      std::pair<const clang::LambdaExpr *, const clang::NamedDecl *>>;
  bool captureElement(const Survey::PackUse &Use, TokenRange Element,
                      const std::string &Index, Captures &Done);
  bool makesNoTemporaries(const Node &N) const;
  Code saveElements(const Node &Whole, const Node &Element, bool Ordered);
  Code lowerExpansion(const Node &N, Demand D);
  Code lowerFold(const Node &N, bool Kept, bool Discarded);
  Code lowerLogicalFold(const Node &N, const Node &Element, const Node *Init);
  Code lowerShiftFold(const Node &N, const Node &Element, const Node &Init);
  void eachElement(const Node &Whole, const Node &Element,
                   Builder::Action Fill);

  Coroutine &Result;
  const clang::FunctionDecl &Pattern;
  clang::ASTContext &Context;
  const Tokens &Stream;
  Annotation Wrapper;
  Survey Found;
  Facts Instances;
  Speller Spell;
  Builder Build;

  std::vector<KnownType> KnownTypes;
  std::deque<Node> Trees;
  /// What consumes each written operand.
  std::map<TokenRange, const Node *> Parents;
  llvm::DenseMap<const Node *, bool> HoldsTemporaries;
  llvm::DenseMap<const clang::ValueDecl *, Slot *> Variables;
  std::map<unsigned, Closure *> Closures;
  llvm::DenseSet<unsigned> ExplicitThis;
  bool AssumesNoTransform = false;

  /// The temporaries that a reference would extend, were their types known.
  llvm::DenseSet<const Node *> Extended;
  /// Declarations before this token are hoisted even if no suspension follows.
  unsigned LocalsAreNeededUntil = 0;
  /// The full expression being planned, and the scope of the variable that it
  /// initialises.
  Region *Temporaries = nullptr;
  Region *Declaring = nullptr;
};

} // namespace movenext

#endif // MOVENEXT_LIB_ANALYSIS_PLANNER_H
