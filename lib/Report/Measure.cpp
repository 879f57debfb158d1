//===- Measure.cpp - Frames, as the output lays them out ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ValueTypes.h"
#include "movenext/Analysis/Tokens.h"
#include "movenext/Frontend/Values.h"
#include "movenext/Plan/Plan.h"
#include "movenext/Report/Describe.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/RecordLayout.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace clang;

namespace movenext {

static constexpr llvm::StringLiteral Tag = "movenext_tag_";

Edits emitTagged(const ParsedUnit &Unit, Program &Coroutines,
                 const EmitOptions &Options) {
  for (auto [Number, Planned] : llvm::enumerate(Coroutines.Coroutines))
    Planned->Assertions.emplace_back(
        ("using " + Tag + Twine(Number) + " = void;").str());
  Edits Tagged = emitMachines(Unit, Coroutines, Options);
  for (auto &Planned : Coroutines.Coroutines)
    Planned->Assertions.pop_back();
  return Tagged;
}

namespace {

/// The number of the coroutine whose machine `Class` is.
std::optional<unsigned> tagOf(const CXXRecordDecl *Class) {
  if (!Class || !Class->getIdentifier() ||
      !Class->getName().starts_with("machine") ||
      !Class->getParent()->isFunctionOrMethod())
    return std::nullopt;
  for (const Decl *Each : Class->getParent()->decls())
    if (const auto *Alias = dyn_cast<TypeAliasDecl>(Each)) {
      StringRef Name = Alias->getName();
      if (unsigned Number; Name.consume_front(Tag) && to_integer(Name, Number))
        return Number;
    }
  return std::nullopt;
}

PrintingPolicy policyFor(const ASTContext &Context) {
  PrintingPolicy Policy = Context.getPrintingPolicy();
  Policy.AnonymousTagLocations = false;
  Policy.SuppressUnwrittenScope = true;
  Policy.SplitTemplateClosers = false;
  return Policy;
}

/// Templates keep no aliases, and these are the ones that everybody would miss.
std::string withStringAlias(std::string Type) {
  for (StringRef Name : {"string", "string_view"}) {
    std::string Long = ("std::basic_" + Name + "<char>").str();
    for (size_t At; (At = Type.find(Long)) != std::string::npos;)
      Type.replace(At, Long.size(), ("std::" + Name).str());
  }
  return Type;
}

/// `T = int, N = 3`, for all the templates around `Scope`.
std::string templateArguments(const DeclContext *Scope) {
  std::vector<std::string> All;
  auto Add = [&](const TemplateParameterList &Parameters,
                 const TemplateArgumentList &Arguments) {
    auto Next = All.begin();
    for (auto [Parameter, Argument] : zip(Parameters, Arguments.asArray())) {
      if (!Parameter->getIdentifier())
        continue;
      std::string Text = Parameter->getNameAsString() + " = ";
      llvm::raw_string_ostream OS(Text);
      Argument.print(policyFor(Parameter->getASTContext()), OS,
                     /*IncludeType=*/false);
      Next = All.insert(Next, withStringAlias(Text)) + 1;
    }
  };
  for (; Scope; Scope = Scope->getParent())
    if (const auto *F = dyn_cast<FunctionDecl>(Scope);
        F && F->getPrimaryTemplate()) {
      Add(*F->getPrimaryTemplate()->getTemplateParameters(),
          *F->getTemplateSpecializationArgs());
    } else if (const auto *Class =
                   dyn_cast<ClassTemplateSpecializationDecl>(Scope);
               Class && !Class->isExplicitSpecialization()) {
      const auto *Partial = dyn_cast<ClassTemplatePartialSpecializationDecl *>(
          Class->getSpecializedTemplateOrPartial());
      Add(Partial ? *Partial->getTemplateParameters()
                  : *Class->getSpecializedTemplate()->getTemplateParameters(),
          Class->getTemplateInstantiationArgs());
    }
  return llvm::join(All, ", ");
}

/// What one of the support's containers has room for.
QualType contentsOf(QualType Type) {
  const auto *Container = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
      Type->getAsCXXRecordDecl());
  if (Container &&
      llvm::is_contained({"mnx::slot", "mnx::maybe", "mnx::awaiting",
                          "mnx::polled", "mn::detail::Kept"},
                         Container->getQualifiedNameAsString()))
    return contentsOf(Container->getTemplateArgs()[0].getAsType());
  return Type.getCanonicalType();
}

StringRef roleOf(const Slot &S) {
  switch (S.Is) {
  case Slot::Role::Parameter:
    return "parameter";
  case Slot::Role::Local:
    return "local";
  case Slot::Role::Awaiter:
    return "awaiter";
  case Slot::Role::Control:
    return "control";
  default:
    return "temporary";
  }
}

template <class T>
const T *member(const DeclContext *Parent, StringRef Name, ASTContext &In) {
  return Parent ? Parent->lookup(&In.Idents.get(Name)).find_first<T>()
                : nullptr;
}

/// Lists the fields of a frame and of the machine in it as one table.
class FrameReader {
public:
  FrameReader(const CXXRecordDecl &Frame, const CXXRecordDecl &Machine,
              const Coroutine &Planned, ArrayRef<FunctionReport> Functions)
      : Context(Frame.getASTContext()), Machine(Machine), Functions(Functions) {
    for (const Slot &Each : Planned.Slots)
      if (Each.hasStorage())
        Slots[Each.Name] = &Each;
    const ASTRecordLayout &Laid = Context.getASTRecordLayout(&Frame);
    Result = {templateArguments(Machine.getParent()),
              uint64_t(Laid.getSize().getQuantity()),
              uint64_t(Laid.getAlignment().getQuantity())};
    if (!Planned.AsValue) {
      read(Frame, 0);
      return;
    }
    read(Machine, 0);
    addValueParts(
        cast<ClassTemplateSpecializationDecl>(Frame),
        [&](QualType Type) { return nameOf(Type); }, Result);
  }

  FrameReport Result;

private:
  void read(const CXXRecordDecl &Class, uint64_t Start) {
    for (const CXXBaseSpecifier &Each : Class.bases()) {
      const CXXRecordDecl *Base = Each.getType()->getAsCXXRecordDecl();
      read(*Base, Start + Context.getASTRecordLayout(&Class)
                              .getBaseClassOffset(Base)
                              .getQuantity());
    }
    for (const FieldDecl *Field : Class.fields()) {
      uint64_t Offset = Start + offsetOf(*Field);
      const CXXRecordDecl *Inner =
          contentsOf(Field->getType())->getAsCXXRecordDecl();
      if (const Slot *Planned = Slots.lookup(Field->getName());
          Planned && Planned->Await && !Planned->Element &&
          Machine.Encloses(&Class))
        readAwait(*Planned, Field->getType()->getAsCXXRecordDecl(), Offset);
      else if (Inner &&
               (Inner == &Machine || Inner->getParent() == &Class ||
                (Field->getName() == "head" && !Machine.Encloses(&Class))))
        read(*Inner, Offset);
      else if (CharUnits Size = Context.getTypeSizeInChars(Field->getType());
               !Size.isZero())
        add(*Field, Offset, Size.getQuantity());
    }
  }

  /// Lists the parts of an await's field. The last is the awaiter.
  void readAwait(const Slot &Planned, const CXXRecordDecl *Class,
                 uint64_t Start) {
    size_t First = Result.Fields.size();
    readParts(Planned, *Class, Start);
    if (Result.Fields.size() == First)
      return;
    FieldReport &Last = Result.Fields[Result.Fields.size() - 1 -
                                      (Result.Fields.back().Role == "callee")];
    Last.Name = Planned.Name;
    Last.Role = "awaiter";
  }

  // Each class of the chain has one base, which begins where it does.
  void readParts(const Slot &Planned, const CXXRecordDecl &Class,
                 uint64_t Start) {
    for (const CXXBaseSpecifier &Each : Class.bases())
      readParts(Planned, *Each.getType()->getAsCXXRecordDecl(), Start);
    for (const FieldDecl *Field : Class.fields()) {
      if (!Field->getType()->isRecordType())
        continue;
      StringRef Name = Field->getName();
      Result.Fields.push_back(
          {Planned.Name + "." + (Name == "result" ? "awaitable" : Name).str(),
           nameOf(Field->getType()), "temporary", Start + offsetOf(*Field),
           uint64_t(
               Context.getTypeSizeInChars(Field->getType()).getQuantity())});
      describe(Result.Fields.back(),
               Name == "room" ? *Planned.Await->Room : Planned,
               Field->getType());
    }
  }

  uint64_t offsetOf(const FieldDecl &Field) const {
    return Context.getFieldOffset(&Field) / Context.getCharWidth();
  }

  std::string nameOf(QualType Type) const {
    return withStringAlias(contentsOf(Type).getAsString(policyFor(Context)));
  }

  /// Adds what the plan knows of a field.
  void describe(FieldReport &Field, const Slot &Planned, QualType Type) const {
    std::vector<std::string> Names;
    for (const CXXRecordDecl *Each : machinesIn(Type))
      if (std::optional<unsigned> Callee = tagOf(Each)) {
        Field.Nested.push_back(Functions[*Callee].Identity);
        Names.push_back(Functions[*Callee].Name);
      }
    if (!Names.empty()) {
      Field.Role = "callee";
      Field.Type = (Names.size() > 1 ? "machines of " : "machine of ") +
                   llvm::join(Names, ", ");
    } else if (const CXXRecordDecl *Class =
                   contentsOf(Type)->getAsCXXRecordDecl();
               isPartOfValue(Class) && Class->getName() == "machine_value") {
      Field.Type = "join or race";
    } else if (Planned.Lodger) {
      Field.Role = "callee";
      Field.Type = "frame of " + Planned.Lodger->QualifiedName;
    }
    if (Planned.Is != Slot::Role::Parameter)
      std::tie(Field.FirstState, Field.LastState) =
          std::pair(Planned.Spans.First, Planned.Spans.Last);
  }

  void add(const FieldDecl &Field, uint64_t Offset, uint64_t Size) {
    StringRef Name = Field.getName();
    FieldReport &Added = Result.Fields.emplace_back(FieldReport{
        Name.str(), nameOf(Field.getType()), "control", Offset, Size});
    if (!Machine.Encloses(Field.getParent())) {
      Added.Role = llvm::StringSwitch<StringRef>(Name)
                       .Case("promise", "promise")
                       .Case("move_next", "closure")
                       .Case("initial", "initial awaiter")
                       .Case("final", "final awaiter")
                       .Default("header");
      if (Added.Role == "header" || Added.Role == "closure")
        Added.Type.clear();
    } else if (const Slot *Planned = Slots.lookup(Name)) {
      Added.Role = roleOf(*Planned);
      describe(Added, *Planned, Field.getType());
    } else if (Name == "arguments") {
      Added.Role = "parameter";
    }
  }

  const ASTContext &Context;
  const CXXRecordDecl &Machine;
  ArrayRef<FunctionReport> Functions;
  llvm::StringMap<const Slot *> Slots;
};

/// `Holder` is a template of the support that has a machine as an argument.
void addFramesOf(StringRef Holder, ASTContext &Tagged,
                 const Program &Coroutines,
                 std::vector<FunctionReport> &Functions) {
  const auto *Frames = member<ClassTemplateDecl>(
      member<NamespaceDecl>(Tagged.getTranslationUnitDecl(), "mnx", Tagged),
      Holder, Tagged);
  if (!Frames)
    return;
  for (const auto *Frame : Frames->specializations())
    for (const TemplateArgument &Each : Frame->getTemplateArgs().asArray()) {
      if (!Frame->isCompleteDefinition() ||
          Each.getKind() != TemplateArgument::Type)
        continue;
      const CXXRecordDecl *Machine = Each.getAsType()->getAsCXXRecordDecl();
      if (std::optional<unsigned> Number = tagOf(Machine))
        Functions[*Number].Frames.push_back(
            FrameReader(*Frame, *Machine, *Coroutines.Coroutines[*Number],
                        Functions)
                .Result);
    }
}

} // namespace

void addFrames(ASTContext &Tagged, const Program &Coroutines,
               std::vector<FunctionReport> &Functions) {
  for (StringRef Holder : {"frame", "value_core"})
    addFramesOf(Holder, Tagged, Coroutines, Functions);
}

} // namespace movenext
