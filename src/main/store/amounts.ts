// The summary's sums. Whole days come from `search_days`, so their cost does not grow with the number of jobs.
import { DAY } from '../domain/time.ts'
import type { Database } from './database.ts'

export const EVER = [Number.MIN_SAFE_INTEGER, Number.MAX_SAFE_INTEGER] as const

const inSpan = (table: string, from: string, before: string): string =>
  `(SELECT total(amount) FROM ${table} WHERE name = @name AND at >= ${from} AND at < ${before})`

const TOTAL = `SELECT ${inSpan('amounts', '@from', '@first')} + ${inSpan('search_days', '@first', '@last')}
                      + ${inSpan('amounts', '@last', '@before')} AS total`

export function totalOf(db: Database, name: string, from: number, before: number): number {
  const first = Math.min(Math.ceil(from / DAY) * DAY, before)
  const last = Math.max(Math.floor(before / DAY) * DAY, first)
  return db.get<{ total: number }>(TOTAL, { name, from, first, last, before })?.total ?? 0
}

interface Amount {
  name: string
  at: number
  amount: number
}

export async function daysMatch(db: Database, pace: () => Promise<void>): Promise<boolean> {
  const unexplained = new Map<string, number>()
  const add = (name: string, day: number, amount: number): void =>
    void unexplained.set(`${day} ${name}`, (unexplained.get(`${day} ${name}`) ?? 0) + amount)
  for (const { name, at, amount } of db.each<Amount>('SELECT * FROM amounts')) {
    add(name, at - (at % DAY), amount)
    await pace()
  }
  for (const { name, at, amount } of db.each<Amount>('SELECT * FROM search_days')) {
    add(name, at, -amount)
    await pace()
  }
  return [...unexplained.values()].every((amount) => amount === 0)
}
