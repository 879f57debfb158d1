//===- Traits.cpp - Questions about an expression -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "movenext/Analysis/Traits.h"
#include "movenext/Analysis/Objects.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace movenext {

using Kind = Node::Kind;

/// The operand of std::move or std::forward, if `N` is a call of one.
static const Node *castOperand(const Node &N) {
  const auto *Call = dyn_cast<CallExpr>(N.Written);
  if (!Call || Call->getNumArgs() != 1 || N.Operands.size() != 2)
    return nullptr;
  auto IsCast = [](const NamedDecl *D) {
    return D && D->isInStdNamespace() && D->getIdentifier() &&
           (D->getName() == "move" || D->getName() == "forward");
  };
  const auto *Lookup = dyn_cast<UnresolvedLookupExpr>(Call->getCallee());
  bool Casts = Lookup ? Lookup->getNumDecls() > 0 && !Lookup->requiresADL() &&
                            llvm::all_of(Lookup->decls(), IsCast)
                      : IsCast(Call->getDirectCallee());
  return Casts ? &N.Operands[1] : nullptr;
}

/// Whether a constructor of `T` is in another file, and may keep `this`.
static bool hasUnseenConstructor(QualType T) {
  const CXXRecordDecl *Class = T->getAsCXXRecordDecl();
  return Class && !isStandard(*Class) &&
         llvm::any_of(Class->ctors(), [](const CXXConstructorDecl *Each) {
           return Each->isUserProvided() && Each->isUsed() &&
                  !Each->isDefined();
         });
}

/// Whether an extra move of a `T` could be noticed.
static bool hasIdentity(QualType T, const ASTContext &Context) {
  return !T.isNull() && T->isRecordType() &&
         (!T.isTriviallyCopyableType(Context) ||
          !T->getAsRecordDecl()->canPassInRegisters() || pointsIntoItself(T) ||
          hasUnseenConstructor(T));
}

/// Whether making the object `N` could run a constructor or a default member
/// initialiser of the user's, or ending it a destructor.
static bool runsCode(const Node &N, const ASTContext &Context) {
  if (isa_and_nonnull<CXXConstructExpr>(N.Consumer))
    return true;
  return isa_and_nonnull<InitListExpr, CXXParenListInitExpr>(N.Consumer) &&
         (N.Consumer->getType().isDestructedType() ||
          N.Consumer->HasSideEffects(Context));
}

/// Whether the compiler evaluates an operand, as part of a consteval call. Such
/// an operand has no effects, and must stay where it is written.
static bool isImmediate(ArrayRef<Evaluation> All) {
  return !All.empty() && llvm::all_of(All, [](const Evaluation &Each) {
    for (const Expr *E = Each.Of->Used; E; E = unwrap(E))
      if (isImmediateCall(E))
        return true;
    return false;
  });
}

Traits::Traits(const FunctionDecl &Function, TokenRange Body,
               const Survey &Found, const Facts &Known, const Tokens &Stream)
    : Function(Function), Context(Function.getASTContext()), Body(Body),
      Found(Found), Known(Known), Stream(Stream) {}

const Node &Traits::tree(const Expr *E) {
  const Node &Root = Trees.emplace_back(parse(E, Stream));
  for (SmallVector<const Node *> Open = {&Root}; !Open.empty();) {
    const Node *Parent = Open.pop_back_val();
    for (const Node &Operand : Parent->Operands) {
      Parents[Operand.Range] = Parent;
      Open.push_back(&Operand);
    }
  }
  return Root;
}

const Node *Traits::consumerOf(TokenRange Operand) const {
  auto Parent = Parents.find(Operand);
  return Parent == Parents.end() ? nullptr : Parent->second;
}

bool Traits::isCallee(const Node &Parent, const Node &N) const {
  if (&N != &Parent.Operands.front() || !isa<CallExpr>(Parent.Written) ||
      isa<CXXOperatorCallExpr>(Parent.Written) ||
      N.withoutParens().Is != Kind::Member)
    return false;
  return !anyEvaluation(N, [](const Evaluation &E) {
    QualType T = E.Of->Written->getType();
    return !T->isFunctionType() && !T->isPlaceholderType();
  });
}

bool Traits::hasOpenCallee(const Node &N) const {
  if (!isa_and_nonnull<CallExpr>(N.Consumer) || N.Operands.empty())
    return false;
  const Node &Callee = N.Operands[0].withoutParens();
  return isDependent(Callee) && !isa<OverloadExpr, MemberExpr>(Callee.Written);
}

bool Traits::passesOn(const Node &Parent, const Node &N) const {
  switch (Parent.Is) {
  case Kind::Paren:
  case Kind::Comma:
  case Kind::Conditional:
  case Kind::Elvis:
  case Kind::Logical:
  case Kind::Expansion:
  case Kind::Lambda:
    return true;
  case Kind::Operation:
    // An operator is not expected to keep the address of a literal.
    return isCallee(Parent, N) ||
           (N.Is == Kind::Leaf && !Parent.Consumer &&
            !isa<CXXUnresolvedConstructExpr>(Parent.Written));
  default:
    return false;
  }
}

bool Traits::keepsArray(const Node &N) const {
  return anyEvaluation(N, [&](const Evaluation &E) {
    if (!E.Of->Array || E.Of->Operands.empty())
      return false;
    // A standard container copies the elements, so only their ends could show.
    const auto *Construct = dyn_cast<CXXConstructExpr>(E.Of->Consumer);
    const CXXRecordDecl *Class =
        Construct ? Construct->getType()->getAsCXXRecordDecl() : nullptr;
    return !Class || !Class->isInStdNamespace() ||
           Class->hasTrivialDestructor() ||
           E.Of->Array->getSubExpr()->getType().isDestructedType();
  });
}

bool Traits::namesThreadLocal(const Node &N) const {
  return anyEvaluation(N.withoutParens(), [](const Evaluation &E) {
    const auto *Variable =
        dyn_cast_or_null<VarDecl>(E.Of->Written->getReferencedDeclOfCallee());
    return isa<DeclRefExpr, MemberExpr>(E.Of->Written) && Variable &&
           Variable->getTLSKind();
  });
}

bool Traits::isOwnVariable(const VarDecl &Variable) const {
  return Variable.hasLocalStorage() && !Variable.isInitCapture() &&
         (Variable.getDeclContext()->Equals(&Function) ||
          Body.contains(Stream.at(Variable.getLocation())));
}

bool Traits::anyEvaluation(
    const Node &N, llvm::function_ref<bool(const Evaluation &)> Test) const {
  return llvm::any_of(evaluationsOf(N), Test);
}

bool Traits::mayBePRValue(const Node &N) const {
  if (!isDependent(N))
    return N.Written->isPRValue() && !N.Written->hasPlaceholderType();
  if (N.Is == Kind::Paren || N.Is == Kind::Comma)
    return mayBePRValue(N.Operands.back());
  if (const auto *Cast = dyn_cast<ExplicitCastExpr>(N.Written))
    return !Cast->getTypeAsWritten()->isReferenceType();
  return !llvm::is_contained({Kind::Leaf, Kind::Member, Kind::List}, N.Is) &&
         !castOperand(N) && !isa<ArraySubscriptExpr>(N.Written);
}

bool Traits::mayBeVoid(const Node &N) const {
  if (!isDependent(N))
    return N.Written->getType()->isVoidType();
  const Node &Bare = N.withoutParens();
  return mayBePRValue(Bare) && Bare.Is != Kind::Lambda &&
         Bare.Is != Kind::New && Bare.Is != Kind::Logical &&
         (!isa<BinaryOperator>(Bare.Written) || Bare.Is == Kind::Comma);
}

bool Traits::isBuiltInPlace(const Node &N) const {
  if (N.Is == Kind::Expansion)
    return isBuiltInPlace(N.Operands[0]);
  auto Binds = [](const Evaluation &E) {
    // A base class is moved from the temporary that initialises it.
    return E.Temporary && E.ConvertedTo.isNull() && !E.Copied;
  };
  auto Builds = [&](const Evaluation &E) {
    const Expr *Written = E.Of->Written;
    return hasIdentity(E.ConvertedTo, Context) ||
           (hasIdentity(Written->getType(), Context) && E.Conversions.empty() &&
            (E.Copied || (Written->isPRValue() && !E.Temporary)));
  };
  return anyEvaluation(N, Builds) && !anyEvaluation(N, Binds);
}

bool Traits::initializesParameter(const Node &N) const {
  const Node *Parent = consumerOf(N.Range);
  if (!Parent)
    return Stream[N.Range.Begin - 1].isOneOf(tok::kw_co_return, tok::kw_return);
  if (Parent->Is == Kind::Await || Parent->Is == Kind::Yield)
    return true;
  if (Parent->Is == Kind::Expansion)
    return initializesParameter(*Parent);
  if (Parent->Is == Kind::Fold)
    return true;
  // What these two make is not what they give.
  const auto *New = dyn_cast<CXXNewExpr>(Parent->Written);
  if (New ? New->hasInitializer() && N.Range == Parent->Operands.back().Range
          : isa<CXXThrowExpr>(Parent->Written))
    return false;
  return !anyEvaluation(*Parent, [&](const Evaluation &E) {
    const Expr *Consumer = E.Of->Consumer ? E.Of->Consumer : E.Of->Written;
    if (!E.Of->Array &&
        isa<CallExpr, CXXConstructExpr, CXXRewrittenBinaryOperator>(Consumer))
      return false;
    return E.Temporary || E.Of->Array || !initializesParameter(*Parent);
  });
}

bool Traits::isImmovable(const Node &N) const {
  if (N.Is == Kind::Expansion)
    return isImmovable(N.Operands[0]);
  return isBuiltInPlace(N) && anyEvaluation(N, [&](const Evaluation &E) {
           QualType T = E.ConvertedTo.isNull() ? E.Of->Written->getType()
                                               : E.ConvertedTo;
           // An argument that travels in registers is copied in any case.
           const Node *Parent = consumerOf(N.Range);
           bool Travels =
               T->isRecordType() &&
               T->getAsRecordDecl()->canPassInRegisters() && Parent &&
               isa_and_nonnull<CallExpr, CXXConstructExpr>(Parent->Consumer) &&
               !Parent->Array;
           return cannotMove(T) || (pointsIntoItself(T) && !Travels) ||
                  (moveRunsUsersCode(T) && !initializesParameter(N));
         });
}

bool Traits::hasUnwritten(const Node &N, bool InConversion) const {
  return anyEvaluation(N, [&](const Evaluation &E) {
    return llvm::any_of(Known.temporariesOf(*E.Of), [&](const Temporary &Each) {
      return Each.Is == Temporary::Role::Unwritten &&
             Each.InConversion == InConversion &&
             (Each.MustLast || Each.isExtended());
    });
  });
}

bool Traits::isTemporary(const Node &N, bool PassedOn) const {
  if (N.Is == Kind::Expansion)
    return isTemporary(N.Operands[0], PassedOn);
  if (anyEvaluation(N, [](const Evaluation &E) { return E.Temporary; }))
    return true;
  if (PassedOn || !mayBePRValue(N) || isa<CXXThisExpr>(N.Written) ||
      isImmediate(evaluationsOf(N)))
    return false;
  if (!isDependent(N))
    return evaluationsOf(N).empty() && !mayBeVoid(N);
  // A reference to a constant would need a definition, which it may lack.
  auto IsFolded = [](const Expr &Part) {
    const auto *Name = dyn_cast<DeclRefExpr>(&Part);
    return Name && Name->isNonOdrUse() == NOUR_Constant;
  };
  return !anyEvaluation(N, [&](const Evaluation &E) {
    const Expr *Written = E.Of->Written;
    return (E.Copied && anyPartIs(Written, IsFolded)) ||
           Written->getType()->isVoidType() || Written->hasPlaceholderType() ||
           Written->refersToBitField() ||
           (Written->isPRValue() && hasIdentity(Written->getType(), Context));
  });
}

bool Traits::isConverted(const Node &N) const {
  if (N.Is == Kind::Expansion)
    return isConverted(N.Operands[0]);
  return anyEvaluation(
      N, [](const Evaluation &E) { return !E.Conversions.empty(); });
}

bool Traits::hasExtendedTemporary(const Node &N) const {
  return anyEvaluation(N,
                       [&](const Evaluation &E) {
                         return llvm::any_of(
                             Known.temporariesOf(*E.Of),
                             std::mem_fn(&Temporary::isExtended));
                       }) ||
         llvm::any_of(N.Operands, [&](const Node &Operand) {
           return hasExtendedTemporary(Operand);
         });
}

bool Traits::isBusy(const Node &Parent, const Node &N, bool Early) {
  return needsSteps(N, Early) ||
         (Early && (isTemporary(N, passesOn(Parent, N)) || isConverted(N) ||
                    hasUnwritten(N, /*InConversion=*/true) ||
                    anyEvaluation(N, [](const Evaluation &E) {
                      return E.ArrowTemporary;
                    })));
}

bool Traits::leavesObject(const Node &N) const {
  auto Leaves = [](const Expr *E) {
    return E->isPRValue() && outlivesDiscard(E->getType());
  };
  if (!isDependent(N))
    return Leaves(N.Written);
  if (evaluationsOf(N).empty())
    return mayBePRValue(N);
  return anyEvaluation(
      N, [&](const Evaluation &E) { return Leaves(E.Of->Written); });
}

bool Traits::holdsTemporaries(const Node &N) {
  if (auto Cached = HoldsTemporaries.find(&N); Cached != HoldsTemporaries.end())
    return Cached->second;
  bool Holds = N.Is == Kind::Block || keepsArray(N) || hasUnwritten(N) ||
               (N.Is == Kind::Comma && leavesObject(N.Operands[0])) ||
               llvm::any_of(N.Operands, [&](const Node &Operand) {
                 return isBusy(N, Operand, true);
               });
  return HoldsTemporaries[&N] = Holds;
}

bool Traits::needsSteps(const Node &N, bool Early) {
  return suspends(N) ||
         (Early && !isImmediate(evaluationsOf(N)) && holdsTemporaries(N));
}

bool Traits::isOverloaded(const Node &N) const {
  return anyEvaluation(
      N, [](const Evaluation &E) { return E.Of->Is == Kind::Operation; });
}

bool Traits::isPure(const Node &N) const {
  if (isImmediate(evaluationsOf(N)))
    return true;
  if (anyEvaluation(N, [&](const Evaluation &E) {
        return !E.ConvertedTo.isNull() || E.Arrows > 0 ||
               isa<CXXOperatorCallExpr>(E.Of->Written) ||
               runsCode(*E.Of, Context) ||
               (E.Copied && E.Of->Written->getType()->isRecordType()) ||
               llvm::any_of(E.Conversions, [](auto Each) {
                 return Each.Type->isRecordType();
               });
      }))
    return false;
  if (const Node *Operand = castOperand(N))
    return isPure(*Operand);

  const Expr *E = N.Written;
  const auto *Binary = dyn_cast<BinaryOperator>(E);
  const auto *Unary = dyn_cast<UnaryOperator>(E);
  bool Resolved = !isDependent(N) || !evaluationsOf(N).empty();
  bool Harmless = false;
  if (N.Is == Kind::Leaf)
    Harmless = !isa<UserDefinedLiteral, CXXThrowExpr, ChooseExpr,
                    GenericSelectionExpr>(E);
  else if (Binary || Unary)
    Harmless = Resolved && !(Binary && Binary->isAssignmentOp()) &&
               !(Unary && Unary->isIncrementDecrementOp());
  else if (const auto *Cast = dyn_cast<ExplicitCastExpr>(E))
    Harmless = !isa<CXXDynamicCastExpr>(Cast) &&
               (Resolved || Cast->getTypeAsWritten()->isReferenceType());
  else
    Harmless = llvm::is_contained({Kind::Paren, Kind::Member, Kind::Conditional,
                                   Kind::Expansion},
                                  N.Is) ||
               (Resolved && isa<ArraySubscriptExpr, InitListExpr>(E) &&
                !E->getType().isDestructedType());
  return Harmless && llvm::all_of(N.Operands, [&](const Node &Operand) {
           return isPure(Operand);
         });
}

bool Traits::isUndisturbed(const ValueDecl *Named, TokenRange During) const {
  const auto *Variable = dyn_cast<VarDecl>(Named);
  if (!Variable || Variable->getType().isVolatileQualified() ||
      !Variable->getType()->isScalarType())
    return false;
  if (Variable->getType().isConstQualified())
    return !Variable->getTLSKind();
  return isOwnVariable(*Variable) &&
         llvm::all_of(Found.mentionsOf(Variable), [&](const Mention &Each) {
           return Each.Is == Mention::Access::Read ||
                  (Each.Is == Mention::Access::Write &&
                   !During.contains(Each.Token));
         });
}

bool Traits::isStable(const Node &N, bool Ordered, TokenRange During) const {
  if (isImmediate(evaluationsOf(N)))
    return true;
  if (!isPure(N))
    return false;
  const Node &Bare = N.withoutParens();
  bool Read =
      evaluationsOf(N).empty()
          ? Ordered && N.Is != Kind::Expansion && !mayBePRValue(N) &&
                !isa<OverloadExpr>(Bare.Written)
          : anyEvaluation(N, [](const Evaluation &E) { return E.Copied; });
  if (Read) {
    const auto *Reference = dyn_cast<DeclRefExpr>(Bare.Written);
    return Reference && (!isa<VarDecl, BindingDecl>(Reference->getDecl()) ||
                         isUndisturbed(Reference->getDecl(), During));
  }
  if (namesThreadLocal(N))
    return false;
  // Reading a reference member needs its object, which may be gone by then.
  if (const auto *Member = dyn_cast<MemberExpr>(Bare.Written))
    if (Member->getMemberDecl()->getType()->isReferenceType())
      return false;
  if (const Node *Operand = castOperand(Bare))
    return isStable(*Operand, false, During);
  return llvm::all_of(Bare.Operands, [&](const Node &Operand) {
    return isStable(Operand,
                    Bare.Is == Kind::Member
                        ? Stream.is(Operand.Range.End, tok::arrow)
                        : Ordered,
                    During);
  });
}

} // namespace movenext
