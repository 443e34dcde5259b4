import type { Handlers, Services } from './index.ts'

export function routineHandlers({ engine }: Services): Pick<Handlers, Extract<keyof Handlers, `routines.${string}`>> {
  const { routines } = engine
  return {
    'routines.list': ['read', () => routines.list()],
    'routines.runs': ['read', (params) => routines.runs(params)],
    'routines.triggers': ['read', () => routines.triggers()],
    'routines.preview': ['read', (params) => routines.preview(params)],
    'routines.create': ['write', (params) => routines.create(params)],
    'routines.reschedule': ['write', (params) => routines.reschedule(params)],
    'routines.pause': ['write', ({ routineId }) => routines.pause(routineId)],
    'routines.resume': ['write', ({ routineId }) => routines.resume(routineId)],
    'routines.run': ['write', ({ routineId }) => engine.view(routines.runNow(routineId))],
    'routines.remove': ['write', ({ routineId }) => routines.remove(routineId)],
  }
}
