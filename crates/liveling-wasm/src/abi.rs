//! All that crosses between JavaScript and the engine.
//!
//! A message is parts, each after its length as a `u32`. The first is JSON, and the rest are bytes.
//! JavaScript writes one into the room that [`reserve`] makes, and copies one out before it returns.
#![expect(unsafe_code, reason = "imports and exports are named outside Rust's sight")]

use crate::calls::{Engine, Failure};
use liveling_engine::Argument;
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::cell::RefCell;

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    /// Takes the answer to a call.
    safe fn reply(message: *const u8, length: usize);
    /// Runs a file operation, and writes its answer.
    safe fn disk(message: *const u8, length: usize);
    /// Calls one of the game's functions, and writes its answer.
    safe fn ask(message: *const u8, length: usize);
    /// Takes the words of a panic. The instance then traps.
    safe fn panicked(message: *const u8, length: usize);
    /// Milliseconds since some fixed moment.
    pub safe fn elapsed() -> f64;
    /// Milliseconds since 1970.
    pub safe fn date() -> f64;
    /// Minutes by which local time is ahead of UTC.
    pub safe fn zone() -> i32;
}

thread_local! {
    static INBOX: RefCell<Vec<u8>> = RefCell::default();
    static ENGINE: RefCell<Engine> = {
        std::panic::set_hook(Box::new(|panic| hand(panicked, &panic.to_string(), &[])));
        RefCell::default()
    };
}

/// Only its name matters: `export site` looks for that in an engine that it is handed.
#[unsafe(export_name = concat!("liveling ", env!("CARGO_PKG_VERSION"), ";"))]
extern "C" fn version() {}

/// Makes room for a message.
#[unsafe(no_mangle)]
extern "C" fn reserve(length: usize) -> *mut u8 {
    INBOX.set(vec![0; length]);
    INBOX.with_borrow_mut(|inbox| inbox.as_mut_ptr())
}

/// Does what the message asks, and replies.
#[unsafe(no_mangle)]
extern "C" fn call() {
    let answer = ENGINE.with_borrow_mut(|engine| {
        let (call, bytes) = receive().map_err(Failure::from)?;
        engine.answer(call, bytes)
    });
    match answer {
        Ok(answer) => hand(reply, &Ok::<_, ()>(&answer.json), &answer.parts),
        Err(failure) => hand(reply, &Err::<(), _>(failure), &[]),
    }
}

/// Has JavaScript run a file operation, and gives the answer's JSON and bytes.
pub fn consult<T: DeserializeOwned>(request: &impl Serialize, bytes: &[u8]) -> (T, Vec<u8>) {
    hand(disk, request, &[bytes.into()]);
    let (json, bytes) = receive().expect("the host answers each request in its own form");
    (json, bytes.unwrap_or_default())
}

/// What one of the game's functions gives. Whatever is no value is none.
pub fn ask_game(question: &impl Serialize) -> Argument {
    hand(ask, question, &[]);
    receive().map_or(Argument::None, |(answer, _)| answer)
}

/// The numbers that JavaScript sent as a `Float64Array`.
pub fn doubles(bytes: &[u8]) -> Vec<f64> {
    bytes.as_chunks().0.iter().copied().map(f64::from_le_bytes).collect()
}

/// Numbers for JavaScript to read as a `Float32Array`.
pub fn singles(numbers: &[f32]) -> Vec<u8> {
    numbers.iter().flat_map(|it| it.to_le_bytes()).collect()
}

fn hand(take: extern "C" fn(*const u8, usize), json: &impl Serialize, parts: &[Vec<u8>]) {
    let json = serde_json::to_vec(json).expect("a message is plain data");
    let mut message = Vec::new();
    for part in [&json].into_iter().chain(parts) {
        message.extend((part.len() as u32).to_le_bytes());
        message.extend(part);
    }
    take(message.as_ptr(), message.len());
}

/// The JSON of the message that was written last, and its bytes if it has any.
fn receive<T: DeserializeOwned>() -> Result<(T, Option<Vec<u8>>), String> {
    let message = INBOX.take();
    let (json, rest) = split(&message).ok_or("the message is cut short")?;
    let json = serde_json::from_slice(json).map_err(|why| {
        // The place is one in our own JSON, which the user never saw.
        why.to_string().split(" at line ").next().unwrap_or_default().to_owned()
    })?;
    Ok((json, split(rest).map(|(bytes, _)| bytes.into())))
}

fn split(message: &[u8]) -> Option<(&[u8], &[u8])> {
    let (length, rest) = message.split_first_chunk()?;
    rest.split_at_checked(u32::from_le_bytes(*length) as usize)
}
