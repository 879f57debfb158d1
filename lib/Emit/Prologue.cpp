//===- Prologue.cpp - Types, written ahead of the body --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Prologue.h"
#include "Spell.h"
#include "Text.h"
#include "movenext/Plan/Forms.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace movenext {

Prologue::Prologue(const Coroutine &Planned, Renderer &Render,
                   Names &Identifiers, std::string Unit)
    : Planned(Planned), Render(Render), Identifiers(Identifiers),
      Unit(std::move(Unit)) {
  Render.enter(Planned, *this);
  for (StringRef Each : {"state", "arguments", "machine", "move_next", "locals",
                         "temporaries", "index"})
    Hiding.insert(Each);
  Hiding.insert(Planned.MachineName);
  Hiding.insert(Planned.StepName);
  for (const Slot &Each : Planned.Slots) {
    Hiding.insert(Each.Name);
    Hiding.insert(Each.Variable);
  }
  for (const LocalDeclaration &Local : Planned.Locals)
    for (const std::string &Name : Local.Names) {
      LocalsByName[Name].push_back(&Local);
      if (!Local.Movable)
        Hiding.insert(Name);
    }
  for (const LocalDeclaration &Local : Planned.Locals)
    if ((Local.Is == LocalDeclaration::Kind::Lookup || Local.MustMove) &&
        Local.Movable)
      need(Local);
}

Prologue::~Prologue() { Render.leave(Planned); }

std::string Prologue::renderIn(Item &In, const Code &Text, Fidelity Keep) {
  SaveAndRestore Rendering(Current, &In);
  return Render.renderAfresh(Text, Keep);
}

std::string Prologue::ahead(const Code &Text) {
  Item In{Item::Kind::Type};
  return renderIn(In, Text, Fidelity::Flat);
}

const Expansion *Prologue::elementAt(unsigned Token) const {
  for (const Expansion &Each : Planned.Expansions)
    if (Each.Element.contains(Token))
      return &Each;
  return nullptr;
}

bool Prologue::isDiscardable(unsigned Token) const {
  return any_of(Planned.Discardables, [&](const Discardable &Each) {
    return Each.Arm.contains(Token);
  });
}

/// Whether `Type` can be written as it is, in the struct and all over the body.
bool Prologue::isPlain(StringRef Type) const {
  if (Type.find_first_of("()[]{}\n\"'") != StringRef::npos)
    return false;
  for (StringRef Rest = Type; !Rest.empty();) {
    StringRef Before = Rest.take_until(text::isInWord);
    StringRef Word = Rest.drop_front(Before.size()).take_while(text::isInWord);
    Rest = Rest.drop_front(Before.size() + Word.size());
    if (!Word.empty() && !Before.ends_with("::") && Hiding.contains(Word))
      return false;
  }
  return true;
}

std::string Prologue::lambda(StringRef Head, StringRef Statements) const {
  if (!Statements.contains('\n'))
    return (Head + " { " + Statements + " }").str();
  return Head.str() + " {" + text::indent("\n" + Statements.str(), Unit) +
         "\n}";
}

/// `Text` after the declarations, and under the conditions, that hold at
/// `Token`.
std::string Prologue::inContext(Item &For, unsigned Token, std::string Text,
                                StringRef Otherwise) {
  std::map<unsigned, std::string> Conditions;
  for (const Discardable &Each : Planned.Discardables)
    if (Each.Arm.contains(Token)) {
      needLookupsAt(Each.Arm.Begin, For);
      SaveAndRestore AsType(For.Is, Item::Kind::Type);
      Conditions[Each.Arm.Begin] =
          renderIn(For, Each.Condition, Fidelity::Flat);
    }

  StringSet<> Declared;
  while (!Conditions.empty() || !For.Repeated.empty()) {
    if (For.Repeated.empty() ||
        (!Conditions.empty() &&
         Conditions.rbegin()->first > For.Repeated.rbegin()->first)) {
      auto Last = Conditions.extract(std::prev(Conditions.end()));
      Text = lambda("if constexpr (" + Last.mapped() + ")", Text);
      if (!Otherwise.empty())
        Text += "\nelse " + Otherwise.str();
      continue;
    }
    auto [Local, Declaration] =
        For.Repeated.extract(std::prev(For.Repeated.end())).mapped();
    bool Again = false;
    for (const std::string &Name : Local->Names)
      Again |= !Declared.insert(Name).second;
    if (Again)
      Text = StringRef(lambda("", Text)).ltrim().str();
    Text.insert(0, Declaration + "\n");
  }
  return Text;
}

std::string Prologue::defineAlias(const Slot &S, StringRef Type) {
  std::string Name =
      Identifiers.fresh(StringRef(S.Name).rtrim('_').str() + "_type");
  Declarations.push_back(text::origin(Render.source().line(S.Token)) +
                         "using " + Name + " = " + Type.str() + ";");
  return Name;
}

/// Whether `Type` makes sense in a discarded branch too, being only names.
static bool isAlwaysValid(const Code &Type) {
  return !Type.anyPiece([](const Piece &P) {
    return P.Node ? !P.Node->Operands.empty() : P.Is != Piece::Text;
  });
}

const std::string &Prologue::type(const Slot &S) {
  if (auto Known = Types.find(&S); Known != Types.end())
    return Known->second;

  if (S.Stored == Slot::Storage::Child)
    return Types[&S] = (S.EndsByCall ? "mnx::far_child<" : "mnx::child<") +
                       S.ChildId + ">";

  Item In{Item::Kind::Type};
  std::string Probe = renderIn(In, S.Probe, Fidelity::Flat);
  std::string Type = renderIn(In, S.Type, Fidelity::Flat);
  bool IsGenerated = all_of(spell(S.Type + S.Probe),
                            [](const Piece &P) { return P.Is == Piece::Text; });
  if (!IsGenerated)
    needLookupsAt(S.Token, In);
  const Expansion *Element = elementAt(S.Token);
  SmallVector<const Expansion *> Packs =
      (S.Type + S.Probe).expansionsOutside(Element);

  if (Probe.empty() && In.Repeated.empty() && !Element && Packs.empty() &&
      (isAlwaysValid(S.Type) || !isDiscardable(S.Token))) {
    if (S.IsPack || isPlain(Type))
      return Types[&S] = Type;
    return Types[&S] = Aliases[&S] = defineAlias(S, Type);
  }

  std::string Text =
      (Probe.empty() ? "" : Probe + "\n") + "return mnx::type<" + Type + ">();";
  std::string Head = Element ? "[&](auto " + Element->Index + ")" : "[&]",
              Count;
  if (!Element && !Packs.empty()) {
    const Expansion *Outermost = Packs.pop_back_val();
    Head = "[&](auto... " + Outermost->Index + ")";
    Count = ahead(Outermost->Size);
  }
  for (const Expansion *Pack : Packs)
    Text = "return mnx::with_indices<" + ahead(Pack->Size) + ">(" +
           lambda("[&](auto... " + Pack->Index + ")", Text) + ");";
  Text = inContext(In, S.Token, Text, "return mnx::type<mnx::nothing>();");
  std::string Stem = StringRef(S.Name).rtrim('_').str();
  std::string Name = Identifiers.fresh(Stem + "_probe");
  Declarations.push_back(text::origin(Render.source().line(S.Token)) + "auto " +
                         Name + " = " + lambda(Head, Text) + ";");
  std::string ProbeType = "decltype(" + Name + ")";
  if (!Planned.Expansions.empty()) {
    // In an element's lambda, GCC 7 can name a probe only through a class. In
    // the user's generic lambda, GCC 12 cannot do that.
    std::string Holder = Probes[&S] = Identifiers.fresh(Stem + "_types");
    std::string Held = Element ? "mnx::elements<" + ProbeType + ", " +
                                     ahead(Element->Size) + ">"
                               : "mnx::type<" + ProbeType + ">";
    Declarations.push_back(Planned.InGenericLambda
                               ? "using " + Holder + " = " + Held + ";"
                               : "struct " + Holder + " : " + Held + " {};");
    if (Element)
      return Types[&S] = "mnx::element<" + Holder + ", decltype(" +
                         Element->Index + ")>";
    ProbeType = "typename " + Holder + "::is";
  }
  return Types[&S] = Aliases[&S] =
             defineAlias(S, Count.empty() ? "mnx::probed<" + ProbeType + ">"
                                          : "mnx::probed_over<" + ProbeType +
                                                ", " + Count + ">");
}

std::string Prologue::typeName(const Slot &S) {
  const std::string &Type = type(S);
  if (!S.IsReference || S.Element)
    return Type;
  std::string &Alias = Aliases[&S];
  if (Alias.empty())
    Alias = defineAlias(S, Type);
  return Alias;
}

std::string Prologue::storageDeclaration(const Slot &S) {
  std::string Type = type(S);
  if (S.Element)
    Type = "mnx::slots<" + Probes[&S] + ">";
  else if (S.Stored == Slot::Storage::Part)
    Type = "mnx::part<" + Type + ">";
  else if (S.Stored == Slot::Storage::Object ||
           S.Stored == Slot::Storage::Static)
    Type = S.Conditional ? "mnx::maybe<mnx::slot<" + Type + ">>"
                         : "mnx::slot<" + Type + ">";
  else if (S.IsConst && S.Is != Slot::Role::Parameter)
    Type = S.MutableType.empty() || Aliases.count(&S)
               ? "std::remove_const_t<" + Type + ">"
               : ahead(S.MutableType);
  return ahead(S.Specifiers) + Type + " " + S.Name + ";";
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

/// A factory takes the storage of a saved operand, which is empty if it belongs
/// to a branch that was not taken.
bool Prologue::isPassedAsStorage(const Slot &S) {
  return S.Stored == Slot::Storage::Object &&
         (S.Is == Slot::Role::Temporary || S.Is == Slot::Role::Awaiter);
}

std::string Prologue::access(Piece::Kind Is, const Slot &S) {
  if (Is == Piece::Type)
    return typeName(S);
  if (Is == Piece::Place) {
    // A slot converts to its address, but that is one more call to inline.
    bool Spelled = (Planned.Tuned || Planned.isLong()) &&
                   Current->Is == Item::Kind::Body &&
                   S.Stored == Slot::Storage::Object;
    std::string Storage = access(Piece::Storage, S);
    return Spelled ? "static_cast<void*>(" + Storage + ".bytes)" : Storage;
  }
  std::string Dot = Is == Piece::Member ? "." : "";
  if (S.Stored != Slot::Storage::Static && Current->Is == Item::Kind::Factory) {
    Current->Parameters.insert(&S);
    if (isPassedAsStorage(S))
      return S.Name + accessor(Is);
    const std::string &Name = S.Variable.empty() ? S.Name : S.Variable;
    return Is == Piece::Taken
               ? "static_cast<" + typeName(S) + "&&>(" + Name + ")"
               : Name + Dot;
  }
  if (S.Stored != Slot::Storage::Static && Current->Is != Item::Kind::Body)
    return (Is == Piece::Taken ? "mnx::value<" : "mnx::ref<") + type(S) +
           ">()" + Dot;

  if (S.Stored == Slot::Storage::Static && Statics.insert(&S).second) {
    std::string Declaration = storageDeclaration(S);
    Declarations.push_back(Declaration);
  }
  std::string Storage = storageOf(S) + (S.Element && Is != Piece::AllStorage
                                            ? "[" + S.Element->Index + "]"
                                            : "");
  if (Is == Piece::Storage || Is == Piece::AllStorage)
    return Storage;
  if (!S.Variable.empty() && S.Stored != Slot::Storage::Static)
    return S.Variable + Dot;
  if (S.Stored == Slot::Storage::Plain || S.Stored == Slot::Storage::Child)
    return Storage + Dot;
  return Storage + accessor(Is);
}

std::optional<std::string> Prologue::mention(unsigned Token) {
  if (Current == &Body)
    return std::nullopt;
  auto Named = Planned.Mentions.find(Token);
  if (Named == Planned.Mentions.end()) {
    noteWord(Render.stream().word(Token), Token);
    if (Current->Is == Item::Kind::Type &&
        binary_search(Planned.ConstCaptures, Token))
      return "mnx::as_const(" + Render.stream().word(Token).str() + ")";
    return std::nullopt;
  }
  const Slot &S = *Named->second;
  if (Current->Is == Item::Kind::Factory) {
    Current->Parameters.insert(&S);
    return std::nullopt;
  }
  // The parameters themselves are in scope ahead of the body.
  if (S.Is == Slot::Role::Parameter)
    return std::nullopt;
  return access(Piece::Value, S);
}

} // namespace movenext
