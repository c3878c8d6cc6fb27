//! What the server answers. Apart from `/metrics`, these routes are the page's own and may change.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use axum::extract::{DefaultBodyLimit, Path, Query, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use axum::{Json, Router, middleware};
use cgf_sim::{Refusal, Viewport};
use cgf_terrain::{Arena, Terrain};
use serde::Deserialize;
use serde_json::{Value, json};

use super::drawing::{Overlay, Painter, tile};
use super::editor::{Draft, Saving, Versions, Workspace};
use super::frames::{Frames, Wish};
use super::guard::{self, Guard};
use super::link::{Link, ending};
use super::sides::{self, Sides};
use crate::terminal::render;

/// A behaviour file of 4 MiB, its old text, and JSON's escapes.
const BODY_BYTES_MAX: usize = 16 << 20;

macro_rules! embedded {
    ($($name:literal)*) => { &[$(($name, include_str!(concat!("page/", $name)))),*] };
}

const PAGE: &[(&str, &str)] = embedded! {
    "index.html" "style.css" "icon.svg" "main.js" "node.js" "dom.js" "world.js" "camera.js"
    "tiles.js" "memory.js" "health.js" "panels.js" "selection.js" "giving.js" "catalog.js"
    "usage.js" "inputs.js" "timing.js" "forms.js" "picking.js" "pen.js" "handles.js" "courses.js"
    "queue.js" "orders.js" "ground.js" "measure.js" "gestures.js" "schedule.js" "log.js" "exports.js"
    "symbols.js" "layers.js" "map.js" "tools.js" "battle.js" "details.js" "dock.js"
    "editor.js" "draft.js" "machine.js" "layout.js" "diagram.js" "inspector.js" "source.js"
    "palette.js" "templates.js" "editor.css" "bench.js" "breakpoints.js" "fields.js"
    "insertion.js" "manage.js" "names.js" "notices.js" "saving.js" "shelf.js" "wires.js" "zoom.js"
    "sides.js" "sides.css"
    "review.html" "review.css" "review.js" "player.js" "timeline.js"
};

pub struct Site {
    pub link: Link,
    pub frames: Frames,
    pub painter: Painter,
    pub workspace: Workspace,
    pub sides: Arc<Sides>,
}

/// What any page needs to draw the ground, and to say where a point is.
pub struct Ground {
    pub painter: Painter,
    pub arena: Arena,
}

impl Ground {
    pub fn of(terrain: &Terrain) -> Self {
        Self {
            painter: Painter::start(terrain),
            arena: terrain.arena().clone(),
        }
    }
}

pub type Shared = State<Arc<Site>>;

/// A result in the form of the control socket's JSON replies.
pub struct Answer(pub Result<Value, Refusal>);

impl IntoResponse for Answer {
    fn into_response(self) -> Response {
        Json(match self.0 {
            Ok(result) => json!({"ok": true, "result": result}),
            Err(no) => json!({"ok": false, "code": no.code, "error": no.reason}),
        })
        .into_response()
    }
}

pub fn router(site: Site, ground: Ground, guard: Guard) -> Router {
    let routes = Router::new()
        .merge(sides::routes())
        .route("/metrics", get(metrics))
        .route(&guard.under("metrics"), get(metrics))
        .route(&guard.under("api/frame"), post(frame))
        .route(&guard.under("api/command"), post(command))
        .route(&guard.under("api/pulse"), post(pulse))
        .route(&guard.under("api/overlay"), post(overlay))
        .route(&guard.under("api/library"), post(library))
        .route(&guard.under("api/draft"), post(draft))
        .route(&guard.under("api/compare"), post(compare))
        .route(&guard.under("api/save"), post(save))
        .route(&guard.under("api/file"), get(file))
        .with_state(Arc::new(site));
    with_page(routes, "index.html", ground, guard)
}

/// Adds the page's files and the ground to some routes, and puts them all behind the guard.
pub fn with_page(routes: Router, first_file: &'static str, ground: Ground, guard: Guard) -> Router {
    let home = guard.under("");
    let to_home = Redirect::temporary(&home);
    let mut page = Router::new().route(home.trim_end_matches('/'), get(|| async { to_home }));
    for under in [&home, sides::UNDER] {
        let first = || {
            asset(Path(Asset {
                name: first_file.into(),
            }))
        };
        page = page
            .route(under, get(first))
            .route(&format!("{under}{{name}}"), get(asset))
            .route(
                &format!("{under}tiles/{{level}}/{{column}}/{{row}}"),
                get(tiles),
            )
            .route(&format!("{under}api/place"), post(place));
    }
    page.with_state(Arc::new(ground))
        .merge(routes)
        .layer(DefaultBodyLimit::max(BODY_BYTES_MAX))
        .layer(middleware::from_fn_with_state(
            Arc::new(guard),
            guard::check,
        ))
}

#[derive(Deserialize)]
struct Asset {
    name: String,
}

async fn asset(Path(Asset { name }): Path<Asset>) -> Response {
    let Some((_, text)) = PAGE.iter().find(|(file, _)| *file == name) else {
        return StatusCode::NOT_FOUND.into_response();
    };
    let kind = match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    ([(header::CONTENT_TYPE, kind)], *text).into_response()
}

async fn metrics(State(site): Shared) -> Response {
    match site.link.metrics().await {
        Ok(text) => ([(header::CONTENT_TYPE, "text/plain; version=0.0.4")], text).into_response(),
        Err(no) => (StatusCode::SERVICE_UNAVAILABLE, no.reason).into_response(),
    }
}

#[derive(Deserialize)]
struct Tile {
    level: i8,
    column: u32,
    row: u32,
}

async fn tiles(
    State(ground): State<Arc<Ground>>,
    Path(Tile { level, column, row }): Path<Tile>,
) -> Response {
    // The token, and so the address, is new in every run.
    let headers = [
        (header::CONTENT_TYPE, "image/png"),
        (header::CACHE_CONTROL, "private, max-age=86400, immutable"),
    ];
    match ground
        .painter
        .ask(move |terrain| tile(terrain, level, [column, row]))
        .await
    {
        Some(Some(png)) => (headers, png).into_response(),
        _ => StatusCode::NOT_FOUND.into_response(),
    }
}

async fn frame(State(site): Shared, Json(wish): Json<Wish>) -> Answer {
    Answer(site.frames.next(&site.link, wish).await)
}

#[derive(Deserialize)]
pub struct Line {
    pub line: String,
    /// In seconds since 1970, on the clock that `pulse` gives.
    deadline: Option<f64>,
}

/// Answers with the node's clock, once the node's loop has turned.
pub async fn pulse(State(site): Shared) -> Answer {
    Answer(site.link.pulse().await.map(|now| now.as_secs_f64().into()))
}

/// Gives a console command, and answers with its result and with the text that `ctl` would print.
pub async fn command(State(site): Shared, Json(Line { line, deadline }): Json<Line>) -> Answer {
    let deadline = deadline.map(|it| Duration::try_from_secs_f64(it).unwrap_or_default());
    let answer = site.link.command(line, deadline).await.and_then(|reply| {
        let (value, more) = (reply.result?, reply.more);
        let rest = more.map(|line| format!("`{line}` gives more"));
        Ok(json!({"text": render(&value) + &rest.unwrap_or_default(), "value": value}))
    });
    Answer(answer)
}

/// Where the middle of a viewport is on earth.
async fn place(State(ground): State<Arc<Ground>>, Json(port): Json<Viewport>) -> Answer {
    let plane = port.far_plane().unwrap_or_else(|| ground.arena.clone());
    let [x, y] = port.center;
    if libm::hypot(x, y) > 2e6 {
        return Answer(Ok(Value::Null));
    }
    let place = plane.to_geodetic([x, y, 0.0]);
    Answer(Ok(
        json!({"lat": place.lat_deg, "lon": place.lon_deg, "mgrs": place.mgrs()}),
    ))
}

#[derive(Deserialize)]
pub struct Subject {
    pub layer: String,
    pub entity: String,
    at: [f64; 2],
}

pub async fn overlay(State(site): Shared, Json(subject): Json<Subject>) -> Answer {
    let Subject { layer, entity, at } = subject;
    let draw = async {
        let rules = site.link.look(move |it| it.planning_rules(&entity)).await?;
        let drawn = site.painter.ask(move |terrain| {
            Overlay::draw(terrain, &layer, at, rules.as_ref()).and_then(|it| it.to_json())
        });
        Ok(drawn.await.ok_or_else(ending)?.into())
    };
    Answer(draw.await)
}

/// Does work on files in a blocking thread, so that it holds up no other request.
async fn in_workspace<T: Send + 'static>(
    site: Arc<Site>,
    work: impl FnOnce(&Workspace) -> Result<T, Refusal> + Send + 'static,
) -> Result<T, Refusal> {
    let done = tokio::task::spawn_blocking(move || work(&site.workspace));
    done.await.unwrap_or_else(|_| Err(ending()))
}

async fn library(State(site): Shared) -> Answer {
    Answer(in_workspace(site, Workspace::library).await)
}

async fn draft(State(site): Shared, Json(draft): Json<Draft>) -> Answer {
    Answer(in_workspace(site, move |it| it.review(&draft)).await)
}

async fn compare(State(site): Shared, Json(versions): Json<Versions>) -> Answer {
    Answer(in_workspace(site, move |_| versions.compare()).await)
}

async fn save(State(site): Shared, Json(saving): Json<Saving>) -> Answer {
    Answer(in_workspace(site, move |it| it.save(&saving)).await)
}

#[derive(Deserialize)]
struct Named {
    name: PathBuf,
}

async fn file(State(site): Shared, Query(Named { name }): Query<Named>) -> Response {
    match in_workspace(site, move |it| it.download(&name)).await {
        Ok(bytes) => ([(header::CONTENT_DISPOSITION, "attachment")], bytes).into_response(),
        Err(no) => (StatusCode::FORBIDDEN, no.reason).into_response(),
    }
}
