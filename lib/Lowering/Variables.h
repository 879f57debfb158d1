//===- Variables.h - Hoists automatic variables -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_LOWERING_VARIABLES_H
#define MOVENEXT_LIB_LOWERING_VARIABLES_H

#include "OpenMP.h"
#include "References.h"

namespace movenext {

class Variables : Part {
public:
  Variables(Subject &Lowered, Locals &Hoisted, Spiller &Spill)
      : Part(Lowered), Hoisted(Hoisted), Spill(Spill),
        Temporaries(Spill.Temporaries), Bound(Lowered, Hoisted, Spill),
        UsesOpenMP(usesOpenMP(Lowered)) {}

  /// `Given` stands for an initialiser that the user did not write.
  void lower(const Declarator &Written, Scope &In, const Code &Given = {});

private:
  void leaveOnStack(const Declarator &D, const Node *Init, const Code &Given);
  void hoist(const Declarator &D, const Node *Init, const Code &Given,
             Scope &In);
  void chooseStorage(const Declarator &D, const Node *Init, Slot &Variable,
                     const Scope &In);
  void constructObject(const Declarator &D, const Node *Init, const Code &Given,
                       Slot &Variable, Scope &In);
  bool constructInParts(const Declarator &D, const Node &Init, Slot &Variable,
                        Scope &In);
  bool isMadeByBlock(const Declarator &D, const Node *Init) const;
  void bindEarly(const Declarator &D, Slot &Variable, Scope &In);
  bool needsCleanup(const Declarator &D, const Scope &In) const;
  bool isJumpedOver(const Declarator &D, const Scope &In) const;
  bool isDeadAtSuspensions(const Declarator &D, const Scope &In) const;

  Locals &Hoisted;
  Spiller &Spill;
  TemporarySlots &Temporaries;
  References Bound;
  const bool UsesOpenMP;
};

} // namespace movenext

#endif // MOVENEXT_LIB_LOWERING_VARIABLES_H
