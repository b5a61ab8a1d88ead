extends Node3D

@onready var world: LivelingWorld = $LivelingWorld


func _ready() -> void:
	world.functions["is_shaded"] = func(at: Vector3) -> bool: return at.x > 0.0
	world.steps["ring_bell"] = ring_bell
	world.spoke.connect(show_line)
	# That renderer adds a light with shadows to the picture in sRGB, which makes it much brighter.
	if RenderingServer.get_current_rendering_method() == "gl_compatibility":
		($Sun as DirectionalLight3D).light_energy = 0.12


func ring_bell(_being: int, arguments: Dictionary) -> void:
	var strokes: float = arguments.strokes
	await get_tree().create_timer(0.8 * strokes).timeout


func show_line(being: int, speech: Dictionary) -> void:
	var bubble: Label3D = Label3D.new()
	bubble.text = speech.text
	bubble.font_size = 56
	bubble.billboard = BaseMaterial3D.BILLBOARD_ENABLED
	bubble.no_depth_test = true
	bubble.position = world.details(being).position + 2.1 * Vector3.UP
	add_child(bubble)
	while world.details(being).get("speech") == speech:
		bubble.position = world.details(being).position + 2.1 * Vector3.UP
		await get_tree().physics_frame
	bubble.queue_free()
