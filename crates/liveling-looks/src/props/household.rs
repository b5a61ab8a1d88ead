//! What furnishes a house, a shop or a street. Whoever uses one comes to it from +z.

use super::fence::STONE;
use super::furniture::WOOD;
use super::joinery::{Joinery, spaced};
use super::{COLOUR, TRIM, goods, rigid};
use crate::sculpt::{Armature, Coat, lathe, rgb};
use crate::{Generator, param};
use glam::{Vec2, Vec3};
use liveling_anim::{Body, Effect, Finish, Signal};
use liveling_formula::Colour;
use liveling_recipes::{Design, Param, ParamKind, Recipe};

const IRON: Colour = rgb(0x3f4048);
const LINEN: Colour = rgb(0xf4ecda);
const WIDTH: Param = param("width", ParamKind::Length(0.8, 6.0));

const WARES: Param = param("wares", ParamKind::Choice(&["loaves", "fruit", "cloth", "mugs"]));
/// How many places for wares a counter has.
const PLACES: usize = 12;

const fn recipe(name: &'static str, params: &'static [Param]) -> Recipe {
    Recipe { name, params, channels: &[] }
}

pub(crate) const COT: Generator = (recipe("cot", &[COLOUR, TRIM]), cot);
pub(crate) const STOOL: Generator = (recipe("stool", &[COLOUR]), stool);
pub(crate) const COUNTER: Generator = (
    Recipe {
        name: "counter",
        params: &[WIDTH, COLOUR, param("awning", ParamKind::Colour), WARES],
        channels: &["stock"],
    },
    counter,
);
pub(crate) const OVEN: Generator = (recipe("oven", &[COLOUR]), oven);
pub(crate) const QUERN: Generator = (recipe("quern", &[COLOUR]), quern);
pub(crate) const BARREL: Generator = (recipe("barrel", &[COLOUR]), barrel);
pub(crate) const LAMP: Generator =
    (recipe("lamp", &[param("height", ParamKind::Length(0.0, 5.0)), COLOUR]), lamp);

fn turned(work: &mut Joinery, profile: &[(f32, f32)], sides: u32, at: Vec3, colour: Colour) {
    let profile: Vec<_> = profile.iter().copied().map(Vec2::from).collect();
    work.set(lathe(&profile, sides, Coat::plain(colour)), at, 1.0);
}

/// A disc with sharp edges, between two heights.
fn disc(work: &mut Joinery, radius: f32, [low, high]: [f32; 2], colour: Colour) {
    let inner = radius - 0.015;
    let profile = [
        (0.0, low),
        (inner, low),
        (radius, low + 0.01),
        (radius, high - 0.01),
        (inner, high),
        (inner - 0.01, high),
        (0.0, high),
    ];
    turned(work, &profile, 18, Vec3::ZERO, colour);
}

/// A low bed, 0.9 m by 2 m, whose mattress is 0.3 m high and whose head is toward −z.
fn cot(design: &Design) -> Body {
    let mut work = Joinery::new(design);
    let (wood, blanket) =
        (design.colour("colour").unwrap_or(WOOD), design.colour("trim").unwrap_or(rgb(0xb5544a)));
    for x in [-0.43, 0.43] {
        work.beam([x, 0.15, -0.97], [x, 0.15, 0.97], [0.05, 0.14], wood);
        work.beam([x, 0.0, -0.98], [x, 0.8, -0.98], [0.08; 2], wood);
        work.beam([x, 0.0, 0.98], [x, 0.26, 0.98], [0.08; 2], wood);
    }
    for (y, z) in [(0.15, 0.98), (0.3, -0.98), (0.48, -0.98), (0.66, -0.98)] {
        work.beam([-0.43, y, z], [0.43, y, z], [0.04, 0.14], wood);
    }
    work.block([-0.4, 0.14, -0.95], [0.4, 0.28, 0.95], LINEN);
    work.block([-0.42, 0.19, -0.35], [0.42, 0.3, 0.96], blanket);
    work.block([-0.425, 0.2, -0.45], [0.425, 0.305, -0.28], blanket.mix(LINEN, 0.6));
    work.lump(Vec3::new(0.0, 0.3, -0.73), Vec3::new(0.3, 0.07, 0.19), 10, Coat::plain(LINEN));
    rigid(work.mesh, 1.0)
}

/// Its seat is 0.45 m high.
fn stool(design: &Design) -> Body {
    let (mut work, wood) = (Joinery::new(design), design.colour("colour").unwrap_or(WOOD));
    disc(&mut work, 0.19, [0.4, 0.45], wood);
    for [x, z] in [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]] {
        work.beam(
            [0.15 * x, -0.02, 0.15 * z],
            [0.09 * x, 0.41, 0.09 * z],
            [0.045; 2],
            wood.shift([0.0, 0.0, -0.08]),
        );
    }
    rigid(work.mesh, 1.0)
}

/// A bar or, with an awning, a market stall. It is 0.7 m deep and 0.95 m high. Its wares show as far
/// as its `stock` goes, from 0 to 1.
fn counter(design: &Design) -> Body {
    let mut work = Joinery::new(design);
    let (half, wood) =
        (design.number("width").unwrap_or(2.4) / 2.0, design.colour("colour").unwrap_or(WOOD));
    let (dark, planks) = (wood.shift([0.0, 0.0, -0.1]), (half / 0.1).round());
    work.block([0.05 - half, 0.0, -0.28], [half - 0.05, 0.9, 0.26], dark);
    for x in spaced(planks, half - 0.03) {
        work.beam([x, 0.0, 0.28], [x, 0.9, 0.28], [2.0 * half / planks - 0.015, 0.04], wood);
    }
    for z in spaced(3.0, 0.35) {
        work.beam([-half, 0.925, z], [half, 0.925, z], [0.226, 0.05], wood.shift([0.0, 0.0, 0.06]));
    }
    if let Some(cloth) = design.colour("awning") {
        for (x, z, top) in
            [(-half, 0.3, 2.3), (half, 0.3, 2.3), (-half, -0.3, 2.45), (half, -0.3, 2.45)]
        {
            work.beam([x, 0.0, z], [x, top, z], [0.07; 2], dark);
        }
        let (reach, stripes) = (half + 0.2, 2.0 * (half / 0.3).round() + 1.0);
        for (at, x) in spaced(stripes, reach).enumerate() {
            let (colour, width) = (if at % 2 == 0 { cloth } else { LINEN }, 2.0 * reach / stripes);
            work.beam([x, 2.68, -1.1], [x, 2.2, 0.85], [width, 0.02], colour);
            work.block([x - 0.48 * width, 2.04, 0.84], [x + 0.48 * width, 2.21, 0.86], colour);
        }
    }
    let mut armature = Armature::new();
    armature.attach(Armature::ROOT, std::mem::take(&mut work.mesh));
    for (place, wares) in
        design.choice("wares").into_iter().flat_map(|it| (0..PLACES).zip([it; PLACES]))
    {
        // They go in no order, each as the stock falls below its own share.
        let (column, row) = ((place * 5 % PLACES / 2) as f32, (place * 5 % 2) as f32);
        let at = Vec3::new((half - 0.25) * (column / 2.5 - 1.0), 0.95, 0.3 * row - 0.14);
        let bone = armature.joint(&format!("ware{place}"), Armature::ROOT, at);
        let terms = [
            (Signal::Channel(0), 1e4),
            (Signal::Constant, -1e4 * (place as f32 + 0.01) / PLACES as f32),
        ];
        armature.control(bone, Effect::Swell, [-8.0, 0.0], &terms);
        ware(&mut work, design, wares, place);
        armature.attach(bone, std::mem::take(&mut work.mesh));
    }
    armature.finish(1.0)
}

fn ware(work: &mut Joinery, design: &Design, wares: &str, place: usize) {
    let plain = Design { settings: Vec::new(), ..design.clone() };
    match wares {
        "loaves" => work.set((goods::LOAF.1)(&plain).mesh, Vec3::ZERO, 1.3),
        "mugs" => work.set((goods::MUG.1)(&plain).mesh, Vec3::ZERO, 1.0),
        "cloth" => {
            let colour = rgb([0xb5544a, 0x5b7fa6, 0xe0bb62, 0x6f9a6a, 0xf4ecda][place % 5]);
            work.block([-0.15, 0.0, -0.12], [0.15, 0.06 + 0.03 * (place % 3) as f32, 0.12], colour);
        }
        _ => {
            let coat = Coat::plain(rgb([0xdd4a3a, 0xf0b93f, 0x9dbb4f][place % 3]));
            for [x, y, z] in
                [[-0.05, 0.05, -0.04], [0.05, 0.05, -0.04], [0.0, 0.05, 0.05], [0.0, 0.125, -0.01]]
            {
                work.lump(Vec3::new(x, y, z), Vec3::splat(0.052), 7, coat);
            }
        }
    }
}

/// A domed oven on a stone base, 1.4 m square.
fn oven(design: &Design) -> Body {
    let (mut work, clay) = (Joinery::new(design), design.colour("colour").unwrap_or(rgb(0xd9a477)));
    work.masonry([[-0.7, 0.0, -0.7], [0.7, 0.8, 0.7]], [0.4, 0.22], STONE);
    let dome = [
        (0.0, 0.8),
        (0.66, 0.8),
        (0.64, 1.05),
        (0.5, 1.35),
        (0.26, 1.53),
        (0.14, 1.58),
        (0.13, 2.05),
        (0.17, 2.1),
        (0.0, 2.1),
    ];
    turned(&mut work, &dome, 16, Vec3::ZERO, clay);
    work.block([-0.33, 0.8, 0.3], [0.33, 1.25, 0.68], clay.shift([0.0, 0.0, -0.08]));
    work.block([-0.23, 0.8, 0.6], [0.23, 1.14, 0.69], rgb(0x3b2c2a));
    for (x, size, colour) in
        [(-0.11, 0.08, 0xf07a35), (0.11, 0.09, 0xf07a35), (0.0, 0.12, 0xffc85c)]
    {
        work.lump(
            Vec3::new(x, 0.84, 0.68),
            Vec3::new(0.08, size, 0.03),
            7,
            Coat(rgb(colour), Finish::Flat),
        );
    }
    rigid(work.mesh, 1.0)
}

/// A hand mill of two stones, on a stand.
fn quern(design: &Design) -> Body {
    let (mut work, stone) = (Joinery::new(design), design.colour("colour").unwrap_or(STONE));
    for [x, z] in [[-0.35, -0.35], [0.35, -0.35], [0.35, 0.35], [-0.35, 0.35]] {
        work.beam([1.15 * x, 0.0, 1.15 * z], [x, 0.45, z], [0.1; 2], WOOD);
    }
    disc(&mut work, 0.6, [0.42, 0.5], WOOD);
    disc(&mut work, 0.53, [0.5, 0.515], LINEN);
    disc(&mut work, 0.46, [0.5, 0.66], stone.shift([0.0, 0.0, -0.06]));
    disc(&mut work, 0.44, [0.67, 0.83], stone);
    disc(&mut work, 0.09, [0.8, 0.84], rgb(0xd9b35c));
    work.beam([0.0, 0.8, 0.33], [0.0, 1.12, 0.33], [0.05; 2], WOOD);
    rigid(work.mesh, 1.0)
}

/// It is 0.9 m high, and 0.36 m in radius.
fn barrel(design: &Design) -> Body {
    let (mut work, wood) = (Joinery::new(design), design.colour("colour").unwrap_or(WOOD));
    let staves = [
        (0.0, 0.0),
        (0.29, 0.0),
        (0.345, 0.22),
        (0.36, 0.45),
        (0.345, 0.68),
        (0.29, 0.9),
        (0.26, 0.9),
        (0.26, 0.86),
        (0.0, 0.86),
    ];
    turned(&mut work, &staves, 14, Vec3::ZERO, wood);
    for y in [0.2, 0.66] {
        disc(&mut work, 0.358, [y, y + 0.05], IRON);
    }
    rigid(work.mesh, 1.0)
}

/// A lantern, on a post of some height.
fn lamp(design: &Design) -> Body {
    let (mut work, foot) = (Joinery::new(design), design.number("height").unwrap_or(2.4));
    let (glass, size) =
        (design.colour("colour").unwrap_or(rgb(0xffe2a0)), if foot > 0.0 { 0.13 } else { 0.07 });
    if foot > 0.0 {
        let post = [
            (0.0, 0.0),
            (0.13, 0.0),
            (0.11, 0.15 * foot),
            (0.055, 0.22 * foot),
            (0.04, 0.95 * foot),
            (0.08, foot),
            (0.0, foot),
        ];
        turned(&mut work, &post, 8, Vec3::ZERO, IRON);
    }
    let top = foot + 2.7 * size;
    work.block([-size, foot, -size], [size, foot + 0.03, size], IRON);
    work.lump(
        Vec3::Y * foot.midpoint(top),
        Vec3::new(0.95, 1.4, 0.95) * size,
        8,
        Coat(glass, Finish::Flat),
    );
    for [x, z] in [[-size, -size], [size, -size], [size, size], [-size, size]] {
        work.beam([0.85 * x, foot, 0.85 * z], [x, top, z], [0.14 * size; 2], IRON);
    }
    turned(
        &mut work,
        &[(0.0, top), (1.7 * size, top), (0.5 * size, top + 0.8 * size), (0.0, top + 1.4 * size)],
        8,
        Vec3::ZERO,
        IRON,
    );
    rigid(work.mesh, 1.0)
}
