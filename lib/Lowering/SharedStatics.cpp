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

  /// Each instantiation of a generic lambda has a static of its own.
  Code tagFor(const VarDecl &Variable) {
    std::string Name =
        Result.Identifiers.fresh(Variable.getName().str() + "_tag");
    Result.Preamble.push_back({form::EmptyStruct(Name)});
    std::vector<Code> Types;
    for (const DeclContext *In = Variable.getDeclContext(); In != &Pattern;
         In = In->getParent())
      if (const auto *F = dyn_cast<FunctionDecl>(In);
          F && F->getDescribedFunctionTemplate())
        for (const ParmVarDecl *Each : F->parameters())
          if (Each->getIdentifier())
            Types.push_back(Each->isParameterPack()
                                ? form::Expand(form::Decltype(Each->getName()))
                                : form::Decltype(Each->getName()));
    return Types.empty() ? Name : form::Call(Name, commaSeparated(Types));
  }

  Code shared(const Declarator &D) {
    using Style = Declarator::Style;
    const VarDecl &Variable = *D.Variable;
    Code Type = typeFor(D), Value = D.Initializer;
    bool IsWrapped = D.Initializes == Style::None ||
                     D.Initializes == Style::Equals ||
                     Variable.getType()->isArrayType();
    if (IsWrapped)
      Value = Value.empty() ? form::Paren(Value) : form::Braces(Value);
    for (const Mention &Each : Found.mentionsOf(&Variable))
      if (Stream.is(Each.Token - 2, tok::kw_decltype) &&
          !Variable.getType()->isReferenceType())
        rewrite({Each.Token - 2, Each.Token + 2},
                form::Referent(TokenRange{Each.Token - 2, Each.Token + 2}));
    bool PerThread = Variable.getTLSKind() != VarDecl::TLS_None;
    return form::SharedStatic(
        PerThread ? form::ThreadStorage() : form::StaticStorage(), D.Name,
        commaSeparated({tagFor(Variable), form::boolean(PerThread)}), Type,
        form::SharedNew(IsWrapped ? form::BoxType(Type) : form::AsName(Type),
                        Value));
  }
};

} // namespace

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
