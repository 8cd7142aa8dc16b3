"""The benchmarks behind `tests/lab/benchmarks/run`. Each drives the real binary through MCP or the command line."""
