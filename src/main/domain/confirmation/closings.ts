// Tells a letter's message from what stands under it. Only wording that is known to be harmless is dropped.
import { oneLine } from '../text.ts'

const GREETING = /^(?:hi|hello|hey|dear|good (?:morning|afternoon|evening))\b[\p{L} .'-]{0,40}[,!:]?$/iu
const SIGN_OFF =
  /^(?:[-_=]{2,}$|P\.? ?S\b|sent from my |(?:(?:many |with )?thanks(?: again)?|thank you|cheers|(?:(?:kind|best|warm) )?regards|(?:all the )?best(?: wishes)?|(?:yours )?(?:sincerely|faithfully))(?:[.!,]?|, [\p{L} .]{1,30})$)/iu

const PHONE = String.raw`\+?\(?\d[\d ()-]{6,18}\d`
const REACH_US = String.raw`(?:please |just )?(?:(?:do not|don't) hesitate to |feel free to )?(?:let (?:us|me) know|get in touch|(?:call|ring|phone|contact|e-?mail)(?: (?:us|me))?|give (?:us|me) a (?:call|ring)|reply(?: to this e-?mail)?)(?: (?:on|at) ${PHONE})?`
const ALTER = '(?:cancel|change|reschedule|rearrange|amend)'
const IF_WANTED = String.raw`(?:if|should) you (?:(?:need|want|wish) to ${ALTER}(?: or ${ALTER})?(?: (?:it|anything|(?:your|the|this) (?:booking|appointment|reservation)))?|(?:need|require) (?:anything(?: else| further)?|(?:any )?(?:further )?(?:help|assistance))|have any (?:other |further )?(?:questions|queries))`
const MESSAGE = '(?:e-?mail|message)'

const WEEKDAY = '(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?'
const CLOCK = String.raw`\d\d?(?:[:.]\d\d)?(?: ?[ap]m)?`
const TO = '(?: ?[-–] ?| to )'
const DAYS = `(?:${WEEKDAY}${TO}${WEEKDAY}|daily|weekdays)`
const HOURS = `${CLOCK}${TO}${CLOCK}`
const WEEKEND = '(?:sat(?:urday)?|sun(?:day)?)s?'
const OPEN = '(?:open|(?:opening |office )?hours|opening times):?'
/** One day with hours could be the appointment, so it takes a run of days or the word "open". */
const OPENING_HOURS = `(?:(?:${OPEN} )?(?:${DAYS}[:,]? ${HOURS}|${HOURS},? ${DAYS})|${OPEN} (?:${DAYS}|${HOURS}))(?:[,;]? (?:${WEEKEND}:? (?:${HOURS}|closed)|closed (?:on )?${WEEKEND})){0,2}`

const STOCK = [
  `${IF_WANTED},? ${REACH_US}`,
  `${REACH_US} ${IF_WANTED}`,
  `if you (?:are not the intended recipient|(?:have )?received (?:it|this(?: ${MESSAGE})?) (?:in error|by mistake)),? (?:please )?(?:(?:notify|tell|contact) (?:us|the sender)(?: immediately)?(?: and )?)?(?:delete (?:it|this ${MESSAGE}))?(?: immediately)?`,
  `this ${MESSAGE}(?: and any attachments)? (?:is|are|may be|may contain) (?:confidential|privileged)(?: (?:and|or) (?:may be )?privileged)?(?: information)?`,
  `please consider the environment before printing(?: this ${MESSAGE})?`,
  OPENING_HOURS,
].join('|')
/** Whole sentences only: with anything added, such as a deadline or a fee, it is no longer stock. */
const STOCK_SENTENCE = new RegExp(
  // A line may wrap at any space.
  `(?<=^|[.!|•] )(?:${STOCK})(?:[.!](?= |$)|$|(?= [|•]))`.replaceAll(/(?<!\[[^\]]*) /g, String.raw`\s`),
  'gimu',
)
const REGISTRATION =
  /\b(?:(?:VAT|tax|company|charity)(?: reg(?:\.|istration)?)?(?: (?:no\.?|number|id))?|reg(?:\.|istered|istration)? (?:no\.?|number)):? (?:[A-Z]{2} ?)?\d[\d -]{5,14}\d\b/gi
const COPYRIGHT = /\ball\srights\sreserved\b/gi

const TRADE = '(?:Servic(?:e|es|ing)|Repairs|Sales|T[yi]res|MOTs?|Accessories|Bodywork|Exhausts|Batteries)'
const PARTS_AS_TRADE = new RegExp(`(?<=${TRADE}(?:,| [&|•]| and) )Parts|Parts(?=(?:,| [&|•]| and) ${TRADE})`, 'g')
const isHeading = (line: string): boolean => !/\p{Sc}|(?<![\p{L}'])(?!and\b)\p{Ll}/u.test(line)

function withoutStock(lines: string[]): string {
  const text = lines.map((line) => (isHeading(line) ? line.replaceAll(PARTS_AS_TRADE, ' ') : line)).join('\n')
  return oneLine(text.replaceAll(STOCK_SENTENCE, ' ').replaceAll(REGISTRATION, ' ').replaceAll(COPYRIGHT, ' '))
}

/** `below` is the sign-off and all after it: it can cast doubt on the message, but it states nothing. */
export function letterParts(words: string): { message: string; below: string } {
  const visible = words.replaceAll(/[\u00AD\u200B-\u200D\u2060]/gu, '').replaceAll('’', "'")
  const lines = visible.split('\n').map(oneLine).filter(Boolean)
  // A "Thanks," before anything has been said opens the letter.
  const first = lines.findIndex((line) => !GREETING.test(line) && !SIGN_OFF.test(line))
  const signOff = lines.findIndex((line, index) => index > first && SIGN_OFF.test(line))
  const end = signOff < 0 ? lines.length : signOff
  return { message: withoutStock(lines.slice(0, end)), below: withoutStock(lines.slice(end)) }
}
