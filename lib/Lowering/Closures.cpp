//===- Closures.cpp - A coroutine lambda's own object ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Closures.h"
#include "clang/AST/DeclTemplate.h"
#include "llvm/ADT/Sequence.h"

using namespace clang;

namespace movenext {
namespace {

/// Whether a template does more with `Parameter`, which stands for the closure,
/// than declare it and deduce it once.
bool isInspected(const TemplateTypeParmDecl &Parameter, const Decl &Template,
                 const Tokens &Stream) {
  TokenRange Range = Stream.of(Template.getSourceRange());
  auto IsName = [&](unsigned Token) {
    return Parameter.getIdentifier() &&
           Stream.word(Token) == Parameter.getName();
  };
  return Parameter.hasTypeConstraint() ||
         llvm::count_if(llvm::seq(Range.Begin, Range.End), IsName) > 2;
}

/// Whether `F` asks for the size or the address of each element of `Pack`. Any
/// other use of the stand-in is harmless, or does not compile.
bool measures(const FunctionDecl &F, const ParmVarDecl &Pack,
              const TemplateTypeParmDecl &Type, const Tokens &Stream) {
  TokenRange Range = Stream.of(F.getSourceRange());
  Range.Begin = Stream.at(Pack.getLocation()) + 1;
  return Range.Begin > 0 &&
         llvm::any_of(llvm::seq(Range.Begin, std::max(Range.Begin, Range.End)),
                      [&](unsigned Token) {
                        StringRef Word = Stream.word(Token);
                        if (Word.empty() ||
                            (Word != Pack.getName() && Word != Type.getName()))
                          return false;
                        return Stream.is(Token - 1, tok::amp) ||
                               (Stream.is(Token - 1, tok::l_paren) &&
                                llvm::is_contained({"sizeof", "alignof",
                                                    "typeid", "addressof"},
                                                   Stream.word(Token - 2)));
                      });
}

const FunctionDecl *definitionOf(const FunctionDecl *F) {
  if (F->getTemplateInstantiationPattern())
    F = F->getTemplateInstantiationPattern();
  if (const FunctionTemplateDecl *Template = F->getDescribedFunctionTemplate())
    while (Template->getInstantiatedFromMemberTemplate()) {
      Template = Template->getInstantiatedFromMemberTemplate();
      F = Template->getTemplatedDecl();
    }
  return F->getDefinition();
}

/// Whether `F` could be called with a closure and `Count` more arguments from
/// its parameter `First` on, and would then do something with the closure.
bool usesClosure(const FunctionDecl *F, unsigned First, unsigned Count,
                 const Tokens &Stream) {
  F = definitionOf(F);
  if (!F || F->getNumParams() <= First ||
      F->getMinRequiredArguments() > First + 1 + Count ||
      (F->getNumParams() < First + 1 + Count &&
       !F->parameters().back()->isParameterPack()))
    return false;
  const ParmVarDecl &Taken = *F->getParamDecl(First);
  QualType T = Taken.getType().getNonPackExpansionType().getNonReferenceType();
  const FunctionTemplateDecl *Template = F->getDescribedFunctionTemplate();
  if (const auto *Deduced = T->getAs<TemplateTypeParmType>();
      Deduced && Template &&
      Deduced->getDepth() == Template->getTemplateParameters()->getDepth()) {
    const auto &Type = *cast<TemplateTypeParmDecl>(
        Template->getTemplateParameters()->getParam(Deduced->getIndex()));
    return Taken.isParameterPack()
               ? measures(*F, Taken, Type, Stream)
               : Taken.isReferenced() || isInspected(Type, *Template, Stream);
  }
  const CXXRecordDecl *Class = T->getAsCXXRecordDecl();
  return Class && Class->isInStdNamespace() && Class->getIdentifier() &&
         llvm::is_contained({"any", "function", "move_only_function"},
                            Class->getName()) &&
         Taken.isReferenced();
}

bool promiseUsesClosure(const CXXRecordDecl &Promise, unsigned Count,
                        bool Constructs, const Tokens &Stream) {
  for (const Decl *Member : Promise.decls()) {
    const FunctionDecl *F = Member->getAsFunction();
    bool Allocates = F && F->getOverloadedOperator() == OO_New;
    if ((Allocates || (Constructs && isa_and_nonnull<CXXConstructorDecl>(F))) &&
        usesClosure(F, Allocates, Count, Stream))
      return true;
  }
  return llvm::any_of(Promise.bases(), [&](const CXXBaseSpecifier &Base) {
    const CXXRecordDecl *Class = Base.getType()->getAsCXXRecordDecl();
    return Class &&
           promiseUsesClosure(*Class, Count,
                              Constructs && Promise.hasInheritedConstructor(),
                              Stream);
  });
}

/// Whether a specialisation of std::coroutine_traits for the result of `F`
/// looks at the type of its first parameter.
bool traitsUseClosure(const FunctionDecl &F, const Tokens &Stream) {
  ASTContext &Context = F.getASTContext();
  const auto *Promise =
      coroutineBody(F).getPromiseDecl()->getType()->getAs<TypedefType>();
  const auto *Traits = Promise ? dyn_cast<ClassTemplateSpecializationDecl>(
                                     Promise->getDecl()->getDeclContext())
                               : nullptr;
  const auto *Partial =
      Traits && Traits->isInStdNamespace()
          ? dyn_cast<ClassTemplatePartialSpecializationDecl *>(
                Traits->getSpecializedTemplateOrPartial())
          : nullptr;
  if (!Partial || !Context.hasSameType(Traits->getTemplateArgs()[0].getAsType(),
                                       F.getReturnType()))
    return false;
  const TemplateArgument &Parameters =
      Partial->getTemplateArgs().asArray().back();
  if (Parameters.getKind() != TemplateArgument::Pack ||
      Parameters.pack_size() == 0)
    return false;
  const auto *First = Parameters.pack_begin()
                          ->getAsType()
                          .getNonReferenceType()
                          ->getAs<TemplateTypeParmType>();
  return First && isInspected(*cast<TemplateTypeParmDecl>(
                                  Partial->getTemplateParameters()->getParam(
                                      First->getIndex())),
                              *Partial, Stream);
}

} // namespace

void checkClosureIsUnused(Subject &Lowered) {
  for (const FunctionDecl *Each : Lowered.Result.Instantiations) {
    const CXXRecordDecl &Promise =
        *coroutineBody(*Each).getPromiseDecl()->getType()->getAsCXXRecordDecl();
    if (promiseUsesClosure(Promise, Each->getNumParams(), true,
                           Lowered.Stream) ||
        traitsUseClosure(*Each, Lowered.Stream))
      return Lowered.refuse(
          Lowered.Result.Body.Begin,
          "the promise uses this lambda's closure, which a lambda's body "
          "cannot name; write a class with an operator()");
  }
}

} // namespace movenext
