// The many ways in which people write a schedule, brought to the few that are read.
import { ordinal } from './index.ts'
import { oneLine } from '../text.ts'

export const DAY_NAME = '(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?s?\\b'
export const PART_OF_DAY = '(morning|afternoon|evening|night)s?'

const NUMBERS = 'one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen'.split(' ')
const ORDINALS = (
  'first second third fourth fifth sixth seventh eighth ninth tenth ' +
  'eleventh twelfth thirteenth fourteenth fifteenth'
).split(' ')

const MARKS: [RegExp, string][] = [
  [/\b([ap])\.m\b\.?/g, '$1m'],
  [/[.!]$/, ''],
  [/ ?(?:,? and |[,&]) ?/g, ' , '],
  [/ ?@ ?/g, ' at '],
]

const PERIODS: [RegExp, string][] = [
  [/\beach\b/g, 'every'],
  [/\bdaily\b|\beveryday\b|\bevery day of the week\b/g, 'every day'],
  [/(?<!-)\b(hour|week|month|year|fortnight|night)ly\b/g, 'every $1'],
  [/\bannually\b/g, 'every year'],
  [/\b(?:once|(twice)) (?:a|an|per|every)\b/g, '$1 every'],
  [/\bevery fortnight\b/g, 'every 2 weeks'],
  [/\bevery half(?: an |[ -])hour\b/g, 'every 30 minutes'],
  [/\bevery other\b/g, 'every 2'],
  [new RegExp(`\\bevery (\\d+)(?:nd|rd|th)? ${PART_OF_DAY}`, 'g'), 'every $1 days $2'],
  [/(?<=\d) ?mins?\b/g, ' minutes'],
  [/(?<=every \d+) ?(?:h|hrs?)\b/g, ' hours'],
  [/(?<=hours?) on the hour\b/g, ''],
]

const DAYS: [RegExp, string][] = [
  [/\b(?:work(?:ing)?|business|week) ?days?\b/g, 'weekday'],
  [/\bat (?:the )?(?=weekend)/g, ''],
  [new RegExp(`\\b(${DAY_NAME})\\.`, 'g'), '$1'],
  [new RegExp(`\\b(${DAY_NAME})(?: ?/ ?| )(?=${DAY_NAME})`, 'g'), '$1 , '],
  [/\b(?:at )?month[ -]end\b/g, 'end of month'],
  [/\b(?:at )?(?:the )?(?:start|beginning) of\b/g, 'the 1st of'],
  [/\b(?:at )?(?:the )?end of\b/g, 'the last day of'],
  [/\bof (?:a )?month\b/g, 'of the month'],
]

const TIMES: [RegExp, string][] = [
  [/\b(?:12 )?(?:noon|midday)\b/g, '12:00'],
  [/\b(?:12 )?midnight\b/g, '00:00'],
  [/ o['’]?clock\b/g, ''],
  [/\bhalf past (\d\d?)\b/g, '$1:30'],
  [/(?<=\bat )(\d\d?)h?([0-5]\d)\b/g, '$1:$2'],
]

function inDigits(word: string): string {
  if (NUMBERS.includes(word)) return String(NUMBERS.indexOf(word) + 1)
  return ORDINALS.includes(word) ? ordinal(ORDINALS.indexOf(word) + 1) : word
}

export function respelled(typed: string): string {
  const plain = oneLine(typed.normalize('NFKC'))
    .toLowerCase()
    .replaceAll(/[a-z]+/g, inDigits)
  return oneLine([...MARKS, ...PERIODS, ...DAYS, ...TIMES].reduce((text, [from, to]) => text.replace(from, to), plain))
}
