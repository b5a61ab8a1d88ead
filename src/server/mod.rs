//! Serves worlds to browsers: a thread for each world, and a task for each connection.

mod connection;
mod guard;
mod limits;
mod room;
mod routes;
mod transfer;

use crate::cli::watch::Watch;
use crate::cli::{Outcome, note};
use axum::serve::ListenerExt;
pub use guard::Guard;
use liveling_engine::{Options, Rules};
use liveling_host::Session;
pub use routes::VIEWER;
use std::net::TcpListener;
use std::sync::Arc;

/// A world on offer.
#[derive(Clone)]
pub struct Show {
    /// Its name in an address.
    pub name: String,
    pub rules: Arc<Rules>,
    pub options: Options,
    /// A JPEG for the gallery.
    pub picture: Option<&'static [u8]>,
    /// Whether it starts paused.
    pub paused: bool,
}

/// It fails unless the viewer was built into this program.
pub fn need_viewer() -> Result<(), &'static str> {
    let lack = "this liveling was built without a Node.js that suits, so it has no viewer. Install Node.js \
        22.12 or later with npm, from https://nodejs.org, and then build or install liveling again";
    if routes::VIEWER.is_empty() { Err(lack) } else { Ok(()) }
}

/// Serves until the process ends, or a saved world is stopped or cannot be written. In a `gallery`,
/// a world runs only while someone watches it. `watch` is over the files of the first.
pub fn serve(
    listener: TcpListener,
    door: Guard,
    gallery: bool,
    worlds: Vec<(Show, Session)>,
    watch: Option<Watch>,
) -> Outcome {
    let (ended, mut endings) = tokio::sync::mpsc::unbounded_channel();
    let saved = worlds.iter().filter(|(_, world)| world.is_saved()).count();
    let open = |(show, world): (Show, _)| {
        Ok((show.clone(), room::open(show, world, gallery, ended.clone())?))
    };
    let rooms: Vec<_> = worlds.into_iter().map(open).collect::<Outcome<_>>()?;
    if let Some((watch, (_, entrance))) = watch.zip(rooms.first().cloned()) {
        let tell = move |edit| {
            entrance.send(|room| match edit {
                Ok(rules) => note(&room.reload(rules)),
                Err(mistakes) => room.show_mistakes(mistakes),
            });
        };
        std::thread::Builder::new().name("files".into()).spawn(|| watch.run(tell))?;
    }
    listener.set_nonblocking(true)?;
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        // A frame is small and late at once, so it must not wait for the next.
        let listener = tokio::net::TcpListener::from_std(listener)?
            .tap_io(|stream| stream.set_nodelay(true).unwrap_or_default());
        // Ctrl+C stops each saved world, and all of them must get to the disk.
        let stopped = async {
            for _ in 0..saved.max(1) {
                endings.recv().await.transpose()?;
            }
            Ok(())
        };
        tokio::select! {
            served = axum::serve(listener, routes::router(door, gallery, rooms)) => Ok(served?),
            ending = stopped => ending,
        }
    })
}
