//===- Hoisting.cpp - Lambdas and declarations, moved ahead ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Prologue.h"
#include "Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace movenext {

using LocalKind = LocalDeclaration::Kind;

void Prologue::noteWord(StringRef Word, unsigned Token) {
  auto Found = LocalsByName.find(Word);
  if (Current == &Body || Found == LocalsByName.end())
    return;
  for (const LocalDeclaration *Local : Found->second)
    if (Local->Scope.contains(Token))
      need(*Local);
}

void Prologue::needLookupsAt(unsigned Token, Item &For) {
  SaveAndRestore Needing(Current, &For);
  for (const LocalDeclaration &Local : Planned.Locals)
    if (Local.Is == LocalKind::Lookup && Local.Scope.contains(Token))
      need(Local);
}

void Prologue::need(const LocalDeclaration &Local) {
  if (Local.Movable) {
    if (!Moved.insert(&Local).second)
      return;
    Item In{Item::Kind::Declaration};
    std::string Text = renderIn(In, Local.Text, Fidelity::Moved);
    Declarations.push_back(Text);
    return;
  }
  Item &For = *Current;
  if (is_contained(Defining, &Local) ||
      !For.Repeated.try_emplace(Local.Position, &Local, "").second)
    return;
  SaveAndRestore AsDeclaration(For.Is, Item::Kind::Declaration);
  std::string Text = Local.Is == LocalKind::Unique
                         ? replacementFor(Local)
                         : renderIn(For, Local.Text, Fidelity::Moved);
  For.Repeated[Local.Position].second = Text;
}

// A class that cannot move as it is, because its name would then hide or clash:
//
//   auto S_probe = [&] { struct S {...}; return mnx::type<S>(); };
//   using S = mnx::probed<decltype(S_probe)>;    // wherever it is needed
std::string Prologue::replacementFor(const LocalDeclaration &Local) {
  if (auto Known = Replacements.find(&Local); Known != Replacements.end())
    return Known->second;
  const std::string &Name = *find_if(Local.Names, [&](const std::string &Each) {
    return !is_contained(Local.Enumerators, Each);
  });

  Item In{Item::Kind::Declaration};
  Defining.push_back(&Local);
  std::string Definition = renderIn(In, Local.Text, Fidelity::Moved);
  needLookupsAt(Local.Scope.Begin, In);
  Defining.pop_back();
  std::string Text = inContext(
      In, Local.Scope.Begin, Definition + "\nreturn mnx::type<" + Name + ">();",
      "return mnx::type<mnx::nothing>();");
  std::string Probe = Identifiers.fresh(Name + "_probe");
  Declarations.push_back("auto " + Probe + " = " + lambda("[&]", Text) + ";");

  std::string Replacement;
  for (const std::string &Each : Local.Names)
    if (!is_contained(Local.Enumerators, Each))
      Replacement +=
          formatv("using {0} = mnx::probed<decltype({1})>;\n", Each, Probe);
  for (const std::string &Each : Local.Enumerators)
    Replacement +=
        formatv("static constexpr auto {0} = {1}::{0};\n", Each, Name);
  Replacement.pop_back();
  return Replacements[&Local] = Replacement;
}

std::string Prologue::inBody(const LocalDeclaration &Local) {
  if (Moved.count(&Local))
    return "";
  auto Replaced = Replacements.find(&Local);
  return Replaced == Replacements.end() ? Render.render(Local.Text)
                                        : Replaced->second;
}

// A copy of a lambda would have another type, so it is written only here.
const Prologue::Factory &Prologue::factory(const Closure &Made) {
  if (auto Known = Factories.find(&Made); Known != Factories.end())
    return Known->second;

  Item In{Item::Kind::Factory};
  unsigned Token = Made.Range.Begin;
  std::string Text = "return " + renderIn(In, Made.Text, Fidelity::Moved) + ";";
  needLookupsAt(Token, In);
  Text = inContext(In, Token, Text, "");

  std::vector<std::string> Parameters;
  if (const Expansion *Element = elementAt(Token))
    Parameters.push_back("auto " + Element->Index);
  for (const Slot *Each : In.Parameters)
    Parameters.push_back(
        (Each->IsPack               ? "decltype(" + Each->Variable + ")&... "
         : isPassedAsStorage(*Each) ? "mnx::slot<" + type(*Each) + ">& "
         : Each->IsLValueReference  ? type(*Each) + " "
                                    : typeName(*Each) + "& ") +
        (Each->Variable.empty() ? Each->Name : Each->Variable));
  std::string Captures = "[&";
  for (StringRef Each : In.Factories)
    Captures += ", " + Each.str();

  std::string Name = Made.Purpose.empty()
                         ? Identifiers.numbered("make_lambda")
                         : Identifiers.fresh("make_" + Made.Purpose);
  Declarations.push_back(
      "auto " + Name + " = " +
      lambda(Captures + "](" + join(Parameters, ", ") + ")", Text) + ";");
  return Factories[&Made] = {Name,
                             {In.Parameters.begin(), In.Parameters.end()}};
}

std::optional<std::string> Prologue::factoryCall(const Closure &Made) {
  // No lambda may stand in a type. Elsewhere it needs a factory only if it has
  // one.
  if (Current->Is != Item::Kind::Type && !Factories.count(&Made))
    return std::nullopt;
  const Factory &Called = factory(Made);
  Current->Factories.insert(Called.Name);
  std::vector<std::string> Arguments;
  if (const Expansion *Element = elementAt(Made.Range.Begin))
    Arguments.push_back(Element->Index);
  for (const Slot *Each : Called.Parameters)
    if (Each->IsPack)
      Arguments.push_back(Each->Variable + "...");
    else if (!isPassedAsStorage(*Each))
      Arguments.push_back(access(Piece::Value, *Each));
    else if (Current == &Body || Current->Is == Item::Kind::Factory)
      Arguments.push_back(access(Piece::Storage, *Each));
    else
      Arguments.push_back("mnx::ref<mnx::slot<" + type(*Each) + ">>()");
  return Called.Name + "(" + join(Arguments, ", ") + ")";
}

} // namespace movenext
