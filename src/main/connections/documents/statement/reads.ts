import type { Read, ReadContext } from '../../../domain/connection.ts'
import { Refusal } from '../../../domain/refusal.ts'
import { quote } from '../../../domain/text.ts'
import { localTime } from '../../../domain/wall-time.ts'
import { inBackground } from '../../background/index.ts'
import type { Disk } from '../disk.ts'
import { FILE_INPUT } from '../grant.ts'
import { openFile } from '../holder.ts'
import type { StatementFile, Told } from './entries.ts'
import type { Filter } from './totals.ts'

type Input = Told & { files: string[] }

const MOST_MEGABYTES = 20
const STATEMENTS = {
  files: { type: 'array', items: FILE_INPUT, minItems: 1, maxItems: 24 },
  date_order: { type: 'string', enum: ['day first', 'month first'], description: 'Only if the person said so.' },
  payments_are: { type: 'string', enum: ['negative', 'positive'], description: 'Only if a call left that open.' },
}

async function opened(disk: Disk, ids: string[], context: ReadContext): Promise<StatementFile[]> {
  const files: StatementFile[] = []
  let room = MOST_MEGABYTES * 2 ** 20
  for (const given of new Set(ids)) {
    const { id, bytes } = await openFile(disk, given, context)
    room -= bytes.length
    if (room < 0) throw new Refusal('invalid_input', `The statements come to more than ${MOST_MEGABYTES} MB.`)
    files.push({ id, bytes })
  }
  return files
}

export function findRecurring(disk: Disk): Read<Input> {
  return {
    name: 'find_recurring',
    description: 'Find the recurring payments in bank statements (CSV or PDF). No need to read them first.',
    input: { type: 'object', properties: STATEMENTS, required: ['files'] },
    run: async ({ files, ...told }, context) =>
      inBackground('documents', 'recurring', [await opened(disk, files, context), told], context.signal),
  }
}

export function totalStatement(disk: Disk): Read<Input & Filter> {
  const day = { type: 'string', maxLength: 10, description: 'YYYY-MM-DD' }
  return {
    name: 'total_statement',
    description: 'Total what went out and came in, in bank statements (CSV or PDF).',
    input: {
      type: 'object',
      properties: {
        ...STATEMENTS,
        payees: { type: 'array', items: { type: 'string', minLength: 1, maxLength: 60 }, maxItems: 10 },
        since: day,
        until: day,
        by: { type: 'string', enum: ['month', 'payee'] },
      },
      required: ['files'],
    },
    async run({ files, ...asked }, context) {
      const { since, until } = asked
      const wrong = [since, until].find((date) => date && !(date.length === 10 && localTime(date, 'UTC', '00:00')))
      if (wrong) throw new Refusal('invalid_input', `${quote(wrong)} is not a date such as 2027-01-08.`)
      return inBackground('documents', 'totals', [await opened(disk, files, context), asked], context.signal)
    },
  }
}
