//===- Declarations.cpp - Hoists types, constants and statics -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Types, constants and statics stay in the body. The machine is declared
/// before the body, though, so each is recorded in case one of its types
/// mentions it.
///
//===----------------------------------------------------------------------===//

#include "Declarations.h"
#include "SharedStatics.h"
#include "clang/AST/Attr.h"

using namespace clang;

namespace movenext {

using LocalKind = LocalDeclaration::Kind;

bool Declarations::isMovable(const LocalDeclaration &Local,
                             TokenRange Written) const {
  const Names &Used = Result.Identifiers;
  if (llvm::any_of(Result.Discardables, [&](const Discardable &Each) {
        return Each.Arm.contains(Written);
      }))
    return false;
  if (Local.Is == LocalKind::Lookup) {
    unsigned First = Result.Body.Begin + 1;
    for (const LocalDeclaration &Earlier : Result.Locals)
      if (Earlier.Is == LocalKind::Lookup && Earlier.Scope.Begin == First)
        while (!Stream.is(First++, tok::semi)) {
        }
    return Written.Begin == First;
  }
  for (const LocalDeclaration &Earlier : Result.Locals)
    if (!Earlier.Movable && Earlier.Scope.contains(Written) &&
        (Earlier.Is == LocalKind::Lookup ||
         llvm::any_of(Earlier.Names, [&](StringRef Name) {
           return Used.occursIn(Name, Written);
         })))
      return false;
  return llvm::all_of(Local.Names, [&](const std::string &Name) {
    // A class may have been declared before it is defined.
    unsigned Begin = Local.Scope.Begin;
    for (const LocalDeclaration &Earlier : Result.Locals)
      if (Earlier.Movable && Earlier.Scope.End == Local.Scope.End &&
          llvm::is_contained(Earlier.Names, Name))
        Begin = std::min(Begin, Earlier.Scope.Begin);
    return !Used.occursIn(Name, {0, Begin}) &&
           !Used.occursIn(Name, {Local.Scope.End, Tokens::None});
  });
}

LocalDeclaration &Declarations::record(LocalDeclaration Local,
                                       TokenRange Written) {
  Local.Movable = isMovable(Local, Written);
  Local.Position = Written.End - 1;
  // Inside move_next, a type would not be the same one in every file.
  Local.MustMove |= Local.Movable && Local.Is == LocalKind::Unique &&
                    Hoisted.isSharedWithOtherFiles();
  // A type would become two if only one of its declarations moved.
  if (Local.Movable && Local.Is == LocalKind::Unique && !Local.Names.empty())
    for (LocalDeclaration &Earlier : Result.Locals)
      if (Earlier.Movable && Earlier.Scope.End == Local.Scope.End &&
          llvm::is_contained(Earlier.Names, Local.Names[0]))
        Earlier.MustMove = Local.MustMove = true;
  // If a probe takes the enumeration, a constant stands for each enumerator.
  // `decltype(red)::red` is the enumerator itself again.
  if (!Local.Movable && Local.Is == LocalKind::Unique &&
      !Local.Enumerators.empty())
    for (const auto &[Named, Places] : Found.Mentions)
      if (isa<EnumConstantDecl>(Named) &&
          Written.contains(Stream.at(Named->getLocation())))
        for (const Mention &Each : Places)
          if (TokenRange Name = TokenRange::at(Each.Token);
              !Written.contains(Name))
            rewrite(Name, form::Decltype(Name) + "::" + Name);
  return Result.Locals.emplace_back(std::move(Local));
}

void Declarations::declare(LocalDeclaration Local, TokenRange Written) {
  Build.add(step::Declare{&record(std::move(Local), Written)});
}

static void addNames(LocalDeclaration &Local, const Decl &D) {
  if (const auto *Named = dyn_cast<NamedDecl>(&D);
      Named && Named->getIdentifier())
    Local.Names.push_back(Named->getName().str());
  if (const auto *Whole = dyn_cast<DecompositionDecl>(&D))
    for (const BindingDecl *Each : Whole->bindings())
      addNames(Local, *Each);
  const auto *Enum = dyn_cast<EnumDecl>(&D);
  if (Enum && !Enum->isScoped())
    for (const EnumConstantDecl *Each : Enum->enumerators()) {
      Local.Names.push_back(Each->getName().str());
      Local.Enumerators.push_back(Each->getName().str());
    }
}

/// `Text`, which defines `Tag`, so that it is packed alike wherever it moves.
static Code withPacking(const TagDecl &Tag, const Code &Text) {
  const auto *Packing = Tag.getAttr<MaxFieldAlignmentAttr>();
  if (!Packing)
    return Text;
  return form::Packed(Code::number(Packing->getAlignment() / 8), Text);
}

/// The first token from `Token` on that is neither in an attribute nor
/// `__extension__`.
static unsigned afterAttributes(unsigned Token, const Tokens &Stream) {
  for (;;)
    if (TokenRange Attribute = attributeAt(Token, Stream); !Attribute.empty())
      Token = Attribute.End;
    else if (Stream.is(Token, tok::kw___extension__))
      ++Token;
    else
      return Token;
}

// struct { int a; } x, y;  =>  struct x_class { int a; };  x_class x, y;
void Declarations::lowerTag(const TagDecl &Tag, std::vector<Declarator> &Users,
                            Scope &In) {
  TokenRange Range = Stream.of(Tag.getSourceRange());
  LocalDeclaration Local{
      LocalKind::Unique, form::Declaration(Range), {Range.Begin, In.Range.End}};
  if (!Tag.getIdentifier()) {
    Local.Names.push_back(Result.Identifiers.numbered("unnamed"));
    unsigned Name = afterAttributes(Range.Begin + 1, Stream);
    Local.Text =
        form::Declaration(Code(TokenRange{Range.Begin, Name}) + " " +
                          Local.Names[0] + " " + TokenRange{Name, Range.End});
  }
  Local.Text = withPacking(Tag, Local.Text);
  addNames(Local, Tag);
  for (Declarator &D : Users) {
    D.Tag = Range;
    D.TagName = Local.Names[0];
  }
  declare(std::move(Local), Range);
}

/// Makes `Room` a static that stands ahead of the machine, and is still
/// initialised when control first passes here.
void Declarations::constructOnce(Slot &Room, Initializer From,
                                 const VarDecl &Variable, StringRef Name) {
  bool PerThread = Variable.getTLSKind() != VarDecl::TLS_None;
  Room.Stored = Slot::Storage::Static;
  Room.Specifiers += PerThread ? form::ThreadStorage() : form::StaticStorage();
  std::string Tag = Result.Identifiers.fresh(Name.str() + "_tag");
  Result.Preamble.push_back({form::EmptyStruct(Tag)});
  Result.NamedTypes.push_back(&Room);
  Build.add(step::ConstructOnce{&Room, std::move(From), Tag, PerThread});
}

// union { int a; float b; };  =>  an unnamed variable, and `m.variant_1->a`
void Declarations::lowerAnonymousUnion(const DeclStmt &Declaration,
                                       const VarDecl &Object, Scope &In) {
  const RecordDecl &Union = *Object.getType()->getAsRecordDecl();
  std::vector<Declarator> One(1, Declarator{&Object, {}, {}, {}, {}});
  lowerTag(Union, One, In);
  Slot &Whole =
      Build.slot(Slot::Role::Local, Result.Identifiers.numbered("variant"),
                 Stream.of(&Declaration).End - 1);
  Whole.Type = tagNameOf(One[0]);
  describe(Whole, Object.getType());
  if (Object.hasLocalStorage()) {
    Build.own(Whole, In);
    Build.construct(Whole, {Initializer::Style::Brackets}, In,
                    /*NeedsCleanup=*/false);
  } else {
    constructOnce(Whole, {Initializer::Style::Brackets, form::Braces(Code())},
                  Object, Whole.Name);
  }
  for (const Mention &Each : Found.mentionsOf(&Object))
    rewrite(TokenRange::at(Each.Token),
            Code(Piece::Member, Whole) + Stream.word(Each.Token));
}

/// Whether `D` can be used in constant expressions, in every instantiation.
bool Declarations::isConstant(const Declarator &D) const {
  const VarDecl &Variable = *D.Variable;
  QualType T = Variable.getType();
  if (Variable.isConstexpr())
    return true;
  // A lambda need not capture a reference to a global.
  bool IsAlias =
      T->isReferenceType() && !Known.variablesAt(D.Name.Begin).empty() &&
      llvm::any_of(
          Found.mentionsOf(&Variable),
          [](const Mention &Each) { return Each.Nested || Each.InConstant; }) &&
      (llvm::any_of(Found.mentionsOf(&Variable),
                    std::mem_fn(&Mention::OutOfReach)) ||
       llvm::none_of(Found.mentionsOf(&Variable), [](const Mention &Each) {
         return Each.Is == Mention::Access::Capture;
       }));
  if (!(T.isConstQualified() || IsAlias) || !Variable.getInit() ||
      Found.takesLabelAddressIn(D.Initializer) ||
      Found.suspendsIn(D.Initializer))
    return false;
  // In another instantiation `const int n = array.size();` may be no constant,
  // so it is left a variable where it can be.
  auto Mentioned = Result.Mentions.lower_bound(D.Initializer.Begin);
  bool UsesVariables = Mentioned != Result.Mentions.end() &&
                       Mentioned->first < D.Initializer.End;
  if (UsesVariables && Variable.getInit()->isValueDependent() &&
      llvm::none_of(Found.mentionsOf(&Variable), [](const Mention &Each) {
        return Each.InConstant || Each.Nested || Each.InitializesConst;
      }))
    return false;
  auto Instantiated = Known.variablesAt(D.Name.Begin);
  if (!Instantiated.empty() && !Result.Instantiations.empty())
    return llvm::all_of(Instantiated, [&](auto Each) {
      return Each.Found->isUsableInConstantExpressions(Context);
    });
  if (!Variable.getInit()->isValueDependent())
    return !T->isDependentType() &&
           Variable.isUsableInConstantExpressions(Context);
  // With no instantiation to ask: an integer made of nothing but other
  // constants.
  return T->isIntegralOrEnumerationType() &&
         Query.isPure(parse(Variable.getInit(), Stream)) && !UsesVariables;
}

/// Whether `D` can change, though it is a constant.
bool Declarations::needsOwnObject(const Declarator &D) const {
  return D.Variable->hasLocalStorage() &&
         llvm::any_of(Known.variablesAt(D.Name.Begin), [&](auto Each) {
           const CXXRecordDecl *Class =
               Context.getBaseElementType(Each.Found->getType())
                   ->getAsCXXRecordDecl();
           return Class && Class->hasMutableFields();
         });
}

// Each call has an object of its own, for whatever takes its address:
//
//   static const int tag = 0;
//   ::new (m.tag_object) const int(0);
//   enrol(m.tag_object.get());
const Slot *Declarations::giveOwnAddress(const Declarator &D, Scope &In) {
  bool HasLambda = Found.hasLambdaIn(D.Initializer);
  auto Addressed = llvm::make_filter_range(
      Found.mentionsOf(D.Variable), [&](const Mention &Each) {
        return Each.NeedsAddress && !Each.InConstant && !Each.OutOfReach &&
               Each.Token >= D.end() &&
               !(HasLambda && Stream.is(Each.Token + 1, tok::l_paren));
      });
  if (!D.Variable->hasLocalStorage() || Addressed.empty() ||
      D.Variable->getType()->isReferenceType())
    return nullptr;
  Slot &Own = Build.slot(
      Slot::Role::Temporary,
      Result.Identifiers.fresh(D.Variable->getName().str() + "_object"),
      D.end() - 1);
  // A lambda reaches it only by a name.
  if (llvm::any_of(Addressed, std::mem_fn(&Mention::Nested))) {
    Own.Is = Slot::Role::Local;
    Own.Variable = Own.Name;
    Result.Segments.front().Variables.push_back(&Own);
  }
  Own.Type = form::Decltype(D.Name);
  Own.Specifiers = Hoisted.alignmentFor(D);
  describe(Own, D.Variable->getType());
  Build.own(Own, In);
  const Node *Init =
      D.Initializer.empty() ? nullptr : &tree(D.Variable->getInit());
  Initializer From = Hoisted.initializerOf(D, Init, D.Initializer, Own);
  From.IsChecked = false;
  // The initialiser's variables have become stand-ins that cannot be run, and
  // its lambdas would have other types.
  if (auto Named = Result.Mentions.lower_bound(D.Initializer.Begin);
      HasLambda ||
      (Named != Result.Mentions.end() && Named->first < D.Initializer.End))
    From = D.Variable->getType()->isArrayType()
               ? Initializer{Initializer::Style::Wrapped,
                             form::Paren(
                                 form::CopyOfArray(Build.typeOf(Own), D.Name))}
               : Initializer{Initializer::Style::Copy, D.Name};
  Build.construct(Own, From, In, /*NeedsCleanup=*/false);
  for (const Mention &Each : Addressed)
    rewrite(TokenRange::at(Each.Token), {Piece::Value, Own});
  return &Own;
}

/// Notes that the initialiser of `D` is evaluated at compile time, which in a
/// template only its instantiations tell.
void Declarations::markConstant(const Declarator &D) {
  for (auto Named = Result.Mentions.lower_bound(D.Initializer.Begin);
       Named != Result.Mentions.end() && Named->first < D.Initializer.End;
       ++Named)
    for (Mention &Each : Lowered.Found.Mentions[Named->second->Declaration])
      Each.InConstant |= Each.Token == Named->first && !Each.Nested;
}

// A constant stays one, and keeps its address, by becoming static.
void Declarations::lowerConstant(const Declarator &D, Scope &In) {
  const VarDecl &Variable = *D.Variable;
  Code Text = form::Declaration(declarationOf(D, D.Initializer));
  LocalDeclaration Local{LocalKind::Repeatable,
                         Variable.hasLocalStorage() ? form::Static(Text) : Text,
                         {D.Specifiers.Begin, In.Range.End},
                         {Variable.getName().str()}};
  unsigned First = D.Specifiers.Begin;
  unsigned After = afterAttributes(First, Stream);
  if (Variable.hasLocalStorage() && After != First) {
    Declarator Rest = D;
    Rest.Specifiers.Begin = After;
    Local.Text =
        Code(TokenRange{First, After}) + " " +
        form::Static(form::Declaration(declarationOf(Rest, D.Initializer)));
  }
  TokenRange Written{D.Specifiers.Begin, D.end()};
  const CXXRecordDecl *Class = Variable.getType()->getAsCXXRecordDecl();
  if (Class && Class->isLambda() && !isMovable(Local, Written))
    return Automatic.lower(D, In); // A copy would have another type.

  markConstant(D);
  declare(std::move(Local), Written);
  const Slot *Own = giveOwnAddress(D, In);
  // What is static cannot be captured, and need not be.
  for (const Mention &Each : Found.mentionsOf(&Variable)) {
    if (Each.Is != Mention::Access::Capture)
      continue;
    if (Own && !Own->Variable.empty())
      rewrite(TokenRange::at(Each.Token), {Piece::Value, *Own});
    else
      rewrite(
          {Each.Token - Stream.is(Each.Token - 1, tok::amp), Each.Token + 1},
          form::InitCapture(Result.Identifiers.fresh(Variable.getName()),
                            Code::number(0)));
  }
}

void Declarations::lowerStatic(const Declarator &D, Scope &In) {
  const VarDecl &Variable = *D.Variable;
  TokenRange Written{D.Specifiers.Begin, D.end()};
  LocalDeclaration Local{LocalKind::Repeatable,
                         form::Declaration(declarationOf(D, D.Initializer)),
                         {Written.Begin, In.Range.End}};
  addNames(Local, Variable);
  auto Instantiated = Known.variablesAt(D.Name.Begin);
  bool AtCompileTime =
      !Instantiated.empty() && llvm::all_of(Instantiated, [](auto Each) {
        return !Each.Found->getType().isDestructedType() &&
               (!Each.Found->getInit() ||
                Each.Found->hasConstantInitialization());
      });
  if (Found.takesLabelAddressIn(D.Initializer))
    return Build.add(step::Define{Local.Text, /*IsStatic=*/true});
  Local.MustMove =
      Hoisted.sharesStaticIn(D.Name) ||
      (Result.Templated && Hoisted.isSharedWithOtherFiles() &&
       !Variable.hasExternalStorage() && !Variable.hasAttr<SectionAttr>());
  // GCC lets no jump pass a declaration whose type has a destructor.
  if (Variable.hasExternalStorage() &&
      (Variable.getType().isDestructedType() ||
       Variable.getType()->isDependentType())) {
    Build.beginSegment(In, Written.Begin);
    In.Current->Declarations.push_back(Local.Text);
    record(std::move(Local), Written);
    return;
  }
  // Inside another machine, even the place ahead of this one is a file's own.
  bool IsNested = Local.MustMove && &Lowered.outermost() != &Result &&
                  Lowered.outermost().Templated;
  if (Variable.hasExternalStorage() ||
      (AtCompileTime && !IsNested && isMovable(Local, Written))) {
    markConstant(D);
    return declare(std::move(Local), Written);
  }

  const auto *Whole = dyn_cast<DecompositionDecl>(&Variable);
  Slot &S = Hoisted.add(Variable, Whole ? Result.Identifiers.numbered("whole")
                                        : Variable.getName().str());
  S.Stored = Slot::Storage::None;
  Hoisted.setType(S, D, D.Initializer);
  if (Whole) {
    Hoisted.addBindings(*Whole, form::Alias(D.Name, Code(Piece::Value, S)));
    if (Local.MustMove)
      refuse(D.Name.Begin,
             "other files could not share this structured binding; "
             "give the static a name");
  }
  if (!Local.MustMove &&
      llvm::none_of(Found.mentionsOf(&Variable),
                    [](const Mention &Each) { return Each.Nested; }))
    return Build.add(step::Define{Local.Text, /*IsStatic=*/true});

  // Another machine, a factory or a class outside the body must reach it. So
  // its storage moves out, and it is still initialised when control first
  // passes here.
  bool Refers = IsNested || extendsTemporary(Lowered, D);
  Slot &Room = Refers ? Build.slot(Slot::Role::Local, S.Name, S.Token) : S;
  Room.Name = Result.Identifiers.fresh(S.Variable);
  Room.Specifiers = Hoisted.alignmentFor(D);
  const Node *Init =
      D.Initializer.empty() ? nullptr : &tree(Variable.getInit());
  Initializer From = Hoisted.initializerOf(D, Init, D.Initializer, S);
  if (Refers) {
    Room.Type = form::LValueReference(Build.typeOf(S));
    Room.IsReference = Room.IsLValueReference = true;
    From = {Initializer::Style::Bind,
            sharedObject(Lowered, D, Build.typeOf(S))};
  }
  constructOnce(Room, From, Variable, S.Variable);
  for (const Mention &Each : Found.mentionsOf(&Variable))
    if (!Stream.is(Each.Token - 2, tok::kw_decltype))
      rewrite(TokenRange::at(Each.Token), {Piece::Value, Room});
}

void Declarations::lower(const Declarator &D, Scope &In) {
  bool IsStatic = !D.Variable->hasLocalStorage();
  bool Needed =
      Hoisted.isNeededLater(D.end(), In) || Hoisted.sharesStaticIn(D.Name);
  if (IsStatic && Found.suspendsIn(D.Initializer))
    refuse(D.Name.Begin, "the initialiser of a static variable cannot suspend; "
                         "await into a local variable first");
  else if (Needed && isConstant(D) && !needsOwnObject(D))
    lowerConstant(D, In);
  else if (Needed && IsStatic)
    lowerStatic(D, In);
  else if (Needed && D.Variable->hasAttr<CleanupAttr>())
    refuse(D.Name.Begin,
           "a variable with a cleanup attribute cannot live across "
           "a suspension; use a class with a destructor");
  else
    Automatic.lower(D, In);
}

// `__label__` must begin its block, where the machine has other things to
// declare. So each label gets a name that is the only one in the function.
void Declarations::renameLabels(const DeclStmt &Declaration) {
  for (const Decl *Each : Declaration.decls()) {
    const auto &Label = *cast<LabelDecl>(Each);
    std::string Name = Result.Identifiers.numbered(Label.getName());
    unsigned Defined = Stream.at(Label.getStmt()->getIdentLoc());
    rewrite(TokenRange::at(Defined), Name);
    for (unsigned Token : Found.LabelNames.lookup(&Label))
      rewrite(TokenRange::at(Token), Name);
  }
}

void Declarations::lower(const DeclStmt &Declaration, Scope &In) {
  if (isa<LabelDecl>(*Declaration.decl_begin()))
    return renameLabels(Declaration);
  TokenRange Range = Stream.ofStatement(&Declaration);
  if (!Hoisted.isNeededLater(Range.Begin, In) ||
      isa<StaticAssertDecl>(*Declaration.decl_begin()))
    return Build.add(step::Copy{Range});

  std::vector<Declarator> All = declarators(Declaration, Stream);
  if (!All.empty()) {
    if (Found.suspendsIn(Range))
      Build.add(step::Echo{Range});
    if (const auto *Tag = dyn_cast<TagDecl>(*Declaration.decl_begin());
        Tag && Tag->isThisDeclarationADefinition())
      lowerTag(*Tag, All, In);
    for (const Decl *Each : Declaration.decls())
      if (const auto *Function = dyn_cast<FunctionDecl>(Each)) {
        TokenRange Own = declaratorRange(*Function, Stream);
        declare({LocalKind::Lookup,
                 form::Declaration(Code(All[0].Specifiers) + " " + Own),
                 {Range.Begin, In.Range.End}},
                Own);
      }
    for (const Declarator &D : All)
      lower(D, In);
    return;
  }

  LocalDeclaration Local{
      LocalKind::Repeatable, Range, {Range.Begin, In.Range.End}};
  for (const Decl *D : Declaration.decls()) {
    if (const auto *Object = dyn_cast<VarDecl>(D))
      return lowerAnonymousUnion(Declaration, *Object, In);
    const auto *Tag = dyn_cast<TagDecl>(D);
    if (Tag && Tag->isThisDeclarationADefinition() &&
        (Tag->getIdentifier() || Tag->getTypedefNameForAnonDecl())) {
      Local.Is = LocalKind::Unique;
      Local.Text = withPacking(*Tag, Local.Text);
    } else if (isa<UsingDirectiveDecl, BaseUsingDecl, FunctionDecl>(D)) {
      Local.Is = LocalKind::Lookup;
    }
    addNames(Local, *D);
  }
  // A second copy of an unnamed enumeration would be another type.
  if (const auto *Enum = dyn_cast<EnumDecl>(*Declaration.decl_begin());
      Enum && Local.Is == LocalKind::Repeatable && !Local.Enumerators.empty() &&
      !isMovable(Local, Range))
    return lowerTag(*Enum, All, In);
  declare(std::move(Local), Range);
}

} // namespace movenext
