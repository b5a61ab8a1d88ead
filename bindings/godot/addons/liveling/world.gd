@tool
class_name LivelingWorld
extends Node
## Runs a liveling world in this scene.
##
## The scene's fixed collision shapes are its level, and each [Marker3D] is a place that its files can name.
## A being that has no [LivelingCharacter] is moved and drawn by liveling.

## The world is running, and its characters have their beings.
signal started
## An event has a [code]time[/code], its name as [code]event[/code], ids as [code]who[/code], a [code]text[/code] and [code]quiet[/code].
signal happened(event: Dictionary)
## A line has its id as [code]line[/code], a [code]text[/code], [code]seconds[/code] and [code]arguments[/code].
signal spoke(being: int, speech: Dictionary)
## The files were saved, and the world has been carried over.
signal reloaded
## The files have mistakes, or the engine has failed. After a mistake, a running world goes on as it was.
signal failed(message: String)

const Files := preload("files.gd")
const Level := preload("level.gd")
const WhyPanel := preload("why_panel.gd")
const GROUP: StringName = &"liveling_worlds"
## Seconds between two looks at the files.
const WATCH_EVERY: float = 0.5

## The folder that has the world.toml, or the name of a shipped world.
@export_dir var folder: String = ""
@export var random_seed: int = 1
## Values for the world's dials. A text may be a number with its unit.
@export var dials: Dictionary = {}
## The node that the level is at and under. By default, the whole scene.
@export var level: Node
## Bodies are drawn, and skeletons posed, within so many metres of the camera.
@export var body_range: float = 60.0
## In a debug build, a click with Alt on a being shows why it does what it does.
@export var shows_why: bool = true
## Keeps each input, for [method recording].
@export var records: bool = false

## The code of the world's [code][host.functions][/code], by name. Each takes its arguments in order, and must
## give the same for the same ones. Set them before the scene is ready, or in a [code]_ready[/code].
var functions: Dictionary[String, Callable] = {}
## The code of its [code][host.steps][/code]. Each takes a being's id and the arguments by name, and may await.
## The step ends when it returns, and fails if it returns false.
var steps: Dictionary[String, Callable] = {}
## The being whose reasons are shown, or -1.
var selected: int = -1

var _engine: LivelingEngine = LivelingEngine.new()
var _characters: Dictionary[int, LivelingCharacter] = {}
var _level: Dictionary = {}
var _stamp: int = 0
var _watched: float = 0.0
var _mistakes: String = ""


func _enter_tree() -> void:
	add_to_group(GROUP)


func _ready() -> void:
	if Engine.is_editor_hint():
		return
	if shows_why and OS.is_debug_build():
		add_child(WhyPanel.new(), false, INTERNAL_MODE_BACK)
	_start.call_deferred()


func _physics_process(delta: float) -> void:
	for _due: int in _engine.steps_due(delta) if is_running() else 0:
		step()


func _process(delta: float) -> void:
	_watched += delta
	if _watched > WATCH_EVERY and OS.has_feature("editor"):
		_watched = 0.0
		_watch()
	if not is_running():
		return
	var since_tick: float = Engine.get_physics_interpolation_fraction() / Engine.physics_ticks_per_second * Engine.time_scale
	for gone: int in _engine.place(since_tick):
		_characters[gone].lose_being()
	var camera: Camera3D = get_viewport().get_camera_3d()
	if camera:
		_value(_engine.draw(self, camera.global_position, body_range, since_tick))


func _get_configuration_warnings() -> PackedStringArray:
	if folder.is_empty():
		return ["Choose the folder that has the world.toml."]
	return _mistakes.split("\n\n", false)


func is_running() -> bool:
	return _engine.is_running()


## Takes one step of 1/30 s. The node does this by itself, unless its physics process is off.
func step() -> void:
	var outcome: Array = _value(_engine.step(has_connections(&"happened")), [[], []])
	for event: Dictionary in outcome[0]:
		if event.has("speech"):
			var speaker: int = event.who[0]
			spoke.emit(speaker, event.speech)
			if speaker in _characters:
				_characters[speaker].spoke.emit(event.speech)
		happened.emit(event)
	for action: Dictionary in outcome[1]:
		_take(action)


## Sends an input, as in [code]{"visitor": "ann", "action": "wave"}[/code]. If it is refused, the answer has
## an [code]error[/code] and its [code]kind[/code]. Otherwise its [code]value[/code] is the id of whoever was added.
func send(input: Dictionary) -> Dictionary:
	return _engine.send(input)


## The ids of all who are not things.
func ids() -> PackedInt64Array:
	return _engine.overall("ids") if is_running() else PackedInt64Array()


## The id of a being or a thing by its name, or its key in the cast. It is -1 if there is none.
func find(being_name: String) -> int:
	return _engine.find(being_name)


## The node of a being, if it has one.
func character(being: int) -> LivelingCharacter:
	return _characters.get(being)


## Its name, kind, position, velocity, heading, activity, movement, clip, holding, inventory and speech.
## This and the next are empty for one who has gone.
func details(being: int) -> Dictionary:
	return _about(being, "being", {})


## The velocity, heading, goal, pace, jump, gaze and actions that it asks of its body.
func intent(being: int) -> Dictionary:
	return _about(being, "intent", {})


func bonds(being: int) -> Array:
	return _about(being, "bonds", [])


func memories(being: int) -> Array:
	return _about(being, "memories", [])


## What it weighs, as data.
func explain(being: int) -> Dictionary:
	return _about(being, "explanation", {})


## The same as text.
func why(being: int) -> String:
	return _about(being, "why", "")


## The line that it is saying, in one of the world's translations.
func translate(being: int, language: String = TranslationServer.get_locale()) -> String:
	return _engine.translate(being, language)


## A field or a built-in property, with a number in metres, seconds or kilograms.
func field(being: int, field_name: String) -> Variant:
	return _value(_engine.field(being, field_name))


## One field of many: one number each, or three for a vector. A missing value is NAN.
func read(field_name: String, beings: PackedInt64Array) -> PackedFloat32Array:
	return _value(_engine.read(field_name, beings), PackedFloat32Array())


## Seconds since the world was spawned.
func time() -> float:
	return _engine.overall("time") if is_running() else 0.0


## A hash of the whole state, as [code]liveling run[/code] prints it.
func state_hash() -> String:
	return _engine.overall("hash") if is_running() else ""


## With [member records], the inputs so far, as the JSON Lines that [code]--inputs[/code] takes.
func recording() -> String:
	return _engine.overall("recording") if is_running() else ""


## All of the world, for [method restore]. Its [code]snapshot[/code] is what [code]liveling why --snapshot[/code] opens.
func save() -> Dictionary:
	var beings: Dictionary[String, int] = {}
	for being: int in _characters:
		beings[String(get_path_to(_characters[being]))] = being
	return {"snapshot": _engine.overall("snapshot"), "characters": beings}


## Goes on from a [method save], and puts each character's node where its being is. Says whether it could.
func restore(saved: Dictionary) -> bool:
	var snapshot: PackedByteArray = saved.get("snapshot", PackedByteArray())
	if snapshot.is_empty() or not _open(snapshot):
		return false
	var beings: Dictionary = saved.get("characters", {})
	var known: Array[LivelingCharacter] = _characters.values()
	for being: int in _characters.keys():
		detach(being)
	for node: LivelingCharacter in known:
		var being: int = beings.get(String(get_path_to(node)), -1)
		node.take_being(being)
	_resume_steps()
	return true


## Keeps this moment in memory under a number. It is much cheaper than [method save].
func checkpoint(slot: int) -> void:
	_engine.checkpoint(slot)


## Goes back to a checkpoint. The bodies that your game moves are yours to put back.
func rewind(slot: int) -> void:
	_value(_engine.rewind(slot))


## The scene's level as a .glb file. With that as the world's [code]ground.level[/code], the commands run it as the game does.
func export_level() -> PackedByteArray:
	return _value(LivelingEngine.level_as_glb(Level.gather(_level_root())), PackedByteArray())


## Reads the files and the scene's level again, and carries the world over. Says whether it could.
func reload() -> bool:
	var was_running: bool = is_running()
	_level = Level.gather(_level_root())
	if not _open(PackedByteArray()):
		return false
	if was_running:
		reloaded.emit()
	else:
		get_tree().call_group(LivelingCharacter.GROUP, &"join", self)
		started.emit()
	return true


## For [LivelingCharacter].
func attach(node: LivelingCharacter) -> LivelingEngine:
	_characters[node.id] = node
	return _engine


## For [LivelingCharacter].
func detach(being: int) -> void:
	_characters.erase(being)
	_engine.unbind(being)


func _start() -> void:
	if is_inside_tree() and not is_running():
		reload()


func _level_root() -> Node:
	return level if level else (owner if owner else get_parent())


func _wanted(snapshot: PackedByteArray) -> Dictionary:
	var wanted: Dictionary = {"name": folder.trim_suffix("/").get_file(), "level": _level}
	if folder.contains("/"):
		wanted.files = Files.read(folder)
	wanted.merge({"functions": functions, "steps": steps, "seed": random_seed, "dials": dials})
	return wanted.merged({"snapshot": snapshot, "records": records})


func _open(snapshot: PackedByteArray) -> bool:
	_stamp = Files.stamp(folder)
	var answer: Dictionary = _engine.open(_wanted(snapshot))
	_mistakes = answer.get("error", "")
	if _mistakes:
		push_error(_mistakes)
		failed.emit(_mistakes)
	for warning: String in answer.get("value", []):
		push_warning(warning)
	return _mistakes.is_empty()


func _watch() -> void:
	if folder.is_empty():
		return
	if not Engine.is_editor_hint():
		if Files.stamp(folder) != _stamp:
			reload()
		return
	_level = Level.gather(_level_root())
	var stamp: int = hash([folder, Files.stamp(folder), _level])
	if stamp != _stamp:
		_stamp = stamp
		_mistakes = LivelingEngine.check(_wanted(PackedByteArray())).get("error", "")
		update_configuration_warnings()


func _resume_steps() -> void:
	for action: Dictionary in _engine.overall("actions"):
		_take(action)


func _take(action: Dictionary) -> void:
	var being: int = action.being
	var step_name: String = action.name
	var outcome: Variant = await steps[step_name].call(being, action.arguments)
	# It may have been broken off meanwhile.
	for running: Dictionary in intent(being).get("actions", []):
		if running.serial == action.serial:
			send({"action": "host.finish", "being": being, "step": step_name, "failed": is_same(outcome, false)})


func _about(being: int, topic: String, otherwise: Variant) -> Variant:
	var found: Variant = _engine.about(being, topic)
	return otherwise if found == null else found


func _value(answer: Dictionary, otherwise: Variant = null) -> Variant:
	if answer.has("error"):
		push_error(answer.error)
		if not is_running():
			failed.emit(answer.error)
	return answer.get("value", otherwise)
