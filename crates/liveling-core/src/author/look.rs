//! Reads `[look]`.

use super::context::Context;
use super::reader::{Reader, Table};
use super::tree::Node;
use crate::Order;
use crate::body::{Colour, Cover, Daylight, Design, Look, Paving, Surface};
use crate::formula::{Dims, Type};
use glam::Vec3;

/// Each cover is built and scattered for every viewer, so there is a limit.
const MOST_COVERS: usize = 32;
/// The viewer's shader has room for this many in each of nine patches.
const MOST_PAVINGS: usize = 16;
/// Each with its usual colour.
const SURFACES: [(&str, Surface, [u8; 3]); 4] = [
    ("flags", Surface::Flags, [0xd2, 0xc3, 0xa9]),
    ("gravel", Surface::Gravel, [0xd8, 0xc6, 0xa4]),
    ("earth", Surface::Earth, [0xb9, 0x97, 0x6b]),
    ("boards", Surface::Boards, [0xb0, 0x86, 0x58]),
];
/// The keys that mean nothing without a `sun`.
const DAYLIT: [&str; 3] = ["clouds", "country", "lawn"];

impl Reader<'_> {
    pub(super) fn read_look(&mut self, node: Option<&Node>) {
        let Some(node) = node else { return };
        let keys = ["sky", "haze", "ground", "patches", "shade", "accent", "wind", "cover"];
        let more = ["transparent", "sun", "walls", "areas", "footfalls"];
        let table = self.table(node, &[&keys, &more[..], &DAYLIT, self.flat_look_keys()].concat());
        let mut look = Look::default();
        let Look { sky, haze, ground, patches, shade, accent, .. } = &mut look;
        for (key, colour) in keys.into_iter().zip([sky, haze, ground, patches, shade, accent]) {
            if let Some(value) = table.get(key).and_then(|node| self.fixed(node, &Type::Colour)) {
                *colour = value.colour();
            }
        }
        let wind = table.get("wind").and_then(|node| self.number(node, Dims::PLAIN, [0.0, 3.0]));
        look.wind = wind.map_or(look.wind, |wind| wind as f32);

        let covers = self.named(table.get("cover"));
        if let Some(extra) = covers.get(MOST_COVERS) {
            self.fail(extra.place, format!("a look has at most {MOST_COVERS} kinds of cover"));
        }
        look.cover = covers.into_iter().filter_map(|entry| self.cover(&entry.node)).collect();
        look.daylight = self.daylight(table);
        look.walls = self.linings(table.get("walls"));
        look.areas = self.pavings(table.get("areas"));
        look.footfalls = self.switch(table.get("footfalls"));
        look.transparent = self.switch(table.get("transparent"));
        self.rules.look = look;
        self.read_flat_look(table);
    }

    fn cover(&mut self, node: &Node) -> Option<Cover> {
        let table = self.table(node, &["body", "density", "cluster", "outside"]);
        let density = table.get("density").and_then(|it| self.number(it, Dims::PLAIN, [0.0, 20.0]));
        let cluster = table.get("cluster").and_then(|it| self.whole(it, [1.0, 20.0]));
        let outside = self.switch(table.get("outside"));

        let body = self.required(table, "body")?;
        Some(Cover {
            design: self.constant_body(body)?,
            density: density.unwrap_or(0.5) as f32,
            cluster: cluster.unwrap_or(1) as u32,
            outside,
        })
    }

    fn constant_body(&mut self, node: &Node) -> Option<Design> {
        let mistakes = self.log.count();
        let plan = self.body(node, &Context::default(), &[])?;
        (self.log.count() == mistakes)
            .then(|| self.made_once(node, plan.recipe.name, &plan.settings))
    }

    fn colour_of(&mut self, node: Option<&Node>) -> Option<Colour> {
        Some(self.fixed(node?, &Type::Colour)?.colour())
    }

    fn daylight(&mut self, look: Table) -> Option<Daylight> {
        let Some(node) = look.get("sun").filter(|sun| !sun.is_off()) else {
            let stray = DAYLIT.into_iter().filter(|_| look.get("sun").is_none());
            for (key, node) in stray.filter_map(|key| Some((key, look.get(key)?))) {
                self.fail(node.place, format!("`{key}` shows only in a look that has a `sun`"));
            }
            return None;
        };
        if self.rules.flat {
            self.fail(node.place, "a `canvas` cannot have a `sun`");
        }
        let sun = self.table(node, &["bearing", "height", "colour"]);
        let country = look.get("country").map(|node| self.table(node, &["hills", "woods"]));
        let of_country = |key| country.and_then(|table| table.get(key));
        let mut number = |node: Option<&Node>, dims, range, usual: f64| {
            node.and_then(|node| self.number(node, dims, range)).unwrap_or(usual) as f32
        };
        let mut angle = |key, range: [f64; 2], usual: f64| {
            libm::sincosf(number(
                sun.get(key),
                Dims::PLAIN,
                range.map(f64::to_radians),
                usual.to_radians(),
            ))
        };
        let ((east, north), (up, level)) =
            (angle("bearing", [0.0, 360.0], 225.0), angle("height", [5.0, 85.0], 25.0));
        Some(Daylight {
            toward: Vec3::new(east * level, up, -north * level),
            clouds: number(look.get("clouds"), Dims::PLAIN, [0.0, 1.0], 0.0),
            lawn: number(look.get("lawn"), Dims::LENGTH, [0.0, 0.6], 0.0),
            hills: number(of_country("hills"), Dims::LENGTH, [0.0, 200.0], 0.0),
            woods: self.colour_of(of_country("woods")),
            colour: self.colour_of(sun.get("colour")).unwrap_or(Colour([0xff, 0xee, 0xcc])),
        })
    }

    /// The entries of a table, each with its place among the `known` walls or areas, in that order.
    fn of_known<'n>(
        &mut self,
        node: Option<&'n Node>,
        what: &str,
        known: &[String],
    ) -> Vec<(usize, &'n Node)> {
        let mut found = Vec::new();
        for entry in self.named(node).into_iter().filter(|entry| !entry.node.is_off()) {
            match known.iter().position(|name| *name == entry.key) {
                Some(index) => found.push((index, &entry.node)),
                None => {
                    let hint = super::suggestion(&entry.key, known.iter().map(String::as_str));
                    self.fail(entry.place, format!("no {what} is called `{}`{hint}", entry.key));
                }
            }
        }
        found.order_by_key(|entry| entry.0);
        found
    }

    fn linings(&mut self, node: Option<&Node>) -> Vec<(usize, Design)> {
        let known: Vec<_> = self.rules.walls.iter().map(|wall| wall.name.clone()).collect();
        let mut linings = Vec::new();
        for (wall, node) in self.of_known(node, "wall", &known) {
            let Some(design) = self.constant_body(node) else { continue };
            let recipe = self.recipes.iter().find(|recipe| recipe.name == design.make);
            if !recipe.is_some_and(|it| it.params.iter().any(|param| param.name == "length")) {
                self.fail(
                    node.place,
                    format!("a `{}` has no `length`, so it cannot line a wall", design.make),
                );
            }
            linings.push((wall, design));
        }
        linings
    }

    fn pavings(&mut self, node: Option<&Node>) -> Vec<(usize, Paving)> {
        let known: Vec<_> = self.rules.areas.iter().map(|area| area.name.clone()).collect();
        let entries = self.of_known(node, "area", &known);
        if let Some((_, extra)) = entries.get(MOST_PAVINGS) {
            self.fail(extra.place, format!("a look draws at most {MOST_PAVINGS} areas"));
        }
        let paving = |(area, node)| {
            let table = self.table(node, &["surface", "colour"]);
            let (colour, word) =
                (self.colour_of(table.get("colour")), self.required(table, "surface")?);
            let (_, surface, usual) =
                SURFACES[self.choice(word, "surface", &SURFACES.map(|it| it.0))?];
            Some((area, Paving { surface, colour: colour.unwrap_or(Colour(usual)).unit() }))
        };
        entries.into_iter().filter_map(paving).collect()
    }
}
