// Whether English words say a plain yes. A doubt only costs the person a look, so the lists lean towards doubt.
import type { Currency } from '../../../../schemas/types.generated.ts'
import { affirms } from './affirmation.ts'
import { findAmounts } from '../money.ts'
import { oneLine } from '../text.ts'
import { timeMentions } from '../time-mentions.ts'

const anyOf = (...lists: string[]): RegExp => new RegExp(String.raw`\b(?:${lists.join('|')})\b`, 'i')

/** Stock courtesies that hold a word of doubt and mean none. */
const COURTESY = new RegExp(
  anyOf(
    'no (?:problem|worries)|not a problem|no (?:extra|additional|hidden) (?:charges?|costs?|fees?)',
    "(?:do not|don't) (?:hesitate|reply)|if you have any (?:other |further )?questions",
    '(?:including|includes|incl?\\.?) (?:all )?(?:tax(?:es)?|vat|parts|labou?r)(?: and (?:tax|vat|parts|labou?r))?',
    '(?:tax(?:es)?|vat|parts|labou?r)(?: and (?:tax|vat|parts|labou?r))? included|as (?:per|quoted|requested|offered)',
  ).source,
  'gi',
)

const NEGATION = anyOf(
  "no|not|never|none|nothing|neither|nor|cannot|\\w+n't|cant|wont|dont|isnt|unable|unavailable|impossible|without",
  'un(?:confirmed|booked|paid)|cancel\\w*|declin\\w+|reject\\w*|refus\\w+|withdr[ae]w\\w*|void\\w*|fail\\w*|expire\\w*',
  'fully|full up|(?:is|are) full|already|booked (?:up|out|solid)|(?:double|over)[- ]?booked|taken|gone|closed|sold out',
  'someone else|somebody else|another|mistake|error|ignore|disregard|postponed?|called off',
  'overdue|outstanding|arrears|pay now',
)
const CONDITION = anyOf(
  'if|unless|until|once|when|whether|provided|providing|assuming|subject to|depend\\w*|condition\\w*|as long as|as soon as',
  'provisional\\w*|tentative\\w*|pencil\\w*|pending|preliminary|await\\w*|wait(?:ing)?[- ]?list\\w*|stand-?by|hold|held|holding',
  'maybe|perhaps|possibl[ye]|probabl[ye]|likely|hope\\w*|might|may|could|would|should|try|trying|tb[acd]|for now|need|needs|must|require\\w*',
  '(?:be|get|being) (?:confirmed|booked|reserved|scheduled|accepted)|(?:please|kindly|will|shall) (?:re)?confirm',
  '(?:call|reply|click|sign|pay|link|here|back|us|below|yes|ring|phone|text)[^.!]{0,40} to (?:confirm|book|secure|complete)',
  'back to you|be in touch|under review|(?:will|ll) (?:check|review|let you know)|upon|on (?:receipt|payment|approval)',
  'plus|extra|additional\\w*|on top|exclu\\w+|excl?|except|surcharges?|fees?|deposit|tax(?:es)?|vat|parts|labou?r|separate\\w*',
  'estimat\\w+|approx\\w*|roughly|ish|at least|minimum|upwards?|or (?:so|more|later)|per|each|an hour|a month|hourly|monthly|vary',
  'week|weeks|fortnight|half past|quarter (?:past|to)',
)
/** A word that loosens the price or the time behind it, which stands here as dots. */
const LOOSENED = /\b(?:from|about|around|circa|up to|over|after|before|by|start\w* at) ·|[+~%]|·\s?\/\s?\p{L}/iu
const CHANGE = anyOf(
  'sorry|unfortunately|afraid|regret\\w*|apolog\\w+|but|however|though|although|instead|rather|actually',
  'chang\\w+|moved?|reschedul\\w+|increas\\w+|gone up|higher|more|double[ds]?|revised|was|were',
)
/** A number that may be a price or a time in a spelling that was not read. */
const STRAY_NUMBER =
  /\b\d+[.,]\d\d\b(?![.,-]\d)|\b(?:[Aa]t|[Tt]o|[Ff]or|[Nn]ow|be|[Mm]ake (?:it|that)|(?:[Tt]otal|[Pp]rice|[Cc]osts?|[Cc]harge)(?: is|:)?) \d{1,5}\b(?![ -][\p{Lu}\d])|\b\d+ ?[-–] ?·|· ?[-–] ?\d+|\p{Sc}|\b(?:dollars|euros|pounds|hundred|thousand)\b/u

export interface Assent {
  affirms: boolean
  /** The words that deny, qualify or ask. With them, not even another price is plain. */
  doubt: string | null
  /** The words that announce a change. */
  change: string | null
}

export function assentIn(words: string, currency: Currency): Assent {
  let text = words.replaceAll('’', "'").replaceAll(/https?:\/\/\S+|\S{1,64}@\S+/g, ' ')
  const amounts = findAmounts(text, currency).toSorted((one, other) => other.text.length - one.text.length)
  for (const amount of amounts) text = text.replace(amount.text, '·')
  // Blanking the dates keeps "5 May" from reading as a maybe.
  const { rest } = timeMentions(text, 0, 'UTC')
  const plain = rest.replaceAll(COURTESY, ' ')
  // A telephone number in a signature starts with a plus and adds nothing.
  const sentences = plain.replaceAll(/\+\d[\d ().-]{7,}/g, ' ')
  const doubt = [NEGATION, CONDITION, LOOSENED, STRAY_NUMBER, /[?？¿]/]
    .map((pattern) => pattern.exec(sentences)?.[0].replaceAll('·', '').trim())
    .find((found) => found !== undefined)
  return { affirms: affirms(oneLine(sentences)), doubt: doubt ?? null, change: CHANGE.exec(sentences)?.[0] ?? null }
}
