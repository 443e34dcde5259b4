import { Argument, type Command } from 'commander'
import type { Ask } from '../../../schemas/api.ts'
import type { DecisionResponse, Group, PacketDraft } from '../../../schemas/types.generated.ts'
import { GROUPS, type JobSummary, type JobView } from '../../../schemas/views.ts'
import { parseMoney } from '../domain/money.ts'
import { oneLine } from '../domain/text.ts'
import { systemZone } from '../domain/time.ts'
import { wholeNumber } from './arguments.ts'
import { jobText, listText } from './job-text.ts'
import { packetFromFile, type PracticeFlags, practicePacket, withAccountIds } from './packet-input.ts'
import { inSession, type Purpose, readJobs } from './session.ts'
import type { Output } from './terminal.ts'

const EXIT_STOPPED = 2

async function jobsIn(ask: Ask, group: Group, most: number): Promise<JobSummary[]> {
  const jobs: JobSummary[] = []
  let cursor: number | null | undefined
  while (cursor !== null && jobs.length < most) {
    const page = await ask('jobs.list', { group, cursor, limit: Math.min(500, most - jobs.length) })
    jobs.push(...page.jobs)
    cursor = page.next
  }
  return jobs
}

/** npm and the launcher pass on a Ctrl+C that the terminal has sent here already. It must not end the process mid-undo. */
function ignoreEchoOfCtrlC(): void {
  const ignore = (): void => {}
  process.on('SIGINT', ignore)
  setTimeout(() => process.off('SIGINT', ignore), 1000).unref()
}

/** Follows a job to its next stop. Ctrl+C during the undo delay withdraws the approval. */
async function follow(ask: Ask, { job, pending }: JobView): Promise<JobView> {
  if (!pending) return ask('jobs.follow', { jobId: job.id })
  const undo = (): void => {
    ignoreEchoOfCtrlC()
    process.off('SIGINT', undo)
    ask('decisions.withdraw', { decisionId: pending.id }).then(
      () => process.stderr.write('\nUndone. The request is open again.\n'),
      () => process.stderr.write('\nIt is too late to undo.\n'),
    )
  }
  const seconds = (Date.parse(pending.notBefore) - Date.parse(pending.at)) / 1000
  process.on('SIGINT', undo)
  process.stderr.write(`Approved. Press Ctrl+C within ${seconds} s to undo.\n`)
  return ask('jobs.follow', { jobId: job.id }).finally(() => process.off('SIGINT', undo))
}

type Change = (ask: Ask) => Promise<JobView>

/** Changes a job, runs it on until it stops, and prints it. */
export async function moveJob(output: Output, change: Change, purpose: Purpose = 'run'): Promise<void> {
  const view = await inSession(purpose, async (ask) => follow(ask, await change(ask)))
  output(view, () => jobText(view))
  if (view.job.state === 'stopped') process.exitCode = EXIT_STOPPED
}

export function addJobCommands(program: Command, output: Output): void {
  const move = (change: Change, purpose?: Purpose): Promise<void> => moveJob(output, change, purpose)

  const start = (packet: (ask: Ask) => PacketDraft | Promise<PacketDraft>): Promise<void> =>
    move(async (ask) => ask('jobs.create', { packet: await packet(ask) }))

  /** Only an approval makes anything happen, so only an approval has to quote the digest. */
  const respond = (requestId: string, response: DecisionResponse): Promise<void> =>
    move(async (ask) => {
      const { requests } = await ask('requests.find', { requestId })
      const digest = requests.find(({ id }) => id === requestId)?.digest ?? 'unknown'
      return ask('requests.decide', { requestId, digest, response })
    })

  program
    .command('practice')
    .description('run the practice job until it stops')
    .requiredOption('--budget <amount>', 'spend strictly less than this, such as 180 or "150 EUR"')
    .option('--morning', 'only slots before 12:00')
    .option('--offers <file>', 'your own CSV or JSON: provider, slot, price, rating')
    .action((flags: PracticeFlags) => start((ask) => practicePacket(ask, flags)))

  program
    .command('run <packet>')
    .description('run the job in a task packet (a JSON file) until it stops')
    .action((path: string) => start((ask) => withAccountIds(ask, packetFromFile(path))))

  program
    .command('approve <request>')
    .description('approve one option, exactly as it was shown')
    .requiredOption('--option <id>', 'the option')
    .requiredOption('--digest <digest>', 'the digest that was shown with the request')
    .option('--only <keys...>', 'of a batch, the items to do')
    .option('--undo <seconds>', 'the undo delay (default: your setting at a terminal, none in a script)', wholeNumber)
    .action((requestId: string, flags: { option: string; digest: string; only?: string[]; undo?: number }) =>
      move((ask) =>
        ask('requests.decide', {
          requestId,
          digest: flags.digest,
          response: { verb: 'approve', optionId: flags.option, ...(flags.only && { ticked: flags.only }) },
          undoSeconds: flags.undo ?? (process.stdin.isTTY && process.stdout.isTTY ? undefined : 0),
        }),
      ),
    )

  program
    .command('reject <request>')
    .description('reject a request, which ends its job')
    .action((requestId: string) => respond(requestId, { verb: 'reject' }))

  program
    .command('send-back <request> <note>')
    .description('send a request back to the agent with a note')
    .action((requestId: string, note: string) => respond(requestId, { verb: 'send_back', note }))

  program
    .command('answer <request> <text>')
    .description('answer a question')
    .action((requestId: string, text: string) => respond(requestId, { verb: 'answer', text }))

  program
    .command('settle <request>')
    .description('say what came of an action whose outcome is unknown')
    .addArgument(new Argument('<outcome>').choices(['happened', 'did-not-happen']))
    .action((requestId: string, outcome: string) =>
      respond(requestId, { verb: 'settle', happened: outcome === 'happened' }),
    )

  program
    .command('allow <request>')
    .description('permit a read, raise a cap on model use, or release text that is held back from the agent')
    .action((requestId: string) => respond(requestId, { verb: 'allow', allow: true }))

  program
    .command('withhold <request>')
    .description('have the agent go on without that read or that text')
    .action((requestId: string) => respond(requestId, { verb: 'allow', allow: false }))

  program
    .command('list')
    .description('list the unfinished jobs and the latest finished ones')
    .option('--finished <count>', 'how many finished jobs', wholeNumber, 100)
    .action(async ({ finished }: { finished: number }) => {
      const listed = await readJobs(async (ask) => {
        const groups = GROUPS.map((group) => jobsIn(ask, group, group === 'done' ? finished : Infinity))
        return { jobs: (await Promise.all(groups)).flat() }
      })
      output(listed, () => listText(listed.jobs, systemZone()))
    })

  program
    .command('show <job>')
    .description('show a job')
    .action(async (jobId: string) => {
      const view = await readJobs((ask) => ask('jobs.get', { jobId }))
      output(view, () => jobText(view))
    })

  program
    .command('cancel <job>')
    .description('end a job')
    .action((jobId: string) => move((ask) => ask('jobs.cancel', { jobId }), 'write'))

  program
    .command('retry <job>')
    .description('set a job going again after it stopped, expired or found no match')
    .option('--budget <amount>', 'with this spending limit instead')
    .action((jobId: string, { budget }: { budget?: string }) =>
      move(async (ask) => {
        if (budget === undefined) return ask('jobs.retry', { jobId })
        const limits = (await ask('jobs.get', { jobId })).packet?.limits
        const spendUnder = parseMoney(budget, limits?.spendUnder?.currency ?? 'USD').money
        return ask('jobs.retry', { jobId, limits: { ...limits, spendUnder } })
      }),
    )

  program
    .command('resume')
    .description('recover, and continue whatever is due')
    .action(async () => {
      const { jobs, problems } = await inSession('run', async (ask) => ({
        jobs: await ask('jobs.resume', {}),
        // Run by a timer with nobody looking, this is the only place where a routine that can't start would show.
        problems: (await ask('app.status', {})).problems,
      }))
      const warnings = problems.map((problem) => `Problem: ${oneLine(problem)}`)
      output({ jobs, problems }, () => [...jobs.map(jobText), ...warnings].join('\n\n────\n\n') || 'Nothing was due.')
    })
}
