// Written by `cargo xtask types` from the crate `liveling-view`.

/** What came of an action, or why any request was refused. */
export type Answer = {
  /** The serial of the action, if it was one. */
  serial: number | null,
  /** Why not. With none, it was done. */
  refusal: string | null, };

/** A value from outside the world. Its meaning follows from the type that is expected. */
export type Argument = boolean | number | string | Array<number>;

/** An upright box or cylinder that stays where it is. */
export type Barrier = {
  /** Its middle. */
  centre: [number, number, number],
  /** Half its size along each of its own axes. */
  half: [number, number, number],
  /** Its turn about +y. */
  heading: number,
  /** Whether it is the cylinder inside that box. */
  round: boolean, };

/** The event that began an activity or a scene. */
export type Beginning = {
  /** Seconds since the world was spawned. */
  time: number,
  /** A sentence that tells it. */
  text: string, };

/** What someone in sight is saying. */
export type Bubble = {
  /** Who says it. */
  id: number,
  /** What they are called. */
  name: string,
  /** Where they are. */
  at: [number, number, number],
  /** The world's time when they began. */
  time: number,
  /** The line, in the viewer's language. */
  text: string, };

/** The camera of a [`Frame`]. */
export type Camera = {
  /** Where it stands. */
  orbit: Orbit,
  /** Radians from the top of the picture to the bottom. */
  field_of_view: number,
  /** Who moves it. */
  operator: Operator,
  /** Whom it films. */
  subject: number | null,
  /** What is lifted away, while it films someone indoors. */
  cutaway: Cutaway | null,
  /** Changes when it jumps. */
  cuts: number,
  /** The serial of the last [`Control::Take`](super::Control::Take). */
  heard: number, };

/** One activity with one target. */
export type Candidate = {
  /** The activity's name. */
  activity: string,
  /** Absent if the activity has none, or was ruled out before one was found. */
  target: Mention | null,
  /** Whether the being would take it now. */
  chosen: boolean,
  /** The sum of the terms. Absent if it is ruled out. */
  score: number | null,
  /** Each term's name and value. */
  terms: Array<[string, number]>,
  /** What rules it out. */
  veto: string | null,
  /** If it needs what is not yet so, the chain that would give that, in order. */
  plan: Array<string>,
  /** The being's memories that its terms or its veto read. */
  memories: Array<Recalled>, };

/** What a flat world is drawn on. */
export type Canvas = {
  /** Its top left and bottom right corners. */
  corners: [[number, number], [number, number]],
  /** Its colour, as `#rrggbb`. */
  colour: string,
  /** The spacing and colour of its lines. */
  grid: [number, string] | null,
  /** The seconds in which a trail fades to nothing. */
  trails: number,
  /** Whether it is drawn at its own size, and scaled up with hard pixels. */
  pixelated: boolean, };

/** Who a being is and what it is doing. */
export type Caption = {
  /** Its name. */
  name: string,
  /** Its kind. */
  kind: string,
  /** Its activity, if it has one. */
  activity: string | null,
  /** Its main colour, as `#rrggbb`. */
  colour: string | null, };

/** What the page tells of the selected being. */
export type Card = {
  /** The heading. */
  caption: Caption,
  /** The names of the others in its scene. */
  with: Array<string>,
  /** The rows that apply to its kind. */
  rows: Array<Row>,
  /** The actions that have a button on it. */
  actions: Array<string>, };

/** One of the events that made a story. */
export type Cause = {
  /** The event's name. */
  event: string,
  /** When it happened, in seconds since the world was spawned. */
  time: number,
  /** A sentence that tells it. */
  text: string,
  /** Those of its parties who have a part in the story. */
  who: Array<number>, };

/** What only a world's owner may do. */
export type Command = { "pause": boolean } | { "speed": number } | { "step": number } | { "seed": string } | { "dial": {
  /** The dial. */
  name: string,
  /** Its new value. */
  value: Argument, } };

/** Changes what one viewer sees, and nothing else. */
export type Control = { "language": string } | { "screen": {
  /** Width over height, of the part that no panel covers. */
  aspect: number,
  /** How many times as far from the middle of that part the picture goes on. */
  overscan: number,
  /** Whether the person asks for reduced motion. */
  calm: boolean, } } | { "plan": boolean } | { "routes": boolean } | { "effects": {
  /** Whether feet follow the ground, and hands and eyes go to what a clip reaches for. */
  reaching: boolean,
  /** Whether hair, skirts and tails swing. */
  swinging: boolean, } } | { "inspect": boolean } | { "take": {
  /** Where to. */
  orbit: Orbit,
  /** Whether the viewer moved the target, and did not only circle it. */
  pans: boolean,
  /** Comes back in [`Camera::heard`](super::Camera::heard). */
  serial: number, } } | "release" | { "select": number | null } | { "select_next": boolean };

/** What is left out of the picture: all that is above a height, within a circle. */
export type Cutaway = {
  /** The x and z of the circle's middle, with that height as its y. */
  at: [number, number, number],
  /** The circle's radius. */
  radius: number, };

/** One copy of a file. */
export type DrawnModel = {
  /** The hash of its entry in some frame's `files`. */
  file: string,
  /** From its scene's space to the body's, by columns. */
  placing: [number, number, number, number, number, number, number, number, number, number, number, number, number, number, number, number],
  /** Each node's index, its bone, whether its mesh is shown, and the first of its morphs if the body weighs them. */
  nodes: Array<[number, number, boolean, number | null]>, };

/** A symbol over a head. */
export type Emote = "heart" | "spark" | "note" | "cloud" | "tear" | "anger" | "sleep" | "exclamation" | "question";

/** One value that a person sets: a dial, or an argument of an action. */
export type Entry = {
  /** Its name in the world. */
  name: string,
  /** Its name on the page. */
  label: string,
  /** How it is set. */
  widget: Widget,
  /** Whether it may be left out. */
  optional: boolean,
  /** The heading that it is grouped under. */
  under: string | null, };

/** What a being is doing, what it would choose now, and what it holds about others. */
export type Explanation = {
  /** Seconds since the world was spawned. */
  time: number,
  /** The name of its activity or scene, if it has one under way. */
  doing: string | null,
  /** That activity's target. */
  target: Mention | null,
  /** Where it is going, or why it is not moving. */
  movement: string,
  /** The activity that this one is a link in a plan for. */
  goal: string | null,
  /** A sentence on its place in its schedule, if it has one. */
  schedule: string | null,
  /** A sentence on the last line that it said, and on why it was that one. */
  said: string | null,
  /** `ladder`, `scored` or `drama`, if it has a mind. */
  chooser: string | null,
  /** The score that another activity needs in order to break in, if any can. */
  to_beat: number | null,
  /** A ladder's are in its order. Scored ones are best first, then those ruled out. */
  candidates: Array<Candidate>,
  /** For a `drama`, all that is possible and then what each filter kept. */
  filters: Array<Shortlist>,
  /** Its bonds. */
  bonds: Array<Tie>, };

/** A foot that has come down. */
export type Footfall = {
  /** Its middle, on the ground. */
  at: [number, number, number],
  /** Its turn about +y. */
  heading: number,
  /** From heel to toe. */
  length: number, };

/** An action as the page offers it. */
export type Form = {
  /** Its name in the world. */
  name: string,
  /** The words on its button. */
  label: string,
  /** What its button shows in place of them. */
  symbol: Emote | null,
  /** What has to be filled in. */
  arguments: Array<Entry>,
  /** The keys that do it. */
  keys: Array<string>,
  /** What the pointer does to do it. Such an action has no button. */
  pointer: Array<Pointer>,
  /** Whether its button is on the card of the being that it is done to. */
  on_card: boolean,
  /** What to ask before doing it. */
  confirm: string | null, };

/** One moment of a view, with all the news since the frame before. A host drops frames by not asking for them. One that it has asked for must be delivered. */
export type Frame = {
  /** Seconds of watching. It runs at the same rate whatever the world's speed. */
  clock: number,
  /** The world's time, in seconds. */
  time: number,
  /** In a view's first frame. The viewer forgets all that it held before. */
  page: Page | null,
  /** The ground and its cover, when they change. */
  scenery: Section | null,
  /** The meshes that the viewer does not have yet, by their hash in hex. */
  meshes: Array<[string, Section]>,
  /** For those of them that have any, the artists' files in them. */
  models: Array<[string, MeshModels]>,
  /** With `scenery`, the artists' files in it. */
  scenery_models: Array<SceneryModel>,
  /** The files that the viewer does not have yet, by their hash in hex. Each is binary glTF. */
  files: Array<[string, Section]>,
  /** The meshes that it no longer needs. */
  dropped: Array<string>,
  /** Everything in sight. In a solid world these are figures, as `view/figures.rs` packs them. In a flat world they are batches: a sprite's hash and the length of its copies, `u64` × 2, then each copy. That is its id, or −1 for a thing and −2 for scenery, `f64`; its place in the frame before and in this one, `f32` × 4; its tint, `u8` × 3; brightness; heading × 127, `i8` × 2; scale; and trail. Those three amounts are each a `u8` in which 255 stands for 4. In place of a heading, a flipbook has its side × 127, `i8`, and its frame, `u8`. */
  bodies: Section,
  /** Where a body came down, and from what height. */
  landings: Array<[[number, number, number], number]>,
  /** The feet that have come down, if the look has `footfalls`. */
  footfalls: Array<Footfall>,
  /** While the viewer asks for them, the routes that walkers follow. Each line is `f32` × 6. */
  routes: Section | null,
  /** Likewise the edges of the navigation mesh, when they change. */
  walkable: Section | null,
  /** Who has a symbol over its head, and how fully it shows, from 0 to 1. */
  emotes: Array<[number, Emote, number]>,
  /** What those in sight are saying. */
  bubbles: Array<Bubble>,
  /** If the sun moves. */
  lighting: Lighting | null,
  /** The camera. */
  camera: Camera,
  /** The selected being. */
  selected: number | null,
  /** What has happened. */
  events: Array<Line>,
  /** A few times a second. */
  panels: Panels | null,
  /** Of the selected being, about once a second while the inspector is open. */
  inspection: Inspection | null,
  /** Filled in by the host, when it changes. */
  status: Status | null,
  /** Filled in by the host. */
  answers: Array<Answer>, };

/** All that the inspector shows of one being. */
export type Inspection = {
  /** Which. */
  id: number,
  /** The heading. */
  caption: Caption,
  /** As it is now. */
  now: Explanation,
  /** As it was when it chose what it is doing, if it did and the inspector saw it. */
  choice: Explanation | null,
  /** How that began, if the inspector saw it. */
  began: Beginning | null,
  /** The main colour of each whom it has a bond with, as `#rrggbb`. */
  colours: Array<[number, string]>,
  /** Its stories, oldest first. */
  biography: Array<Story>, };

/** One member of a [`Listing`]. */
export type Item = {
  /** The being or thing. */
  id: number,
  /** Its value in each column, in words. */
  texts: Array<string>, };

/** A light that is lit. */
export type Lamp = { at: [number, number, number], range: number, colour: [number, number, number],
  /** Indoors it lights only its own storey: the x and z of the middle, and half the width and depth. */
  room: [number, number, number, number] | null,
  /** The x and z of the way that the room faces, then the heights of its floor and its ceiling. */
  storey: [number, number, number, number], };

/** The light at one moment. Colours are red, green and blue from 0 to 1. */
export type Lighting = {
  /** The unit vector toward the sun or the moon. */
  toward: [number, number, number],
  /** Of its light. */
  sunlight: [number, number, number], sky: [number, number, number], haze: [number, number, number],
  /** What a colour is multiplied by where no lamp reaches. */
  exposure: [number, number, number],
  /** How fully its disc shows, and the stars, from 0 to 1. */
  disc: number, stars: number,
  /** Those nearest to the camera's target. */
  lamps: Array<Lamp>, };

/** A sentence for the ticker. */
export type Line = {
  /** The world's time. */
  time: number,
  /** The event's name. */
  event: string,
  /** The first being that it is about. */
  who: number | null,
  /** That being's main colour, as `#rrggbb`. */
  colour: string | null,
  /** The sentence. */
  text: string,
  /** Whether it is routine, and told only because it happened on camera. */
  quiet: boolean,
  /** Whether the ticker has no room for it, and shows it only on demand. */
  aside: boolean,
  /** If it is a story, that story. */
  story: Story | null, };

/** One of a page's lists, as it stands. */
export type Listing = {
  /** The label of each column. */
  columns: Array<string>,
  /** In the list's order. */
  items: Array<Item>, };

/** One being or thing on the [`Plan`]. */
export type Mark = {
  /** Which. */
  id: number,
  /** Its name. */
  name: string,
  /** Where. */
  at: [number, number],
  /** How wide its body is. */
  radius: number,
  /** Its main colour, as `#rrggbb`. */
  colour: string,
  /** What it is doing. A thing has none. */
  activity: string | null, };

/** Someone, something, a kind, an activity or a place. */
export type Mention = {
  /** Absent for all but someone or something. */
  id: number | null,
  /** As a person would read it. */
  name: string, };

/** The files that are part of a mesh. */
export type MeshModels = {
  /** They are drawn beside the mesh's own triangles, if it has any. */
  models: Array<DrawnModel>,
  /** The lowest and highest corner of all of it, at rest. */
  bounds: [[number, number, number], [number, number, number]], };

/** Who moves the camera. */
export type Operator = "director" | "viewer" | "follower" | "visitor";

/** Where a camera stands, seen from the point that it looks at. */
export type Orbit = {
  /** The point in the middle of the picture. In a solid world its y is above the ground there. */
  target: [number, number, number],
  /** Radians anticlockwise from above. At 0 the camera is south of its target. */
  yaw: number,
  /** Radians above the horizon. */
  pitch: number,
  /** From the camera to its target. In a flat world, the height that the picture covers. */
  distance: number, };

/** The parts of a page that never change. */
export type Page = {
  /** The world's name, as in an address. */
  name: string,
  /** The world's title. */
  title: string,
  /** A line about it. */
  about: string,
  /** Paragraphs for the top of the help. */
  help: Array<string>,
  /** Whether a director films it. If not, the camera rests on the whole ground. */
  directed: boolean,
  /** Which renderer draws it. */
  space: Space,
  /** What it is drawn on, if it is flat. */
  canvas: Canvas | null,
  /** The colours of the page. */
  palette: Palette,
  /** Whether what lies behind the picture shows through its background. */
  transparent: boolean,
  /** The nearest and the furthest that the camera may be. */
  zoom: [number, number],
  /** Whether it shows no text until that is asked for. */
  wordless: boolean,
  /** The world's dials. */
  dials: Array<Entry>,
  /** Whether their panel starts open. */
  dials_open: boolean,
  /** Whether it offers a body as a glTF file. */
  download: boolean,
  /** What visitors can do. */
  actions: Array<Form>,
  /** Whether feet leave prints and make a sound. */
  footfalls: boolean,
  /** Whether it has a navigation mesh to show. */
  navigated: boolean,
  /** The counters' labels. */
  counters: Array<string>,
  /** The name and the label of each list. */
  lists: Array<[string, string]>,
  /** Whether the world is meant to be saved, and so can be exported and imported. */
  portable: boolean, };

/** A world's own colours, as `#rrggbb`. */
export type Palette = {
  /** Behind everything. */
  paper: string,
  /** The ground on the plan. */
  ground: string,
  /** Tints text and shadows. */
  shade: string,
  /** Marks what is chosen. */
  accent: string, };

/** The parts of a page that change, sent a few times a second. */
export type Panels = {
  /** Who is on camera. */
  filmed: Caption | null,
  /** The selected being. */
  card: Card | null,
  /** The plan, while it is open. */
  plan: Plan | null,
  /** The counters' values, while the plan is open. */
  counters: Array<string>,
  /** The dials' values. */
  dials: Array<Argument>,
  /** What happened while the world was away. */
  welcome: string | null, };

/** How an area is drawn. */
export type Paving = {
  /** What it is laid with. */
  surface: Surface,
  /** Red, green and blue from 0 to 1. */
  colour: [number, number, number], };

/** The stretch of the world around the camera, in x and z. */
export type Plan = {
  /** The middle of the ground. */
  centre: [number, number],
  /** Half the ground's extent. */
  reach: [number, number],
  /** Whether the ground is a disc, or a rectangle. */
  round: boolean,
  /** Beings and things. */
  marks: Array<Mark>,
  /** The members of each scene. */
  scenes: Array<Array<number>>, };

/** Something that a pointer does over the world. */
export type Pointer = "click" | "move" | "leave";

/** One world of a gallery. */
export type Poster = {
  /** Its name in an address. */
  name: string,
  /** Its title. */
  title: string,
  /** A line about it. */
  about: string,
  /** Whether it has a picture. */
  pictured: boolean, };

/** What a host has to show. */
export type Programme = {
  /** Whether people choose a world, or go straight to the only one. */
  gallery: boolean,
  /** The worlds. */
  worlds: Array<Poster>, };

/** A memory. */
export type Recalled = {
  /** The name of its kind. */
  kind: string,
  /** Whom it is about. */
  about: Mention,
  /** A sentence that tells it. */
  text: string,
  /** When it last happened, in seconds since the world was spawned. */
  time: number,
  /** How often it has happened. */
  times: number,
  /** From 0 to 1. */
  strength: number,
  /** From the witness to whoever told this being. Empty if the being was there itself. */
  tellers: Array<Mention>, };

/** One message from a viewer. */
export type Request = { "ready": number } | { "hidden": boolean } | { "view": Control } | { "act": {
  /** Comes back in the [`Answer`](super::Answer). */
  serial: number,
  /** The action. */
  name: string,
  /** Its arguments. */
  arguments: { [key in string]: Argument },
  /** A random idempotency key. The action is done once, however often it is sent with that. */
  once?: number, } } | { "host": Command };

/** One line of a [`Card`]. */
export type Row = {
  /** What it shows. */
  label: string,
  /** The heading that it is folded under. */
  under: string | null,
  /** The value, in words. */
  text: string,
  /** How full its bar is, from 0 to 1, if it has one. */
  bar: number | null,
  /** The colours that it shows in place of words, as `#rrggbb`. */
  swatches: Array<string>, };

/** A file that is part of the scenery. */
export type SceneryModel = {
  /** It has no bones. */
  model: DrawnModel,
  /** Each one's x, y, z, heading and scale. */
  copies: Array<[number, number, number, number, number]>,
  /** Whether it is the level, which is walked on. */
  level: boolean, };

/** The index of some bytes that follow a frame's JSON. */
export type Section = number;

/** The opportunities that are left after one filter. */
export type Shortlist = {
  /** The filter's name. The first list is `situation`. */
  name: string,
  /** Best first, with this filter's terms. */
  kept: Array<Candidate>, };

/** How many dimensions a world has. */
export type Space = "solid" | "flat";

/** What a viewer is told of a look. Colours are red, green and blue from 0 to 1. */
export type Staging = { sky: [number, number, number], haze: [number, number, number], patches: [number, number, number], shade: [number, number, number], accent: [number, number, number], wind: number,
  /** With none, the light follows the camera. */
  sun: Sun | null,
  /** How much of the sky they cover. */
  clouds: number,
  /** How tall the blades of grass are. */
  lawn: number,
  /** The columns and rows of the ground's map. */
  map: [number, number],
  /** By the index that the map gives. */
  pavings: Array<Paving>,
  /** What the camera stays out of. */
  barriers: Array<Barrier>,
  /** Whether the first fixture is a level, which it also stays out of. */
  level: boolean, };

/** How the host is running the world. */
export type Status = {
  /** Whether this viewer may send a [`Command`](super::Command). */
  owner: boolean,
  /** Whether time has stopped. */
  paused: boolean,
  /** How many of the world's seconds pass in one. */
  speed: number,
  /** The seed, in decimal. */
  seed: string,
  /** The world's hash, while it stands still. */
  hash: string | null,
  /** For the owner, why the world's files as they were last saved are not those that it runs by. */
  mistakes: string | null,
  /** For the owner, what the last edit of the world's files lost. */
  losses: Array<string>,
  /** For the owner, what the world has had to leave undone. */
  warnings: Array<string>,
  /** How many times another world has taken this one's place, by a new seed or an import. */
  run: number, };

/** A match of one of the world's `[stories]`. */
export type Story = {
  /** Its name in the world's files. */
  name: string,
  /** When it came to its end, in seconds since the world was spawned. */
  time: number,
  /** A sentence that tells it. */
  text: string,
  /** Its hero, and then the others in it. */
  who: Array<number>,
  /** The events that made it, in order. */
  causes: Array<Cause>, };

/** A fixed sun. */
export type Sun = { toward: [number, number, number], colour: [number, number, number], };

/** What an area is laid with. */
export type Surface = "flags" | "gravel" | "earth" | "boards";

/** A bond. */
export type Tie = {
  /** Its subject. */
  toward: Mention,
  /** Whether it is never forgotten. */
  pinned: boolean,
  /** Each field's name and value. */
  fields: Array<[string, number]>,
  /** The memories behind it. */
  memories: Array<Recalled>, };

/** How an [`Entry`] is set. */
export type Widget = { "type": "number",
  /** The least and the most. */
  range: [number, number] | null,
  /** Whether it has no fraction. */
  whole: boolean,
  /** Shown after it. */
  unit: string, } | { "type": "switch" } | { "type": "choice",
  /** The words. */
  options: Array<string>, } | { "type": "text",
  /** The most characters, counted as Unicode's scalar values. */
  longest: number,
  /** Whether it has room for several lines. */
  lines: boolean, } | { "type": "colour",
  /** Those to offer first, as `#rrggbb`. */
  swatches: Array<string>, } | { "type": "point" } | { "type": "being" };
