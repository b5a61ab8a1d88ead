//! Writes a flat world into frames: its canvas, and a copy of a sprite for each body in sight.

use super::wardrobe::Outfit;
use super::{Fields, Wardrobe};
use crate::body::Colour;
use crate::formula::{Expr, Scope};
use crate::world::{Being, Id, World};
use glam::Vec2;
use serde::Serialize;
use std::sync::Arc;

/// What a flat world is drawn on.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Canvas {
    /// Its top left and bottom right corners.
    pub corners: [[f32; 2]; 2],
    /// Its colour, as `#rrggbb`.
    pub colour: String,
    /// The spacing and colour of its lines.
    pub grid: Option<(f32, String)>,
    /// The seconds in which a trail fades to nothing.
    pub trails: f32,
}

impl Canvas {
    pub(super) fn of(world: &World) -> Option<Self> {
        let look = &world.rules.look;
        world.rules.flat.then(|| Self {
            corners: world.land.bounds().map(Vec2::into),
            colour: look.ground.to_string(),
            grid: look.grid.map(|(every, colour)| (every, colour.to_string())),
            trails: look.trails,
        })
    }
}

/// What can change about a sprite from one frame to the next, with nothing built again.
pub(crate) struct Shine {
    /// Multiplies its colours.
    pub tint: Expr,
    /// Its scale, its brightness, and the brightness of its trail.
    pub amounts: [Expr; 3],
}

impl Shine {
    /// The greatest of each amount.
    pub const MOST: f32 = 4.0;

    pub fn tint(being: Being) -> Option<Colour> {
        let shine = being.world.kind(being.row).body.as_ref()?.shine.as_ref()?;
        Some(being.world.scope(being.row).eval(&shine.tint).colour())
    }
}

/// The copies of one sprite.
struct Batch {
    outfit: Arc<Outfit>,
    copies: Vec<u8>,
}

/// The sprites that one viewer can see.
#[derive(Default)]
pub(super) struct Sprites {
    /// Who was in each row at the last frame, and where.
    before: Vec<Option<(Id, Vec2)>>,
    batches: Vec<Batch>,
}

impl Sprites {
    /// [`Frame::bodies`](super::Frame::bodies), for all that lie between two corners.
    pub fn write(
        &mut self,
        world: &World,
        [least, most]: [Vec2; 2],
        fields: &mut Fields,
        wardrobe: &mut Wardrobe,
    ) -> Vec<u8> {
        let place = |being: Being| world.state.motion.position[being.row];
        let in_sight = |&being: &Being| place(being).clamp(least, most) == place(being);
        let animated = world.rules.kinds_where(|kind| {
            kind.rolls.iter().any(|field| world.rules.fields[field.index()].in_view)
        });
        let animated = world.rows_of(animated).map(|row| Being { world, row });
        fields.advance(world, animated.filter(in_sight).map(Being::id));

        self.before.resize(world.state.len(), None);
        self.batches.clear();
        // Things first, so that beings are drawn over them.
        for kind in &world.rules.entrances {
            let body = world.rules.kinds[kind.index()].body.as_ref();
            let Some(shine) = body.and_then(|body| body.shine.as_ref()) else { continue };
            for row in world.rows_of(crate::world::KindSet::of(*kind)) {
                let being = Being { world, row };
                let before = self.before[row].replace((being.id(), place(being)));
                let from = before.filter(|before| before.0 == being.id()).map(|before| before.1);
                if in_sight(&being)
                    && let Some(outfit) = wardrobe.outfit(being)
                {
                    let path = [from.unwrap_or(place(being)), place(being)];
                    write_copy(being, path, shine, &fields.scope(world, row), self.batch(outfit));
                }
            }
        }

        let mut bytes = Vec::new();
        for Batch { outfit, copies } in &mut self.batches {
            bytes.extend(outfit.hash.to_le_bytes());
            bytes.extend((copies.len() as u64).to_le_bytes());
            bytes.append(copies);
        }
        bytes
    }

    fn batch(&mut self, outfit: Arc<Outfit>) -> &mut Vec<u8> {
        if self.batches.last().is_none_or(|batch| batch.outfit.hash != outfit.hash) {
            self.batches.push(Batch { outfit, copies: Vec::new() });
        }
        let last = self.batches.len() - 1;
        &mut self.batches[last].copies
    }

    /// The bodies of the last frame.
    pub fn outfits(&self) -> impl Iterator<Item = &Arc<Outfit>> {
        self.batches.iter().map(|batch| &batch.outfit)
    }
}

fn write_copy(being: Being, path: [Vec2; 2], shine: &Shine, scope: &Scope, bytes: &mut Vec<u8>) {
    // A thing cannot be selected.
    let id = if being.is_thing() { -1.0 } else { being.id().number() as f64 };
    let [east, south] =
        (being.world.heading(being.row) * 127.0).to_array().map(|it| it as i8 as u8);
    let [red, green, blue] = scope.eval(&shine.tint).colour().0;
    let byte = |amount| (scope.eval(amount).single() * (255.0 / Shine::MOST) + 0.5) as u8;
    let [scale, brightness, trail] = shine.amounts.each_ref().map(byte);
    bytes.extend_from_slice(&id.to_le_bytes());
    let path = [path[0].x, path[0].y, path[1].x, path[1].y].map(f32::to_le_bytes);
    bytes.extend_from_slice(path.as_flattened());
    bytes.extend_from_slice(&[red, green, blue, brightness, east, south, scale, trail]);
}
