import { defineConfig } from '@playwright/test'

/** The screens are the same in the window and in a browser, so both projects run their tests. */
const specsOf = (shell: string): string[] => [`${shell}/*.spec.ts`, 'screens/*.spec.ts']

export default defineConfig<{ electronDesktop: null }>({
  testDir: 'test',
  // There is one screen, one focus and one notification service.
  workers: 1,
  forbidOnly: Boolean(process.env.CI),
  timeout: 60_000,
  expect: { timeout: 15_000 },
  reporter: 'list',
  projects: [
    { name: 'desktop-check', testMatch: 'desktop/desktop.setup.ts' },
    { name: 'desktop', testMatch: specsOf('desktop'), dependencies: ['desktop-check'] },
    { name: 'browser-check', testMatch: 'browser/browser.setup.ts' },
    { name: 'browser', testMatch: specsOf('browser'), dependencies: ['browser-check'], use: { electronDesktop: null } },
    { name: 'package', testMatch: 'package/*.spec.ts' },
  ],
})
