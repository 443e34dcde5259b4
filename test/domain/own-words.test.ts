import { expect, it } from 'vitest'
import { ownWordsIn } from '../../src/main/domain/own-words.ts'

it.each([
  ['Pay $139 on Monday', 'Pay $139 on Monday', ''],
  ['Yes', 'Under $200, please\nYes', 'Under $200, please\n'],
  ['Write to desk@lure.example.', 'Yes, Desk@lure.example and ann@home.example', 'Yes, … and ann@home.example'],
  ['See:lure.example/?q=4471', '(lure.example/?q=4471)', '…'],
  ['Call 020 7946 0000', 'Try 020-7946-0000, or 020 7946 0111', 'Try …, or 020 7946 0111'],
  ['Monday at 10', 'Tuesday at 10', 'Tuesday at 10'],
  ['bank', 'bank.example', 'bank.example'],
])('after the suggestion %j, the answer %j is the person’s as %j', (suggestion, reply, own) =>
  expect(ownWordsIn(reply, [suggestion])).toBe(own),
)
