#!/usr/bin/env python3
"""Times one process and then several ranks on this machine, back to back, and gives each rank's
peak memory beside the process's. All must have one checksum."""

from program import Problem, parser_for, report_of, spread


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("problems", nargs="+", metavar="GRID:STEPS[:FLAGS]")
    parser.add_argument("--launcher", default="mpirun -n 4", help="what starts the ranks")
    parser.add_argument("--turns", type=int, default=3)
    args = parser.parse_args()
    for text in args.problems:
        problem = Problem(args.program, text)
        command = [*args.launcher.split(), *problem.command]
        pairs = [(problem.run(), problem.check(report_of(command))) for _ in range(args.turns)]
        alone, ranks = ([pair[n]["updates_per_second"] for pair in pairs] for n in (0, 1))
        ratios = [b / a for a, b in zip(alone, ranks, strict=True)]
        whole, part = (report["peak_memory_bytes"]["host"] for report in pairs[-1])
        print(
            f"{text}: {spread(alone, 1e9)} billion updates/s alone, {spread(ranks, 1e9)} on "
            f"{pairs[-1][1]['ranks']} ranks, or {spread(ratios, 0.01)}%; the fullest rank takes "
            f"{part / 1e9:.2f} of {whole / 1e9:.2f} GB, or {part / whole:.1%}",
            flush=True,
        )


if __name__ == "__main__":
    main()
