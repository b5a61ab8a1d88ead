//! Gives each world's room a thread of its own, and the connections a way in.

use super::{Show, limits};
use crate::cli::Outcome;
use crate::clock::SystemClock;
use liveling_host::room::limits::FRAMES_IN_FLIGHT;
use liveling_host::room::{Outbox, Role, SLICE};
use liveling_host::{Room, Session};
use liveling_view::{Frame, MeshBuilder, Request};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{io, thread};
use tokio::sync::{mpsc as frames, oneshot};

/// Of zlib's ten levels. A newcomer waits while a mesh is deflated, so it is a quick one.
const EFFORT: u8 = 2;

/// Something to do in a room, between two ticks.
type RoomMessage = Box<dyn FnOnce(&mut Room) + Send>;

/// The way into a room.
#[derive(Clone)]
pub struct Entrance(mpsc::Sender<RoomMessage>);

/// One viewer's place in a room. Dropping it leaves.
pub struct Ticket {
    number: u64,
    entrance: Entrance,
    /// It ends if the room dismisses the viewer.
    pub frames: frames::Receiver<Frame>,
}

struct Socket(frames::Sender<Frame>);

impl Outbox for Socket {
    fn has_room(&self) -> bool {
        self.0.capacity() > 0
    }

    fn send(&mut self, frame: Frame) {
        // It fails only once the connection has ended.
        self.0.try_send(frame).ok();
    }
}

impl Entrance {
    pub fn enter(self, role: Role, key: Option<String>) -> Ticket {
        static NUMBERS: AtomicU64 = AtomicU64::new(1);
        let (outbox, frames) = frames::channel(FRAMES_IN_FLIGHT as usize);
        let number = NUMBERS.fetch_add(1, Ordering::Relaxed);
        self.send(move |room| room.enter(number, role, key, Box::new(Socket(outbox))));
        Ticket { number, entrance: self, frames }
    }

    /// If the room is gone, the work is dropped, and with it any channel that waits for it.
    pub fn send(&self, work: impl FnOnce(&mut Room) + Send + 'static) {
        self.0.send(Box::new(work)).ok();
    }

    /// Nothing if the room is gone.
    pub async fn call<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Room) -> T + Send + 'static,
    ) -> Option<T> {
        let (answer, answered) = oneshot::channel();
        self.send(|room| drop(answer.send(work(room))));
        answered.await.ok()
    }
}

impl Ticket {
    pub fn ask(&self, request: Request) {
        let number = self.number;
        self.entrance.send(move |room| room.answer(number, request));
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        let number = self.number;
        self.entrance.send(move |room| room.leave(number));
    }
}

/// Starts running `world`. If it `rests`, it does so only while it has a viewer. If it stops,
/// it says why to `ended`.
pub fn open(
    show: Show,
    world: Session,
    rests: bool,
    ended: frames::UnboundedSender<Outcome>,
) -> io::Result<Entrance> {
    let (entrance, messages) = mpsc::channel();
    let (mesh_builder, jobs): (MeshBuilder, _) = mpsc::channel();
    thread::Builder::new()
        .name("bodies".into())
        .spawn(|| jobs.into_iter().for_each(|job| job()))?;
    thread::Builder::new().name("world".into()).spawn(move || {
        let mut room =
            Room::new(world, show.options, show.paused, Box::new(SystemClock(Instant::now())));
        (room.mesh_builder, room.rests) = (Some(mesh_builder), rests);
        room.deflate = Some(|bytes| miniz_oxide::deflate::compress_to_vec_zlib(bytes, EFFORT));
        ended.send(run(room, &messages)).ok();
    })?;
    Ok(Entrance(entrance))
}

fn run(mut room: Room, messages: &mpsc::Receiver<RoomMessage>) -> Outcome {
    let mut due = Instant::now();
    while !room.session().is_stopped() {
        // A saved world stays awake for Ctrl+C.
        let asleep = room.is_idle() && !room.session().is_saved();
        let wait = due.saturating_duration_since(Instant::now());
        match messages.recv_timeout(if asleep { Duration::MAX } else { wait }) {
            Ok(first) => {
                // All that waits is dealt with now, up to a bound that keeps the world going.
                let waiting = messages.try_iter().take(limits::MESSAGE_BURST as usize);
                [first].into_iter().chain(waiting).for_each(|message| message(&mut room));
            }
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => break,
        }
        if Instant::now() >= due {
            room.tick()?;
            // A world that cannot keep up runs slowly, and never races to make up for it.
            let earliest = Instant::now().checked_sub(SLICE).unwrap_or(due);
            due = (due + room.interval()).max(earliest);
        }
    }
    room.session_mut().store()
}
