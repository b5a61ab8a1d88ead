import { defineConfig } from "vite";

export default defineConfig({
  base: "./",
  // three.js alone is past the default.
  build: { chunkSizeWarningLimit: 1000 },
});
