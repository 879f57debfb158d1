//===- References.h - Hoists references and bindings ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_LOWERING_REFERENCES_H
#define MOVENEXT_LIB_LOWERING_REFERENCES_H

#include "Locals.h"
#include "Spiller.h"

namespace movenext {

class References : Part {
public:
  References(Subject &Lowered, Locals &Hoisted, Spiller &Spill)
      : Part(Lowered), Hoisted(Hoisted), Spill(Spill),
        Temporaries(Spill.Temporaries) {}

  bool mayBeReference(const Declarator &D) const;
  /// Gives what the reference refers to.
  Code lower(const Declarator &D, const Node *Init, Code Value, Slot &Variable,
             Scope &In);
  /// Declares the names of a structured binding, whose object is `Whole`.
  void lowerBindings(const Declarator &D, const Slot &Whole, Code Object,
                     Scope &In);

private:
  bool isCrowded(const Scope &In) const;
  std::optional<InstantiatedTypes>
  unforeseenTemporaries(const Declarator &D) const;

  Locals &Hoisted;
  Spiller &Spill;
  TemporarySlots &Temporaries;
};

} // namespace movenext

#endif // MOVENEXT_LIB_LOWERING_REFERENCES_H
