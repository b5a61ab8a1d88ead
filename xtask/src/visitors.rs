//! Times the village while many visitors walk about in it, each over a connection of its own.

use crate::{builds, shell::command};
use anyhow::{Context, Result, ensure};

use serde_json::{Value, json};
use std::{
    io::{BufRead, BufReader},
    process::Stdio,
    thread,
    time::{Duration, Instant},
};
use tungstenite::Message;

const STEPS_PER_SECOND: u32 = 30;
const USUAL: u32 = 64;
/// The visitors arrive at once, and are timed for this long while their bodies are built and sent.
const ARRIVING: Duration = Duration::from_secs(20);
/// Then they are timed for this long again.
const WALKING: Duration = Duration::from_secs(20);
/// By then the server has given up waiting for them to come back.
const LEAVING: Duration = Duration::from_secs(12);
/// The least share of its rate that the world may run at.
const FULL_RATE: f64 = 0.99;

/// What one visitor received in a stretch of time.
#[derive(Clone, Copy, Default)]
struct Tally {
    seconds: f64,
    /// Of the world's time.
    lived: f64,
    frames: u32,
    bytes: usize,
    longest_wait: Duration,
}

pub fn run(args: &[String]) -> Result<()> {
    let count = args.first().map_or(Ok(USUAL), |count| count.parse()).context("how many?")?;
    ensure!((1..=64).contains(&count), "a server takes from 1 to 64 visitors");

    let mut play = command(builds::release()?, "play village --port 0 --no-open");
    let mut server = play.stdout(Stdio::piped()).spawn()?;
    let line = BufReader::new(server.stdout.take().context("no output")?).lines().next();
    let tallies = line.context("`play` printed no address").and_then(|line| crowd(&line?, count));
    thread::sleep(LEAVING);
    let status =
        std::fs::read_to_string(format!("/proc/{}/status", server.id())).unwrap_or_default();
    server.kill()?;
    server.wait()?;

    println!("{count} visitors   steps/s   frames/s each   KB/s each   longest wait, ms");
    let mut slowest = f64::MAX;
    let tallies = tallies?;
    for (stretch, name) in ["arriving", "walking"].into_iter().enumerate() {
        let each = || tallies.iter().map(|tallies| tallies[stretch]);
        let mean = |of: fn(Tally) -> f64| {
            each().map(|it| of(it) / it.seconds).sum::<f64>() / f64::from(count)
        };
        let (rate, wait) = (mean(|it| it.lived), each().map(|it| it.longest_wait).max());
        println!(
            "{name:11} {:9.2} {:15.2} {:11.0} {:18}",
            rate * f64::from(STEPS_PER_SECOND),
            mean(|it| it.frames.into()),
            mean(|it| it.bytes as f64) / 1000.0,
            wait.unwrap_or_default().as_millis(),
        );
        slowest = rate;
    }
    for (key, when) in [("VmHWM:", "at its peak"), ("VmRSS:", "once they have left")] {
        let kilobytes =
            status.lines().find_map(|it| it.strip_prefix(key)?.split_whitespace().next());
        if let Some(kilobytes) = kilobytes {
            println!("The server takes {:.0} MB {when}.", kilobytes.parse::<f64>()? * 1024e-6);
        }
    }
    ensure!(slowest >= FULL_RATE, "the world ran at {:.0}% of its rate", 100.0 * slowest);
    Ok(())
}

fn crowd(greeting: &str, count: u32) -> Result<Vec<[Tally; 2]>> {
    let host = greeting.split_once("http://").context("`play` printed no address")?.1.trim();
    thread::scope(|scope| {
        let visitors: Vec<_> = (0..count).map(|it| scope.spawn(move || visit(host, it))).collect();
        visitors.into_iter().map(|it| it.join().ok().context("a visitor panicked")?).collect()
    })
}

/// Walks and runs in circles near the others, and hails now and then, asking for every frame.
fn visit(host: &str, number: u32) -> Result<[Tally; 2]> {
    let address = format!("ws://{host}worlds/village/socket?visitor={number:032}");
    let (mut socket, _) = tungstenite::connect(address)?;
    let (mut tallies, mut last) = ([Tally::default(); 2], None::<(Instant, f64)>);
    let (start, mut frames) = (Instant::now(), number);
    while start.elapsed() < ARRIVING + WALKING {
        let Message::Binary(bytes) = socket.read()? else { continue };
        let length = u32::from_le_bytes(bytes[..4].try_into()?) as usize;
        let frame: Value = serde_json::from_slice(&bytes[4..4 + length])?;
        let now = (Instant::now(), frame["time"].as_f64().context("a frame has no time")?);
        if let Some((then, time)) = last.replace(now) {
            let tally = &mut tallies[usize::from(start.elapsed() > ARRIVING)];
            tally.seconds += (now.0 - then).as_secs_f64();
            tally.lived += now.1 - time;
            tally.frames += 1;
            tally.bytes += bytes.len();
            tally.longest_wait = tally.longest_wait.max(now.0 - then);
        }
        frames += 1;
        let mut send = |request: Value| socket.send(Message::text(request.to_string()));
        send(json!({ "ready": 1 }))?;
        let act = |name, arguments| json!({ "act": { "serial": 0, "name": name, "arguments": arguments } });
        if frames.is_multiple_of(10) {
            let angle = f64::from(number) * 2.4 + 0.4 * now.1;
            let arguments =
                json!({ "direction": [angle.cos(), angle.sin()], "pace": 1 + number % 2 });
            send(act("move", arguments))?;
        }
        if (frames + 7 * number).is_multiple_of(300) {
            send(act("hail", json!({})))?;
        }
    }
    Ok(tallies)
}
