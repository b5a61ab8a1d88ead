//! Keeps a scene's nodes and their beings in the same places.

use godot::prelude::*;
use liveling::{FixedStep, Id, Report, World};
use std::collections::BTreeMap;

/// Its node unbinds it before it leaves the tree.
pub struct Bound {
    pub node: Gd<Node3D>,
    /// Whether the game moves it, and whether it also turns it.
    pub is_driven: bool,
    pub is_turned: bool,
    /// Whether its being's body is drawn, or its skeleton posed.
    pub is_shown: bool,
    pub scale: Vector3,
    /// From the world to its parent, unless that is the identity.
    pub into_parent: Option<Transform3D>,
    /// Where it was last put. Whoever stands still costs no call.
    pub placed: Option<liveling::Placement>,
}

#[derive(Default)]
pub struct Nodes(pub BTreeMap<Id, Bound>);

impl Nodes {
    pub fn report(&self, world: &mut World) {
        for (&id, bound) in self.0.iter().filter(|it| it.1.is_driven) {
            let placed = bound.node.get_global_transform();
            let mut report = Report::new(id, placed.origin.to_array());
            report.heading = bound.is_turned.then(|| placed.basis.col_c().to_array());
            if world.get(id).is_some()
                && let Err(why) = world.report(report)
            {
                godot_warn!("{}: {why}", bound.node.get_name());
            }
        }
    }

    /// Gives the ids of those who have gone.
    pub fn place(&mut self, world: &World, clock: &FixedStep, share: f32) -> PackedInt64Array {
        let gone = self.0.extract_if(.., |&id, bound| {
            let Some(being) = world.get(id) else { return true };
            let now = clock.placement(being, share);
            if !bound.is_driven && bound.placed.replace(now) != Some(now) {
                let (ahead, scale) = (Vector3::from_array(now.heading), bound.scale);
                let columns =
                    [Vector3::UP.cross(ahead) * scale.x, Vector3::UP * scale.y, ahead * scale.z];
                let placed = Transform3D::from_cols(
                    columns[0],
                    columns[1],
                    columns[2],
                    Vector3::from_array(now.position),
                );
                bound.node.set_transform(bound.into_parent.map_or(placed, |it| it * placed));
            }
            false
        });
        gone.map(|it| it.0.number() as i64).collect()
    }
}
