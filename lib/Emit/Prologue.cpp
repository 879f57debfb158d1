//===- Prologue.cpp - The text ahead of a machine's struct ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Prologue.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace movenext {

Prologue::Prologue(const Coroutine &Planned, Hoisted Ahead, Renderer &Render,
                   std::string Unit)
    : Planned(Planned), Ahead(std::move(Ahead)), Render(Render),
      Unit(std::move(Unit)),
      BlockPragmas(Render.source().blockPragmas(Planned.Body)) {
  Render.enter(Planned, *this);
}

Prologue::~Prologue() { Render.leave(Planned); }

Fragment Prologue::render(Setting As, const Code &Text) {
  SaveAndRestore Rendering(In, As);
  return Render.renderAfresh(Text, As == Setting::Type ? Fidelity::Flat
                                                       : Fidelity::Moved);
}

Fragment Prologue::ahead(const Code &Text) {
  return render(Setting::Type, Text);
}

//===-- Declarations ------------------------------------------------------===//

std::vector<Fragment>
Prologue::declarations(ArrayRef<Hoisted::Declaration> Part) {
  std::vector<Fragment> Result;
  for (const Hoisted::Declaration &Each : Part)
    Result.push_back(std::visit([&](auto Of) { return declare(Of); }, Each));
  return Result;
}

Fragment Prologue::functionPragmas() const {
  return !BlockPragmas.empty() && BlockPragmas.front().Block == Planned.Body
             ? BlockPragmas.front().Pragmas
             : Fragment();
}

std::vector<Fragment> Prologue::declarationsForPromise() {
  return declarations(
      ArrayRef(Ahead.Declarations).take_front(Ahead.ForPromise));
}

std::vector<Fragment> Prologue::declarationsForMachine() {
  return declarations(
      ArrayRef(Ahead.Declarations).drop_front(Ahead.ForPromise));
}

Fragment Prologue::block(const Fragment &Statements) const {
  return Statements.hasLineEnd()
             ? "{" + ("\n" + Statements).indented(Unit) + "\n}"
             : "{ " + Statements + " }";
}

/// `Text` after the declarations, and under the conditions, that held where it
/// stood.
Fragment Prologue::surrounded(const Surroundings &Around, Fragment Text,
                              StringRef Otherwise) {
  StringSet<> Declared;
  auto Arm = Around.Arms.rbegin();
  auto EnterArmsAfter = [&](unsigned Position) {
    for (; Arm != Around.Arms.rend() && Arm->first > Position; ++Arm) {
      Text =
          "if constexpr (" + ahead(Arm->second->Condition) + ") " + block(Text);
      if (!Otherwise.empty())
        Text += "\nelse " + Otherwise.str();
    }
  };
  for (auto [Position, Local] : reverse(Around.Declarations)) {
    EnterArmsAfter(Position);
    bool Again = false;
    for (const std::string &Name : Local->Names)
      Again |= !Declared.insert(Name).second;
    Text = (Ahead.Classes.count(Local)
                ? replacementFor(*Local)
                : render(Setting::Declaration, Local->Text)) +
           "\n" + (Again ? block(Text) : Text);
  }
  EnterArmsAfter(0);
  for (const auto &[Block, Pragmas] : reverse(BlockPragmas))
    if (Block.contains(Around.Token))
      Text = Fragment::directives(Pragmas) + Text;
  return Text;
}

/// The parameters of a generated lambda: the index, `Own`, and the tag.
static Fragment parametersOf(const Surroundings &Around,
                             std::vector<Fragment> Own = {}) {
  if (Around.Element)
    Own.insert(Own.begin(), "auto " + Around.Element->Index);
  if (Around.Tag)
    Own.emplace_back(formatv("mnx::index<{0:x}> = {{}", *Around.Tag).str());
  return commaSeparated(Own);
}

/// Whether `Name` is taken, so that only an inner block can declare it.
static bool declares(const Surroundings &Around, StringRef Name) {
  return any_of(make_second_range(Around.Declarations),
                [&](const LocalDeclaration *Each) {
                  return is_contained(Each->Names, Name);
                });
}

static Fragment probeHead(const Surroundings &Around) {
  Fragment Parameters = parametersOf(Around);
  return Parameters.empty() ? "[&] " : "[&](" + Parameters + ") ";
}

static constexpr StringLiteral NoType = "return mnx::type<mnx::nothing>();";

Fragment Prologue::declare(Hoisted::AliasOf Alias) {
  const Slot &S = *Alias.Of;
  return Fragment::line(Render.source().line(S.Token)) + "using " +
         Ahead.Types.at(&S).Alias + " = " + spelledType(S) + ";";
}

/// The statements with which a probe tells its types.
Fragment Prologue::answerOf(const TypeProbe &Asked) {
  Fragment Text;
  std::vector<Fragment> Types;
  // The names of a structured binding have one declaration.
  std::vector<const Slot *> Declared;
  for (const Slot *Each : Asked.Slots) {
    auto Declares = [&](const Slot *Earlier) {
      return Earlier->Probe.holds(TokenRange::at(Each->Token));
    };
    if (!Each->Probe.empty() && none_of(Declared, Declares)) {
      Text += ahead(Each->Probe) + "\n";
      Declared.push_back(Each);
    }
    if (Asked.Slots.size() == 1)
      return Text + "return mnx::type<" + ahead(Each->Type) + ">();";
    Types.emplace_back(Ahead.Types.at(Each).Alias);
    Text += Fragment::line(Render.source().line(Each->Token)) + "using " +
            Types.back() + " = " + ahead(Each->Type) + ";\n";
  }
  return Text + "return mnx::types<" + commaSeparated(Types) + ">();";
}

Fragment Prologue::declare(Hoisted::ProbeOf Declared) {
  const TypeProbe &Asked = *Declared.Of;
  const Expansion *Element = Asked.Around.Element;
  Fragment Head = probeHead(Asked.Around);
  ArrayRef<const Expansion *> Packs = Asked.Packs;
  if (!Element && !Packs.empty()) {
    Head = "[&](auto... " + Packs.back()->Index + ") ";
    Packs = Packs.drop_back();
  }
  Fragment Text = answerOf(Asked);
  if (any_of(Asked.Slots, [&](const Slot *Each) {
        return declares(Asked.Around, Each->Variable);
      }))
    Text = block(Text);
  for (const Expansion *Pack : Packs)
    Text = "return mnx::with_indices<" + ahead(Pack->Size) + ">([&](auto... " +
           Pack->Index + ") " + block(Text) + ");";
  Text = Fragment::line(Render.source().line(Asked.Around.Token)) + "auto " +
         Asked.Name + " = " + Head +
         block(surrounded(Asked.Around, Text, NoType)) + ";" +
         holder(Asked.Holder, Asked.Name, Element);
  if (!Element)
    for (const Slot *Each : Asked.Slots)
      Text += "\n" + declare(Hoisted::AliasOf{Each});
  return Text;
}

Fragment Prologue::holder(const std::string &Name, const std::string &Probe,
                          const Expansion *Element) {
  if (Name.empty())
    return {};
  Fragment Closure = "decltype(" + Probe + ")";
  Fragment Held =
      Element ? "mnx::elements<" + Closure + ", " + ahead(Element->Size) + ">"
              : "mnx::type<" + Closure + ">";
  // In the user's generic lambda, GCC 12 cannot derive such a class.
  return "\n" + Fragment::line(Render.source().line(Planned.Body.Begin)) +
         (Planned.InGenericLambda ? "using " + Name + " = " + Held + ";"
                                  : "struct " + Name + " : " + Held + " {};");
}

static std::string closureType(const std::string &Probe,
                               const std::string &Holder) {
  return Holder.empty() ? "decltype(" + Probe + ")"
                        : "typename " + Holder + "::is";
}

Fragment Prologue::declare(Hoisted::StaticStorageOf Static) {
  return storageDeclaration(*Static.Of);
}

Fragment Prologue::declare(Hoisted::Moved Local) {
  return render(Setting::Declaration, Local.Of->Text);
}

// auto S_probe = [&] { struct S {...}; return mnx::type<S>(); };
// using S = mnx::probed<decltype(S_probe)>;    // wherever it is needed
Fragment Prologue::declare(Hoisted::ClassProbeOf Probe) {
  const auto &[Name, Holder, Around] = Ahead.Classes.at(Probe.Of);
  Fragment Text = render(Setting::Declaration, Probe.Of->Text) +
                  "\nreturn mnx::type<" + classNameOf(*Probe.Of) + ">();";
  if (any_of(Probe.Of->Names, [&](StringRef Own) {
        return declares(Ahead.Classes.at(Probe.Of).Around, Own);
      }))
    Text = block(Text);
  return "auto " + Name + " = " + probeHead(Around) +
         block(surrounded(Around, Text, NoType)) + ";" +
         holder(Holder, Name, nullptr);
}

Fragment Prologue::replacementFor(const LocalDeclaration &Local) const {
  const ClassProbe &Probe = Ahead.Classes.at(&Local);
  std::vector<std::string> Lines;
  for (const std::string &Each : Local.Names)
    if (!is_contained(Local.Enumerators, Each))
      Lines.push_back(formatv("using {0} = mnx::probed<{1}>;", Each,
                              closureType(Probe.Name, Probe.Holder)));
  for (const std::string &Each : Local.Enumerators)
    Lines.push_back(formatv("static constexpr auto {0} = {1}::{0};", Each,
                            classNameOf(Local)));
  return join(Lines, "\n");
}

Fragment Prologue::inBody(const LocalDeclaration &Local) {
  if (Ahead.MovedLocals.count(&Local))
    return {};
  return Ahead.Classes.count(&Local) ? replacementFor(Local)
                                     : Render.render(Local.Text);
}

//===-- Factories ---------------------------------------------------------===//

std::string Prologue::captures(const SetVector<const Closure *> &Calls) const {
  std::string List = "&";
  for (const Closure *Each : Calls)
    List += ", " + Ahead.Factories.at(Each).Name;
  return List;
}

Fragment Prologue::bodyCaptures() {
  Fragment List = captures(Ahead.BodyCalls);
  for (const Code &Each : Planned.Captures)
    List += ", " + ahead(Each);
  return "[" + List + "]";
}

static const std::string &parameterName(const Slot &S) {
  return S.Variable.empty() ? S.Name : S.Variable;
}

/// What a factory's parameter refers to.
Fragment Prologue::passedType(const Slot &S, Passing By) {
  return By == Passing::Storage
             ? (S.Await ? type(S) : "mnx::slot<" + type(S) + ">")
         : By == Passing::AllStorage
             ? "mnx::slots<" + Ahead.Types.at(&S).Told->Holder + ">"
         : By == Passing::Pack ? "decltype(" + S.Variable + ")"
                               : typeName(S);
}

Fragment Prologue::declare(Hoisted::FactoryOf Made) {
  const Factory &Written = Ahead.Factories.at(Made.Of);
  std::vector<Fragment> Parameters;
  for (const Slot *Each : Written.Parameters) {
    Passing By = passingOf(*Each, Written.Around);
    Parameters.push_back((By == Passing::Value && Each->IsLValueReference
                              ? type(*Each)
                              : passedType(*Each, By) + "&") +
                         (By == Passing::Pack ? "... " : " ") +
                         parameterName(*Each));
  }
  SaveAndRestore Writing(Maker, &Written);
  SaveAndRestore Rendering(In, Setting::Factory);
  Fragment Text = "return " + Render.renderClosure(*Made.Of) + ";";
  return "auto " + Written.Name + " = [" + captures(Written.Calls) + "](" +
         parametersOf(Written.Around, std::move(Parameters)) + ") " +
         block(surrounded(Written.Around, Text, "")) + ";";
}

Fragment Prologue::factoryCall(const Closure &Made) {
  const Factory &Called = Ahead.Factories.at(&Made);
  std::vector<Fragment> Arguments;
  if (Called.Around.Element)
    Arguments.emplace_back(Called.Around.Element->Index);
  for (const Slot *Each : Called.Parameters) {
    Passing By = passingOf(*Each, Called.Around);
    if (By == Passing::Pack)
      Arguments.emplace_back(Each->Variable + "...");
    else if (By == Passing::Value)
      Arguments.push_back(access(Piece::Value, *Each));
    else if (In == Setting::Body || In == Setting::Factory)
      Arguments.push_back(access(
          By == Passing::Storage ? Piece::Storage : Piece::AllStorage, *Each));
    else
      Arguments.push_back("mnx::ref<" + passedType(*Each, By) + ">()");
  }
  return Called.Name + "(" + commaSeparated(Arguments) + ")";
}

//===-- Slots -------------------------------------------------------------===//

Fragment Prologue::spelledType(const Slot &S) {
  if (S.Stored == Slot::Storage::Support)
    return ahead(S.Type);
  const TypeProbe *Asked = Ahead.Types.at(&S).Told;
  if (!Asked)
    return ahead(S.Type);
  if (Asked->Around.Element)
    return "mnx::element<" + Asked->Holder + ", decltype(" +
           Asked->Around.Element->Index + ")>";
  std::string Closure = closureType(Asked->Name, Asked->Holder);
  if (Asked->Slots.size() > 1)
    return "mnx::probed_at<" +
           std::to_string(find(Asked->Slots, &S) - Asked->Slots.begin()) +
           ", " + Closure + ">";
  if (Asked->Packs.empty())
    return "mnx::probed<" + Closure + ">";
  return "mnx::probed_over<" + Closure + ", " +
         ahead(Asked->Packs.back()->Size) + ">";
}

Fragment Prologue::type(const Slot &S) {
  const SlotType &Type = Ahead.Types.at(&S);
  return Type.Spelled ? spelledType(S) : Type.Alias;
}

Fragment Prologue::typeName(const Slot &S) {
  const std::string &Alias = Ahead.Types.at(&S).Alias;
  return (S.IsReference || S.Await) && !Alias.empty() ? Alias : type(S);
}

Fragment Prologue::storageDeclaration(const Slot &S) {
  Fragment Type = type(S);
  if (S.Element)
    Type = passedType(S, Passing::AllStorage);
  else if (S.Stored == Slot::Storage::Part)
    Type = "mnx::part<" + Type + ">";
  else if (S.Await)
    Type = S.Conditional ? "mnx::maybe<" + typeName(S) + ">" : typeName(S);
  else if (S.Stored == Slot::Storage::Object ||
           S.Stored == Slot::Storage::Static)
    Type = S.Conditional ? "mnx::maybe<mnx::slot<" + Type + ">>"
                         : "mnx::slot<" + Type + ">";
  else if (S.IsConst && S.Is != Slot::Role::Parameter)
    Type = S.MutableType.empty() || !Ahead.Types.at(&S).Alias.empty()
               ? "std::remove_const_t<" + Type + ">"
               : ahead(S.MutableType);
  return ahead(S.Specifiers) + Type + " " + S.Name + ";";
}

static std::string subscript(Piece::Kind Is, const Slot &S) {
  return S.Element && Is != Piece::AllStorage ? "[" + S.Element->Index + "]"
                                              : "";
}

std::string Prologue::storageOf(const Slot &S) const {
  if (S.Is == Slot::Role::Parameter)
    return Planned.MachineName + ".arguments." + S.Name;
  return S.inFrame() ? Planned.MachineName + "." + S.Name : S.Name;
}

/// What follows the storage of an mnx::slot, to reach what `Is` stands for.
static const char *accessor(Piece::Kind Is) {
  return Is == Piece::Member  ? "->"
         : Is == Piece::Taken ? ".take()"
         : Is == Piece::Value ? ".get()"
                              : "";
}

Fragment Prologue::accessInFactory(Piece::Kind Is, const Slot &S) {
  Passing By = passingOf(S, Maker->Around);
  const std::string &Name = parameterName(S);
  if (By == Passing::AllStorage)
    return Name + subscript(Is, S) + accessor(Is);
  if (By == Passing::Storage)
    return Name + accessor(Is);
  if (Is == Piece::Taken)
    return "static_cast<" + typeName(S) + "&&>(" + Name + ")";
  return Is == Piece::Member ? Name + "." : Name;
}

Fragment Prologue::access(Piece::Kind Is, const Slot &S) {
  if (Is == Piece::Type)
    return typeName(S);
  if (Is == Piece::Place) {
    // A slot converts to its address, but that is one more call to inline.
    // In a template, GCC 12 may crash on a `new` that depends on nothing.
    bool Spelled = (Planned.Tuned || Planned.isLong()) && !Planned.Templated &&
                   In == Setting::Body && S.Stored == Slot::Storage::Object;
    if (Spelled)
      return "static_cast<void*>(" + access(Piece::Storage, S) + ".bytes)";
    bool IsOperand = S.Within && S.Within->Await->Operand == &S;
    return access(Piece::Storage, IsOperand ? *S.Within : S);
  }
  std::string Dot = Is == Piece::Member ? "." : "";
  if (S.Stored != Slot::Storage::Static && In == Setting::Factory)
    return accessInFactory(Is, S);
  if (S.Stored != Slot::Storage::Static && In != Setting::Body)
    return (Is == Piece::Taken ? "mnx::value<" : "mnx::ref<") +
           (S.Await ? typeName(S) : type(S)) + ">()" + Dot;

  std::string Storage =
      S.Within
          ? storageOf(*S.Within) + subscript(Is, *S.Within) + "." + memberFor(S)
          : storageOf(S) + subscript(Is, S);
  if (Is == Piece::Storage || Is == Piece::AllStorage)
    return Storage;
  if (!S.Variable.empty() && S.Stored != Slot::Storage::Static)
    return S.Variable + Dot;
  if (S.Stored == Slot::Storage::Plain || S.Stored == Slot::Storage::Support ||
      (S.Await && S.Await->CleansUp))
    return Storage + Dot;
  return Storage + accessor(Is);
}

std::optional<Fragment> Prologue::standIn(unsigned Token) {
  if (In == Setting::Body || In == Setting::Factory)
    return std::nullopt;
  auto Named = Planned.Mentions.find(Token);
  // The parameters themselves are in scope ahead of the body.
  if (Named != Planned.Mentions.end() &&
      Named->second->Is != Slot::Role::Parameter)
    return access(Piece::Value, *Named->second);
  if (In == Setting::Type && binary_search(Planned.ConstCaptures, Token))
    return "mnx::as_const(" + Render.stream().word(Token).str() + ")";
  return std::nullopt;
}

} // namespace movenext
