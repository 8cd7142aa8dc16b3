//! Masks credentials before a note reaches the disk or the network.
