//===- Compare.cpp - Whether two meanings agree ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A spill cuts the conversions of a value in two. Here `small` is a short:
///
///     small + co_await x            small: read, to int
///     ::new (m.temp) short(small);  small: read
///     m.temp.take() + ...           the operand: read, to int
///
/// So an expression is held to the first of its old conversions, and an operand
/// that is no longer the user's text to the last. The slot's type joins the
/// two.
///
//===----------------------------------------------------------------------===//

#include "Compare.h"
#include "movenext/Analysis/Tokens.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace movenext::verification {
namespace {

/// Whether `After` can be the part of `Before` that comes before a spill.
bool isFirstPart(ArrayRef<Conversion> After, ArrayRef<Conversion> Before) {
  return Before.take_front(After.size()) == After;
}

/// Whether `After` can be the rest.
bool isLastPart(ArrayRef<Conversion> After, ArrayRef<Conversion> Before) {
  return Before.take_back(After.size()) == After;
}

/// Without the read or move that takes a value out of its slot.
ArrayRef<Conversion> afterReload(ArrayRef<Conversion> Steps) {
  return Steps.drop_front(!Steps.empty() &&
                          Steps.front().Is != Conversion::Other);
}

class Comparison {
public:
  explicit Comparison(const PrintingPolicy &Policy) : Policy(Policy) {}

  std::optional<std::string> of(const Meaning &Before,
                                const Meaning &After) const {
    // Where another instantiation has an object, a static member function is
    // called through a slot. Its name has been compared by itself.
    if (const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Before.Target.Is);
        Method && Method->isStatic() && !After.Target.Is &&
        After.Operands.size() == Before.Operands.size() + 1 &&
        After.Operands[0].Token == Tokens::None) {
      Meaning Direct = After;
      Direct.Target = Before.Target;
      Direct.Operands.erase(Direct.Operands.begin());
      return of(Before, Direct);
    }
    if (Before.Target != After.Target)
      return change(isa_and_nonnull<FunctionDecl>(Before.Target.Is) ||
                            isa_and_nonnull<FunctionDecl>(After.Target.Is)
                        ? "the callee"
                        : "what is named",
                    Before.Target.Is, After.Target.Is);
    if (Before.Type != After.Type)
      return change("the type", Before.Type.Is, After.Type.Is);
    // A comma or a `?:` hands on an operand that may now come from a slot.
    bool FromSlot = Before.Category == VK_PRValue &&
                    After.Category == VK_XValue &&
                    llvm::any_of(ArrayRef(After.Operands).take_back(2),
                                 [](const Operand &Each) {
                                   return Each.Token == Tokens::None;
                                 });
    if (Before.Category != After.Category && !FromSlot)
      return change("the value category", Before.Category, After.Category);
    if (Before.Value != After.Value)
      return change("the value", Before.Value, After.Value);
    if (!isFirstPart(After.Applied, Before.Applied) &&
        !(FromSlot && isFirstPart(afterReload(After.Applied), Before.Applied)))
      return change("the conversions", Before.Applied, After.Applied);
    if (Before.Overloads == After.Overloads &&
        Before.Consumer != After.Consumer)
      return change("the function that takes the value", Before.Consumer.Is,
                    After.Consumer.Is);
    if (Before.Operands.size() != After.Operands.size())
      return change("the number of operands", Before.Operands.size(),
                    After.Operands.size());
    for (auto [Old, New] : llvm::zip(Before.Operands, After.Operands)) {
      if (Old.Type != New.Type)
        return change("the type of an operand", Old.Type.Is, New.Type.Is);
      bool Stays = Old.Token == New.Token && Old.Token != Tokens::None;
      if (Stays ? Old.Applied != New.Applied
                : !isLastPart(afterReload(New.Applied), Old.Applied))
        return change("the conversions of an operand", Old.Applied,
                      New.Applied);
    }
    return std::nullopt;
  }

private:
  template <class T>
  std::string change(StringRef What, const T &From, const T &To) const {
    return What.str() + " from " + show(From) + " to " + show(To);
  }

  std::string show(QualType Type) const {
    return Type.isNull()
               ? "none"
               : "'" + Type.getCanonicalType().getAsString(Policy) + "'";
  }

  std::string show(const NamedDecl *D) const {
    return D ? describe(*D, Policy) : "a local or built-in one";
  }

  static std::string show(ExprValueKind Category) {
    return Category == VK_LValue   ? "lvalue"
           : Category == VK_XValue ? "xvalue"
                                   : "prvalue";
  }

  static std::string show(std::optional<std::uint64_t> Number) {
    return Number ? llvm::utostr(*Number) : "none";
  }

  std::string show(const Conversions &Steps) const {
    SmallVector<std::string> Shown;
    for (const Conversion &Each : Steps)
      if (const auto *Cast = dyn_cast<CastExpr>(Each.By))
        Shown.push_back(Cast->getCastKindName() +
                        (" " + show(Cast->getType())));
      else if (const auto *Made = dyn_cast<CXXConstructExpr>(Each.By))
        Shown.push_back(show(Made->getConstructor()));
      else
        Shown.push_back(show(cast<CallExpr>(Each.By)->getDirectCallee()));
    return "[" + llvm::join(Shown, ", ") + "]";
  }

  const PrintingPolicy &Policy;
};

} // namespace

std::string describe(const NamedDecl &D, const PrintingPolicy &Policy) {
  std::string Text = "'";
  llvm::raw_string_ostream OS(Text);
  D.getNameForDiagnostic(OS, Policy, /*Qualified=*/true);
  if (const auto *F = dyn_cast<FunctionDecl>(&D)) {
    OS << '(';
    llvm::interleaveComma(F->parameters(), OS, [&](const ParmVarDecl *Each) {
      Each->getType().getCanonicalType().print(OS, Policy);
    });
    OS << ')';
    const auto *Signature = F->getType()->castAs<FunctionProtoType>();
    OS << (Signature->isConst() ? " const" : "")
       << (Signature->getRefQualifier() == RQ_LValue   ? " &"
           : Signature->getRefQualifier() == RQ_RValue ? " &&"
                                                       : "");
  }
  return Text + "'";
}

std::optional<std::string> difference(const Meaning &Before,
                                      const Meaning &After,
                                      const PrintingPolicy &Policy) {
  return Comparison(Policy).of(Before, After);
}

} // namespace movenext::verification
