//===- Plan.cpp - What a coroutine becomes --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "movenext/Plan/Plan.h"

namespace movenext {

/// The lowering's names for what is no variable have two words.
static std::string inWords(const std::string &Name) {
  for (const char *Own : {"awaited_operand", "loop_iterator", "saved_operand",
                          "temporary_object", "yielded_element"})
    if (Name == Own)
      return (Name[0] == 'a' ? "an " : "a ") + Name.substr(0, Name.find('_')) +
             " " + Name.substr(Name.find('_') + 1);
  return "'" + Name + "'";
}

std::string describe(const ValueType::Obstacle &Pointer) {
  return Pointer.Holder.empty()
             ? "the address of " + inWords(Pointer.Target) +
                   " is stored elsewhere"
             : inWords(Pointer.Holder) + " may point into " +
                   inWords(Pointer.Target) + " across a suspension";
}

} // namespace movenext
