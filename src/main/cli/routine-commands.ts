import { type Command, Option } from 'commander'
import type { Ask } from '../../../schemas/api.ts'
import type { RoutineView, ScheduleReading } from '../../../schemas/routine-views.ts'
import type { Repeat } from '../../../schemas/types.generated.ts'
import { formatTime } from '../../../schemas/values.ts'
import { STATE_WORDS } from '../../../schemas/wording.ts'
import { Refusal } from '../domain/refusal.ts'
import { clip, oneLine } from '../domain/text.ts'
import { systemZone } from '../domain/time.ts'
import { moveJob } from './job-commands.ts'
import { listText } from './job-text.ts'
import { packetFromFile, withAccountIds } from './packet-input.ts'
import { inSession } from './session.ts'
import type { Output } from './terminal.ts'

interface RepeatFlags {
  schedule?: string
  on?: string
  match?: string[]
}

const RUNS_SHOWN = 100

function repeatFrom({ schedule, on, match = [] }: RepeatFlags): Repeat {
  if (schedule !== undefined) return { on: 'schedule', words: schedule }
  if (on === undefined)
    throw new Refusal('invalid_input', 'Say what starts it: --schedule WORDS, or --on CONNECTION --match NAME=VALUE.')
  const values = new Map<string, string>()
  for (const pair of match) {
    const [, name, value] = /^([^=]+)=(.*)$/s.exec(pair) ?? []
    if (!name || !value) throw new Refusal('invalid_input', `"${clip(pair, 60)}" is not of the form NAME=VALUE.`)
    values.set(name, values.has(name) ? `${values.get(name)}\n${value}` : value)
  }
  return { on: 'arrival', connection: on, values: Object.fromEntries(values) }
}

function withRepeatFlags(command: Command): Command {
  return command
    .addOption(new Option('--schedule <words>', 'such as "every weekday at 8"').conflicts(['on', 'match']))
    .option('--on <connection>', 'start a run when something arrives there')
    .option('--match <fields...>', 'what must arrive, as NAME=VALUE')
}

function routineText({ id, title, state, when, nextRun, lastRun, held, problem, terms }: RoutineView): string {
  const began = lastRun && formatTime({ instant: lastRun.createdAt, zone: terms?.zone ?? systemZone() })
  const lines = [
    when,
    state === 'paused' && 'Paused',
    nextRun && `Next run: ${formatTime(nextRun)}`,
    lastRun ? `Last run: ${began}  ${STATE_WORDS[lastRun.state]}  ${lastRun.id}` : 'No run yet',
    held,
    problem && `Problem: ${problem}`,
  ]
  return [`${id}  ${title}`, ...lines.flatMap((line) => (line ? `  ${oneLine(line)}` : []))].join('\n')
}

function readingText({ when, notes, next }: ScheduleReading): string {
  return [when, ...notes, ...next.map((time) => `  ${formatTime(time)}`)].join('\n')
}

async function routineNamed(ask: Ask, routineId: string): Promise<RoutineView> {
  const routine = (await ask('routines.list', {})).find(({ id }) => id === routineId)
  if (!routine) throw new Refusal('not_found', `There is no routine "${clip(routineId, 64)}".`)
  return routine
}

export function addRoutineCommands(program: Command, output: Output): void {
  const command = program.command('routine').description('repeat a job on a schedule, or when something arrives')

  const change = (work: (ask: Ask) => Promise<RoutineView>): Promise<void> =>
    inSession('write', async (ask, { isRunning }) => {
      const routine = await work(ask)
      const idle = !isRunning && routine.state === 'active'
      const note = idle
        ? '\nIt starts runs while the app or the console is open, and at each "who-decides resume".'
        : ''
      output({ routine }, () => routineText(routine) + note)
    })

  command
    .command('preview <words>')
    .description('say how a schedule is understood, and when it would run')
    .option('--zone <zone>', 'such as Europe/Paris (default: that of this computer)')
    .action(async (words: string, { zone }: { zone?: string }) => {
      const reading = await inSession('read', (ask) => ask('routines.preview', { words, zone }))
      output(reading, () => readingText(reading))
    })

  withRepeatFlags(command.command('add [packet]'))
    .description('repeat the job in a task packet (a JSON file), or an earlier job')
    .option('--job <job>', 'the earlier job')
    .action((path: string | undefined, { job: jobId, ...flags }: RepeatFlags & { job?: string }) => {
      const repeat = repeatFrom(flags)
      const written = path === undefined ? undefined : packetFromFile(path)
      return change(async (ask) =>
        ask('routines.create', { repeat, packet: written && (await withAccountIds(ask, written)), jobId }),
      )
    })

  command
    .command('list')
    .description('list the routines, with their next and last runs')
    .action(async () => {
      const routines = await inSession('read', (ask) => ask('routines.list', {}))
      output({ routines }, () => routines.map(routineText).join('\n\n') || 'No routines yet.')
    })

  command
    .command('show <routine>')
    .description('show a routine, what it may do, and its latest runs')
    .action((routineId: string) =>
      inSession('read', async (ask) => {
        const routine = await routineNamed(ask, routineId)
        const { jobs: runs } = await ask('routines.runs', { routineId, limit: RUNS_SHOWN })
        const { may = [], mayNot = [] } = routine.terms?.authority ?? {}
        const authority = [...may.map((each) => `It may ${each}`), ...mayNot.map((each) => `It may not ${each}`)]
        const sections = [routineText(routine), authority.map(oneLine).join('\n')]
        if (runs.length > 0) sections.push(listText(runs, routine.terms?.zone ?? systemZone()))
        output({ routine, runs }, () => sections.join('\n\n'))
      }),
    )

  withRepeatFlags(command.command('reschedule <routine>'))
    .description('change what starts it')
    .action((routineId: string, flags: RepeatFlags) => {
      const repeat = repeatFrom(flags)
      return change((ask) => ask('routines.reschedule', { routineId, repeat }))
    })

  command
    .command('pause <routine>')
    .description('start no more runs; one that is under way goes on')
    .action((routineId: string) => change((ask) => ask('routines.pause', { routineId })))

  command
    .command('resume <routine>')
    .description('start runs again, but none for the time that it was paused')
    .action((routineId: string) => change((ask) => ask('routines.resume', { routineId })))

  command
    .command('run <routine>')
    .description('start a run now, and run it until it stops')
    .action((routineId: string) => moveJob(output, (ask) => ask('routines.run', { routineId })))

  command
    .command('remove <routine>')
    .description('erase a routine and its files; its runs stay')
    .action((routineId: string) =>
      inSession('write', async (ask) => {
        const removed = await routineNamed(ask, routineId)
        await ask('routines.remove', { routineId })
        output({ removed }, () => `Removed “${oneLine(removed.title)}”. Its runs stay in the history.`)
      }),
    )
}
