//! The socket's file: where it goes, who may open it, and what to do if one is already there.

use std::fs::{self, DirBuilder, Permissions};
use std::io;
use std::os::unix::fs::{DirBuilderExt, FileTypeExt, MetadataExt, PermissionsExt};
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use socket2::{Domain, SockAddr, Socket, Type};

/// The folder for this user's sockets. Under /tmp anyone could have made it, so it is checked.
fn folder() -> anyhow::Result<PathBuf> {
    let user = rustix::process::geteuid().as_raw();
    let runtime = std::env::var_os("XDG_RUNTIME_DIR").map(PathBuf::from);
    let folder = match runtime.filter(|runtime| runtime.is_dir()) {
        Some(runtime) => runtime.join("cgf-node"),
        None => PathBuf::from(format!("/tmp/cgf-node-{user}")),
    };
    let made = DirBuilder::new()
        .recursive(true)
        .mode(0o700)
        .create(&folder);
    let found = made.and_then(|()| fs::symlink_metadata(&folder));
    let found = found.with_context(|| {
        format!(
            "cannot make {}; name a socket with --socket",
            folder.display()
        )
    })?;
    ensure!(
        found.is_dir() && found.uid() == user && found.mode() & 0o022 == 0,
        "{} is not a folder that only you can write to; name a socket with --socket",
        folder.display()
    );
    Ok(folder)
}

pub fn default_socket(site: u16, application: u16) -> anyhow::Result<PathBuf> {
    Ok(folder()?.join(format!("{site}-{application}.sock")))
}

/// The default sockets that a node is listening on.
pub fn live_sockets() -> anyhow::Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder()?)?.flatten().map(|entry| entry.path());
    let mut live: Vec<_> = entries
        .filter(|path| UnixStream::connect(path).is_ok())
        .collect();
    live.sort();
    Ok(live)
}

/// A socket's file, which is removed when this is dropped.
pub(super) struct SocketFile {
    path: PathBuf,
    /// Tells our file from another file that has since taken its name.
    inode: u64,
}

impl SocketFile {
    pub(super) fn bind(path: &Path) -> anyhow::Result<(Self, UnixListener)> {
        clear_stale(path)?;
        let bind = || -> io::Result<_> {
            let socket = Socket::new(Domain::UNIX, Type::STREAM, None)?;
            socket.bind(&SockAddr::unix(path)?)?;
            let file = Self {
                path: path.to_owned(),
                inode: fs::metadata(path)?.ino(),
            };
            // Nobody can connect before `listen`, so there is no moment with wider access.
            fs::set_permissions(path, Permissions::from_mode(0o600))?;
            socket.listen(128)?;
            socket.set_nonblocking(true)?;
            Ok((file, socket.into()))
        };
        bind().with_context(|| format!("cannot open the control socket {}", path.display()))
    }
}

impl Drop for SocketFile {
    fn drop(&mut self) {
        if fs::metadata(&self.path).is_ok_and(|found| found.ino() == self.inode) {
            let _ = fs::remove_file(&self.path);
        }
    }
}

/// Removes a socket that a node left behind when it was killed.
fn clear_stale(path: &Path) -> anyhow::Result<()> {
    let Ok(found) = fs::symlink_metadata(path) else {
        return Ok(());
    };
    let shown = path.display();
    ensure!(
        found.file_type().is_socket(),
        "{shown} exists and is not a socket; name another with --socket"
    );
    match UnixStream::connect(path) {
        Ok(_) => bail!(
            "the control socket {shown} is in use by another node; give this one its own network.application, or --socket"
        ),
        Err(error) if error.kind() == io::ErrorKind::ConnectionRefused => {
            tracing::warn!("replacing the stale control socket {shown}");
            fs::remove_file(path).with_context(|| format!("cannot remove {shown}"))
        }
        Err(error) => Err(error).with_context(|| format!("cannot use the control socket {shown}")),
    }
}
