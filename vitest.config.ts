import { defineConfig } from 'vitest/config'

export default defineConfig({
  test: {
    env: { AWS_EC2_METADATA_DISABLED: 'true' },
    testTimeout: 30_000,
    projects: [
      {
        extends: true,
        test: {
          name: 'core',
          include: ['test/**/*.test.ts'],
          exclude: ['test/servers/**', 'test/package/install.test.ts'],
        },
      },
      // These start Dovecot and Radicale, and read other people's test files from WD_SHARED.
      { extends: true, test: { name: 'servers', include: ['test/servers/**/*.test.ts'], testTimeout: 90_000 } },
      // This installs the package with npm, so it needs the registry.
      {
        extends: true,
        test: { name: 'install', include: ['test/package/install.test.ts'], testTimeout: 90_000, hookTimeout: 900_000 },
      },
    ],
  },
})
