"""CSS's arithmetic: `calc()`, `min()`, `max()` and `clamp()`."""

import re
from collections.abc import Callable
from statistics import median
from typing import Any

_CALL = re.compile(r"(calc|min|max|clamp)\(", re.I)
_FUNCTIONS: dict[str, Callable[[list[float]], float]] = {"calc": sum, "min": min, "max": max, "clamp": median}


def is_calculation(text: str) -> bool:
    return bool(_CALL.match(text))


def calculate(text: str, measure: Callable[[str], float]) -> float:
    """`measure` turns one quantity, such as "2mm", into a number. Raise ValueError if the sum makes no sense."""
    import tinycss2

    try:
        return _evaluate(tinycss2.parse_one_component_value(text), measure)
    except (ArithmeticError, RecursionError) as error:
        raise ValueError(text) from error


def _evaluate(token: Any, measure: Callable[[str], float]) -> float:
    if token.type in ("number", "dimension", "percentage"):
        return measure(token.serialize())
    if token.type == "() block":
        return sum(_evaluate_arguments(token.content, measure))
    if token.type == "function" and token.lower_name in _FUNCTIONS:
        return _FUNCTIONS[token.lower_name](_evaluate_arguments(token.arguments, measure))
    raise ValueError(f"{token.type} is not a quantity")


def _evaluate_arguments(tokens: list[Any], measure: Callable[[str], float]) -> list[float]:
    arguments: list[list[float]] = [[]]  # each is a list of terms to add up
    operator = "+"
    for token in tokens:
        terms = arguments[-1]
        if token == ",":
            arguments.append([])
            operator = "+"
        elif token.type == "literal":
            operator = token.value
        elif token.type != "whitespace":
            value = _evaluate(token, measure)
            if operator in ("+", "-"):
                terms.append(value if operator == "+" else -value)
            elif terms and operator in ("*", "/"):
                terms[-1] *= value if operator == "*" else 1 / value
            else:
                raise ValueError(f"{operator} is out of place")
    return [sum(terms) for terms in arguments]
