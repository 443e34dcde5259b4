// Wall time of the built command, from starting the process to its end.
import { execFile } from 'node:child_process'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import type { JobView } from '../../schemas/views.ts'
import { startModelServer } from '../../test/support/model/server.ts'
import { FINISH } from '../../test/support/packets.ts'
import { build, CLI, environment } from './built.ts'
import { amount, type Figure, type Row, type Setting } from './figures.ts'
import { historyFolders } from './history-folder.ts'
import { FIND_SUBSCRIPTIONS, seedBatch, seedLongJob, statementJob } from './large-jobs.ts'
import { offersFile } from './seeds.ts'
import { medians, timed } from './timing.ts'

interface Command {
  folder: string
  args: string[]
  /** Of the job that it prints. */
  state?: JobView['job']['state']
}

const PRACTICE = ['practice', '--budget', '180', '--morning']

async function run({ folder, args, state }: Command, env?: Record<string, string>): Promise<string> {
  const options = { env: environment(folder, env), maxBuffer: Infinity }
  const { stdout } = await promisify(execFile)(process.execPath, [CLI, ...args, '--json'], options)
  const job = state && (JSON.parse(stdout) as JobView).job
  if (job && job.state !== state) throw new Error(`After "${args[0]}" the job is ${job.state}: ${job.headline}`)
  return stdout
}

function approving(folder: string, { request }: JobView): Command {
  return { folder, args: ['approve', request!.id, '--option', '1', '--digest', request!.digest], state: 'completed' }
}

export async function commandLine(setting: Setting): Promise<Row[]> {
  build()
  const { newFolder, isQuick } = setting
  const { short, long } = await historyFolders(setting)
  const model = await startModelServer('openai-compatible', [FINISH])
  const figures: Figure[] = []
  async function measure(
    what: string,
    prepare: () => Command | Promise<Command>,
    env?: typeof model.env,
  ): Promise<void> {
    const once = async (): Promise<number> => {
      const command = await prepare()
      return timed(() => run(command, env))
    }
    const [value = NaN] = await medians(isQuick ? 1 : 3, [once])
    figures.push({ what, value, unit: 'ms' })
  }
  function file(name: string, text: string): string {
    const path = join(newFolder(), name)
    writeFileSync(path, text)
    return path
  }

  try {
    const practice: Command = { folder: newFolder(), args: PRACTICE, state: 'needs_decision' }
    const { folder } = practice
    const started = async (): Promise<JobView> => JSON.parse(await run(practice))
    const { job } = await started()
    await measure('`--version`', () => ({ folder, args: ['--version'] }))
    await measure('`practice`', () => practice)
    await measure('`approve`', async () => approving(folder, await started()))
    for (const args of [['list'], ['show', job.id], ['export', job.id], ['verify']])
      await measure(`\`${args[0]}\``, () => ({ folder, args }))

    const offers = file('offers.csv', offersFile(50_000))
    await measure('`practice`, on 50,000 offers', () => ({ ...practice, args: [...PRACTICE, '--offers', offers] }))
    for (const rows of [300, 99_000]) {
      const args = ['run', file('packet.json', JSON.stringify(statementJob(rows)))]
      const prepare = (): Command => {
        model.script = [...FIND_SUBSCRIPTIONS]
        return { folder: newFolder(), args }
      }
      await measure(`\`run\`, to find subscriptions in ${amount(rows)} rows`, prepare, model.env)
    }
    model.script = [FINISH]
    const batch = async (): Promise<Command> => {
      const data = newFolder()
      return approving(data, await seedBatch(data, newFolder(), 100))
    }
    await measure('`approve`, of a batch of 100 files', batch, model.env)
    const longJob = (await seedLongJob(folder, 50)).job.id
    await measure('`show`, of a job of 50 rounds', () => ({ folder, args: ['show', longJob] }))

    const many = `${amount(long.jobs)} jobs`
    await measure(`\`list\`, with ${many}`, () => ({ folder: long.folder, args: ['list'] }))
    await measure(`\`search\`, in ${many}`, () => ({ folder: long.folder, args: ['search', 'invoice'] }))
    for (const command of ['verify', 'export'])
      await measure(`\`${command}\`, of ${amount(short.jobs)} jobs`, () => ({ folder: short.folder, args: [command] }))
    return [{ title: 'The command line', figures }]
  } finally {
    await model.close()
  }
}
