/** The graphics and sound options that a user can switch for their own view. None of them affects the simulation. */

export const DEFAULT_EFFECTS = {
  shadows: true,
  footprints: true,
  footsteps: true,
  swinging: true,
  reaching: true,
  routes: false,
};

export type Effects = Readonly<typeof DEFAULT_EFFECTS>;
