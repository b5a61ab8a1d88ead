/** Maps each symbol that a world can give an action to the icon on its button. */

import { Angry, CircleAlert, CircleHelp, Cloud, Droplet, Heart, Moon, Music, Sparkles, type IconNode } from "lucide";
import type { Emote } from "../protocol";

export const SYMBOLS: Record<Emote, IconNode> = {
  heart: Heart,
  spark: Sparkles,
  note: Music,
  cloud: Cloud,
  tear: Droplet,
  anger: Angry,
  sleep: Moon,
  exclamation: CircleAlert,
  question: CircleHelp,
};
