//! The thread that serves the page.

use std::io::ErrorKind;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, TcpListener};
use std::thread::JoinHandle;
use std::time::Duration;

use anyhow::Context;
use axum::Router;
use tokio::sync::watch;

use super::guard::Guard;
use super::listener::Listener;
use crate::config::{Listen, ViewSettings};
use crate::system::block_on;

const USUAL_PORT: u16 = 8080;
/// How long the last answers get to leave when the node ends.
const FAREWELL: Duration = Duration::from_millis(500);

pub struct Server {
    /// What to open in a browser, with the token.
    pub address: String,
    /// Its scheme, host and port.
    pub origin: String,
    stop: watch::Sender<()>,
    thread: JoinHandle<anyhow::Result<()>>,
}

impl Server {
    pub fn start(
        settings: &ViewSettings,
        router: impl FnOnce(Guard) -> Router,
    ) -> anyhow::Result<Self> {
        let socket = bind(settings.listen)?;
        let mut local = socket.local_addr()?;
        let guard = Guard::new(local.ip(), &settings.hosts)?;
        if !local.ip().is_loopback() {
            tracing::warn!(
                "the plan view listens on {local} with no encryption: whoever can read the \
                 network can take its token and command the node"
            );
        }
        match local.ip() {
            IpAddr::V4(Ipv4Addr::UNSPECIFIED) => local.set_ip(Ipv4Addr::LOCALHOST.into()),
            IpAddr::V6(Ipv6Addr::UNSPECIFIED) => local.set_ip(Ipv6Addr::LOCALHOST.into()),
            _ => {}
        }
        let origin = format!("http://{local}");
        let address = origin.clone() + &guard.under("");
        let router = router(guard);
        let (stop, stopped) = watch::channel(());
        let serve = async move {
            socket.set_nonblocking(true)?;
            let listener = Listener::new(tokio::net::TcpListener::from_std(socket)?);
            let after = |wait| {
                let mut stopped = stopped.clone();
                async move {
                    let _ = stopped.changed().await;
                    tokio::time::sleep(wait).await;
                }
            };
            let serving = axum::serve(listener, router);
            tokio::select! {
                served = serving.with_graceful_shutdown(after(Duration::ZERO)) => Ok(served?),
                () = after(FAREWELL) => Ok(()),
            }
        };
        let thread = std::thread::Builder::new().name("view".into());
        let thread = thread.spawn(move || block_on(serve))?;
        Ok(Self {
            address,
            origin,
            stop,
            thread,
        })
    }

    pub fn stop(self) {
        drop(self.stop);
        if let Ok(Err(error)) = self.thread.join() {
            tracing::warn!("the plan view had failed: {error:#}");
        }
    }
}

fn bind(listen: Listen) -> anyhow::Result<TcpListener> {
    let address = match listen {
        Listen::At(address) => address,
        _ => SocketAddr::from((Ipv4Addr::LOCALHOST, USUAL_PORT)),
    };
    let bound = TcpListener::bind(address).or_else(|error| match (listen, error.kind()) {
        (Listen::Anywhere, ErrorKind::AddrInUse) => TcpListener::bind((address.ip(), 0)),
        _ => Err(error),
    });
    bound.with_context(|| format!("view.listen: cannot listen on {address}"))
}
