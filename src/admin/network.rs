//! Whether a folder is on a network file system, where SQLite's locks and shared memory do not
//! hold between machines.

use std::fs;
use std::path::{Component, Path, Prefix};

const NETWORK_KINDS: [&str; 14] = [
    "9p",
    "afs",
    "ceph",
    "cifs",
    "davfs",
    "fuse.glusterfs",
    "fuse.rclone",
    "fuse.s3fs",
    "fuse.sshfs",
    "lustre",
    "nfs",
    "nfs4",
    "smb3",
    "smbfs",
];

/// Its kind, as far as the system tells: Linux by its table of mounts, Windows by the path.
pub fn network_kind(path: &Path) -> Option<String> {
    let path = path.ancestors().find_map(|path| path.canonicalize().ok())?;
    if let Some(Component::Prefix(prefix)) = path.components().next() {
        return matches!(prefix.kind(), Prefix::VerbatimUNC(..)).then(|| "smb".to_owned());
    }
    let mounts = fs::read("/proc/self/mounts").ok()?;
    among_mounts(&String::from_utf8_lossy(&mounts), &path).map(str::to_owned)
}

fn among_mounts<'a>(mounts: &'a str, path: &Path) -> Option<&'a str> {
    let holding = mounts.lines().filter_map(|line| {
        let mut fields = line.split(' ').skip(1);
        let (folder, kind) = (fields.next()?.replace("\\040", " "), fields.next()?);
        path.starts_with(&folder).then_some((folder.len(), kind))
    });
    let (_, kind) = holding.max_by_key(|(depth, _)| *depth)?;
    NETWORK_KINDS.contains(&kind).then_some(kind)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_innermost_and_latest_mount_decides() {
        let mounts = "/dev/sda1 / ext4 rw 0 0\nauto /home autofs rw 0 0\nnas:/home /home nfs4 rw 0 0\n\
                      /dev/sdb /home/fast xfs rw 0 0\n//nas/x /mnt/team\\040share cifs rw 0 0\n";
        for (path, kind) in [
            ("/home/me/.local", Some("nfs4")),
            ("/home/fast/me", None),
            ("/homework", None),
            ("/mnt/team share/memory", Some("cifs")),
        ] {
            assert_eq!(among_mounts(mounts, Path::new(path)), kind, "{path}");
        }
    }
}
