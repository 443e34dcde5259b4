// A command as one line, and as the words that the program gets. No shell ever reads it.
import { Refusal } from '../../domain/refusal.ts'

const CLOSING: Record<string, string> = { '"': '"', "'": "'", '“': '”', '‘': '’' }
const WINDOWS_PATH = /(?:^|=)(?:[a-z]:|\.*)\\|^[a-z]:$/i
const SHELL_SIGN = /^(?:&&?|\|\|?|;|\d?>.*|<)$/

/** A backslash is itself, as Windows paths need, but for `\"` between quotes and `\ ` in a path with slashes. */
function isEscape(word: string, next: string | undefined, closing: string | null): boolean {
  if (WINDOWS_PATH.test(word)) return false
  return closing === '"' ? next === '"' : closing === null && next === ' ' && word.includes('/')
}

export function wordsOf(line: string): string[] {
  const words: string[] = []
  let [word, isQuoted] = ['', false]
  let closing: string | null = null
  const text = `${line} `
  for (let at = 0; at < text.length; at++) {
    const sign = text.charAt(at)
    if (sign === '\\' && isEscape(word, text[at + 1], closing)) word += text.charAt(++at)
    else if (sign === closing) closing = null
    else if (closing !== null) word += sign
    // A command that is pasted may go on over several lines.
    else if (at > 0 && /^ \\\r?\n/.test(text.slice(at - 1, at + 3))) continue
    else if (CLOSING[sign]) [closing, isQuoted] = [CLOSING[sign], true]
    else if (/\S/.test(sign)) word += sign
    else {
      if (!isQuoted && SHELL_SIGN.test(word))
        throw new Refusal(
          'invalid_input',
          'No shell runs the command, so it can’t hold |, &&, ; or >. Give one program.',
        )
      // A lone backslash is left from a command that was copied from several lines.
      if (isQuoted || (word && word !== '\\')) words.push(word)
      ;[word, isQuoted] = ['', false]
    }
  }
  if (closing !== null)
    throw new Refusal('invalid_input', `A quotation mark (${closing}) in the command is not closed.`)
  return words
}

function quoted(word: string): string {
  if (word !== '' && !/[\s"'“‘]|\\$/.test(word) && !SHELL_SIGN.test(word)) return word
  return /"|\\$/.test(word) ? `'${word.replaceAll("'", `'"'"'`)}'` : `"${word}"`
}

export function lineOf(words: string[]): string {
  return words.map(quoted).join(' ')
}
