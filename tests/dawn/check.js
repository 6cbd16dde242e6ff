// `node check.js pipelines|structs FILE` puts the cases of tests/suite/dawn.rs to Dawn, on a device
// with WebGPU's default limits and features.

import { readFileSync } from "node:fs";
import { create, globals } from "webgpu";

/**
 * @typedef {{ name: string, entryPoint: string, code: string, constants?: Record<string, number> }} Stage
 * @typedef {object} Pipeline
 * @property {boolean} isWithinLimits
 * @property {GPUBindGroupLayoutEntry[][]} groups
 * @property {Stage} first The compute stage, or the vertex stage.
 * @property {GPUVertexBufferLayout[]} [buffers]
 * @property {Stage} [fragment]
 * @property {(GPUColorTargetState | null)[]} [targets]
 * @typedef {{ binding: number, bytes: number[] }} Block
 * @typedef {{ code: string, run: { blocks: Block[], values: number[] } }} Structs
 */

Object.assign(globalThis, globals);
const [kind, file] = process.argv.slice(2);
// The null back end validates, and runs nothing.
const gpu = create(kind === "pipelines" ? ["backend=null"] : []);
const adapter = await gpu.requestAdapter();
if (!adapter) throw new Error("Dawn finds no device");
const device = await adapter.requestDevice();

/**
 * Returns Dawn's first objection to some calls.
 * @param {() => void} calls
 */
async function objection(calls) {
  device.pushErrorScope("validation");
  calls();
  return (await device.popErrorScope())?.message;
}

/** @param {Stage} stage */
function stageOf({ code, entryPoint, constants }) {
  return { module: device.createShaderModule({ code }), entryPoint, constants };
}

/** @param {Pipeline} pipeline */
function createPipeline({ groups, first, buffers, fragment, targets = [] }) {
  const bindGroupLayouts = groups.map((entries) => device.createBindGroupLayout({ entries }));
  const layout = device.createPipelineLayout({ bindGroupLayouts });
  if (!buffers) {
    device.createComputePipeline({ layout, compute: stageOf(first) });
    return;
  }
  device.createRenderPipeline({
    layout,
    vertex: { ...stageOf(first), buffers },
    fragment: fragment && { ...stageOf(fragment), targets },
    depthStencil: { format: "depth32float", depthWriteEnabled: true, depthCompare: "less" },
  });
}

/** @param {Pipeline} pipeline */
async function faultOfPipeline(pipeline) {
  const message = await objection(() => createPipeline(pipeline));
  if (pipeline.isWithinLimits === (message === undefined)) return undefined;
  const names = [pipeline.first.name, pipeline.fragment?.name].join(" ");
  return `${names}: ${message ?? "Dawn takes it, though its LIMITS exceed the defaults"}`;
}

/**
 * The shader copies each value of its blocks into the first of two words at binding 0.
 * @param {Structs} structs
 */
async function faultOfStructs({ code, run: { blocks, values } }) {
  const { COPY_DST, COPY_SRC, MAP_READ, STORAGE, UNIFORM } = GPUBufferUsage;
  const size = 8 * values.length;
  const results = device.createBuffer({ size, usage: STORAGE | COPY_SRC });
  const copy = device.createBuffer({ size, usage: COPY_DST | MAP_READ });
  const message = await objection(() => {
    const entries = blocks.map(({ binding, bytes }) => {
      // As a `BufferBuilder` does, this pads a short array to the end of its struct.
      const padded = Math.ceil(bytes.length / 32) * 32;
      const buffer = device.createBuffer({ size: padded, usage: STORAGE | UNIFORM | COPY_DST });
      device.queue.writeBuffer(buffer, 0, new Uint8Array(bytes));
      return { binding, resource: { buffer } };
    });
    entries.push({ binding: 0, resource: { buffer: results } });
    const module = device.createShaderModule({ code });
    const pipeline = device.createComputePipeline({ layout: "auto", compute: { module } });
    const encoder = device.createCommandEncoder();
    const pass = encoder.beginComputePass();
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
    pass.dispatchWorkgroups(1);
    pass.end();
    encoder.copyBufferToBuffer(results, 0, copy, 0, size);
    device.queue.submit([encoder.finish()]);
  });
  if (message) return `${message}\n${code}`;
  await copy.mapAsync(GPUMapMode.READ);
  const words = new Uint32Array(copy.getMappedRange());
  const wrong = values.findIndex((value, index) => words[2 * index] !== value);
  return wrong < 0 ? undefined : `Dawn reads another value into io[${wrong}]\n${code}`;
}

const cases = JSON.parse(readFileSync(file, "utf8"));
const faultOf = kind === "pipelines" ? faultOfPipeline : faultOfStructs;
let faults = 0;
for (const one of cases) {
  const fault = await faultOf(one);
  if (fault) {
    console.error(fault);
    faults += 1;
  }
}
console.log(`${kind}: Dawn agrees on ${cases.length - faults} of ${cases.length} cases`);
process.exit(faults === 0 && cases.length > 0 ? 0 : 1);
