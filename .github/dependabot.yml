# Electron's fixes are Chromium's fixes, so the pinned version must not be left to age.
version: 2
updates:
  - package-ecosystem: npm
    directory: /
    schedule: { interval: weekly }
    groups:
      all-but-electron:
        patterns: ['*']
        exclude-patterns: [electron]
  - package-ecosystem: github-actions
    directory: /
    schedule: { interval: monthly }
