/** What a person can turn on and off in their own view. None of it reaches the world. */

export const DEFAULT_EFFECTS = {
  shadows: true,
  footprints: true,
  footsteps: true,
  swinging: true,
  reaching: true,
  routes: false,
};

export type Effects = Readonly<typeof DEFAULT_EFFECTS>;
