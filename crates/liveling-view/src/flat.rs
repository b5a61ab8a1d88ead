//! Writes a flat world into frames: its canvas, and a copy of a sprite for each body in sight.

use crate::mesh_cache::CachedBody;
use crate::{BodyPlan, Fields, MeshCache, Observed, ObservedBeing};
use glam::Vec2;
use liveling_anim::Flipbook;
use liveling_formula::{Colour, Dice, Expr, Id, KindId, KindSet, Value};
use liveling_sim::eval::Scope;
use rustc_hash::FxHashMap;
use serde::Serialize;
use std::sync::Arc;

/// In place of an id, for a thing, which cannot be selected.
const THING: f64 = -1.0;
/// Likewise, for scenery.
const SCENERY: f64 = -2.0;
/// Pixel art turns round only once it heads this far the other way, so that it does not flicker.
const TURNS_AT: f32 = 0.2;
/// The seconds in which it turns round.
const TURNS_IN: f32 = 0.2;
/// Seconds by which each copy of a piece of scenery is ahead of the one before.
const STAGGER: f64 = 1.37;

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
    /// Whether it is drawn at its own size, and scaled up with hard pixels.
    pub pixelated: bool,
}

impl Canvas {
    pub(super) fn of(world: Observed) -> Option<Self> {
        let look = &world.presentation.flat_look;
        world.rules.flat.then(|| Self {
            corners: world.land.bounds().map(Vec2::into),
            colour: world.presentation.look.ground.to_string(),
            grid: look.grid.map(|(every, colour)| (every, colour.to_string())),
            trails: look.trails,
            pixelated: look.pixelated,
        })
    }
}

/// The keys of `[look]` that only a flat world has. [`Canvas`] describes the plain ones.
#[derive(Default)]
pub struct FlatLook {
    pub grid: Option<(f32, Colour)>,
    pub trails: f32,
    pub pixelated: bool,
    /// Multiplies the tint of everything.
    pub light: Option<Expr>,
    pub scenery: Vec<Piece>,
}

/// Copies of a body that are drawn, but are no part of the world. Its formulas read `index`.
pub struct Piece {
    pub body: BodyPlan,
    /// Where each copy is.
    pub places: Vec<Expr>,
}

/// How a sprite is drawn. All but its layer can change from one frame to the next, with nothing
/// built again.
pub struct SpriteStyle {
    /// Multiplies its colours.
    pub tint: Expr,
    /// Its scale, its brightness, and the brightness of its trail.
    pub amounts: [Expr; 3],
    /// Multiplies the rate of its frames.
    pub pace: Expr,
    /// A higher one is drawn over a lower.
    pub layer: i32,
}

impl SpriteStyle {
    /// The greatest of each amount.
    pub const MOST: f32 = 4.0;

    /// A colour of a being's body, under any tint that it has.
    pub fn tinted(being: ObservedBeing, own: Colour) -> Colour {
        let style =
            being.world.appearance(being.row).body.as_ref().and_then(|body| body.style.as_ref());
        style.map_or(own, |it| under(own, being.world.scope(being.row).eval(&it.tint).colour()))
    }

    fn pace(&self, scope: &Scope) -> f64 {
        scope.number(&self.pace).clamp(0.0, Self::MOST.into())
    }
}

/// The copies of one sprite.
struct Batch {
    cached: Arc<CachedBody>,
    copies: Vec<u8>,
}

/// How far one being's flipbook has got.
#[derive(Clone, Copy)]
struct Playing {
    seconds: f64,
    faces_left: bool,
    /// From −1, facing left, to 1, facing right.
    side: f32,
}

/// One copy, before its [`SpriteStyle`] is worked out.
struct Copy {
    id: f64,
    /// Where it was at the last frame, and where it is.
    path: [Vec2; 2],
    /// Its heading, or a flipbook's side and frame.
    pose: [u8; 2],
}

enum Sprited {
    Piece(usize),
    Kind(KindId),
}

/// The sprites that one viewer can see.
#[derive(Default)]
pub(super) struct Sprites {
    /// Who was in each row at the last frame, and where.
    before: Vec<Option<(Id, Vec2)>>,
    playing: FxHashMap<Id, Playing>,
    /// The world's time at the last frame.
    time: f64,
    /// The light of this frame, if the world has any.
    light: Option<Colour>,
    batches: Vec<Batch>,
}

impl Sprites {
    /// [`Frame::bodies`](super::Frame::bodies), for all that lie between two corners.
    pub fn write(
        &mut self,
        world: Observed,
        [least, most]: [Vec2; 2],
        fields: &mut Fields,
        mesh_cache: &mut MeshCache,
    ) -> Vec<u8> {
        let place = |being: ObservedBeing| world.state.motion.position[being.row];
        let in_sight = |&being: &ObservedBeing| place(being).clamp(least, most) == place(being);
        let animated = world.rules.kinds_where(|kind| {
            kind.rolls.iter().any(|field| world.rules.fields[field.index()].in_view)
        });
        let animated = world.rows_of(animated).map(|row| world.at(row));
        fields.advance(world, animated.filter(in_sight).map(|being| being.id()));

        // Only so many sprites are built for a frame, and those that move are missed first.
        let movers = world.rows_of(world.rules.kinds_where(|kind| kind.mover.moves));
        let movers = movers.map(|row| world.at(row)).filter(in_sight);
        if mesh_cache.was_spent {
            movers.for_each(|being| _ = mesh_cache.cached(being));
        }

        let light = world.presentation.flat_look.light.as_ref();
        self.light = light.map(|light| world.patch_scope(0).eval(light).colour());
        let passed = world.time() - std::mem::replace(&mut self.time, world.time());
        let played = std::mem::take(&mut self.playing);
        self.before.resize(world.state.len(), None);
        self.batches.clear();
        for (subject, style) in back_to_front(world) {
            let kind = match subject {
                Sprited::Kind(kind) => kind,
                Sprited::Piece(piece) => {
                    self.add_piece(world, piece, style, mesh_cache);
                    continue;
                }
            };
            let mut rows: Vec<_> = world
                .rows_of(KindSet::of(kind))
                .filter(|&row| !world.at(row).is_stowed())
                .collect();
            if !world.rules.kinds[kind.index()].mover.moves {
                // Of those that stand, the lower in the picture is the nearer.
                rows.sort_by(|&one, &other| {
                    place(world.at(one)).y.total_cmp(&place(world.at(other)).y)
                });
            }
            for row in rows {
                let (being, id) = (world.at(row), world.id(row));
                let before = self.before[row].replace((id, place(being)));
                let from = before.filter(|before| before.0 == id).map(|before| before.1);
                let Some(cached) = in_sight(&being).then(|| mesh_cache.cached(being)).flatten()
                else {
                    continue;
                };
                let (scope, heading) = (fields.scope(world, row), world.heading(row));
                let pose = flipbook(&cached).map_or(heading.to_array().map(signed), |book| {
                    let playing = played.get(&id).map_or(Playing::new(heading), |playing| {
                        playing.advanced(heading, passed, style.pace(&scope))
                    });
                    self.playing.insert(id, playing);
                    [signed(playing.side), book.frame(playing.seconds)]
                });
                let id = if being.is_thing() { THING } else { id.number() as f64 };
                let path = [from.unwrap_or(place(being)), place(being)];
                self.add(cached, Copy { id, path, pose }, style, &scope);
            }
        }

        let mut bytes = Vec::new();
        for Batch { cached, copies } in &mut self.batches {
            bytes.extend(cached.hash.to_le_bytes());
            bytes.extend((copies.len() as u64).to_le_bytes());
            bytes.append(copies);
        }
        bytes
    }

    fn add_piece(
        &mut self,
        world: Observed,
        piece: usize,
        style: &SpriteStyle,
        mesh_cache: &mut MeshCache,
    ) {
        let Piece { body, places } = &world.presentation.flat_look.scenery[piece];
        let alike = body.settings.iter().all(|(_, blank)| blank.is_constant());
        for (index, at) in places.iter().enumerate() {
            // Its rolls stay as they are, and are the same for every seed.
            let dice = Some(Dice::new(piece as u64).with(index as u64));
            let locals = [Value::from(index as f64)];
            let scope = Scope { dice, locals: &locals, ..world.patch_scope(0) };
            let Some(at) = scope.eval(at).vector() else { continue };
            let cached =
                mesh_cache.piece([piece, if alike { 0 } else { index }], || body.design(&scope));
            let seconds = world.time() * style.pace(&scope) + STAGGER * index as f64;
            let pose = [signed(1.0), flipbook(&cached).map_or(0, |book| book.frame(seconds))];
            self.add(cached, Copy { id: SCENERY, path: [at; 2], pose }, style, &scope);
        }
    }

    fn add(&mut self, cached: Arc<CachedBody>, copy: Copy, style: &SpriteStyle, scope: &Scope) {
        if self.batches.last().is_none_or(|batch| batch.cached.hash != cached.hash) {
            self.batches.push(Batch { cached, copies: Vec::new() });
        }
        let tint = scope.eval(&style.tint).colour();
        let Colour(tint) = self.light.map_or(tint, |light| under(tint, light));
        let byte = |amount| (scope.eval(amount).single() * (255.0 / SpriteStyle::MOST) + 0.5) as u8;
        let [scale, brightness, trail] = style.amounts.each_ref().map(byte);
        let (Copy { id, path: [from, to], pose }, [red, green, blue]) = (copy, tint);
        let last = self.batches.len() - 1;
        let bytes = &mut self.batches[last].copies;
        bytes.extend_from_slice(&id.to_le_bytes());
        bytes.extend_from_slice([from.x, from.y, to.x, to.y].map(f32::to_le_bytes).as_flattened());
        bytes.extend_from_slice(&[red, green, blue, brightness, pose[0], pose[1], scale, trail]);
    }

    /// The bodies of the last frame.
    pub fn cached_bodies(&self) -> impl Iterator<Item = &Arc<CachedBody>> {
        self.batches.iter().map(|batch| &batch.cached)
    }
}

/// Within a layer, things are drawn over scenery and beings over things.
fn back_to_front(world: Observed<'_>) -> Vec<(Sprited, &SpriteStyle)> {
    let Observed { simulation, presentation } = world;
    let pieces = presentation.flat_look.scenery.iter().enumerate();
    let pieces = pieces.map(|(index, piece)| (Sprited::Piece(index), Some(&piece.body)));
    let kinds = simulation.rules.spawn_order.iter();
    let kinds =
        kinds.map(|&kind| (Sprited::Kind(kind), presentation.kinds[kind.index()].body.as_ref()));
    let drawn = pieces.chain(kinds).filter_map(|(it, body)| Some((it, body?.style.as_ref()?)));
    let mut drawn: Vec<_> = drawn.collect();
    drawn.sort_by_cached_key(|(_, style)| style.layer);
    drawn
}

fn under(Colour(own): Colour, Colour(light): Colour) -> Colour {
    Colour([0, 1, 2].map(|part| (u16::from(own[part]) * u16::from(light[part]) / 255) as u8))
}

fn flipbook(cached: &CachedBody) -> Option<&Flipbook> {
    cached.body.sprite.as_ref()?.flipbook.as_ref()
}

/// A number from −1 to 1, as an `i8` in which 127 stands for 1.
fn signed(number: f32) -> u8 {
    (number * 127.0) as i8 as u8
}

impl Playing {
    fn new(heading: Vec2) -> Self {
        let faces_left = heading.x < -TURNS_AT;
        Self { seconds: 0.0, faces_left, side: if faces_left { -1.0 } else { 1.0 } }
    }

    fn advanced(self, heading: Vec2, passed: f64, pace: f64) -> Self {
        let faces_left = if heading.x.abs() > TURNS_AT { heading.x < 0.0 } else { self.faces_left };
        let turn = passed as f32 * if faces_left { -2.0 } else { 2.0 } / TURNS_IN;
        let side = (self.side + turn).clamp(-1.0, 1.0);
        Self { seconds: self.seconds + passed * pace, faces_left, side }
    }
}
