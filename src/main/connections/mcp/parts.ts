/** A field or a passage holds 20,000 UTF-16 units, and a character may take two. */
const MOST_CHARACTERS = 10_000

/** Of about one size, so that the card does not take the last for a short value and set it first. */
export function partsOf(text: string): string[] {
  const { length } = Array.from(text)
  const size = Math.ceil(length / Math.ceil(length / MOST_CHARACTERS))
  return length === 0 ? [] : (text.match(new RegExp(`.{1,${size}}`, 'gsu')) ?? [])
}
