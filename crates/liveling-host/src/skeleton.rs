//! A game's own skeleton, which the engine's gait, gaze and clips can pose.

use crate::view::Matrix;
use glam::{Affine3A, Mat4};
use liveling_anim::Joint;
use liveling_assets::{Handling, Model};
use liveling_engine::Refusal;
use liveling_formula::suggestion;
use liveling_recipes::{Design, Setting};
use liveling_sim::world::refusal::invalid;
use liveling_view::Posed;
use std::fmt;
use std::sync::Arc;

/// The bones of a person. Its joints are found by their names, as in a model's file.
#[derive(Clone)]
pub struct Skeleton {
    model: Arc<Model>,
    parents: Arc<[Option<usize>]>,
    /// For each bone, its place among the model's nodes.
    nodes: Arc<[usize]>,
    /// From the character's space to that of the bones with no parent.
    into_roots: Affine3A,
}

impl Skeleton {
    /// Each bone is its name, its parent's index and its transform from that parent at rest. `placing` takes
    /// the bones with no parent to the character's own space, which is in metres with its feet at the origin.
    /// `joints` names the bones that would not be guessed, as in `("leftUpperArm", "Bone.012")`.
    ///
    /// # Errors
    ///
    /// If the bones are not those of a person who stands upright.
    pub fn new<'a>(
        bones: impl IntoIterator<Item = (&'a str, Option<usize>, Matrix)>,
        placing: Matrix,
        joints: &[(&str, &str)],
    ) -> Result<Self, Refusal> {
        let refuse = |why: String| invalid(format!("cannot pose this skeleton: {why}"));
        let placing = Mat4::from_cols_array_2d(&placing);
        let bone = |(name, parent, rest): (_, Option<usize>, Matrix)| {
            (
                name,
                parent,
                if parent.is_some() { Mat4::IDENTITY } else { placing }
                    * Mat4::from_cols_array_2d(&rest),
            )
        };
        let bones: Vec<_> = bones.into_iter().map(bone).collect();
        if let Some((name, ..)) = bones.iter().find(|it| !it.2.is_finite()) {
            return Err(refuse(format!("the rest of `{name}` is not all numbers")));
        }
        let named = |&(joint, bone): &(&str, &str)| {
            let hint = || suggestion(joint, Joint::all().map(Joint::name));
            let found =
                Joint::all().find(|it| it.name().eq_ignore_ascii_case(&joint.replace('_', "")));
            Ok((
                found.ok_or_else(|| refuse(format!("no joint is called `{joint}`{}", hint())))?,
                bone.into(),
            ))
        };
        let handling = Handling {
            bones: joints.iter().map(named).collect::<Result<_, _>>()?,
            ..Handling::default()
        };
        let model = Model::of_skeleton(&bones, &handling).map_err(refuse)?;
        let mut nodes = vec![0; bones.len()];
        model.body.mesh.models[0]
            .nodes
            .iter()
            .enumerate()
            .for_each(|(at, node)| nodes[node.index] = at);
        Ok(Self {
            model: Arc::new(model),
            parents: bones.iter().map(|bone| bone.1).collect(),
            nodes: nodes.into(),
            into_roots: Affine3A::from_mat4(placing.inverse()),
        })
    }

    pub(crate) fn design(&self, seed: u32) -> Design {
        let settings = vec![
            ("file", Setting::Model(self.model.clone())),
            ("height", Setting::Number(self.model.height)),
        ];
        Design { make: "model", settings, seed }
    }

    /// Each bone from its parent, in a pose of the body of its `design`.
    pub(crate) fn locals<'a>(&'a self, posed: Posed<'a>) -> impl Iterator<Item = Affine3A> {
        let model = &posed.body.mesh.models[0];
        let back = self.into_roots * model.placing.inverse();
        let whole = move |bone: usize| {
            let node = &model.nodes[self.nodes[bone]];
            posed.bones[node.bone.index()] * model.placing * node.rest
        };
        let local = move |(bone, parent): (usize, &Option<usize>)| {
            parent.map_or(back, |it| whole(it).inverse()) * whole(bone)
        };
        self.parents.iter().enumerate().map(local)
    }
}

impl fmt::Debug for Skeleton {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Skeleton").field("bones", &self.parents.len()).finish_non_exhaustive()
    }
}
