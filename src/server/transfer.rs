//! What a page fetches or hands over whole: a world's lists, its bodies and its snapshot.

use super::routes::Served;
use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, Path, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Extension, Router};
use liveling_engine::World;
use liveling_host::room::Role;
use liveling_host::{LARGEST_SNAPSHOT, downloads};
use liveling_sim::world::OWNERS_ONLY;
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

fn missing(why: String) -> Refused {
    (if why == OWNERS_ONLY { StatusCode::FORBIDDEN } else { StatusCode::NOT_FOUND }, why)
}

fn unprocessable(why: String) -> Refused {
    (StatusCode::UNPROCESSABLE_ENTITY, why)
}

fn respond((kind, content): downloads::Download) -> Response {
    ([(header::CONTENT_TYPE, kind)], content).into_response()
}

fn only_owner(role: Role) -> Result<(), Refused> {
    let refusal = || (StatusCode::FORBIDDEN, OWNERS_ONLY.into());
    (role == Role::Owner).then_some(()).ok_or_else(refusal)
}

async fn export(
    State(served): State<Arc<Served>>,
    Path(name): Path<String>,
    Extension(role): Extension<Role>,
) -> Result<Vec<u8>, Refused> {
    only_owner(role)?;
    let room = &served.world(&name).map_err(gone)?.1;
    room.call(|room| room.session().snapshot()).await.ok_or_else(|| gone(StatusCode::GONE))
}

async fn import(
    State(served): State<Arc<Served>>,
    Path(name): Path<String>,
    Extension(role): Extension<Role>,
    snapshot: Bytes,
) -> Result<String, Refused> {
    only_owner(role)?;
    let room = &served.world(&name).map_err(gone)?.1;
    #[cfg(feature = "save")]
    let snapshot = {
        let rules = room.call(|room| room.session().rules().clone()).await;
        let rules = rules.ok_or_else(|| gone(StatusCode::GONE))?;
        let read = tokio::task::spawn_blocking(move || {
            crate::save::uploaded(snapshot.into(), &rules).map_err(|why| why.to_string())
        });
        let read = read.await.unwrap_or_else(|why| Err(why.to_string()));
        read.map_err(|why| unprocessable(format!("Nothing was imported: {why}.")))?
    };
    let outcome = room.call(move |room| room.import(&snapshot)).await;
    outcome.ok_or_else(|| gone(StatusCode::GONE))?.map_err(unprocessable)
}

async fn list(
    State(served): State<Arc<Served>>,
    Path((name, list, form)): Path<(String, String, String)>,
    Extension(role): Extension<Role>,
) -> Result<Response, Refused> {
    let room = &served.world(&name).map_err(gone)?.1;
    let read = move |world: &World| downloads::list(world, &list, &form);
    let found = room.call(move |room| room.read_as(role, read)).await;
    found.ok_or_else(|| gone(StatusCode::GONE))?.map(respond).map_err(missing)
}

/// A being's body as a glTF file. It is built beside the world, and one at a time.
async fn body(
    State(served): State<Arc<Served>>,
    Path((name, id)): Path<(String, u64)>,
    Extension(role): Extension<Role>,
) -> Result<Response, Refused> {
    static TURN: Semaphore = Semaphore::const_new(1);
    let room = &served.world(&name).map_err(gone)?.1;
    let found = room.call(move |room| room.read_as(role, |world| downloads::body(world, id))).await;
    let build = found.ok_or_else(|| gone(StatusCode::GONE))?.map_err(missing)?;
    let turn = TURN.acquire().await;
    let built = tokio::task::spawn_blocking(move || {
        let _turn = turn;
        build()
    });
    built.await.unwrap_or_else(|why| Err(why.to_string())).map(respond).map_err(unprocessable)
}
