//! Settings from flags, a made-up environment and a real file.
