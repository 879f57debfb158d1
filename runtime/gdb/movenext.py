"""Teaches gdb about movenext: the mn-bt command, and printers for tasks and machines.

It only reads memory, so it works on a core file too.
"""
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

from collections.abc import Iterator
from typing import Any

import gdb
import gdb.printing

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


def awaiting(task: gdb.Value) -> Iterator[gdb.Value]:
    """The task that has waited longest for this one, then the one that waits for that, and so on."""
    seen = set()
    while int(task) not in seen:
        seen.add(int(task))
        oldest = None
        waiter = task["waiters_"]
        while waiter:
            oldest = waiter["dependent"] or oldest
            waiter = waiter["next"]
        if oldest is None:
            return
        task = oldest
        yield task


def innermost(task: gdb.Value) -> gdb.Value:
    """The task at the far end of what this one awaits. A when_all or the like ends the search."""
    seen = set()
    while task["awaited_"] and int(task) not in seen:
        seen.add(int(task))
        task = task["awaited_"]
    return task


def running_task() -> gdb.Value | None:
    try:
        return gdb.parse_and_eval("*(mn::detail::TaskState **) &'mn::detail::running_task'") or None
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


def promise_in(frame: gdb.Frame) -> gdb.Value | None:
    """The promise, if the frame is the body of a lowered function that returns a task."""
    try:
        block = frame.block()
    except RuntimeError:
        return None
    while block.function is None and block.superblock is not None:
        block = block.superblock
    parameters = [referent(symbol.value(frame)) for symbol in block if symbol.is_argument]
    for promise, step in zip(parameters, parameters[1:]):
        is_body = class_name(step.type) == "mnx::step"
        if is_body and derives_from(promise.type, "mn::detail::Promise<"):
            return promise
    return None


def chain_from(frame: gdb.Frame | None) -> Iterator[str | None]:
    """The async functions on the stack, up to one that is awaited, and then those that await it."""
    resumed = running_task()
    while frame is not None:
        try:
            promise = promise_in(frame)
            if promise is not None:
                place = frame.find_sal()
                task = promise["state_"]
                yield f"{promise['function_'].string()} at {place.symtab.filename}:{place.line}"
                if task and (task["waiters_"] or task == resumed):
                    yield from map(site_of, awaiting(task))
                    return
        except gdb.error:  # The optimiser has removed this frame's promise.
            pass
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
        task = value["state_"]["state_"]
        if task and not scalar_in(task["finished_"]):
            task = innermost(task)
            yield from map(site_of, [task, *awaiting(task)])


# Printers.


class TaskPrinter:
    def __init__(self, task: gdb.Value) -> None:
        self.name = class_name(task.type)
        self.state = task["state_"]["state_"]
        self.box = None
        if self.state and scalar_in(self.state["finished_"]):
            self.box = contents(self.state["value"])
        elif self.name.startswith("mn::Task<"):
            self.box = contents(task["value_"])

    def status(self) -> str:
        if self.box is not None:
            return "succeeded"
        if not self.state:
            return "empty"
        if scalar_in(self.state["finished_"]):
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


def printer_for(value: gdb.Value) -> TaskPrinter | SlotPrinter | None:
    name = class_name(value.type)
    if name.startswith(("mn::Task<", "mn::SharedTask<")) and name.endswith(">") and value.address:
        return TaskPrinter(value)
    if name.startswith("mnx::slot<") and value.address:
        return SlotPrinter(value)
    return None


gdb.printing.register_pretty_printer(None, printer_for, replace=True)
AsyncBacktrace()
