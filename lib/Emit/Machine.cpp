//===- Machine.cpp - The new body of a coroutine --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Machine.h"
#include "Body.h"
#include "FieldList.h"
#include "movenext/Plan/Forms.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace movenext {
namespace {

/// Parameters whose declarations take no more columns share one line.
constexpr size_t ShortList = 64;
/// A longer return type gets a name, so that it is written once.
constexpr size_t ShortResult = 40;

/// One level of the user's indentation.
std::string indentationUnit(const Coroutine &Planned,
                            const SourceText &Source) {
  unsigned First = Planned.Body.Begin + 1, Last = Planned.Body.End - 1;
  StringRef Inner = Source.indentation(First);
  bool Shows = Source.beginsLine(First) && Source.beginsLine(Last) &&
               Inner.consume_front(Source.indentation(Last)) && !Inner.empty();
  return Shows ? Inner.str() : "  ";
}

/// Whether `Text` asks which function it is in.
bool namesFunction(const Prelude &Text) {
  return Text.Text.anyPiece([](const Piece &P) {
    return P.Node && is_contained({Form::ConstantName, Form::RunTimeName,
                                   Form::CallerName},
                                  P.Node->Is);
  });
}

class MachineWriter {
public:
  MachineWriter(const Coroutine &Planned, Renderer &Render, bool Shared)
      : Planned(Planned), Render(Render), Source(Render.source()),
        Shared(Shared), Identifiers(Planned.Identifiers),
        Unit(indentationUnit(Planned, Source)),
        Types(Planned,
              hoist(Planned, Render.stream(), Render.rewrites(), Identifiers,
                    Shared),
              Render, Unit),
        Out(Unit) {}

  Fragment write() {
    Fragment Promise = promiseType();
    std::vector<Fragment> Before = Types.declarationsForPromise();
    // Clang crashes if a generic lambda's local class names a parameter.
    if (Planned.HasPack) {
      PackType = Identifiers.fresh("arguments_type");
      Before.push_back("using " + PackType + " = mnx::pack<" +
                       parameterTypes() + ">;");
    }
    std::vector<Fragment> Declarations = Types.declarationsForMachine();
    Fragment Fields = block([&](Lines &To) { fields(To); });
    Fragment Steps = block([&](Lines &To) {
      writeSteps(Planned, Render, Types, Identifiers, To);
    });

    std::string Suffix =
        suffix(commaSeparated(Declarations) + base() + Fields + Steps);
    std::string Machine = Identifiers.fresh("machine" + Suffix);
    std::string MoveNext = Identifiers.fresh("move_next");

    unsigned Line = Source.line(Planned.Body.Begin);
    auto Add = [&](const Fragment &Text) {
      Out.setOrigin(Line);
      Out.add(Text);
    };
    Out.setOrigin(Line);
    Out.open("");
    if (Fragment Pragmas = Types.functionPragmas(); !Pragmas.empty())
      Out.addDirectives(Pragmas);
    if (Planned.HasExcusedHead)
      Add("MN_HEAD_END");
    if (Planned.AllowsPragmas)
      Out.trail(" MN_MACHINE_BEGIN");
    bool HasOwnScope = Planned.AsValue && Planned.AsValue->HasOwnScope;
    auto AddPreamble = [&](bool Outside) {
      for (const Prelude &Each : Planned.Preamble)
        if (Outside == (!HasOwnScope || namesFunction(Each))) {
          Out.setOrigin(Each.Token ? Source.line(Each.Token) : Line);
          Out.add(Types.ahead(Each.Text));
        }
    };
    AddPreamble(/*Outside=*/true);
    if (HasOwnScope)
      Out.open("return [&](mnx::index<" + utostr(Planned.AsValue->Variety) +
               ">)");
    AddPreamble(/*Outside=*/false);
    for (const auto &[Name, Value] : Planned.Macros)
      Out.addDirectives(join_items(" ", "#define", Name, Value));
    for_each(Before, Add);
    Add(Promise);
    for (const Code &Each : Planned.Assertions)
      Add(Types.ahead(Each));
    for_each(Declarations, Add);
    if (!Planned.CallsClass.empty())
      Add(Types.ahead(Planned.CallsClass));
    if (Planned.ResetsPacking)
      Add("MN_PRAGMA(pack(push)) MN_PRAGMA(pack())");
    Add(Fragment::line(Line) + "struct " + Machine + base() + " " + Fields +
        ";");
    if (Planned.ResetsPacking)
      Add("MN_PRAGMA(pack(pop))");
    if (Planned.AsValue) {
      ListType = Identifiers.fresh("fields" + Suffix);
      Add(Fragment::line(Line) + "struct " + ListType + " " +
          block([&](Lines &To) {
            writeFieldList(Planned, Machine, Types, Identifiers, To);
          }) +
          ";");
    }
    Add(Fragment::line(Line) + "auto " + MoveNext + " = " +
        lambdaHead(Machine) + " " + Steps + ";");
    for (const auto &[Name, Value] : Planned.Macros)
      Out.addDirectives("#undef " + Name);
    if (Planned.Tuned && !Planned.Tuned->GuessedAs.empty())
      Add("mnx::answer<" + Planned.Tuned->GuessedAs + ", " +
          Planned.PromiseType + ", " + Machine + ", decltype(" + MoveNext +
          ")>();");
    Add(start(Machine, MoveNext));
    if (HasOwnScope)
      Out.close("({});");
    Out.setOrigin(Source.line(Planned.Body.End - 1));
    Out.close(/*Tail=*/{}, Planned.AllowsPragmas ? "MN_MACHINE_END " : "");
    return Out.take();
  }

private:
  /// Instantiations and optimisations can change a machine's shape, and then
  /// its mangled name must change too: the linker keeps one copy of each inline
  /// function. Files that agree on a value's fields must agree on its type.
  std::string suffix(const Fragment &Text) const {
    if (!(Shared && Planned.Templated) && !Planned.Tuned)
      return "";
    std::string Shape =
        Planned.AsValue ? utostr(Planned.AsValue->Variety) : Text.str();
    if (Planned.AsValue)
      for (const Field &Each : Planned.Laid->Fields) {
        for (const Slot *Member : Each.Slots)
          Shape += " " + Member->Name;
        Shape += ";";
      }
    return "_" + utohexstr(uint32_t(xxh3_64bits(Shape)), /*LowerCase=*/true);
  }

  Fragment block(function_ref<void(Lines &)> Fill) {
    Lines Block(Unit);
    Block.setOrigin(Source.line(Planned.Body.Begin));
    Block.open("");
    Fill(Block);
    Block.setOrigin(Source.line(Planned.Body.End - 1));
    Block.close();
    return Block.take();
  }

  Fragment declaredType(const Slot &Parameter) {
    return Parameter.IsCapture ? Types.ahead(Parameter.Type)
                               : "decltype(" + Parameter.Variable + ")";
  }

  Fragment parameterTypes() {
    SmallVector<Fragment> List;
    for (const Slot *Each : Planned.Parameters)
      List.push_back(Each->IsPack ? declaredType(*Each) + "..."
                                  : Types.type(*Each));
    return commaSeparated(List);
  }

  Fragment promiseType() {
    Fragment Arguments = Types.ahead(Planned.Result), Alias;
    if (Planned.AsValue)
      return "using " + Planned.PromiseType + " = mnx::value_promise_for<" +
             Arguments + ">;";
    if (Arguments.str().size() > ShortResult) {
      std::string Name = Identifiers.fresh("result_type");
      Alias = "using " + Name + " = " + std::exchange(Arguments, Name) + ";\n" +
              Fragment::line(Source.line(Planned.Body.Begin));
      ResultType = Name;
    }
    if (!Planned.ObjectType.empty())
      Arguments += ", " + Types.ahead(Planned.ObjectType);
    if (!Planned.Parameters.empty())
      Arguments += ", " + parameterTypes();
    return Alias + "using " + Planned.PromiseType + " = mnx::promise_for<" +
           Arguments + ">;";
  }

  void parameters(Lines &To) {
    if (Planned.Parameters.empty())
      return;
    if (Planned.HasPack)
      return To.add(PackType + " arguments;");
    // GCC 8 cannot mangle an unnamed one in a friend of a class template.
    std::string Head = "struct " + Identifiers.fresh("parameters");
    Fragment OneLine;
    for (const Slot *Each : Planned.Parameters)
      OneLine += Types.storageDeclaration(*Each) + " ";
    if (!Planned.PromiseMayTakeParameters && OneLine.str().size() <= ShortList)
      return To.add(Head + " { " + OneLine + "} arguments;");
    To.open(Head);
    std::vector<std::string> Members;
    for (const Slot *Each : Planned.Parameters) {
      To.add(Types.storageDeclaration(*Each));
      Members.push_back(Each->Name);
    }
    if (Planned.PromiseMayTakeParameters)
      To.add("auto all() { return mnx::tie(" + join(Members, ", ") + "); }");
    To.close(" arguments;");
  }

  void fields(Lines &To) {
    if (!Planned.CallsName.empty())
      To.add("using mn_calls = " + Planned.CallsName + ";");
    parameters(To);
    const Layout &Laid = *Planned.Laid;
    for (const Field &Each : Laid.Fields) {
      if (Each.Slots.size() > 1) {
        To.open("union");
        To.trail(
            all_of(Each.Slots,
                   [](const Slot *S) { return S->Is == Slot::Role::Awaiter; })
                ? "  // One await at a time."
                : "  // Never alive together.");
      }
      for (const Slot *Member : Each.Slots) {
        To.add(Types.storageDeclaration(*Member));
        if (!Member->Expression.empty())
          To.remark(Source.summary(Member->Expression));
      }
      if (Each.Slots.size() > 1)
        To.close(";");
    }
    To.add(Laid.StateSize == 1   ? "unsigned char state;"
           : Laid.StateSize == 2 ? "unsigned short state;"
                                 : "unsigned state;");
  }

  Fragment lambdaHead(const std::string &Machine) {
    Fragment Head = Types.bodyCaptures() + "(" + Machine + "& " +
                    Planned.MachineName + ", " + Planned.PromiseType + "& " +
                    Planned.Promise->Name + ", mnx::step& " + Planned.StepName;
    if (Planned.HasPack)
      for (const Slot *Each : Planned.Parameters)
        Head += ", " +
                (Each->IsPack && Planned.InGenericLambda
                     ? Fragment("MN_PACK_TYPE(" + Each->Variable + ")")
                     : declaredType(*Each)) +
                "&&" + (Each->IsPack ? "... " : " ") + Each->Variable;
    Head += ")";
    if (Planned.AsValue && Planned.AsValue->ChangesClosure)
      return Head + " mutable";
    for (const Code &Each : Planned.Attributes)
      Head += " __attribute__((" + Types.ahead(Each) + "))";
    if ((Planned.AsValue ? Planned.AsValue->InlinesMoveNext
                         : Planned.Tuned && Planned.Tuned->InlinesMoveNext) &&
        Planned.Attributes.empty())
      Head += " MN_INLINE_LAMBDA";
    return Head;
  }

  std::string base() const {
    Tuning Tuned = Planned.Tuned.value_or(Tuning());
    SmallVector<StringRef> Flags;
    for (auto [Holds, Name] :
         {std::pair(Tuned.Pooled, "pooled"),
          {Tuned.NoTransfers, "no_transfers"},
          {Tuned.Jumps, "jumps"},
          {Tuned.EndsQuietly, "quiet_end"},
          {Tuned.Iterated, "iterated"},
          {Tuned.Copied, "copied"},
          {Tuned.TakesOffers, "takes_offers"},
          {Tuned.Starts == Tuning::Start::Eager, "eager"},
          {Tuned.Starts == Tuning::Start::OnStack, "moving"}})
      if (Holds)
        Flags.push_back(Name);
    return Flags.empty()
               ? ""
               : " : mnx::tuned<mnx::" + join(Flags, " | mnx::") + ">";
  }

  Fragment start(const std::string &Machine, const std::string &MoveNext) {
    if (Planned.AsValue)
      return Types.ahead(form::Return(
          "mnx::start_value<" + Planned.PromiseType + ", " + Machine + ", " +
          ListType + ">(" +
          commaSeparated({Code(MoveNext), commaSeparated(Planned.Arguments)}) +
          ")"));
    std::vector<Code> Arguments = {form::StringLiteral(Planned.QualifiedName),
                                   MoveNext};
    if (!Planned.Object.empty())
      Arguments.push_back(Planned.Object);
    append_range(Arguments, Planned.Arguments);
    Code Call =
        (Planned.Object.empty() ? "mnx::start<" : "mnx::start_member<") +
        ResultType + ", " + Planned.PromiseType + ", " + Machine + ">(" +
        commaSeparated(Arguments) + ")";
    if (Planned.Launches == Coroutine::Launch::RunAsMain)
      Call = "mnx::run_main(" + Call + ")";
    return Types.ahead(Planned.Launches == Coroutine::Launch::Detach
                           ? form::Declaration(Call)
                           : form::Return(Call));
  }

  const Coroutine &Planned;
  Renderer &Render;
  const SourceText &Source;
  bool Shared;
  Names Identifiers;
  std::string Unit;
  Code ResultType = Planned.Result;
  std::string PackType, ListType;
  Prologue Types;
  Lines Out;
};

} // namespace

Fragment writeMachine(const Coroutine &Planned, Renderer &Render, bool Shared) {
  return MachineWriter(Planned, Render, Shared).write();
}

Fragment writeVariants(const Coroutine &Planned, Renderer &Render,
                       Rewrites &Rewritten) {
  const SourceText &Source = Render.source();
  unsigned Line = Source.line(Planned.Body.Begin);
  Lines Out(indentationUnit(Planned, Source));
  Out.setOrigin(Line);
  Out.open("");
  if (Planned.AllowsPragmas)
    Out.trail(" MN_MACHINE_BEGIN");
  std::string Otherwise;
  for (const auto &[Test, Variant] : Planned.AsValue->Variants) {
    SaveAndRestore Choosing(Rewritten.Chosen, Variant);
    Out.add(std::exchange(Otherwise, "else ") + "MN_IF_CONSTEXPR (" +
            Render.render(Test) + ") " +
            writeMachine(*Variant, Render, /*Shared=*/true));
  }
  Out.add(Otherwise + writeMachine(Planned, Render, /*Shared=*/true));
  Out.setOrigin(Source.line(Planned.Body.End - 1));
  Out.close(/*Tail=*/{}, Planned.AllowsPragmas ? "MN_MACHINE_END " : "");
  return Out.take();
}

} // namespace movenext
