#!/usr/bin/env python3
"""Prints the polynomials of the math built-ins. Needs mpmath; the build does not run it.

Usage: fit_polynomials.py float > float_polynomials.h
"""

import argparse
from collections.abc import Callable
from dataclasses import dataclass

from mpmath import mp, mpf  # type: ignore[import-not-found, import-untyped, unused-ignore]

GRID_POINTS = 200
REWEIGHTINGS = 25
FEWEST_TERMS_FOR_TWO_CHAINS = 8

Function = Callable[[mpf], mpf]


@dataclass(frozen=True)
class Fit:
    """A polynomial P that is close to `target` on [low, high].

    `weight` turns an error of P into the relative error of the built-in's result.
    """

    name: str
    meaning: str
    terms: int
    low: float
    high: float
    target: Function
    weight: Function


def series(name: str, meaning: str, terms: int, limit: float, function: Function) -> Fit:
    """Fits function(x) = x + x^3 P(x^2) for an odd function, on |x| <= limit."""
    return Fit(
        name,
        f"{meaning}(x) = x + x^3 P(x^2)",
        terms,
        0,
        limit**2,
        lambda z: (function(mp.sqrt(z)) / mp.sqrt(z) - 1) / z,
        lambda z: z * mp.sqrt(z) / function(mp.sqrt(z)),
    )


def from_one(name: str, meaning: str, terms: int, span: tuple[float, float], function: Function) -> Fit:
    """Fits function(x) = 1 + x P(x), which is exact at zero."""
    return Fit(name, meaning, terms, *span, lambda x: (function(x) - 1) / x, lambda x: x / function(x))


def relative(name: str, meaning: str, terms: int, span: tuple[float, float], function: Function) -> Fit:
    """Fits function(x) = P(x)."""
    return Fit(name, meaning, terms, *span, function, lambda x: 1 / function(x))


def log2_tail(z: mpf) -> mpf:
    s = mp.sqrt(z)
    return 2 * (mp.atanh(s) / s - 1) / z / mp.ln2


def erf_root(x: mpf) -> mpf:
    return 16 * (mp.erfc(x) ** (mpf(-1) / 16) - 1) / x


def erf_root_weight(x: mpf) -> mpf:
    # The floor keeps the polynomial on course where erf has already rounded to 1.
    return x * max(mp.erfc(x) / mp.erf(x), mp.erfc(x) ** 0.75 / 1000) / (1 + x * erf_root(x) / 16)


def erfc_factor(u: mpf) -> mpf:
    v = u + 0.5
    x = 4 * v / (1 - v)
    return (mp.erfc(x) * mp.exp(x * x) * (1 + 2 * x) - 1) / v


def stirling_factor(u: mpf) -> mpf:
    x = 1 / (u + 0.5)
    return mp.gamma(x) * mp.exp(x) / x ** (x - 0.5)


def log_gamma_tail(z: mpf) -> mpf:
    x = 1 / mp.sqrt(z)
    return x * (mp.loggamma(x) - (x - 0.5) * mp.log(x) + x - mp.log(2 * mp.pi) / 2)


def log_gamma_between_zeros(u: mpf) -> mpf:
    x = 2 * (1 + u) / (1 - u)
    return mp.loggamma(x) / ((x - 1) * u)


def fits(single: bool) -> list[Fit]:
    def pick(for_float: int, for_double: int) -> int:
        return for_float if single else for_double

    half_ln2 = 0.3467
    fraction = (-0.2929, 0.4143)
    ratio_squared = 0.02944
    # A large argument's quadrant is rounded, so the reduced angle may be a little over its nominal limit.
    quarter_turn = 1.58 if single else 1.572
    shared = [
        from_one("exp", "e^x = 1 + x P(x)", pick(5, 11), (-half_ln2, half_ln2), mp.exp),
        # One more term than the limit needs, so that pow(3, 3) and its like are exact in float.
        from_one("exp2", "2^x = 1 + x P(x)", pick(6, 11), (-0.5, 0.5), lambda x: 2**x),
        from_one("exp10", "10^x = 1 + x P(x)", pick(6, 11), (-0.1506, 0.1506), lambda x: 10**x),
        Fit(
            "expm1",
            "e^x - 1 = x + x^2 P(x)",
            pick(5, 10),
            -half_ln2,
            half_ln2,
            lambda x: (mp.expm1(x) - x) / x**2,
            lambda x: x**2 / mp.expm1(x),
        ),
        series("sinh", "sinh", pick(2, 5), half_ln2, mp.sinh),
        from_one("cosh", "cosh(x) = 1 + x^2 P(x^2)", pick(3, 5), (0, half_ln2**2), lambda z: mp.cosh(mp.sqrt(z))),
        Fit("log2", "2 atanh(s) / ln 2 = 2 s / ln 2 + s^3 P(s^2)", pick(3, 8), 0, ratio_squared, log2_tail, abs),
        relative("cbrt", "cbrt(1 + x) = P(x), as a first guess", pick(3, 6), fraction, lambda x: mp.cbrt(1 + x)),
        series("sinToQuarterTurn", "sin", pick(4, 8), quarter_turn, mp.sin),
        series("sin", "sin", pick(3, 6), 0.795, mp.sin),
        from_one("cos", "cos(x) = 1 + x^2 P(x^2)", pick(4, 7), (0, 0.795**2), lambda z: mp.cos(mp.sqrt(z))),
        series("asin", "asin", pick(5, 12), 0.5, mp.asin),
        series("atan", "atan", pick(8, 19), 1, mp.atan),
        Fit(
            "erf",
            "erfc(x) = (1 + x P(x) / 16)^-16",
            pick(8, 21),
            0,
            4.25 if single else 6.25,
            erf_root,
            erf_root_weight,
        ),
        Fit(
            "erfc",
            "erfc(x) e^(x^2) (1 + 2x) = 1 + v P(v - 1/2), with v = x / (x + 4)",
            pick(9, 21),
            -0.5,
            0.22 if single else 0.375,
            erfc_factor,
            lambda u: u + 0.5,
        ),
        relative("gamma", "gamma(x) = x^(x - 1/2) e^-x P(1/x - 1/2)", pick(7, 20), (-0.496, 0.5), stirling_factor),
        Fit(
            "logGammaLarge",
            "ln gamma(x) = (x - 1/2) ln x - x + ln(2 pi) / 2 + P(1/x^2) / x",
            pick(3, 9),
            0,
            1 / 9,
            log_gamma_tail,
            mp.sqrt,
        ),
        relative(
            "logGammaSmall",
            "ln gamma(x) = (x - 1) u P(u), with u = (x - 2) / (x + 2)",
            pick(8, 18),
            (-1 / 3, 0.2),
            log_gamma_between_zeros,
        ),
    ]
    if not single:
        atanh = "2 atanh(s) = 2s + s^3 P(s^2)"
        return [*shared, Fit("log", atanh, 7, 0, ratio_squared, lambda z: log2_tail(z) * mp.ln2, lambda z: z / 2)]
    return [
        *shared,
        Fit(
            "log",
            "ln(1 + x) = x + x^2 P(x)",
            8,
            *fraction,
            lambda x: (mp.log1p(x) - x) / x**2,
            lambda x: x**2 / mp.log1p(x),
        ),
        from_one("nativeExp2", "2^x = 1 + x P(x)", 4, (0, 1), lambda x: 2**x),
        relative("nativeLog2", "log2(1 + x) = x P(x)", 6, fraction, lambda x: mp.log1p(x) / x / mp.ln2),
        series("nativeSin", "sin", 3, quarter_turn, mp.sin),
    ]


def solve(fit: Fit, bits: int) -> tuple[list[mpf], mpf]:
    """Returns near-minimax coefficients of `bits` bits, lowest power first, and their largest weighted error.

    Lawson's iteration moves the emphasis of a least-squares fit to where the error is largest. The coefficients are
    then rounded one at a time, so that the later ones make up for the rounding of the earlier ones.
    """
    middle, radius = (mpf(fit.high) + fit.low) / 2, (mpf(fit.high) - fit.low) / 2
    grid = [middle + radius * mp.cospi(mpf(2 * i + 1) / (2 * GRID_POINTS)) for i in range(GRID_POINTS)]
    targets = [fit.target(x) for x in grid]
    weights = [abs(fit.weight(x)) for x in grid]
    powers = [[x**k for x in grid] for k in range(2 * fit.terms)]

    def least_squares(emphasis: list[mpf], fixed: list[mpf]) -> list[mpf]:
        moments = [mp.fdot(emphasis, row) for row in powers]
        weighted = [e * t for e, t in zip(emphasis, targets, strict=True)]
        free = range(len(fixed), fit.terms)
        matrix = [[moments[i + j] for j in free] for i in free]
        right = [mp.fdot(weighted, powers[i]) - mp.fdot(fixed, moments[i : i + len(fixed)]) for i in free]
        return [*fixed, *mp.lu_solve(matrix, right)]

    def errors(coefficients: list[mpf]) -> list[mpf]:
        return [w * abs(mp.polyval(coefficients[::-1], x) - t) for x, t, w in zip(grid, targets, weights, strict=True)]

    emphasis = [w * w for w in weights]
    for _ in range(REWEIGHTINGS):
        scaled = [e * error for e, error in zip(emphasis, errors(least_squares(emphasis, [])), strict=True)]
        total = mp.fsum(scaled)
        emphasis = [e / total for e in scaled]
    rounded: list[mpf] = []
    for index in range(fit.terms):
        exact = least_squares(emphasis, rounded)[index]
        with mp.workprec(bits):
            rounded.append(+exact)
    return rounded, max(errors(rounded))


def evaluation(real: str, literals: list[str]) -> list[str]:
    """Returns the statements that evaluate a polynomial at x.

    A long one runs as two chains in x^2, because one chain of dependent operations leaves the CPU half idle. The last
    step is always Horner's, which damps the rounding errors of the others.
    """

    def chain(name: str, variable: str, terms: list[str]) -> list[str]:
        steps = [f"{name} = mad({name}, {variable}, {term})" for term in reversed(terms[:-1])]
        return [f"{real} {name} = {terms[-1]}", *steps]

    lowest, *others = literals
    if len(literals) < FEWEST_TERMS_FOR_TWO_CHAINS:
        return [*chain("p", "x", others), f"return mad(p, x, {lowest})"]
    chains = [*chain("odd", "square", others[0::2]), *chain("even", "square", others[1::2])]
    return [f"const {real} square = x * x", *chains, f"return mad(mad(even, x, odd), x, {lowest})"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("type", choices=["float", "double"])
    name = parser.parse_args().type
    single = name == "float"
    mp.prec = 400
    print("// Written by fit_polynomials.py. Each error is relative to the result of the built-in.")
    print("#pragma once")
    for fit in fits(single):
        coefficients, error = solve(fit, 24 if single else 53)
        literals = [f"{float(c):.8e}f" if single else f"{float(c):.16e}" for c in coefficients]
        print(f"\n// {fit.meaning}; error 2^{float(mp.log(error, 2)):.1f}")
        print(f"HELPER {name} {fit.name}Polynomial({name} x) {{")
        print("\n".join(f"  {statement};" for statement in evaluation(name, literals)) + "\n}")


if __name__ == "__main__":
    main()
