import { defineConfig } from "vite";

export default defineConfig({
  base: "./",
  build: {
    // three.js alone is past the default size. The licences of what is bundled are served with it.
    chunkSizeWarningLimit: 1000,
    license: { fileName: "licences.txt" },
    rolldownOptions: {
      input: { index: "index.html", offline: "src/site/offline.ts" },
      // A service worker's scope is its folder, and its name must not change.
      output: { entryFileNames: ({ name }) => (name === "offline" ? "offline.js" : "assets/[name]-[hash].js") },
    },
  },
});
