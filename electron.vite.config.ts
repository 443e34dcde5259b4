import react from '@vitejs/plugin-react'
import { defineConfig } from 'electron-vite'
import { compiledValidators } from './scripts/compiled-validators.ts'

// A sandboxed preload script has to be CommonJS, and main loads faster that way.
const commonJs = { format: 'cjs', entryFileNames: '[name].cjs', chunkFileNames: 'chunks/[name]-[hash].cjs' } as const

// The licences of all that is bundled, which ship with it.
const license = { fileName: 'third-party-licenses.md' }

export default defineConfig({
  main: {
    plugins: [compiledValidators()],
    build: {
      license,
      rollupOptions: {
        input: {
          desktop: 'src/main/desktop/main.ts',
          cli: 'src/main/cli/main.ts',
          'chunks/worker': 'src/main/connections/background/worker.ts',
          'chunks/upkeep-worker': 'src/main/store/upkeep-worker.ts',
        },
        onwarn(warning, warn) {
          // Inside a `try`, unpdf looks for the fonts of a package that is not installed, and does without.
          if (warning.code !== 'EMPTY_IMPORT_META' || !warning.id?.includes('/unpdf/')) warn(warning)
        },
        output: commonJs,
      },
    },
  },
  preload: { build: { rollupOptions: { input: { bridge: 'src/preload/bridge.ts' }, output: commonJs } } },
  renderer: { plugins: [react()], build: { license, minify: true, chunkSizeWarningLimit: 1000 } },
})
