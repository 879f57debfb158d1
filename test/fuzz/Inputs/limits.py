"""Writes programs at the limits and beyond them into the current directory."""

from pathlib import Path


def operators(count):
    return "total = co_await next" + " + total" * count + ";"


def branches(count):
    return "if (total == 0) co_await next;\nelse " * count + "total = 1;"


def lambdas(count):
    return (
        "auto inner = [&]() -> Job {\n" * count + "co_await next;" + "\n}; co_await next;" * count
    )


def suspensions(count):
    return "co_await next;\n" * count


def write(name, *bodies):
    functions = (
        f"Job f{n}(int total, Next next) {{\n{body}\n}}\n" for n, body in enumerate(bodies)
    )
    Path(name).write_text('#include "scale.h"\n' + "".join(functions))


write("within.cpp", operators(990), branches(990), lambdas(31), suspensions(10000))
write("operators.cpp", operators(1000))
write("branches.cpp", branches(1000))
write("lambdas.cpp", lambdas(32))
write("suspensions.cpp", suspensions(10001))
