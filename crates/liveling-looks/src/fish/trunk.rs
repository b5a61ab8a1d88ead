//! A fish's trunk: its shape at its size, and the pattern and shading on it.

use super::Fish;
use crate::param;
use crate::pixel::{At, Dot, WHITE, area, cells, dither, lit, shaded};
use liveling_formula::Colour;
use liveling_recipes::{Catalogue, Design, Grid, ParamKind};
use std::collections::BTreeMap;
use std::f32::consts::TAU;

pub(crate) const SHAPES: Catalogue = Catalogue {
    name: "fish_shapes",
    params: &[
        param("drawing", ParamKind::Grid("psaowgEMHTDBFC")),
        param("fin_size", ParamKind::Number(0.3, 2.0)),
        param("wriggle", ParamKind::Number(0.0, 4.0)),
    ],
};

const VARIABLES: &[&str] = &["x", "y", "u", "v", "dx", "dy", "cell", "time", "dither"];
pub(crate) const PATTERNS: Catalogue = Catalogue {
    name: "fish_patterns",
    params: &[
        param("paint", ParamKind::Formula(VARIABLES)),
        param("hue", ParamKind::Formula(VARIABLES)),
        param("glows", ParamKind::Switch),
    ],
};

/// Where a part is joined on. In a drawing each is a capital letter.
#[derive(Clone, Copy, PartialEq)]
#[repr(u8)]
pub enum Mark {
    Eye = b'E',
    Mouth = b'M',
    Head = b'H',
    Tail = b'T',
    Back = b'D',
    Belly = b'B',
    Side = b'F',
    Centre = b'C',
}

/// Where `time` is among the variables.
const TIME: usize = 7;
/// A pattern stops at the gills, so that the face stays clear. They lie on a circle, which has this
/// centre from the eye and this radius, in pixels.
const FACE: ([f32; 2], f32) = ([3.0, 1.0], 6.6);
/// The darkest ink of a pattern, before some of the skin is mixed in.
const MIDNIGHT: Colour = Colour([28, 22, 78]);
/// In pixels.
const WRIGGLE_LENGTH: f32 = 30.0;

pub struct Trunk {
    cells: BTreeMap<At, u8>,
    marks: Vec<(u8, At)>,
    /// Half its width and height.
    pub reach: [i32; 2],
    pub fin_size: f32,
    wriggle: f32,
}

impl Trunk {
    /// Nothing if the shape has no drawing.
    pub fn new(shape: &Design, scale: [f32; 2]) -> Option<Self> {
        let grid = shape.grid("drawing")?;
        let size =
            [0, 1].map(|axis| ((grid.size()[axis] as f32 * scale[axis]).round() as i32).max(1));
        let ratio = [0, 1].map(|axis| grid.size()[axis] as f32 / size[axis] as f32);
        let reach = size.map(|side| side / 2);
        let sampled = area([0, 0], size.map(|side| side - 1)).filter_map(|at| {
            let [x, y] = [0, 1].map(|axis| ((at[axis] as f32 + 0.5) * ratio[axis]) as i32);
            Some(([at[0] - reach[0], at[1] - reach[1]], flesh(grid, x, y)?))
        });
        let placed = |at: At| [0, 1].map(|i| ((at[i] as f32 + 0.5) / ratio[i]) as i32 - reach[i]);
        let marks = cells(grid).filter(|(_, cell)| cell.is_ascii_uppercase());
        Some(Self {
            cells: sampled.collect(),
            marks: marks.map(|(at, cell)| (cell, placed(at))).collect(),
            reach,
            fin_size: shape.number("fin_size").unwrap_or(1.0),
            wriggle: shape.number("wriggle").unwrap_or(0.0) * scale[1],
        })
    }

    pub fn mark(&self, mark: Mark) -> Option<At> {
        self.marks.iter().find(|found| found.0 == mark as u8).map(|found| found.1)
    }

    pub fn holds(&self, at: At) -> bool {
        self.cells.contains_key(&at)
    }

    /// How far a column has moved down, in a wave that grows from the head to the tail.
    pub fn wriggle(&self, x: i32, time: f32) -> i32 {
        let behind = (self.mark(Mark::Eye).map_or(self.reach[0], |eye| eye[0] - 3) - x).max(0);
        let wave = libm::sinf(TAU * (behind as f32 / WRIGGLE_LENGTH - 2.0 * time));
        (self.wriggle * (behind as f32 / 10.0).min(1.0) * wave).round() as i32
    }

    /// How many cells follow a place in one direction before the edge.
    fn depth(&self, [x, y]: At, [across, down]: At) -> i32 {
        (1..).take_while(|far| self.holds([x + across * far, y + down * far])).count() as i32
    }

    /// The pattern's variables, in the order of [`VARIABLES`].
    fn variables(&self, at: At, time: f32) -> [f32; VARIABLES.len()] {
        let centre = self.mark(Mark::Centre).unwrap_or_default();
        let [x, y] = [0, 1].map(|axis| at[axis] - centre[axis]);
        let (above, below) = (self.depth(at, [0, -1]), self.depth(at, [0, 1]));
        let u = (at[0] + self.reach[0]) as f32 / (2 * self.reach[0]).max(1) as f32;
        let v = (above as f32 + 0.5) / (above + below + 1) as f32;
        let cell = (((self.cells.len() as f32).sqrt() / 5.5).round() as i32 * 2).clamp(4, 8);
        // Every other column of the lattice is half a cell lower.
        let within = |place: i32| (place + cell / 2).rem_euclid(cell) - cell / 2;
        let (dx, dy) = (within(x), within(y + (x + cell / 2).div_euclid(cell) * cell / 2));
        [x as f32, y as f32, u, v, dx as f32, dy as f32, cell as f32, time, dither(at)]
    }
}

/// What a cell is made of. A mark is of the same as the cell beside it.
fn flesh(grid: &Grid, x: i32, y: i32) -> Option<u8> {
    let beside =
        || [-1, 1].map(|by| grid.cell(x + by, y)).into_iter().find(|it| b"ps".contains(it));
    match grid.cell(x, y) {
        Grid::EMPTY => None,
        mark if mark.is_ascii_uppercase() => beside().or(Some(b'p')),
        cell => Some(cell),
    }
}

impl Fish<'_> {
    pub(super) fn skin(&self, time: f32) -> Vec<(At, Dot)> {
        let Self { trunk, inks, .. } = self;
        let dot = |(&at, &cell): (&At, &u8)| {
            let Dot { colour, glows, .. } = match cell {
                b'o' => return (at, inks.outline.into()),
                b'w' => return (at, inks.faded(WHITE).into()),
                b'g' => return (at, Dot { glows: true, ..Colour([255, 246, 150]).into() }),
                b'a' => inks.accent.into(),
                b's' => self.patterned(at, inks.secondary.mix(WHITE, 0.5), time),
                _ => self.patterned(at, inks.primary, time),
            };
            let colour = match (trunk.depth(at, [0, -1]), trunk.depth(at, [0, 1])) {
                (0, 2..) => colour.mix(lit(colour), 0.85),
                (1.., 0) => shaded(colour),
                (7.., 1) => colour.mix(shaded(colour), 0.4),
                _ => colour,
            };
            (at, Dot { glows, ..inks.faded(colour).into() })
        };
        trunk.cells.iter().map(dot).collect()
    }

    /// Whether its skin differs from one frame to the next.
    pub(super) fn shimmers(&self) -> bool {
        let formula = |key| self.design.entry("pattern")?.formula(key);
        ["paint", "hue"].into_iter().filter_map(formula).any(|formula| formula.reads(TIME))
    }

    fn is_face(&self, at: At) -> bool {
        self.trunk.mark(Mark::Eye).is_some_and(|eye| {
            let [x, y] = [0, 1].map(|i| (at[i] - eye[i]) as f32 / self.scale - FACE.0[i]);
            x.min(0.0) * x.min(0.0) + y * y < FACE.1 * FACE.1
        })
    }

    fn patterned(&self, at: At, own: Colour, time: f32) -> Dot {
        let Some(pattern) = self.design.entry("pattern") else { return own.into() };
        let variables = self.trunk.variables(at, time);
        let number = |key| pattern.formula(key).map_or(0.0, |it| it.at(&variables, self.seed));
        let ink = if self.is_face(at) { 0 } else { number("paint") as u8 };
        let colour = match ink {
            1 => self.inks.accent,
            2 => self.inks.secondary,
            3 => WHITE,
            4 => MIDNIGHT.mix(self.inks.primary, 0.12),
            5 => shaded(shaded(own)),
            6 => self.inks.primary,
            _ => own,
        };
        // Turning the hue of a pale or a grey would show nothing.
        let colour = match pattern.formula("hue") {
            Some(_) => colour.shift([number("hue") / TAU, 0.7, 0.8 * (0.7 - colour.hsl()[2])]),
            None => colour,
        };
        Dot {
            glows: (1..=3).contains(&ink) && pattern.switch("glows") == Some(true),
            ..colour.into()
        }
    }
}
