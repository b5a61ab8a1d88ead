//! An artist's glTF file as a body: the stages of reading it, and what comes out.

use crate::naming::{self, Candidate, Joints, words};
use crate::numbers::Numbers;
use crate::patch::Patch;
use crate::skeleton::{Skeleton, Tree};
use crate::surface::Surface;
use crate::texture::Texture;
use crate::{Gltf, ReadFile, animation, paces};
use glam::{Quat, Vec3};
use liveling_anim::{
    Body, BoneId, Humanoid, Joint, MAX_MORPHS, Mesh, MorphControl, Signal, Transform,
};
use liveling_formula::suggestion;
use std::collections::BTreeSet;
use std::sync::Arc;

/// Triangles are split to hold a texture's detail until a model has about this many.
const PAINTED_TRIANGLES: usize = 40_000;
const MOST_CLIPS: usize = 1024;

/// Which clip is used for standing, walking or running.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Pick {
    /// The one that is called so.
    #[default]
    ByName,
    /// This one.
    Named(String),
    /// None.
    Nothing,
}

/// What an author says of a file, where its own names are not enough.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Handling {
    /// Joints, each with its node's name.
    pub bones: Vec<(Joint, String)>,
    /// Nodes whose meshes are left out.
    pub hide: Vec<String>,
    /// The clips to keep. With none, all are kept.
    pub only: Vec<String>,
    /// For standing, walking and running.
    pub paces: [Pick; 3],
    /// The level direction in which it faces. With none, its legs tell, or else it is +z.
    pub faces: Option<Vec3>,
}

/// A character from a file.
#[derive(Debug)]
pub struct Model {
    /// It is 1 high, stands on the origin and faces +z. Its first bone holds that placing, and no
    /// clip moves that bone. Its channels are its morphs.
    pub body: Body,
    /// How high it is in the file, at rest.
    pub height: f32,
    /// For each [`Joint`], the bone that was found for it.
    pub joints: [Option<BoneId>; Joint::COUNT],
    /// The names of the nodes that have meshes.
    pub parts: Vec<String>,
    /// The names that were made up for clips that had none.
    pub unnamed: Vec<String>,
    /// What could not be kept.
    pub losses: Vec<String>,
}

/// Two are the same only if they are one reading of a file.
impl PartialEq for Model {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Model {
    /// Reads a `.glb` or `.gltf` file, with the files that it names.
    pub fn read(bytes: &[u8], read: ReadFile, handling: &Handling) -> Result<Self, String> {
        let file = Gltf::open(bytes, read)?;
        let (tree, mut numbers) = (Tree::new(&file), Numbers::new(&file));
        let mut losses = Vec::new();
        let (mut patches, parts) = patches(&mut numbers, &tree, handling)?;
        paint(&mut patches, &mut numbers, read, &mut losses)?;
        let (skeleton, joints) = skeleton(&file, &tree, &patches, handling, &mut losses)?;

        let mut body = Body::default();
        patches.iter().for_each(|patch| body.mesh.append(&patch.mesh(&skeleton.carriers)));
        if body.mesh.morphs.len() > MAX_MORPHS {
            losses.push(format!("only its first {MAX_MORPHS} morph targets are kept"));
            body.mesh.morphs.truncate(MAX_MORPHS);
        }
        body.morph_controls = morph_controls(&body.mesh);
        body.clips = clips(&mut numbers, &skeleton, &patches, &body.mesh, handling)?;
        let kept = |node: Option<usize>| node.filter(|&node| skeleton.kept[node]);
        let joints = joints.map(|node| kept(node).map(|node| skeleton.carriers[node]));
        body.rig = skeleton.rig;

        let nameless = file.document.animations().filter(|it| it.name().is_none_or(str::is_empty));
        let unnamed =
            nameless.map(|it| super::unique(None, "clip", it.index(), |_| false)).collect();
        let mut model = Self { body, height: 0.0, joints, parts, unnamed, losses };
        model.stand(handling)?;
        model.body.humanoid = model.humanoid();
        model.body.paces = paces::choose(&model.body, handling)?;
        Ok(model)
    }

    /// A joint that a person must have, and for which no bone was found.
    pub fn missing_joint(&self) -> Option<Joint> {
        Joint::all().find(|joint| joint.required() && self.joints[joint.index()].is_none())
    }

    /// The field that weighs each morph: `mouthSmileLeft` follows `mouth_smile_left`.
    pub fn channels(&self) -> impl Iterator<Item = String> {
        self.body.mesh.morphs.iter().map(|morph| {
            let digits =
                &morph.name[morph.name.trim_end_matches(|it: char| it.is_ascii_digit()).len()..];
            let words =
                words(&morph.name).into_iter().chain((!digits.is_empty()).then(|| digits.into()));
            words.collect::<Vec<_>>().join("_")
        })
    }

    /// Its height in the file if that could be in metres, and otherwise a usual one.
    pub fn usual_height(&self) -> f32 {
        let (likely, usual) = match self.missing_joint() {
            None => (0.5..=2.6, 1.75),
            Some(_) => (0.1..=4.0, 1.0),
        };
        if likely.contains(&self.height) { self.height } else { usual }
    }

    /// Its body at a height, in metres.
    pub fn at_height(&self, height: f32) -> Body {
        let mut body = self.body.clone();
        place(&mut body, Transform { scale: Vec3::splat(height), ..Transform::at(Vec3::ZERO) });
        body.paces.iter_mut().for_each(|pace| pace.speed *= height);
        body.eye_height *= height;
        body.humanoid = body
            .humanoid
            .and_then(|known| Humanoid::new(&body.rig, height, |it| known.bone(it)).ok());
        body
    }

    fn stand(&mut self, handling: &Handling) -> Result<(), String> {
        let bind = self.body.rig.bind_pose();
        let at =
            |joint: Joint| Some(Vec3::from(bind[self.joints[joint.index()]?.index()].translation));
        let across =
            at(Joint::LeftUpperLeg).zip(at(Joint::RightUpperLeg)).map(|(left, right)| left - right);
        let ahead =
            handling.faces.or(across.map(|across| across.cross(Vec3::Y))).unwrap_or(Vec3::Z);
        let quarters = (libm::atan2f(ahead.x, ahead.z) / std::f32::consts::FRAC_PI_2).round();
        let rotation = Quat::from_rotation_y(-quarters * std::f32::consts::FRAC_PI_2);

        let points = || self.body.mesh.vertices.iter().map(|vertex| vertex.position);
        let (least, most) =
            (points().fold(Vec3::MAX, Vec3::min), points().fold(Vec3::MIN, Vec3::max));
        self.height = most.y - least.y;
        let sound = bind.iter().all(|bone| bone.is_finite() && bone.inverse().is_finite());
        if !sound || !points().all(|point| point.is_finite()) {
            return Err("its nodes are scaled or placed beyond what can be reckoned with".into());
        }
        if !(self.height.is_normal() && (most - least).max_element() < 100.0 * self.height) {
            return Err("it is flat: a body needs some height along y".into());
        }
        // An origin within it is the artist's choice, and one outside it is an accident.
        let inside = Vec3::ZERO.clamp(least, most).with_y(0.0) == Vec3::ZERO;
        let foot = if inside { Vec3::ZERO } else { least.midpoint(most) }.with_y(least.y);
        let eyes = at(Joint::LeftEye).or(at(Joint::Head).map(|head| head.lerp(most, 0.4)));
        self.body.eye_height = eyes.map_or(0.85, |eyes| (eyes.y - least.y) / self.height);
        // An animal's bones are often named as a person's are.
        let spine = at(Joint::Head).zip(at(Joint::Hips)).map(|(head, hips)| head - hips);
        if spine.is_some_and(|spine| spine.y < spine.with_y(0.0).length()) {
            self.joints = [None; Joint::COUNT];
        }
        let scale = Vec3::splat(1.0 / self.height);
        place(
            &mut self.body,
            Transform { translation: -(rotation * foot) * scale, rotation, scale },
        );
        self.body.height = 1.0;
        Ok(())
    }

    /// The computed gait can move it only if each joint hangs from the one before.
    fn humanoid(&self) -> Option<Humanoid> {
        let (rig, bone) = (&self.body.rig, |joint: Joint| self.joints[joint.index()]);
        let hangs = |joint: Joint| {
            let above = std::iter::successors(joint.parent(), |it| it.parent()).find_map(bone);
            let line = std::iter::successors(bone(joint), |it| rig.bones[it.index()].parent);
            bone(joint).and(above).is_none() || line.skip(1).any(|it| Some(it) == above)
        };
        Humanoid::new(rig, 1.0, bone).ok().filter(|_| Joint::all().all(hangs))
    }
}

/// Moves a whole body by a transform whose scale is even.
fn place(body: &mut Body, by: Transform) {
    let (matrix, stage) = (by.matrix(), &mut body.rig.bones[0].rest);
    stage.translation = matrix.transform_point3(stage.translation);
    stage.rotation = by.rotation * stage.rotation;
    stage.scale *= by.scale;
    body.height *= by.scale.y;
    for vertex in &mut body.mesh.vertices {
        vertex.position = matrix.transform_point3(vertex.position);
        vertex.normal = by.rotation * vertex.normal;
    }
    for shift in body.mesh.morphs.iter_mut().flat_map(|morph| &mut morph.shifts) {
        shift.position = matrix.transform_vector3(shift.position);
        shift.normal = by.rotation * shift.normal;
    }
}

/// Says so if `name` is not one of those `known`.
fn require<'a>(
    what: &str,
    name: &str,
    known: impl Iterator<Item = &'a str> + Clone,
) -> Result<(), String> {
    match known.clone().any(|known| known == name) {
        true => Ok(()),
        false => Err(format!("it has no {what} called `{name}`{}", suggestion(name, known))),
    }
}

fn patches<'f>(
    numbers: &mut Numbers<'f>,
    tree: &Tree<'f>,
    handling: &Handling,
) -> Result<(Vec<Patch>, Vec<String>), String> {
    let meshes = || tree.order.iter().filter(|node| node.mesh().is_some());
    let parts = meshes().filter_map(|node| node.name());
    handling.hide.iter().try_for_each(|name| require("mesh", name, parts.clone()))?;
    let mut surface = Surface { numbers, tree, patches: Vec::new(), counts: [0; 2] };
    let shown = meshes().filter(|node| !handling.hide.iter().any(|it| Some(&**it) == node.name()));
    shown.into_iter().try_for_each(|node| surface.add(node))?;
    if surface.patches.is_empty() {
        return Err("it has no triangles to show".into());
    }
    Ok((surface.patches, parts.map(String::from).collect()))
}

/// A picture that cannot be read costs a model its pattern, and nothing else.
fn paint(
    patches: &mut [Patch],
    numbers: &mut Numbers,
    read: ReadFile,
    losses: &mut Vec<String>,
) -> Result<(), String> {
    let triangles: usize = patches.iter().map(|patch| patch.triangles.len()).sum();
    let finest = (PAINTED_TRIANGLES / triangles).max(1).ilog(4).min(3);
    for image in patches.iter().filter_map(|patch| patch.image).collect::<BTreeSet<_>>() {
        match numbers.file.image(image, read).and_then(|bytes| Texture::decode(&bytes)) {
            Ok(texture) => {
                numbers.spend(texture.pixels() / 8)?;
                let coloured = patches.iter_mut().filter(|patch| patch.image == Some(image));
                coloured.for_each(|patch| patch.paint(&texture, finest));
            }
            Err(why) => losses.push(format!("picture {image} is left out: {why}")),
        }
    }
    Ok(())
}

fn skeleton(
    file: &Gltf,
    tree: &Tree,
    patches: &[Patch],
    handling: &Handling,
    losses: &mut Vec<String>,
) -> Result<(Skeleton, Joints), String> {
    let (document, none) = (file.document.as_json(), vec![false; tree.parents.len()]);
    // A bone is a joint of a skin or a node that a clip moves, with something to carry.
    let (mut movable, mut carrying, mut vital) = (none.clone(), none.clone(), none);
    document.skins.iter().flat_map(|skin| &skin.joints).for_each(|it| movable[it.value()] = true);
    for target in file.document.animations().flat_map(|it| it.channels()).map(|it| it.target()) {
        let moves = target.property() != ::gltf::animation::Property::MorphTargetWeights;
        movable[target.node().index()] |= moves;
    }
    let weights = patches.iter().flat_map(|patch| &patch.corners).flat_map(|it| &it.weights);
    weights.for_each(|weight| carrying[weight.0] = true);
    tree.spread_up(&mut carrying);

    let mut given = [None; Joint::COUNT];
    for (joint, name) in &handling.bones {
        require("node", name, tree.order.iter().filter_map(|node| node.name()))?;
        let named = tree.order.iter().find(|node| node.name() == Some(name));
        given[joint.index()] = named.map(|node| node.index());
    }
    let movers = tree.order.iter().filter(|node| movable[node.index()]);
    let candidates = movers.filter_map(|node| Candidate::new(node.index(), node.name()?));
    let joints = naming::find(&candidates.take(1024).collect::<Vec<_>>(), &tree.parents, given);
    joints.iter().flatten().for_each(|&node| vital[node] = true);

    let wanted: Vec<_> =
        movable.iter().zip(carrying).map(|(&moves, carries)| moves && carries).collect();
    let skeleton = tree.skeleton(wanted.clone(), vital);
    let lost =
        wanted.iter().zip(&skeleton.kept).filter(|&(&wanted, &kept)| wanted && !kept).count();
    if lost > 0 {
        losses.push(format!("its {lost} deepest bones move with their parents, to fit the limit"));
    }
    Ok((skeleton, joints))
}

fn morph_controls(mesh: &Mesh) -> Vec<MorphControl> {
    let control = |(morph, it): (usize, &liveling_anim::Morph)| {
        let blinks = words(&it.name).iter().any(|word| word == "blink");
        MorphControl {
            morph,
            terms: vec![(Signal::Channel(morph), 1.0)],
            in_a_blink: blinks.then_some(1.0),
        }
    };
    mesh.morphs.iter().enumerate().map(control).collect()
}

fn clips(
    numbers: &mut Numbers,
    skeleton: &Skeleton,
    patches: &[Patch],
    mesh: &Mesh,
    handling: &Handling,
) -> Result<Vec<Arc<liveling_anim::Clip>>, String> {
    let animations = numbers.file.document.animations();
    if animations.len() > MOST_CLIPS {
        return Err(format!("a model may have at most {MOST_CLIPS} clips"));
    }
    let mut names: Vec<String> = Vec::new();
    for it in animations.clone() {
        names.push(super::unique(it.name(), "clip", it.index(), |name| {
            names.iter().any(|it| it == name)
        }));
    }
    let picked = handling
        .paces
        .iter()
        .filter_map(|pick| if let Pick::Named(name) = pick { Some(name) } else { None });
    let asked: Vec<_> = handling.only.iter().chain(picked).collect();
    asked.iter().try_for_each(|name| require("clip", name, names.iter().map(String::as_str)))?;

    let morphs = |node: usize| {
        let names =
            patches.iter().find(|patch| patch.node == node).into_iter().flat_map(|it| &it.morphs);
        names.map(|name| mesh.morph(name)).collect()
    };
    let kept =
        animations.zip(&names).filter(|it| handling.only.is_empty() || asked.contains(&it.1));
    let read = kept.map(|(animation, name)| {
        let clip = animation::clip(numbers, &animation, skeleton, &morphs);
        let clip = clip.map_err(|why| format!("the clip `{name}`: {why}"))?;
        Ok(Arc::new(liveling_anim::Clip { name: name.clone(), ..clip }))
    });
    read.collect()
}
