//! The handle through which the node's loop serves the plan view.

use std::collections::{HashMap, VecDeque};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Context;
use cgf_sim::{Code, Refusal, Reply, Request, Simulation};
use serde_json::json;
use tokio::sync::{mpsc, oneshot, watch};

use super::confine::confine;
use super::drawing::Painter;
use super::editor::Workspace;
use super::export_jobs::export_job;
use super::frames::Frames;
use super::link::{Call, FIRST_TICKET, Link, Look};
use super::routes::{Ground, Site, router};
use super::server::Server;
use super::sides::Sides;
use crate::config::ViewSettings;
use crate::daemon::control::{History, Inquiry};
use crate::daemon::node::wall_time;
use crate::exercise::ScenarioSource;
use crate::exercise::resuming::SCENARIO_TICKET;
use crate::terminal::output;

/// The most pictures and scenarios that wait to be written.
const EXPORT_JOBS_MAX: usize = 16;
const REPORT_PERIOD: Duration = Duration::from_secs(2);

pub struct View {
    server: Option<Server>,
    sides: Arc<Sides>,
    history: watch::Receiver<History>,
    /// The scenario's folder, with no links in its path.
    folder: PathBuf,
    /// The drawing thread, which is started when it is first needed.
    painter: Option<Painter>,
    calls: mpsc::UnboundedReceiver<Call>,
    /// Where the replies to the page's commands go, by ticket.
    answers: HashMap<u64, oneshot::Sender<Result<Reply, Refusal>>>,
    look: Option<Look>,
    /// A request for `/metrics` that waits for its answer.
    scrape: Option<oneshot::Sender<String>>,
    report_due: Instant,
    /// Replies whose files are being written, in the order in which they will be done.
    export_jobs: VecDeque<oneshot::Receiver<Reply>>,
    done: Option<Reply>,
}

impl View {
    /// Serves the page, if the settings say so. The commands work either way.
    pub fn open(
        settings: &ViewSettings,
        source: &ScenarioSource,
        simulation: &Simulation,
        history: watch::Receiver<History>,
    ) -> anyhow::Result<Self> {
        let (sender, calls) = mpsc::unbounded_channel();
        let mut view = Self {
            server: None,
            sides: Arc::default(),
            history: history.clone(),
            folder: PathBuf::new(),
            painter: None,
            calls,
            answers: HashMap::new(),
            look: None,
            scrape: None,
            report_due: Instant::now(),
            export_jobs: VecDeque::new(),
            done: None,
        };
        if let Some(scenario) = source.path().filter(|_| settings.is_on()) {
            let folder = source.real_folder();
            view.folder = folder.context("cannot find the scenario's folder")?;
            let site = Site {
                link: Link::new(sender),
                frames: Frames::new(history),
                painter: view.painter(simulation).clone(),
                workspace: Workspace::new(&view.folder, scenario),
                sides: Arc::clone(&view.sides),
            };
            let ground = Ground {
                painter: site.painter.clone(),
                arena: simulation.terrain().arena().clone(),
            };
            view.server = Some(Server::start(settings, |mut guard| {
                guard.sides = Arc::clone(&site.sides);
                router(site, ground, guard)
            })?);
        }
        Ok(view)
    }

    /// Prints the page's address, or logs it if standard output is for JSON.
    pub fn introduce(&self, json: bool) {
        if let Some(address) = self.address()
            && (json || output::print(format!("plan view: {address}")).is_err())
        {
            tracing::info!("plan view: {address}");
        }
    }

    pub fn address(&self) -> Option<&str> {
        self.server.as_ref().map(|server| server.address.as_str())
    }

    fn side_address(&self, side: &str) -> Result<String, Refusal> {
        let off = || Refusal::of(Code::Unsupported, "the plan view is off; set view.listen");
        let origin = &self.server.as_ref().ok_or_else(off)?.origin;
        Ok(origin.clone() + &self.sides.path(side, &self.history)?)
    }

    fn painter(&mut self, simulation: &Simulation) -> &Painter {
        self.painter
            .get_or_insert_with(|| Painter::start(simulation.terrain()))
    }

    /// Waits for a command, or for something that [`answer`](Self::answer) or
    /// [`poll_reply`](Self::poll_reply) sees to. It can be cancelled.
    pub async fn next(&mut self) -> Option<Inquiry> {
        let finished_job = async {
            match self.export_jobs.front_mut() {
                Some(job) => job.await.ok(),
                None => std::future::pending().await,
            }
        };
        tokio::select! {
            Some(call) = self.calls.recv() => match call {
                Call::Command { deadline: Some(due), answer, .. } if due < wall_time() => {
                    let reason = "the node was not answering, so it has not carried this out";
                    let _ = answer.send(Err(Refusal::of(Code::Stale, reason)));
                }
                Call::Pulse(answer) => _ = answer.send(()),
                Call::Command { ticket, line, answer, .. } => {
                    self.answers.insert(ticket, answer);
                    return Some(Inquiry::Command { ticket, line });
                }
                Call::Hangup { ticket } => {
                    return self.answers.remove(&ticket).map(|_| Inquiry::Hangup { ticket });
                }
                Call::Look(look) => self.look = Some(look),
                Call::Metrics(answer) => self.scrape = Some(answer),
            },
            reply = finished_job => {
                self.export_jobs.pop_front();
                self.done = reply;
            }
        }
        None
    }

    /// Whether the report on the network must be refreshed, for `/metrics` or a waiting viewer.
    pub fn wants_report(&mut self) -> bool {
        let is_due = self.look.is_some() && self.report_due <= Instant::now();
        if is_due {
            self.report_due = Instant::now() + REPORT_PERIOD;
        }
        is_due || self.scrape.is_some()
    }

    /// Lets a waiting viewer, or a request for `/metrics`, read the simulation.
    pub fn answer(&mut self, simulation: &Simulation) {
        if let Some(look) = self.look.take() {
            look(simulation);
        }
        if let Some(answer) = self.scrape.take() {
            let _ = answer.send(simulation.metrics_text());
        }
    }

    /// The reply to a command whose file has now been written.
    pub fn poll_reply(&mut self) -> Option<Reply> {
        self.done.take()
    }

    /// Every reply passes here before its request is acted on. A request that the page may not make
    /// is refused. The reply to a request for a picture or a scenario is held until the file is
    /// written.
    pub fn vet(
        &mut self,
        mut reply: Reply,
        source: &ScenarioSource,
        simulation: &Simulation,
    ) -> Option<Reply> {
        if (FIRST_TICKET..SCENARIO_TICKET).contains(&reply.ticket)
            && let Some(request) = &mut reply.request
            && let Err(refusal) = confine(request, &self.folder)
        {
            (reply.request, reply.result) = (None, Err(refusal));
        }
        if let (Some(Request::View), Ok(result)) = (&reply.request, &mut reply.result) {
            result["address"] = self.address().into();
        }
        if let Some(Request::Side { side, .. }) = &reply.request {
            let address = self.side_address(side);
            reply.result = address.map(|address| json!({"side": side, "address": address}));
        }
        let Some(job) = export_job(&reply, source, simulation) else {
            return Some(reply);
        };
        reply.request = None;
        if self.export_jobs.len() == EXPORT_JOBS_MAX {
            reply.result = Err(Refusal::of(
                Code::Busy,
                "16 files are waiting to be written",
            ));
            return Some(reported(reply));
        }
        let (answer, done) = oneshot::channel();
        self.export_jobs.push_back(done);
        self.painter(simulation).give(move |terrain| {
            reply.result = job(terrain);
            let _ = answer.send(reported(reply));
        });
        None
    }

    /// Hands a reply to the page if the page gave the command, and otherwise returns the reply.
    pub fn reply(&mut self, reply: Reply) -> Option<Reply> {
        match self.answers.remove(&reply.ticket) {
            Some(answer) => answer.send(Ok(reply)).err()?.ok(),
            None => Some(reply),
        }
    }

    /// Finishes the files that are being written, and stops serving.
    pub async fn close(self) {
        for job in self.export_jobs {
            let _ = job.await;
        }
        drop((self.calls, self.answers, self.look));
        self.server.into_iter().for_each(Server::stop);
    }
}

/// Logs the failure of a scenario's order, which nobody waits for.
fn reported(reply: Reply) -> Reply {
    if let (SCENARIO_TICKET, Err(refusal)) = (reply.ticket, &reply.result) {
        tracing::error!("{refusal}");
    }
    reply
}
