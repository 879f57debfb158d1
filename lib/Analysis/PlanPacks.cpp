//===- PlanPacks.cpp - Pack expansions and folds --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Labels cannot be expanded from a pack. So the element becomes the body of a
/// generic lambda that is called with each index, and that picks its own member
/// from every pack:
///
///     f(co_await tasks...)
///
///     for each index: m.temp_1[index] = co_await mnx::nth(index, tasks...)
///     mnx::with_indices<sizeof...(tasks)>([&](auto... index) {
///       f(m.temp_1[index].take()...);
///     });
///
//===----------------------------------------------------------------------===//

#include "Planner.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace movenext {

Code Planner::packSize(const Node &Whole) {
  for (const Survey::PackUse &Use : Found.Packs)
    if (Use.Expansion == Whole.Range)
      return "sizeof...(" + Code(Use.Pack->getName()) + ")";
  refuse(Whole.Range.Begin, "cannot suspend in an expansion of only template "
                            "template parameters; expand over a type pack");
  return "0";
}

void Planner::eachElement(const Node &Whole, const Node &Element,
                          Builder::Action Fill) {
  if (Build.inElement()) {
    refuse(Whole.Range.Begin,
           "cannot suspend in a pack expansion that holds another one with "
           "temporaries or suspensions; move the inner one into a function");
    return;
  }
  Expansion &Pack = Result.Expansions.emplace_back();
  Pack = {Element.Range, packSize(Whole), Result.Identifiers.fresh("index")};
  std::string Index = "decltype(" + Pack.Index + ")";

  for (const Survey::PackUse &Use : Found.Packs) {
    if (!(Use.Expansion == Whole.Range) || !Element.Range.contains(Use.Token))
      continue;
    TokenRange Name = TokenRange::at(Use.Token);
    bool InDecltype = Stream.is(Use.Token - 2, tok::kw_decltype) &&
                      Stream.is(Use.Token + 1, tok::r_paren);
    if (InDecltype)
      Name = {Use.Token - 2, Use.Token + 2};
    if (InDecltype || isa<TemplateTypeParmDecl>(Use.Pack))
      rewrite(Name,
              "mnx::nth_type<" + Index + "::value, " + Code(Name) + "...>");
    else if (isa<NonTypeTemplateParmDecl>(Use.Pack))
      rewrite(Name, "mnx::nth_value(" + Index + "(), " + Code(Name) + "...)");
    else
      rewrite(Name, "mnx::nth(" + Index + "(), " + Code(Name) + "...)");
  }
  Build.eachElement(Pack, *Temporaries, Fill);
}

/// Saves every element, and gives the pattern that expands over them.
Code Planner::saveElements(const Node &Whole, const Node &Element,
                           bool Ordered) {
  Code Value;
  eachElement(Whole, Element, [&] {
    Value = operand(Element, {/*Kept=*/true, /*Closed=*/true, Ordered});
    if (!Value.isSlot() && Element.Is != Node::Kind::List)
      Value = {Piece::Taken,
               save(Value, nullptr, Element.Range.Begin, *Temporaries)};
  });
  return Value;
}

Code Planner::lowerExpansion(const Node &N, Demand D) {
  const Node &Element = N.Operands[0];
  bool Busy = needsSteps(Element, D.Kept) ||
              (D.Kept && (isTemporary(N, D.PassedOn) || isConverted(N)));
  if (!Busy && (!D.Closed || isStable(N, D.Ordered)))
    return N.Range;
  return saveElements(N, Element, D.Ordered) + "...";
}

// (... && co_await checks): each element runs only while the flag holds.
Code Planner::lowerLogicalFold(const Node &N, const Node &Element,
                               const Node *Init) {
  bool IsAnd = cast<CXXFoldExpr>(N.Written)->getOperator() == BO_LAnd;
  bool InitIsFirst = Init == &N.Operands.front();
  Code Flag = InitIsFirst ? saveCondition(*Init)
                          : saveFlag(IsAnd ? "true" : "false", N.Range.Begin);
  auto IfUndecided = [&](Builder::Action Evaluate) {
    Build.branch(IsAnd ? Flag : "!" + Flag, Evaluate, [] {});
  };
  // A fold of one element is that element, so a number is not made a bool.
  bool KeepsType = !Init && !anyUse(Element, [](const Use &U) {
    return U.Of->Written->getType()->isRecordType();
  });
  Code Saved;
  eachElement(N, Element, [&] {
    IfUndecided([&] {
      Code Value = operand(Element, {/*Kept=*/true, KeepsType, true});
      if (KeepsType && !Value.isSlot())
        Value = {Piece::Taken,
                 save(Value, nullptr, Element.Range.Begin, *Temporaries)};
      Saved = Value;
      Build.statement(Flag + " = static_cast<bool>(" + Value + ");");
    });
  });
  if (Init && !InitIsFirst)
    IfUndecided([&] {
      Build.statement(Flag + " = " + asBool(*Init, operand(*Init, {true})) +
                      ";");
    });
  return KeepsType ? splice(N.Range, {{Element.Range, Saved}})
                   : "static_cast<bool>(" + Flag + ")";
}

// (out << ... << co_await parts): each part is written before the next is
// awaited.
Code Planner::lowerShiftFold(const Node &N, const Node &Element,
                             const Node &Init) {
  SmallVector<Use> Applied;
  llvm::copy_if(
      Instances.usesOf(N), std::back_inserter(Applied), [](const Use &U) {
        return isa<CXXOperatorCallExpr>(U.Of->withoutParens().Written);
      });
  std::optional<Code> Type;
  if (!Applied.empty())
    Type = commonType(Applied, [](const Use &U) {
      return U.Of->Written->isLValue() ? U.Of->Written->getType() : QualType();
    });
  if (!Type) {
    refuse(N.Range.Begin,
           "cannot suspend in a fold over an overloaded operator that is "
           "sequenced and makes a new object; fold over the comma operator");
    return N.Range;
  }
  Code First = Code(Piece::Value, save(Init, *Temporaries));
  Slot &Stream = saveAs(*Type + "&", {}, First, N.Range.Begin, *Temporaries);
  StringRef Operator =
      BinaryOperator::getOpcodeStr(cast<CXXFoldExpr>(N.Written)->getOperator());
  eachElement(N, Element, [&] {
    Code Value = operand(Element, {/*Kept=*/true});
    Build.statement(Code(Piece::Room, Stream) + ".bind(" +
                    Code(Piece::Value, Stream) + " " + Operator + " " + Value +
                    ");");
  });
  return {Piece::Value, Stream};
}

/// Gives nothing if the fold is `Discarded` and has no residual.
Code Planner::lowerFold(const Node &N, bool Kept, bool Discarded) {
  const auto &Fold = *cast<CXXFoldExpr>(N.Written);
  const Node &Element =
      Fold.isLeftFold() ? N.Operands.back() : N.Operands.front();
  const Node *Init = N.Operands.size() == 1 ? nullptr
                     : Fold.isLeftFold()    ? &N.Operands.front()
                                            : &N.Operands.back();
  BinaryOperatorKind Operator = Fold.getOperator();
  bool Overloaded = Instances.isOverloadedAt(Stream.at(Fold.getEllipsisLoc()));

  if (BinaryOperator::isLogicalOp(Operator) && !Overloaded)
    return lowerLogicalFold(N, Element, Init);
  if (BinaryOperator::isShiftOp(Operator) && Overloaded && Init &&
      Fold.isLeftFold())
    return lowerShiftFold(N, Element, *Init);
  if (BinaryOperator::isAssignmentOp(Operator))
    refuse(N.Range.Begin, "cannot suspend in a fold over an assignment; fold "
                          "over the comma operator");

  bool Comma = Operator == BO_Comma && !Overloaded;
  Parts Replaced;
  for (const Node &Operand : N.Operands) {
    Code Value;
    if (&Operand == &Element && Comma)
      eachElement(N, Element, [&] {
        if (Discarded)
          return discard(Element);
        Value = {Piece::Taken, hold(lower(Element, true), Element.Range.Begin)};
      });
    else if (&Operand == &Element)
      Value = saveElements(N, Element, BinaryOperator::isShiftOp(Operator));
    else if (Comma && (Discarded || Fold.isLeftFold()))
      discard(Operand), Value = "void()";
    else
      Value = operand(Operand, {Kept, /*Closed=*/Fold.isLeftFold()});
    Replaced.emplace_back(Operand.Range, Value);
  }
  return Comma && Discarded ? Code() : splice(N.Range, Replaced);
}

} // namespace movenext
