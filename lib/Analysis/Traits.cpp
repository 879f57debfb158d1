//===- Traits.cpp - Questions about an expression -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Planner.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/Builtins.h"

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

/// Whether an extra move of a `T` could be noticed.
static bool hasIdentity(QualType T, const ASTContext &Context) {
  return !T.isNull() && T->isRecordType() &&
         (!T.isTriviallyCopyableType(Context) ||
          !T->getAsRecordDecl()->canPassInRegisters());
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

bool Planner::anyUse(const Node &N,
                     llvm::function_ref<bool(const Use &)> Test) const {
  return llvm::any_of(Instances.usesOf(N), Test);
}

bool Planner::mayBePRValue(const Node &N) const {
  if (!isDependent(N))
    return N.Written->isPRValue() && !N.Written->hasPlaceholderType();
  if (N.Is == Kind::Paren || N.Is == Kind::Comma)
    return mayBePRValue(N.Operands.back());
  if (const auto *Cast = dyn_cast<ExplicitCastExpr>(N.Written))
    return !Cast->getTypeAsWritten()->isReferenceType();
  return !llvm::is_contained({Kind::Leaf, Kind::Member, Kind::List}, N.Is) &&
         !castOperand(N) && !isa<ArraySubscriptExpr>(N.Written);
}

bool Planner::mayBeVoid(const Node &N) const {
  if (!isDependent(N))
    return N.Written->getType()->isVoidType();
  const Node &Bare = N.withoutParens();
  return mayBePRValue(Bare) && Bare.Is != Kind::Lambda &&
         Bare.Is != Kind::New && Bare.Is != Kind::Logical &&
         (!isa<BinaryOperator>(Bare.Written) || Bare.Is == Kind::Comma);
}

/// Whether `N` initialises a parameter or a member that is then never moved.
bool Planner::isBuiltInPlace(const Node &N) const {
  if (N.Is == Kind::Expansion)
    return isBuiltInPlace(N.Operands[0]);
  auto Binds = [](const Use &U) {
    return U.Temporary && U.ConvertedTo.isNull();
  };
  auto Builds = [&](const Use &U) {
    const Expr *E = U.Of->Written;
    return hasIdentity(U.ConvertedTo, Context) ||
           (hasIdentity(E->getType(), Context) && U.Conversions.empty() &&
            (U.Copied || (E->isPRValue() && !U.Temporary)));
  };
  return anyUse(N, Builds) && !anyUse(N, Binds);
}

static bool cannotMove(QualType T) {
  const CXXRecordDecl *Class = T->getAsCXXRecordDecl();
  if (!Class || !Class->hasDefinition() || Class->hasSimpleMoveConstructor() ||
      (Class->hasSimpleCopyConstructor() &&
       !Class->hasUserDeclaredMoveConstructor()))
    return false;
  // Overload resolution prefers a deleted move to a copy, unless it is
  // defaulted.
  return llvm::any_of(Class->ctors(),
                      [](const CXXConstructorDecl *Each) {
                        return Each->isMoveConstructor() &&
                               Each->isDeletedAsWritten();
                      }) ||
         llvm::none_of(Class->ctors(), [](const CXXConstructorDecl *Each) {
           return Each->isCopyOrMoveConstructor() && !Each->isDeleted() &&
                  Each->getAccess() == AS_public;
         });
}

bool Planner::isImmovable(const Node &N) const {
  return isBuiltInPlace(N) && anyUse(N, [](const Use &U) {
           return cannotMove(U.ConvertedTo.isNull() ? U.Of->Written->getType()
                                                    : U.ConvertedTo);
         });
}

/// Before C++17, saving a prvalue takes a move, though compilers leave it out.
void Planner::requireElision(const Expr *Saved, unsigned Token) {
  if (!Context.getLangOpts().CPlusPlus17 && Saved && Saved->isPRValue() &&
      cannotMove(Saved->getType()))
    refuse(
        Token,
        "before C++17, this result can be kept across a suspension only "
        "if it can be moved; give its type a move constructor, or use C++17");
}

/// Whether the result of `N` is a temporary. In a template it is taken to be
/// one if it could be, so that the text suits instantiations that are not seen
/// here.
bool Planner::isTemporary(const Node &N, bool PassedOn) const {
  if (N.Is == Kind::Expansion)
    return isTemporary(N.Operands[0], PassedOn);
  if (anyUse(N, [](const Use &U) { return U.Temporary; }))
    return true;
  if (PassedOn || !mayBePRValue(N) || isa<CXXThisExpr>(N.Written))
    return false;
  if (!isDependent(N))
    return Instances.usesOf(N).empty() && !mayBeVoid(N);
  return !anyUse(N, [&](const Use &U) {
    const Expr *E = U.Of->Written;
    return E->getType()->isVoidType() || E->hasPlaceholderType() ||
           E->refersToBitField() ||
           (E->isPRValue() && hasIdentity(E->getType(), Context));
  });
}

bool Planner::isConverted(const Node &N) const {
  if (N.Is == Kind::Expansion)
    return isConverted(N.Operands[0]);
  return anyUse(N, [](const Use &U) { return !U.Conversions.empty(); });
}

bool Planner::hasExtendedTemporary(const Node &N) const {
  return anyUse(N,
                [](const Use &U) {
                  const auto *Array =
                      dyn_cast_or_null<MaterializeTemporaryExpr>(
                          U.Of->Array ? U.Of->Array->getSubExpr() : nullptr);
                  return U.Extended || (Array && Array->getExtendingDecl()) ||
                         llvm::any_of(U.Conversions,
                                      [](auto Each) { return Each.Extended; });
                }) ||
         llvm::any_of(N.Operands, [&](const Node &Operand) {
           return hasExtendedTemporary(Operand);
         });
}

bool Planner::isBusy(const Node &Parent, const Node &N, bool Kept) {
  return needsSteps(N, Kept) ||
         (Kept && (isTemporary(N, passesOn(Parent, N)) || isConverted(N) ||
                   anyUse(N, [](const Use &U) { return U.ArrowTemporary; })));
}

/// Whether discarding the value of `N` leaves a temporary with a destructor.
bool Planner::leavesObject(const Node &N) const {
  auto Leaves = [](const Expr *E) {
    return E->isPRValue() && E->getType().isDestructedType();
  };
  if (!isDependent(N))
    return Leaves(N.Written);
  if (Instances.usesOf(N).empty())
    return mayBePRValue(N);
  return anyUse(N, [&](const Use &U) { return Leaves(U.Of->Written); });
}

/// Whether evaluating `N` makes temporaries, apart from its own result.
bool Planner::holdsTemporaries(const Node &N) {
  if (auto Known = HoldsTemporaries.find(&N); Known != HoldsTemporaries.end())
    return Known->second;
  bool Holds = N.Is == Kind::Block || needsArray(N, /*Kept=*/true) ||
               anyUse(N,
                      [&](const Use &U) {
                        return hasDefaultTemporaries(U.Of->Consumer);
                      }) ||
               (N.Is == Kind::Comma && leavesObject(N.Operands[0])) ||
               llvm::any_of(N.Operands, [&](const Node &Operand) {
                 return isBusy(N, Operand, true);
               });
  return HoldsTemporaries[&N] = Holds;
}

bool Planner::needsSteps(const Node &N, bool Kept) {
  return suspends(N) || (Kept && holdsTemporaries(N));
}

bool Planner::isOverloaded(const Node &N) const {
  return anyUse(N, [](const Use &U) { return U.Of->Is == Kind::Operation; });
}

/// Whether evaluating `N` runs none of the user's code and changes nothing.
bool Planner::isPure(const Node &N) const {
  if (anyUse(N, [&](const Use &U) {
        return !U.ConvertedTo.isNull() || U.Arrows > 0 ||
               isa<CXXOperatorCallExpr>(U.Of->Written) ||
               runsCode(*U.Of, Context) ||
               (U.Copied && U.Of->Written->getType()->isRecordType()) ||
               llvm::any_of(U.Conversions, [](auto Each) {
                 return Each.Type->isRecordType();
               });
      }))
    return false;
  if (const Node *Operand = castOperand(N))
    return isPure(*Operand);

  const Expr *E = N.Written;
  const auto *Binary = dyn_cast<BinaryOperator>(E);
  const auto *Unary = dyn_cast<UnaryOperator>(E);
  bool Known = !isDependent(N) || !Instances.usesOf(N).empty();
  bool Harmless = false;
  if (N.Is == Kind::Leaf)
    Harmless = !isa<UserDefinedLiteral, CXXThrowExpr>(E);
  else if (Binary || Unary)
    Harmless = Known && !(Binary && Binary->isAssignmentOp()) &&
               !(Unary && Unary->isIncrementDecrementOp());
  else if (const auto *Cast = dyn_cast<ExplicitCastExpr>(E))
    Harmless = Known || Cast->getTypeAsWritten()->isReferenceType();
  else
    Harmless = llvm::is_contained({Kind::Paren, Kind::Member, Kind::Conditional,
                                   Kind::Expansion},
                                  N.Is) ||
               (Known && isa<ArraySubscriptExpr, InitListExpr>(E) &&
                !E->getType().isDestructedType());
  return Harmless && llvm::all_of(N.Operands, [&](const Node &Operand) {
           return isPure(Operand);
         });
}

/// Whether nothing can change `Variable` during the current full expression.
bool Planner::isUndisturbed(const ValueDecl *Named) const {
  const auto *Variable = dyn_cast<VarDecl>(Named);
  if (!Variable || Variable->getType().isVolatileQualified() ||
      !Variable->getType()->isScalarType())
    return false;
  if (Variable->getType().isConstQualified())
    return true;
  return Variables.contains(Variable) && Variable->hasLocalStorage() &&
         llvm::all_of(Found.mentionsOf(Variable), [&](const Mention &Each) {
           return Each.Is == Mention::Access::Read ||
                  (Each.Is == Mention::Access::Write &&
                   !Temporaries->Range.contains(Each.Token));
         });
}

/// Whether `N` gives the same after a suspension as before it.
bool Planner::isStable(const Node &N, bool Ordered) const {
  if (!isPure(N))
    return false;
  const Node &Bare = N.withoutParens();
  bool Read = Instances.usesOf(N).empty()
                  ? Ordered && N.Is != Kind::Expansion && !mayBePRValue(N) &&
                        !isa<OverloadExpr>(Bare.Written)
                  : anyUse(N, [](const Use &U) { return U.Copied; });
  if (Read) {
    const auto *Reference = dyn_cast<DeclRefExpr>(Bare.Written);
    return Reference && (!isa<VarDecl, BindingDecl>(Reference->getDecl()) ||
                         isUndisturbed(Reference->getDecl()));
  }
  // Reading a reference member needs its object, which may be gone by then.
  if (const auto *Member = dyn_cast<MemberExpr>(Bare.Written))
    if (Member->getMemberDecl()->getType()->isReferenceType())
      return false;
  if (const Node *Operand = castOperand(Bare))
    return isStable(*Operand, false);
  return llvm::all_of(Bare.Operands, [&](const Node &Operand) {
    return isStable(Operand, Bare.Is == Kind::Member
                                 ? Stream.is(Operand.Range.End, tok::arrow)
                                 : Ordered);
  });
}

} // namespace movenext
