//! The clips with which a creature is exported.

use super::plan::{CLAWS, EARS, EYES, HEAD, LEAN, RECIPE, SQUASH, TAIL, TILT};
use crate::baking::{Take, bake};
use liveling_anim::{Body, Clip, Signal};
use std::f32::consts::{PI, TAU};

/// In metres a second.
const WALK: f32 = 0.8;
const RUN: f32 = 2.4;

/// Rises from 0 to 1 and falls again, between two shares of a clip.
fn swell(share: f32, from: f32, to: f32) -> f32 {
    0.5 - 0.5 * libm::cosf(TAU * ((share - from) / (to - from)).clamp(0.0, 1.0))
}

fn channels(values: &[(Signal, f32)]) -> Vec<f32> {
    let value = |index| values.iter().find(|it| it.0 == Signal::Channel(index));
    (0..RECIPE.channels.len()).map(|index| value(index).map_or(0.0, |it| it.1)).collect()
}

fn idle(share: f32) -> (f32, Vec<f32>) {
    let blink = -1.2 * swell(share, 0.6, 0.67);
    (0.0, channels(&[(TILT, 0.15 * swell(share, 0.1, 0.9)), (EYES, blink)]))
}

fn hop(share: f32) -> (f32, Vec<f32>) {
    let flight = ((share - 0.25) / 0.45).clamp(0.0, 1.0);
    let crouch = 0.3 * (swell(share, 0.0, 0.3) + swell(share, 0.66, 0.95));
    let stretch = swell(share, 0.2, 0.7);
    let values = [(SQUASH, crouch - 0.18 * stretch), (CLAWS, stretch), (EYES, 0.6 * stretch)];
    (1.2 * flight * (1.0 - flight), channels(&values))
}

fn wave(share: f32) -> (f32, Vec<f32>) {
    let (glad, beat) = (libm::sinf(PI * share), libm::sinf(3.0 * TAU * share));
    let values =
        [(CLAWS, 0.75 + 0.25 * beat), (TAIL, beat), (EARS, 0.8), (TILT, 0.25), (HEAD, 0.2)];
    (0.0, channels(&values.map(|(signal, value)| (signal, value * glad))))
}

pub fn clips(body: &Body) -> Vec<Clip> {
    let standing = |name, seconds, act: fn(f32) -> (f32, Vec<f32>)| {
        bake(body, &Take { name, seconds, speed: 0.0, act: &act })
    };
    let going = |name, speed: f32| {
        // Whole strides, for about a second and a half.
        let cadence = if body.gait.legs.is_empty() { 0.5 } else { body.gait.cadence_at(speed) };
        let seconds = (1.5 * cadence).round().max(1.0) / cadence;
        let act = |_| (0.0, channels(&[(LEAN, 0.1 * speed), (HEAD, 0.08 * speed)]));
        bake(body, &Take { name, seconds, speed, act: &act })
    };
    vec![
        standing("idle", 4.0, idle),
        going("walk", WALK),
        going("run", RUN),
        standing("hop", 1.0, hop),
        standing("wave", 1.6, wave),
    ]
}
