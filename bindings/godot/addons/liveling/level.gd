@tool
extends RefCounted
## Gathers a scene's fixed collision shapes as triangles, and its markers.

## How far an endless plane is taken to reach, in metres.
const PLANE_REACH: float = 50.0


static func gather(root: Node) -> Dictionary:
	var triangles: PackedVector3Array = []
	var markers: Array[Dictionary] = []
	for node: Node in [root] + root.find_children("*", "Node3D", true, false):
		if node is Marker3D:
			markers.append(_marker(node as Marker3D))
		elif node is StaticBody3D and node is not AnimatableBody3D:
			triangles.append_array(_of_body(node as StaticBody3D))
		elif node is CSGShape3D:
			triangles.append_array(_of_csg(node as CSGShape3D))
		elif node is GridMap:
			triangles.append_array(_of_grid(node as GridMap))
	return {"triangles": triangles, "markers": markers}


static func _marker(node: Marker3D) -> Dictionary:
	var properties: Dictionary = {}
	for key: StringName in node.get_meta_list():
		properties[key] = node.get_meta(key)
	return {"name": String(node.name), "transform": node.global_transform, "properties": properties}


static func _of_body(body: StaticBody3D) -> PackedVector3Array:
	var triangles: PackedVector3Array = []
	for group: int in body.get_shape_owners():
		var count: int = 0 if body.is_shape_owner_disabled(group) else body.shape_owner_get_shape_count(group)
		for index: int in count:
			var placed: Transform3D = body.global_transform * body.shape_owner_get_transform(group)
			triangles.append_array(_placed(body.shape_owner_get_shape(group, index), placed))
	return triangles


static func _of_csg(node: CSGShape3D) -> PackedVector3Array:
	if not (node.is_root_shape() and node.use_collision):
		return []
	return _placed(node.bake_collision_shape(), node.global_transform)


static func _of_grid(grid: GridMap) -> PackedVector3Array:
	var triangles: PackedVector3Array = []
	for cell: Vector3i in grid.get_used_cells() if grid.mesh_library else ([] as Array[Vector3i]):
		var basis: Basis = grid.get_cell_item_basis(cell) * grid.cell_scale
		var placed: Transform3D = grid.global_transform * Transform3D(basis, grid.map_to_local(cell))
		var shapes: Array = grid.mesh_library.get_item_shapes(grid.get_cell_item(cell))
		for index: int in range(0, shapes.size(), 2):
			var shape: Shape3D = shapes[index]
			var within: Transform3D = shapes[index + 1]
			triangles.append_array(_placed(shape, placed * within))
	return triangles


static func _placed(shape: Shape3D, placed: Transform3D) -> PackedVector3Array:
	var triangles: PackedVector3Array = placed * _faces(shape)
	# A mirror turns faces over.
	if placed.basis.determinant() < 0.0:
		triangles.reverse()
	return triangles


static func _faces(shape: Shape3D) -> PackedVector3Array:
	if shape is ConcavePolygonShape3D:
		return (shape as ConcavePolygonShape3D).get_faces()
	if shape is ConvexPolygonShape3D:
		return _hull((shape as ConvexPolygonShape3D).points)
	if shape is HeightMapShape3D:
		return _terrain(shape as HeightMapShape3D)
	if shape is WorldBoundaryShape3D:
		var plane: Plane = (shape as WorldBoundaryShape3D).plane
		var square: PlaneMesh = PlaneMesh.new()
		square.size = 2.0 * PLANE_REACH * Vector2.ONE
		return Transform3D(Basis(Quaternion(Vector3.UP, plane.normal)), plane.get_center()) * square.get_faces()
	if shape is BoxShape3D:
		return Transform3D.IDENTITY.scaled((shape as BoxShape3D).size) * BoxMesh.new().get_faces()
	if shape is CylinderShape3D or shape is CapsuleShape3D or shape is SphereShape3D:
		return _round(shape)
	return []


static func _round(shape: Shape3D) -> PackedVector3Array:
	var radius: float = shape.get("radius")
	var height: float = 2.0 * radius if shape is SphereShape3D else shape.get("height")
	var mesh: PrimitiveMesh = CapsuleMesh.new()
	if shape is CylinderShape3D:
		mesh = CylinderMesh.new()
	var sizes: Dictionary = {"radius": radius, "top_radius": radius, "bottom_radius": radius, "height": height}
	sizes.merge({"radial_segments": 16, "rings": 0 if shape is CylinderShape3D else 3})
	for key: String in sizes:
		mesh.set(key, sizes[key])
	return mesh.get_faces()


static func _terrain(map: HeightMapShape3D) -> PackedVector3Array:
	var triangles: PackedVector3Array = []
	var heights: PackedFloat32Array = map.map_data
	var middle: Vector3 = Vector3(map.map_width - 1, 0.0, map.map_depth - 1) / 2.0
	const CORNERS: Array[Vector2i] = [Vector2i(0, 0), Vector2i(1, 0), Vector2i(0, 1), Vector2i(1, 0), Vector2i(1, 1), Vector2i(0, 1)]
	for row: int in map.map_depth - 1:
		for column: int in map.map_width - 1:
			for corner: Vector2i in CORNERS:
				var at: Vector2i = corner + Vector2i(column, row)
				triangles.append(Vector3(at.x, heights[at.y * map.map_width + at.x], at.y) - middle)
	return triangles


## Adds one point at a time to a tetrahedron, in place of the faces that it lies outside of.
static func _hull(points: PackedVector3Array) -> PackedVector3Array:
	var first: PackedVector3Array = _tetrahedron(points)
	if first.size() < 4:
		return []
	var inside: Vector3 = (first[0] + first[1] + first[2] + first[3]) / 4.0
	var faces: Array[PackedVector3Array] = []
	for corner: int in 4:
		var face: PackedVector3Array = first.duplicate()
		face.remove_at(corner)
		if Plane(face[0], face[1], face[2]).is_point_over(inside):
			face.reverse()
		faces.append(face)
	for point: Vector3 in points:
		var kept: Array[PackedVector3Array] = []
		var rim: Dictionary[PackedVector3Array, bool] = {}
		for face: PackedVector3Array in faces:
			if Plane(face[0], face[1], face[2]).distance_to(point) < 1e-4:
				kept.append(face)
				continue
			for corner: int in 3:
				if not rim.erase(PackedVector3Array([face[(corner + 1) % 3], face[corner]])):
					rim[PackedVector3Array([face[corner], face[(corner + 1) % 3]])] = true
		for edge: PackedVector3Array in rim:
			kept.append(edge + PackedVector3Array([point]))
		faces = kept
	var triangles: PackedVector3Array = []
	for face: PackedVector3Array in faces:
		triangles.append_array(face)
	return triangles


## Four of the points that lie in no one plane, if there are any.
static func _tetrahedron(points: PackedVector3Array) -> PackedVector3Array:
	var found: PackedVector3Array = points.slice(0, 1)
	for _round_number: int in 3 if found else 0:
		for point: Vector3 in points:
			var spoke: Vector3 = point - found[0]
			var away: float = spoke.length()
			if found.size() == 2:
				away = spoke.cross(found[0].direction_to(found[1])).length()
			elif found.size() == 3:
				away = absf(Plane(found[0], found[1], found[2]).distance_to(point))
			if away > 1e-3:
				found.append(point)
				break
	return found
