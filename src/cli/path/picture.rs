//! Draws a level from above and to the south, with its mesh and a route.

use glam::{Mat3, Vec2, Vec3, Vec3Swizzles};
use liveling_nav::{Level, NavMesh, Path, Sought, Spot};

/// In pixels.
const LONGEST_SIDE: f32 = 1200.0;
const MARGIN: f32 = 24.0;
/// Samples along each side of a pixel.
const FINE: usize = 2;
/// In radians: how far the view looks down, and how far it is turned from north.
const VIEW: [f32; 2] = [1.0, 0.35];
/// A line is hidden by what is this many metres in front of it.
const DEPTH_SLACK: f32 = 0.6;

const PAPER: Vec3 = Vec3::new(250.0, 247.0, 240.0);
const STONE: Vec3 = Vec3::new(226.0, 220.0, 208.0);
const REACHABLE: Vec3 = Vec3::new(140.0, 204.0, 196.0);
const ISLAND: Vec3 = Vec3::new(238.0, 206.0, 140.0);
const INK: Vec3 = Vec3::new(30.0, 72.0, 78.0);
const ROUTE: Vec3 = Vec3::new(226.0, 68.0, 48.0);

struct Canvas {
    /// Into samples: x to the right, y down and z toward the eye.
    view: Mat3,
    offset: Vec3,
    size: [usize; 2],
    /// Each sample's colour and depth.
    samples: Vec<(Vec3, f32)>,
}

/// The bytes of a PNG file.
pub fn draw(level: &Level, mesh: &NavMesh, route: &Path, goal: Vec3) -> Vec<u8> {
    let mut canvas = Canvas::around(level);
    let start = route
        .points
        .first()
        .and_then(|it| mesh.nearest(Sought { at: it.xz(), height: it.y, sure: true }));
    let reach = start.map(|start| mesh.query().reach(start.polygon));
    for &[a, b, c] in level.triangles() {
        let normal = (b - a).cross(c - a).normalize_or_zero();
        let light = 0.68 + 0.36 * normal.dot(Vec3::new(-0.36, 0.88, 0.3));
        canvas.triangle([a, b, c], |point| {
            let is_here =
                |spot: &Spot| (mesh.height(*spot) - point.y).abs() < mesh.settings().height / 2.0;
            let spot =
                (normal.y > 0.25).then(|| mesh.floors_at(point.xz()).find(is_here)).flatten();
            let is_reached =
                |spot: Spot| reach.as_ref().is_some_and(|it| it.includes(spot.polygon));
            light * spot.map_or(STONE, |it| if is_reached(it) { REACHABLE } else { ISLAND })
        });
    }
    for (ends, is_wall) in mesh.lines(level.bounds().map(Vec3::xz)) {
        canvas.line(
            ends,
            if is_wall { 0.7 } else { 0.45 },
            INK,
            [if is_wall { 0.9 } else { 0.3 }, 0.0],
        );
    }
    for (width, colour) in [(3.4, PAPER), (2.0, ROUTE)] {
        route
            .points
            .windows(2)
            .for_each(|leg| canvas.line([leg[0], leg[1]], width, colour, [1.0, 0.3]));
    }
    for (point, colour) in
        route.points.first().map(|&start| (start, INK)).into_iter().chain([(goal, ROUTE)])
    {
        canvas.line([point; 2], 7.5, PAPER, [1.0; 2]);
        canvas.line([point; 2], 5.5, colour, [1.0; 2]);
    }
    canvas.encode()
}

impl Canvas {
    fn around(level: &Level) -> Self {
        let turned = Mat3::from_rotation_x(VIEW[0]) * Mat3::from_rotation_y(VIEW[1]);
        let turned = Mat3::from_diagonal(Vec3::new(1.0, -1.0, 1.0)) * turned;
        let seen = || level.triangles().iter().flatten().map(|&corner| (turned * corner).xy());
        let (low, high) = (seen().fold(Vec2::MAX, Vec2::min), seen().fold(Vec2::MIN, Vec2::max));
        let scale = (LONGEST_SIDE - 2.0 * MARGIN) / (high - low).max_element();
        let size =
            ((high - low) * scale + 2.0 * MARGIN).round().to_array().map(|it| it as usize * FINE);
        Self {
            view: Mat3::from_diagonal(Vec2::splat(scale * FINE as f32).extend(1.0)) * turned,
            offset: ((MARGIN - low * scale) * FINE as f32).extend(0.0),
            size,
            samples: vec![(PAPER, f32::MIN); size[0] * size[1]],
        }
    }

    /// The index and the middle of each sample between two corners.
    fn within(&self, low: Vec2, high: Vec2) -> impl Iterator<Item = (usize, Vec2)> + use<> {
        let [width, height] = self.size;
        (low.y as usize..height.min(high.y as usize + 1)).flat_map(move |y| {
            let row = low.x as usize..width.min(high.x as usize + 1);
            row.map(move |x| (y * width + x, Vec2::new(x as f32, y as f32) + 0.5))
        })
    }

    /// One that faces away is left out, so that a ceiling does not hide its room.
    fn triangle(&mut self, corners: [Vec3; 3], colour: impl Fn(Vec3) -> Vec3) {
        let [a, b, c] = corners.map(|corner| self.view * corner + self.offset);
        let area = (c - a).xy().perp_dot((b - a).xy());
        for (index, at) in
            self.within(a.min(b).min(c).xy(), a.max(b).max(c).xy()).take_while(|_| area > 0.0)
        {
            let opposite =
                |from: Vec3, to: Vec3| (at - from.xy()).perp_dot((to - from).xy()) / area;
            let shares = Vec3::new(opposite(b, c), opposite(c, a), opposite(a, b));
            let depth = shares.dot(Vec3::new(a.z, b.z, c.z));
            if shares.min_element() >= -1e-4 && depth > self.samples[index].1 {
                let point = Mat3::from_cols(corners[0], corners[1], corners[2]) * shares;
                self.samples[index] = (colour(point), depth);
            }
        }
    }

    /// `reach` is half its width in pixels, and `cover` its opacity where it is seen and where hidden.
    fn line(&mut self, ends: [Vec3; 2], reach: f32, colour: Vec3, cover: [f32; 2]) {
        let ([from, to], reach) =
            (ends.map(|end| self.view * end + self.offset), reach * FINE as f32);
        let along = (to - from).xy();
        for (index, at) in self.within(from.min(to).xy() - reach, from.max(to).xy() + reach) {
            let share = (at - from.xy()).dot(along) / along.length_squared().max(1e-6);
            let (nearest, (old, depth)) =
                (from.lerp(to, share.clamp(0.0, 1.0)), &mut self.samples[index]);
            if nearest.xy().distance(at) <= reach {
                *old = old.lerp(colour, cover[usize::from(nearest.z + DEPTH_SLACK < *depth)]);
            }
        }
    }

    fn encode(&self) -> Vec<u8> {
        let [width, height] = self.size.map(|side| side / FINE);
        let pixel = |index: usize| {
            let first = (index / width * self.size[0] + index % width) * FINE;
            let samples = (0..FINE * FINE)
                .map(|it| self.samples[first + it / FINE * self.size[0] + it % FINE].0);
            (samples.sum::<Vec3>() / (FINE * FINE) as f32).to_array().map(|part| part as u8)
        };
        liveling_assets::encode_png(
            width as u32,
            &(0..width * height).map(pixel).collect::<Vec<_>>(),
        )
    }
}
