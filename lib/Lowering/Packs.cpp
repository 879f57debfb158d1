//===- Packs.cpp - Pack expansions and folds ------------------------------===//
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

#include "Spiller.h"

#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace movenext {

// A lambda in an element captures that element alone:
//
//   [=] { return n; }  =>  [=, n = mnx::nth(index, n...)] { return n; }
bool Packs::captureElement(const Survey::PackUse &Use, const Expansion &Pack,
                           Captures &Done) {
  auto Around = llvm::find_if(Found.Lambdas, [&](const LambdaExpr *Each) {
    return Pack.Element.contains(Stream.of(Each)) &&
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
  Code Capture = form::InitCapture(Use.Pack->getName(),
                                   form::NthVariable(Pack.Index, Name));
  const auto *Explicit = llvm::find_if(Lambda.explicit_captures(), IsExplicit);
  if (List.contains(Use.Token)) {
    if (Explicit == Lambda.explicit_capture_end() ||
        Stream.at(Explicit->getLocation()) != Use.Token)
      return false; // It is in the initialiser of another capture.
    rewrite(Name, Capture);
  } else if (Explicit == Lambda.explicit_capture_end() &&
             Done.insert({&Lambda, Use.Pack}).second) {
    TokenRange Close = TokenRange::at(List.End - 1);
    rewrite(Close, ", " +
                       (Lambda.getCaptureDefault() == LCD_ByRef
                            ? form::ByReference(Capture)
                            : Capture) +
                       Close);
  }
  return true;
}

/// Whether `N`, an expansion or a fold that does not suspend, can stay as it is
/// because no instantiation makes a temporary in it.
bool Packs::makesNoTemporaries(const Node &N) const {
  return !suspends(N) && !Result.Instantiations.empty() &&
         !anyEvaluation(N,
                        [&](const Evaluation &E) {
                          return E.Temporary || !E.Conversions.empty() ||
                                 E.ArrowTemporary || E.Of->Array ||
                                 Query.hasUnwritten(N) ||
                                 Query.hasUnwritten(N, /*InConversion=*/true);
                        }) &&
         llvm::all_of(N.Operands, [&](const Node &Operand) {
           return makesNoTemporaries(Operand);
         });
}

void Packs::eachElement(const Node &Whole, const Node &Element,
                        Builder::Action Fill) {
  if (Build.element()) {
    refuse(Whole.Range.Begin,
           "cannot suspend in a pack expansion that holds another one with "
           "temporaries or suspensions; move the inner one into a function");
    return;
  }
  Expansion &Pack = Result.Expansions.emplace_back();
  Pack = {Element.Range, packSize(Whole), Result.Identifiers.fresh("index")};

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
      rewrite(Name, form::NthType(Pack.Index, Name));
    else if (isa<NonTypeTemplateParmDecl>(Use.Pack))
      rewrite(Name, form::NthValue(Pack.Index, Name));
    else if (!captureElement(Use, Pack, Captured))
      rewrite(Name, form::NthVariable(Pack.Index, Name));
  }
  Build.eachElement(Pack, Temporaries.current(), Fill);
}

Code Packs::indices(const Code &Count, unsigned Token) {
  Expansion &Pack = Result.Expansions.emplace_back();
  Pack = {TokenRange::at(Token), Count, Result.Identifiers.fresh("index")};
  Code Index;
  Build.eachElement(Pack, Temporaries.current(), [&] {
    Index = {Piece::Taken,
             Temporaries.saveAs(form::Decltype(Pack.Index), {}, Pack.Index,
                                Token, Temporaries.current())};
  });
  return Index;
}

/// Saves every element, and gives the pattern that expands over them.
Code Packs::saveElements(const Node &Whole, const Node &Element, bool Ordered) {
  Code Value;
  eachElement(Whole, Element, [&] {
    Value = Spill.operand(Element, {/*Early=*/true, /*Spilled=*/true, Ordered});
    if (!Value.slot() && Element.Is != Node::Kind::List)
      Value = Temporaries.saveValue(Value, Element.Range.Begin);
  });
  return Value;
}

Code Packs::lowerExpansion(const Node &N, Demand D) {
  const Node &Element = N.Operands[0];
  bool Busy =
      Query.needsSteps(Element, D.Early) ||
      (D.Early && (Query.isTemporary(N, D.PassedOn) || Query.isConverted(N) ||
                   Query.hasUnwritten(Element, /*InConversion=*/true)));
  if (Build.element() && makesNoTemporaries(N))
    Busy = false;
  if (!Busy && (!D.Spilled ||
                Query.isStable(N, D.Ordered, Temporaries.current().Range))) {
    Accounts.noteEvaluated(Element, D.Early ? Ledger::When::Early
                                            : Ledger::When::WhollyLast);
    return N.Range;
  }
  return form::Expand(saveElements(N, Element, D.Ordered));
}

// (... && co_await checks): each element runs only while the flag holds.
Code Packs::lowerLogicalFold(const Node &N, const Node &Element) {
  bool IsAnd = cast<CXXFoldExpr>(N.Written)->getOperator() == BO_LAnd;
  // A fold of one operand is that operand, so a number is not made a bool.
  auto IsObject = [&](const Node &Operand) {
    return anyEvaluation(Operand, [](const Evaluation &E) {
      return E.Of->Written->getType()->isRecordType();
    });
  };
  bool KeepsType = llvm::none_of(N.Operands, IsObject);
  auto IsTested = [](const Evaluation &E) {
    return E.Of->Used->getType()->isBooleanType();
  };
  auto StaysAnObject = [&](const Node &Operand) {
    return anyEvaluation(Operand, [&](const Evaluation &E) {
      return !IsTested(E) && !anyEvaluation(N, [&](const Evaluation &Whole) {
        return Whole.Instantiation == E.Instantiation && IsTested(Whole);
      });
    });
  };
  if (!KeepsType && llvm::any_of(N.Operands, StaysAnObject))
    refuse(N.Range.Begin, "this fold gives an object where it has one operand, "
                          "and a bool elsewhere; convert each operand to bool");

  Code Flag = Temporaries.saveFlag(form::boolean(IsAnd), N.Range.Begin);
  Replacements Saved;
  auto Evaluate = [&](const Node &Operand) {
    Build.branch(
        IsAnd ? Flag : form::Not(Flag),
        [&] {
          Code Value =
              Spill.operand(Operand, {/*Early=*/true, KeepsType, true});
          if (KeepsType && !Value.slot())
            Value = Temporaries.saveValue(Value, Operand.Range.Begin);
          Saved.emplace_back(Operand.Range, Value);
          Build.add(step::Assign{Flag, form::AsBool(Value)});
        },
        [] {});
  };
  for (const Node &Operand : N.Operands)
    if (&Operand == &Element)
      eachElement(N, Element, [&] { Evaluate(Element); });
    else
      Evaluate(Operand);
  return KeepsType ? splice(N.Range, Saved) : form::AsBool(Flag);
}

// (out << ... << co_await parts): each part is written before the next is
// awaited.
Code Packs::lowerShiftFold(const Node &N, const Node &Element,
                           const Node &Init) {
  const auto &Fold = *cast<CXXFoldExpr>(N.Written);
  std::optional<Code> Type =
      Types.commonType(Known.overloadsAt(Stream.at(Fold.getEllipsisLoc())),
                       [](const Evaluation &E) {
                         return E.Of->Written->isLValue()
                                    ? E.Of->Written->getType()
                                    : QualType();
                       });
  if (!Type) {
    refuse(N.Range.Begin,
           "cannot suspend in a fold over an overloaded operator that is "
           "sequenced and makes a new object; fold over the comma operator");
    return N.Range;
  }
  Code First(Piece::Value, Spill.save(Init, Temporaries.current()));
  Slot &Left = Temporaries.saveAs(form::LValueReference(*Type), {}, First,
                                  N.Range.Begin, Temporaries.current());
  Left.IsReference = Left.IsLValueReference = true;
  StringRef Operator = BinaryOperator::getOpcodeStr(Fold.getOperator());
  eachElement(N, Element, [&] {
    Code Value = Spill.operand(Element, {/*Early=*/true});
    Build.add(step::Construct{
        &Left,
        {Initializer::Style::Bind,
         form::Binary(Code(Piece::Value, Left), Operator, Value)}});
  });
  return {Piece::Value, Left};
}

Code Packs::lowerFold(const Node &N, bool Early, bool Discarded) {
  const auto &Fold = *cast<CXXFoldExpr>(N.Written);
  Accounts.noteEvaluated(N, Early ? Ledger::When::Early : Ledger::When::Last);
  const Node &Element =
      Fold.isLeftFold() ? N.Operands.back() : N.Operands.front();
  const Node *Init = N.Operands.size() == 1 ? nullptr
                     : Fold.isLeftFold()    ? &N.Operands.front()
                                            : &N.Operands.back();
  BinaryOperatorKind Operator = Fold.getOperator();
  bool Overloaded =
      !Known.overloadsAt(Stream.at(Fold.getEllipsisLoc())).empty();

  if (!Discarded && !Overloaded &&
      llvm::all_of(N.Operands, [&](const Node &Operand) {
        return makesNoTemporaries(Operand);
      }))
    return N.Range;
  if (!Discarded && Init && Fold.isLeftFold() && !Early && !suspends(Element)) {
    Accounts.noteEvaluated(Element, Ledger::When::WhollyLast);
    return splice(N.Range, {{Init->Range, Spill.operand(*Init, {})}});
  }
  if (BinaryOperator::isLogicalOp(Operator) && !Overloaded)
    return lowerLogicalFold(N, Element);
  if (BinaryOperator::isShiftOp(Operator) && Overloaded && Init &&
      Fold.isLeftFold())
    return lowerShiftFold(N, Element, *Init);
  if (BinaryOperator::isAssignmentOp(Operator))
    refuse(N.Range.Begin, "cannot suspend in a fold over an assignment; fold "
                          "over the comma operator");

  bool Comma = Operator == BO_Comma && !Overloaded;
  Replacements Replaced;
  for (const Node &Operand : N.Operands) {
    Code Value;
    if (&Operand == &Element && Comma)
      eachElement(N, Element, [&] {
        if (Discarded)
          return Spill.discard(Element);
        Value = {Piece::Taken, Spill.saveMaybeVoid(Element)};
      });
    else if (&Operand == &Element)
      Value = saveElements(N, Element, BinaryOperator::isShiftOp(Operator));
    else if (Comma && (Discarded || Fold.isLeftFold()))
      Spill.discard(Operand), Value = form::VoidValue();
    else
      Value = Spill.operand(Operand, {Early, /*Spilled=*/Fold.isLeftFold()});
    Replaced.emplace_back(Operand.Range, Value);
  }
  return Comma && Discarded ? Code() : splice(N.Range, Replaced);
}

} // namespace movenext
