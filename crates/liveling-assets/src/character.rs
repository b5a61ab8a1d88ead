//! An artist's glTF file as a body: the stages of reading it, and what comes out.

use crate::gltf::Gltf;
use crate::naming::{self, Candidate, Joints, field_name, words};
use crate::numbers::Numbers;
use crate::skeleton::{MOST_BONES, Skeleton, Tree};
use crate::surface::{MeshReader, Target, targets_of};
use crate::vrm::{LookAt, Vrm};
use crate::{ReadFile, animation, paces, standing};
use glam::{Affine3A, Vec3};
use liveling_anim::{Body, BoneId, Clip, Humanoid, Joint, ModelInstance, Morph, Transform};
use liveling_formula::suggestion;
use std::sync::Arc;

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
    /// The level direction in which it faces. With none, its legs and its walk tell, or else it is +z.
    pub faces: Option<Vec3>,
}

/// Morph targets that move as one: all those of one name, or a VRM's expression.
#[derive(Clone, Debug)]
pub struct Shape {
    /// As the file has it.
    pub name: String,
    /// Each of the mesh's morphs that it moves, with the weight that it gives that.
    pub morphs: Vec<(usize, f32)>,
    /// Whether it shuts the eyes.
    pub blinks: bool,
}

impl Shape {
    /// The field that weighs it.
    pub fn field(&self) -> String {
        field_name(&self.name)
    }
}

/// A character or a prop from a file, or clips alone.
#[derive(Debug)]
pub struct Model {
    /// It is 1 high, stands on the origin and faces +z. Its first bone holds that placing, and no
    /// clip moves that bone. Clips alone have no triangles.
    pub body: Body,
    /// How high it is in the file, at rest.
    pub height: f32,
    /// How high it is made if nobody says: as in the file if that could be in metres.
    pub usual_height: f32,
    /// For each [`Joint`], the bone that was found for it.
    pub joints: [Option<BoneId>; Joint::COUNT],
    /// The bones of a VRM's fingers, by their names there.
    pub fingers: Vec<(String, BoneId)>,
    /// What a field can move.
    pub shapes: Vec<Shape>,
    /// A VRM has this.
    pub look_at: Option<LookAt>,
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
    /// Reads a `.glb`, `.gltf`, `.vrm` or `.vrma` file, with the files that it names.
    pub fn read(
        name: &str,
        bytes: &[u8],
        read: ReadFile,
        handling: &Handling,
    ) -> Result<Self, String> {
        let file = Gltf::open(name, bytes, read)?;
        let tree = Tree::new(&file);
        let parts =
            tree.order.iter().filter(|node| node.mesh().is_some()).filter_map(|node| node.name());
        handling.hide.iter().try_for_each(|name| require("mesh", name, parts.clone()))?;
        let mut hidden = tree.invisible(&file);
        for node in tree
            .order
            .iter()
            .filter(|node| handling.hide.iter().any(|it| Some(&**it) == node.name()))
        {
            hidden[node.index()] = true;
        }
        let mut model = Self::in_scene(&file, &tree, &hidden, Some(handling))?;
        model.parts = parts.map(String::from).collect();
        if model.body.mesh.triangles.is_empty() && model.body.clips.is_empty() {
            return Err("it has no triangles to show".into());
        }
        standing::stand(&mut model, handling)?;
        model.body.humanoid = model.humanoid();
        model.body.paces = paces::choose(&model.body, handling)?;
        Ok(model)
    }

    /// As it lies in its file. With no `handling` it is rigid, as a piece of a level is.
    pub(super) fn in_scene(
        file: &Gltf,
        tree: &Tree,
        hidden: &[bool],
        handling: Option<&Handling>,
    ) -> Result<Self, String> {
        let (mut numbers, vrm) = (Numbers::new(file), Vrm::of(file));
        let mut surface = MeshReader {
            numbers: &mut numbers,
            tree,
            patches: Vec::new(),
            targets: Vec::new(),
            counts: [0; 2],
        };
        tree.order
            .iter()
            .filter(|node| !hidden[node.index()])
            .try_for_each(|node| surface.add(node))?;
        let MeshReader { patches, mut targets, .. } = surface;
        let weighed: Vec<_> = vrm.into_iter().flat_map(Vrm::expression_nodes).collect();
        targets.extend(weighed.iter().map(|&(name, node)| Target {
            node,
            given: name.into(),
            name: name.into(),
            rest: 0.0,
        }));
        let mut losses: Vec<_> =
            file.losses.iter().cloned().chain(vrm.into_iter().flat_map(Vrm::losses)).collect();
        let (skeleton, joints) = match handling {
            Some(handling) => skeleton(file, tree, handling, &mut losses)?,
            None => (
                tree.skeleton(vec![false; hidden.len()], vec![false; hidden.len()]),
                [None; Joint::COUNT],
            ),
        };

        let mut body = Body {
            rest_weights: targets.iter().map(|target| target.rest).collect(),
            ..Body::default()
        };
        body.mesh
            .morphs
            .extend(targets.iter().map(|it| Morph { name: it.name.clone(), shifts: Vec::new() }));
        patches.iter().for_each(|patch| body.mesh.append(&patch.mesh(&skeleton.carriers)));
        let mut nodes = tree.model_nodes(|node| !hidden[node]);
        for node in &mut nodes {
            (node.bone, node.morphs) =
                (skeleton.carriers[node.index], targets_of(&targets, node.index));
        }
        body.mesh.models.push(ModelInstance {
            file: file.drawn(),
            nodes: nodes.into(),
            placing: Affine3A::IDENTITY,
        });
        let (names, unnamed) = clip_names(file)?;
        if let Some(handling) = handling {
            body.clips = clips(&mut numbers, &skeleton, (&targets, &weighed), &names, handling)?;
        }
        vrm.inspect(|vrm| vrm.add_springs(tree, &skeleton, &mut body));

        let bone = |node: usize| skeleton.kept[node].then_some(skeleton.carriers[node]);
        let fingers = vrm
            .into_iter()
            .flat_map(Vrm::bones)
            .filter(|it| Joint::all().all(|joint| joint.name() != it.0));
        let fingers = fingers.filter_map(|(name, node)| Some((name, bone(node)?))).collect();
        let joints = joints.map(|node| bone(node?));
        let (shapes, look_at) = (shapes(&targets, vrm), vrm.and_then(Vrm::look_at));
        body.rig = skeleton.rig;
        Ok(Self {
            body,
            height: 0.0,
            usual_height: 0.0,
            joints,
            fingers,
            shapes,
            look_at,
            parts: Vec::new(),
            unnamed,
            losses,
        })
    }

    /// A joint that a person must have, and for which no bone was found.
    pub fn missing_joint(&self) -> Option<Joint> {
        let is_missing = |joint: &Joint| joint.required() && self.joints[joint.index()].is_none();
        // The trunk is found from where the limbs part, so a missing limb is the cause.
        let limbs = [Joint::LeftUpperLeg, Joint::LeftUpperArm, Joint::RightUpperArm];
        limbs.into_iter().chain(Joint::all()).find(is_missing)
    }

    /// Its body at a height, in metres.
    pub fn at_height(&self, height: f32) -> Body {
        let mut body = self.body.clone();
        standing::place(
            &mut body,
            Transform { scale: Vec3::splat(height), ..Transform::at(Vec3::ZERO) },
        );
        body.paces.iter_mut().for_each(|pace| pace.speed *= height);
        body.eye_height *= height;
        body.humanoid = body
            .humanoid
            .and_then(|known| Humanoid::new(&body.rig, height, |it| known.bone(it)).ok());
        body
    }

    /// The computed gait can move it only if each joint hangs from the one before.
    pub(super) fn humanoid(&self) -> Option<Humanoid> {
        let (rig, bone) = (&self.body.rig, |joint: Joint| self.joints[joint.index()]);
        let hangs = |joint: Joint| {
            let above = std::iter::successors(joint.parent(), |it| it.parent()).find_map(bone);
            let line = std::iter::successors(bone(joint), |it| rig.bones[it.index()].parent);
            bone(joint).and(above).is_none() || line.skip(1).any(|it| Some(it) == above)
        };
        Humanoid::new(rig, 1.0, bone).ok().filter(|_| Joint::all().all(hangs))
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

fn skeleton(
    file: &Gltf,
    tree: &Tree,
    handling: &Handling,
    losses: &mut Vec<String>,
) -> Result<(Skeleton, Joints), String> {
    let (document, vrm) = (file.document.as_json(), Vrm::of(file));
    // A bone is a joint of a skin, or a node that a clip or a spring moves.
    let (mut movable, mut vital) =
        (vec![false; tree.parents.len()], vec![false; tree.parents.len()]);
    document.skins.iter().flat_map(|skin| &skin.joints).for_each(|it| movable[it.value()] = true);
    for target in file.document.animations().flat_map(|it| it.channels()).map(|it| it.target()) {
        movable[target.node().index()] |=
            target.property() != ::gltf::animation::Property::MorphTargetWeights;
    }
    vrm.into_iter().flat_map(|vrm| vrm.loose_nodes(tree)).for_each(|node| movable[node] = true);

    let mut given = [None; Joint::COUNT];
    for (name, node) in vrm.into_iter().flat_map(Vrm::bones) {
        movable[node] = true;
        Joint::all()
            .filter(|joint| joint.name() == name)
            .for_each(|joint| given[joint.index()] = Some(node));
    }
    for (joint, name) in &handling.bones {
        require("node", name, tree.order.iter().filter_map(|node| node.name()))?;
        let named = tree.order.iter().find(|node| node.name() == Some(name));
        given[joint.index()] = named.map(|node| node.index());
    }
    // A VRM's own map is whole, so no name is guessed at.
    // A skinned mesh that is called `Head` is no bone.
    let movers = tree.order.iter().filter(|node| movable[node.index()] && node.skin().is_none());
    let candidates = movers.filter_map(|node| Candidate::new(node.index(), node.name()?));
    let guessed = || naming::find(&candidates.take(1024).collect::<Vec<_>>(), &tree.parents, given);
    let joints = vrm.map_or_else(guessed, |_| given);
    joints.iter().flatten().for_each(|&node| vital[node] = true);

    let skeleton = tree.skeleton(movable.clone(), vital);
    let lost = tree
        .order
        .iter()
        .filter(|node| movable[node.index()] && !skeleton.kept[node.index()])
        .count();
    losses.extend((lost > 0).then(|| {
        format!("it has over {MOST_BONES} bones, so its {lost} deepest move with their parents")
    }));
    Ok((skeleton, joints))
}

fn shapes(targets: &[Target], vrm: Option<Vrm>) -> Vec<Shape> {
    let mut shapes: Vec<Shape> = Vec::new();
    for (morph, Target { given, .. }) in targets.iter().enumerate() {
        if let Some(shape) = shapes.iter_mut().find(|shape| shape.name == *given) {
            shape.morphs.push((morph, 1.0));
        } else {
            let blinks = vrm.is_none() && words(given).iter().any(|word| word == "blink");
            shapes.push(Shape { name: given.clone(), morphs: vec![(morph, 1.0)], blinks });
        }
    }
    let expressions = vrm.map(|vrm| vrm.shapes(targets)).unwrap_or_default();
    shapes.retain(|shape| expressions.iter().all(|it| it.field() != shape.field()));
    [expressions, shapes].concat()
}

/// What each clip is played as, and which of those names were made up.
fn clip_names(file: &Gltf) -> Result<(Vec<String>, Vec<String>), String> {
    if file.document.animations().len() > MOST_CLIPS {
        return Err(format!("a model may have at most {MOST_CLIPS} clips"));
    }
    // Every VRMA file's one clip has the same name or none, so it takes that of its file.
    let stem = std::path::Path::new(&file.name).file_stem().and_then(|it| it.to_str());
    let stem = stem.filter(|_| Vrm::of(file).is_some_and(Vrm::is_animation));
    let (mut names, mut unnamed) = (Vec::<String>::new(), Vec::new());
    for animation in file.document.animations() {
        let given = stem.or(animation.name()).filter(|name| !name.is_empty());
        let name = super::unique(given, "clip", animation.index(), |name| {
            names.iter().any(|it| it == name)
        });
        unnamed.extend(given.is_none().then(|| name.clone()));
        names.push(name);
    }
    Ok((names, unnamed))
}

/// `weighed` are the nodes whose x is the weight of a morph.
fn clips(
    numbers: &mut Numbers,
    skeleton: &Skeleton,
    (targets, weighed): (&[Target], &[(&str, usize)]),
    names: &[String],
    handling: &Handling,
) -> Result<Vec<Arc<Clip>>, String> {
    let picked = handling
        .paces
        .iter()
        .filter_map(|pick| if let Pick::Named(name) = pick { Some(name) } else { None });
    let asked: Vec<_> = handling.only.iter().chain(picked).collect();
    asked.iter().try_for_each(|name| require("clip", name, names.iter().map(String::as_str)))?;

    let animations = numbers.file.document.animations().zip(names);
    let kept = animations.filter(|it| handling.only.is_empty() || asked.contains(&it.1));
    let read = kept.map(|(animation, name)| {
        let clip =
            animation::clip(numbers, &animation, skeleton, &|node| targets_of(targets, node));
        let mut clip = clip.map_err(|why| format!("the clip `{name}`: {why}"))?;
        for &(_, node) in weighed {
            let track = clip
                .tracks
                .iter()
                .find(|it| skeleton.kept[node] && it.bone == skeleton.carriers[node]);
            let keys = track.map(|it| {
                it.translation.iter().map(|key| (key.0, key.1.x.clamp(0.0, 1.0))).collect()
            });
            clip.morphs.extend(keys.map(|keys| (targets_of(targets, node).start, keys)));
        }
        Ok(Arc::new(Clip { name: name.clone(), ..clip }))
    });
    read.collect()
}
