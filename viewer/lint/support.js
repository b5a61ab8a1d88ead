// What the oldest supported browsers lack, by MDN's compatibility data.

import { createRequire } from "node:module";
import { OLDEST } from "../vite.config.js";

export const data = createRequire(import.meta.url)("@mdn/browser-compat-data");

/** The first of the oldest browsers that lacks this feature of `data`, if any does. */
export function lacker(feature, browsers = Object.keys(OLDEST)) {
  const support = feature?.__compat?.support;
  const has = (browser) => {
    const isBy = (version) => typeof version === "string" && version.replace("≤", "").localeCompare(OLDEST[browser], "en", { numeric: true }) <= 0;
    const ways = [support[browser === "ios" ? "safari_ios" : browser] ?? []].flat();
    return ways.some((way) => !way.flags && !way.prefix && !way.alternative_name && isBy(way.version_added) && !isBy(way.version_removed));
  };
  const browser = support && browsers.find((browser) => !has(browser));
  return browser && `${browser} ${OLDEST[browser]}`;
}
