//===- Variants.cpp - One type in every file ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Variants.h"
#include "Shapes.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/xxhash.h"

using namespace clang;

namespace movenext {
namespace {

using Functions = llvm::SmallPtrSet<const FunctionDecl *, 4>;

/// A number for the fields of some plans, which no option changes.
std::uint32_t varietyOf(ArrayRef<Coroutine *> Plans) {
  std::string Text;
  llvm::raw_string_ostream OS(Text);
  for (const Coroutine *Planned : Plans)
    for (const Slot &S : Planned->Slots) {
      if (!S.inFrame())
        continue;
      OS << S.Name << ' ' << unsigned(S.Stored) << S.Conditional << ' '
         << S.Spans.First << '-' << S.Spans.Last << ' ' << S.Size;
      (S.Specifiers + S.Probe + S.Type).forEachPiece([&](const Piece &P) {
        OS << ';' << P.Spelling << (P.Of ? P.Of->Name : "")
           << (P.Node ? nameOf(P.Node->Is) : "");
        if (Planned->Body.contains(P.Range))
          OS << P.Range.Begin - Planned->Body.Begin << '+'
             << P.Range.End - P.Range.Begin;
      });
    }
  return std::uint32_t(llvm::xxh3_64bits(Text)) | 1;
}

bool isInOneOf(const FunctionDecl *F, const Functions &Around) {
  for (; F; F = dyn_cast_or_null<FunctionDecl>(F->getParentFunctionOrMethod()))
    if (Around.contains(F))
      return true;
  return false;
}

/// Whether `D`, or something that it was made from, is the main file's own.
bool isOfMainFile(const Decl *D);

bool isOfMainFile(const TemplateArgument &Given) {
  if (Given.getKind() == TemplateArgument::Pack)
    return llvm::any_of(Given.pack_elements(),
                        [](const auto &Each) { return isOfMainFile(Each); });
  return Given.getKind() == TemplateArgument::Type &&
         isOfMainFile(Given.getAsType()
                          .getNonReferenceType()
                          ->getPointeeOrArrayElementType()
                          ->getAsTagDecl());
}

bool isOfMainFile(const Decl *D) {
  if (!isa_and_nonnull<FunctionDecl, TagDecl>(D))
    return false;
  const TemplateArgumentList *Arguments = nullptr;
  if (const auto *F = dyn_cast<FunctionDecl>(D))
    Arguments = F->getTemplateSpecializationArgs();
  else if (const auto *Made = dyn_cast<ClassTemplateSpecializationDecl>(D))
    Arguments = &Made->getTemplateArgs();
  return (!Arguments && D->getASTContext().getSourceManager().isInMainFile(
                            D->getLocation())) ||
         (Arguments &&
          llvm::any_of(Arguments->asArray(),
                       [](const auto &Each) { return isOfMainFile(Each); })) ||
         isOfMainFile(cast<Decl>(D->getDeclContext()));
}

class Splitter {
public:
  Splitter(ArrayRef<WrittenCoroutine> Family, UnitState &Shared, Planner Plan)
      : Shared(Shared), Plan(Plan), All(Shared.Plans.Coroutines),
        Stream(*Shared.Plans.Stream), Head(Family.front()),
        Context(Head.Pattern->getASTContext()) {
    for (auto [Written, Planned] :
         llvm::zip_equal(Family, ArrayRef(All).take_back(Family.size())))
      if (Planned->AsValue) {
        Values.push_back(&Written);
        Joint.push_back(Planned.get());
      }
    TokenRange Body = Joint.front()->Body;
    HasStatic = llvm::any_of(llvm::seq(Body.Begin, Body.End), [&](auto Token) {
      return Stream[Token].isOneOf(tok::kw_static, tok::kw_thread_local,
                                   tok::kw___thread) &&
             !Stream.is(Token + 1, tok::kw_constexpr);
    });
    const auto *Around = dyn_cast_or_null<FunctionDecl>(
        Head.Pattern->getParentFunctionOrMethod());
    while (Around && !isa_and_nonnull<CoroutineBodyStmt>(Around->getBody()))
      Around =
          dyn_cast_or_null<FunctionDecl>(Around->getParentFunctionOrMethod());
    IsAlone = !Around && Values.size() == Family.size();
  }

  void run() {
    name(Joint);
    if (Head.Instantiations.size() < 2)
      return;
    SmallVector<std::uint32_t> Varieties;
    for (const FunctionDecl *Each : Head.Instantiations)
      Varieties.push_back(varietyFor({Each}));
    if (Context.getDiagnostics().hasErrorOccurred())
      return;

    Identities Known = identitiesOf(Head, Joint.front()->Result);
    std::map<std::uint32_t, SmallVector<unsigned>> ByOutlines;
    for (auto [Number, Each] : llvm::enumerate(Known.Entries))
      ByOutlines[Each.Outlines].push_back(Number);
    for (ArrayRef<unsigned> Alike : llvm::make_second_range(ByOutlines))
      if (Alike.size() > 1 && comeTogether(Alike)) {
        Functions Members;
        for (unsigned Each : Alike)
          Members.insert(Head.Instantiations[Each]);
        std::uint32_t Variety = varietyFor(Members);
        for (unsigned Each : Alike)
          Varieties[Each] = Variety;
      }
    llvm::MapVector<std::uint32_t, Group> Groups;
    for (auto [Number, F] : llvm::enumerate(Head.Instantiations)) {
      std::uint32_t Variety = Varieties[Number];
      // No other file can have an instantiation with a type of this one's.
      if (Variety == Joint.front()->AsValue->Variety ||
          !F->isExternallyVisible() || isOfMainFile(F))
        continue;
      const Identities::Entry &Own = Known.Entries[Number];
      Code Test = form::HasOutlines(Known.Types, Code::number(Own.Outlines));
      bool NeedsShapes = false;
      Group &Same = Groups[Variety];
      for (unsigned Other : ByOutlines[Own.Outlines]) {
        if (Varieties[Other] == Variety) {
          Same.Members.insert(Head.Instantiations[Other]);
          continue;
        }
        NeedsShapes = true;
        if (!Own.Shapes || !Known.Entries[Other].Shapes ||
            Own.Shapes == Known.Entries[Other].Shapes)
          return refuse("their arguments look alike; give one of them a "
                        "class with a name of its own");
      }
      if (NeedsShapes)
        Test = form::Binary(
            Test, "&&",
            form::HasShapes(Known.Types, Code::number(*Own.Shapes)));
      Test = form::Paren(Test);
      Same.Test =
          Same.Test.empty() ? Test : form::Binary(Same.Test, "||", Test);
    }
    if (!Groups.empty() && canRepeatBody())
      for (const Group &Each : llvm::make_second_range(Groups))
        add(Each);
  }

private:
  struct Group {
    Functions Members;
    Code Test;
  };

  void name(ArrayRef<Coroutine *> Plans) const {
    std::uint32_t Variety = varietyOf(Plans);
    for (Coroutine *Each : Plans)
      Each->AsValue->Variety = Variety;
    Plans.front()->AsValue->HasOwnScope = HasStatic && IsAlone;
  }

  SmallVector<Coroutine *> planFor(const Functions &Members, UnitState &In) {
    SmallVector<Coroutine *> Plans;
    for (const WrittenCoroutine *Each : Values) {
      WrittenCoroutine Part{Each->Pattern, {}};
      if (Members.size() == 1 && Each == &Head)
        Part.Instantiations = {*Members.begin()};
      else
        llvm::copy_if(
            Each->Instantiations, std::back_inserter(Part.Instantiations),
            [&](const FunctionDecl *F) { return isInOneOf(F, Members); });
      Plans.push_back(&Plan(Part, In));
    }
    return Plans;
  }

  /// Whether every unit that has one of these has them all, because they are
  /// for the closures of one header's plain code.
  bool comeTogether(ArrayRef<unsigned> Instantiations) const {
    const SourceManager &SM = Context.getSourceManager();
    auto FileOf = [&](SourceLocation Loc) {
      return SM.getFileID(SM.getExpansionLoc(Loc));
    };
    FileID Header = FileOf(
        Head.Instantiations[Instantiations[0]]->getPointOfInstantiation());
    auto IsPlainClosure = [&](const ParmVarDecl *Each) {
      const CXXRecordDecl *Class =
          Each->getType().getNonReferenceType()->getAsCXXRecordDecl();
      const auto *Maker = dyn_cast_or_null<FunctionDecl>(
          Class ? Class->getParentFunctionOrMethod() : nullptr);
      return Class && Class->isLambda() &&
             FileOf(Class->getLocation()) == Header &&
             !(Maker && Maker->isTemplateInstantiation());
    };
    return Header != SM.getMainFileID() &&
           llvm::all_of(Instantiations, [&](unsigned Number) {
             const FunctionDecl *F = Head.Instantiations[Number];
             return FileOf(F->getPointOfInstantiation()) == Header &&
                    llvm::any_of(F->parameters(), IsPlainClosure);
           });
  }

  std::uint32_t varietyFor(const Functions &Members) {
    // A trial must leave no trace in the unit's own plans.
    Program Scratch{&Stream, Shared.Plans.Limits};
    UnitState Trial{Scratch, Shared.IsClosed, Shared.Calls};
    return varietyOf(planFor(Members, Trial));
  }

  void add(const Group &Chosen) {
    SmallVector<Coroutine *> Plans = planFor(Chosen.Members, Shared);
    name(Plans);
    Joint.front()->AsValue->Variants.emplace_back(Chosen.Test, Plans.front());
    for (auto [Own, Rest] : llvm::zip_equal(Plans, Joint)) {
      Own->Variant = Plans.front();
      Rest->Variant = Joint.front();
      llvm::erase_if(Rest->Instantiations, [&](const FunctionDecl *F) {
        return isInOneOf(F, Chosen.Members);
      });
    }
  }

  bool canRepeatBody() {
    const SourceManager &SM = Context.getSourceManager();
    StringRef Text = Lexer::getSourceText(
        SM.getExpansionRange(writtenBody(*Head.Pattern)->getSourceRange()), SM,
        Context.getLangOpts());
    if (HasStatic && !IsAlone)
      refuse("it shares a static variable's function with another coroutine; "
             "move the variable out");
    else if (Text.contains("#undef"))
      refuse("its body has an #undef; move that out");
    return !Context.getDiagnostics().hasErrorOccurred();
  }

  void refuse(StringRef Reason) const {
    DiagnosticsEngine &Diags = Context.getDiagnostics();
    Diags.Report(Head.Pattern->getLocation(),
                 Diags.getCustomDiagID(
                     DiagnosticsEngine::Error,
                     "the instantiations of this machine need different "
                     "fields, which other files must agree on, but %0"))
        << Reason;
  }

  UnitState &Shared;
  Planner Plan;
  std::vector<std::unique_ptr<Coroutine>> &All;
  const Tokens &Stream;
  const WrittenCoroutine &Head;
  const ASTContext &Context;
  /// The values of the family, and their plans for all instantiations. Its
  /// other coroutines serve every variant.
  SmallVector<const WrittenCoroutine *> Values;
  SmallVector<Coroutine *> Joint;
  bool HasStatic;
  /// No other kind of coroutine is in it, and none is around it.
  bool IsAlone;
};

} // namespace

bool mayNeedVariants(const Coroutine &Planned, const ParsedUnit &Unit) {
  const SourceManager &SM = Unit.Context.getSourceManager();
  return Planned.AsValue && Planned.Templated &&
         SM.getFileID(SM.getExpansionLoc(Planned.Function->getLocation())) !=
             SM.getMainFileID();
}

void addVariants(ArrayRef<WrittenCoroutine> Family, UnitState &Shared,
                 Planner Plan) {
  Splitter(Family, Shared, Plan).run();
}

} // namespace movenext
