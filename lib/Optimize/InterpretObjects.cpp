//===- InterpretObjects.cpp - Lives of symbolic objects -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Interpreter.h"
#include "clang/AST/ASTContext.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace movenext::symbolic {

/// Whether each member of `Class` has a place of its own, though bases have
/// none.
static bool isTrackable(const CXXRecordDecl &Class) {
  return !Class.isUnion() && Class.getNumVBases() == 0 &&
         llvm::count_if(Class.bases(), [](const CXXBaseSpecifier &Base) {
           return !Base.getType()->getAsCXXRecordDecl()->isEmpty();
         }) <= 1;
}

void Interpreter::construct(const CXXConstructExpr &Construction,
                            const Value &Into) {
  const CXXConstructorDecl &Constructor = *Construction.getConstructor();
  if (!isTrackable(*Constructor.getParent()))
    Now.Store.escape(Into);
  Values Arguments =
      arguments({Construction.getArgs(), Construction.getNumArgs()});
  if (!running())
    return;
  if (!Constructor.isTrivial())
    invoke(Constructor, Into, Arguments, nullptr);
  else if (Constructor.isCopyOrMoveConstructor())
    copy(Into, Arguments[0], Construction.getType());
}

/// Runs `Build`, and destroys the parts that it made only if it throws.
void Interpreter::buildParts(Action Build) {
  size_t Outer = Cleanups.size();
  scope([&] {
    Build();
    if (running())
      Cleanups.truncate(Outer);
  });
}

void Interpreter::initializePart(const Value &Part, QualType T, const Expr *E) {
  scope([&] { initialize(Part, E); });
  if (running() && T.isDestructedType())
    Cleanups.push_back({Part, T});
}

void Interpreter::aggregate(const InitListExpr &List, const Value &Into) {
  const CXXRecordDecl *Class = List.getType()->getAsCXXRecordDecl();
  // The temporaries of a list outlive it, which buildParts() would not show.
  auto LeavesTemporaries = [&](const Expr *Each, auto &Self) -> bool {
    if (const auto *Temporary = dyn_cast<MaterializeTemporaryExpr>(Each);
        Temporary && Temporary->getType().isDestructedType())
      return true;
    return llvm::any_of(Each->children(), [&](const Stmt *Child) {
      const auto *Operand = dyn_cast_or_null<Expr>(Child);
      return Operand && ((Each != &List && !isa<CXXBindTemporaryExpr>(Each) &&
                          isa<CXXBindTemporaryExpr>(Operand)) ||
                         Self(Operand, Self));
    });
  };
  if (!isTrackable(*Class) || LeavesTemporaries(&List, LeavesTemporaries) ||
      List.getNumInits() !=
          Class->getNumBases() + llvm::range_size(Class->fields())) {
    lose();
    return;
  }
  buildParts([&] {
    unsigned Next = 0;
    for (const CXXBaseSpecifier &Base : Class->bases())
      initializePart(Into, Base.getType(), List.getInit(Next++));
    for (const FieldDecl *Field : Class->fields()) {
      const Expr *Init = List.getInit(Next++);
      llvm::SaveAndRestore Own(
          Here.This, isa<CXXDefaultInitExpr>(Init) ? Into : Here.This);
      initializePart(Now.Store.member(Into, *Field), Field->getType(), Init);
    }
  });
}

void Interpreter::initializeMembers(const CXXConstructorDecl &Constructor) {
  for (const CXXCtorInitializer *Each : Constructor.inits()) {
    if (const FieldDecl *Field = Each->getMember())
      initializePart(Now.Store.member(Here.This, *Field), Field->getType(),
                     Each->getInit());
    else if (const TypeSourceInfo *Base = Each->getTypeSourceInfo())
      initializePart(Here.This, Base->getType(), Each->getInit());
    else // A member of an anonymous union.
      scope([&] { initialize({}, Each->getInit()); });
  }
}

/// A trivial copy.
void Interpreter::copy(const Value &To, const Value &From, QualType T) {
  const CXXRecordDecl *Class = T->getAsCXXRecordDecl();
  if (!Class || isHandle(T))
    return store(To, Now.Store.load(From));
  if (!isTrackable(*Class)) {
    Now.Store.escape(From);
    Now.Store.escape(To);
    return store({}, {});
  }
  for (const CXXBaseSpecifier &Base : Class->bases())
    copy(To, From, Base.getType());
  for (const FieldDecl *Field : Class->fields())
    copy(Now.Store.member(To, *Field), Now.Store.member(From, *Field),
         Field->getType());
}

void Interpreter::destroy(const Value &Object, QualType T) {
  const CXXRecordDecl *Class = T->getAsCXXRecordDecl();
  if (Class && Class->getDestructor()) {
    invoke(*Class->getDestructor(), Object, {}, nullptr);
    return;
  }
  Now.Store.escape(Object);
  opaque(/*MayThrow=*/true);
}

/// Has the innermost scope destroy the bases and members of `*this`.
void Interpreter::destroyMembers(const CXXRecordDecl &Class) {
  if (Class.isUnion())
    return;
  for (const CXXBaseSpecifier &Base : Class.bases())
    if (Base.getType().isDestructedType())
      Cleanups.push_back({Here.This, Base.getType()});
  for (const FieldDecl *Field : Class.fields())
    if (Field->getType().isDestructedType() &&
        !Field->isAnonymousStructOrUnion())
      Cleanups.push_back(
          {Now.Store.member(Here.This, *Field), Field->getType()});
}

} // namespace movenext::symbolic
