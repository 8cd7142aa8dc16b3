//! The `mcp` layer.
