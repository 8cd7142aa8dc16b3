"""The benchmarks behind `tests/lab/bench`. Each drives the real binary through MCP or the command line."""
