//! Work on a frozen copy of the process.
//!
//! Copying a large exercise for a checkpoint would hold the node up for a second. After `fork`, the
//! system copies only the pages that the node changes, and only as it changes them. No safe crate
//! forks a process that has threads.
#![allow(unsafe_code)]

use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::AsRawFd;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::thread::JoinHandle;

use anyhow::{Context, bail};
use nix::libc;
use nix::sys::prctl::set_pdeathsig;
use nix::sys::signal::{SigSet, Signal};
use nix::sys::wait::{WaitStatus, waitpid};
use nix::unistd::{ForkResult, Pid, fork};

/// Does `work` in a copy of this process, and gives a thread that waits for its result.
///
/// The copy has no other thread and none of the open files. So `work` must not log, and must take no
/// lock that another thread uses.
pub fn in_copy(
    work: impl FnOnce() -> anyhow::Result<String>,
) -> io::Result<JoinHandle<anyhow::Result<String>>> {
    let (reader, writer) = io::pipe()?;
    // SAFETY: the C library makes its allocator usable in the child, and `work` takes no other lock.
    // The child never returns, so it drops nothing that the parent owns.
    match unsafe { fork() }? {
        ForkResult::Child => serve(work, writer),
        ForkResult::Parent { child } => Ok(std::thread::spawn(move || result_of(child, reader))),
    }
}

fn serve(work: impl FnOnce() -> anyhow::Result<String>, mut pipe: PipeWriter) -> ! {
    // Signals are for the parent, which waits for its copies. A copy ends if the parent is killed.
    let _ = (SigSet::all().thread_block(), set_pdeathsig(Signal::SIGKILL));
    let kept = pipe.as_raw_fd() as libc::c_uint;
    for [first, last] in [[3, kept - 1], [kept + 1, libc::c_uint::MAX]] {
        // SAFETY: the owners of these descriptors never run again. A client would not see its
        // connection close while the copy held it.
        unsafe { libc::syscall(libc::SYS_close_range, first, last, 0) };
    }
    // The node comes first. A service manager may forbid this.
    let _ = rustix::process::nice(10);
    let (code, text) = match catch_unwind(AssertUnwindSafe(work)) {
        Ok(Ok(text)) => (0, text),
        Ok(Err(error)) => (1, format!("{error:#}")),
        Err(_) => (2, String::new()),
    };
    let _ = pipe.write_all(text.as_bytes());
    // SAFETY: it only ends the process, and flushes none of the parent's buffers.
    unsafe { libc::_exit(code) }
}

fn result_of(child: Pid, mut pipe: PipeReader) -> anyhow::Result<String> {
    let mut text = String::new();
    let read = pipe.read_to_string(&mut text);
    match waitpid(child, None)? {
        WaitStatus::Exited(_, 0) => read.map(|_| text).context("its result was lost"),
        WaitStatus::Exited(_, 1) => bail!("{text}"),
        WaitStatus::Signaled(_, signal, _) => bail!("the process that wrote it got {signal}"),
        _ => bail!("the process that wrote it broke down"),
    }
}
