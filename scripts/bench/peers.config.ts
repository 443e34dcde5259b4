// Bundles the peer benchmark's adapter with the engine and its libraries, as the app itself is bundled.
import { defineConfig } from 'vite'

export default defineConfig({
  logLevel: 'error',
  ssr: { noExternal: true, external: ['better-sqlite3'] },
  build: {
    ssr: 'scripts/bench/peers-adapter.ts',
    outDir: 'out/bench-peers',
    rollupOptions: { output: { entryFileNames: 'adapter.js' } },
  },
})
