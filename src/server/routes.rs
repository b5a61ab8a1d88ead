//! The server's addresses: the viewer's files, the list of worlds, and each world's socket.

use super::guard::{Guard, guard};
use super::room::Entrance;
use super::{Show, connection, limits};
use axum::body::Body;
use axum::extract::{Path, RawQuery, Request, State};
use axum::http::{StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Extension, Json, Router, middleware};
use liveling_host::room::Role;
use liveling_host::room::limits::VISITORS;
use liveling_view::{Poster, Programme};
use std::sync::Arc;
use tokio::sync::Semaphore;
use tokio_tungstenite::tungstenite::handshake::server::create_response_with_body;

/// The built viewer, as (path, content). It is empty if the build found no Node.
pub const VIEWER: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/viewer.rs"));

pub(super) struct Served {
    gallery: bool,
    worlds: Vec<(Show, Entrance)>,
    seats: Arc<Semaphore>,
}

impl Served {
    pub fn world(&self, name: &str) -> Result<&(Show, Entrance), StatusCode> {
        self.worlds.iter().find(|(show, _)| show.name == name).ok_or(StatusCode::NOT_FOUND)
    }
}

pub fn router(door: Guard, gallery: bool, worlds: Vec<(Show, Entrance)>) -> Router {
    let served = Served { gallery, worlds, seats: Arc::new(Semaphore::new(VISITORS)) };
    let routes = Router::new()
        .route("/worlds", get(programme))
        .route("/worlds/{name}/picture", get(picture))
        .route("/worlds/{name}/socket", get(socket))
        .merge(super::transfer::routes())
        .fallback(get(file))
        .with_state(Arc::new(served));
    // The guard takes the token off the path, so it has to run before the routing does.
    Router::new().fallback_service(routes).layer(middleware::from_fn_with_state(door, guard))
}

async fn programme(State(served): State<Arc<Served>>) -> Json<Programme> {
    let poster = |(show, _): &(Show, _)| Poster {
        name: show.name.clone(),
        title: show.rules.title().to_owned(),
        about: show.rules.about().to_owned(),
        pictured: show.picture.is_some(),
    };
    Json(Programme { gallery: served.gallery, worlds: served.worlds.iter().map(poster).collect() })
}

async fn picture(
    State(served): State<Arc<Served>>,
    Path(name): Path<String>,
) -> Result<impl IntoResponse, StatusCode> {
    let picture = served.world(&name)?.0.picture.ok_or(StatusCode::NOT_FOUND)?;
    Ok(([(header::CONTENT_TYPE, "image/jpeg")], picture))
}

async fn socket(
    State(served): State<Arc<Served>>,
    Path(name): Path<String>,
    Extension(role): Extension<Role>,
    RawQuery(query): RawQuery,
    request: Request,
) -> Result<Response, StatusCode> {
    let entrance = served.world(&name)?.1.clone();
    let key = query.as_deref().and_then(|query| query.strip_prefix("visitor=")).map(String::from);
    if key.as_ref().is_some_and(|key| !limits::KEY_LENGTH.contains(&key.len())) {
        return Err(StatusCode::BAD_REQUEST);
    }
    let response =
        create_response_with_body(&request, Body::empty).or(Err(StatusCode::BAD_REQUEST))?;
    let seat = served.seats.clone().try_acquire_owned().ok();
    // The framework's own WebSocket cannot send a message in fragments.
    tokio::spawn(async move {
        if let Ok(upgraded) = hyper::upgrade::on(request).await {
            connection::attend(upgraded, entrance, role, key, seat).await;
        }
    });
    Ok(response)
}

async fn file(uri: Uri) -> Result<impl IntoResponse, StatusCode> {
    let wanted =
        uri.path().strip_prefix('/').filter(|path| !path.is_empty()).unwrap_or("index.html");
    let (_, content) =
        VIEWER.iter().find(|(path, _)| *path == wanted).ok_or(StatusCode::NOT_FOUND)?;
    let kind = match wanted.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        Some("woff2") => "font/woff2",
        _ => "text/plain; charset=utf-8",
    };
    Ok(([(header::CONTENT_TYPE, kind)], *content))
}
