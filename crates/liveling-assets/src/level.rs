//! Reads a level: what is walked on, what is seen, and the nodes that mark places in it.

use crate::gltf::{Gltf, container, items};
use crate::numbers::Numbers;
use crate::skeleton::Tree;
use crate::{LARGEST_MODEL, Model, ReadFile, obj, standing};
use ::gltf::Node;
use ::gltf::mesh::Semantic;
use glam::{Affine3A, BVec3, Mat4, Vec2, Vec3, Vec3Swizzles};
use liveling_anim::ModelInstance;
use liveling_nav::Level;
use serde_json::{Map, Value};
use std::collections::BTreeMap;

type Triangles = Vec<[Vec3; 3]>;

/// How Godot's and Unreal's importers know a mesh that is only for collision, at the end and the start of its name.
const UNSEEN: ([&str; 3], [&str; 2]) = (["colonly", "convcolonly", "navmesh"], ["ucx_", "ubx_"]);

/// A named node of a level.
pub struct Marker {
    /// As the file has it.
    pub name: String,
    /// Its origin or, if it has a mesh, the middle of that mesh's underside.
    pub position: Vec3,
    /// Where its +z points, along the ground.
    pub facing: Vec2,
    /// Blender's custom properties, or Godot's metadata.
    pub extras: Map<String, Value>,
    node: usize,
    origin: Vec3,
}

/// A node's name as a formula spells it: `Bar Stool.001` is `bar_stool_001`.
pub fn marker_word(name: &str) -> String {
    heck::ToSnakeCase::to_snake_case(name)
}

/// The meshes at and under a marker.
#[derive(Clone, Copy)]
pub struct Piece {
    /// The middle of their underside.
    pub foot: Vec3,
    /// Across, up and along its facing.
    pub size: Vec3,
    /// Its front.
    pub facing: Vec2,
}

/// How a level is drawn.
#[derive(Default)]
pub struct LevelArt {
    /// The file, if it has materials or colours.
    pub model: Option<ModelInstance>,
    /// Otherwise, the triangles that are seen.
    pub plain: Triangles,
    /// The least height of anything in it.
    pub lowest: f32,
    /// The least and greatest corner of each part that is seen and not walked on, as a roof may be.
    pub trimmings: Vec<[Vec3; 2]>,
}

/// One node's mesh.
struct NodeMesh {
    node: usize,
    is_seen: bool,
    is_walked: bool,
    /// Those of the box round each copy.
    corners: Vec<Vec3>,
    /// None if they are neither walked on nor drawn plain.
    triangles: Triangles,
}

/// An OBJ or glTF file that has been read as a level.
pub struct LevelFile {
    /// In the order of its nodes, each after its parent.
    pub markers: Vec<Marker>,
    /// What it has that will not be shown.
    pub losses: Vec<String>,
    file: Gltf,
    parts: Vec<NodeMesh>,
    has_art: bool,
}

/// Reads all that is walked on. `read` gives the bytes of any file that it names. An error starts with `name`.
pub fn read_level(name: &str, bytes: &[u8], read: ReadFile) -> Result<Level, String> {
    Ok(LevelFile::open(name, bytes, read)?.level(&[])?.0)
}

impl LevelFile {
    /// `read` gives the bytes of any file that it names. An error starts with `name`.
    pub fn open(name: &str, bytes: &[u8], read: ReadFile) -> Result<Self, String> {
        let (named, lower) = (|why: String| format!("{name}: {why}"), name.to_lowercase());
        let file = if bytes.len() > LARGEST_MODEL {
            return Err(named(format!("a level may be at most {} MB", LARGEST_MODEL >> 20)));
        } else if bytes.starts_with(b"glTF") || lower.ends_with(".gltf") || lower.ends_with(".glb")
        {
            Gltf::open(name, bytes, read).map_err(named)?
        } else if lower.ends_with(".obj") {
            obj::open(name, bytes, read).map_err(|why| format!("{name}:{why}"))?
        } else {
            return Err(named(
                container::foreign_format(name)
                    .unwrap_or("a level is an .obj, .glb or .gltf file")
                    .into(),
            ));
        };
        let mut primitives = file.document.meshes().flat_map(|mesh| mesh.primitives());
        let has_art = !items(&file.json["materials"]).is_empty()
            || primitives.any(|it| it.get(&Semantic::Colors(0)).is_some());
        let tree = Tree::new(&file);
        let parts = parts(&file, &tree, has_art).map_err(named)?;
        let mut losses = file.losses.clone();
        losses.extend(
            file.document
                .animations()
                .next()
                .map(|_| "a level stands still, so its clips are not played".into()),
        );
        Ok(Self { markers: markers(&file, &tree, &parts), losses, file, parts, has_art })
    }

    /// What is left when the meshes at and under these markers are taken out.
    pub fn level(&self, without: &[&Marker]) -> Result<(Level, LevelArt), String> {
        let tree = Tree::new(&self.file);
        let mut taken = vec![false; tree.parents.len()];
        without.iter().for_each(|marker| taken[marker.node] = true);
        let taken = tree.at_or_under(|node| taken[node.index()]);
        let parts = || self.parts.iter().filter(|part| !taken[part.node]);
        let triangles = |test: fn(&&NodeMesh) -> bool| {
            parts().filter(test).flat_map(|it| it.triangles.iter().copied()).collect()
        };
        let level = Level::new(triangles(|part| part.is_walked))
            .map_err(|why| format!("{}: {why}", self.file.name))?;
        let heights = parts()
            .filter(|part| part.is_seen)
            .flat_map(|part| &part.corners)
            .map(|corner| corner.y);
        let mut art =
            LevelArt { lowest: heights.fold(level.bounds()[0].y, f32::min), ..LevelArt::default() };
        let trimmings = parts().filter(|part| part.is_seen && !part.is_walked);
        let bounds = |corners: &[Vec3]| {
            [Vec3::min, Vec3::max]
                .map(|pick| corners.iter().copied().reduce(pick).unwrap_or_default())
        };
        art.trimmings = trimmings.flat_map(|part| part.corners.chunks(8)).map(bounds).collect();
        if self.has_art {
            let mut shown = vec![false; taken.len()];
            parts().for_each(|part| shown[part.node] = part.is_seen);
            let nodes = tree.model_nodes(|node| shown[node]).into();
            art.model =
                Some(ModelInstance { file: self.file.drawn(), nodes, placing: Affine3A::IDENTITY });
        } else {
            art.plain = triangles(|part| part.is_seen);
        }
        Ok((level, art))
    }

    /// For each marker, the meshes that are seen at and under it, if there are any. A `door` faces out
    /// of its broad side, with its hinge at the end that is nearer to its origin.
    pub fn pieces(&self, markers: &[&Marker], door: bool) -> Vec<Option<Piece>> {
        let (tree, mut corners) = (Tree::new(&self.file), BTreeMap::<usize, Vec<Vec3>>::new());
        markers.iter().for_each(|marker| _ = corners.insert(marker.node, Vec::new()));
        for part in self.parts.iter().filter(|part| part.is_seen) {
            let mut line =
                std::iter::successors(Some(part.node), |&node| tree.parents[node]).take(256);
            let owner = line.find(|node| corners.contains_key(node));
            owner
                .and_then(|node| corners.get_mut(&node))
                .into_iter()
                .for_each(|all| all.extend(&part.corners));
        }
        let piece = |marker: &&Marker| {
            let mut piece = Piece::round(&corners[&marker.node], marker.facing)?;
            if door && piece.size.x < piece.size.z {
                piece = Piece::round(&corners[&marker.node], marker.facing.perp())?;
            }
            let is_turned = door
                && (marker.origin - piece.foot).xz().dot(-piece.facing.perp()) > 0.1 * piece.size.x;
            Some(Piece { facing: if is_turned { -piece.facing } else { piece.facing }, ..piece })
        };
        markers.iter().map(piece).collect()
    }

    /// A marker's piece as a body, of the size that it has in the level.
    pub fn body(&self, marker: &Marker, piece: Piece) -> Result<Model, String> {
        let tree = Tree::new(&self.file);
        let (own, mut hidden) =
            (tree.at_or_under(|node| node.index() == marker.node), vec![true; tree.parents.len()]);
        self.parts.iter().for_each(|part| hidden[part.node] = !(own[part.node] && part.is_seen));
        let mut model = Model::in_scene(&self.file, &tree, &hidden, None)?;
        standing::set_down(&mut model, piece.foot, libm::atan2f(piece.facing.x, piece.facing.y))?;
        Ok(model)
    }
}

impl Piece {
    fn round(corners: &[Vec3], facing: Vec2) -> Option<Self> {
        let turn = liveling_formula::turn_toward(facing);
        let local = || corners.iter().map(|&corner| turn.transpose() * corner);
        let (least, most) = (local().reduce(Vec3::min)?, local().reduce(Vec3::max)?);
        Some(Self { foot: turn * least.midpoint(most).with_y(least.y), size: most - least, facing })
    }
}

fn markers(file: &Gltf, tree: &Tree, parts: &[NodeMesh]) -> Vec<Marker> {
    let parts: BTreeMap<_, _> = parts.iter().map(|part| (part.node, part)).collect();
    let marker = |node: &Node| {
        let (placed, extras) =
            (tree.placed[node.index()]?, &file.json["nodes"][node.index()]["extras"]);
        let (origin, facing) =
            (placed.w_axis.truncate(), placed.z_axis.truncate().xz().normalize_or(Vec2::Y));
        let piece = parts.get(&node.index()).and_then(|part| Piece::round(&part.corners, facing));
        Some(Marker {
            name: node.name().filter(|_| origin.is_finite())?.into(),
            position: piece.map_or(origin, |piece| piece.foot),
            facing,
            extras: extras.as_object().cloned().unwrap_or_default(),
            node: node.index(),
            origin,
        })
    };
    tree.order.iter().filter_map(marker).collect()
}

/// Whether a node's name ends in a word as Godot reads it: after `-` or `_`, and before any number.
fn has_suffix(node: &Node, word: &str) -> bool {
    let name = node.name().unwrap_or_default().to_lowercase();
    let name = name.trim_end_matches(|it: char| it.is_ascii_digit() || it == '.');
    name.strip_suffix(word)
        .is_some_and(|stem| stem.ends_with('-') || stem.ends_with('_') && word != "navmesh")
}

fn parts(file: &Gltf, tree: &Tree, has_art: bool) -> Result<Vec<NodeMesh>, String> {
    let is_off = |node: &Node, key: &str| {
        let value = &file.json["nodes"][node.index()]["extras"][key];
        *value == false
            || value.as_f64() == Some(0.0)
            || *value == "false"
            || has_suffix(node, "noimp")
    };
    let is_collider = |node: &Node| {
        let name = node.name().unwrap_or_default().to_lowercase();
        UNSEEN.0.iter().any(|word| has_suffix(node, word))
            || UNSEEN.1.iter().any(|word| name.starts_with(word))
    };
    let (unseen, unwalked) =
        (tree.at_or_under(|it| is_off(it, "seen")), tree.at_or_under(|it| is_off(it, "walked")));
    let (invisible, mut numbers) = (tree.invisible(file), Numbers::new(file));
    let (mut parts, mut meshes, mut count) = (Vec::new(), BTreeMap::new(), 0);
    for (node, mesh) in tree.order.iter().filter_map(|node| Some((node, node.mesh()?))) {
        let index = node.index();
        let own = match meshes.entry(mesh.index()) {
            std::collections::btree_map::Entry::Occupied(known) => known.into_mut(),
            std::collections::btree_map::Entry::Vacant(new) => new.insert(
                faces(&mut numbers, &mesh)
                    .map_err(|why| format!("mesh {}: {why}", mesh.index()))?,
            ),
        };
        let (is_seen, is_walked) =
            (!(unseen[index] || invisible[index] || is_collider(node)), !unwalked[index]);
        let mut part = NodeMesh {
            node: index,
            is_seen,
            is_walked,
            corners: Vec::new(),
            triangles: Vec::new(),
        };
        for instance in numbers.instances(node)? {
            let (matrix, (triangles, corners)) =
                (tree.placed[index].unwrap_or_default() * instance, &*own);
            part.corners.extend(corners.iter().map(|&corner| matrix.transform_point3(corner)));
            if is_walked || !has_art {
                count += triangles.len();
                Level::check_count(count)?;
                part.triangles.extend(placed(triangles, matrix));
            }
        }
        if !part.corners.iter().all(|corner| corner.is_finite()) {
            return Err(format!(
                "node {index} is scaled or placed beyond what can be reckoned with"
            ));
        }
        parts.push(part);
    }
    Ok(parts)
}

fn placed(triangles: &[[Vec3; 3]], matrix: Mat4) -> impl Iterator<Item = [Vec3; 3]> {
    // A mirror turns faces over.
    let order = if matrix.determinant() < 0.0 { [0, 2, 1] } else { [0, 1, 2] };
    triangles.iter().map(move |corners| order.map(|at| matrix.transform_point3(corners[at])))
}

/// A mesh's triangles, and the corners of the box round them.
fn faces(numbers: &mut Numbers, mesh: &::gltf::Mesh) -> Result<(Triangles, Vec<Vec3>), String> {
    let (mut all, mut last) = (Triangles::new(), (None, Vec::new()));
    for primitive in mesh.primitives() {
        let Some(accessor) = primitive.get(&Semantic::Positions) else { continue };
        if last.0 != Some(accessor.index()) {
            last = (Some(accessor.index()), numbers.read::<3>(&accessor, "positions")?);
        }
        let triangles = numbers.triangles(&primitive, last.1.len())?;
        Level::check_count(all.len() + triangles.len())?;
        all.extend(
            triangles.iter().map(|corners| corners.map(|it| Vec3::from(last.1[it as usize]))),
        );
    }
    let points = || all.iter().flatten().copied();
    let corners =
        points().reduce(Vec3::min).zip(points().reduce(Vec3::max)).map(|(least, most)| {
            (0..8)
                .map(|bits| {
                    Vec3::select(BVec3::from([1, 2, 4].map(|bit| bits & bit == 0)), least, most)
                })
                .collect()
        });
    Ok((all, corners.unwrap_or_default()))
}
