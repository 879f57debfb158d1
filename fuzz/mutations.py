"""Ways to break a source text: as an unfinished edit would, or a damaged file."""

import re
from random import Random

TOKEN = re.compile(r'(?s)/\*.*?\*/|//[^\n]*|"(?:\\.|[^"\\\n])*"|\w+|\s+|::|->|\.\.\.|.')
INSERTED = [
    *("co_await", "co_yield", "co_return", "await", "yield", "return", "MN_ASYNC", "operator"),
    *("auto", "const", "constexpr", "static", "template", "try", "catch", "goto", "sizeof"),
    *"(){}[]<>;,:?&*=\"'#\\",
    *("...", "/*", "//", 'R"(', "[&]", "({", "\\\n", "\n#if 0\n", "\n#endif\n", "\0", "\ufeff"),
]


def break_tokens(text: str, random: Random) -> str:
    tokens = TOKEN.findall(text)
    solid = [n for n, token in enumerate(tokens) if token.strip() and not token.startswith("//")]
    here, there = random.choice(solid), random.choice(solid)
    match random.randrange(6):
        case 0:
            tokens[here] = " "
        case 1:
            del tokens[here : here + random.randint(2, 12)]
        case 2:
            tokens.insert(here, f" {random.choice(INSERTED)} ")
        case 3:
            tokens[here] = tokens[there]
        case 4:
            tokens[here], tokens[there] = tokens[there], tokens[here]
        case _:
            tokens[here:here] = tokens[there : there + random.randint(1, 12)]
    return "".join(tokens)


def break_lines(text: str, random: Random) -> str:
    lines = text.splitlines(keepends=True)
    here = random.randrange(len(lines))
    line = lines[here] if random.randrange(2) else lines.pop(here)
    if random.randrange(3):
        lines.insert(random.randint(0, len(lines)), line)
    return "".join(lines)


def break_byte(text: str, random: Random) -> str:
    here = random.randrange(len(text))
    byte = random.randbytes(1).decode(errors="surrogateescape")
    return text[:here] + byte + text[here + 1 :]


def truncate(text: str, random: Random) -> str:
    return text[: random.randrange(len(text))]


def mutant_of(text: str, random: Random) -> str:
    ways = [break_tokens, break_lines, break_byte, truncate]
    return random.choices(ways, weights=[6, 2, 1, 2])[0](text, random)
