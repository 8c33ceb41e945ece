"""Rebuilds src/ludometry/zeta/coefficients.py: `python -m tools.zeta_coefficients`."""

from collections.abc import Callable, Sequence
from pathlib import Path

import mpmath
from mpmath import mpf, pi

TARGET = Path(__file__).parent.parent / "src/ludometry/zeta/coefficients.py"
PSI_DEGREE = 90

# Each Riemann-Siegel correction as terms (derivative of Ψ, numerator, denominator, power of 1/π).
CORRECTIONS = [
    [(0, 1, 1, 0)],
    [(3, -1, 96, 2)],
    [(2, 1, 64, 2), (6, 1, 18432, 4)],
    [(1, -1, 64, 2), (5, -1, 3840, 4), (9, -1, 5308416, 6)],
    [(0, 1, 128, 2), (4, 19, 24576, 4), (8, 11, 5898240, 6), (12, 1, 2038431744, 8)],
]


def psi_series() -> list[mpf]:
    """Ψ(p) = cos 2π(p² - p - 1/16) / cos 2πp in powers of z = 2p - 1, by dividing the two series."""
    top, bottom = [mpf(0)] * PSI_DEGREE, [mpf(0)] * PSI_DEGREE
    for k in range(PSI_DEGREE // 2):
        top[2 * k] = (pi / 2) ** k / mpmath.factorial(k) * mpmath.cos(k * pi / 2 - 5 * pi / 8)
        bottom[2 * k] = -((-(pi**2)) ** k) / mpmath.factorial(2 * k)
    series: list[mpf] = []
    for n in range(PSI_DEGREE):
        series.append((top[n] - mpmath.fdot(series, bottom[n:0:-1])) / bottom[0])
    return series


def correction(order: int, psi: Sequence[mpf]) -> Callable[[mpf], mpf]:
    """A correction as a function of z², after dividing an odd one by z."""
    series = [
        sum(
            psi[n + d] * mpmath.ff(n + d, d) * 2**d * numerator / denominator / pi**power
            for d, numerator, denominator, power in CORRECTIONS[order]
        )
        for n in range(order % 2, PSI_DEGREE - 12, 2)
    ]
    return lambda square: sum(c * square**k for k, c in enumerate(series))


def fitted(function: Callable[[mpf], mpf], end: float, terms: int) -> list[mpf]:
    """The polynomial through a function's values at the Chebyshev nodes of [0, end], highest power first."""
    nodes = [end * (1 + mpmath.cospi(mpf(2 * k + 1) / (2 * terms))) / 2 for k in range(terms)]
    powers = mpmath.matrix([[node**k for k in reversed(range(terms))] for node in nodes])
    return list(mpmath.lu_solve(powers, [function(node) for node in nodes]))


def table(name: str, numbers: Sequence[mpf], meaning: str) -> str:
    cells = [f"{float(number)!r}," for number in numbers]
    rows = "".join(f"    {' '.join(cells[at : at + 4])}\n" for at in range(0, len(cells), 4))
    return f'\n{name} = (\n{rows})\n"""{meaning}"""\n'


@mpmath.workdps(80)
def source() -> str:
    psi = psi_series()
    sine = fitted(lambda square: mpmath.sinpi(2 * mpmath.sqrt(square)) / mpmath.sqrt(square), 0.252**2, 8)
    bernoulli = [(mpmath.bernoulli(2 * k), 2 * k) for k in range(1, 31)]
    return "".join(
        [
            '"""Written by tools/zeta_coefficients.py. Polynomials have their highest power first."""\n',
            "\n# fmt: off\n",
            f"TURNS_PER_RADIAN = {int(2**128 / (2 * pi)):#x}\n",
            '"""1/2π, with 128 bits after the point."""\n',
            table("SINE", sine, "sin(2πx)/x in powers of x², for |x| up to a little over 1/4."),
            table("BERNOULLI", [b / mpmath.factorial(n) for b, n in bernoulli], "B(n)/n! for n = 2, 4, ..."),
            table("STIRLING", [b / (n * (n - 1)) for b, n in bernoulli[:8]], "B(n)/n(n-1) for n = 2, 4, ..."),
            *(
                table(
                    f"C{order}",
                    fitted(correction(order, psi), 1, 12 - order // 2),
                    f"The Riemann-Siegel correction C{order}{'/z' * (order % 2)} in powers of z².",
                )
                for order in range(len(CORRECTIONS))
            ),
        ]
    )


if __name__ == "__main__":
    TARGET.write_text(source(), encoding="utf-8")
