// Starts `liveling play` and Chromium, and steps the world so that nothing waits on the clock.

import { spawn } from "node:child_process";
import { on, once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";
import WebSocket from "ws";

/** Milliseconds. Only a failure ever waits this long, so it is generous to a busy machine. */
export const TIMEOUT = 40_000;

export function requiredEnv(name) {
  if (!process.env[name]) throw new Error(`${name} is not set: run \`cargo xtask test browser\``);
  return process.env[name];
}

export function launch(...flags) {
  const software = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-quic"];
  return chromium.launch({ executablePath: requiredEnv("CHROMIUM"), args: [...software, ...flags] });
}

/** Parses a frame's JSON header. */
export function header(bytes) {
  return JSON.parse(bytes.subarray(4, 4 + bytes.readUInt32LE(0)));
}

/** Replaces the user's data folder, so that no test touches a real save. */
export const DATA = (process.env.LIVELING_DATA = mkdtempSync(join(tmpdir(), "liveling-")));
process.on("exit", () => rmSync(DATA, { recursive: true, force: true }));

/** Starts a server, on a free port unless `args` name one. */
export async function play(...args) {
  const port = args.includes("--port") ? [] : ["--port", "0"];
  const child = spawn(requiredEnv("LIVELING"), ["play", ...args, ...port, "--no-open"]);
  let stderr = "";
  child.stderr.on("data", (text) => (stderr += text));
  const ended = once(child, "close");
  const [line] = await Promise.race([once(createInterface(child.stdout), "line"), ended]);
  if (typeof line !== "string") throw new Error(`play ended at once: ${stderr}`);
  const link = line.match(/http:\S+/)[0];
  const address = link.split("?")[0];

  return {
    address,
    link,
    async stop() {
      child.kill();
      await ended;
    },
    /** Sends an owner's command, and returns the first frame after it in which the world is paused. */
    async command(host) {
      const { worlds } = await (await fetch(`${address}worlds`)).json();
      const socket = new WebSocket(`${address.replace("http", "ws")}worlds/${worlds[0].name}/socket`);
      const messages = on(socket, "message", { signal: AbortSignal.timeout(TIMEOUT) });
      await once(socket, "open");
      socket.send(JSON.stringify({ host }));
      // Requests are handled in order, so the refusal of this invalid one shows that the command has been handled.
      socket.send(JSON.stringify({ host: { speed: 0 } }));
      let [heard, status] = [false, null];
      for await (const [bytes] of messages) {
        const frame = header(bytes);
        if (frame.answers.length > 1) throw new Error(frame.answers[0].refusal);
        heard ||= frame.answers.length > 0;
        status = frame.status ?? status;
        if (heard && status.hash) {
          socket.close();
          return { ...frame, status };
        }
        socket.send(JSON.stringify({ ready: 1 }));
      }
    },
    step(seconds) {
      return this.command({ step: Math.round(seconds * 30) });
    },
  };
}

/** Runs in a page, and skips all WebGL draw calls except for a screenshot. Software rendering takes most of a test's time. */
export function skipDrawing() {
  for (const name of ["drawArrays", "drawElements", "drawArraysInstanced", "drawElementsInstanced"]) {
    const draw = WebGL2RenderingContext.prototype[name];
    WebGL2RenderingContext.prototype[name] = function (...given) {
      if (window.event?.key === "p" || window.event?.target?.title === "Save a picture") draw.apply(this, given);
    };
  }
}

/**
 * Opens a tab, and records its newest frame, its errors and the hosts that it contacts. With `noDraw` its canvas
 * stays blank.
 */
export async function open(browser, address, { onFrame, script, noDraw, ...options } = {}) {
  const page = await browser.newPage({ viewport: { width: 640, height: 400 }, ...options });
  page.setDefaultTimeout(TIMEOUT);
  const tab = { page, frame: null, panels: null, status: null, events: [], answers: [], errors: [], hosts: new Set() };
  page.on("console", (message) => message.type() === "error" && tab.errors.push(message.text()));
  page.on("pageerror", (error) => tab.errors.push(String(error)));
  page.on("request", (request) => tab.hosts.add(new URL(request.url()).host));
  page.on("websocket", (socket) =>
    socket.on("framereceived", ({ payload }) => {
      onFrame?.(payload);
      tab.frame = header(payload);
      tab.panels = tab.frame.panels ?? tab.panels;
      tab.status = tab.frame.status ?? tab.status;
      tab.events.push(...tab.frame.events);
      tab.answers.push(...tab.frame.answers);
    }),
  );
  if (script) await page.addInitScript(script);
  if (noDraw) await page.addInitScript(skipDrawing);
  await page.goto(address);
  return tab;
}

/** Polls until `holds` returns something truthy, and returns that. */
export async function until(holds) {
  for (const end = Date.now() + TIMEOUT; Date.now() < end; ) {
    const value = await holds();
    if (value) return value;
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
  throw new Error(`it never held that ${holds}`);
}

/** Waits until a paused world's tab has reached `time` and its picture has stopped changing. */
export async function settled(tab, time = 0) {
  await until(() => tab.frame?.time >= time);
  await until(async () => {
    const before = tab.frame;
    await tab.page.evaluate(async () => {
      const start = performance.now();
      for (let drawn = 0; drawn < 3 || performance.now() - start < 400; drawn++) {
        await new Promise(requestAnimationFrame);
      }
    });
    return tab.frame === before;
  });
}
