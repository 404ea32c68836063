"""Grouped bars, by Matplotlib."""

from pathlib import Path

from matplotlib import pyplot

# By group and then by series. None stands for a setting without a result.
Groups = dict[str, dict[str, float | None]]


def save_bar_chart(path: Path, title: str, groups: Groups) -> None:
    pyplot.style.use(["seaborn-v0_8-colorblind", {"svg.fonttype": "none"}])
    rows = [(group, name) for group, bars in groups.items() for name in [*bars, None]]
    figure, axes = pyplot.subplots(figsize=(9, 1.2 + 0.18 * len(rows)), layout="constrained")
    for series in dict.fromkeys(name for _, name in rows if name):
        values = {
            y: groups[group][series] for y, (group, name) in enumerate(rows) if name == series
        }
        bars = axes.barh(list(values), [value or 0 for value in values.values()], label=series)
        axes.bar_label(bars, [f" {v:.3g}" if v else " no result" for v in values.values()])
    middles = [rows.index((group, None)) - (len(groups[group]) + 1) / 2 for group in groups]
    axes.set(yticks=middles, yticklabels=groups, ylim=(len(rows) - 1, -1), xmargin=0.1)
    axes.legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=4, frameon=False)
    figure.suptitle(title)
    figure.savefig(path)
