//! Accepts clients, and stands between them and the node's loop.

use std::collections::HashMap;
use std::path::Path;
use std::time::Duration;

use cgf_sim::{Event, Reply};
use tokio::io::BufReader;
use tokio::net::{UnixListener, UnixStream};
use tokio::sync::{mpsc, watch};
use tokio::task::JoinSet;

use super::client::{Client, Inquiry};
use super::history::History;
use super::socket::SocketFile;

const CLIENTS_MAX: usize = 256;
/// How long clients get to read their last replies and events when the node ends.
const FAREWELL: Duration = Duration::from_secs(1);

pub struct Server {
    file: SocketFile,
    listener: UnixListener,
    /// Where each client's replies go, by its ticket.
    clients: HashMap<u64, mpsc::Sender<Reply>>,
    tickets: u64,
    tasks: JoinSet<()>,
    inquiries: (mpsc::Sender<Inquiry>, mpsc::Receiver<Inquiry>),
    history: watch::Sender<History>,
}

impl Server {
    /// Must be called inside a runtime.
    pub fn open(path: &Path) -> anyhow::Result<Self> {
        let (file, listener) = SocketFile::bind(path)?;
        Ok(Self {
            file,
            listener: UnixListener::from_std(listener)?,
            clients: HashMap::new(),
            tickets: 0,
            tasks: JoinSet::new(),
            inquiries: mpsc::channel(CLIENTS_MAX),
            history: watch::Sender::default(),
        })
    }

    /// Waits for a client's next request. The wait can be cancelled.
    pub async fn next(&mut self) -> Inquiry {
        loop {
            tokio::select! {
                accepted = self.listener.accept() => match accepted {
                    Ok((stream, _)) => self.admit(stream),
                    Err(error) => {
                        // With no file descriptors left, trying again at once would only spin.
                        tracing::debug!("cannot accept a console client: {error}");
                        tokio::time::sleep(Duration::from_millis(100)).await;
                    }
                },
                Some(inquiry) = self.inquiries.1.recv() => {
                    if let Inquiry::Hangup { ticket } = inquiry {
                        self.clients.remove(&ticket);
                    }
                    return inquiry;
                }
                Some(_) = self.tasks.join_next() => {}
            }
        }
    }

    fn admit(&mut self, stream: UnixStream) {
        if self.clients.len() >= CLIENTS_MAX {
            tracing::warn!("a console client was turned away: there are {CLIENTS_MAX} already");
            let refusal = format!("error: the node has {CLIENTS_MAX} console clients already\n");
            let _ = socket2::SockRef::from(&stream).send(refusal.as_bytes());
            return;
        }
        self.tickets += 1;
        let (sender, replies) = mpsc::channel(1);
        self.clients.insert(self.tickets, sender);
        let client = Client {
            stream: BufReader::new(stream),
            ticket: self.tickets,
            json: false,
            inquiries: self.inquiries.0.clone(),
            replies,
            history: self.history.subscribe(),
        };
        self.tasks.spawn(client.serve());
    }

    /// Hands a reply to its client, if the client is still connected.
    pub fn reply(&mut self, reply: Reply) {
        if let Some(client) = self.clients.get(&reply.ticket) {
            let _ = client.try_send(reply);
        }
    }

    pub fn history(&self) -> watch::Receiver<History> {
        self.history.subscribe()
    }

    pub fn announce(&mut self, event: Event) {
        self.history.send_modify(|history| history.push(event));
    }

    /// Removes the socket, and lets the clients finish.
    pub async fn close(mut self) {
        drop((
            self.file,
            self.listener,
            self.clients,
            self.inquiries,
            self.history,
        ));
        let finished = async { while self.tasks.join_next().await.is_some() {} };
        let _ = tokio::time::timeout(FAREWELL, finished).await;
    }
}
