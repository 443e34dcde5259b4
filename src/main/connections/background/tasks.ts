/** The modules whose functions run in the background. Arguments and results are copied between threads. */
export const TASKS = {
  calendar: () => import('../calendar/tasks.ts'),
  documents: () => import('../documents/tasks.ts'),
  html: () => import('../html-text.ts'),
  mail: () => import('../mail/tasks.ts'),
  mcp: () => import('../mcp/tasks.ts'),
  web: () => import('../web/tasks.ts'),
}
