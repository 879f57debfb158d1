//===- Machine.cpp - The new body of a coroutine --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Machine.h"
#include "Body.h"
#include "movenext/Plan/Forms.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace movenext {
namespace {

class MachineWriter {
public:
  MachineWriter(const Coroutine &Planned, Renderer &Render)
      : Planned(Planned), Render(Render), Source(Render.source()),
        Identifiers(Planned.Identifiers), Unit(indentationUnit()),
        Types(Planned, Render, Identifiers, Unit), Out(Unit) {}

  std::string write(bool Shared) {
    std::string Promise = promiseType();
    std::vector<std::string> Before = Types.takeDeclarations();
    // Clang crashes if a generic lambda's local class names a parameter.
    if (Planned.HasPack) {
      PackType = Identifiers.fresh("arguments_type");
      Before.push_back("using " + PackType + " = mnx::pack<" +
                       parameterTypes() + ">;");
    }
    // All types are demanded first, since that decides what the body leaves
    // out.
    for (const Slot &Each : Planned.Slots)
      if (Each.hasStorage())
        Types.type(Each);
      else if (Each.Stored == Slot::Storage::Static)
        Types.access(Piece::Storage, Each);
    for (const Slot *Each : Planned.NamedTypes)
      Types.typeName(*Each);
    std::string Fields = block([&](text::Lines &To) { fields(To); });
    std::string Steps = block([&](text::Lines &To) {
      writeSteps(Planned, Render, Types, Identifiers, To);
    });
    std::vector<std::string> Declarations = Types.takeDeclarations();

    // Instantiations and optimisations can change a machine's shape, and then
    // its mangled name must change too: the linker keeps one copy of each
    // inline function.
    std::string Machine = "machine";
    if ((Shared && Planned.Templated) || Planned.Tuned)
      Machine +=
          "_" +
          utohexstr(uint32_t(xxh3_64bits(text::withoutMarks(
                        join(Declarations, "") + base() + Fields + Steps))),
                    /*LowerCase=*/true);
    Machine = Identifiers.fresh(Machine);
    std::string MoveNext = Identifiers.fresh("move_next");

    unsigned Line = Source.line(Planned.Body.Begin);
    auto Add = [&](const std::string &Text) {
      Out.setOrigin(Line);
      Out.add(Text);
    };
    Out.setOrigin(Line);
    Out.open("");
    if (Planned.AllowsPragmas)
      Add("MN_MACHINE_BEGIN");
    for (const Code &Each : Planned.Preamble)
      Add(Types.ahead(Each));
    for (const auto &[Name, Value] : Planned.Macros)
      Out.addDirectives(join_items(" ", "#define", Name, Value));
    for_each(Before, Add);
    Add(Promise);
    for (const Code &Each : Planned.Assertions)
      Add(Types.ahead(Each));
    for_each(Declarations, Add);
    Add(text::origin(Line) + "struct " + Machine + base() + " " + Fields + ";");
    Add(text::origin(Line) + "auto " + MoveNext + " = " + lambdaHead(Machine) +
        " " + Steps + ";");
    for (const auto &[Name, Value] : Planned.Macros)
      Out.addDirectives("#undef " + Name);
    for_each(publications(Machine, MoveNext), Add);
    Add(start(Machine, MoveNext));
    Out.setOrigin(Source.line(Planned.Body.End - 1));
    if (Planned.AllowsPragmas)
      Out.add("MN_MACHINE_END");
    Out.close();
    return Out.str();
  }

private:
  /// One level of the user's indentation.
  std::string indentationUnit() const {
    unsigned First = Planned.Body.Begin + 1, Last = Planned.Body.End - 1;
    StringRef Inner = Source.indentation(First);
    bool Shows = Source.beginsLine(First) && Source.beginsLine(Last) &&
                 Inner.consume_front(Source.indentation(Last)) &&
                 !Inner.empty();
    return Shows ? Inner.str() : "  ";
  }

  std::string block(function_ref<void(text::Lines &)> Fill) {
    text::Lines Block(Unit);
    Block.setOrigin(Source.line(Planned.Body.Begin));
    Block.open("");
    Fill(Block);
    Block.setOrigin(Source.line(Planned.Body.End - 1));
    Block.close();
    return Block.str();
  }

  std::string parameterTypes() {
    SmallVector<std::string> List;
    for (const Slot *Each : Planned.Parameters)
      List.push_back(Each->IsPack ? "decltype(" + Each->Variable + ")..."
                                  : Types.type(*Each));
    return join(List, ", ");
  }

  std::string promiseType() {
    std::string Arguments = Types.ahead(Planned.Result);
    if (!Planned.ObjectType.empty())
      Arguments += ", " + Types.ahead(Planned.ObjectType);
    if (!Planned.Parameters.empty())
      Arguments += ", " + parameterTypes();
    return "using " + Planned.PromiseType + " = mnx::promise_for<" + Arguments +
           ">;";
  }

  void parameters(text::Lines &To) {
    if (Planned.Parameters.empty())
      return;
    if (Planned.HasPack)
      return To.add(PackType + " arguments;");
    // GCC 8 cannot mangle an unnamed one in a friend of a class template.
    To.open("struct " + Identifiers.fresh("parameters"));
    std::vector<std::string> Members;
    for (const Slot *Each : Planned.Parameters) {
      To.add(Types.storageDeclaration(*Each));
      Members.push_back(Each->Name);
    }
    if (Planned.PromiseMayTakeParameters)
      To.add("auto all() { return mnx::tie(" + join(Members, ", ") + "); }");
    To.close(" arguments;");
  }

  void fields(text::Lines &To) {
    parameters(To);
    const Layout &Laid = *Planned.Laid;
    for (const Field &Each : Laid.Fields) {
      if (Each.Slots.size() > 1) {
        To.open("union");
        To.trail("  // Never alive together.");
      }
      for (const Slot *Member : Each.Slots)
        To.add(Types.storageDeclaration(*Member));
      if (Each.Slots.size() > 1)
        To.close(";");
    }
    for (const Suspension &Each : Planned.Suspensions)
      To.comment("// " + std::to_string(Each.State) + ": " +
                 Source.summary(Each.Range));
    To.add(Laid.StateSize == 1   ? "unsigned char state;"
           : Laid.StateSize == 2 ? "unsigned short state;"
                                 : "unsigned state;");
  }

  std::string lambdaHead(const std::string &Machine) {
    std::string Head = "[&";
    for (StringRef Each : Types.factoriesCalled())
      Head += ", " + Each.str();
    Head += "](" + Machine + "& " + Planned.MachineName + ", " +
            Planned.PromiseType + "& " + Planned.Promise->Name +
            ", mnx::step& " + Planned.StepName;
    if (Planned.HasPack)
      for (const Slot *Each : Planned.Parameters)
        Head += ", decltype(" + Each->Variable + ")&&" +
                (Each->IsPack ? "... " : " ") + Each->Variable;
    return Head + (Planned.Tuned && Planned.Tuned->InlinesMoveNext
                       ? ") MN_INLINE_LAMBDA"
                       : ")");
  }

  std::string base() const {
    Tuning Tuned = Planned.Tuned.value_or(Tuning());
    SmallVector<StringRef> Flags;
    for (auto [Holds, Name] :
         {std::pair(Tuned.Pooled, "pooled"),
          {Tuned.NoTransfers, "no_transfers"},
          {Tuned.Iterated, "iterated"},
          {Tuned.Starts == Tuning::Start::Eager, "eager"},
          {Tuned.Starts == Tuning::Start::OnStack, "moving"}})
      if (Holds)
        Flags.push_back(Name);
    return Flags.empty()
               ? ""
               : " : mnx::tuned<mnx::" + join(Flags, " | mnx::") + ">";
  }

  /// The statements that let other functions find this machine.
  std::vector<std::string> publications(const std::string &Machine,
                                        const std::string &MoveNext) {
    Tuning Tuned = Planned.Tuned.value_or(Tuning());
    auto Arguments = [&](const std::string &Id) {
      return "<" + Id + ", " + Planned.PromiseType + ", " + Machine +
             ", decltype(" + MoveNext + ")";
    };
    std::vector<std::string> Result;
    if (!Tuned.PublishedAs.empty())
      Result.push_back("mnx::publish" + Arguments(Tuned.PublishedAs) + ", " +
                       Types.ahead(Planned.Result) + "(" + parameterTypes() +
                       ")" +
                       (Planned.Object.empty()
                            ? ""
                            : ", std::remove_reference_t<decltype(*this)>") +
                       ">();");
    if (!Tuned.GuessedAs.empty())
      Result.push_back("mnx::answer" + Arguments(Tuned.GuessedAs) + ">();");
    return Result;
  }

  std::string start(const std::string &Machine, const std::string &MoveNext) {
    std::vector<Code> Arguments = {form::StringLiteral(Planned.QualifiedName),
                                   MoveNext};
    if (!Planned.Object.empty())
      Arguments.push_back(Planned.Object);
    append_range(Arguments, Planned.Arguments);
    Code Call =
        (Planned.Object.empty() ? "mnx::start<" : "mnx::start_member<") +
        Planned.Result + ", " + Planned.PromiseType + ", " + Machine + ">(" +
        commaSeparated(Arguments) + ")";
    if (Planned.Launches == Coroutine::Launch::RunAsMain)
      Call = "::mn::detail::run_main(" + Call + ")";
    return Types.ahead(Planned.Launches == Coroutine::Launch::Detach
                           ? form::Declaration(Call)
                           : form::Return(Call));
  }

  const Coroutine &Planned;
  Renderer &Render;
  const SourceText &Source;
  Names Identifiers;
  std::string Unit;
  std::string PackType;
  Prologue Types;
  text::Lines Out;
};

} // namespace

std::string writeMachine(const Coroutine &Planned, Renderer &Render,
                         bool Shared) {
  return MachineWriter(Planned, Render).write(Shared);
}

} // namespace movenext
