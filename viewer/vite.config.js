import { defineConfig } from "vite";

export default defineConfig({
  base: "./",
  // three.js alone is past the default size. The licences of what is bundled are served with it.
  build: { chunkSizeWarningLimit: 1000, license: { fileName: "licences.txt" } },
});
