//! What a review's server answers. These routes are the page's own, and may change.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use axum::extract::State;
use axum::routing::post;
use axum::{Json, Router};
use cgf_sim::{Code, Refusal};
use cgf_terrain::Arena;
use serde::Deserialize;
use serde_json::json;
use tokio::sync::{mpsc, oneshot};

use super::LiveRequest;
use super::frame::Wish;
use super::index::Index;
use crate::daemon::view::guard::Guard;
use crate::daemon::view::link::ending;
use crate::daemon::view::routes::{Answer, Ground, with_page};
use crate::exercise::bad_file;

struct Site {
    index: Index,
    arena: Arena,
    requests: mpsc::Sender<LiveRequest>,
    /// Whether a node has been started, or is being started.
    is_live: AtomicBool,
}

type Shared = State<Arc<Site>>;

pub fn router(
    index: Index,
    requests: mpsc::Sender<LiveRequest>,
    ground: Ground,
    guard: Guard,
) -> Router {
    let site = Site {
        index,
        arena: ground.arena.clone(),
        requests,
        is_live: AtomicBool::new(false),
    };
    let routes = Router::new()
        .route(&guard.under("api/recording"), post(recording))
        .route(&guard.under("api/frame"), post(frame))
        .route(&guard.under("api/live"), post(live))
        .with_state(Arc::new(site));
    with_page(routes, "review.html", ground, guard)
}

async fn recording(State(site): Shared) -> Answer {
    Answer(Ok(site.index.contents.clone()))
}

async fn frame(State(site): Shared, Json(wish): Json<Wish>) -> Answer {
    let frame = site.index.frame(&site.arena, &wish);
    Answer(frame.map_err(|error| bad_file(&error.into())))
}

#[derive(Deserialize)]
struct Moment {
    time: f64,
}

/// Starts a node from a moment of the journal, and answers with the address of its page.
async fn live(State(site): Shared, Json(moment): Json<Moment>) -> Answer {
    let start = async move {
        let time = Duration::try_from_secs_f64(moment.time);
        let time =
            time.map_err(|_| Refusal::of(Code::BadValue, "that is no time of the recording"))?;
        if site.index.contents["is_journal"] != true {
            return Err(Refusal::of(
                Code::Forbidden,
                "only a journal can carry on live",
            ));
        }
        if site.is_live.swap(true, Ordering::Relaxed) {
            return Err(Refusal::of(
                Code::Busy,
                "this review has already started a node",
            ));
        }
        let (answer, address) = oneshot::channel();
        (site.requests.send(LiveRequest { time, answer }).await).map_err(|_| ending())?;
        let address = address.await.map_err(|_| ending())?;
        site.is_live.store(address.is_ok(), Ordering::Relaxed);
        Ok(json!({"address": address.map_err(|error| bad_file(&error))?}))
    };
    // A task of its own sees the start through, even if the browser stops waiting.
    Answer(tokio::spawn(start).await.unwrap_or_else(|_| Err(ending())))
}
