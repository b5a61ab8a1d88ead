//! What a page fetches or hands over whole: a world's lists, its bodies and its snapshot.

use super::{guard::Role, routes::Served};
use crate::session::LARGEST_SNAPSHOT;
use axum::{
    Extension, Router,
    body::Bytes,
    extract::{DefaultBodyLimit, Path, State},
    http::{StatusCode, header},
    response::{IntoResponse, Response},
    routing::get,
};
use liveling_core::{Refusal, view::Listing};
use std::sync::Arc;
use tokio::sync::Semaphore;

type Refused = (StatusCode, String);

pub fn routes() -> Router<Arc<Served>> {
    let snapshot = get(export).put(import).layer(DefaultBodyLimit::max(LARGEST_SNAPSHOT));
    Router::new()
        .route("/worlds/{name}/snapshot", snapshot)
        .route("/worlds/{name}/lists/{list}/{form}", get(list))
        .route("/worlds/{name}/bodies/{id}", get(body))
}

fn gone(status: StatusCode) -> Refused {
    (status, "There is no such world here.".into())
}

fn only_owner(role: Role) -> Result<(), Refused> {
    let refusal = || (StatusCode::FORBIDDEN, "Only the world's owner can do that.".into());
    (role == Role::Owner).then_some(()).ok_or_else(refusal)
}

async fn export(
    State(served): State<Arc<Served>>,
    Path(name): Path<String>,
    Extension(role): Extension<Role>,
) -> Result<Vec<u8>, Refused> {
    only_owner(role)?;
    let room = &served.world(&name).map_err(gone)?.1;
    room.read(|world| world.snapshot()).await.ok_or_else(|| gone(StatusCode::GONE))
}

async fn import(
    State(served): State<Arc<Served>>,
    Path(name): Path<String>,
    Extension(role): Extension<Role>,
    snapshot: Bytes,
) -> Result<String, Refused> {
    only_owner(role)?;
    let room = &served.world(&name).map_err(gone)?.1;
    let outcome = room.import(snapshot).await.ok_or_else(|| gone(StatusCode::GONE))?;
    outcome
        .map_err(|why| (StatusCode::UNPROCESSABLE_ENTITY, format!("Nothing was imported: {why}.")))
}

/// `form` is `items`, for the page to show, or `txt` or `json`, for a file.
async fn list(
    State(served): State<Arc<Served>>,
    Path((name, list, form)): Path<(String, String, String)>,
) -> Result<Response, Refused> {
    let room = &served.world(&name).map_err(gone)?.1;
    let listing = room.read(move |world| Listing::of(world, &list)).await;
    let missing = |why: Refusal| (StatusCode::NOT_FOUND, why.to_string());
    let listing = listing.ok_or_else(|| gone(StatusCode::GONE))?.map_err(missing)?;
    Ok(match form.as_str() {
        "items" => axum::Json(listing).into_response(),
        "txt" => listing.text().into_response(),
        "json" => ([(header::CONTENT_TYPE, "application/json")], listing.json()).into_response(),
        _ => StatusCode::NOT_FOUND.into_response(),
    })
}

/// A being's body as a glTF file. It is built beside the world, and one at a time.
async fn body(
    State(served): State<Arc<Served>>,
    Path((name, id)): Path<(String, u64)>,
) -> Result<Response, Refused> {
    static TURN: Semaphore = Semaphore::const_new(1);
    let room = &served.world(&name).map_err(gone)?.1;
    let found = room.read(move |world| Some((world.download(id)?, world.rules().clone()))).await;
    let missing = || (StatusCode::NOT_FOUND, "There is no such body to download.".into());
    let ((name, design), rules) = found.flatten().ok_or_else(missing)?;
    let turn = TURN.acquire().await;
    let built = tokio::task::spawn_blocking(move || {
        let _turn = turn;
        liveling_looks::puppet(&name, &design, &rules).map(|puppet| puppet.to_glb())
    });
    let built = built.await.unwrap_or_else(|why| Err(why.to_string()));
    let bytes = built.map_err(|why| (StatusCode::UNPROCESSABLE_ENTITY, why))?;
    Ok(([(header::CONTENT_TYPE, "model/gltf-binary")], bytes).into_response())
}
