// Looks up what the oldest supported browsers lack, in MDN's compatibility data.

import { createRequire } from "node:module";
import { OLDEST } from "../vite.config.js";

export const data = createRequire(import.meta.url)("@mdn/browser-compat-data");

/** The name and version of the first of the oldest browsers that lacks this feature of `data`, if any does. */
export function unsupportedBy(feature, browsers = Object.keys(OLDEST)) {
  const support = feature?.__compat?.support;
  const has = (browser) => {
    const isAtMostOldest = (version) => typeof version === "string" && version.replace("≤", "").localeCompare(OLDEST[browser], "en", { numeric: true }) <= 0;
    const statements = [support[browser === "ios" ? "safari_ios" : browser] ?? []].flat();
    return statements.some((statement) => !statement.flags && !statement.prefix && !statement.alternative_name && isAtMostOldest(statement.version_added) && !isAtMostOldest(statement.version_removed));
  };
  const browser = support && browsers.find((browser) => !has(browser));
  return browser && `${browser} ${OLDEST[browser]}`;
}
