"""A case takes the `Bench` and yields figures. The first line of its docstring is its help."""
