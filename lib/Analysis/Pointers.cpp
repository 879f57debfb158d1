//===- Pointers.cpp - Where an object's address is seen to go -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Follows the address of one object through expressions, local variables and
/// the bodies of callees. What it cannot see, it takes to keep no pointer: its
/// answers are reasons to refuse, and never proofs.
///
//===----------------------------------------------------------------------===//

#include "movenext/Analysis/Objects.h"
#include "movenext/Analysis/Temporaries.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"

using namespace clang;

namespace movenext {
namespace {

/// How an expression or a variable stands to the object.
enum class Link : std::uint8_t { None, Is, PointsInto };

/// A reference that is bound to the object points into it.
Link stored(Link L) { return L == Link::None ? L : Link::PointsInto; }
/// A copy of the object does not, but a copy of a pointer does.
Link copied(Link L) { return L == Link::Is ? Link::None : L; }

/// One activation of a function.
class Flow {
public:
  static constexpr unsigned MaxDepth = 6;

  explicit Flow(unsigned Depth = 0) : Depth(Depth) {}

  /// What the result of `F` is, once `Variables` and `This` have been set.
  Link resultOf(const FunctionDecl &F) {
    Link Result = Link::None;
    if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&F))
      for (const CXXCtorInitializer *Each : Constructor->inits())
        Result = std::max(Result, stored(of(Each->getInit())));
    return std::max(Result, statement(F.getBody(), isa<CXXConstructorDecl>(F)));
  }

  Link of(const Expr *E) {
    Link Found = E ? ofAnyType(E) : Link::None;
    return Found == Link::PointsInto && isSelfContained(E->getType())
               ? Link::None
               : Found;
  }

  llvm::DenseMap<const ValueDecl *, Link> Variables;
  /// Of `*this`.
  Link This = Link::None;

private:
  static bool isOwnMember(const Expr *E) {
    const auto *Member = dyn_cast<MemberExpr>(E->IgnoreParenImpCasts());
    return Member && (isa<CXXThisExpr>(Member->getBase()->IgnoreImpCasts()) ||
                      (!Member->isArrow() && isOwnMember(Member->getBase())));
  }

  /// What the statement `E` stores in the object under construction. If that is
  /// the one in question, what it stores in a global counts too.
  Link effect(const Expr *E) {
    if (const auto *Store = dyn_cast<BinaryOperator>(E);
        Store && Store->getOpcode() == BO_Assign) {
      const auto *Variable = dyn_cast_or_null<VarDecl>(
          Store->getLHS()->getReferencedDeclOfCallee());
      bool Lasts =
          isOwnMember(Store->getLHS()) ||
          (This == Link::Is && Variable && Variable->hasGlobalStorage());
      return Lasts ? of(Store->getRHS()) : Link::None;
    }
    const auto *Call = dyn_cast<CXXMemberCallExpr>(E);
    const FunctionDecl *Callee = Call && Call->getMethodDecl()
                                     ? Call->getMethodDecl()->getDefinition()
                                     : nullptr;
    if (!Callee || Depth == MaxDepth || isStandard(*Callee))
      return Link::None;
    const Expr *Object = Call->getImplicitObjectArgument();
    if (!isa<CXXThisExpr>(Object->IgnoreParenImpCasts()) &&
        !isOwnMember(Object))
      return Link::None;
    Flow Inner(Depth + 1);
    Inner.This = This;
    for (auto [Parameter, Argument] :
         llvm::zip(Callee->parameters(), Call->arguments()))
      Inner.Variables[Parameter] = of(Argument);
    return Inner.statement(Callee->getBody(), /*Constructs=*/true);
  }

  Link statement(const Stmt *S, bool Constructs) {
    if (const auto *Return = dyn_cast_or_null<ReturnStmt>(S))
      return Constructs ? Link::None : of(Return->getRetValue());
    if (const auto *Declarations = dyn_cast_or_null<DeclStmt>(S)) {
      for (const Decl *Each : Declarations->decls())
        if (const auto *Variable = dyn_cast<VarDecl>(Each)) {
          Link Value = of(Variable->getInit());
          Variables[Variable] = Value;
        }
      return Link::None;
    }
    if (const auto *E = dyn_cast_or_null<Expr>(S))
      return Constructs ? effect(E->IgnoreImplicit()) : Link::None;
    Link Result = Link::None;
    if (S)
      for (const Stmt *Child : S->children())
        Result = std::max(Result, statement(Child, Constructs));
    return Result;
  }

  Link ofAll(const Expr *E, Link (*Each)(Link)) {
    Link Result = Link::None;
    for (const Stmt *Child : E->children())
      Result = std::max(Result, Each(of(dyn_cast_or_null<Expr>(Child))));
    return Result;
  }

  static Link pointee(Link Pointer) {
    return Pointer == Link::PointsInto ? Link::Is : Link::None;
  }

  Link call(const Expr &Whole, const FunctionDecl *Callee, Link Object,
            ArrayRef<const Expr *> Arguments) {
    Flow Inner(Depth + 1);
    Inner.This = Object;
    Link Any = Object;
    const FunctionDecl *Definition = Callee ? Callee->getDefinition() : nullptr;
    for (auto [Position, Argument] : llvm::enumerate(Arguments)) {
      Link Passed = of(Argument);
      Any = std::max(Any, Passed);
      if (Definition && Position < Definition->getNumParams())
        Inner.Variables[Definition->getParamDecl(Position)] = Passed;
    }
    if (Any == Link::None || !Callee)
      return Link::None;
    // The library gives out references, pointers, iterators and views.
    if (isStandard(*Callee))
      return Whole.isGLValue()
                 ? (Object == Link::None && Arguments.size() > 1 ? Link::None
                                                                 : Any)
             : Whole.getType().isDestructedType() ||
                     (isa<CXXConstructorDecl>(Callee) && Any == Link::Is &&
                      !Whole.getType()
                           ->getAsCXXRecordDecl()
                           ->isTriviallyCopyable())
                 ? Link::None
                 : Link::PointsInto;
    if (!Definition || !Definition->getBody() || Depth == MaxDepth)
      return Link::None;
    return isa<CoroutineBodyStmt>(Definition->getBody())
               ? Link::PointsInto
               : Inner.resultOf(*Definition);
  }

  Link ofCall(const CallExpr &Call) {
    ArrayRef<const Expr *> Arguments(Call.getArgs(), Call.getNumArgs());
    const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Call.getCalleeDecl());
    const Expr *Object = nullptr;
    if (const auto *Member = dyn_cast<CXXMemberCallExpr>(&Call)) {
      Object = Member->getImplicitObjectArgument();
    } else if (Method && Method->isImplicitObjectMemberFunction() &&
               isa<CXXOperatorCallExpr>(Call)) {
      Object = Arguments.front();
      Arguments = Arguments.drop_front();
    }
    Link Of = of(Object);
    return call(Call, Call.getDirectCallee(),
                Object && Object->getType()->isPointerType() ? pointee(Of) : Of,
                Arguments);
  }

  Link ofAnyType(const Expr *E) {
    if (isa<CXXThisExpr>(E))
      return This == Link::Is ? Link::PointsInto : Link::None;
    if (const auto *Name = dyn_cast<DeclRefExpr>(E))
      return Variables.lookup(Name->getDecl());
    if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(E))
      return of(Default->getExpr());
    if (const auto *Member = dyn_cast<MemberExpr>(E)) {
      Link Base = of(Member->getBase());
      return !isa<FieldDecl>(Member->getMemberDecl()) ||
                     Member->getMemberDecl()->getType()->isReferenceType()
                 ? Link::None
             : Member->isArrow() ? pointee(Base)
             : Base == Link::Is  ? Base
                                 : Link::None;
    }
    if (const auto *Subscript = dyn_cast<ArraySubscriptExpr>(E))
      return pointee(of(Subscript->getBase()));
    if (const auto *Unary = dyn_cast<UnaryOperator>(E)) {
      Link Operand = of(Unary->getSubExpr());
      return Unary->getOpcode() == UO_Deref ? pointee(Operand)
             : Unary->getOpcode() == UO_AddrOf && Operand == Link::Is
                 ? Link::PointsInto
                 : Link::None;
    }
    if (const auto *Cast = dyn_cast<CastExpr>(E)) {
      Link Operand = of(Cast->getSubExpr());
      return Cast->getCastKind() == CK_LValueToRValue        ? copied(Operand)
             : Cast->getCastKind() == CK_ArrayToPointerDecay ? stored(Operand)
                                                             : Operand;
    }
    if (const auto *Made = dyn_cast<CXXConstructExpr>(E))
      return Made->getConstructor()->isCopyOrMoveConstructor()
                 ? copied(of(Made->getArg(0)))
                 : call(*Made, Made->getConstructor(), Link::None,
                        {Made->getArgs(), Made->getNumArgs()});
    if (const auto *Call = dyn_cast<CallExpr>(E))
      return ofCall(*Call);
    if (const auto *Binary = dyn_cast<BinaryOperator>(E);
        Binary && !Binary->isAdditiveOp())
      return of(Binary->getRHS());
    if (isa<InitListExpr, CXXParenListInitExpr, LambdaExpr>(E))
      return ofAll(E, stored);
    if (isa<ParenExpr, FullExpr, MaterializeTemporaryExpr, CXXBindTemporaryExpr,
            ConditionalOperator, BinaryOperator>(E))
      return ofAll(E, [](Link L) { return L; });
    return Link::None;
  }

  unsigned Depth;
};

} // namespace

bool pointsIntoItself(QualType T) {
  const CXXRecordDecl *Class =
      T->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  // A move that was written for the class is trusted to mend its pointers.
  if (!Class || !Class->hasDefinition() ||
      (isStandard(*Class) && isSelfContained(T)) ||
      llvm::any_of(Class->ctors(), [](const CXXConstructorDecl *Each) {
        return Each->isCopyOrMoveConstructor() && Each->isUserProvided();
      }))
    return false;
  Flow Inside;
  Inside.This = Link::Is;
  for (const FieldDecl *Field : Class->fields())
    if (pointsIntoItself(Field->getType()) ||
        Inside.of(Field->getInClassInitializer()) != Link::None)
      return true;
  for (const CXXConstructorDecl *Each : Class->ctors())
    if (const FunctionDecl *Definition = Each->getDefinition();
        Definition && !isStandard(*Class) &&
        Inside.resultOf(*Definition) != Link::None)
      return true;
  return llvm::any_of(Class->bases(), [](const CXXBaseSpecifier &Base) {
    return pointsIntoItself(Base.getType());
  });
}

static bool lendsParameter(const FunctionDecl &F, unsigned Position) {
  const FunctionDecl *Definition = F.getDefinition();
  if (!Definition || !Definition->getBody() || isStandard(F) ||
      Position >= Definition->getNumParams() ||
      isa<CoroutineBodyStmt>(Definition->getBody()))
    return false;
  Flow Inside;
  Inside.Variables[Definition->getParamDecl(Position)] = Link::Is;
  return Inside.resultOf(*Definition) != Link::None;
}

SmallVector<const Expr *, 0> lentArguments(const Expr *Call) {
  const auto *Construct = dyn_cast_or_null<CXXConstructExpr>(Call);
  const auto *Plain = dyn_cast_or_null<CallExpr>(Call);
  const FunctionDecl *Callee = Construct ? Construct->getConstructor()
                               : Plain   ? Plain->getDirectCallee()
                                         : nullptr;
  if (!Callee)
    return {};
  const auto *Method = dyn_cast<CXXMethodDecl>(Callee);
  bool HasObject = isa<CXXOperatorCallExpr>(Call) && Method &&
                   !Method->isExplicitObjectMemberFunction();
  SmallVector<const Expr *, 0> Lent;
  for (auto [Position, Argument] :
       llvm::enumerate(argumentsOf(Call).drop_front(HasObject)))
    // What travels in registers is gone when the callee returns, in any case.
    if (const RecordDecl *Class = Argument->getType()->getAsRecordDecl();
        Class && Argument->isPRValue() && !Class->canPassInRegisters() &&
        lendsParameter(*Callee, Position))
      Lent.push_back(Argument);
  return Lent;
}

bool isSharedPointer(QualType T) {
  const CXXRecordDecl *Class = T->getAsCXXRecordDecl();
  return Class && Class->isInStdNamespace() && Class->getIdentifier() &&
         Class->getName() == "shared_ptr";
}

} // namespace movenext
