//===- Hoisting.cpp - What a machine's struct needs before it -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Hoisting.h"
#include "Fingerprints.h"
#include "Fragment.h"
#include "Plainness.h"
#include "ProbeSharing.h"
#include "Spell.h"
#include "movenext/Analysis/Tokens.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace movenext {

static const Expansion *elementAt(const Coroutine &Planned, unsigned Token) {
  for (const Expansion &Each : Planned.Expansions)
    if (Each.Element.contains(Token))
      return &Each;
  return nullptr;
}

// [sum = (co_await tasks + ...)] {}
//
//   mnx::with_indices<sizeof...(tasks)>([&](auto... index) {
//     return [sum = (m.temp_1[index].take() + ...)] {};
//   })
Code definitionOf(const Closure &Made) {
  Code Text = Made.Text;
  for (const Expansion *Pack :
       Made.Text.expansionsOutside(elementAt(*Made.Owner, Made.Range.Begin)))
    Text = "mnx::with_indices<" + Pack->Size + ">([&](auto... " + Pack->Index +
           ") { return " + Text + "; })";
  return Text;
}

Passing passingOf(const Slot &S, const Surroundings &Around) {
  if (S.IsPack)
    return Passing::Pack;
  if (S.Element && S.Element != Around.Element)
    return Passing::AllStorage;
  return S.Stored == Slot::Storage::Object &&
                 (S.Is == Slot::Role::Temporary || S.Is == Slot::Role::Awaiter)
             ? Passing::Storage
             : Passing::Value;
}

const std::string &classNameOf(const LocalDeclaration &Local) {
  return *find_if(Local.Names, [&](const std::string &Each) {
    return !is_contained(Local.Enumerators, Each);
  });
}

namespace {

using LocalKind = LocalDeclaration::Kind;

/// Whether `Type` makes sense in a discarded branch too, being only names.
bool isAlwaysValid(const Code &Type) {
  return !Type.anyPiece([](const Piece &P) {
    return P.Node ? !P.Node->Operands.empty() : P.Is != Piece::Text;
  });
}

std::string stemOf(const Slot &S) { return StringRef(S.Name).rtrim('_').str(); }

/// Reads each piece of code as it will be written, and declares what it needs.
class Hoister {
public:
  /// `Early` are closures that get a factory when they are first seen.
  Hoister(const Coroutine &Planned, const Tokens &Stream,
          const Rewrites &Rewritten, Names &Identifiers, bool Tags,
          DenseSet<const Closure *> &Early)
      : Planned(Planned), Stream(Stream), Rewritten(Rewritten),
        Identifiers(Identifiers), Tags(Tags), Early(Early),
        Hiding(hidingNames(Planned)), Prints(Planned.Body), Sharing(Planned) {
    for (const LocalDeclaration &Local : Planned.Locals)
      for (const std::string &Name : Local.Names)
        LocalsByName[Name].push_back(&Local);
  }

  Hoisted run() && {
    for (const LocalDeclaration &Local : Planned.Locals)
      if ((Local.Is == LocalKind::Lookup || Local.MustMove) && Local.Movable)
        move(Local);
    readAhead(Planned.Result + Planned.ObjectType);
    for (const Slot *Each : Planned.Parameters)
      if (!Each->IsPack)
        needType(*Each);
    Result.ForPromise = Result.Declarations.size();
    // The promise's type follows these, and any later type may mention it.
    AllKnown = Result.ForPromise + 1;

    for (const Slot &Each : Planned.Slots)
      if (Each.hasStorage() || Each.Stored == Slot::Storage::Static)
        needStorage(Each);
    for (const Slot *Each : Planned.NamedTypes)
      needTypeName(*Each);
    Item Body = item(Setting::Body);
    forEachStep(Planned.Plan, [&](const Step &Each) { read(Each, Body); });
    Result.BodyCalls = std::move(Body.Calls);
    return std::move(Result);
  }

private:
  /// Some code that is being read, and what it turns out to need.
  struct Item {
    Setting In;
    Plainness Plain;
    Surroundings Around = {};
    SetVector<const Slot *> Parameters = {};
    SetVector<const Closure *> Calls = {};
    ProbeSharing::Needs Uses = {};
  };

  Item item(Setting In) const { return {In, Plainness(Hiding)}; }

  /// Gives the number of declarations up to and including this one.
  size_t declare(Hoisted::Declaration Next) {
    Result.Declarations.push_back(Next);
    return Result.Declarations.size();
  }

  void readAhead(const Code &Text) {
    Item Ahead = item(Setting::Type);
    read(Text, Ahead);
  }

  void read(const Step &S, Item &Body) {
    if (const auto *Declare = S.as<step::Declare>()) {
      if (!Result.MovedLocals.count(Declare->Local) &&
          !Result.Classes.count(Declare->Local))
        read(Declare->Local->Text, Body);
    } else if (const auto *Label = S.as<step::Label>()) {
      read(Label->Written, Body);
    } else if (Code Statement = statementOf(S, Planned); !Statement.empty()) {
      read(Statement, Body);
    } else if (S.Bodies.empty()) {
      S.forEachCode([&](const Code &Each) { read(Each, Body); });
    }
    if (const auto *Enter = S.as<step::Enter>())
      for (const Cleanup &Each : Enter->Entered->Cleanups)
        read(Each.Release, Body);
    for (size_t Position = 0; Position < S.Bodies.size(); ++Position)
      read(headOf(S, Position, Planned), Body);
    read(tailOf(S), Body);
  }

  void read(const Code &Text, Item &For) {
    for (const Piece &P : spell(Text)) {
      For.Plain.read(P.Spelling);
      if (For.In != Setting::Body)
        forEachWord(P.Spelling,
                    [&](StringRef Word) { For.Uses.Words.insert(Word); });
      if (P.Is == Piece::Source)
        read(P.Range, For);
      else if (P.Is == Piece::Local)
        needWord(P.Spelling, P.Range.Begin, For);
      else if (P.Made)
        read(*P.Made, For);
      else if (P.Of)
        use(P.Is, *P.Of, For);
    }
  }

  void read(TokenRange Range, Item &For) {
    auto Applies = [&](const Rewrites::Entry &Each) {
      // Another machine is made of the tokens of its body.
      return Each.Text && !is_contained(Applying, &Each);
    };
    for (unsigned Token = Range.Begin; Token < Range.End;)
      if (const Rewrites::Entry *Rewrite =
              Rewritten.at(Token, Range.End, Applies)) {
        Applying.push_back(Rewrite);
        read(*Rewrite->Text, For);
        Applying.pop_back();
        Token = Rewrite->Range.End;
      } else if (For.In == Setting::Body) {
        ++Token;
      } else {
        mention(Token++, For);
      }
  }

  void mention(unsigned Token, Item &For) {
    For.Plain.read(Stream, Token);
    auto Named = Planned.Mentions.find(Token);
    if (Named == Planned.Mentions.end() ||
        Named->second->Is == Slot::Role::Parameter)
      For.Uses.Words.insert(Stream.word(Token));
    if (Named == Planned.Mentions.end())
      needWord(Stream.word(Token), Token, For);
    else if (For.In == Setting::Factory)
      For.Parameters.insert(Named->second);
    // The parameters themselves are in scope ahead of the body.
    else if (Named->second->Is != Slot::Role::Parameter)
      use(Piece::Value, *Named->second, For);
  }

  void use(Piece::Kind Is, const Slot &S, Item &For) {
    if (Is != Piece::Type || S.Owner != &Planned || S.IsPack ||
        elementAt(Planned, S.Token))
      For.Plain.ruleOut();
    if (S.Owner != &Planned)
      return;
    if (Is == Piece::Type) {
      needTypeName(S);
    } else if (S.Stored == Slot::Storage::Static) {
      needStorage(S);
    } else if (For.In == Setting::Factory) {
      For.Parameters.insert(&S);
      if (Is == Piece::Taken && passingOf(S, For.Around) == Passing::Value)
        needTypeName(S);
    } else if (For.In != Setting::Body) {
      needType(S);
      if (S.Await && !S.Element)
        needAlias(S);
    }
    For.Uses.after(Known.lookup(&S));
  }

  void read(const Closure &Made, Item &For) {
    For.Plain.ruleOut();
    // No lambda may stand in a type, nor for GCC 8 in a template's capture.
    bool InCapture = For.In == Setting::Factory && Planned.Templated;
    if (Made.Owner != &Planned ||
        !(For.In == Setting::Type || InCapture || InMovedConstant ||
          Early.contains(&Made) || Result.Factories.count(&Made))) {
      Inline.insert(&Made);
      SaveAndRestore Inside(InMovedConstant, false);
      return read(definitionOf(Made), For);
    }
    const Factory &Called = needFactory(Made);
    For.Calls.insert(&Made);
    For.Uses.after(Known.lookup(&Made));
    for (const Slot *Each : Called.Parameters)
      if (!Each->IsPack)
        use(Piece::Value, *Each, For);
  }

  const Factory &needFactory(const Closure &Made) {
    if (auto Found = Result.Factories.find(&Made);
        Found != Result.Factories.end())
      return Found->second;
    if (Inline.contains(&Made))
      Early.insert(&Made);

    unsigned Token = Made.Range.Begin;
    SaveAndRestore Inside(InMovedConstant, false);
    Item In = item(Setting::Factory);
    In.Around.Element = elementAt(Planned, Token);
    read(definitionOf(Made), In);
    needLookupsAt(Token, In);
    surround(Token, Made.Text, In);
    for (const Slot *Each : In.Parameters)
      if (Passing By = passingOf(*Each, In.Around);
          By == Passing::Value && !Each->IsLValueReference)
        needTypeName(*Each);
      else if (By != Passing::Pack)
        needType(*Each);

    Known[&Made] = declare(Hoisted::FactoryOf{&Made});
    return Result.Factories[&Made] = {
               Made.Purpose.empty() ? Identifiers.numbered("make_lambda")
                                    : Identifiers.fresh("make_" + Made.Purpose),
               std::move(In.Around), std::move(In.Parameters),
               std::move(In.Calls)};
  }

  /// Completes what a lambda needs around `Text`, which stood at `Token`.
  void surround(unsigned Token, const Code &Text, Item &For) {
    for (const Discardable &Each : Planned.Discardables)
      if (Each.Arm.contains(Token)) {
        needLookupsAt(Each.Arm.Begin, For);
        SaveAndRestore AsType(For.In, Setting::Type);
        read(Each.Condition, For);
        For.Around.Arms[Each.Arm.Begin] = &Each;
      }
    For.Around.Token = Token;
    if (Tags)
      For.Around.Tag = Prints.of(Text);
  }

  void needWord(StringRef Word, unsigned Token, Item &For) {
    auto Found = LocalsByName.find(Word);
    if (For.In == Setting::Body || Found == LocalsByName.end())
      return;
    for (const LocalDeclaration *Local : Found->second)
      if (Local->Scope.contains(Token))
        need(*Local, For);
  }

  void needLookupsAt(unsigned Token, Item &For) {
    for (const LocalDeclaration &Local : Planned.Locals)
      if (Local.Is == LocalKind::Lookup && Local.Scope.contains(Token))
        need(Local, For);
  }

  void need(const LocalDeclaration &Local, Item &For) {
    if (Local.Movable)
      return move(Local);
    if (is_contained(Defining, &Local) ||
        !For.Around.Declarations.try_emplace(Local.Position, &Local).second)
      return;
    if (Local.Is == LocalKind::Unique)
      return needClassProbe(Local);
    SaveAndRestore AsDeclaration(For.In, Setting::Declaration);
    read(Local.Text, For);
  }

  void move(const LocalDeclaration &Local) {
    if (!Result.MovedLocals.insert(&Local).second)
      return;
    // Only a factory can carry the tag that a constant's lambda needs.
    SaveAndRestore Constant(InMovedConstant,
                            Tags && Local.Is == LocalKind::Repeatable);
    Item In = item(Setting::Declaration);
    read(Local.Text, In);
    AllKnown = declare(Hoisted::Moved{&Local});
  }

  void needClassProbe(const LocalDeclaration &Local) {
    if (Result.Classes.count(&Local))
      return;
    SaveAndRestore Inside(InMovedConstant, false);
    Item In = item(Setting::Declaration);
    Defining.push_back(&Local);
    read(Local.Text, In);
    needLookupsAt(Local.Scope.Begin, In);
    Defining.pop_back();
    surround(Local.Scope.Begin, Local.Text, In);
    const std::string &Name = classNameOf(Local);
    std::string Holder = holder(Name, In.Around);
    Result.Classes[&Local] = {Identifiers.fresh(Name + "_probe"),
                              std::move(Holder), std::move(In.Around)};
    AllKnown = declare(Hoisted::ClassProbeOf{&Local});
  }

  void needStorage(const Slot &S) {
    if (!Stored.insert(&S).second)
      return;
    needType(S);
    readAhead(S.Specifiers + S.MutableType);
    if (S.Stored == Slot::Storage::Static)
      AllKnown = declare(Hoisted::StaticStorageOf{&S});
  }

  void needAlias(const Slot &S) {
    if (std::string &Alias = Result.Types[&S].Alias; Alias.empty()) {
      Alias = Identifiers.fresh(stemOf(S) + "_type");
      Known[&S] = declare(Hoisted::AliasOf{&S});
    }
  }

  void needTypeName(const Slot &S) {
    needType(S);
    if (S.IsReference && !S.Element)
      needAlias(S);
  }

  void needType(const Slot &S) {
    auto [Entry, IsNew] = Result.Types.try_emplace(&S);
    if (!IsNew || S.Stored == Slot::Storage::Support)
      return;
    SlotType &Type = Entry->second;
    Code Text = S.Probe + S.Type;
    Item In = item(Setting::Type);
    read(Text, In);
    bool IsPlain = In.Plain.holds();
    if (Text.anyPiece(
            [](const Piece &P) { return P.Is != Piece::Text && !P.Node; }))
      needLookupsAt(S.Token, In);
    In.Around.Element = elementAt(Planned, S.Token);
    auto Packs = (S.Type + S.Probe).expansionsOutside(In.Around.Element);

    bool IsDiscardable =
        any_of(Planned.Discardables,
               [&](const Discardable &D) { return D.Arm.contains(S.Token); });
    if (S.Probe.empty() && In.Around.Declarations.empty() &&
        !In.Around.Element && Packs.empty() &&
        (isAlwaysValid(S.Type) || !IsDiscardable)) {
      Type.Spelled = S.IsPack || IsPlain;
      Known[&S] = In.Uses.Declarations;
      if (!Type.Spelled)
        needAlias(S);
      return;
    }
    surround(S.Token, {Piece::Type, S}, In);
    In.Uses.after(AllKnown);
    Type.Spelled = In.Around.Element;
    if (!Type.Spelled)
      Type.Alias = Identifiers.fresh(stemOf(S) + "_type");
    Type.Told = &needProbe(S, In, std::move(Packs));
  }

  const TypeProbe &needProbe(const Slot &S, Item &In,
                             SmallVector<const Expansion *> Packs) {
    bool MayShare = !In.Around.Element && Packs.empty();
    if (const ProbeSharing::Offer *Joined =
            MayShare ? Sharing.join(S, In.Around, In.Uses) : nullptr) {
      Known[&S] = Joined->Position;
      return *Joined->Shared;
    }
    std::string Stem = MayShare && !In.Around.Arms.empty() ? "arm" : stemOf(S);
    std::string Holder = holder(Stem, In.Around);
    TypeProbe &Own =
        Result.Probes.emplace_back(TypeProbe{Identifiers.fresh(Stem + "_probe"),
                                             {&S},
                                             std::move(In.Around),
                                             std::move(Packs),
                                             std::move(Holder)});
    Known[&S] = declare(Hoisted::ProbeOf{&Own});
    if (MayShare)
      Sharing.offer(Own, Known[&S]);
    return Own;
  }

  /// In a template's generic lambda, GCC can name a probe only through a class.
  /// Each element of an expansion is one, and the user's may be.
  std::string holder(const std::string &Stem, const Surroundings &Around) {
    if (Planned.Expansions.empty() &&
        (!Planned.Templated || Planned.Closures.empty()))
      return "";
    return Identifiers.fresh(
        Stem + "_types" +
        (Around.Tag ? "_" + utohexstr(*Around.Tag, /*LowerCase=*/true) : ""));
  }

  const Coroutine &Planned;
  const Tokens &Stream;
  const Rewrites &Rewritten;
  Names &Identifiers;
  bool Tags;
  DenseSet<const Closure *> &Early;
  const StringSet<> Hiding;
  StringMap<std::vector<const LocalDeclaration *>> LocalsByName;
  Fingerprints Prints;
  ProbeSharing Sharing;
  /// How many declarations must precede a use of each slot's type and of each
  /// factory, and how many any other name may need.
  DenseMap<const void *, size_t> Known;
  size_t AllKnown = 0;

  Hoisted Result;
  DenseSet<const Slot *> Stored;
  /// The closures that have been read where they stand.
  DenseSet<const Closure *> Inline;
  /// A rewrite may contain the tokens that it replaces.
  std::vector<const Rewrites::Entry *> Applying;
  std::vector<const LocalDeclaration *> Defining;
  bool InMovedConstant = false;
};

} // namespace

Hoisted hoist(const Coroutine &Planned, const Tokens &Stream,
              const Rewrites &Rewritten, Names &Identifiers, bool Shared) {
  // A closure may turn out to need a factory after it has been read in place.
  for (DenseSet<const Closure *> Early;;) {
    size_t Known = Early.size();
    Names Taken = Identifiers;
    Hoisted Result = Hoister(Planned, Stream, Rewritten, Taken,
                             Shared && Planned.Templated, Early)
                         .run();
    if (Early.size() == Known) {
      Identifiers = std::move(Taken);
      return Result;
    }
  }
}

} // namespace movenext
