import * as fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { queryFrom, snippetFrom, wordsIn } from '../../src/main/domain/search-words.ts'
import { anyCase, anyText, check, jumble } from './property.ts'

const WORDS = [
  'Müller',
  'Straße',
  'garage',
  'ΟΔΟΣ',
  'Łódź',
  'café',
  '自動車整備',
  'ガレージ',
  '정비소',
  '139',
  '🚗',
  'İzmir',
]

function finds(typed: string, text: string) {
  const [{ words, prefix }, index] = [queryFrom(typed), wordsIn(text)]
  return (
    words.every((word) => index.includes(word)) && (prefix === null || index.some((word) => word.startsWith(prefix)))
  )
}

describe('a text', () => {
  it('is found by itself, whatever it holds', () =>
    check(
      fc.property(anyText, (text) => finds(text, text)),
      1000,
    ))

  it('is found by some of its words in any order, case and Unicode form, with the last half typed', () =>
    check(
      fc.property(
        fc
          .shuffledSubarray(WORDS, { minLength: 1 })
          .chain((all) => fc.tuple(fc.constant(all), fc.shuffledSubarray(all, { minLength: 1 }))),
        fc.constantFrom(' ', ', ', '" "', ' -', '* ('),
        fc.constantFrom('NFC', 'NFD'),
        anyCase,
        fc.nat(2),
        ([all, some], joint, form, recase, untyped) => {
          const typed = Array.from(some.join(joint))
            .slice(0, -untyped || undefined)
            .join('')
          expect(finds(recase(typed).normalize(form), all.join(' '))).toBe(true)
        },
      ),
    ))

  it('is not found by a word that it lacks', () =>
    check(
      fc.property(
        fc.shuffledSubarray(WORDS, { minLength: 2 }),
        ([lacking, ...all]) => !finds(`${all[0]} ${lacking}`, all.join(' ')),
      ),
    ))

  it('gives a snippet that is a piece of it, with the match marked and no character cut in half', () =>
    check(
      fc.property(
        fc.array(jumble([...WORDS, ' ', '. ']), { maxLength: 12 }),
        fc.constantFrom(...WORDS),
        fc.nat(),
        (parts, word, place) => {
          const text = parts
            .toSpliced(place % (parts.length + 1), 0, word)
            .join(' ')
            .replaceAll(/ +/g, ' ')
            .trim()
          const pieces = snippetFrom([text], queryFrom(word)).pieces!
          expect(text).toContain(
            pieces
              .map((piece) => piece.text)
              .join('')
              .replaceAll('…', ''),
          )
          expect([pieces.some(({ isMatch }) => isMatch), pieces.every((piece) => piece.text.isWellFormed())]).toEqual([
            true,
            true,
          ])
        },
      ),
    ))
})
