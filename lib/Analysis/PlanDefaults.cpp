//===- PlanDefaults.cpp - Default arguments that make temporaries ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Such an argument is written out at the call, so that its temporaries can
/// have slots:
///
///     Task greet(const Options &O = {});
///     co_await greet();
///
///     ::new (m.temp_1) mnx::box<Options>{{}};
///     ::new (m.awaiter_1) Task(greet(m.temp_1.take()));
///
//===----------------------------------------------------------------------===//

#include "Planner.h"
#include "clang/AST/ASTContext.h"

using namespace clang;

namespace movenext {

static ArrayRef<const Expr *> argumentsOf(const Expr *Call) {
  if (const auto *Function = dyn_cast_or_null<CallExpr>(Call))
    return {Function->getArgs(), Function->getNumArgs()};
  if (const auto *Construct = dyn_cast_or_null<CXXConstructExpr>(Call))
    // The standard library's constructors keep no reference to an allocator.
    if (!Construct->getConstructor()->getParent()->isInStdNamespace())
      return {Construct->getArgs(), Construct->getNumArgs()};
  return {};
}

/// Whether nothing could tell when a temporary of type `T` ends.
static bool isInert(QualType T) {
  const CXXRecordDecl *Class = T->getAsCXXRecordDecl();
  return Class && Class->isEmpty() &&
         (Class->hasTrivialDestructor() || Class->isInStdNamespace());
}

/// The temporary that a default argument binds its parameter to, if that
/// matters.
static const Expr *defaultTemporary(const Expr *Argument) {
  const auto *Default = dyn_cast<CXXDefaultArgExpr>(Argument);
  if (!Default)
    return nullptr;
  for (const Expr *E = Default->getExpr(); E; E = unwrap(E))
    if (isa<MaterializeTemporaryExpr>(E) && Default->isGLValue())
      return isInert(E->getType()) ? nullptr : E;
  return nullptr;
}

/// Whether `Part`, of a default argument of type `Whole`, is a temporary that
/// has to last: its end would show, or the argument may point into it.
static bool mustLast(const Stmt *Part, QualType Whole) {
  const auto *Temporary = dyn_cast<MaterializeTemporaryExpr>(Part);
  if (!Temporary || isInert(Temporary->getType()) ||
      !Temporary->getType().isDestructedType())
    return false;
  const CXXRecordDecl *Class = Temporary->getType()->getAsCXXRecordDecl();
  return Class && (!Class->isInStdNamespace() ||
                   (!Whole->isArithmeticType() && !Whole.isDestructedType()));
}

static bool anyMustLast(const Stmt *Part, QualType Whole) {
  return Part && !isa<LambdaExpr>(Part) &&
         (mustLast(Part, Whole) ||
          llvm::any_of(Part->children(), [&](const Stmt *Child) {
            return anyMustLast(Child, Whole);
          }));
}

static bool makesTemporaries(const Expr *Argument) {
  const auto *Default = dyn_cast<CXXDefaultArgExpr>(Argument);
  return Default && (defaultTemporary(Default) ||
                     anyMustLast(Default->getExpr(), Default->getType()));
}

bool Planner::hasDefaultTemporaries(const Expr *Call) const {
  return llvm::any_of(argumentsOf(Call), makesTemporaries);
}

/// The default arguments of the call that `CallOf` picks, up to the last one
/// that makes a temporary.
Code Planner::defaultArguments(const Node &N,
                               const Expr *(*CallOf)(const Node &)) {
  auto DefaultsOf = [&](const Use &U) {
    ArrayRef<const Expr *> Defaults =
        argumentsOf(CallOf(*U.Of)).drop_until(llvm::IsaPred<CXXDefaultArgExpr>);
    while (!Defaults.empty() && !makesTemporaries(Defaults.back()))
      Defaults = Defaults.drop_back();
    return Defaults;
  };
  ArrayRef<Use> Uses = Instances.usesOf(N);
  if (llvm::all_of(Uses, [&](const Use &U) { return DefaultsOf(U).empty(); }))
    return {};

  std::vector<Code> Items;
  ArrayRef<const Expr *> First = DefaultsOf(Uses[0]);
  bool Spelled = llvm::all_of(
      Uses, [&](const Use &U) { return DefaultsOf(U).size() == First.size(); });
  for (size_t I = 0; Spelled && I < First.size(); ++I) {
    auto Default = [&](const Use &U) {
      return cast<CXXDefaultArgExpr>(DefaultsOf(U)[I])->getExpr();
    };
    // `T()` and `{}` differ between instances in nothing but their type.
    auto IsEmpty = [&](const Use &U) {
      Node Written = parse(Default(U), Stream);
      return Written.Operands.empty() &&
             (Written.Consumer ||
              isa<CXXScalarValueInitExpr>(Written.Written)) &&
             !isa<CallExpr>(Written.Written);
    };
    const Expr *Temporary = defaultTemporary(First[I]);
    auto Keep = [&](const Expr &Part, const Code &Text) -> std::optional<Code> {
      if (&Part == Temporary || !mustLast(&Part, First[I]->getType()))
        return Text;
      std::optional<Code> Type = Spell.type(Part.getType());
      if (!Type)
        return std::nullopt;
      return Code(Piece::Taken,
                  saveAs(*Type, {}, Text, N.Range.Begin, *Temporaries));
    };
    std::optional<Code> Value;
    if (llvm::all_of(Uses, IsEmpty))
      Value = "{}";
    else if (llvm::all_of(Uses, [&](const Use &U) {
               return Default(U)->getBeginLoc() ==
                      Default(Uses[0])->getBeginLoc();
             }))
      Value = Spell.expression(Default(Uses[0]), {{}, Keep});
    std::optional<Code> Type = commonType(Uses, [&](const Use &U) {
      const Expr *Each = defaultTemporary(DefaultsOf(U)[I]);
      return (Each ? Each : Default(U))->getType();
    });
    Spelled = Value && (Type || !Temporary);
    if (!Spelled)
      break;
    if (!Temporary) {
      Items.push_back(*Value);
      continue;
    }
    Items.emplace_back(Piece::Taken,
                       saveAs(*Type, {}, *Value, N.Range.Begin, *Temporaries));
  }
  if (!Spelled)
    refuse(N.Range.Begin,
           "a default argument of this call makes a temporary that cannot be "
           "written here; pass the argument explicitly");
  return commaSeparated(Items);
}

} // namespace movenext
