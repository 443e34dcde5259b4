// The phrases that say that a booking or a payment stands. A yes-word alone is not one: any footer may hold it.

/** Prices, days and times stand as dots in the text that is tested. */
const VALUE = '·+'
const VALUES = `(?:,? (?:(?:in )?for |on |at |of )?${VALUE})`
const OPENING = String.raw`(?<=^|[.!,:;–—-] |^(?:hi|hello|dear)(?: \p{L}{1,20}){1,2} )`
const ENDS = `(?=[.!,:;]| [–—-]|$|${VALUES})`
const ADVERB = '(?:(?:now|all|successfully) )?'
const WE = "(?:we|i)(?:'ve| have)?"

const NOUN =
  '(?:booking|appointment|reservation|service|slot|visit|table|order|subscription|membership|renewal|plan|policy)'
const THING = String.raw`(?:your|the|this) (?:\p{L}+ )?${NOUN}(?! (?:request|[ei]nquiry|form|details))`
const STANDS = '(?:confirmed|booked(?: in)?|reserved|scheduled|renewed|all set)'
const IS = `(?:'s| is| has been| has now been) ${ADVERB}`
const PAYMENT = `(?:payment|refund)${VALUES}?`
const PAID = '(?:received|confirmed|processed|issued|successful)'

const PHRASES = [
  `you(?:'re| are|'ve been| have been) ${ADVERB}${STANDS}`,
  `(?:${THING}|your car|${OPENING}(?:that|it|everything|${VALUE}))${VALUES}{0,3}${IS}${STANDS}`,
  `${OPENING}(?:${NOUN} )?${ADVERB}(?:confirmed|booked(?: in)?|renewed|all set)${ENDS}`,
  `${WE} ${ADVERB}(?:booked|reserved|scheduled|confirmed|renewed) (?:you|it|that|your car|${THING}|${VALUE})`,
  `${WE} (?:got )?you (?:booked|scheduled)`,
  `(?:(?:we|i)(?: can| hereby|(?:'re|'m| are| am) (?:happy|pleased|glad) to)? confirm|this (?:e-?mail )?(?:confirms|is to confirm)|${OPENING}confirming):? (?:${THING}|${VALUE})`,
  `${OPENING}(?:we(?:'ll| will) )?see you(?: then|${VALUES})`,
  `${WE} ${ADVERB}(?:received|processed) your ${PAYMENT}`,
  `${WE} ${ADVERB}refunded`,
  `your ${PAYMENT}${IS}${PAID}`,
  `${OPENING}${PAYMENT} ${PAID}(?: with thanks)?${ENDS}`,
  `(?:thanks|thank you) for your payment of ${VALUE}`,
]

/** "…is confirmed by email" and "…is confirmed after a check" tell how it is done, not that it is. */
const AFFIRMATION = new RegExp(
  String.raw`(?<!\p{L})(?:${PHRASES.join('|')})(?![\p{L}·]| (?:in )?(?:by|after|only|within|every|automatically)\b)`,
  'iu',
)

export const affirms = (text: string): boolean => AFFIRMATION.test(text)
