//===- PlanDeclarations.cpp - Declarations that need no slot --------------===//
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

#include "Planner.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace movenext {

using LocalKind = LocalDeclaration::Kind;

/// Whether something declared at `Token` is in scope at a later step.
bool Planner::isNeededLater(unsigned Token, const Region &Scope) const {
  TokenRange Rest{std::max(Token, Scope.Range.Begin), Scope.Range.End};
  return Token < LocalsAreNeededUntil || Found.suspendsIn(Rest) ||
         sharesStaticIn(Rest);
}

/// Whether other files may have this function too, and a static in `Range` with
/// it. Their machines can have other names, so it must not stay in move_next.
bool Planner::sharesStaticIn(TokenRange Range) const {
  const FunctionDecl &Function = *Result.Function;
  return Found.hasStaticIn(Range) && Function.isExternallyVisible() &&
         (Function.isInlined() || Result.Templated) &&
         !Context.getSourceManager().isInMainFile(Function.getLocation());
}

bool Planner::isMovable(const LocalDeclaration &Local,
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

void Planner::declareLocal(LocalDeclaration Local, TokenRange Written) {
  Local.Movable = isMovable(Local, Written);
  Local.Position = Written.End - 1;
  Step Declare{Step::Kind::Declare, Written};
  Declare.Local = &Result.Locals.emplace_back(std::move(Local));
  Build.add(std::move(Declare));
}

static void addNames(LocalDeclaration &Local, const Decl &D) {
  if (const auto *Named = dyn_cast<NamedDecl>(&D);
      Named && Named->getIdentifier())
    Local.Names.push_back(Named->getName().str());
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
  return "MN_PRAGMA(pack(push, " + std::to_string(Packing->getAlignment() / 8) +
         "))\n" + Text + "\nMN_PRAGMA(pack(pop))";
}

// struct { int a; } x, y;  =>  struct x_class { int a; };  x_class x, y;
void Planner::planTag(const TagDecl &Tag, std::vector<Declarator> &Variables,
                      Region &Scope) {
  TokenRange Range = Stream.of(Tag.getSourceRange());
  LocalDeclaration Local{LocalKind::Unique,
                         Code(Range) + ";",
                         {Range.Begin, Scope.Range.End},
                         {},
                         {}};
  if (!Tag.getIdentifier()) {
    Local.Names.push_back(Result.Identifiers.numbered("unnamed"));
    Local.Text = Code(TokenRange::at(Range.Begin)) + " " + Local.Names[0] +
                 " " + TokenRange{Range.Begin + 1, Range.End} + ";";
  }
  Local.Text = withPacking(Tag, Local.Text);
  addNames(Local, Tag);
  for (Declarator &D : Variables) {
    D.Tag = Range;
    D.TagName = Piece{Piece::Local, Local.Names[0], Range};
  }
  declareLocal(std::move(Local), Range);
}

// union { int a; float b; };  =>  an unnamed variable, and `auto& a = it.a;`
void Planner::planAnonymousUnion(const DeclStmt &Declaration,
                                 const VarDecl &Object, Region &Scope) {
  const RecordDecl &Union = *Object.getType()->getAsRecordDecl();
  std::vector<Declarator> One(1, Declarator{&Object, {}, {}, {}, {}});
  planTag(Union, One, Scope);
  TokenRange Range = Stream.of(&Declaration);
  Slot &Whole = Build.slot(
      Slot::Role::Local, Result.Identifiers.numbered("variant"), Range.End - 1);
  Whole.Type = One[0].TagName;
  describe(Whole, Object.getType());
  Build.own(Whole, Scope);
  Build.statement("::new (" + Code(Piece::Place, Whole) + ") " + typeOf(Whole) +
                  ";");
  Build.beginSegment(Scope, Range.End);
  for (const FieldDecl *Field : Union.fields()) {
    Code Member = Code(Piece::Member, Whole) + Field->getName();
    Slot &Named = variableSlot(*Field, Field->getName().str());
    Named.Holds = Slot::Form::None;
    Named.Token = Whole.Token;
    Named.Type = "decltype(" + Member + ")";
    Scope.Current->Declarations.push_back("auto& " + Code(Field->getName()) +
                                          " = " + Member + ";");
    for (const Mention &Each : Found.mentionsOf(&Object))
      if (Stream.word(Each.Token) == Field->getName())
        Result.Mentions[Each.Token] = &Named;
  }
}

/// Whether `D` can be used in constant expressions, in every instance.
bool Planner::isConstant(const Declarator &D) const {
  const VarDecl &Variable = *D.Variable;
  QualType T = Variable.getType();
  if (Variable.isConstexpr())
    return true;
  if (!T.isConstQualified() || !Variable.getInit() ||
      Found.suspendsIn(D.Initializer))
    return false;
  // Compilers differ on `const int n = array.size();`, so it is left a variable
  // where it can be.
  auto Mentioned = Result.Mentions.lower_bound(D.Initializer.Begin);
  bool UsesVariables = Mentioned != Result.Mentions.end() &&
                       Mentioned->first < D.Initializer.End;
  if (UsesVariables &&
      llvm::none_of(Found.mentionsOf(&Variable), [](const Mention &Each) {
        return Each.InConstant || Each.Nested || Each.InitializesConst;
      }))
    return false;
  auto Instantiated = Instances.variablesAt(D.Name.Begin);
  if (!Instantiated.empty() && !Result.Instances.empty())
    return llvm::all_of(Instantiated, [&](auto Each) {
      return Each.Found->isUsableInConstantExpressions(Context);
    });
  if (!Variable.getInit()->isValueDependent())
    return !T->isDependentType() &&
           Variable.isUsableInConstantExpressions(Context);
  // With no instance to ask: an integer made of nothing but other constants.
  return T->isIntegralOrEnumerationType() &&
         isPure(parse(Variable.getInit(), Stream)) && !UsesVariables;
}

/// Whether it would show if all calls shared the constant `D`, where it need
/// not be a constant.
bool Planner::needsOwnObject(const Declarator &D) const {
  ArrayRef<Mention> Places = Found.mentionsOf(D.Variable);
  if (!D.Variable->hasLocalStorage())
    return false;
  if (llvm::any_of(Instances.variablesAt(D.Name.Begin), [&](auto Each) {
        const CXXRecordDecl *Class =
            Context.getBaseElementType(Each.Found->getType())
                ->getAsCXXRecordDecl();
        return Class && Class->hasMutableFields();
      }))
    return true;
  return llvm::any_of(Places,
                      [](const Mention &Each) { return Each.Addressed; }) &&
         llvm::none_of(Places, [](const Mention &Each) {
           return Each.InConstant || Each.Nested;
         });
}

/// Notes that the initialiser of `D` is evaluated at compile time, which in a
/// template only its instances tell.
void Planner::markConstant(const Declarator &D) {
  for (auto Named = Result.Mentions.lower_bound(D.Initializer.Begin);
       Named != Result.Mentions.end() && Named->first < D.Initializer.End;
       ++Named)
    for (Mention &Each : Found.Mentions[Named->second->Declaration])
      Each.InConstant |= Each.Token == Named->first && !Each.Nested;
}

// A constant stays one, and keeps its address, by becoming static.
void Planner::planConstant(const Declarator &D, Region &Scope) {
  const VarDecl &Variable = *D.Variable;
  LocalDeclaration Local{LocalKind::Repeatable,
                         (Variable.hasLocalStorage() ? "static " : "") +
                             D.declaration(D.Initializer) + ";",
                         {D.Specifiers.Begin, Scope.Range.End},
                         {Variable.getName().str()},
                         {}};
  unsigned First = D.Specifiers.Begin;
  if (Variable.hasLocalStorage() &&
      Stream[First].isOneOf(tok::l_square, tok::kw_alignas)) {
    unsigned After =
        Stream.brackets(Stream.is(First, tok::l_square) ? First : First + 1)
            .End;
    Declarator Rest = D;
    Rest.Specifiers.Begin = After;
    Local.Text = Code(TokenRange{First, After}) + " static " +
                 Rest.declaration(D.Initializer) + ";";
  }
  TokenRange Written{D.Specifiers.Begin, D.end()};
  const CXXRecordDecl *Class = Variable.getType()->getAsCXXRecordDecl();
  if (Class && Class->isLambda() && !isMovable(Local, Written))
    return planVariable(D, Scope); // A copy would have another type.

  markConstant(D);
  // What is static cannot be captured, and need not be.
  for (const Mention &Each : Found.mentionsOf(&Variable))
    if (Each.Is == Mention::Access::Capture) {
      unsigned Begin = Each.Token - Stream.is(Each.Token - 1, tok::amp);
      rewrite({Begin, Each.Token + 1},
              Result.Identifiers.fresh(Variable.getName()) + " = 0");
    }
  declareLocal(std::move(Local), Written);
}

void Planner::planStatic(const Declarator &D, Region &Scope) {
  const VarDecl &Variable = *D.Variable;
  TokenRange Written{D.Specifiers.Begin, D.end()};
  LocalDeclaration Local{LocalKind::Repeatable,
                         D.declaration(D.Initializer) + ";",
                         {Written.Begin, Scope.Range.End},
                         {Variable.getName().str()},
                         {}};
  auto Instantiated = Instances.variablesAt(D.Name.Begin);
  bool AtCompileTime =
      !Instantiated.empty() && llvm::all_of(Instantiated, [](auto Each) {
        return !Each.Found->getType().isDestructedType() &&
               (!Each.Found->getInit() ||
                Each.Found->hasConstantInitialization());
      });
  Local.MustMove = sharesStaticIn(D.Name);
  if (Variable.hasExternalStorage() ||
      (AtCompileTime && isMovable(Local, Written))) {
    markConstant(D);
    return declareLocal(std::move(Local), Written);
  }

  Slot &S = variableSlot(Variable, Variable.getName().str());
  S.Holds = Slot::Form::None;
  setType(S, D, D.Initializer);
  if (!Local.MustMove &&
      llvm::none_of(Found.mentionsOf(&Variable),
                    [](const Mention &Each) { return Each.Nested; }))
    return Build.statement(Local.Text);

  // Another machine, a factory or a class outside the body must reach it. So
  // its room moves out, and it is still initialised when control first passes
  // here.
  S.Holds = Slot::Form::Static;
  S.Name = Result.Identifiers.fresh(S.Variable);
  S.Specifiers = Variable.getTLSKind() ? "static thread_local " : "static ";
  const Node *Init =
      D.Initializer.empty() ? nullptr : &tree(Variable.getInit());
  std::string Tag = Result.Identifiers.fresh(S.Variable + "_tag");
  Result.Preamble.push_back("struct " + Tag + " {};");
  Build.statement(
      (Variable.getTLSKind() ? "mnx::once_per_thread<" : "mnx::once<") + Tag +
      ", " + typeOf(S) + ">([&] { return " +
      construction(D, Init, D.Initializer, S) + "; });");
  for (const Mention &Each : Found.mentionsOf(&Variable))
    if (!Stream.is(Each.Token - 2, tok::kw_decltype))
      rewrite(TokenRange::at(Each.Token), {Piece::Value, S});
}

void Planner::planDeclarator(const Declarator &D, Region &Scope) {
  bool IsStatic = !D.Variable->hasLocalStorage();
  bool Needed = isNeededLater(D.end(), Scope) || sharesStaticIn(D.Name);
  if (IsStatic && Found.suspendsIn(D.Initializer))
    refuse(D.Name.Begin, "the initialiser of a static variable cannot suspend; "
                         "await into a local variable first");
  else if (Needed && isConstant(D) && !needsOwnObject(D))
    planConstant(D, Scope);
  else if (Needed && IsStatic)
    planStatic(D, Scope);
  else if (Needed && D.Variable->hasAttr<CleanupAttr>())
    refuse(D.Name.Begin,
           "a variable with a cleanup attribute cannot live across "
           "a suspension; use a class with a destructor");
  else
    planVariable(D, Scope);
}

void Planner::planDeclaration(const DeclStmt &Declaration, Region &Scope) {
  TokenRange Range = Stream.ofStatement(&Declaration);
  if (!isNeededLater(Range.Begin, Scope) ||
      isa<StaticAssertDecl>(*Declaration.decl_begin()))
    return Build.add({Step::Kind::Copy, Range});

  std::vector<Declarator> Variables = declarators(Declaration, Stream);
  if (!Variables.empty()) {
    echo(Range);
    if (const auto *Tag = dyn_cast<TagDecl>(*Declaration.decl_begin());
        Tag && Tag->isThisDeclarationADefinition())
      planTag(*Tag, Variables, Scope);
    for (const Decl *Each : Declaration.decls())
      if (const auto *Function = dyn_cast<FunctionDecl>(Each)) {
        TokenRange Own = declaratorRange(*Function, Stream);
        declareLocal({LocalKind::Lookup,
                      Code(Variables[0].Specifiers) + " " + Own + ";",
                      {Range.Begin, Scope.Range.End},
                      {},
                      {}},
                     Own);
      }
    for (const Declarator &D : Variables)
      planDeclarator(D, Scope);
    return;
  }

  LocalDeclaration Local{
      LocalKind::Repeatable, Range, {Range.Begin, Scope.Range.End}, {}, {}};
  for (const Decl *D : Declaration.decls()) {
    if (const auto *Object = dyn_cast<VarDecl>(D))
      return planAnonymousUnion(Declaration, *Object, Scope);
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
  declareLocal(std::move(Local), Range);
}

} // namespace movenext
