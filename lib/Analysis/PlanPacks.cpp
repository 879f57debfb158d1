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
  refuse(Whole.Range.Begin, "cannot suspend in this kind of pack expansion; "
                            "expand over a pack of types or of variables");
  return "0";
}

// A lambda in an element captures that element alone:
//
//   [=] { return n; }  =>  [=, n = mnx::nth(index, n...)] { return n; }
bool Planner::captureElement(const Survey::PackUse &Use, TokenRange Element,
                             const std::string &Index, Captures &Done) {
  auto Around = llvm::find_if(Found.Lambdas, [&](const LambdaExpr *Each) {
    return Element.contains(Stream.of(Each)) &&
           Stream.of(Each).contains(Use.Token);
  });
  if (Around == Found.Lambdas.end())
    return false;
  const LambdaExpr &Lambda = **Around;
  TokenRange Name = TokenRange::at(Use.Token),
             List = Stream.of(Lambda.getIntroducerRange());
  auto IsExplicit = [&](const LambdaCapture &Each) {
    return Each.capturesVariable() && Each.getCapturedVar() == Use.Pack;
  };
  Code Capture = Code(Use.Pack->getName()) + " = mnx::nth(" + Index + "(), " +
                 Name + "...)";
  const auto *Explicit = llvm::find_if(Lambda.explicit_captures(), IsExplicit);
  if (List.contains(Use.Token)) {
    if (Explicit == Lambda.explicit_capture_end() ||
        Stream.at(Explicit->getLocation()) != Use.Token)
      return false; // It is in the initialiser of another capture.
    rewrite(Name, Capture);
  } else if (Explicit == Lambda.explicit_capture_end() &&
             Done.insert({&Lambda, Use.Pack}).second) {
    TokenRange Close = TokenRange::at(List.End - 1);
    rewrite(Close, (Lambda.getCaptureDefault() == LCD_ByRef ? ", &" : ", ") +
                       Capture + Close);
  }
  return true;
}

/// Whether `N`, an expansion or a fold that does not suspend, can stay as it is
/// because no instance makes a temporary in it.
bool Planner::makesNoTemporaries(const Node &N) const {
  return !suspends(N) && !Result.Instances.empty() &&
         !anyUse(N,
                 [&](const Use &U) {
                   return U.Temporary || !U.Conversions.empty() ||
                          U.ArrowTemporary || U.Of->Array ||
                          hasDefaultTemporaries(U.Of->Consumer);
                 }) &&
         llvm::all_of(N.Operands, [&](const Node &Operand) {
           return makesNoTemporaries(Operand);
         });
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
  Captures Captured;

  for (const Survey::PackUse &Use : Found.Packs) {
    if (!(Use.Expansion == Whole.Range) || !Element.Range.contains(Use.Token))
      continue;
    TokenRange Name = Use.Specialization.empty() ? TokenRange::at(Use.Token)
                                                 : Use.Specialization;
    bool InDecltype = Stream.is(Use.Token - 2, tok::kw_decltype) &&
                      Stream.is(Use.Token + 1, tok::r_paren);
    if (InDecltype)
      Name = {Use.Token - 2, Use.Token + 2};
    if (InDecltype ||
        isa<TemplateTypeParmDecl, TemplateTemplateParmDecl>(Use.Pack))
      rewrite(Name,
              "mnx::nth_type<" + Index + "::value, " + Code(Name) + "...>");
    else if (isa<NonTypeTemplateParmDecl>(Use.Pack))
      rewrite(Name, "mnx::nth_value(" + Index + "(), " + Code(Name) + "...)");
    else if (!captureElement(Use, Element.Range, Index, Captured))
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
  if (Build.inElement() && makesNoTemporaries(N))
    Busy = false;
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
  const auto &Fold = *cast<CXXFoldExpr>(N.Written);
  std::optional<Code> Type =
      commonType(Instances.overloadsAt(Stream.at(Fold.getEllipsisLoc())),
                 [](const Use &U) {
                   return U.Of->Written->isLValue() ? U.Of->Written->getType()
                                                    : QualType();
                 });
  if (!Type) {
    refuse(N.Range.Begin,
           "cannot suspend in a fold over an overloaded operator that is "
           "sequenced and makes a new object; fold over the comma operator");
    return N.Range;
  }
  Code First = Code(Piece::Value, save(Init, *Temporaries));
  Slot &Stream = saveAs(*Type + "&", {}, First, N.Range.Begin, *Temporaries);
  StringRef Operator = BinaryOperator::getOpcodeStr(Fold.getOperator());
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
  bool Overloaded =
      !Instances.overloadsAt(Stream.at(Fold.getEllipsisLoc())).empty();

  if (!Discarded && !Overloaded &&
      llvm::all_of(N.Operands, [&](const Node &Operand) {
        return makesNoTemporaries(Operand);
      }))
    return N.Range;
  if (!Discarded && Init && Fold.isLeftFold() && !Kept && !suspends(Element))
    return splice(N.Range, {{Init->Range, operand(*Init, {})}});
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
