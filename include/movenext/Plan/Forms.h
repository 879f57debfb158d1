//===- Forms.h - The factory of generated code ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The stages before Emit never spell the code that they add. They name its
/// form, and give the operands:
///
///     form::Cast(form::RValueReference(Type), Value)
///
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_PLAN_FORMS_H
#define MOVENEXT_PLAN_FORMS_H

#include "movenext/Plan/Code.h"

namespace movenext {

enum class Form : std::uint8_t {
#define FORM(Name, Operands) Name,
#include "movenext/Plan/Forms.def"
};

llvm::StringRef nameOf(Form Is);

Code makeTerm(Form Is, std::initializer_list<Code> Operands);

namespace form {

template <unsigned Count> struct Factory {
  Form Is;

  template <class... Operands> Code operator()(const Operands &...All) const {
    static_assert(sizeof...(All) == Count, "wrong number of operands");
    return makeTerm(Is, {Code(All)...});
  }
};

#define FORM(Name, Operands)                                                   \
  inline constexpr Factory<Operands> Name{Form::Name};
#include "movenext/Plan/Forms.def"

inline Code boolean(bool Value) { return Value ? True() : False(); }

} // namespace form
} // namespace movenext

#endif // MOVENEXT_PLAN_FORMS_H
