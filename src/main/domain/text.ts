export { count } from '../../../schemas/wording.ts'

/** At most `max` characters, never cutting one in half. */
export function clip(text: string, max: number): string {
  const whole = text.toWellFormed()
  return whole.length <= max ? whole : `${whole.slice(0, max - 1).replace(/\p{Surrogate}$/u, '')}…`
}

/** Outside text on one line, without the control and direction marks that could disguise what stands beside it. */
export function oneLine(text: string): string {
  return text
    .replaceAll(/\p{Bidi_Control}/gu, '')
    .replaceAll(/[\s\p{Cc}]+/gu, ' ')
    .trim()
}

/** Outside text within a message. */
export function quote(text: string): string {
  return `“${clip(oneLine(text.slice(0, 200)), 60)}”`
}

/** The items of a form's list, which has one a line. */
export function itemsOf(list = ''): string[] {
  return list.split('\n').flatMap((item) => item.trim() || [])
}
