//===- Aggregates.cpp - Aggregates, arrays and lists ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A member that is built before a suspension must be built where it will stay:
///
///     Pair p{Lock(mutex), co_await next()};
///
///     temporaries.add(m.temp_1.own(::new (mnx::address(p.first))
///     Lock(mutex)));
///     ...suspend...
///     ::new (mnx::address(p.second)) int(m.awaiter_1->await_resume());
///     m.temp_1.reset();
///     locals.add();
///
//===----------------------------------------------------------------------===//

#include "Spiller.h"
#include "movenext/Analysis/Objects.h"
#include "movenext/Analysis/Temporaries.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace clang;

namespace movenext {

using Kind = Node::Kind;

static const MaterializeTemporaryExpr *arrayOf(const Node &N) {
  return N.Array ? dyn_cast<MaterializeTemporaryExpr>(N.Array->getSubExpr())
                 : nullptr;
}

/// The semantic form of the braces or parentheses that make an aggregate.
static const Expr *listOf(const Node &N) {
  const Expr *E =
      N.Array ? N.Array->getSubExpr()->IgnoreImplicit() : N.Consumer;
  const auto *List = dyn_cast_or_null<InitListExpr>(E);
  return isa_and_nonnull<CXXParenListInitExpr>(E) ||
                 (List && List->isSemanticForm() && !List->isTransparent())
             ? E
             : nullptr;
}

static size_t sizeOf(const Expr &List) {
  return llvm::range_size(List.children());
}

/// The initialiser at `Position`, which may be the filler of an array.
static const Expr *elementOf(const Expr &List, size_t Position) {
  if (const auto *Braces = dyn_cast<InitListExpr>(&List))
    return Position < Braces->getNumInits() ? Braces->getInit(Position)
                                            : Braces->getArrayFiller();
  const auto &Parens = cast<CXXParenListInitExpr>(List);
  return Position < Parens.getInitExprs().size()
             ? Parens.getInitExprs()[Position]
             : Parens.getArrayFiller();
}

static bool isStdArray(const CXXRecordDecl *Class) {
  return Class && Class->isInStdNamespace() && Class->getName() == "array";
}

/// Whether each operand of `N` is one element of an array, and none is left.
static bool fillsArray(const Node &N, const ASTContext &Context) {
  const Expr *List = listOf(N);
  if (!List)
    return false;
  QualType T = List->getType();
  if (isStdArray(T->getAsCXXRecordDecl()) && sizeOf(*List) == 1)
    T = elementOf(*List, 0)->getType();
  const ConstantArrayType *Array = Context.getAsConstantArrayType(T);
  return Array && Array->getZExtSize() == N.Operands.size();
}

SmallVector<const FieldDecl *> fieldsOf(const Expr &List) {
  SmallVector<const FieldDecl *> Fields;
  if (const RecordDecl *Record = List.getType()->getAsRecordDecl())
    llvm::copy_if(
        Record->fields(), std::back_inserter(Fields),
        [](const FieldDecl *Field) { return !Field->isUnnamedBitField(); });
  return Fields;
}

/// Whether `Element` is a list that stands for elided braces.
static const InitListExpr *asElided(const Expr *Element, const Tokens &Stream) {
  const auto *List = dyn_cast<InitListExpr>(Element);
  return List && !Stream.is(Stream.at(List->getBeginLoc()), tok::l_brace) &&
                 List->getBeginLoc().isValid()
             ? List
             : nullptr;
}

/// What a member gets that the user's list leaves out. Null for `{}`.
static const Expr *defaultOf(const Expr *Element) {
  const auto *Default = dyn_cast<CXXDefaultInitExpr>(Element);
  return Default ? Default->getExpr() : nullptr;
}

bool Aggregates::canBuildParts(const Expr &List) const {
  const CXXRecordDecl *Class = List.getType()->getAsCXXRecordDecl();
  if (Class && Class->isUnion())
    return false;
  if (Class && llvm::any_of(Class->bases(), [](const CXXBaseSpecifier &Base) {
        return Base.getAccessSpecifier() != AS_public;
      }))
    return false;
  if (llvm::any_of(fieldsOf(List), [&](const FieldDecl *Field) {
        return !Field->getIdentifier() ||
               (Field->isBitField() && Field->getType().isConstQualified()) ||
               (Field->getName().starts_with("_") &&
                Context.getSourceManager().isInSystemHeader(
                    Field->getLocation()) &&
                !List.getType()->getAsRecordDecl()->isInStdNamespace());
      }))
    return false;
  return llvm::all_of(List.children(), [&](const Stmt *Child) {
    const auto *Element = cast<Expr>(Child);
    if (const Expr *Default = defaultOf(Element))
      return Spell
          .expression(Default,
                      {"object", {}, {}, {}, {}, {}, /*IsEvaluated=*/true})
          .has_value();
    const InitListExpr *Nested = asElided(Element, Stream);
    return !Nested || canBuildParts(*Nested);
  });
}

/// The operands of `N` that make its very object, if it has such.
ArrayRef<Node> Aggregates::resultsOf(const Node &N) const {
  // The parentheses of `T x(make())` are gone from its instantiations.
  if (isa<ParenListExpr>(N.Written) && N.Operands.size() == 1 &&
      !hasExpansion(N) && evaluationsOf(N).empty())
    return N.Operands;
  if (N.Operands.empty() || evaluationsOf(N).empty() ||
      anyEvaluation(N, [](const Evaluation &E) {
        return !E.Of->Written->isPRValue() ||
               !E.Of->Written->getType()->isRecordType();
      }))
    return {};
  if (N.Is == Kind::Conditional)
    return ArrayRef(N.Operands).drop_front();
  bool PassesOn = !anyEvaluation(N, [](const Evaluation &E) {
    const auto *List = dyn_cast_or_null<InitListExpr>(E.Of->Consumer);
    return E.Of->Is != Kind::Paren && E.Of->Is != Kind::Comma &&
           !(List ? List->isTransparent()
                  : !E.Of->Consumer && isa<ExplicitCastExpr>(E.Of->Written));
  });
  return PassesOn ? ArrayRef(N.Operands).take_back() : ArrayRef<Node>();
}

bool Aggregates::needsParts(const Node &N, bool Early) {
  if (!Early && !suspends(N))
    return false;
  if (N.Is == Kind::Block)
    return Spill.isObjectBlock(N) && anyEvaluation(N, [](const Evaluation &E) {
             QualType T = E.Of->Written->getType();
             return cannotMove(T) || pointsIntoItself(T) ||
                    moveRunsUsersCode(T);
           });
  ArrayRef<Node> Results = resultsOf(N);
  return Results.empty() ? listNeedsParts(N, Early)
                         : llvm::any_of(Results, [&](const Node &Each) {
                             return isBuiltInParts(Each, Early);
                           });
}

bool Aggregates::isBuiltInParts(const Node &N, bool Early) {
  return needsParts(N, Early) && !anyEvaluation(N, [](const Evaluation &E) {
           return E.Temporary || E.Of->Array || !E.ConvertedTo.isNull() ||
                  !E.Conversions.empty();
         });
}

/// Whether it could matter when or where `Part` of an initialiser is evaluated.
static bool dependsOnTime(const Expr &Part) {
  if (isa<SourceLocExpr>(Part))
    return namesCaller(&Part);
  if (const auto *Name = dyn_cast<DeclRefExpr>(&Part))
    return isa<VarDecl>(Name->getDecl()) && !Name->isNonOdrUse();
  // An earlier member may point anywhere.
  if (isa<CXXThisExpr>(Part))
    return true;
  if (const auto *Call = dyn_cast<CallExpr>(&Part))
    return !Call->getDirectCallee() || !Call->getDirectCallee()->isConstexpr();
  const auto *Made = dyn_cast<CXXConstructExpr>(&Part);
  const CXXConstructorDecl *Callee = Made ? Made->getConstructor() : nullptr;
  return Callee && !Callee->isTrivial() && !Callee->isConstexpr() &&
         !isStandard(*Callee);
}

/// Whether designators skip a member that must be made before a suspension.
static bool skipsBeforeSuspension(const Node &N, const Traits &Query,
                                  const Tokens &Stream) {
  const auto *List = dyn_cast_or_null<InitListExpr>(listOf(N));
  if (!List || !List->getType()->isRecordType())
    return false;
  bool Skips = false;
  const Node *Next = N.Operands.data(), *End = Next + N.Operands.size();
  for (const Expr *Element : List->inits()) {
    if (Next == End || asElided(Element, Stream))
      return false;
    if (defaultOf(Element) || !(parse(Element, Stream).Range == Next->Range))
      Skips |= anyPartIs(Element, dependsOnTime);
    else if (Query.suspends(*Next++) && Skips)
      return true;
  }
  return false;
}

bool Aggregates::skipsMember(const Node &N) const {
  return anyEvaluation(N, [&](const Evaluation &E) {
    return skipsBeforeSuspension(*E.Of, Query, Stream);
  });
}

bool Aggregates::listNeedsParts(const Node &N, bool Early) {
  ArrayRef<Evaluation> All = evaluationsOf(N);
  const auto *Filled = llvm::find_if(
      All, [](const Evaluation &E) { return !E.Of->Operands.empty(); });
  const Expr *First =
      All.empty() ? nullptr
                  : listOf(*(Filled == All.end() ? All[0] : *Filled).Of);
  if (!First || (Build.element() && hasExpansion(N)))
    return false;
  bool Skips = skipsMember(N);
  bool Built = false, Needed = Skips || (Early && Query.hasUnwritten(N)) ||
                               (suspends(N) && Found.hasOwnNameIn(N.Range));
  for (const Node &Operand : N.Operands) {
    Built |= Operand.Is == Kind::Expansion && Query.isBuiltInPlace(Operand);
    Needed |= Query.isBusy(N, Operand, Early) &&
              (Built || needsParts(Operand, Early));
    Built |= Query.isBuiltInPlace(Operand);
  }
  if (!Needed)
    return false;
  if (hasExpansion(N))
    return llvm::all_of(All, [&](const Evaluation &E) {
      return E.Of->Operands.empty() || fillsArray(*E.Of, Context);
    });
  // One text must name the members of every instantiation.
  auto Names = [](const Expr &List) {
    return llvm::map_to_vector(fieldsOf(List), [](const FieldDecl *Field) {
      return Field->getName();
    });
  };
  bool IsPossible = llvm::all_of(All, [&](const Evaluation &E) {
    const Expr *List = listOf(*E.Of);
    return List && canBuildParts(*List) && Names(*List) == Names(*First) &&
           sizeOf(*List) == sizeOf(*First);
  });
  if (Skips && !IsPossible)
    refuse(N.Range.Begin, "a member that is left out here must be made before "
                          "the suspension; await into a variable first");
  return IsPossible;
}

std::optional<Code> Aggregates::aggregateType(const Node &N) {
  if (anyEvaluation(N, [](const Evaluation &E) { return E.Of->Array; }))
    return std::nullopt;
  for (const Node &Each : resultsOf(N))
    if (std::optional<Code> Type = needsParts(Each, /*Early=*/true)
                                       ? aggregateType(Each)
                                       : std::nullopt)
      return Type;
  if (N.Is == Kind::Operation && N.Brackets.Begin > N.Range.Begin &&
      (Stream.is(N.Brackets.Begin - 1, tok::greater) ||
       !anyEvaluation(N, [](const Evaluation &E) {
         return isa_and_nonnull<ClassTemplateSpecializationDecl>(
             E.Of->Written->getType()->getAsCXXRecordDecl());
       })))
    return Code(TokenRange{N.Range.Begin, N.Brackets.Begin});
  return Types.commonType(evaluationsOf(N), [](const Evaluation &E) {
    return E.Of->Written->getType();
  });
}

void Aggregates::buildMember(const Node *Operand, const Code &Default,
                             const Code &Member, unsigned Token,
                             bool NeedsCleanup, Parts &Owned) {
  if (Operand && isBuiltInParts(*Operand, /*Early=*/true))
    return buildWhole(*Operand, Member, Owned);

  Code Value = Operand
                   ? Spill.operand(*Operand, Demand::passedOn(/*Early=*/true))
                   : Default;
  Code Type = form::Referent(form::TypeAndCategory(Member));
  // `.member{a, b}` may call an explicit constructor.
  bool IsDirect = Operand && Operand->Is == Kind::List &&
                  Stream.is(Operand->Range.Begin - 1, tok::identifier) &&
                  anyEvaluation(*Operand, [](const Evaluation &E) {
                    return isa<CXXConstructExpr>(E.Of->Written);
                  });
  Code Construction = IsDirect ? form::ListIntoMember(Member, Type, Value)
                               : form::CopyIntoMember(Member, Type, Value);
  if (NeedsCleanup)
    Owned.push_back(&own(Construction, Type, Token, Temporaries.current()));
  else
    Build.add(step::Evaluate{Construction});
}

/// Runs `Construction`. `In` ends the member until the whole has been built.
Slot &Aggregates::own(const Code &Construction, const Code &Type,
                      unsigned Token, Scope &In) {
  if (Build.element())
    return Temporaries.saveAs(form::OwnerType(Type), {},
                              form::Braces(Construction), Token, In);
  Slot &Owner = Temporaries.newSlot(Slot::Role::Temporary, Token, In);
  Owner.Stored = Slot::Storage::Part;
  Owner.Type = Type;
  describe(Owner, Context.VoidPtrTy);
  Build.construct(Owner, {Initializer::Style::Own, Construction}, In,
                  /*NeedsCleanup=*/true);
  return Owner;
}

/// Builds the array `Target` from a list that holds a pack expansion.
void Aggregates::buildElements(const Node &N, const Code &Target,
                               Parts &Owned) {
  for (auto [Position, Operand] : llvm::enumerate(N.Operands)) {
    Code Before = countOf(ArrayRef(N.Operands).take_front(Position));
    const Node &Whole = Operand;
    if (Whole.Is != Kind::Expansion) {
      buildMember(&Whole, {}, form::Subscript(Target, Before), N.Range.Begin,
                  true, Owned);
      continue;
    }
    Spill.Expansions.eachElement(Whole, Whole.Operands[0], [&] {
      buildMember(
          Whole.Operands.data(), {},
          form::Subscript(Target, form::Sum(Before, Build.element()->Index)),
          Whole.Range.Begin, true, Owned);
    });
  }
}

// c ? Pair{a(), co_await b} : other()
//
//   if (m.condition_1) { ...the members of Pair... } else { ::new (target)
//   Pair(other()); }
void Aggregates::buildWhole(const Node &N, const Code &Target, Parts &Owned) {
  Accounts.noteEvaluated(N, Ledger::When::Early);
  if (N.Is == Kind::Block) {
    Scope &Outside = Temporaries.current();
    Code Type = form::Referent(form::TypeAndCategory(Target));
    return Spill.LowerBlock(N, [&](const Code &Last) {
      Owned.push_back(&own(form::CopyIntoMember(Target, Type, Last), Type,
                           N.Range.End - 2, Outside));
    });
  }
  ArrayRef<Node> Results = resultsOf(N);
  auto BuildFrom = [&](const Node &Each) {
    if (isa<CXXThrowExpr>(Each.withoutParens().Written))
      Spill.discard(Each);
    else
      buildMember(&Each, {}, Target, N.Range.Begin, /*NeedsCleanup=*/true,
                  Owned);
  };
  if (Results.size() == 2)
    return Build.branch(
        Spill.saveCondition(N.Operands[0]), [&] { BuildFrom(Results[0]); },
        [&] { BuildFrom(Results[1]); });
  if (N.Is == Kind::Comma)
    Spill.discard(N.Operands[0]);
  if (!Results.empty())
    return BuildFrom(Results[0]);
  if (hasExpansion(N))
    return buildElements(N, Target, Owned);
  buildMembers(
      N,
      llvm::map_to_vector<1>(evaluationsOf(N),
                             [](const Evaluation &E) { return listOf(*E.Of); }),
      Target, Owned);
}

/// What a member of `Target` gets that the user's list leaves out.
Code Aggregates::omittedMember(const Node &N, const Lists &Elements,
                               const Code &Target) {
  bool IsWritten = defaultOf(Elements[0]);
  if (!IsWritten && !Query.hasUnwritten(N))
    return form::Braces(Code());
  std::optional<Code> Value = Spill.Omitted.expression(
      N,
      [&](const Evaluation &E) {
        return Elements[&E - evaluationsOf(N).data()];
      },
      Target);
  if (!Value && IsWritten)
    refuse(N.Range.Begin, "a default member initialiser of this aggregate "
                          "cannot be written here; give that member a value");
  return Value.value_or(form::Braces(Code()));
}

/// The base class that `Elements` initialise.
Code Aggregates::baseType(const Node &N, const Lists &Elements) {
  ArrayRef<Evaluation> All = evaluationsOf(N);
  auto TypeOf = [&](const Evaluation &E) {
    return Elements[&E - All.data()]->getType().getUnqualifiedType();
  };
  std::optional<Code> Type = Types.commonType(All, TypeOf);
  if (!Type)
    Type = Types.Late.type(All, TypeOf, form::Bool());
  if (!Type)
    refuse(N.Range.Begin, "a base of this aggregate has no name here; await "
                          "into a variable first");
  return Type.value_or(Code());
}

void Aggregates::buildMembers(const Node &N, const Lists &All,
                              const Code &Target, Parts &Owned) {
  const Expr &List = *All[0];
  SmallVector<const FieldDecl *> Fields = fieldsOf(List);
  const CXXRecordDecl *Class = List.getType()->getAsCXXRecordDecl();
  const ConstantArrayType *Array =
      Context.getAsConstantArrayType(List.getType());
  unsigned Bases = Class ? Class->getNumBases() : 0;
  // The array inside std::array has a private name.
  bool Hidden = isStdArray(Class);

  for (uint64_t I = 0; I < (Array ? Array->getZExtSize() : sizeOf(List)); ++I) {
    Lists Elements = llvm::map_to_vector<1>(
        All, [&](const Expr *Each) { return elementOf(*Each, I); });
    const Expr *Element = Elements[0];
    Code Member = form::Subscript(Target, Code::number(I));
    if (Hidden)
      Member = Target;
    else if (I < Bases)
      Member = form::Cast(form::LValueReference(baseType(N, Elements)),
                          form::Unqualified(Target));
    else if (Class && Fields[I - Bases]->isBitField())
      Member =
          form::Member(form::Unqualified(Target), Fields[I - Bases]->getName());
    else if (Class)
      Member = form::Member(Target, Fields[I - Bases]->getName());
    if (asElided(Element, Stream)) {
      buildMembers(N, Elements, Member, Owned);
      continue;
    }

    TokenRange Range =
        defaultOf(Element) ? TokenRange() : parse(Element, Stream).Range;
    auto Written = llvm::find_if(N.Operands, [&](const Node &Operand) {
      return Operand.Range == Range;
    });
    const Node *Operand = Written == N.Operands.end() ? nullptr : &*Written;
    Code Default = Operand ? Code() : omittedMember(N, Elements, Target);
    if (Hidden && Operand)
      buildWhole(*Operand, Member, Owned);
    else if (Class && I >= Bases && Fields[I - Bases]->isBitField())
      Build.add(step::Assign{Member, Operand ? Spill.operand(*Operand, {true})
                                             : Default});
    else if (Class && I >= Bases &&
             Fields[I - Bases]->getType()->isReferenceType())
      // A reference has no address, but it has an offset.
      Build.add(step::Evaluate{form::BindMember(
          Target, Fields[I - Bases]->getName(),
          Operand ? Spill.operand(*Operand, Demand::passedOn(true))
                  : Default)});
    else
      buildMember(Operand, Default, Member, N.Range.Begin,
                  Result.Templated || Element->getType().isDestructedType(),
                  Owned);
  }
}

void Aggregates::buildInParts(const Node &N, const Code &Target) {
  Parts Owned;
  buildWhole(N, Target, Owned);
  for (const Slot *Each : Owned)
    Build.add(step::Disown{Each});
}

Slot *Aggregates::saveInParts(const Node &N, unsigned Token, Scope &Owner,
                              Slot::Role Is) {
  if (!canSaveInParts(N, /*Early=*/true))
    return nullptr;
  Slot &S = Temporaries.newSlot(Is, Token, Owner);
  S.Type = *aggregateType(N);
  buildInParts(N, {Piece::Value, S});
  Build.construct(S, {Initializer::Style::Built}, Owner, /*NeedsCleanup=*/true);
  return &S;
}

Slot *Aggregates::saveList(const Node &N, Scope &Owner) {
  if (canSaveInParts(N, /*Early=*/true))
    return &Spill.save(N, Owner);
  ArrayRef<Evaluation> All = evaluationsOf(N);
  auto TypeOf = [](const Evaluation &E) {
    return E.Of->Array && isa<InitListExpr>(E.Of->Written)
               ? E.Of->Array->getType()
               : E.Of->Written->getType();
  };
  // Braces around one glvalue may be no more than that, and no array can be
  // initialised from another.
  bool MakesObject = anyEvaluation(
      N, [](const Evaluation &E) { return E.Of->Written->isPRValue(); });
  if (!MakesObject || anyEvaluation(N, [&](const Evaluation &E) {
        return TypeOf(E)->isArrayType() && !E.Temporary;
      }))
    return nullptr;
  auto Refers = [](const Evaluation &E) {
    return E.Of->Written->isGLValue() &&
           !isa<MaterializeTemporaryExpr>(E.Of->Operands[0].Used);
  };
  std::optional<Code> Type;
  if (llvm::none_of(All, Refers)) {
    Type = Types.commonType(All, TypeOf);
    if (!Type)
      Type = Types.commonType(
          All, [&](const Evaluation &E) { return TypeOf(E).withConst(); });
  }
  // Braces that make a parameter itself need no slot.
  if (!Type &&
      anyEvaluation(N, [](const Evaluation &E) { return E.Temporary; }) &&
      !Query.isImmovable(N)) {
    if (std::optional<Code> Parameter =
            llvm::any_of(All, Refers) ? std::nullopt : Types.parameterType(N))
      Type = form::Referent(*Parameter);
    else
      Type = Types.Late.type(
          All,
          [&](const Evaluation &E) {
            return Refers(E) ? Context.getReferenceQualifiedType(E.Of->Written)
                             : TypeOf(E);
          },
          form::Bool());
  }
  if (!Type)
    return nullptr;
  Accounts.keep(N, Temporary::Role::Result);
  Code Value = Spill.lower(N, /*Early=*/true);
  return &Temporaries.saveAs(*Type,
                             Result.Templated ? QualType() : TypeOf(All[0]),
                             Value, N.Range.Begin, Owner);
}

bool Aggregates::needsArray(const Node &N, bool Early) {
  return (Early && Query.keepsArray(N)) ||
         (!N.Operands.empty() &&
          anyEvaluation(N, [](const Evaluation &E) { return E.Of->Array; }) &&
          needsParts(N));
}

// {1, 2, 3}
//
//   ::new (m.temp_1) mnx::box<mnx::array<int, 3>>{{1, 2, 3}};
//   mnx::list(m.temp_1.get())
Code Aggregates::lowerArray(const Node &N, bool Deduced) {
  ArrayRef<Evaluation> All = evaluationsOf(N);
  Scope &Owner = Temporaries.ownerOf(
      Deduced || anyEvaluation(N, [](const Evaluation &E) {
        return arrayOf(*E.Of) && arrayOf(*E.Of)->getExtendingDecl();
      }));
  auto ElementOf = [&](const Evaluation &E) {
    return E.Of->Array
               ? Context.getAsArrayType(E.Of->Array->getSubExpr()->getType())
                     ->getElementType()
               : QualType();
  };
  // Where a pack is empty, the braces make no array.
  SmallVector<Evaluation> Filled;
  llvm::copy_if(All, std::back_inserter(Filled),
                [](const Evaluation &E) { return !E.Of->Operands.empty(); });
  std::optional<Code> Element;
  if (!Filled.empty())
    Element = Types.commonType(Filled, ElementOf);

  Code Count = countOf(N.Operands);

  Accounts.keep(N, Temporary::Role::Array);
  Slot *Array = nullptr;
  if (Element && needsParts(N, /*Early=*/true)) {
    Array = &Temporaries.newSlot(Slot::Role::Temporary, N.Range.Begin, Owner);
    Array->Type = form::ArrayType(*Element, Count);
    buildInParts(N, {Piece::Value, *Array});
    Build.construct(*Array, {Initializer::Style::Built}, Owner,
                    /*NeedsCleanup=*/true);
  } else {
    Code Braces = splice(N.Brackets,
                         Spill.operands(N, N.Operands.size(), /*Early=*/true));
    // Where the elements have the list's own type, they can tell it.
    bool Alike = Deduced || llvm::all_of(All, [&](const Evaluation &E) {
                   return E.Of->Array &&
                          llvm::all_of(E.Of->Operands, [&](const Node &Each) {
                            return Context.hasSameUnqualifiedType(
                                Each.Written->getType(), ElementOf(E));
                          });
                 });
    if (Alike && (!Element || (Deduced && Result.Templated)))
      Element = form::ElementType(Braces);
    if (!Element &&
        llvm::all_of(All, [](const Evaluation &E) { return E.Of->Array; }))
      Element = Types.Late.type(All, ElementOf, form::Bool());
    if (!Element) {
      refuse(N.Range.Begin,
             "the elements of this list have a type with no name "
             "here; put the list in a variable first");
      return N.Range;
    }
    Array = &Temporaries.saveAs(form::ArrayType(*Element, Count),
                                Result.Templated
                                    ? QualType()
                                    : All[0].Of->Array->getSubExpr()->getType(),
                                Braces, N.Brackets.Begin, Owner);
  }

  Code List = form::InitializerList(Code(Piece::Value, *Array));
  bool Constructs = llvm::any_of(Filled, [](const Evaluation &E) {
    return isa<CXXConstructExpr>(E.Of->Consumer);
  });
  // Empty braces call the default constructor.
  if (Constructs && Filled.size() < All.size() && !Build.element())
    List = form::Expand(
        form::Paren(form::Binary(form::AsVoid(Spill.Expansions.indices(
                                     form::AsBool(Count), N.Brackets.End - 1)),
                                 ",", List)));
  if (N.Is == Kind::Operation)
    return splice(N.Range, {{N.Brackets, form::Paren(List)}});
  if (Constructs)
    return form::Braces(List);
  // In braces, it would be the element of another list.
  TokenRange Name = TokenRange::at(N.Range.Begin - 1);
  if (!Stream[Name.Begin].isOneOf(tok::identifier, tok::greater))
    return List;
  if (!Stream.is(Name.Begin - 1, tok::period))
    return form::Paren(List);
  rewrite(Name, form::InitCapture(Stream.word(Name.Begin), Code()));
  return List;
}

} // namespace movenext
