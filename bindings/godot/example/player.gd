extends CharacterBody3D

@onready var character: LivelingCharacter = $LivelingCharacter


func _physics_process(delta: float) -> void:
	var way: Vector2 = 1.8 * Input.get_vector(&"ui_left", &"ui_right", &"ui_up", &"ui_down")
	velocity = Vector3(way.x, velocity.y + get_gravity().y * delta, way.y)
	if way:
		rotation.y = lerp_angle(rotation.y, atan2(way.x, way.y), 0.2)
	move_and_slide()
	if Input.is_action_just_pressed(&"ui_accept"):
		print(character.act("steal").get("error", "You take an apple."))
