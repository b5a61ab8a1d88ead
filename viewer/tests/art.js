// Makes small glTF files that use each feature of a material.

import { crc32, deflateSync } from "node:zlib";
import { SphereGeometry } from "three";

/** A PNG of 16 by 16 pixels, each of which `paint` gives as red, green, blue and alpha. */
export function png(paint) {
  const rows = Array.from({ length: 16 }, (_, y) => [0, ...Array.from({ length: 16 }, (_, x) => paint(x, y)).flat()]);
  const word = (number) => Buffer.from(Uint32Array.of(number).buffer).reverse();
  const chunk = (kind, data) => Buffer.concat([word(data.length), Buffer.from(kind), data, word(crc32(data, crc32(kind)))]);
  const header = Buffer.concat([word(16), word(16), Buffer.from([8, 6, 0, 0, 0])]);
  return Buffer.concat([Buffer.from("\x89PNG\r\n\x1a\n", "latin1"), chunk("IHDR", header), chunk("IDAT", deflateSync(Buffer.from(rows.flat()))), chunk("IEND", Buffer.alloc(0))]);
}

const dataUri = (bytes) => `data:application/octet-stream;base64,${Buffer.from(bytes).toString("base64")}`;
const isOdd = (x, y) => ((x >> 2) + (y >> 2)) % 2;
const checked = { baseColorTexture: { index: 0 }, metallicFactor: 0 };

const MATERIALS = [
  { pbrMetallicRoughness: checked },
  { pbrMetallicRoughness: checked, alphaMode: "MASK", doubleSided: true },
  { pbrMetallicRoughness: checked, alphaMode: "BLEND" },
  { pbrMetallicRoughness: { metallicFactor: 0 }, normalTexture: { index: 1 } },
  { pbrMetallicRoughness: { baseColorFactor: [0, 0, 0, 1] }, emissiveTexture: { index: 0 }, emissiveFactor: [1, 1, 0] },
  { pbrMetallicRoughness: { baseColorFactor: [1, 0.7, 0.2, 1], roughnessFactor: 0.3 } },
  { pbrMetallicRoughness: { ...checked, baseColorTexture: { index: 2, extensions: { KHR_texture_transform: { scale: [3, 2], rotation: 0.4 } } } } },
  { pbrMetallicRoughness: checked, extensions: { KHR_materials_unlit: {} } },
  { pbrMetallicRoughness: checked, extensions: { VRMC_materials_mtoon: { specVersion: "1.0", shadeColorFactor: [0.3, 0.2, 0.5], outlineWidthMode: "worldCoordinates", outlineWidthFactor: 0.01 } } },
];

/** Balls in three rows, one of each material but for those in `without`. Some are mirrored, stretched, morphed or instanced. */
export function balls(without = []) {
  const { attributes, index } = new SphereGeometry(0.2, 16, 12);
  const arrays = [
    [attributes.position.array, "VEC3"],
    [attributes.normal.array, "VEC3"],
    [attributes.uv.array, "VEC2"],
    [Uint32Array.from(index.array), "SCALAR"],
    [attributes.position.array.map((part, at) => (at % 3 === 1 ? -0.8 * part : 0)), "VEC3"],
    [Float32Array.of(0, 0, 0, 0.5, 0, 0), "VEC3"],
  ];
  const nodes = MATERIALS.map((_, mesh) => ({ mesh, translation: [0.5 * (mesh % 3) - 0.5, 0.5 * Math.floor(mesh / 3) + 0.2, 0] }));
  Object.assign(nodes[0], { scale: [-1, 1, 1] });
  Object.assign(nodes[3], { scale: [0.6, 1.1, 1], rotation: [0, 0, 0.2588, 0.9659] });
  Object.assign(nodes[5], { extensions: { EXT_mesh_gpu_instancing: { attributes: { TRANSLATION: 5 } } } });
  const primitive = (material) => ({ attributes: { POSITION: 0, NORMAL: 1, TEXCOORD_0: 2 }, indices: 3, material, targets: [{ POSITION: 4 }] });
  const pictures = [png((x, y) => (isOdd(x, y) ? [230, 60, 30, 255] : [40, 90, 220, 90])), png((x) => [x % 4 < 2 ? 50 : 205, 128, 225, 255])];
  return JSON.stringify({
    asset: { version: "2.0" },
    extensionsUsed: ["KHR_texture_transform", "KHR_materials_unlit", "EXT_mesh_gpu_instancing", "VRMC_materials_mtoon"].filter((name) => !without.includes(name)),
    scenes: [{ nodes: nodes.map((_, node) => node) }],
    nodes,
    meshes: MATERIALS.map((_, material) => (material === 5 ? { primitives: [{ ...primitive(material), targets: undefined }] } : { primitives: [primitive(material)], weights: [material === 7 ? 0.6 : 0] })),
    materials: MATERIALS,
    textures: [{ source: 0, sampler: 0 }, { source: 1 }, { source: 0, sampler: 1 }],
    samplers: [{ magFilter: 9728 }, { wrapS: 33071, wrapT: 33648 }],
    images: pictures.map((bytes) => ({ uri: dataUri(bytes).replace("application/octet-stream", "image/png") })),
    accessors: arrays.map(([array, type], bufferView) => ({
      bufferView,
      type,
      componentType: type === "SCALAR" ? 5125 : 5126,
      count: array.length / (Number(type[3]) || 1),
      ...((bufferView === 0 || bufferView === 4) && { min: [-0.2, -0.2, -0.2], max: [0.2, 0.2, 0.2] }),
    })),
    bufferViews: arrays.map(([array], buffer) => ({ buffer, byteLength: array.byteLength })),
    buffers: arrays.map(([array]) => ({ uri: dataUri(array.buffer), byteLength: array.byteLength })),
  });
}
