//! The daemon's loop, which joins the node to its console clients, its plan view and its files.

use std::time::Duration;

use cgf_sim::{FileFailure, LinkReport, Reply, Request, Status};

use super::control::{Inquiry, Server};
use super::feeds::Feeds;
use super::node::Node;
use super::view::View;
use crate::exercise::{ScenarioSource, resuming};
use crate::storage::checkpoints::Checkpoints;
use crate::storage::journal::JournalFile;
use crate::system::Ending;

/// How often the node looks whether a checkpoint that a client waits for has been written.
const WRITER_PERIOD: Duration = Duration::from_millis(5);

/// The files from which a run can be resumed or repeated.
pub struct Persistence {
    pub checkpoints: Checkpoints,
    pub journal: Option<JournalFile>,
}

impl Persistence {
    fn failures(&self) -> Vec<FileFailure> {
        let journal = self.journal.iter().filter_map(JournalFile::failure);
        journal.chain(self.checkpoints.failure()).collect()
    }
}

/// Everything that a running daemon has open.
pub struct Daemon<'a> {
    pub source: &'a ScenarioSource,
    pub node: Node,
    pub server: Server,
    pub view: View,
    pub feeds: Feeds,
    pub persistence: Persistence,
}

impl Daemon<'_> {
    /// Starts the clock, runs until the node must end, and returns the reason why it must.
    pub async fn event_loop(
        &mut self,
        signals: &mut Ending,
        duration: Option<Duration>,
    ) -> &'static str {
        // Announcing a large crowd takes a while. The clock starts afterwards, or the crowd's first
        // PDUs would be late.
        self.node.announce(Some(&mut self.server));
        self.node.restart_clock();
        self.node.service.ready(&self.node.network);
        let end = duration.unwrap_or(Duration::MAX);
        loop {
            let node = &mut self.node;
            let left = end
                .saturating_sub(node.clock.now())
                .min(self.feeds.idle_for())
                .min(match self.persistence.checkpoints.owes_reply() {
                    true => WRITER_PERIOD,
                    false => Duration::from_secs(3_600),
                });
            let inquiry = tokio::select! {
                () = signals.reached() => return "a signal",
                inquiry = self.server.next() => Some(inquiry),
                inquiry = self.view.next() => inquiry,
                _ = tokio::time::timeout(left, node.wait()) => None,
            };
            node.govern(node.clock.now().min(end));
            node.turn(node.clock.now().min(end));
            node.service.alive();
            match inquiry {
                Some(Inquiry::Command { ticket, line }) => {
                    if LinkReport::is_read_by(&line) {
                        node.report_link();
                    }
                    node.simulation.handle_command(ticket, &line);
                    node.send();
                }
                Some(Inquiry::Hangup { ticket }) => node.simulation.handle_hangup(ticket),
                None => {}
            }
            if self.deliver() {
                return "the shutdown command";
            }
            if self.view.wants_report() {
                self.node.report_link();
            }
            self.view.answer(&self.node.simulation);
            self.feeds.tend(&self.node.simulation);
            self.persistence.checkpoints.tend(&self.node.simulation);
            self.node.persistence_failures = self.persistence.failures();
            if self.node.simulation.link_time() >= end {
                return "the duration is over";
            }
        }
    }

    /// Writes the last checkpoint, deactivates our entities, and closes every socket and file.
    /// Returns the final status, and an error if any file is incomplete.
    pub async fn close(mut self) -> (Status, anyhow::Result<()>) {
        self.node.service.stopping();
        let saved = self.persistence.checkpoints.finish(&self.node.simulation);
        let status = self.deactivate_entities();
        self.view.close().await;
        let journal = self.persistence.journal;
        let journaled = journal.map_or(Ok(()), |journal| journal.finish(&mut self.node.simulation));
        self.server.close().await;
        let recorded = self.node.recordings.finish();
        (status, recorded.and(saved).and(journaled))
    }

    /// Passes events and replies on, and says whether a reply asked for the node to end.
    fn deliver(&mut self) -> bool {
        let Self {
            source,
            node,
            server,
            view,
            persistence,
            ..
        } = self;
        let mut shutdown = false;
        loop {
            if let Some(journal) = &mut persistence.journal {
                journal.tend(&mut node.simulation);
            }
            node.announce(Some(server));
            let checkpoints = &mut persistence.checkpoints;
            while let Some(reply) = checkpoints.poll_reply() {
                answer(reply, view, server);
            }
            let Some(reply) = node.simulation.poll_reply().or_else(|| view.poll_reply()) else {
                return shutdown;
            };
            let Some(mut reply) = view.vet(reply, source, &node.simulation) else {
                continue;
            };
            shutdown |= reply.request == Some(Request::Shutdown);
            if reply.request == Some(Request::Reload) {
                reply.result = source.reload(&mut node.simulation);
            }
            if let Some(Request::Pace { speed, .. }) = reply.request {
                node.set_speed(speed);
            }
            let served = resuming::serve(reply, source, &mut node.simulation, checkpoints);
            node.send();
            if let Some(reply) = served {
                answer(reply, view, server);
            }
        }
    }

    /// Sends each entity's last PDU. The status counts those PDUs, and the entities as they were
    /// before.
    fn deactivate_entities(&mut self) -> Status {
        let entities = self.node.simulation.status().local_entities;
        self.node.simulation.handle_shutdown();
        self.node.send();
        self.deliver();
        self.node.report_link();
        let mut status = self.node.simulation.status();
        status.local_entities = entities;
        status
    }
}

/// Gives a reply to the page or the client that waits for it. Nobody waits for a scenario's order.
fn answer(reply: Reply, view: &mut View, server: &mut Server) {
    if let (
        resuming::SCENARIO_TICKET,
        Some(Request::Checkpoint { .. } | Request::Restore { .. }),
        Err(refusal),
    ) = (reply.ticket, &reply.request, &reply.result)
    {
        tracing::error!("{refusal}");
    }
    if let Some(reply) = view.reply(reply) {
        server.reply(reply);
    }
}
