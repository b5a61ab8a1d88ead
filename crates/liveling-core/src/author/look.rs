//! Reads `[look]`.

use super::context::Context;
use super::reader::Reader;
use super::tree::Node;
use crate::body::{Cover, Look};
use crate::formula::{Dims, Type};

/// Each cover is built and scattered for every viewer, so there is a limit.
const MOST_COVERS: usize = 32;

impl Reader<'_> {
    pub(super) fn read_look(&mut self, node: Option<&Node>) {
        let Some(node) = node else { return };
        let keys = ["sky", "haze", "ground", "patches", "shade", "accent", "wind", "cover"];
        let table = self.table(node, &[&keys, self.flat_look_keys()].concat());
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
        self.rules.look = look;
        self.read_flat_look(table);
    }

    fn cover(&mut self, node: &Node) -> Option<Cover> {
        let table = self.table(node, &["body", "density", "cluster", "outside"]);
        let density = table.get("density").and_then(|it| self.number(it, Dims::PLAIN, [0.0, 20.0]));
        let cluster = table.get("cluster").and_then(|it| self.whole(it, [1.0, 20.0]));
        let outside = self.switch(table.get("outside"));

        let (body, mistakes) = (self.required(table, "body")?, self.log.count());
        let plan = self.body(body, &Context::default(), &[])?;
        if self.log.count() > mistakes {
            return None;
        }
        Some(Cover {
            design: self.made_once(body, plan.recipe.name, &plan.settings),
            density: density.unwrap_or(0.5) as f32,
            cluster: cluster.unwrap_or(1) as u32,
            outside,
        })
    }
}
