"""Teaches gdb about movenext: the commands mn-bt and mn-next, and printers for tasks and machines.

It calls nothing in the program, so all but mn-next works on a core file too.
"""
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import contextlib
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import gdb
import gdb.printing
from gdb.FrameDecorator import FrameDecorator

Children = Iterator[tuple[str, Any]]


def class_name(type_: gdb.Type) -> str:
    return type_.strip_typedefs().unqualified().tag or ""


def referent(value: gdb.Value) -> gdb.Value:
    references = (gdb.TYPE_CODE_REF, gdb.TYPE_CODE_RVALUE_REF)
    return value.referenced_value() if value.type.strip_typedefs().code in references else value


def scalar_in(wrapper: gdb.Value) -> gdb.Value:
    """The value of a std::atomic or the pointer of a std::exception_ptr, in any library."""
    while wrapper.type.strip_typedefs().code == gdb.TYPE_CODE_STRUCT:
        fields = wrapper.type.strip_typedefs().fields()
        wrapper = wrapper[next(field for field in fields if hasattr(field, "bitpos"))]
    return wrapper


def reinterpret(value: gdb.Value, type_: gdb.Type) -> gdb.Value:
    return value.address.cast(type_.pointer()).dereference()


def contents(optional: gdb.Value) -> gdb.Value | None:
    """What a std::optional holds. The flag follows the value in libstdc++ and in libc++."""
    held = optional.type.strip_typedefs().template_argument(0)
    engaged = optional.address.cast(gdb.lookup_type("char").pointer())[held.sizeof]
    return reinterpret(optional, held) if engaged else None


# The graph of tasks. A task is a pointer to its mn::detail::TaskState.


def site_of(task: gdb.Value) -> str | None:
    """Where the task's function last suspended, or None for a task that is no function's."""
    site = task["site_"]
    if not site["file"]:
        return None
    return f"{site['function'].string()} at {site['file'].string()}:{int(site['line'])}"


def is_finished(task: gdb.Value) -> bool:
    return str(scalar_in(task["phase_"])).endswith("::finished")


def waiters_of(task: gdb.Value) -> Iterator[gdb.Value]:
    """Oldest first. They form a ring."""
    seen = {0}
    link = task["waiters_"]
    while int(link) not in seen:
        seen.add(int(link))
        yield link
        link = link["newer"]


def awaiting(task: gdb.Value) -> Iterator[gdb.Value]:
    """The task that has waited longest for this one, then the one that waits for that, and so on."""
    seen = set()
    while int(task) not in seen and not is_finished(task):
        seen.add(int(task))
        above = next((link["dependent"] for link in waiters_of(task) if link["dependent"]), None)
        task = scalar_in(task["part_of_"]) if above is None else above
        if not task:
            return
        yield task


def innermost(task: gdb.Value) -> gdb.Value:
    """The task at the far end of what this one awaits. A when_all or the like ends the search."""
    seen = set()
    while scalar_in(task["awaited_"]) and int(task) not in seen:
        seen.add(int(task))
        task = scalar_in(task["awaited_"])
    return task


def running_task() -> gdb.Value | None:
    try:
        # The runtime's own variable may have no type. The task is the first member of a thread.
        thread = gdb.parse_and_eval("*(mn::detail::TaskState ***) &'mn::detail::attached_thread'")
        return (thread and thread.dereference()) or None
    except gdb.error:  # The program does not use the runtime, or has no debug information.
        return None


# The functions that are running.


def derives_from(type_: gdb.Type, prefix: str) -> bool:
    if class_name(type_).startswith(prefix):
        return True
    type_ = type_.strip_typedefs()
    return type_.code == gdb.TYPE_CODE_STRUCT and any(
        field.is_base_class and derives_from(field.type, prefix) for field in type_.fields()
    )


class Run(NamedTuple):
    """The parameters of a machine's move_next."""

    machine: gdb.Value
    promise: gdb.Value
    step: gdb.Value


def function_around(block: gdb.Block | None) -> gdb.Block | None:
    while block is not None and block.function is None:
        block = block.superblock
    return block


def function_block(frame: gdb.Frame) -> gdb.Block | None:
    try:
        return function_around(frame.block())
    except RuntimeError:  # No debug information.
        return None


def body_started_by(frame: gdb.Frame) -> gdb.Block | None:
    """The move_next of the function in whose first line the frame is."""
    try:
        closure = frame.read_var("move_next").type
    except (ValueError, RuntimeError):
        return None
    here = frame.find_sal()
    for entry in here.symtab.linetable():
        block = function_around(gdb.block_for_pc(entry.pc)) if entry.line >= here.line else None
        if block is not None and "operator()" in block.function.name:
            this = block.function.type.fields()[0].type
            if this.code == gdb.TYPE_CODE_PTR and this.target().unqualified() == closure:
                return block
    return None


def run_in(frame: gdb.Frame) -> Run | None:
    """None unless the frame is the body of a lowered function."""
    block = function_block(frame)
    if block is None or "operator()" not in block.function.name:
        return None
    parameters = [referent(symbol.value(frame)) for symbol in block if symbol.is_argument]
    for machine, promise, step in zip(parameters, parameters[1:], parameters[2:]):
        if class_name(step.type) == "mnx::step":
            return Run(machine, promise, step)
    return None


def promise_in(frame: gdb.Frame) -> gdb.Value | None:
    """The promise, if the frame is the body of a lowered function that returns a task."""
    run = run_in(frame)
    return run.promise if run and derives_from(run.promise.type, "mn::detail::Promise<") else None


# "add(int)::{lambda(add(int)::machine&, mn::detail::TaskPromise<int>&, ...)#1}::operator()..."
BODY = re.compile(r"(?!mnx?::)(.*?)(?:\[abi:\w+\])?\(.*::machine&, mn::\S*(?:Promise|promise_type)")


def name_by_symbol(frame: gdb.Frame) -> str | None:
    """The function's name, if the frame is the body of a lowered one that returns a task.

    It is for when the parameters cannot be read. The optimiser may have removed them, and gdb loses
    those of an inline function that several files define.
    """
    if frame.type() == gdb.INLINE_FRAME:
        return None
    symbol = gdb.execute(f"info symbol {frame.pc() - (frame.level() > 0)}", to_string=True)
    found = BODY.match(symbol)
    return found[1] if found and "operator()" in symbol else None


def was_resumed(frame: gdb.Frame, name: str) -> bool:
    """Whether the support was called by something other than the function itself."""
    caller = frame.older()
    while caller is not None and (caller.name() or "").startswith(("mnx::", "operator()")):
        caller = caller.older()
    return caller is None or (caller.name() or "").split("<")[0].split("(")[0] not in name


def chain_from(frame: gdb.Frame | None) -> Iterator[str | None]:
    """The async functions on the stack, up to one that is awaited, and then those that await it."""
    resumed = running_task()
    while frame is not None:
        name = task = None
        with contextlib.suppress(gdb.error):
            if (promise := promise_in(frame)) is not None:
                name, task = promise["function_"].string(), promise["state_"]
                task.fetch_lazy()
        if task is None or task.is_optimized_out:
            name = name or name_by_symbol(frame)
            task = resumed if name and was_resumed(frame, name) else None
        if name:
            place = frame.find_sal()
            yield f"{name} at {place.symtab.filename}:{place.line}" if place.symtab else name
        if task and (task == resumed or any(awaiting(task))):
            yield from map(site_of, awaiting(task))
            return
        frame = frame.older()
    if resumed is not None:
        yield from map(site_of, [resumed, *awaiting(resumed)])


class AsyncBacktrace(gdb.Command):  # type: ignore[misc]
    """Print the chain of async functions that await one another, innermost first.
    Usage: mn-bt [TASK]

    With no argument, print the chain that leads to the selected frame.
    Given an mn::Task or mn::SharedTask, print the chain that passes through it."""

    def __init__(self) -> None:
        super().__init__("mn-bt", gdb.COMMAND_STACK, gdb.COMPLETE_EXPRESSION)

    def invoke(self, argument: str, from_tty: bool) -> None:
        try:
            chain = self.through(argument) if argument else chain_from(gdb.selected_frame())
            lines = [line for line in chain if line]
        except gdb.error as error:
            raise gdb.GdbError(str(error)) from error
        for number, line in enumerate(lines):
            print(f"#{number:<2} {line}")
        if not lines:
            print("No async function is running or waiting here.")

    @staticmethod
    def through(expression: str) -> Iterator[str | None]:
        value = referent(gdb.parse_and_eval(expression))
        if not class_name(value.type).startswith(("mn::Task<", "mn::SharedTask<")):
            raise gdb.GdbError(f"'{expression}' is not an mn::Task or an mn::SharedTask.")
        task = value["state_"]["object_"]
        if task and not is_finished(task):
            task = innermost(task)
            yield from map(site_of, [task, *awaiting(task)])


class NextLine(gdb.Breakpoint):  # type: ignore[misc]
    """Stops when one call of an async function gets here in the course of its own statements."""

    def __init__(self, address: int, machine: int | None) -> None:
        super().__init__(f"*{address}", internal=True)
        self.silent = True
        self.machine = machine
        self.reached = False

    def stop(self) -> bool:
        run = run_in(gdb.newest_frame())
        self.reached = (
            run is not None
            and self.machine in (None, int(run.machine.address))
            and not run.step["at"]
            and not run.step["suspended"]
        )
        return self.reached


class AsyncNext(gdb.Command):  # type: ignore[misc]
    """Go on to the next line of this async function, also over an await that suspends.
    Usage: mn-next

    The function may resume on another thread, which is then selected.
    At a breakpoint on the function's name, go to its first statement."""

    def __init__(self) -> None:
        super().__init__("mn-next", gdb.COMMAND_RUNNING)

    def invoke(self, argument: str, from_tty: bool) -> None:
        try:
            stops = self.later_lines(gdb.selected_frame())
            try:
                gdb.execute("continue" if stops else "next")
                if any(stop.reached for stop in stops):
                    print(gdb.execute("frame", to_string=True).splitlines()[-1])
            finally:
                for stop in stops:
                    stop.delete()
        except gdb.error as error:
            raise gdb.GdbError(str(error)) from error

    @staticmethod
    def later_lines(frame: gdb.Frame) -> list[NextLine]:
        here, run = frame.find_sal(), run_in(frame)
        body = function_block(frame) if run else body_started_by(frame)
        if body is None:
            return []
        own = [e for e in here.symtab.linetable() if e.line and body.start <= e.pc < body.end]
        if run and here.line == max(entry.line for entry in own):
            return []
        # The first line has the machine's own declarations.
        first = gdb.find_pc_line(body.start).line
        return [
            NextLine(entry.pc, int(run.machine.address) if run else None)
            for entry in own
            if entry.line > first and entry.line != here.line
        ]


# Ordinary backtraces.


class AsyncFrame(FrameDecorator):  # type: ignore[misc]
    """A move_next, under the name of the function that the user wrote."""

    def __init__(self, frame: FrameDecorator, name: str) -> None:
        super().__init__(frame)
        self.name = name

    def function(self) -> str:
        return f"async {self.name}"

    def frame_args(self) -> None:
        return None


class SupportFilter:
    """Leaves the support for lowered code out of `backtrace`."""

    name, priority, enabled = "movenext", 100, True

    def filter(self, frames: Iterator[FrameDecorator]) -> Iterator[FrameDecorator]:
        for decorated in frames:
            frame = decorated.inferior_frame()
            if frame.level() > 0 and (frame.name() or "").startswith("mnx::"):
                continue
            try:
                promise = promise_in(frame)
                name = "" if promise is None else promise["function_"].string()
            except gdb.error:
                name = ""
            yield AsyncFrame(decorated, name) if name else decorated


# Printers.


class TaskPrinter:
    def __init__(self, task: gdb.Value) -> None:
        self.name = class_name(task.type)
        self.state = task["state_"]["object_"]
        self.box = None
        if self.state and is_finished(self.state):
            self.box = contents(self.state["value"])
        elif self.name.startswith("mn::Task<"):
            self.box = contents(task["value_"])

    def status(self) -> str:
        if self.box is not None:
            return "succeeded"
        if not self.state:
            return "empty"
        if is_finished(self.state):
            return "failed"
        site = site_of(self.state)
        return f"pending in {site}" if site else "pending"

    def to_string(self) -> str:
        return f"{self.name} {self.status()}"

    def children(self) -> Children:
        if self.box is not None and self.box.type.fields():
            yield "result", self.box["value"]


class SlotPrinter:
    """Shows a machine's field as the object that it has room for."""

    def __init__(self, slot: gdb.Value) -> None:
        self.slot = slot

    def to_string(self) -> str:
        held = self.slot.type.strip_typedefs().template_argument(0).strip_typedefs()
        if held.code == gdb.TYPE_CODE_VOID:
            return "void"
        if held.code in (gdb.TYPE_CODE_REF, gdb.TYPE_CODE_RVALUE_REF):
            held = held.target().pointer()
        return str(reinterpret(self.slot, held))


def base_named(type_: gdb.Type, prefix: str) -> gdb.Type | None:
    if class_name(type_).startswith(prefix):
        return type_.strip_typedefs()
    bases = (field.type for field in type_.strip_typedefs().fields() if field.is_base_class)
    return next((found for base in bases if (found := base_named(base, prefix)) is not None), None)


def members_of(value: gdb.Value) -> Iterator[tuple[str, gdb.Value, bool]]:
    """Each member with its name, and whether it shares a union with others."""
    for field in value.type.strip_typedefs().fields():
        if field.name is None:
            yield from ((name, inner, True) for name, inner, _ in members_of(value[field]))
        elif not field.is_base_class:
            yield field.name, value[field], False


class MachinePrinter:
    """Shows an mn::Machine or an mn::Sequence with the fields that are alive."""

    # "mnx::placed<mnx::contents<..., f()::fields::variable::text>, 8, 1, 2>"
    SPAN = re.compile(r"::variable\w*::(\w+) ?>, \d+\w*, (\d+)\w*, (\d+)")

    def __init__(self, value: gdb.Value, core: gdb.Type) -> None:
        self.held = core.template_argument(0)
        self.yields = "Yielding<" in class_name(core.template_argument(1))
        self.machine = reinterpret(value, core.template_argument(2))
        self.state = int(self.machine["state"])
        self.returned = 256 ** self.machine["state"].type.sizeof - 1
        self.described = class_name(core.fields()[0].type)

    def to_string(self) -> str:
        kind = "mn::Sequence" if self.yields else "mn::Machine"
        stages = {0: "not started", self.returned: "done", self.returned - 1: "done"}
        return f"{kind}<{self.held}> {stages.get(self.state, f'at state {self.state}')}"

    def kept(self) -> gdb.Value:
        offset = int(re.findall(r"\d+", self.described)[0])
        address = self.machine.address.cast(gdb.lookup_type("char").pointer()) + offset
        if self.held.code in (gdb.TYPE_CODE_REF, gdb.TYPE_CODE_RVALUE_REF):
            return address.cast(self.held.target().pointer().pointer()).dereference().dereference()
        return address.cast(self.held.pointer()).dereference()

    def children(self) -> Children:
        if self.state == self.returned and self.held.code != gdb.TYPE_CODE_VOID:
            yield "result", self.kept()
        if self.state >= self.returned - 1:
            return
        if self.yields and self.state:
            yield "current", self.kept()
        spans = {n: range(int(a), int(b) + 1) for n, a, b in self.SPAN.findall(self.described)}
        for name, field, is_shared in members_of(self.machine):
            if name == "arguments":
                yield from parameters_in(field)
            elif name in spans:
                if self.state in spans[name]:
                    yield name, awaited_in(field)
            elif self.state and name != "state" and not is_shared:
                yield name, field


def parameters_in(arguments: gdb.Value) -> Children:
    """A pack, such as the operands of a join, has only numbers for names."""
    items = base_named(arguments.type, "mnx::items<")
    if items is not None:
        for position, item in enumerate(items.fields()):
            yield f"[{position}]", arguments.cast(items)[item]["held"]
        return
    for name, argument, _ in members_of(arguments):
        if class_name(argument.type).startswith("mnx::pack<"):
            yield from parameters_in(argument)
        else:
            yield name, argument


def awaited_in(slot: gdb.Value) -> gdb.Value:
    """The nested machine, if the field is the await of one."""
    if not class_name(slot.type).startswith("mnx::slot<mnx::polled<"):
        return slot
    operand = slot.type.strip_typedefs().template_argument(0).strip_typedefs().template_argument(0)
    is_held = class_name(operand).startswith("mnx::machine_") and operand.sizeof == slot.type.sizeof
    return reinterpret(slot, operand) if is_held else slot


class Shown(NamedTuple):
    """Prints one thing in place of another."""

    instead: gdb.Value | str

    def to_string(self) -> str:
        if isinstance(self.instead, str):
            return self.instead
        # Given the value itself, gdb would print no pointer in it.
        return str(self.instead.format_string(address=True))


def is_in_machine(reference: gdb.Value) -> bool:
    try:
        run = run_in(gdb.selected_frame())
        if run is None:
            return False
        offset = int(reference.referenced_value().address) - int(run.machine.address)
    except (gdb.error, TypeError):  # There is no process, or the optimiser has removed a value.
        return False
    return bool(0 <= offset < run.machine.type.sizeof)


def machine_in(holder: gdb.Value) -> gdb.Value | None:
    """What an AnyMachine holds. A variable in the function that steps it has its type."""
    try:
        block = gdb.block_for_pc(int(holder["operations_"]["step"]))
    except RuntimeError:
        return None
    while block and block.superblock and not block.superblock.is_static:
        block = block.superblock
    for symbol in block or ():
        if symbol.name == "held":
            return holder["bytes_"].address.cast(symbol.type.target().pointer()).dereference()
    return None


def printer_for(value: gdb.Value) -> TaskPrinter | MachinePrinter | SlotPrinter | Shown | None:
    if value.type.strip_typedefs().code in (gdb.TYPE_CODE_REF, gdb.TYPE_CODE_RVALUE_REF):
        if class_name(value.type.strip_typedefs().target()).startswith("mnx::scope<"):
            return Shown("<guard>")
        # A local that spans a suspension is a reference to a field.
        return Shown(value.referenced_value()) if is_in_machine(value) else None
    name = class_name(value.type)
    if name.startswith(("mn::Task<", "mn::SharedTask<")) and name.endswith(">") and value.address:
        return TaskPrinter(value)
    if name.startswith("mnx::machine_value<") and value.address:
        core = base_named(value.type, "mnx::value_core<")
        return None if core is None else MachinePrinter(value, core)
    if name.startswith(("mn::AnyMachine<", "mn::AnyCopyableMachine<")) and value.address:
        if not value["operations_"]:
            return Shown("empty")
        held = machine_in(value)
        return None if held is None else printer_for(held)
    if name.startswith("mnx::slot<") and value.address:
        return SlotPrinter(value)
    return None


gdb.printing.register_pretty_printer(None, printer_for, replace=True)
AsyncBacktrace()
AsyncNext()
gdb.frame_filters[SupportFilter.name] = SupportFilter()
