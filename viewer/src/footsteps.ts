/** Synthesises the sound of footsteps from filtered noise and a low thud, with no samples. */

import type { Surface } from "./protocol";

interface Timbre {
  /** The band-pass filter's centre frequency, in hertz. `q` is its quality factor. */
  readonly pitch: number;
  readonly q: number;
  /** The envelope's attack and decay, in seconds. */
  readonly attack: number;
  readonly decay: number;
  /** The number of separate bursts of noise in one step. */
  readonly grains: number;
  /** The thud's frequency in hertz, and its volume relative to the noise. */
  readonly thud: readonly [number, number];
}

const TIMBRES: Record<Surface | "grass", Timbre> = {
  grass: { pitch: 3400, q: 0.5, attack: 0.035, decay: 0.16, grains: 1, thud: [60, 0.5] },
  earth: { pitch: 420, q: 0.7, attack: 0.008, decay: 0.09, grains: 1, thud: [70, 1] },
  gravel: { pitch: 2300, q: 1.1, attack: 0.002, decay: 0.04, grains: 6, thud: [75, 0.4] },
  flags: { pitch: 1400, q: 2.2, attack: 0.001, decay: 0.045, grains: 2, thud: [120, 0.6] },
  boards: { pitch: 620, q: 3.5, attack: 0.001, decay: 0.08, grains: 1, thud: [150, 1.6] },
};
/** A step this many metres away is half as loud, and one four times as far is not heard. */
const HALF_VOLUME_DISTANCE = 6;
const VOLUME = 0.25;
/** Only this many of one frame's footsteps are played. */
export const MAX_STEPS_PER_FRAME = 4;

export class Footsteps {
  private audio?: { readonly context: AudioContext; readonly noise: AudioBuffer };

  /** `right` is the stereo position, from −1 to 1, and `distance` is in metres. */
  play(surface: Surface | "grass", right: number, distance: number): void {
    // Browsers allow audio only after a user gesture.
    if (distance > 4 * HALF_VOLUME_DISTANCE || document.hidden || !navigator.userActivation.hasBeenActive) return;
    const { context, noise } = (this.audio ??= createAudio());
    if (context.state === "suspended") void context.resume();
    const { pitch, q, attack, decay, grains, thud } = TIMBRES[surface];
    const panner = new StereoPannerNode(context, { pan: 0.8 * right });
    panner.connect(context.destination);
    const loudness = (VOLUME * jitter(0.2)) / (1 + (distance / HALF_VOLUME_DISTANCE) ** 2);
    const sound = (source: AudioScheduledSourceNode, through: AudioNode, level: number, delay: number) => {
      const [start, envelope] = [context.currentTime + delay, new GainNode(context, { gain: 0 })];
      envelope.gain.setValueAtTime(0, start).linearRampToValueAtTime(level, start + attack);
      envelope.gain.exponentialRampToValueAtTime(level / 200, start + attack + decay);
      through.connect(envelope).connect(panner);
      source.start(start);
      source.stop(start + attack + decay);
    };
    for (let grain = 0; grain < grains; grain++) {
      const hiss = new AudioBufferSourceNode(context, { buffer: noise, playbackRate: jitter(0.15) });
      const band = new BiquadFilterNode(context, { type: "bandpass", frequency: pitch * jitter(0.2), Q: q });
      sound(hiss, hiss.connect(band), (loudness * Math.sqrt(q)) / (1 + 0.4 * grain), 0.025 * grain * jitter(0.4));
    }
    const heel = new OscillatorNode(context, { frequency: thud[0] * jitter(0.1) });
    sound(heel, heel, 0.5 * loudness * thud[1], 0);
  }

  close(): void {
    void this.audio?.context.close();
  }
}

/** A random number between 1 − `fraction` and 1 + `fraction`. */
function jitter(fraction: number): number {
  return 1 + fraction * (2 * Math.random() - 1);
}

function createAudio(): { context: AudioContext; noise: AudioBuffer } {
  const context = new AudioContext();
  const noise = context.createBuffer(1, context.sampleRate / 2, context.sampleRate);
  noise.copyToChannel(Float32Array.from({ length: noise.length }, () => jitter(1) - 1), 0);
  return { context, noise };
}
