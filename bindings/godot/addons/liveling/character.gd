@tool
class_name LivelingCharacter
extends Node
## Makes its parent, a [Node3D], one of a [LivelingWorld]'s beings.
##
## The parent's origin is its feet, and its front is +Z, as an imported model's is. Give one of
## [member being], [member kind] and [member player].

## It has its being, and so its [member id].
signal joined
## It has begun a line, which has a [code]text[/code] and [code]seconds[/code].
signal spoke(speech: Dictionary)
## Its being has left the world.
signal left

enum Mover {
	LIVELING, ## liveling puts the parent where the being is.
	INTENT, ## The parent, a [CharacterBody3D], moves and slides as the being wants to.
	SCRIPT, ## Your script moves and turns the parent, and the world is told.
}
enum Body {
	GENERATED, ## liveling draws the body that the world's files give it.
	OWN, ## You draw and animate it.
	POSED, ## You draw it, and liveling's gait, gaze and clips pose its [member skeleton].
}

const GROUP: StringName = &"liveling_characters"

## The name of someone whom the world has already, or their key in its cast.
@export var being: String = ""
## A new being of this kind is added, and removed when this node goes.
@export var kind: String = ""
## A player joins under this name.
@export var player: String = ""
@export var mover: Mover = Mover.LIVELING
@export var body: Body = Body.GENERATED
## By default, the first in the scene tree.
@export var world: LivelingWorld
@export_group("Animation")
## For [constant POSED]. By default, the first under the parent.
@export var skeleton: Skeleton3D
## The bones that would not be guessed, as in [code]{"leftUpperArm": "Bone.012"}[/code].
@export var joints: Dictionary[String, String] = {}
## It is told the speed, in metres a second.
@export var animation_tree: AnimationTree
@export var speed_parameter: String = "parameters/blend_position"

## Its being's id, or -1.
var id: int = -1

var _engine: LivelingEngine


func _enter_tree() -> void:
	add_to_group(GROUP)
	if not Engine.is_editor_hint():
		_join_any.call_deferred()


func _ready() -> void:
	set_physics_process(false)


func _exit_tree() -> void:
	if id >= 0 and is_instance_valid(world):
		if player:
			world.send({"visitor": player, "action": "leave"})
		else:
			world.send({"action": "host.remove" if kind else "host.release", "being": id})
		_let_go()


func _physics_process(delta: float) -> void:
	var motion: Basis = _engine.motion(id)
	if animation_tree:
		animation_tree.set(speed_parameter, motion.z.x)
	var walker: CharacterBody3D = get_parent() as CharacterBody3D
	if mover != Mover.INTENT or not walker:
		return
	var climb: float = 0.0 if walker.is_on_floor() else walker.velocity.y + walker.get_gravity().y * delta
	if motion.z.y > 0.0 and walker.is_on_floor():
		climb = sqrt(2.0 * walker.get_gravity().length() * motion.z.y)
	walker.velocity = motion.x + climb * Vector3.UP
	walker.global_rotation.y = atan2(motion.y.x, motion.y.z)
	walker.move_and_slide()


func _get_configuration_warnings() -> PackedStringArray:
	var warnings: PackedStringArray = []
	if get_parent() is not Node3D:
		warnings.append("Put this under the Node3D that stands for the character.")
	elif mover == Mover.INTENT and get_parent() is not CharacterBody3D:
		warnings.append("Only a CharacterBody3D can move by its intent.")
	if [being, kind, player].count("") != 2:
		warnings.append("Give one of Being, Kind and Player.")
	return warnings


## The velocity along the ground that its being wants, for a script that moves it.
func wanted_velocity() -> Vector3:
	return _engine.motion(id).x if id >= 0 else Vector3.ZERO


## Has a [member player] do one of the world's actions. The answer is that of [method LivelingWorld.send].
func act(action: String, arguments: Dictionary = {}) -> Dictionary:
	return world.send(arguments.merged({"visitor": player, "action": action})) if id >= 0 else {"error": "it has no being", "kind": "gone"}


## For [LivelingWorld]: finds or adds its being, where the parent stands.
func join(running: LivelingWorld) -> void:
	if id >= 0 or (world and world != running):
		return
	var warnings: PackedStringArray = _get_configuration_warnings()
	if warnings:
		push_error("%s: %s" % [get_path(), warnings[0]])
		return
	world = running
	var input: Dictionary = {"action": "host.put", "being": world.find(being) if being else -1}
	if being and input.being == -1:
		push_error("%s: nobody in the world is called `%s`" % [get_path(), being])
		return
	if not being:
		input = {"visitor": player, "action": "join"} if player else {"action": "host.add", "kind": kind}
	var answer: Dictionary = world.send(input.merged({"at": _parent().global_position}))
	if answer.has("error"):
		push_error("%s: %s" % [get_path(), answer.error])
		return
	var own: int = input.being if being else answer.value
	_bind(own)


## For [LivelingWorld]: stands for this being of a restored world, or else joins it.
func take_being(own: int) -> void:
	var details: Dictionary = world.details(own)
	id = -1
	if details.is_empty():
		join(world)
		return
	var heading: Vector3 = details.heading
	_parent().global_position = details.position
	_parent().global_rotation.y = atan2(heading.x, heading.z)
	_bind(own)


## For [LivelingWorld].
func lose_being() -> void:
	_let_go()
	left.emit()


func _parent() -> Node3D:
	return get_parent() as Node3D


func _join_any() -> void:
	var running: LivelingWorld = world
	if is_inside_tree() and not running:
		running = get_tree().get_first_node_in_group(LivelingWorld.GROUP) as LivelingWorld
	if is_inside_tree() and running and running.is_running():
		join(running)


func _bind(own: int) -> void:
	id = own
	_engine = world.attach(self)
	var is_shown: bool = body == Body.GENERATED or (body == Body.POSED and _give_skeleton())
	_engine.bind(id, _parent(), mover != Mover.LIVELING, mover == Mover.SCRIPT, is_shown)
	if mover == Mover.LIVELING:
		_parent().physics_interpolation_mode = PHYSICS_INTERPOLATION_MODE_OFF
	set_physics_process(mover == Mover.INTENT or animation_tree != null)
	joined.emit()


func _give_skeleton() -> bool:
	var found: Array[Node] = _parent().find_children("*", "Skeleton3D", true, false)
	if not skeleton and found:
		skeleton = found[0] as Skeleton3D
	var answer: Dictionary = {"error": "there is no Skeleton3D to pose"}
	if skeleton:
		var placing: Transform3D = _parent().global_transform.orthonormalized().affine_inverse() * skeleton.global_transform
		answer = _engine.set_skeleton(id, skeleton, placing, joints)
	if answer.has("error"):
		push_error("%s: %s" % [get_path(), answer.error])
	return not answer.has("error")


func _let_go() -> void:
	world.detach(id)
	id = -1
	set_physics_process(false)
