//! Carries one viewer's requests to a room and its frames back, within the limits.

use super::limits::{self, Allowance};
use super::room::{Entrance, Ticket};
use futures_util::{SinkExt, StreamExt};
use hyper::upgrade::Upgraded;
use hyper_util::rt::TokioIo;
use liveling_host::room::Role;
use liveling_view::Frame;
use std::mem::{replace, take};
use std::time::{Duration, Instant};
use tokio::sync::OwnedSemaphorePermit;
use tokio::time::{interval_at, timeout};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::frame::coding::{CloseCode, Data, OpCode};
use tokio_tungstenite::tungstenite::protocol::{self, CloseFrame, WebSocketConfig};

type WebSocket = WebSocketStream<TokioIo<Upgraded>>;

/// A frame goes as one message, in fragments of so many bytes. A socket's buffer stays as large as
/// the largest that it has had.
const FRAGMENT: usize = 64 << 10;

/// Why the server ends a connection: a WebSocket close code, and words for the page to show.
type Dismissal = (CloseCode, &'static str);

const FULL: Dismissal = (CloseCode::Again, "The server has as many visitors as it allows.");
const BEHIND: Dismissal = (CloseCode::Again, "This page fell too far behind the world.");
const SILENT: Dismissal = (CloseCode::Away, "This page stopped answering.");
const FLOODING: Dismissal = (CloseCode::Policy, "This page sent too many messages.");
const UNREADABLE: Dismissal = (CloseCode::Policy, "A message was too large, or broken.");
const MALFORMED: Dismissal = (CloseCode::Policy, "A message was not a request.");

/// Serves a viewer until it leaves or is dismissed. With no `seat`, the server is full.
pub async fn attend(
    upgraded: Upgraded,
    entrance: Entrance,
    role: Role,
    key: Option<String>,
    seat: Option<OwnedSemaphorePermit>,
) {
    let most = Some(limits::MESSAGE_SIZE);
    let config = WebSocketConfig::default().max_message_size(most).max_frame_size(most);
    let mut socket =
        WebSocket::from_raw_socket(TokioIo::new(upgraded), protocol::Role::Server, Some(config))
            .await;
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
        while let Some(Ok(_)) = socket.next().await {}
    };
    timeout(Duration::from_secs(2), farewell).await.ok();
}

async fn relay(socket: &mut WebSocket, mut ticket: Ticket) -> Result<(), Dismissal> {
    let mut heard = Instant::now();
    let mut allowance = Allowance::new(heard);
    let mut pings = interval_at((heard + limits::SILENCE / 4).into(), limits::SILENCE / 4);
    loop {
        tokio::select! {
            frame = ticket.frames.recv() => send_frame(socket, frame.ok_or(BEHIND)?).await?,
            _ = pings.tick() => {
                if heard.elapsed() > limits::SILENCE {
                    return Err(SILENT);
                }
                send(socket, Message::Ping(Default::default())).await?;
            }
            incoming = socket.next() => {
                heard = Instant::now();
                match incoming.transpose().or(Err(UNREADABLE))? {
                    None | Some(Message::Close(_)) => return Ok(()),
                    Some(_) if !allowance.spend(heard) => return Err(FLOODING),
                    Some(Message::Text(text)) => {
                        ticket.ask(serde_json::from_str(&text).or(Err(MALFORMED))?);
                    }
                    Some(Message::Binary(_) | Message::Frame(_)) => return Err(MALFORMED),
                    Some(Message::Ping(_) | Message::Pong(_)) => {}
                }
            }
        }
    }
}

async fn send(socket: &mut WebSocket, message: Message) -> Result<(), Dismissal> {
    timeout(limits::SILENCE, socket.send(message)).await.or(Err(SILENT))?.or(Err(SILENT))
}

async fn send_frame(socket: &mut WebSocket, frame: Frame) -> Result<(), Dismissal> {
    let (mut bytes, mut kind) = (Vec::new(), Data::Binary);
    let fragment = |bytes: Vec<u8>, kind, is_last| {
        Message::Frame(protocol::frame::Frame::message(bytes, OpCode::Data(kind), is_last))
    };
    for piece in &frame.pieces() {
        for part in piece.chunks(FRAGMENT) {
            if bytes.len() + part.len() > FRAGMENT {
                send(socket, fragment(take(&mut bytes), replace(&mut kind, Data::Continue), false))
                    .await?;
            }
            bytes.extend_from_slice(part);
        }
    }
    send(socket, fragment(bytes, kind, true)).await
}
