//! Files and folders that only their owner can read.

use std::fs::{DirBuilder, File};
use std::io;
use std::path::Path;

/// Makes the folder that `path` lies in, and gives it.
pub fn folder_for(path: &Path) -> io::Result<&Path> {
    let (folder, mut builder) = (path.parent().unwrap_or(path), DirBuilder::new());
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder).map(|()| folder)
}

/// For reading and writing. It is created if need be, and keeps what it holds.
pub fn open(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.read(true).write(true);
    options.create(true).truncate(false).open(path)
}
