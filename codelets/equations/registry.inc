// A line for each folder here. The first is the default, and what a machine's rates are those of.
STARQUAKE_EQUATION(elastic)
STARQUAKE_EQUATION(acoustic)
STARQUAKE_EQUATION(heat)
