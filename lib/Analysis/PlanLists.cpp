//===- PlanLists.cpp - Aggregates and initializer lists -------------------===//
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

#include "Planner.h"
#include "clang/AST/ASTContext.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace clang;

namespace movenext {

using Kind = Node::Kind;

static const MaterializeTemporaryExpr *arrayOf(const Node &N) {
  return N.Array ? dyn_cast<MaterializeTemporaryExpr>(N.Array->getSubExpr())
                 : nullptr;
}

static const InitListExpr *listOf(const Node &N) {
  const Expr *E =
      N.Array ? N.Array->getSubExpr()->IgnoreImplicit() : N.Consumer;
  const auto *List = dyn_cast_or_null<InitListExpr>(E);
  return List && List->isSemanticForm() && !List->isTransparent() ? List
                                                                  : nullptr;
}

static bool isStdArray(const CXXRecordDecl *Class) {
  return Class && Class->isInStdNamespace() && Class->getName() == "array";
}

/// Whether each operand of `N` is one element of an array, and none is left.
static bool fillsArray(const Node &N, const ASTContext &Context) {
  const InitListExpr *List = listOf(N);
  if (!List)
    return false;
  QualType T = List->getType();
  if (isStdArray(T->getAsCXXRecordDecl()) && List->getNumInits() == 1)
    T = List->getInit(0)->getType();
  const ConstantArrayType *Array = Context.getAsConstantArrayType(T);
  return Array && Array->getZExtSize() == N.Operands.size();
}

/// The fields that a list initialises, in order. Empty for an array.
static SmallVector<const FieldDecl *> fieldsOf(const InitListExpr &List) {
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

bool Planner::canBuildParts(const InitListExpr &List) const {
  const CXXRecordDecl *Class = List.getType()->getAsCXXRecordDecl();
  if (Class && Class->isUnion())
    return false;
  if (Class && llvm::any_of(Class->bases(), [&](const CXXBaseSpecifier &Base) {
        return Base.getAccessSpecifier() != AS_public ||
               !Spell.type(Base.getType());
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
  return llvm::all_of(List.inits(), [&](const Expr *Element) {
    if (const Expr *Default = defaultOf(Element))
      return Spell.expression(Default, {"object"}).has_value();
    const InitListExpr *Nested = asElided(Element, Stream);
    return !Nested || canBuildParts(*Nested);
  });
}

/// The list of `N`, if an object in it is built before some step in it.
const InitListExpr *Planner::needsParts(const Node &N, bool Kept) {
  ArrayRef<Use> Uses = Instances.usesOf(N);
  if ((!Kept && !suspends(N)) || Uses.empty() || !listOf(*Uses[0].Of) ||
      (Build.inElement() && hasExpansion(N)))
    return nullptr;
  bool Built = false, Needed = false;
  for (const Node &Operand : N.Operands) {
    Built |= Operand.Is == Kind::Expansion && isBuiltInPlace(Operand);
    Needed |= isBusy(N, Operand, Kept) && (Built || needsParts(Operand, Kept));
    Built |= isBuiltInPlace(Operand);
  }
  const InitListExpr *First = listOf(*Uses[0].Of);
  if (!Needed)
    return nullptr;
  if (hasExpansion(N))
    return llvm::all_of(
               Uses, [&](const Use &U) { return fillsArray(*U.Of, Context); })
               ? First
               : nullptr;
  // One text must name the members of every instance.
  auto Names = [](const InitListExpr &List) {
    return llvm::map_to_vector(fieldsOf(List), [](const FieldDecl *Field) {
      return Field->getLocation();
    });
  };
  for (const Use &U : Uses) {
    const InitListExpr *List = listOf(*U.Of);
    if (!List || !canBuildParts(*List) || Names(*List) != Names(*First) ||
        List->getNumInits() != First->getNumInits())
      return nullptr;
  }
  return First;
}

std::optional<Code> Planner::aggregateType(const Node &N) {
  if (anyUse(N, [](const Use &U) { return U.Of->Array; }))
    return std::nullopt;
  if (N.Is == Kind::Operation && N.Brackets.Begin > N.Range.Begin &&
      (Stream.is(N.Brackets.Begin - 1, tok::greater) ||
       !anyUse(N, [](const Use &U) {
         return isa<ClassTemplateSpecializationDecl>(
             U.Of->Written->getType()->getAsCXXRecordDecl());
       })))
    return Code(TokenRange{N.Range.Begin, N.Brackets.Begin});
  return commonType(Instances.usesOf(N),
                    [](const Use &U) { return U.Of->Written->getType(); });
}

void Planner::buildMember(const Node *Operand, const Code &Default,
                          const Code &Member, unsigned Token, bool NeedsEnd,
                          std::vector<Slot *> &Owned) {
  if (Operand)
    if (const InitListExpr *Nested = needsParts(*Operand, /*Kept=*/true);
        Nested && !anyUse(*Operand, [](const Use &U) { return U.Of->Array; }))
      return buildMembers(*Operand, *Nested, Member, Owned);

  Code Value = Operand ? operand(*Operand, {/*Kept=*/true, false, false, true})
                       : Default;
  Code Type = "std::remove_reference_t<decltype((" + Member + "))>";
  Code Construction = "::new (mnx::address(" + Member + ")) ";
  // `.member{a, b}` may call an explicit constructor.
  if (Operand && Operand->Is == Kind::List &&
      Stream.is(Operand->Range.Begin - 1, tok::identifier) &&
      anyUse(*Operand,
             [](const Use &U) { return isa<CXXConstructExpr>(U.Of->Written); }))
    Construction += Type + Value;
  else
    Construction += "mnx::box<" + Type + ">{" + Value + "}";
  if (!NeedsEnd)
    return Build.statement(Construction + ";");
  if (Build.inElement())
    return Owned.push_back(&saveAs("mnx::owner<" + Type + ">", {},
                                   "{" + Construction + "}", Token,
                                   *Temporaries));
  Slot &Part = newSlot(Slot::Role::Temporary, Token, *Temporaries);
  Part.Holds = Slot::Form::Part;
  Part.Type = Type;
  describe(Part, Context.VoidPtrTy);
  Build.fill(Part, Code(Piece::Room, Part) + ".own(" + Construction + ")",
             *Temporaries, true);
  Owned.push_back(&Part);
}

Code Planner::countOf(ArrayRef<Node> Operands) {
  Code Count = std::to_string(llvm::count_if(
      Operands, [](const Node &Each) { return Each.Is != Kind::Expansion; }));
  for (const Node &Each : Operands)
    if (Each.Is == Kind::Expansion)
      Count += " + " + packSize(Each);
  return Count;
}

/// Builds the array `Target` from a list that holds a pack expansion.
void Planner::buildElements(const Node &N, const Code &Target,
                            std::vector<Slot *> &Owned) {
  for (auto [Position, Operand] : llvm::enumerate(N.Operands)) {
    Code Before = countOf(ArrayRef(N.Operands).take_front(Position));
    const Node &Whole = Operand;
    if (Whole.Is != Kind::Expansion) {
      buildMember(&Whole, {}, Target + "[" + Before + "]", N.Range.Begin, true,
                  Owned);
      continue;
    }
    eachElement(Whole, Whole.Operands[0], [&] {
      buildMember(Whole.Operands.data(), {},
                  Target + "[" + Before + " + " +
                      Result.Expansions.back().Index + "]",
                  Whole.Range.Begin, true, Owned);
    });
  }
}

void Planner::buildMembers(const Node &N, const InitListExpr &List,
                           const Code &Target, std::vector<Slot *> &Owned) {
  if (hasExpansion(N))
    return buildElements(N, Target, Owned);
  SmallVector<const FieldDecl *> Fields = fieldsOf(List);
  const CXXRecordDecl *Class = List.getType()->getAsCXXRecordDecl();
  const ConstantArrayType *Array =
      Context.getAsConstantArrayType(List.getType());
  unsigned Bases = Class ? Class->getNumBases() : 0;
  // The array inside std::array has a private name.
  bool Hidden = isStdArray(Class);

  for (uint64_t I = 0; I < (Array ? Array->getZExtSize() : List.getNumInits());
       ++I) {
    const Expr *Element =
        I < List.getNumInits() ? List.getInit(I) : List.getArrayFiller();
    Code Member = Target + "[" + std::to_string(I) + "]";
    if (Hidden)
      Member = Target;
    else if (I < Bases)
      Member = "static_cast<" + *Spell.type(Class->bases_begin()[I].getType()) +
               "&>(" + Target + ")";
    else if (Class)
      Member = Target + "." + Fields[I - Bases]->getName();
    if (const InitListExpr *Nested = asElided(Element, Stream)) {
      buildMembers(N, *Nested, Member, Owned);
      continue;
    }

    TokenRange Range =
        defaultOf(Element) ? TokenRange() : parse(Element, Stream).Range;
    auto Written = llvm::find_if(N.Operands, [&](const Node &Operand) {
      return Operand.Range == Range;
    });
    const Node *Operand = Written == N.Operands.end() ? nullptr : &*Written;
    Code Default = defaultOf(Element)
                       ? *Spell.expression(defaultOf(Element), {Target})
                       : "{}";
    if (Hidden && Operand)
      buildMembers(*Operand, *cast<InitListExpr>(Element), Member, Owned);
    else if (Class && I >= Bases && Fields[I - Bases]->isBitField())
      Build.statement(Member + " = " +
                      (Operand ? operand(*Operand, {true}) : Default) + ";");
    else if (Class && I >= Bases &&
             Fields[I - Bases]->getType()->isReferenceType())
      // A reference has no address, but it has an offset.
      Build.statement(
          "MN_BIND_MEMBER(" + Target + ", " + Fields[I - Bases]->getName() +
          "){" +
          (Operand ? operand(*Operand, {true, false, false, true}) : Default) +
          "};");
    else
      buildMember(Operand, Default, Member, N.Range.Begin,
                  Result.Templated || Element->getType().isDestructedType(),
                  Owned);
  }
}

/// Builds `Target` member by member. `Complete` hands the whole to its owner.
void Planner::buildInParts(const Node &N, const InitListExpr &List,
                           const Code &Target, Builder::Action Complete) {
  std::vector<Slot *> Owned;
  buildMembers(N, List, Target, Owned);
  for (const Slot *Part : Owned)
    Build.statement(Code(Piece::Rooms, *Part) + ".reset();");
  Complete();
}

/// Saves the object that braces with no type make, if its type can be spelled.
Slot *Planner::saveList(const Node &N, Region &Owner) {
  if (needsParts(N, /*Kept=*/true) && aggregateType(N))
    return &save(N, Owner);
  ArrayRef<Use> Uses = Instances.usesOf(N);
  auto TypeOf = [](const Use &U) {
    return U.Of->Array && isa<InitListExpr>(U.Of->Written)
               ? U.Of->Array->getType()
               : U.Of->Written->getType();
  };
  // Braces around one glvalue may be no more than that, and no array can be
  // initialised from another.
  bool MakesObject =
      anyUse(N, [](const Use &U) { return U.Of->Written->isPRValue(); });
  if (!MakesObject || anyUse(N, [&](const Use &U) {
        return (U.Of->Written->isGLValue() &&
                !isa<MaterializeTemporaryExpr>(U.Of->Operands[0].Used)) ||
               (TypeOf(U)->isArrayType() && !U.Temporary);
      }))
    return nullptr;
  std::optional<Code> Type = commonType(Uses, TypeOf);
  if (!Type)
    Type =
        commonType(Uses, [&](const Use &U) { return TypeOf(U).withConst(); });
  if (!Type)
    return nullptr;
  Code Value = lower(N, /*Kept=*/true);
  return &saveAs(*Type, Result.Templated ? QualType() : TypeOf(Uses[0]), Value,
                 N.Range.Begin, Owner);
}

/// Whether the array behind an initializer_list needs a slot.
bool Planner::needsArray(const Node &N, bool Kept) {
  return anyUse(N, [&](const Use &U) {
    if (!U.Of->Array || U.Of->Operands.empty())
      return false;
    // A standard container copies the elements, so only their ends could show.
    const auto *Construct = dyn_cast<CXXConstructExpr>(U.Of->Consumer);
    const CXXRecordDecl *Class =
        Construct ? Construct->getType()->getAsCXXRecordDecl() : nullptr;
    bool Copied = Class && Class->isInStdNamespace() &&
                  !Class->hasTrivialDestructor() &&
                  !U.Of->Array->getSubExpr()->getType().isDestructedType();
    return (Kept && !Copied) || needsParts(N);
  });
}

// {1, 2, 3}
//
//   ::new (m.temp_1) mnx::box<mnx::array<int, 3>>{{1, 2, 3}};
//   mnx::list(m.temp_1.get())
Code Planner::lowerArray(const Node &N, bool Deduced) {
  ArrayRef<Use> Uses = Instances.usesOf(N);
  Region &Owner =
      ownerOf(Deduced || anyUse(N, [](const Use &U) {
                return arrayOf(*U.Of) && arrayOf(*U.Of)->getExtendingDecl();
              }));
  auto ElementOf = [&](const Use &U) {
    return U.Of->Array
               ? Context.getAsArrayType(U.Of->Array->getSubExpr()->getType())
                     ->getElementType()
               : QualType();
  };
  std::optional<Code> Element;
  if (!Uses.empty())
    Element = commonType(Uses, ElementOf);

  Code Count = countOf(N.Operands);
  auto ArrayOf = [&](const Code &Type) {
    return "mnx::array<" + Type + ", " + Count + ">";
  };

  Slot *Array = nullptr;
  if (const InitListExpr *List =
          Element ? needsParts(N, /*Kept=*/true) : nullptr) {
    Array = &newSlot(Slot::Role::Temporary, N.Range.Begin, Owner);
    Array->Type = ArrayOf(*Element);
    buildInParts(N, *List, {Piece::Value, *Array}, [&] {
      Build.fill(*Array, {Piece::Room, *Array}, Owner, true);
    });
  } else {
    Parts Replaced;
    for (auto [Each, Text] :
         llvm::zip(N.Operands, operands(N, N.Operands.size(), true, false)))
      Replaced.emplace_back(Each.Range, Text);
    Code Braces = splice(N.Brackets, Replaced);
    // Where the elements have the list's own type, they can tell it.
    bool Alike = Deduced || llvm::all_of(Uses, [&](const Use &U) {
                   return U.Of->Array &&
                          llvm::all_of(U.Of->Operands, [&](const Node &Each) {
                            return Context.hasSameUnqualifiedType(
                                Each.Written->getType(), ElementOf(U));
                          });
                 });
    if (Alike && (!Element || (Deduced && Result.Templated)))
      Element = "decltype(mnx::element_of(" + Braces + "))";
    if (!Element) {
      refuse(N.Range.Begin,
             "the elements of this list have a type with no name "
             "here; put the list in a variable first");
      return N.Range;
    }
    Array =
        &saveAs(ArrayOf(*Element),
                Result.Templated ? QualType()
                                 : Uses[0].Of->Array->getSubExpr()->getType(),
                Braces, N.Brackets.Begin, Owner);
  }

  Code List = "mnx::list(" + Code(Piece::Value, *Array) + ")";
  if (N.Is == Kind::Operation)
    return splice(N.Range, {{N.Brackets, "(" + List + ")"}});
  bool Constructs = anyUse(
      N, [](const Use &U) { return isa<CXXConstructExpr>(U.Of->Written); });
  bool FollowsName = Stream.is(N.Range.Begin - 1, tok::identifier);
  return Constructs || FollowsName ? "{" + List + "}" : List;
}

} // namespace movenext
