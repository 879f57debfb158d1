//===- SharedStatics.cpp - Statics that stay in move_next -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
///     static int calls = 0;
///
///     static auto& calls = mnx::shared_static<calls_tag, int>(
///         [&](void* at) { ::new (at) mnx::box<int>{0}; });
///
//===----------------------------------------------------------------------===//

#include "SharedStatics.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace movenext {
namespace {

class StaticSharer : Part {
public:
  explicit StaticSharer(Subject &Lowered) : Part(Lowered) {}

  void share(const DeclStmt &Declaration) {
    std::vector<Declarator> All = declarators(Declaration, Stream);
    if (All.size() != size_t(llvm::size(Declaration.decls())) ||
        !llvm::all_of(All, [&](const Declarator &D) { return hasType(D); }))
      return refuse(Stream.of(&Declaration).Begin,
                    "other files could not share this static; declare its type "
                    "apart, and write that out");
    Code Text;
    for (const Declarator &D : All)
      Text += (Text.empty() ? "" : " ") + shared(D);
    rewrite(Stream.ofStatement(&Declaration), Text);
  }

private:
  bool hasType(const Declarator &D) const {
    QualType Written = writtenType(D);
    if (Written->isIncompleteArrayType())
      return Context.getAsConstantArrayType(D.Variable->getType()) != nullptr;
    return !Written->getContainedDeducedType() ||
           Spell.type(D.Variable->getType()) ||
           (isa<AutoType>(Written.getTypePtr()) &&
            D.Initializes == Declarator::Style::Equals);
  }

  Code typeFor(const Declarator &D) const {
    QualType Written = writtenType(D), Actual = D.Variable->getType();
    if (Written->isIncompleteArrayType())
      return typeOf(
          D, Stream,
          Code::number(Context.getAsConstantArrayType(Actual)->getZExtSize()));
    if (!Written->getContainedDeducedType())
      return typeOf(D, Stream);
    return Spell.type(Actual).value_or(
        form::Decayed(form::Decltype(D.Initializer)));
  }

  Code shared(const Declarator &D) {
    const VarDecl &Variable = *D.Variable;
    for (const Mention &Each : Found.mentionsOf(&Variable))
      if (Stream.is(Each.Token - 2, tok::kw_decltype) &&
          !Variable.getType()->isReferenceType())
        rewrite({Each.Token - 2, Each.Token + 2},
                form::Referent(TokenRange{Each.Token - 2, Each.Token + 2}));
    return form::SharedStatic(Variable.getTLSKind() ? form::ThreadStorage()
                                                    : form::StaticStorage(),
                              D.Name, sharedObject(Lowered, D, typeFor(D)));
  }
};

/// Whether the name of `Parameter` still means it where `Variable` stands.
bool isVisible(const NamedDecl &Parameter, const FunctionDecl &Owner,
               const VarDecl &Variable) {
  auto Hides = [&](const Decl *Each) {
    const auto *Named = dyn_cast<NamedDecl>(Each);
    return Named && Named != &Parameter &&
           Named->getDeclName() == Parameter.getDeclName();
  };
  for (const DeclContext *In = Variable.getDeclContext();;
       In = In->getParent()) {
    if (llvm::any_of(In->decls(), Hides))
      return false;
    if (In == &Owner)
      return Parameter.getIdentifier();
  }
}

/// Whether tagFor() can name all that makes an instantiation of each generic
/// lambda around `Variable`.
bool canTellApart(const VarDecl &Variable, const FunctionDecl &Outermost) {
  for (const DeclContext *In = Variable.getDeclContext(); In != &Outermost;
       In = In->getParent()) {
    const auto *F = dyn_cast<FunctionDecl>(In);
    if (!F || !F->getDescribedFunctionTemplate())
      continue;
    for (const NamedDecl *Each :
         *F->getDescribedFunctionTemplate()->getTemplateParameters())
      if (!Each->isImplicit() &&
          (!Each->getIdentifier() || isa<TemplateTemplateParmDecl>(Each)))
        return false;
    for (const ParmVarDecl *Each : F->parameters())
      if (Each->getType()->isDependentType() && !isVisible(*Each, *F, Variable))
        return false;
  }
  return true;
}

/// What an attribute of `D` asks for, or nothing.
Code alignmentOf(Subject &Lowered, const Declarator &D) {
  const VarDecl &Variable = *D.Variable;
  if (!Variable.hasAttr<AlignedAttr>())
    return {};
  auto IsAsked = [&](const Mention &Each) {
    return Lowered.Stream[Each.Token - 2].isOneOf(tok::kw_alignof,
                                                  tok::kw___alignof);
  };
  if (llvm::none_of(Variable.specific_attrs<AlignedAttr>(),
                    std::mem_fn(&AlignedAttr::isAlignmentDependent)) &&
      llvm::none_of(Lowered.Found.mentionsOf(&Variable), IsAsked))
    return Code::number(Variable.getMaxAlignment() /
                        Variable.getASTContext().getCharWidth());
  Lowered.refuse(D.Name.Begin, "other files could not share this static; put "
                               "its alignment on a class");
  return {};
}

/// Only what is outside every move_next is the same in all files. Each
/// instantiation of a generic lambda has a static of its own.
Code tagFor(const Subject &Lowered, const VarDecl &Variable) {
  Coroutine &Outermost = Lowered.outermost();
  std::string Name = Outermost.Identifiers.fresh(
      Variable.getName().str() +
      (&Outermost == &Lowered.Result ? "_tag" : "_nested_tag"));
  Outermost.Preamble.push_back({form::EmptyStruct(Name)});
  std::vector<Code> Types;
  for (const DeclContext *In = Variable.getDeclContext();
       In != Outermost.Function; In = In->getParent())
    if (const auto *F = dyn_cast<FunctionDecl>(In);
        F && F->getDescribedFunctionTemplate()) {
      for (const NamedDecl *Each :
           *F->getDescribedFunctionTemplate()->getTemplateParameters())
        if (!Each->isImplicit() && Each->getIdentifier() &&
            !isa<TemplateTemplateParmDecl>(Each)) {
          auto Add = [&](const Code &Item) {
            Types.push_back(Each->isParameterPack() ? form::Expand(Item)
                                                    : Item);
          };
          Add(isa<TypeDecl>(Each) ? Code(Each->getName())
                                  : form::NumberKey(Each->getName()));
          if (!isa<TypeDecl>(Each))
            Add(form::Decltype(Each->getName()));
        }
      for (const ParmVarDecl *Each : F->parameters())
        if (Each->getIdentifier()) {
          // A machine's name for its parameter is a reference.
          const Slot *Copy = nullptr;
          for (const Slot *Own : Lowered.Result.Parameters)
            Copy = Own->Declaration == Each && !Own->IsPack ? Own : Copy;
          Code Item =
              Copy ? Code(Piece::Type, *Copy) : form::Decltype(Each->getName());
          Types.push_back(Each->isParameterPack() ? form::Expand(Item) : Item);
        }
    }
  return Types.empty()
             ? Name
             : form::Key(commaSeparated({Name, commaSeparated(Types)}));
}

} // namespace

bool extendsTemporary(const Subject &Lowered, const Declarator &D) {
  auto Extends = [](const VarDecl *Variable) {
    return Variable->getInit() &&
           anyPartIs(Variable->getInit(), [&](const Expr &Part) {
             const auto *Made = dyn_cast<MaterializeTemporaryExpr>(&Part);
             return Made && Made->getExtendingDecl() == Variable;
           });
  };
  // No instantiation is known for what is inside a lambda.
  bool MayExtend = D.Variable->getType()->isReferenceType() &&
                   D.Variable->getInit() &&
                   D.Variable->getInit()->isTypeDependent();
  return Extends(D.Variable) || MayExtend ||
         llvm::any_of(Lowered.Known.variablesAt(D.Name.Begin),
                      [&](auto Each) { return Extends(Each.Found); });
}

Code sharedObject(Subject &Lowered, const Declarator &D, const Code &Type) {
  using Style = Declarator::Style;
  Code Key = commaSeparated(
      {tagFor(Lowered, *D.Variable),
       form::boolean(D.Variable->getTLSKind() != VarDecl::TLS_None)});
  if (!canTellApart(*D.Variable, *Lowered.outermost().Function))
    Lowered.refuse(D.Name.Begin,
                   "other files could not share this static; give each "
                   "parameter of its generic lambda a name that nothing hides");
  // Only a declaration extends a temporary, so what is shared refers to one.
  if (extendsTemporary(Lowered, D)) {
    Code Reference = form::LValueReference(form::AsName(Type));
    return form::SharedObject(
        Key, Reference,
        form::Declaration(declarationOf(D, D.Initializer)) + " " +
            form::SharedNew(form::BoxType(Reference),
                            form::Braces(D.Variable->getName())));
  }
  Code Value = D.Initializer;
  bool IsWrapped = D.Initializes == Style::None ||
                   D.Initializes == Style::Equals ||
                   D.Variable->getType()->isArrayType();
  if (IsWrapped)
    Value = Value.empty() ? form::Paren(Value) : form::Braces(Value);
  return form::SharedObject(
      Key, commaSeparated({Type, alignmentOf(Lowered, D)}),
      form::SharedNew(IsWrapped ? form::BoxType(Type) : form::AsName(Type),
                      Value));
}

void shareRemainingStatics(Subject &Lowered, const Locals &Hoisted) {
  if (!Lowered.Result.Templated || !Hoisted.isSharedWithOtherFiles())
    return;
  std::set<unsigned> Declared;
  for (const LocalDeclaration &Each : Lowered.Result.Locals)
    Declared.insert(Each.Position);
  for (const DeclStmt *Each : Lowered.Found.StaticDeclarations)
    if (llvm::none_of(declarators(*Each, Lowered.Stream), [&](auto &D) {
          return Hoisted.slotOf(D.Variable) || Declared.count(D.end() - 1);
        }))
      StaticSharer(Lowered).share(*Each);
}

} // namespace movenext
