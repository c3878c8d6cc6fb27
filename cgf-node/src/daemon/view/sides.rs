//! The addresses of sides. Each has a token of its own, from which no other can be worked out, and
//! only the page's files, the ground and the routes that are in this file.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};

use axum::extract::{FromRequestParts, State};
use axum::http::StatusCode;
use axum::http::request::Parts;
use axum::routing::post;
use axum::{Json, Router};
use cgf_sim::{Code, Event, Refusal};
use serde_json::{Value, json};
use tokio::sync::watch;

use super::frames::{EVENTS_MAX, Frames, Wish};
use super::guard::{is_same_token, new_token};
use super::routes::{self, Answer, Line, Shared, Site, Subject};
use crate::daemon::control::History;

/// The start of every path of a side's page.
const PREFIX: &str = "/side/";
/// The same with the token, as a route. The guard has checked the token.
pub const UNDER: &str = "/side/{token}/";
const SIDES_MAX: usize = 256;

/// The sides that have been given an address.
#[derive(Default)]
pub struct Sides(Mutex<Vec<Arc<Side>>>);

pub struct Side {
    /// As the console writes it.
    name: String,
    token: String,
    /// Apart from all others, so that no number names another viewer's frame.
    frames: Frames,
    history: watch::Receiver<History>,
    log: tokio::sync::Mutex<Log>,
}

/// A side's events. They have numbers of their own, as a gap would tell of the enemy's.
#[derive(Default)]
struct Log {
    /// The number of the last of the node's events that has been looked at.
    sifted: u64,
    count: u64,
    events: VecDeque<Event>,
}

impl Sides {
    fn all(&self) -> std::sync::MutexGuard<'_, Vec<Arc<Side>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn is_empty(&self) -> bool {
        self.all().is_empty()
    }

    /// The path of a side's page, which is made when it is first asked for.
    pub fn path(&self, name: &str, history: &watch::Receiver<History>) -> Result<String, Refusal> {
        let mut sides = self.all();
        let known = sides.iter().position(|side| side.name == name);
        if known.is_none() && sides.len() == SIDES_MAX {
            return Err(Refusal::of(Code::Limit, "256 sides can have an address"));
        } else if known.is_none() {
            let token = new_token().map_err(|it| Refusal::of(Code::BadFile, format!("{it:#}")))?;
            sides.push(Arc::new(Side {
                name: name.to_owned(),
                token,
                frames: Frames::new(watch::channel(History::default()).1),
                history: history.clone(),
                log: Default::default(),
            }));
        }
        let side = &sides[known.unwrap_or(sides.len() - 1)];
        Ok(format!("{PREFIX}{}/", side.token))
    }

    /// The side whose token a path has.
    pub fn find(&self, path: &str) -> Option<Arc<Side>> {
        let given = path.strip_prefix(PREFIX)?.split('/').next()?;
        let sides = self.all();
        let side = sides.iter().find(|side| is_same_token(given, &side.token));
        side.cloned()
    }
}

/// The side that a request comes from.
struct Asker(Arc<Side>);

impl FromRequestParts<Arc<Site>> for Asker {
    type Rejection = StatusCode;

    async fn from_request_parts(parts: &mut Parts, site: &Arc<Site>) -> Result<Self, StatusCode> {
        let side = site.sides.find(parts.uri.path());
        side.map(Self).ok_or(StatusCode::FORBIDDEN)
    }
}

/// The routes under a side's token, apart from the page's files and the ground.
pub fn routes() -> Router<Arc<Site>> {
    Router::new()
        .route(&format!("{UNDER}api/frame"), post(frame))
        .route(&format!("{UNDER}api/command"), post(command))
        .route(&format!("{UNDER}api/pulse"), post(routes::pulse))
        .route(&format!("{UNDER}api/overlay"), post(overlay))
}

async fn frame(State(site): Shared, Asker(side): Asker, Json(wish): Json<Wish>) -> Answer {
    Answer(side.frame(&site, wish).await)
}

impl Side {
    async fn frame(&self, site: &Site, mut wish: Wish) -> Result<Value, Refusal> {
        wish.view.side = Some(self.name.clone());
        let seen = wish.seen;
        let mut frame = self.frames.next(&site.link, wish).await?;
        let mut log = self.log.lock().await;
        let news = self.history.borrow().latest_after(log.sifted, usize::MAX);
        if let Some(last) = news.last().map(|event| event.seq) {
            let name = self.name.clone();
            let sift = move |it: &cgf_sim::Simulation| it.side_events(&name, news, EVENTS_MAX);
            for mut event in site.link.look(sift).await?? {
                log.count += 1;
                event.seq = log.count;
                log.events.push_back(event);
            }
            let spare = log.events.len().saturating_sub(EVENTS_MAX);
            log.events.drain(..spare);
            log.sifted = last;
        }
        let events: Vec<_> = log.events.iter().filter(|it| it.seq > seen).collect();
        if !events.is_empty() {
            frame["events"] = json!(events);
        }
        Ok(frame)
    }
}

async fn command(site: Shared, Asker(side): Asker, Json(mut given): Json<Line>) -> Answer {
    // No name has a double quote.
    given.line = format!("as \"{}\" {}", side.name, given.line);
    routes::command(site, Json(given)).await
}

/// The planner's map has the obstacles that the side has not found, so it is not drawn.
async fn overlay(site: Shared, _: Asker, Json(mut subject): Json<Subject>) -> Answer {
    if !["visible", "cover"].contains(&&*subject.layer) {
        return Answer(Ok(Value::Null));
    }
    subject.entity.clear();
    routes::overlay(site, Json(subject)).await
}
