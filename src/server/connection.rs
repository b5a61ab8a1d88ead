//! Carries one viewer's requests to a room and its frames back, within the limits.

use super::limits::{self, Allowance};
use super::room::{Entrance, Ticket};
use axum::extract::ws::{CloseFrame, Message, WebSocket, close_code};
use liveling_host::room::Role;
use std::time::{Duration, Instant};
use tokio::sync::OwnedSemaphorePermit;
use tokio::time::{interval_at, timeout};

/// Why the server ends a connection: a WebSocket close code, and words for the page to show.
type Dismissal = (u16, &'static str);

const FULL: Dismissal = (close_code::AGAIN, "The server has as many visitors as it allows.");
const BEHIND: Dismissal = (close_code::AGAIN, "This page fell too far behind the world.");
const SILENT: Dismissal = (close_code::AWAY, "This page stopped answering.");
const FLOODING: Dismissal = (close_code::POLICY, "This page sent too many messages.");
const UNREADABLE: Dismissal = (close_code::POLICY, "A message was too large, or broken.");
const MALFORMED: Dismissal = (close_code::POLICY, "A message was not a request.");

/// Serves a viewer until it leaves or is dismissed. With no `seat`, the server is full.
pub async fn attend(
    mut socket: WebSocket,
    entrance: Entrance,
    role: Role,
    key: Option<String>,
    seat: Option<OwnedSemaphorePermit>,
) {
    let ending = match seat {
        Some(_seat) => relay(&mut socket, entrance.enter(role, key)).await,
        None => Err(FULL),
    };
    let farewell = async {
        if let Err((code, reason)) = ending {
            socket
                .send(Message::Close(Some(CloseFrame { code, reason: reason.into() })))
                .await
                .ok();
        }
        // Closing with data unread would reset the connection, and lose the reason with it.
        while let Some(Ok(_)) = socket.recv().await {}
    };
    timeout(Duration::from_secs(2), farewell).await.ok();
}

async fn relay(socket: &mut WebSocket, mut ticket: Ticket) -> Result<(), Dismissal> {
    let mut heard = Instant::now();
    let mut allowance = Allowance::new(heard);
    let mut pings = interval_at((heard + limits::SILENCE / 4).into(), limits::SILENCE / 4);
    loop {
        let outgoing = tokio::select! {
            frame = ticket.frames.recv() => Message::Binary(frame.ok_or(BEHIND)?.into()),
            _ = pings.tick() => {
                if heard.elapsed() > limits::SILENCE {
                    return Err(SILENT);
                }
                Message::Ping(Default::default())
            }
            incoming = socket.recv() => {
                heard = Instant::now();
                match incoming.transpose().or(Err(UNREADABLE))? {
                    None | Some(Message::Close(_)) => return Ok(()),
                    Some(_) if !allowance.spend(heard) => return Err(FLOODING),
                    Some(Message::Text(text)) => {
                        ticket.ask(serde_json::from_str(&text).or(Err(MALFORMED))?);
                    }
                    Some(Message::Binary(_)) => return Err(MALFORMED),
                    Some(Message::Ping(_) | Message::Pong(_)) => {}
                }
                continue;
            }
        };
        timeout(limits::SILENCE, socket.send(outgoing)).await.or(Err(SILENT))?.or(Err(SILENT))?;
    }
}
