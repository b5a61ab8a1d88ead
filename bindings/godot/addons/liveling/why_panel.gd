extends CanvasLayer
## Shows why its parent world's selected being does what it does. A click with Alt selects.

## How near a click must be to a being's middle, in pixels.
const REACH: float = 80.0

var _panel: PanelContainer = PanelContainer.new()
var _label: Label = Label.new()
var _age: float = INF
@onready var _world: LivelingWorld = get_parent() as LivelingWorld


func _ready() -> void:
	var font: SystemFont = SystemFont.new()
	font.font_names = ["Monospace", "Menlo", "Consolas"]
	_label.add_theme_font_override(&"font", font)
	_label.add_theme_font_size_override(&"font_size", 13)
	var backing: StyleBoxFlat = StyleBoxFlat.new()
	backing.bg_color = Color(0.1, 0.1, 0.12, 0.85)
	backing.set_content_margin_all(8.0)
	_panel.add_theme_stylebox_override(&"panel", backing)
	_panel.mouse_filter = Control.MOUSE_FILTER_IGNORE
	_panel.add_child(_label)
	add_child(_panel)


func _process(delta: float) -> void:
	_age += delta
	if _age > 0.25:
		_age = 0.0
		_label.text = _world.why(_world.selected) if _world.selected >= 0 else ""
		_panel.visible = not _label.text.is_empty()
		_panel.reset_size()


func _unhandled_input(event: InputEvent) -> void:
	var click: InputEventMouseButton = event as InputEventMouseButton
	var camera: Camera3D = get_viewport().get_camera_3d()
	if not (click and camera and click.pressed and click.alt_pressed and _world.is_running()):
		return
	var ids: PackedInt64Array = _world.ids()
	var places: PackedFloat32Array = _world.read("position", ids)
	var nearest: float = REACH
	_world.selected = -1
	for index: int in ids.size():
		var middle: Vector3 = Vector3(places[3 * index], places[3 * index + 1] + 0.8, places[3 * index + 2])
		var away: float = camera.unproject_position(middle).distance_to(click.position)
		if away < nearest and not camera.is_position_behind(middle):
			nearest = away
			_world.selected = ids[index]
