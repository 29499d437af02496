"""Emits Python's arithmetic on machine numbers. Wherever the results would differ, the fight is handed back.

The sign of a zero is not kept, and nothing that compiles can see it.
"""

import math

from workbench.core.dice import stream
from workbench.simulation.compiler.kinds import (
    EXACT,
    FLOAT,
    NUMBER,
    NUMBERS,
    WHOLE,
    WHOLES,
    Unsupported,
    Value,
    join,
)
from workbench.simulation.compiler.operations.assembly import TOO_LARGE, double, whole
from workbench.simulation.compiler.operations.flow import Flow, Path
from workbench.simulation.compiler.remedies import Remedy

CHECKED = {"+": "sadd", "-": "ssub", "*": "smul"}
BITWISE = {"&": "and", "|": "or", "^": "xor"}
REAL = {"+": "fadd", "-": "fsub", "*": "fmul", "/": "fdiv"}
FROM_C = ("exp", "log", "log2", "log10", "sin", "cos", "tan", "atan", "tanh")  # Python calls the same functions
DECLARATIONS = "\n".join(
    [
        *(f"declare {{i64, i1}} @llvm.{name}.with.overflow.i64(i64, i64)" for name in CHECKED.values()),
        *(f"declare double @llvm.{name}.f64(double)" for name in ("fabs", "floor", "ceil", "trunc", "rint", "sqrt")),
        *(f"declare double @{name}(double) nobuiltin" for name in FROM_C),
        *(f"declare double @{name}(double, double) nobuiltin" for name in ("pow", "fmod")),
        "declare double @fma(double, double, double) nobuiltin",
    ]
)
IS_SUM_COMPENSATED = sum([1.0, 1e100, -1e100]) == 1.0  # from Python 3.12


def number(flow: Flow, value: Value) -> Value:
    value = flow.narrowed(flow.plain(flow.present(value)), to_word=False)
    if value.kind not in NUMBERS:
        raise Unsupported(f"does sums with {value.kind}", Remedy.FIELD, value.kind)
    return value


def counted(flow: Flow, value: Value) -> str:
    """Gives the cell of a value that Python requires to be an int, such as an index."""
    value = flow.narrowed(flow.plain(flow.present(value)), to_word=False)
    if value.kind not in WHOLES:
        raise Unsupported(f"has {value.kind} where a whole number is needed", Remedy.WHOLE, value.kind)
    return value.cell


def calculate(flow: Flow, left: Value, sign: str, right: Value) -> Value:
    left, right = number(flow, left), number(flow, right)
    if sign in BITWISE:
        cell = flow.get(f"{BITWISE[sign]} i64 {counted(flow, left)}, {counted(flow, right)}")
        return whole(cell) if WHOLE in (left.kind, right.kind) else Value(join(left.kind, right.kind), (cell,))
    if sign in ("<<", ">>"):
        return whole(_shifted(flow, counted(flow, left), sign, counted(flow, right)))
    is_fraction = sign == "/" or (sign == "**" and right.kind in WHOLES and right.cell.startswith("-"))
    if left.kind in WHOLES and right.kind in WHOLES and not is_fraction:
        if sign == "**":
            return whole(_power(flow, left.cell, right.cell))
        return whole((checked if sign in CHECKED else _divided)(flow, left.cell, sign, right.cell))
    real = _real(flow, flow.real(left), sign, flow.real(right))
    if is_fraction or FLOAT in (left.kind, right.kind):
        return flow.from_real(FLOAT, real)
    _keep_below(flow, real, EXACT)  # Python may have two ints here, whose result a float must hold exactly
    return flow.from_real(NUMBER, real)


def checked(flow: Flow, left: str, sign: str, right: str) -> str:
    pair = flow.get(f"call {{i64, i1}} @llvm.{CHECKED[sign]}.with.overflow.i64(i64 {left}, i64 {right})")
    flow.hand_back_if(flow.get(f"extractvalue {{i64, i1}} {pair}, 1"), TOO_LARGE)
    return flow.get(f"extractvalue {{i64, i1}} {pair}, 0")


def negative(flow: Flow, value: Value) -> Value:
    if number(flow, value).kind in WHOLES:
        return whole(checked(flow, "0", "-", value.cell))
    return flow.from_real(value.kind, flow.get(f"fneg double {flow.real(value)}"))


def absolute(flow: Flow, value: Value) -> Value:
    if value.kind in WHOLES:
        return whole(flow.pick(flow.holds(value.cell, "slt", 0), negative(flow, value).cell, value.cell))
    return flow.from_real(value.kind, builtin(flow, "fabs", flow.real(value)))


def to_whole(flow: Flow, value: Value, rounding: str) -> Value:
    if value.kind in WHOLES:
        return whole(value.cell)
    real = builtin(flow, rounding, flow.real(value))
    _keep_below(flow, real, 2**63)
    return whole(flow.get(f"fptosi double {real} to i64"))


def quotient(flow: Flow, left: Value, right: Value, rounding: str) -> Value:
    """Emits `to_whole(left / right)`. Whole numbers that a float can hold give the same answer without one."""
    left, right = number(flow, left), number(flow, right)
    if left.kind not in WHOLES or right.kind not in WHOLES or rounding not in ("floor", "ceil", "trunc"):
        return to_whole(flow, calculate(flow, left, "/", right), rounding)
    less = flow.get(f"sub i64 {right.cell}, 1")

    def if_small() -> Value:
        cells = flow.get(f"add i64 {left.cell}, {less if rounding == 'ceil' else 0}"), right.cell
        top, bottom = (flow.get(f"trunc i64 {cell} to i32") for cell in cells)
        return whole(flow.get(f"zext i32 {flow.get(f'udiv i32 {top}, {bottom}')} to i64"))

    def if_large() -> Value:
        flow.real(left), flow.real(right)  # for their guards
        if rounding == "trunc":
            flow.hand_back_if(flow.holds(right.cell, "eq", 0))
            return whole(flow.get(f"sdiv i64 {left.cell}, {right.cell}"))
        sign = 1 if rounding == "floor" else -1
        floor = _divided(flow, flow.get(f"mul i64 {left.cell}, {sign}"), "//", right.cell)
        return whole(flow.get(f"mul i64 {floor}, {sign}"))

    is_large = flow.holds(flow.get(f"or i64 {left.cell}, {less}"), "uge", 2**31)  # or negative
    return flow.when(is_large, if_large, if_small, is_rare=True)


def to_places(flow: Flow, value: Value, places: int) -> Value:
    """Emits `round(value, places)`, which goes by the float's exact value and not by scaling it."""
    if value.kind in WHOLES:
        return whole(value.cell)
    real, scale = flow.real(value), double(10.0**places)
    scaled = flow.get(f"fmul double {real}, {scale}")
    _keep_below(flow, scaled, EXACT // 4)
    lost = from_c(flow, "fma", real, scale, flow.get(f"fneg double {scaled}"))
    nearest, below = builtin(flow, "rint", scaled), builtin(flow, "floor", scaled)
    is_half = flow.get(f"fcmp oeq double {flow.get(f'fadd double {below}, 0.5')}, {scaled}")
    leaning = flow.pick(flow.get(f"fcmp olt double {lost}, 0.0"), below, nearest, "double")
    leaning = flow.pick(flow.get(f"fcmp ogt double {lost}, 0.0"), builtin(flow, "ceil", scaled), leaning, "double")
    return flow.from_real(value.kind, _real(flow, flow.pick(is_half, leaning, nearest, "double"), "/", scale))


def lost_in_adding(flow: Flow, total: Value, item: Value) -> Value:
    """Gives the rounding error of `total + item`, which `sum` adds back at the end from Python 3.12."""
    left, right = flow.real(total), flow.real(item)
    is_larger = flow.get(f"fcmp oge double {builtin(flow, 'fabs', left)}, {builtin(flow, 'fabs', right)}")
    large, small = flow.pick(is_larger, left, right, "double"), flow.pick(is_larger, right, left, "double")
    lost = finite(flow, _real(flow, _real(flow, large, "-", _real(flow, left, "+", right)), "+", small))
    for value, real in ((total, left), (item, right)):
        if value.kind != FLOAT:  # versions differ on what they keep when an int meets a float
            may_be_int = flow.get(f"fcmp oeq double {builtin(flow, 'floor', real)}, {real}")
            is_in_doubt = flow.get(f"and i1 {may_be_int}, {flow.get(f'fcmp one double {lost}, 0.0')}")
            flow.hand_back_if(is_in_doubt, "adds up whole numbers and fractions together")
    return flow.from_real(FLOAT, lost)


def builtin(flow: Flow, name: str, real: str) -> str:
    return flow.get(f"call double @llvm.{name}.f64(double {real})")


def from_c(flow: Flow, name: str, *reals: str) -> str:
    """Calls a C maths function. An infinity or NaN going in or out hands the fight back, as Python may raise."""
    return finite(flow, flow.get(f"call double @{name}({', '.join(f'double {finite(flow, x)}' for x in reals)})"))


def finite(flow: Flow, real: str) -> str:
    _keep_below(flow, real, math.inf)
    return real


def draw_at(flow: Flow, key: Value, position: Value) -> Value:
    """Emits `stream.draw_at`, whose masking the machine's 64-bit overflow does for free."""
    step = flow.get(f"mul i64 {counted(flow, position)}, {stream.STEP}")
    cell = flow.get(f"add i64 {counted(flow, key)}, {step}")
    for shift, stir in zip((30, 27, 31), (*stream.STIR, 1), strict=True):
        mixed = flow.get(f"xor i64 {cell}, {flow.get(f'lshr i64 {cell}, {shift}')}")
        cell = flow.get(f"mul i64 {mixed}, {stir}")
    return whole(flow.get(f"lshr i64 {cell}, 2"))


def _keep_below(flow: Flow, real: str, limit: float) -> None:
    flow.hand_back_if(flow.get(f"fcmp uge double {builtin(flow, 'fabs', real)}, {double(limit)}"), TOO_LARGE)


def _divided(flow: Flow, left: str, sign: str, right: str) -> str:
    flow.hand_back_if(flow.holds(right, "eq", 0))
    flow.hand_back_if(flow.holds(left, "eq", -(2**63)), TOO_LARGE)
    rest = flow.get(f"srem i64 {left}, {right}")
    is_opposed = flow.holds(flow.get(f"xor i64 {rest}, {right}"), "slt", 0)
    is_over = flow.get(f"and i1 {is_opposed}, {flow.holds(rest, 'ne', 0)}")
    if sign == "%":
        return flow.get(f"add i64 {rest}, {flow.pick(is_over, right, '0')}")
    return flow.get(f"sub i64 {flow.get(f'sdiv i64 {left}, {right}')}, {flow.flag(is_over).cell}")


def _shifted(flow: Flow, left: str, sign: str, right: str) -> str:
    flow.hand_back_if(flow.holds(right, "ugt", 63), "shifts by more than 63 places")
    if sign == ">>":
        return flow.get(f"ashr i64 {left}, {right}")
    cell = flow.get(f"shl i64 {left}, {right}")
    flow.hand_back_if(flow.holds(flow.get(f"ashr i64 {cell}, {right}"), "ne", left), TOO_LARGE)
    return cell


def _power(flow: Flow, base: str, exponent: str) -> str:
    flow.hand_back_if(flow.holds(exponent, "ugt", 1_000), "raises a whole number to a negative or very high power")
    done: list[Path] = []

    def lap() -> None:
        so_far, left = flow.variables["power so far"], flow.variables["power left"].cell
        flow.leave_if(flow.holds(left, "eq", 0), done, so_far)
        flow.variables["power so far"] = whole(checked(flow, so_far.cell, "*", base))
        flow.variables["power left"] = whole(flow.get(f"sub i64 {left}, 1"))

    flow.variables |= {"power so far": whole(1), "power left": whole(exponent)}
    flow.repeat("power", lap)
    return flow.meet(done).cell


def _real(flow: Flow, left: str, sign: str, right: str) -> str:
    if sign == "**":
        return from_c(flow, "pow", left, right)
    if sign in ("/", "//", "%"):
        flow.hand_back_if(flow.get(f"fcmp oeq double {right}, 0.0"))
    if sign in REAL:
        return flow.get(f"{REAL[sign]} double {left}, {right}")
    rest = from_c(flow, "fmod", left, right)
    signs = [flow.get(f"fcmp olt double {each}, 0.0") for each in (rest, right)]
    is_opposed = flow.get(f"xor i1 {signs[0]}, {signs[1]}")
    is_over = flow.get(f"and i1 {is_opposed}, {flow.get(f'fcmp one double {rest}, 0.0')}")
    if sign == "%":
        return flow.pick(is_over, _real(flow, rest, "+", right), rest, "double")
    times = _real(flow, _real(flow, left, "-", rest), "/", right)
    times = flow.pick(is_over, _real(flow, times, "-", "1.0"), times, "double")
    below = builtin(flow, "floor", times)
    is_nearer_above = flow.get(f"fcmp ogt double {_real(flow, times, '-', below)}, 0.5")
    return flow.pick(is_nearer_above, _real(flow, below, "+", "1.0"), below, "double")
