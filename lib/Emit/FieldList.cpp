//===- FieldList.cpp - What a value says of its fields --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Each name is an empty class, so that a compiler's error about a copy shows
/// the variable that is in the way:
///
///     struct variable { struct text {}; struct word {}; };
///     using mn_list = mnx::field_list<42,
///       mnx::may_point_into<variable::word, variable::text>,
///       MN_FIELD(machine, text, variable::text, 1, 2)>;
///
//===----------------------------------------------------------------------===//

#include "FieldList.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace movenext {

void writeFieldList(const Coroutine &Planned, const std::string &Machine,
                    Prologue &Types, Names &Identifiers, Lines &Out) {
  const ValueType &Value = *Planned.AsValue;
  std::string Scope = Identifiers.fresh("variable");
  std::set<std::string> Declared;
  auto Tag = [&](const std::string &Name) {
    Declared.insert(Name);
    return (Planned.Templated ? "typename " : "") + Scope + "::" + Name;
  };

  std::vector<Fragment> Entries;
  for (const ValueType::Obstacle &Each : Value.Obstacles) {
    Fragment Entry = Each.Holder.empty()
                         ? "mnx::address_is_stored<" + Tag(Each.Target)
                         : "mnx::may_point_into<" + Tag(Each.Holder) + ", " +
                               Tag(Each.Target);
    for (const Code &Test : Each.Tests)
      Entry += ", " + Types.ahead(Test);
    Entries.push_back(Entry + ">");
  }
  if (any_of(Planned.Suspensions, [](const Suspension &Each) {
        return Each.Runs == Suspension::Strategy::Pause;
      }))
    Entries.emplace_back("mnx::pauses");
  if (Planned.HasPack)
    Entries.emplace_back("MN_PARAMETER(" + Machine + ", arguments, " +
                         Tag("parameter_pack") + ")");
  for (auto [Field, Alive] : Value.Listed)
    Entries.emplace_back(Field->Is == Slot::Role::Parameter
                             ? "MN_PARAMETER(" + Machine + ", arguments." +
                                   Field->Name + ", " + Tag(Field->Name) + ")"
                             : "MN_FIELD(" + Machine + ", " + Field->Name +
                                   ", " + Tag(Field->Name) + ", " +
                                   utostr(Alive.First) + ", " +
                                   utostr(Alive.Last) + ")");

  if (!Declared.empty()) {
    std::string Classes;
    for (const std::string &Each : Declared)
      Classes += "struct " + Each + " {}; ";
    Out.add("struct " + Scope + " { " + Classes + "};");
  }
  Fragment List = "using mn_list = mnx::field_list<" +
                  utostr(Planned.Body.End - Planned.Body.Begin);
  for (const Fragment &Each : Entries)
    List += ",\n    " + Each;
  Out.add(List + ">;");
}

} // namespace movenext
