//! Telling a service manager that the node is ready, alive or ending, as sd_notify(3) describes.
//!
//! The crate `sd-notify` cannot reach an abstract socket (`@name`), and blocks when the manager's
//! queue is full, so the three messages are sent here.

use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::{SocketAddr, UnixDatagram};
use std::time::{Duration, Instant};

pub struct ServiceManager {
    /// Nothing if no manager asked to be told.
    socket: Option<UnixDatagram>,
    /// How often the manager must be told that the loop is turning, and when it was last told.
    watchdog: Option<(Duration, Instant)>,
}

impl ServiceManager {
    /// The manager that started the program, if any.
    pub fn find() -> Self {
        let connect = |name: std::ffi::OsString| {
            let address = match name.as_encoded_bytes() {
                [b'@', name @ ..] => SocketAddr::from_abstract_name(name)?,
                _ => SocketAddr::from_pathname(name)?,
            };
            let socket = UnixDatagram::unbound()?;
            socket.connect_addr(&address)?;
            socket.set_nonblocking(true).map(|()| socket)
        };
        let socket = std::env::var_os("NOTIFY_SOCKET").map(connect).transpose();
        let socket = socket.unwrap_or_else(|error| {
            tracing::warn!("cannot reach the service manager at $NOTIFY_SOCKET: {error}");
            None
        });
        let number = |name| std::env::var(name).ok()?.parse::<u64>().ok();
        let ours = number("WATCHDOG_PID").is_none_or(|pid| pid == u64::from(std::process::id()));
        let limit_us = number("WATCHDOG_USEC").filter(|_| ours);
        Self {
            socket,
            watchdog: limit_us.map(|limit| (Duration::from_micros(limit / 4), Instant::now())),
        }
    }

    pub fn ready(&self, status: impl std::fmt::Display) {
        self.tell(&format!("READY=1\nSTATUS={status}"));
    }

    /// Call this at every turn of the loop, so that the manager notices a loop that hangs.
    pub fn alive(&mut self) {
        if let Some((period, told)) = &mut self.watchdog
            && told.elapsed() >= *period
        {
            *told = Instant::now();
            self.tell("WATCHDOG=1");
        }
    }

    pub fn stopping(&self) {
        self.tell("STOPPING=1");
    }

    fn tell(&self, news: &str) {
        if let Some(Err(error)) = self.socket.as_ref().map(|it| it.send(news.as_bytes())) {
            tracing::debug!("cannot tell the service manager: {error}");
        }
    }
}
