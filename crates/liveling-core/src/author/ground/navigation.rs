//! Reads `[navigation]`, a level, and what a kind has to say to them.

use crate::author::reader::{Reader, Table};
use crate::author::tree::Node;
use crate::formula::{Dice, Dims, Expr, Type};
use crate::motion::Bulk;
use crate::navigation::{Level, Settings, check_size};
use crate::space::{Ground, Land, Navigation};
use crate::world::{KindId, KindSet};
use glam::{Vec2, Vec3Swizzles};

/// In metres.
const USUAL_NOTICE: f32 = 3.6;
/// What a metre may cost.
pub(super) const COST: [f64; 2] = [0.01, 1000.0];
/// The heights that a floor may have, in metres.
pub(super) const FLOOR: [f64; 2] = [-10_000.0, 10_000.0];
/// The sizes that a solid or a wall may have, in metres.
pub(super) const BUILT: [f64; 2] = [0.01, 1000.0];

impl Reader<'_> {
    pub(super) fn single(
        &mut self,
        node: Option<&Node>,
        dims: Dims,
        range: [f64; 2],
    ) -> Option<f32> {
        Some(self.number(node?, dims, range)? as f32)
    }

    /// The width and the depth of something built.
    pub(super) fn sides(&mut self, node: &Node) -> Option<Vec2> {
        let sides = self.fixed(node, &Type::POINT)?.vector()?;
        for side in sides.to_array() {
            self.check_range(node, &Expr::constant(side), Dims::LENGTH, BUILT);
        }
        Some(sides.clamp(Vec2::splat(BUILT[0] as f32), Vec2::splat(BUILT[1] as f32)))
    }

    /// Reports something that means nothing in a world with no `[navigation]`.
    pub(super) fn needs_navigation(&mut self, node: &Node, what: &str) {
        if self.rules.navigation.is_none() {
            self.fail(
                node.place,
                format!("{what} needs a mesh to walk on: add a line `[navigation]`"),
            );
        }
    }

    pub(super) fn read_navigation(&mut self, node: &Node) {
        let table = self.table(node, &["agent", "cell", "cost", "notice"]);
        if self.rules.flat {
            self.fail(node.place, "a `canvas` cannot have `[navigation]`");
        }
        let agent =
            table.get("agent").map(|it| self.table(it, &["radius", "height", "step", "slope"]));
        let cell = table.get("cell").map(|it| self.table(it, &["width", "height"]));
        let (mut settings, mut notice) = (Settings::default(), USUAL_NOTICE);
        let numbers = [
            (agent, "radius", Dims::LENGTH, [0.0, 10.0], &mut settings.radius),
            (agent, "height", Dims::LENGTH, [0.05, 20.0], &mut settings.height),
            (agent, "step", Dims::LENGTH, [0.0, 10.0], &mut settings.step),
            (agent, "slope", Dims::PLAIN, [1_f64, 75.0].map(f64::to_radians), &mut settings.slope),
            (cell, "width", Dims::LENGTH, [0.02, 10.0], &mut settings.cell_width),
            (cell, "height", Dims::LENGTH, [0.01, 5.0], &mut settings.cell_height),
            (Some(table), "cost", Dims::PLAIN, COST, &mut settings.cost),
            (Some(table), "notice", Dims::LENGTH, [0.0, 100.0], &mut notice),
        ];
        for (table, key, dims, range, number) in numbers {
            *number = self.single(table.and_then(|it| it.get(key)), dims, range).unwrap_or(*number);
        }
        if let Err(why) = settings.check() {
            self.fail(node.place, why);
        }
        let (walkers, fixed, charts) = (KindSet::EMPTY, KindSet::EMPTY, Default::default());
        self.rules.navigation = Some(Navigation { settings, notice, walkers, fixed, charts });
    }

    /// A level gives the ground its size and its centre.
    pub(super) fn read_level(&mut self, node: &Node, ground: Table) {
        self.needs_navigation(node, "a `level`");
        for key in ["hills", "centre", "grows"] {
            if let Some(other) =
                ground.get(key).filter(|it| !it.is_off() && it.place.file == node.place.file)
            {
                self.fail(other.place, format!("a ground with a `level` has no `{key}`"));
            }
        }
        let Some(asset) = self.asset(node) else { return };
        let beside = |file: &str| Ok(self.rules.source.asset(&asset.name, file)?.bytes.to_vec());
        match Level::read(&asset.name, &asset.bytes, &beside) {
            Ok(level) => {
                let [low, high] = level.bounds().map(Vec3Swizzles::xz);
                let (centre, size) = (low.midpoint(high), (high - low).max(Vec2::splat(0.1)));
                self.rules.ground = Ground { centre, size, disc: false, grows: false };
                (self.rules.level, self.rules.hills) = (Some(level), None);
            }
            Err(why) => self.fail(node.place, why),
        }
    }

    /// Reports a ground that can have no mesh, as far as that is the same for every seed.
    pub(super) fn check_site(&mut self, node: &Node) {
        let (rules, land) = (&self.rules, Land::new(self.rules.ground, 1, false));
        let Some(navigation) = rules.navigation.as_ref().filter(|_| self.log.is_empty()) else {
            return;
        };
        let failure = match rules.hills {
            Some(hills) => {
                check_size(land.patch_size().extend(hills.height).xzy(), &navigation.settings).err()
            }
            None => navigation.chart(rules, &land, Dice::new(0), &[]).failure.clone(),
        };
        if let Some(why) = failure {
            self.fail(node.place, why);
        }
    }

    /// What a `solid` says, if it is a table.
    pub(in crate::author) fn bulk(&mut self, kind: Table) -> Bulk {
        let Some(node) = kind.get("solid").filter(|solid| solid.is_table()) else {
            return Bulk::default();
        };
        self.needs_navigation(node, "a solid with a `size` or a `height`");
        let table = self.table(node, &["size", "height"]);
        let size = table.get("size").map(|size| self.sides(size).unwrap_or(Vec2::ONE));
        if let Some(other) = ["top_speed", "hover", "radius"]
            .into_iter()
            .find(|key| kind.get(key).is_some())
            .filter(|_| size.is_some())
        {
            self.fail(
                node.place,
                format!("a solid with a `size` is a box that stays put, and has no `{other}`"),
            );
        }
        Bulk { size, height: self.single(table.get("height"), Dims::LENGTH, BUILT) }
    }

    /// A kind's `floor`.
    pub(in crate::author) fn floor(&mut self, node: Option<&Node>) -> Option<f32> {
        if let Some(node) = node.filter(|_| self.rules.level.is_none() && self.log.is_empty()) {
            self.fail(node.place, "only a ground with a `level` has floors to choose from");
        }
        self.single(node, Dims::LENGTH, FLOOR)
    }

    /// Sorts the kinds into those that walk the mesh and those that it is baked round.
    pub(in crate::author) fn sort_for_navigation(&mut self) {
        let grounded = self.rules.kinds_where(|kind| kind.mover.hover.is_none());
        let walkers = self.rules.kinds_where(|kind| kind.mover.routed);
        let is_fixed = |kind: &KindId| grounded.contains(*kind) && !walkers.contains(*kind);
        let fixed = self.rules.solids.iter().filter(is_fixed).collect();
        if let Some(navigation) = &mut self.rules.navigation {
            (navigation.walkers, navigation.fixed) = (walkers, fixed);
            self.usage.searched.push(walkers);
        }
    }
}
