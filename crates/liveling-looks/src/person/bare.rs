//! A person before they are dressed: the fitted body, and the head that closes it.

use super::clothes::{self, Dummy};
use super::figure::{Figure, NECK, TOPOLOGY, rig_fingers};
use super::head::{self, Bearer, Head, Neck};
use super::{Person, PersonLayer, parts, recipe};
use crate::sculpt::rgb;
use glam::Vec3;
use liveling_anim::{Body, Finish, Humanoid, Joint, Mesh, Sole, Solid, Vertex};
use liveling_recipes::Design;

/// The costly part of a person, which any number of outfits may share.
#[derive(Clone, Debug)]
pub struct Bare {
    person: Person,
    dummy: Dummy,
}

impl Bare {
    /// Reads every key of a `person` design but those of its clothes.
    pub fn new(design: &Design) -> Self {
        let build = recipe::build(design);
        let figure = Figure::new(&build);
        let colour =
            design.table("look").and_then(|look| look.colour("skin")).unwrap_or(rgb(0xd9a585));
        let vertex = |index: usize| Vertex {
            position: figure.points[index],
            normal: figure.normals[index],
            colour,
            finish: Finish::Skin,
            sway: 0.0,
            skin: figure.skins[index],
        };
        let vertices = (0..figure.points.len()).map(vertex).collect();
        let mut skin = Mesh { vertices, triangles: TOPOLOGY.triangles.clone(), ..Mesh::default() };
        let neck = Neck {
            ring: std::array::from_fn(|index| vertex(TOPOLOGY.collar[index] as usize)),
            centre: figure.frame.collar,
            axis: NECK,
            crown: build.measures.stature,
            girth: build.measures.head_circumference,
        };
        let bearer = Bearer {
            female: !build.male,
            years: build.age,
            fat: recipe::stoutness(&build),
            skin: colour,
        };
        let head = head::make(&neck, design, bearer);
        weld(&mut skin, &head.skin);

        let features = [("eyes", &head.eyes), ("mouth", &head.mouth), ("hair", &head.hair)];
        let mut person = Person {
            skin: PersonLayer::new("body", skin),
            features: features.map(|(name, mesh)| PersonLayer::new(name, mesh.clone())).into(),
            garments: Vec::new(),
            parts: Vec::new(),
            rigging: rigging(&figure, &head),
            measures: build.measures,
            landmarks: figure.landmarks,
        };
        person.rigging.mesh = person.mesh();
        head.fit(&mut person.rigging, design);
        person.rigging.mesh = Mesh::default();
        person.rigging.solids = Solid::fitted(&person.rigging, &person.skin.mesh);
        Self { person, dummy: Dummy::new(&figure) }
    }

    /// Puts on the clothes and the parts of a design, and reads no other key.
    pub fn dress(&self, design: &Design) -> Person {
        let mut person = self.person.clone();
        let garments = recipe::worn(design, "wear");
        person.garments =
            clothes::dress(&self.dummy, &garments, design, &mut person.skin, &mut person.rigging);
        for part in recipe::worn(design, "parts") {
            parts::attach(&mut person, part);
        }
        person
    }
}

/// Adds the head's skin, whose first vertices are the body's open ring.
fn weld(skin: &mut Mesh, head: &Mesh) {
    let (ring, first) = (&TOPOLOGY.collar, skin.vertices.len());
    let index = |own: u32| {
        ring.get(own as usize).copied().unwrap_or_else(|| own + (first - ring.len()) as u32)
    };
    skin.vertices.extend(&head.vertices[ring.len()..]);
    skin.triangles.extend(head.triangles.iter().map(|corners| corners.map(index)));
    skin.morphs.clone_from(&head.morphs);
    for morph in &mut skin.morphs {
        morph.shifts.iter_mut().for_each(|shift| shift.vertex = index(shift.vertex));
        morph.shifts.sort_by_key(|shift| shift.vertex);
    }
}

/// The bones, with the head's where the head wants them.
fn rigging(figure: &Figure, head: &Head) -> Body {
    let frame = &figure.frame;
    let mut rig = super::figure::rig(|joint| match joint {
        Joint::Head => head.joint,
        Joint::Jaw => head.jaw,
        Joint::LeftEye => head.eye_centres[0],
        Joint::RightEye => head.eye_centres[1],
        _ => frame.joint(joint),
    });
    rig_fingers(&mut rig, &figure.knuckles);
    let mut humanoid = Humanoid::named(&rig, frame.build.measures.stature).ok();
    if let Some(humanoid) = &mut humanoid {
        humanoid.soles = [1.0, -1.0].map(|side| {
            let [heel, ball, toe] = [0.03, 0.73, 1.02]
                .map(|along| frame.on_foot(Vec3::Z * along) * Vec3::new(side, 1.0, 1.0));
            Sole { heel, ball, toe }
        });
    }
    Body { rig, humanoid, ..Body::default() }
}
