// Tasks that do what a parser does on bad input.
import { appendFileSync } from 'node:fs'
import { threadId } from 'node:worker_threads'
import { serve } from '../../src/main/connections/background/serve.ts'
import { Refusal } from '../../src/main/domain/refusal.ts'

const hoard: unknown[] = []
const dive = (): number => dive() + 1

/** It stops at 1.5 GB and then only spins, so that a broken limit can't take the machine with it. */
function hog(megabyte: () => unknown) {
  for (;;) if (hoard.length < 1500) hoard.push(megabyte())
}

const tasks = {
  echo: (value: unknown) => value,
  thread: () => threadId,
  endless() {
    for (;;);
  },
  /** Ends when the test sets the flag. */
  waitFor(flag: Int32Array) {
    Atomics.add(flag, 1, 1)
    Atomics.wait(flag, 0, 0)
    return 'Done'
  },
  hogHeap: () => hog(() => Array.from({ length: 2 ** 17 }, (_, index) => index + 0.5)),
  hogBytes: () => hog(() => new Uint8Array(2 ** 20).fill(1)),
  dive,
  nest: (depth: number) => JSON.parse('['.repeat(depth) + ']'.repeat(depth)),
  uncopiable: () => dive,
  refuse: () => Promise.reject(new Refusal('outside_authority', 'Not this one.')),
  fail: () => Promise.reject(new Error('It broke.')),
  exit: () => process.exit(3),
  print: () => console.log('A warning'),
  /** Leaves something behind that goes wrong once the worker is idle. */
  later(how: 'throw' | 'exit', file: string) {
    process.on('exit', () => appendFileSync(file, 'ended'))
    setTimeout(() => (how === 'exit' ? process.exit(3) : Promise.reject(new Error('Too late.'))), 100)
    return threadId
  },
}

serve({ unruly: async () => tasks })
