//===- Temporaries.cpp - Every temporary of a full expression -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "movenext/Analysis/Temporaries.h"
#include "movenext/Analysis/Objects.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/ExprConcepts.h"

using namespace clang;

namespace movenext {

SmallVector<const Expr *> evaluatedParts(const Expr *E) {
  if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(E))
    return {Default->getExpr()};
  if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(E))
    return {Default->getExpr()};
  // The temporaries of the other two calls end as soon as they are made.
  if (const auto *Suspend = dyn_cast<CoroutineSuspendExpr>(E))
    return {Suspend->getCommonExpr(), Suspend->getResumeExpr()};
  if (const auto *Elvis = dyn_cast<BinaryConditionalOperator>(E))
    return {Elvis->getCommon(), Elvis->getFalseExpr()};
  if (const auto *Choice = dyn_cast<ChooseExpr>(E))
    return {Choice->getChosenSubExpr()};
  if (const auto *Choice = dyn_cast<GenericSelectionExpr>(E))
    return {Choice->getResultExpr()};
  const auto *TypeId = dyn_cast<CXXTypeidExpr>(E);
  if (isa<UnaryExprOrTypeTraitExpr, CXXNoexceptExpr, RequiresExpr, StmtExpr>(
          E) ||
      (TypeId && !TypeId->isPotentiallyEvaluated()))
    return {};

  SmallVector<const Expr *> Parts;
  for (const Stmt *Child : E->children())
    if (const auto *Part = dyn_cast_or_null<Expr>(Child))
      Parts.push_back(Part);
  if (const auto *List = dyn_cast<InitListExpr>(E);
      List && List->hasArrayFiller())
    Parts.push_back(List->getArrayFiller());
  return Parts;
}

bool anyPartIs(const Expr *E, llvm::function_ref<bool(const Expr &)> Test) {
  return Test(*E) || llvm::any_of(evaluatedParts(E), [&](const Expr *Part) {
           return anyPartIs(Part, Test);
         });
}

const Expr *boundTemporary(const Expr *Argument) {
  for (const Expr *E = Argument; E && E->isGLValue(); E = unwrap(E))
    if (isa<MaterializeTemporaryExpr>(E))
      return E;
  return nullptr;
}

ArrayRef<const Expr *> argumentsOf(const Expr *Call) {
  if (const auto *Function = dyn_cast_or_null<CallExpr>(Call))
    return {Function->getArgs(), Function->getNumArgs()};
  if (const auto *Construct = dyn_cast_or_null<CXXConstructExpr>(Call))
    return {Construct->getArgs(), Construct->getNumArgs()};
  return {};
}

bool namesCaller(const Expr *E) {
  if (const auto *Place = dyn_cast<SourceLocExpr>(E))
    return llvm::is_contained(
        {SourceLocIdentKind::Function, SourceLocIdentKind::SourceLocStruct},
        Place->getIdentKind());
  return llvm::any_of(evaluatedParts(E), namesCaller);
}

namespace {

/// What the consumer of an expression does with it.
enum class Fate : std::uint8_t {
  MayBeKept, ///< It may keep a pointer to the object, or to what that owns.
  Read,      ///< It is done with the object when it returns.
  Discarded,
};

/// Whether nothing could tell when a temporary of type `T` ends.
bool isInert(QualType T) {
  const CXXRecordDecl *Class = T->getAsCXXRecordDecl();
  return Class && Class->isEmpty() &&
         (Class->hasTrivialDestructor() || isStandard(*Class));
}

/// Whether the call or construction `E` is done with `Argument` by its end.
bool onlyReads(const Expr *E, const Expr *Argument) {
  if (const auto *Construct = dyn_cast<CXXConstructExpr>(E)) {
    const CXXConstructorDecl &Callee = *Construct->getConstructor();
    if (Callee.isCopyOrMoveConstructor() && Callee.isTrivial())
      return !E->getType().isDestructedType();
    // A container copies the elements of a list.
    return isStandard(Callee) && (isSelfContained(E->getType()) ||
                                  (isa<CXXStdInitializerListExpr>(Argument) &&
                                   E->getType().isDestructedType()));
  }
  const auto *Call = dyn_cast<CallExpr>(E);
  return Call && Call->getDirectCallee() &&
         isStandard(*Call->getDirectCallee()) && Call->isPRValue() &&
         isSelfContained(Call->getType());
}

Fate fateOf(const Expr *Part, const Expr *Whole, Fate OfWhole) {
  if (const auto *Cast = dyn_cast<CastExpr>(Whole))
    return Cast->getCastKind() == CK_LValueToRValue ? Fate::Read
           : Cast->getCastKind() == CK_ToVoid       ? Fate::Discarded
           : OfWhole == Fate::Discarded             ? Fate::MayBeKept
                                                    : OfWhole;
  if (const auto *Binary = dyn_cast<BinaryOperator>(Whole);
      Binary && Binary->isCommaOp())
    return Part == Binary->getLHS() ? Fate::Discarded : OfWhole;
  if (const auto *Member = dyn_cast<MemberExpr>(Whole)) {
    if (!Member->getMemberDecl()->isCXXInstanceMember())
      return Fate::Discarded;
    // A pointer that is read from an object may lead to what that owns.
    return OfWhole == Fate::Read && (Whole->hasPlaceholderType() ||
                                     isSelfContained(Whole->getType()))
               ? Fate::Read
               : Fate::MayBeKept;
  }
  if (isa<ParenExpr, FullExpr, CXXDefaultArgExpr, CXXDefaultInitExpr,
          CXXStdInitializerListExpr>(Whole))
    return OfWhole;
  return onlyReads(Whole, Part) ? Fate::Read : Fate::MayBeKept;
}

bool changesValue(const Expr *E) {
  if (const auto *Cast = dyn_cast<ImplicitCastExpr>(E))
    return Cast->isPRValue() && Cast->getCastKind() != CK_NoOp;
  const auto *Construct = dyn_cast<CXXConstructExpr>(E);
  return Construct ? !Construct->isElidable() : isa<CallExpr>(E);
}

/// The role of `Made`, which is among the implicit nodes around `N`.
Temporary::Role roleAround(const Expr *Made, const Node &N) {
  Temporary::Role Is = Temporary::Role::Result;
  for (const Expr *E = Made; E && E != N.Written; E = unwrap(E))
    if (isa<CXXOperatorCallExpr>(E))
      return Temporary::Role::Arrow;
    else if (changesValue(E))
      Is = Temporary::Role::Conversion;
  return Is;
}

class Finder {
public:
  Finder(const Tokens &Stream, TemporaryMap &Into)
      : Stream(Stream), Into(Into) {}

  void index(const Node &N) {
    Nodes.try_emplace(N.Used, &N);
    Nodes.try_emplace(N.Written, &N);
    for (const Node &Operand : N.Operands)
      index(Operand);
  }

  /// Where an expression stands, relative to the written one around it.
  enum class Place : std::uint8_t { Around, Beside, Inside };

  void walk(const Expr *E, const Node *In, Place At, Fate Is) {
    if (const Node *Own = Nodes.lookup(E)) {
      In = Own;
      At = E == In->Written ? Place::Inside : Place::Around;
    }
    if (isImmediateCall(E))
      return;
    const auto *Construct = dyn_cast<CXXConstructExpr>(E);
    if (Construct && Construct->isElidable()) {
      const Expr *Source = Construct->getArg(0);
      while (Source && !isa<MaterializeTemporaryExpr>(Source))
        Source = unwrap(Source);
      Elided.insert(Source);
    }
    if (isa<MaterializeTemporaryExpr>(E) && !Elided.contains(E))
      add(*cast<MaterializeTemporaryExpr>(E), *In, At, Is);
    else if (Is == Fate::Discarded && E->isPRValue() &&
             E->getType().isDestructedType() && !passesDiscardOn(E))
      Into[In].push_back({E,
                          At == Place::Around || E == In->Written
                              ? Temporary::Role::Result
                              : Temporary::Role::Unwritten,
                          false, endRunsUsersCode(E->getType())});

    const auto *List = dyn_cast<InitListExpr>(E);
    for (const Expr *Part : evaluatedParts(E)) {
      // The default arguments of such an element end before the next is made.
      if (List && Part == List->getArrayFiller() && isa<CXXConstructExpr>(Part))
        continue;
      // A conversion function has its object behind its name.
      bool LeadsIn =
          Part == unwrap(E) || isa<MemberExpr>(E) ||
          (isa<CXXMemberCallExpr>(E) && Part == cast<CallExpr>(E)->getCallee());
      walk(Part, In, At == Place::Around && !LeadsIn ? Place::Beside : At,
           fateOf(Part, E, Is));
    }
  }

private:
  static bool passesDiscardOn(const Expr *E) {
    const auto *Binary = dyn_cast<BinaryOperator>(E);
    return isa<ParenExpr, FullExpr>(E) || (Binary && Binary->isCommaOp());
  }

  static bool isAwaited(const MaterializeTemporaryExpr &Made, const Node &In) {
    for (const Expr *E = &Made; E && !changesValue(E);)
      if (E = unwrap(E); E && (E == In.Transform || E == In.Operator))
        return true;
    return false;
  }

  void add(const MaterializeTemporaryExpr &Made, const Node &In, Place At,
           Fate Is) {
    Temporary Found{&Made};
    if (In.Array && In.Array->getSubExpr() == &Made)
      Found.Is = Temporary::Role::Array;
    else if (At == Place::Around)
      Found.Is = roleAround(&Made, In);
    else if (isAwaited(Made, In))
      Found.Is = Temporary::Role::Awaited;
    Found.InConversion = At != Place::Inside &&
                         Found.Is != Temporary::Role::Result &&
                         Found.Is != Temporary::Role::Array;
    Found.MustLast =
        !isInert(Made.getType()) &&
        (Is == Fate::MayBeKept || endRunsUsersCode(Made.getType()));
    if (Made.getStorageDuration() == SD_Automatic)
      Found.ExtendedBy = Stream.at(Made.getExtendingDecl()->getLocation());
    Into[&In].push_back(Found);
  }

  const Tokens &Stream;
  TemporaryMap &Into;
  llvm::DenseMap<const Expr *, const Node *> Nodes;
  /// What copies that are left out would have been made from.
  llvm::DenseSet<const Expr *> Elided;
};

} // namespace

void findTemporaries(const Node &Root, const Tokens &Stream,
                     TemporaryMap &Into) {
  Finder Search(Stream, Into);
  Search.index(Root);
  Search.walk(Root.Used, &Root, Finder::Place::Around, Fate::MayBeKept);
}

} // namespace movenext
