import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { isSecret } from '../../schemas/form-fields.ts'
import settings from '../../schemas/settings.json' with { type: 'json' }
import { builtInConnections } from '../../src/main/connections/registry.ts'
import { tempFolder, withDatabase } from '../support/folder.ts'
import { PLANTED } from './planted.ts'
import { filesIn, leaks } from './search.ts'

const secret = PLANTED['mail.password']
const base64 = (text: string) => Buffer.from(text).toString('base64')

it('has a secret planted in every secret field of every connection, and of the model', () => {
  const fields = builtInConnections(tempFolder(), {}).flatMap(({ name, setup }) =>
    (setup?.presets ?? []).flatMap((preset) => preset.fields.filter(isSecret).map((field) => `${name}.${field.name}`)),
  )
  const ofModel = Object.keys(settings.definitions.ModelSecret.properties).map((field) => `model.${field}`)
  expect(fields).toContain('mail.password')
  expect([...fields, ...ofModel].filter((field) => !(field in PLANTED))).toEqual([])
})

it.each([
  ['plain', `It said ${secret}.`],
  ['cut short', `It said ${secret.slice(0, 15)}…`],
  ['in UTF-16', Buffer.from(`It said ${secret}.`, 'utf16le')],
  ['in JSON', JSON.stringify({ secret })],
  ['in JSON within JSON', JSON.stringify([JSON.stringify({ secret })])],
  ['in an address', `https://example.org/?key=${encodeURIComponent(secret)}`],
  ['in SASL PLAIN', base64(`\0me@home.test\0${secret}`)],
  ...['a', 'an', 'ann'].map((user) => [`in Basic, after ${user}`, `Basic ${base64(`${user}:${secret}`)}`]),
])('finds a secret %s, and no other', (_how, content) => {
  expect(leaks(PLANTED, { content })).toMatchObject([{ secret: 'mail.password', place: 'content' }])
})

it('finds one in a folder within a folder, and in a deleted row of a write-ahead log', () => {
  const folder = tempFolder()
  mkdirSync(join(folder, 'logs'))
  writeFileSync(join(folder, 'logs/old.log'), secret)
  const found = withDatabase(folder, (db) => {
    db.pragma('journal_mode = WAL')
    db.exec(`CREATE TABLE notes (text); INSERT INTO notes VALUES ('${secret}'); DELETE FROM notes`)
    return leaks(PLANTED, filesIn(folder)).map(({ place }) => place)
  })
  expect(found.toSorted()).toEqual([join(folder, 'logs/old.log'), join(folder, 'who-decides.db-wal')])
})
