//! One viewer's watch over a world: its camera, its selection, and the news it has yet to be told.

use crate::director::{Cast, Director};
use crate::frustum::Frustum;
use crate::inspector::Inspector;
use crate::neighbourhood::Neighbourhood;
use crate::pacing::{Concern, Pacing};
use crate::routes::Routes;
use crate::sightlines::Sightlines;
use crate::subjects::{Subjects, is_filmable};
use crate::visible_bodies::VisibleBodies;
use crate::{
    Camera, Control, Cutaway, Frame, Line, MeshCache, Observed, ObservedBeing, Operator, Panels,
    Plan, Sections, bubbles, layout, lighting, scenery,
};
use glam::{Vec3, Vec3Swizzles};
use liveling_anim::Effects;
use liveling_formula::{Dice, Id};
use liveling_sim::motion::walkers::navmesh;
use liveling_sim::story::{Event, capitalised, is_told, quoted};
use liveling_sim::world::{absence, privacy};
use std::mem;

/// Seconds of watching between two updates of the panels.
const PANELS_EVERY: f64 = 0.095;
/// Steps between two searches for the camera's neighbours, in a world too large to take whole.
const GATHER_EVERY: u64 = 15;
/// A camera that moves less than this share of its distance in a tick has come to rest.
const STILL: f32 = 1e-4;
/// An event within this many of the camera's distances from its target is near.
const NEAR: f32 = 1.5;
/// What is this many metres further from the subject than the camera is cannot get in its way soon.
const BEYOND_CAMERA: f32 = 4.0;

/// What one viewer sees of one world.
pub struct View {
    frustum: Frustum,
    director: Director,
    around: Neighbourhood,
    visible: VisibleBodies,
    cutaway: Option<Cutaway>,
    selected: Option<Id>,
    /// The visitor that the viewer acts as, once it has acted.
    pub visitor: Option<Id>,
    /// The viewer's own body.
    own: Option<Id>,
    /// One that the world is translated into, or else empty.
    language: String,
    plan_is_open: bool,
    routes: Option<Routes>,
    inspector: Option<Inspector>,
    /// The serial of the last move of the camera.
    heard: u32,
    /// Seconds of watching.
    clock: f64,
    untold: Vec<Line>,
    pacing: Pacing,
    /// Whether the next frame would differ from the last.
    has_news: bool,
    /// When the panels are next due, on the clock.
    panels_due: f64,
    /// The patch whose scenery the viewer has. There is none before its first frame.
    staged: Option<u32>,
}

impl View {
    /// Opens on the whole ground, with the director moving in.
    pub fn new(world: Observed) -> Self {
        let frustum = Frustum::new(world);
        let dice = world.dice().with(Dice::name("director")).with(world.steps());
        let mut view = Self {
            director: Director::new(world.presentation.camera.clone(), frustum.home, dice),
            frustum,
            around: Neighbourhood::default(),
            visible: VisibleBodies::default(),
            cutaway: None,
            selected: None,
            visitor: None,
            own: None,
            language: String::new(),
            plan_is_open: false,
            routes: None,
            inspector: None,
            heard: 0,
            clock: 0.0,
            untold: Vec::new(),
            pacing: Pacing::default(),
            has_news: true,
            panels_due: 0.0,
            staged: None,
        };
        view.gather(world);
        view.control(world, Control::Release);
        view
    }

    /// Turns to a [revision](World::revise) of its world, and keeps the camera and the selection.
    pub fn carry_on(&mut self, world: Observed) {
        let old = mem::replace(self, Self::new(world));
        self.director.relieve(old.director);
        (self.selected, self.untold) = (old.selected, old.untold);
        self.gather(world);
    }

    /// Whether a world's visitors have bodies that they can walk about in.
    pub fn can_embody(world: Observed) -> bool {
        let kind = world.rules.visitor.index();
        let has_body = world.presentation.kinds[kind].body.is_some();
        !world.rules.flat && has_body && world.rules.kinds[kind].mover.moves
    }

    /// Makes a being the viewer's own body, which the camera then stays behind.
    pub fn embody(&mut self, world: Observed, id: Option<Id>) {
        if mem::replace(&mut self.own, id) == id {
            return;
        }
        let (director, cast) = self.crew(world);
        match id.and_then(|id| Subjects { with_company: false, ..cast }.find(id).zip(world.get(id)))
        {
            Some((subject, being)) => {
                let [east, _, south] = being.heading();
                director.accompany(subject, libm::atan2f(-east, -south));
            }
            None => director.direct(&cast),
        }
        self.gather(world);
        self.refresh();
    }

    /// Does as the viewer asks. Numbers out of range are brought into it.
    pub fn control(&mut self, world: Observed, control: Control) {
        match control {
            Control::Screen { aspect, overscan, calm } => {
                self.frustum.set_screen(aspect, overscan);
                self.director.home = self.frustum.home;
                if mem::replace(&mut self.director.calm, calm) != calm {
                    self.control(world, Control::Release);
                }
            }
            Control::Language(asked) => {
                self.language = world
                    .presentation
                    .translation(&asked)
                    .map(|it| it.language.clone())
                    .unwrap_or_default()
            }
            Control::Plan(open) => self.plan_is_open = open,
            Control::Routes(shown) => {
                self.routes = (shown && navmesh::baked(&world).is_some()).then(Routes::default)
            }
            Control::Effects { reaching, swinging } => {
                self.visible.effects = Effects { reaching, swinging }
            }
            Control::Inspect(false) => self.inspector = None,
            Control::Inspect(true) => {
                self.inspector.get_or_insert_default();
                if self.selected.is_none() {
                    self.select(world, self.next(world, true));
                }
            }
            Control::Take { orbit, pans, serial } => {
                self.director.take(self.frustum.confine(orbit), pans);
                (self.heard, self.has_news) = (serial, true);
                return;
            }
            Control::Release if self.own.is_some() => self.selected = None,
            Control::Release => {
                let (director, cast) = self.crew(world);
                director.direct(&cast);
                self.selected = None;
            }
            Control::Select(id) => self.select(world, id.map(Id::from_number)),
            Control::SelectNext(forward) => self.select(world, self.next(world, forward)),
        }
        if let Some(inspector) = &mut self.inspector {
            inspector.turn_to(world, self.selected);
        }
        self.refresh();
    }

    /// Takes in the world's last step, which lasted `seconds` for the viewer. Every step needs it.
    pub fn follow(&mut self, world: Observed, seconds: f32) {
        self.pacing.advance(seconds);
        for event in world.events() {
            self.hear(world, event);
        }
        if let Some(inspector) = &mut self.inspector {
            inspector.follow(world);
        }
        let (director, cast) = self.crew(world);
        director.advance(&cast, seconds);
        if self.around.is_whole() || world.steps().is_multiple_of(GATHER_EVERY) {
            self.gather(world);
        }
        (self.clock, self.has_news) = (self.clock + f64::from(seconds), true);
    }

    /// Lets `seconds` pass in a paused world, so that the camera can finish its move.
    pub fn rest(&mut self, world: Observed, seconds: f32) {
        let (before, (director, cast)) = (self.director.orbit(), self.crew(world));
        director.settle(&cast, seconds);
        let after = director.orbit();
        let moved = Vec3::from(after.target).distance(before.target.into());
        if moved + (after.distance - before.distance).abs() > STILL * after.distance {
            self.has_news = true;
        }
        self.clock += f64::from(seconds);
        if self.has_news {
            self.catch_up(world);
        }
    }

    /// Takes in what has changed without a step, as when someone joins a paused world.
    pub fn catch_up(&mut self, world: Observed) {
        self.gather(world);
        self.refresh();
    }

    /// Moves the bodies in sight. A host may skip this for steps that nobody will see.
    pub fn animate(&mut self, world: Observed, mesh_cache: &mut MeshCache) {
        if !world.rules.flat {
            self.pose_those_in_sight(world, mesh_cache);
            if self.reframe(world, mesh_cache) {
                self.pose_those_in_sight(world, mesh_cache);
                self.reframe(world, mesh_cache);
            }
        }
    }

    /// Has the director look past what is posed, and says whether it has cut.
    fn reframe(&mut self, world: Observed, mesh_cache: &mut MeshCache) -> bool {
        let Self { director, visible, around, own, cutaway, .. } = self;
        let with_company = director.operator() == Operator::Director;
        let cast = Subjects { world, around, visible, with_company, own: *own };
        let was_indoors = cutaway.take().is_some();
        let Some((being, subject)) =
            director.subject().and_then(|id| world.get(id).zip(cast.find(id)))
        else {
            return false;
        };
        mesh_cache.with_poses(visible.effects, |pose_cache, _| {
            let posed = visible.ids().filter_map(|id| world.get(id).zip(pose_cache.posed_body(id)));
            let within = BEYOND_CAMERA + subject.distance.max(director.orbit().distance);
            Sightlines::new((being, was_indoors), posed, within).is_some_and(|sight| {
                *cutaway = sight.cutaway;
                director.reframe(&subject, &sight)
            })
        })
    }

    fn pose_those_in_sight(&mut self, world: Observed, mesh_cache: &mut MeshCache) {
        let mut orbit = self.director.orbit();
        orbit.target[1] += scenery::base(world, self.frustum.ground(orbit));
        let sees = self.frustum.sight(orbit);
        // A low sun throws the shadow of a building or a tree far into the picture.
        let casts =
            |being: &ObservedBeing| being.is_thing() && world.presentation.look.daylight.is_some();
        let is_seen =
            |it: &ObservedBeing| casts(it) || sees(it.position().into(), world.radius(it.row));
        let mut in_sight: Vec<_> =
            self.around.members(world).filter(|it| is_seen(it) && !it.is_stowed()).collect();
        // The nearest come first, so that they are built first.
        let (target, places) = (Vec3::from(orbit.target), &world.state.motion.position);
        in_sight.sort_by_cached_key(|being| target.xz().distance(places[being.row]).to_bits());
        self.visible.look(world, &in_sight, target + orbit.back() * orbit.distance, mesh_cache);
    }

    /// Has the next frame bring everything up to date, as after an input to a paused world.
    pub fn refresh(&mut self) {
        (self.has_news, self.panels_due) = (true, 0.0);
        self.inspector.iter_mut().for_each(Inspector::refresh);
    }

    /// Whether a frame is worth sending.
    pub fn has_news(&self) -> bool {
        self.has_news
    }

    /// How many events wait for the next frame.
    pub fn untold(&self) -> usize {
        self.untold.len()
    }

    /// The world as it is now, with all the news since the last frame.
    pub fn frame(&mut self, world: Observed, mesh_cache: &mut MeshCache) -> Frame {
        self.animate(world, mesh_cache);
        self.selected.take_if(|id| world.get(*id).is_none());
        for line in &mut self.untold {
            let being = line.who.and_then(|id| world.get(Id::from_number(id)));
            line.colour = being.and_then(|being| mesh_cache.colour(being));
        }
        let (mut sections, patch) = (Sections::default(), self.around.patch);
        let staged = self.staged.replace(patch);
        let needs_scenery = staged != Some(patch) && !world.rules.flat;
        let bodies = match world.rules.flat {
            true => {
                self.visible.sprites(world, self.frustum.span(self.director.orbit()), mesh_cache)
            }
            false => self.visible.figures(world, mesh_cache),
        };
        let (scenery, scenery_models) =
            needs_scenery.then(|| mesh_cache.scenery(world, patch)).unzip();
        let (scenery_models, (meshes, models)) =
            (scenery_models.unwrap_or_default(), self.visible.new_meshes(&mut sections));
        let drawn = scenery_models
            .iter()
            .map(|it| &it.model)
            .chain(models.iter().flat_map(|it| &it.1.models));
        let target = self
            .frustum
            .ground(self.director.orbit())
            .extend(self.director.orbit().target[1])
            .xzy();
        let frame = Frame {
            clock: self.clock,
            time: world.time(),
            page: staged.is_none().then(|| layout::page(world, self.frustum.zoom)),
            scenery: scenery.map(|bytes| sections.share(bytes)),
            files: self.visible.new_files(drawn, &mut sections),
            meshes,
            models,
            scenery_models,
            dropped: self.visible.spare_meshes(),
            bodies: sections.add(bodies),
            landings: mem::take(&mut self.visible.landings),
            footfalls: mem::take(&mut self.visible.footfalls),
            routes: self
                .routes
                .as_ref()
                .map(|_| sections.add(Routes::followed(world, &self.around))),
            walkable: self
                .routes
                .as_mut()
                .and_then(|it| it.mesh(world, self.around.centre))
                .map(|it| sections.add(it)),
            emotes: self.visible.emotes(mesh_cache),
            bubbles: bubbles::bubbles(world, target, self.cutaway, &self.language),
            lighting: lighting::lighting(world, target),
            camera: self.camera(),
            selected: self.selected.map(Id::number),
            events: mem::take(&mut self.untold),
            panels: (self.clock >= self.panels_due).then(|| self.panels(world, mesh_cache)),
            inspection: self
                .inspector
                .as_mut()
                .and_then(|open| open.inspect(world, mesh_cache, self.clock)),
            status: None,
            answers: Vec::new(),
            sections,
        };
        // If the mesh cache has run out of builds, more bodies are on their way.
        self.has_news = mesh_cache.renew() || self.visible.owes_meshes;
        frame
    }

    /// Keeps an event for the ticker, if it is this viewer's news.
    fn hear(&mut self, world: Observed, event: Event) {
        let (who, speech) = (event.who(), event.speech());
        let quiet = event.is_quiet() || speech.is_some();
        if who.iter().any(|&id| privacy::withholds(&world, id)) {
            return;
        }
        if let [actor, about, ..] = *who
            && self.visitor == Some(actor)
            && world.presentation.page.selects.contains(&event.into())
        {
            self.control(world, Control::Select(Some(about.number())));
        }
        let on_camera = |&id: &Id| [self.director.subject(), self.selected].contains(&Some(id));
        let beings = || who.iter().filter_map(|&id| world.get(id));
        // One with no body, as a visitor may be, is nowhere in particular.
        let bodiless = || beings().any(|being| world.appearance(being.row).body.is_none());
        let is_close = who.iter().any(on_camera) || !quiet && bodiless();
        if !is_close && (quiet || !who.iter().any(|&id| self.around.holds(id))) {
            return;
        }
        let (story, orbit) = (event.story(), self.director.orbit());
        if !is_told(event) && story.is_none() {
            return;
        }
        let is_near = |being: ObservedBeing| {
            let at = world.state.motion.position[being.row];
            at.distance(self.frustum.ground(orbit)) < NEAR * orbit.distance
        };
        let concern = if is_close || story.is_some() {
            Concern::Close
        } else if beings().any(is_near) {
            Concern::Near
        } else {
            Concern::Far
        };
        self.untold.push(Line {
            time: event.time(),
            event: event.name().into(),
            who: who.first().map(|id| id.number()),
            colour: None,
            text: capitalised(&speech.map_or_else(
                || event.text(),
                |it| {
                    quoted(&world.called(who[0]), &world.presentation.translate(it, &self.language))
                },
            )),
            quiet,
            // A line has its bubble.
            aside: speech.is_some() || self.pacing.sets_aside(concern),
            story,
        });
    }

    fn camera(&self) -> Camera {
        Camera {
            orbit: self.director.orbit(),
            field_of_view: self.frustum.field_of_view(),
            operator: self.director.operator(),
            subject: self.director.subject().map(Id::number),
            cutaway: self.cutaway,
            cuts: self.director.cuts(),
            heard: self.heard,
        }
    }

    fn panels(&mut self, world: Observed, mesh_cache: &mut MeshCache) -> Panels {
        self.panels_due = self.clock + PANELS_EVERY;
        let [filmed, selected] = [self.director.subject(), self.selected].map(|id| world.get(id?));
        let counters = self.plan_is_open.then(|| layout::counters(world, self.around.patch));
        Panels {
            filmed: filmed.map(|being| layout::caption(being, mesh_cache)),
            card: selected.map(|being| {
                self.visible
                    .with_fields(world, mesh_cache, |fields, it| layout::card(being, fields, it))
            }),
            plan: self.plan_is_open.then(|| Plan::of(world, &self.around, mesh_cache)),
            counters: counters.unwrap_or_default(),
            dials: layout::dials(world),
            welcome: absence::welcome(&world).map(String::from),
        }
    }

    fn crew<'a>(&'a mut self, world: Observed<'a>) -> (&'a mut Director, Subjects<'a>) {
        let with_company = self.director.operator() == Operator::Director;
        let (around, visible, own) = (&self.around, &self.visible, self.own);
        let cast = Subjects { world, around, visible, with_company, own };
        (&mut self.director, cast)
    }

    fn gather(&mut self, world: Observed) {
        self.around.gather(world, self.frustum.ground(self.director.orbit()));
    }

    fn select(&mut self, world: Observed, id: Option<Id>) {
        let (director, cast) = self.crew(world);
        let subject = id.and_then(|id| Subjects { with_company: false, ..cast }.find(id));
        let followed = subject.filter(|_| cast.own.is_none());
        match followed {
            Some(subject) => director.follow(subject),
            None => director.let_go(),
        }
        self.selected = subject.map(|subject| subject.id);
    }

    /// The being after or before the selected one, or else the one on camera.
    fn next(&self, world: Observed, forward: bool) -> Option<Id> {
        let beings = self.around.members(world).filter(|&being| is_filmable(being));
        let mut ids: Vec<_> = beings.map(|being| being.id()).collect();
        if !forward {
            ids.reverse();
        }
        match ids.iter().position(|&id| Some(id) == self.selected) {
            Some(at) => Some(ids[(at + 1) % ids.len()]),
            None => self.director.subject().filter(|id| ids.contains(id)).or(ids.first().copied()),
        }
    }
}
